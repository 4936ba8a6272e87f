openapi: 3.1.0
info:
  title: Obtain
  version: "1"
  summary: Can I get this hardware on Google Cloud, where, when, by which path and at what cost?
  description: |
    Obtain plans GPU, TPU and CPU capacity, and keeps the evidence behind every answer. It only
    reads from Google Cloud: it never creates, books or applies anything.

    **Bodies** are JSON or YAML, whatever their `Content-Type`, of at most 1 MiB, 100,000 values and 64 levels.
    The ComputeClass routes take Kubernetes objects, with higher limits.
    An unknown field or query parameter is refused, and an empty parameter counts as absent.
    Times in replies are RFC 3339 in UTC, and money is in millionths of a US dollar, unless its name ends in `Usd`.

    **Errors** are RFC 9457 problem documents. A 400 lists every bad field with its path.

    **Access.** Each operation's `x-access` says who may call it:

    | `x-access` | Who |
    |---|---|
    | `public` | anyone |
    | `signedIn` | any caller that the server's configuration knows |
    | `read` | a planner, reviewer or admin of every project involved |
    | `plan` | a planner or admin of every project involved |
    | `audit` | a reviewer or admin of every project involved |

    An object of another project is a 404, and is left out of lists. A server with no sign-in
    listens on loopback only and needs no token.
servers:
  - url: /
security:
  - bearer: []
  - iap: []
tags:
  - {name: Plans, description: Answers to requests for hardware.}
  - {name: Re-checks, description: "Plans made again, now or on a schedule."}
  - {name: Claims, description: "Plans that were taken, followed to their end."}
  - {name: Inventory, description: "What many projects may use, hold and have claimed."}
  - {name: Schedules, description: "Many jobs, placed together."}
  - {name: Probes, description: "One question to Google, stored as evidence."}
  - {name: ComputeClasses, description: "GKE's ComputeClasses: checked, repaired, explained, converted and guarded."}
  - {name: Evidence, description: What Google was asked and what it said.}
  - {name: Log, description: "The signed, append-only log that holds every record and plan."}
  - {name: Operations, description: "Health, metrics and this document."}

paths:
  /v1/plans:
    post:
      operationId: createPlan
      x-access: plan
      tags: [Plans]
      summary: Make a plan
      description: |
        Probes Google, decides, and stores the plan with its evidence in one transaction. A probe
        that fails makes its part of the answer `unknown`; the plan is still made. So is a plan
        whose answer is no. The caller needs its role on `project` and on each of `reservationProjects`.
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
        - $ref: "#/components/parameters/View"
        - name: Prefer
          in: header
          description: |
            With `respond-async` the answer is a 202, and the plan is made in the background, where it
            waits for the project's call budget. Input that is bad on its face is still a 400.
          schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/PlanRequest"}
            example:
              project: acme-ml
              name: pretrain
              shape: {accelerator: tpu-v5e, nodes: 64}
              locations: [us-central1-a, europe-west4-b]
              duration: 12h
              within: 48h
          application/yaml:
            schema: {$ref: "#/components/schemas/PlanRequest"}
      responses:
        "201":
          description: The plan.
          headers:
            Location: {$ref: "#/components/headers/Location"}
            Idempotent-Replayed: {$ref: "#/components/headers/IdempotentReplayed"}
          content:
            application/json:
              schema: {oneOf: [{$ref: "#/components/schemas/Plan"}, {$ref: "#/components/schemas/Brief"}]}
        "202": {$ref: "#/components/responses/Accepted"}
        default: {$ref: "#/components/responses/Problem"}
    get:
      operationId: listPlans
      x-access: read
      tags: [Plans]
      summary: List plans
      description: The plans that the caller may read, newest first.
      parameters:
        - $ref: "#/components/parameters/Project"
        - name: name
          in: query
          description: Only plans with this name, as it was typed or as the manifests use it, or with this id.
          schema: {type: string}
        - name: kind
          in: query
          description: Only jobs, or only designs.
          schema: {$ref: "#/components/schemas/Kind"}
        - name: verdict
          in: query
          description: Only plans whose recommendation has this verdict.
          schema: {$ref: "#/components/schemas/Verdict"}
        - name: answer
          in: query
          description: Only plans with this answer.
          schema: {$ref: "#/components/schemas/Answer"}
        - $ref: "#/components/parameters/MachineType"
        - name: region
          in: query
          description: Only plans that recommend this zone, or one in this region or prefix of regions. A plan that recommends no zone matches wherever it searched.
          schema: {type: string}
        - name: previousPlanId
          in: query
          description: Only the plans that re-check this one.
          schema: {type: string}
        - $ref: "#/components/parameters/Since"
        - $ref: "#/components/parameters/Until"
        - $ref: "#/components/parameters/PageSize"
        - $ref: "#/components/parameters/PageToken"
      responses:
        "200":
          description: One page of plans.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/PlanList"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/plans/{id}:
    get:
      operationId: getPlan
      x-access: read
      tags: [Plans]
      summary: Read a plan
      description: |
        The plan as it was made. A plan never changes. One that is made in the background is a 202
        until it is there, or else the 400 or 500 that says why it never will be.
      parameters:
        - $ref: "#/components/parameters/PlanID"
        - $ref: "#/components/parameters/View"
      responses:
        "200":
          description: The plan.
          content:
            application/json:
              schema: {oneOf: [{$ref: "#/components/schemas/Plan"}, {$ref: "#/components/schemas/Brief"}]}
        "202": {$ref: "#/components/responses/Accepted"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/plans/{id}/report:
    get:
      operationId: getPlanReport
      x-access: read
      tags: [Plans]
      summary: Read a plan as a report
      description: The answer, its grounds, every call made and the manifests, for a person to read.
      parameters:
        - $ref: "#/components/parameters/PlanID"
      responses:
        "200":
          description: The report.
          content:
            text/markdown:
              schema: {type: string}
        default: {$ref: "#/components/responses/Problem"}

  /v1/plans/{id}/manifests:
    get:
      operationId: getPlanManifests
      x-access: read
      tags: [Plans]
      summary: Get one set of manifests
      description: |
        The Kubernetes objects of one set, in apply order, for `kubectl apply -f`. Sets are
        alternatives: applying two pays twice. It is a 404 when the plan has no such set, or when
        no `pairId` is given and the plan recommends nothing.
      parameters:
        - $ref: "#/components/parameters/PlanID"
        - name: pairId
          in: query
          description: The `pairId` of one of the plan's `sets`. The default is the recommendation's.
          schema: {type: string}
      responses:
        "200":
          description: A stream of YAML documents.
          content:
            application/yaml:
              schema: {type: string, x-go-type: any}
        default: {$ref: "#/components/responses/Problem"}

  /v1/plans/{id}/terraform:
    get:
      operationId: getPlanTerraform
      x-access: read
      tags: [Plans]
      summary: Get a Terraform file
      description: |
        The booking, node pools and quota requests of one set, or the requests of one quota increase. Use the
        file or the gcloud commands, never both. The default is the recommended set's, or where the plan
        recommends nothing, that of its first quota increase. It is a 404, which says why, when there is no such file.
      parameters:
        - $ref: "#/components/parameters/PlanID"
        - name: pairId
          in: query
          description: The `pairId` of one of the plan's `sets` or `windows`.
          schema: {type: string}
        - name: quota
          in: query
          description: In place of a set, which of the quota increases among the plan's `alternatives`, from 1.
          schema: {type: integer, minimum: 1}
          x-go-type-skip-optional-pointer: false
      responses:
        "200":
          description: The text of a `.tf` file.
          content:
            text/plain:
              schema: {type: string}
        default: {$ref: "#/components/responses/Problem"}

  /v1/plans/{id}/evidence:
    get:
      operationId: getPlanEvidence
      x-access: read
      tags: [Plans]
      summary: Read a plan's evidence
      description: Every record that the plan rests on, with the bodies of its exchanges, in one page.
      parameters:
        - $ref: "#/components/parameters/PlanID"
      responses:
        "200":
          description: The records.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/EvidenceList"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/plans/{id}/bundle:
    get:
      operationId: getPlanBundle
      x-access: read
      tags: [Plans]
      summary: Download a plan's bundle
      description: |
        One self-contained file with the plan, its evidence, their proofs and a signed checkpoint.
        `obtain verify BUNDLE --key FILE` checks it offline, with the key from `/v1/log/key`.
      parameters:
        - $ref: "#/components/parameters/PlanID"
      responses:
        "200":
          description: The bundle. Save it byte for byte.
          content:
            application/json:
              schema: {type: object, x-go-type: json.RawMessage}
        default: {$ref: "#/components/responses/Problem"}

  /v1/plans/{id}/recheck:
    post:
      operationId: recheckPlan
      x-access: plan
      tags: [Re-checks]
      summary: Make a plan again, now
      description: |
        Asks the same question, with the same project, shape, deadline and excluded zones, on a fresh
        clock and fresh evidence. It is a 400 once the plan's `mustStartBy` has passed.
      parameters:
        - $ref: "#/components/parameters/PlanID"
        - $ref: "#/components/parameters/IdempotencyKey"
        - $ref: "#/components/parameters/View"
      responses:
        "201":
          description: The new plan, with what changed.
          headers:
            Location: {$ref: "#/components/headers/Location"}
            Idempotent-Replayed: {$ref: "#/components/headers/IdempotentReplayed"}
          content:
            application/json:
              schema: {oneOf: [{$ref: "#/components/schemas/Recheck"}, {$ref: "#/components/schemas/Brief"}]}
        default: {$ref: "#/components/responses/Problem"}

  /v1/plans/{id}/stockouts:
    post:
      operationId: reportStockout
      x-access: plan
      tags: [Re-checks]
      summary: Report a zone stocked out
      description: |
        Re-checks the plan without the zone, nor any reported for it earlier, so the new plan's
        manifests target another. The same report twice makes one plan. A zone that the plan never
        allowed is a 400.
      parameters:
        - $ref: "#/components/parameters/PlanID"
        - $ref: "#/components/parameters/IdempotencyKey"
        - $ref: "#/components/parameters/View"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Stockout"}
            example: {zone: us-central1-a}
          application/yaml:
            schema: {$ref: "#/components/schemas/Stockout"}
      responses:
        "200":
          description: The zone was reported before. This is the plan that was made without it.
          headers:
            Location: {$ref: "#/components/headers/Location"}
          content:
            application/json:
              schema: {oneOf: [{$ref: "#/components/schemas/Recheck"}, {$ref: "#/components/schemas/Brief"}]}
        "201":
          description: The new plan, with what changed.
          headers:
            Location: {$ref: "#/components/headers/Location"}
            Idempotent-Replayed: {$ref: "#/components/headers/IdempotentReplayed"}
          content:
            application/json:
              schema: {oneOf: [{$ref: "#/components/schemas/Recheck"}, {$ref: "#/components/schemas/Brief"}]}
        default: {$ref: "#/components/responses/Problem"}

  /v1/watches:
    post:
      operationId: createWatch
      x-access: plan
      tags: [Re-checks]
      summary: Watch a plan
      description: |
        Re-checks a plan on a schedule, and sends word of changes and of a book-by time drawing near.
        The reply states the times in UTC, and where results go.
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/WatchRequest"}
            example: {planId: 01a0b2c3-0000-7000-8000-000000000000, every: 6h}
          application/yaml:
            schema: {$ref: "#/components/schemas/WatchRequest"}
      responses:
        "201":
          description: The watch.
          headers:
            Location: {$ref: "#/components/headers/Location"}
            Idempotent-Replayed: {$ref: "#/components/headers/IdempotentReplayed"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Watch"}
        default: {$ref: "#/components/responses/Problem"}
    get:
      operationId: listWatches
      x-access: read
      tags: [Re-checks]
      summary: List watches
      description: The watches that the caller may read, newest first, without their runs.
      parameters:
        - $ref: "#/components/parameters/Project"
        - name: planId
          in: query
          description: Only the watches of this plan.
          schema: {type: string}
        - name: state
          in: query
          description: Only watches in this state.
          schema: {$ref: "#/components/schemas/WatchState"}
        - $ref: "#/components/parameters/PageSize"
        - $ref: "#/components/parameters/PageToken"
      responses:
        "200":
          description: One page of watches.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/WatchList"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/watches/{id}:
    get:
      operationId: getWatch
      x-access: read
      tags: [Re-checks]
      summary: Read a watch
      description: The watch, with each run and each message.
      parameters:
        - $ref: "#/components/parameters/WatchID"
      responses:
        "200":
          description: The watch.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Watch"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: cancelWatch
      x-access: plan
      tags: [Re-checks]
      summary: Cancel a watch
      description: Stops the watch and its unsent messages, and keeps its runs. One with nothing left to do or to send is returned as it is.
      parameters:
        - $ref: "#/components/parameters/WatchID"
      responses:
        "200":
          description: The watch.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Watch"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/plans/{id}/accept:
    post:
      operationId: acceptPlan
      x-access: plan
      tags: [Claims]
      summary: Accept a plan
      description: |
        Makes a claim on the set's reservation slots and quota, and follows it. A plan that is over 5 minutes
        old is checked again first. It is a 409 if another claim has taken the room, or Google no longer offers it.
        Accepting the set of an open claim's fallback turns the claim to it.
      parameters:
        - $ref: "#/components/parameters/PlanID"
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Acceptance"}
            example: {set: "1"}
          application/yaml:
            schema: {$ref: "#/components/schemas/Acceptance"}
      responses:
        "200":
          description: The plan has a claim already. This is it.
          headers:
            Location: {$ref: "#/components/headers/Location"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Claim"}
        "201":
          description: The claim.
          headers:
            Location: {$ref: "#/components/headers/Location"}
            Idempotent-Replayed: {$ref: "#/components/headers/IdempotentReplayed"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Claim"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/claims:
    get:
      operationId: listClaims
      x-access: read
      tags: [Claims]
      summary: List claims
      description: |
        The claims that the caller may read, newest first.
      parameters:
        - $ref: "#/components/parameters/Project"
        - name: state
          in: query
          description: Only claims in this state.
          schema: {$ref: "#/components/schemas/ClaimState"}
        - $ref: "#/components/parameters/PageSize"
        - $ref: "#/components/parameters/PageToken"
      responses:
        "200":
          description: One page of claims.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/ClaimList"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/claims/{id}:
    get:
      operationId: getClaim
      x-access: read
      tags: [Claims]
      summary: Read a claim
      description: |
        The claim, with what to do now and each change of its state.
      parameters:
        - $ref: "#/components/parameters/ClaimID"
      responses:
        "200":
          description: The claim.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Claim"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: releaseClaim
      x-access: plan
      tags: [Claims]
      summary: Release a claim
      description: |
        Frees its room, and cancels nothing at Google. One that is closed is returned as it is.
      parameters:
        - $ref: "#/components/parameters/ClaimID"
      responses:
        "200":
          description: The claim.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Claim"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/claims/{id}/events:
    post:
      operationId: reportClaim
      x-access: plan
      tags: [Claims]
      summary: Report a claim's state
      description: |
        The same report twice changes nothing. A state only moves forward, so an earlier one is a 409.
      parameters:
        - $ref: "#/components/parameters/ClaimID"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/ClaimReport"}
            example: {state: running}
          application/yaml:
            schema: {$ref: "#/components/schemas/ClaimReport"}
      responses:
        "200":
          description: The claim.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Claim"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/accuracy:
    get:
      operationId: getAccuracy
      x-access: read
      tags: [Claims]
      summary: Set predictions against outcomes
      description: |
        The last 90 days of the projects that the caller may read. A simulator's outcomes never mix with live ones.
      parameters:
        - $ref: "#/components/parameters/Project"
      responses:
        "200":
          description: The record of each path, shape and zone.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Accuracy"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/schedules:
    post:
      operationId: createSchedule
      x-access: plan
      tags: [Schedules]
      summary: Place many jobs together
      description: |
        Places the most jobs of the highest priority, then of the next, and then spends the least. Each placed
        job gets a plan of its own. It takes the role on every project that any job reads.
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/ScheduleRequest"}
            example: {jobs: [{project: acme-ml, name: finetune, shape: {accelerator: h100, accelerators: 32}, duration: 3d, within: 14d, priority: 1}]}
          application/yaml:
            schema: {$ref: "#/components/schemas/ScheduleRequest"}
      responses:
        "201":
          description: The schedule.
          headers:
            Location: {$ref: "#/components/headers/Location"}
            Idempotent-Replayed: {$ref: "#/components/headers/IdempotentReplayed"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Schedule"}
        default: {$ref: "#/components/responses/Problem"}
    get:
      operationId: listSchedules
      x-access: read
      tags: [Schedules]
      summary: List schedules
      description: |
        The schedules whose projects the caller may all read, newest first.
      parameters:
        - $ref: "#/components/parameters/Project"
        - name: placed
          in: query
          description: Only those that place all of their jobs, only some, or none.
          schema: {$ref: "#/components/schemas/Extent"}
        - $ref: "#/components/parameters/PageSize"
        - $ref: "#/components/parameters/PageToken"
      responses:
        "200":
          description: One page of schedules.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/ScheduleList"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/schedules/{id}:
    get:
      operationId: getSchedule
      x-access: read
      tags: [Schedules]
      summary: Read a schedule
      description: |
        The schedule as it was made.
      parameters:
        - $ref: "#/components/parameters/ScheduleID"
      responses:
        "200":
          description: The schedule.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Schedule"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/schedules/{id}/accept:
    post:
      operationId: acceptSchedule
      x-access: plan
      tags: [Schedules]
      summary: Accept a schedule
      description: |
        Makes a claim for each placed job, or for none. A schedule that is over 5 minutes old is made again first,
        with each job kept to its option. It is a 409 if any job has lost its place.
      parameters:
        - $ref: "#/components/parameters/ScheduleID"
      responses:
        "200":
          description: It was accepted before. These are its claims.
          headers:
            Location: {$ref: "#/components/headers/Location"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/AcceptedSchedule"}
        "201":
          description: The claims.
          headers:
            Location: {$ref: "#/components/headers/Location"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/AcceptedSchedule"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/probes/{kind}:
    post:
      operationId: createProbe
      x-access: plan
      tags: [Probes]
      summary: Run one probe
      description: |
        Asks Google one question about one region, and stores the record. A probe that Google
        refuses is still a 201, with `status: failed` and the cause. The `quota` and `reservations`
        probes read one project, and so take no `reservationProjects`.

        | `kind` | Asks for | Record type |
        |---|---|---|
        | `quota` | the region's quota | `quota_check` |
        | `reservations` | the project's reservations; needs only `project` | `reservation_check` |
        | `capacity` | Spot and Flex-Start advice | `advice_service_capacity` |
        | `capacity-history` | Spot preemption and price history | `advice_service_capacity_history` |
        | `calendar` | calendar-mode windows; needs a `duration` and a deadline | `advice_service_workload_obtainability_planning` |
      parameters:
        - name: kind
          in: path
          required: true
          description: Which probe to run.
          schema: {$ref: "#/components/schemas/ProbeKind"}
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/ProbeRequest"}
            example:
              project: acme-ml
              region: us-central1
              shape: {accelerator: a100, accelerators: 32}
          application/yaml:
            schema: {$ref: "#/components/schemas/ProbeRequest"}
      responses:
        "201":
          description: The record.
          headers:
            Location: {$ref: "#/components/headers/Location"}
            Idempotent-Replayed: {$ref: "#/components/headers/IdempotentReplayed"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Evidence"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/computeclasses/lint:
    post:
      operationId: lintClasses
      x-access: signedIn
      tags: [ComputeClasses]
      summary: Review ComputeClasses
      description: |
        Finds what would leave a class's pods Pending. Workloads, StorageClasses and claims in the body
        inform the rules, and a document that cannot be read is a finding. With `project` it also asks
        Google about each priority and stores the evidence, which takes `plan` on that project.
      parameters:
        - $ref: "#/components/parameters/File"
        - $ref: "#/components/parameters/GKEVersion"
        - $ref: "#/components/parameters/Mode"
        - name: project
          in: query
          description: "The project whose quota and reservations to check each priority against."
          schema: {type: string}
        - name: region
          in: query
          description: "The cluster's region. It goes with `project`."
          schema: {type: string}
        - name: output
          in: query
          description: "The form of the reply."
          schema: {$ref: "#/components/schemas/ReviewFormat"}
      requestBody: {$ref: "#/components/requestBodies/Objects"}
      responses:
        "200":
          description: The findings.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Review"}
            application/sarif+json:
              schema: {type: object, x-go-type: json.RawMessage}
        default: {$ref: "#/components/responses/Problem"}

  /v1/computeclasses/fix:
    post:
      operationId: fixClasses
      x-access: signedIn
      tags: [ComputeClasses]
      summary: Correct ComputeClasses
      description: |
        Corrects what lint finds, keeping comments and layout. Any change of accelerator is left to the
        author. A body with a document that cannot be read is not corrected, and that is a finding.
      parameters:
        - $ref: "#/components/parameters/File"
        - $ref: "#/components/parameters/GKEVersion"
        - $ref: "#/components/parameters/Mode"
      requestBody: {$ref: "#/components/requestBodies/Objects"}
      responses:
        "200":
          description: The corrected text, the changes, and what lint still finds.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Correction"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/computeclasses/explain:
    post:
      operationId: explainClasses
      x-access: signedIn
      tags: [ComputeClasses]
      summary: Diagnose ComputeClasses
      description: |
        Says which rule won, what is backed off, and whether every rule has failed. The body, of up to
        16 MiB and 500,000 values, holds saved classes, nodes, pods, events, disruption budgets, metrics and log entries.
        With `project` it also stores the diagnosis and asks Google for a remedy, which takes `plan` on
        that project.
      parameters:
        - $ref: "#/components/parameters/File"
        - name: class
          in: query
          description: "Explain only the class of this name."
          schema: {type: string}
        - name: pod
          in: query
          description: "Trace one pod, as `NAMESPACE/NAME`."
          schema: {type: string}
        - name: now
          in: query
          x-go-type-skip-optional-pointer: false
          description: "When the objects were saved. The default is the present."
          schema: {type: string, format: date-time}
        - name: project
          in: query
          description: "The cluster's project."
          schema: {type: string}
        - name: location
          in: query
          description: "The cluster's zones or region, for the remedy. The default is those of its nodes."
          schema: {type: array, items: {type: string}}
        - name: nodes
          in: query
          x-go-type-skip-optional-pointer: false
          description: "How many nodes the remedy looks for. The default is what the waiting pods need."
          schema: {type: integer, minimum: 1}
        - name: interruptible
          in: query
          x-go-type-skip-optional-pointer: false
          description: "Let the remedy add Spot to a class that has none."
          schema: {type: boolean}
      requestBody: {$ref: "#/components/requestBodies/Objects"}
      responses:
        "200":
          description: The diagnosis.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Diagnosis"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/why:
    post:
      operationId: why
      x-access: signedIn
      tags: [ComputeClasses]
      summary: Say why a pod or a job is not running
      description: |
        Follows a pod or a workload through Kueue, its ProvisioningRequest, its class or node pool, the
        autoscaler and the scheduler, and names the first that holds it up. The body, of up to 16 MiB and
        500,000 values, holds the saved objects, events and log entries. With `project` it also asks Google
        what would work now and stores the evidence, which takes `plan` on that project.
      parameters:
        - $ref: "#/components/parameters/File"
        - name: name
          in: query
          required: true
          description: "The pod or workload, as `NAMESPACE/NAME` or `NAMESPACE/KIND/NAME`."
          schema: {type: string}
        - name: now
          in: query
          x-go-type-skip-optional-pointer: false
          description: "When the objects were saved. The default is the present."
          schema: {type: string, format: date-time}
        - name: project
          in: query
          description: "The cluster's project."
          schema: {type: string}
        - name: location
          in: query
          description: "The cluster's zones or region, for the remedy. The default is the region of its nodes."
          schema: {type: array, items: {type: string}}
        - name: nodes
          in: query
          x-go-type-skip-optional-pointer: false
          description: "How many nodes the remedy looks for. The default is what the waiting pods need."
          schema: {type: integer, minimum: 1}
        - name: interruptible
          in: query
          x-go-type-skip-optional-pointer: false
          description: "Let the remedy propose Spot where none is used."
          schema: {type: boolean}
      requestBody: {$ref: "#/components/requestBodies/Objects"}
      responses:
        "200":
          description: The answer, whether or not it is running.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/WhyAnswer"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/computeclasses/convert:
    post:
      operationId: convertNodePools
      x-access: signedIn
      tags: [ComputeClasses]
      summary: Turn Karpenter NodePools into ComputeClasses
      description: |
        Gives a class for each NodePool, or the reason for refusing it, and lists what did not carry over.
      parameters:
        - $ref: "#/components/parameters/File"
        - $ref: "#/components/parameters/GKEVersion"
        - name: namespace
          in: query
          description: "The namespace of the pods that a WorkloadClass protects."
          schema: {type: string}
      requestBody: {$ref: "#/components/requestBodies/Objects"}
      responses:
        "200":
          description: The objects to apply, and how they differ from the NodePools.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Conversion"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/computeclasses/govern:
    post:
      operationId: governClasses
      x-access: signedIn
      tags: [ComputeClasses]
      summary: Write the objects that guard ComputeClasses
      description: |
        Gives RBAC for who may change each class, an admission policy for which namespaces may use it,
        and a CapacityQuota for how far it may grow.
      parameters:
        - $ref: "#/components/parameters/File"
        - $ref: "#/components/parameters/GKEVersion"
        - name: class
          in: query
          description: "Govern only the class of this name."
          schema: {type: string}
        - name: editor
          in: query
          description: "Groups that may change the class."
          schema: {type: array, items: {type: string}}
        - name: namespace
          in: query
          description: "Namespaces that may use the class."
          schema: {type: array, items: {type: string}}
        - name: enforce
          in: query
          x-go-type-skip-optional-pointer: false
          description: "Refuse other namespaces' workloads, and not just audit them."
          schema: {type: boolean}
        - name: limit
          in: query
          description: "Caps on the class's nodes, such as `cpu=512`."
          schema: {type: array, items: {type: string}}
        - name: committed
          in: query
          description: "Committed vCPUs to fill before spilling over, such as `n4=100`."
          schema: {type: array, items: {type: string}}
      requestBody: {$ref: "#/components/requestBodies/Objects"}
      responses:
        "200":
          description: The objects to apply.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Guards"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/evidence:
    get:
      operationId: listEvidence
      x-access: audit
      tags: [Evidence]
      summary: Search evidence
      description: |
        The records that match every filter, newest first. Bodies are named by digest and size
        only: read a record by its id for the bytes.
      parameters:
        - $ref: "#/components/parameters/Project"
        - name: planId
          in: query
          description: Only the records of this plan.
          schema: {type: string}
        - name: type
          in: query
          description: Only records of this type.
          schema: {$ref: "#/components/schemas/EvidenceType"}
        - name: status
          in: query
          description: Only completed, or only failed, records.
          schema: {$ref: "#/components/schemas/EvidenceStatus"}
        - name: region
          in: query
          description: Only records about this region, the region of this zone, or the regions with this prefix.
          schema: {type: string}
        - $ref: "#/components/parameters/MachineType"
        - name: origin
          in: query
          description: Only live, or only simulated, records.
          schema: {$ref: "#/components/schemas/Origin"}
        - $ref: "#/components/parameters/Since"
        - $ref: "#/components/parameters/Until"
        - $ref: "#/components/parameters/PageSize"
        - $ref: "#/components/parameters/PageToken"
      responses:
        "200":
          description: One page of records.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/EvidenceList"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/evidence/{id}:
    get:
      operationId: getEvidence
      x-access: read
      tags: [Evidence]
      summary: Read a record
      description: One record, with the bytes of every exchange and its place in the log.
      parameters:
        - name: id
          in: path
          required: true
          description: The record's id, whole or short.
          schema: {type: string}
      responses:
        "200":
          description: The record.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/LoggedEvidence"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/inventory:
    get:
      operationId: getInventory
      x-access: plan
      tags: [Inventory]
      summary: Read what some projects hold
      description: |
        Asks Google for the GPU and TPU quota, reservations and bookings of up to 5,000 projects, and adds
        their open claims. Nothing is stored. A project that cannot be read, wholly or in part, says so in
        its `status`, and the reply is still a 200. With neither `project` nor `parent`, it reads the
        projects in which the caller may plan or, for a caller who may plan in all, the default project.
      parameters:
        - name: project
          in: query
          description: The ids of the projects, repeated or parted by commas. The caller needs its role on each.
          schema: {type: array, items: {type: string}}
        - name: parent
          in: query
          description: "`folders/NUMBER` or `organizations/NUMBER`: every project below it in which the caller may plan."
          schema: {type: string}
        - name: idle
          in: query
          description: Only reservations of which some has gone unused for 7 days, or is unused now with too little history to tell.
          schema: {type: boolean}
        - name: expiring
          in: query
          description: Only reservations and bookings that end within this duration, such as `14d`.
          schema: {type: string}
        - name: format
          in: query
          description: The form of the reply.
          schema: {$ref: "#/components/schemas/InventoryFormat"}
      responses:
        "200":
          description: The inventory.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Inventory"}
            text/csv:
              schema: {type: string}
        default: {$ref: "#/components/responses/Problem"}

  /v1/capacity:
    get:
      operationId: getCapacity
      x-access: read
      tags: [Evidence]
      summary: Follow capacity over time
      description: |
        How the Spot score, the Flex-Start wait and the earliest calendar window of a machine type
        have moved in each zone, from the evidence that the caller may read. Google is not asked.
        It reads up to 20,000 capacity records and as many calendar records, and ranks the zones.
      parameters:
        - name: machineType
          in: query
          required: true
          description: The hardware, by any name that a request takes, such as `h100`, `a3` or `a3-highgpu-8g`.
          schema: {type: string}
        - $ref: "#/components/parameters/Project"
        - name: region
          in: query
          description: Only this zone, or those of this region or prefix of regions.
          schema: {type: string}
        - name: since
          in: query
          x-go-type-skip-optional-pointer: false
          description: Only from this time on. The default is 30 days before `until`.
          schema: {type: string, format: date-time}
        - $ref: "#/components/parameters/Until"
      responses:
        "200":
          description: The trend.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Trend"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/schemas/{type}:
    get:
      operationId: getSchema
      x-access: public
      security: []
      tags: [Evidence]
      summary: Read the schema of a record type
      description: The self-contained JSON Schema (2020-12) that every record of the type passed before it was stored.
      parameters:
        - name: type
          in: path
          required: true
          description: The record type.
          schema: {$ref: "#/components/schemas/EvidenceType"}
      responses:
        "200":
          description: The schema.
          content:
            application/schema+json:
              schema: {type: object, x-go-type: json.RawMessage}
        default: {$ref: "#/components/responses/Problem"}

  /v1/log/key:
    get:
      operationId: getLogKey
      x-access: signedIn
      tags: [Log]
      summary: Get the log's public keys
      description: The keys that verify checkpoints and bundles, retired ones included, one to a line.
      responses:
        "200":
          description: The file for `obtain verify --key`.
          content:
            text/plain:
              schema: {type: string}
        default: {$ref: "#/components/responses/Problem"}

  /v1/log/checkpoint:
    get:
      operationId: getLogCheckpoint
      x-access: signedIn
      tags: [Log]
      summary: Get the latest checkpoint
      description: The log's name, size and root hash, as a signed note. Keep it, to show later that the log has only grown.
      responses:
        "200":
          description: The signed note.
          content:
            text/plain:
              schema: {type: string}
        default: {$ref: "#/components/responses/Problem"}

  /v1/log/consistency:
    get:
      operationId: getLogConsistency
      x-access: signedIn
      tags: [Log]
      summary: Prove that the log has only grown
      description: The RFC 6962 consistency proof between the log at two sizes.
      parameters:
        - name: from
          in: query
          required: true
          description: The size in the earlier checkpoint.
          schema: {type: integer, format: int64, minimum: 1}
        - name: to
          in: query
          x-go-type-skip-optional-pointer: false
          description: The size in the later checkpoint. The default is the log's present size.
          schema: {type: integer, format: int64, minimum: 1}
      responses:
        "200":
          description: The proof.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/ConsistencyProof"}
        default: {$ref: "#/components/responses/Problem"}

  /healthz:
    get:
      operationId: getHealth
      x-access: public
      security: []
      tags: [Operations]
      summary: Check that the process is alive
      description: Needs nothing but the process, so that a database outage restarts no pod.
      responses:
        "200": {$ref: "#/components/responses/OK"}
        default: {$ref: "#/components/responses/Problem"}

  /readyz:
    get:
      operationId: getReadiness
      x-access: public
      security: []
      tags: [Operations]
      summary: Check that the server can take requests
      description: A 503 while the database does not answer or its disk is full.
      responses:
        "200": {$ref: "#/components/responses/OK"}
        default: {$ref: "#/components/responses/Problem"}

  /metrics:
    get:
      operationId: getMetrics
      x-access: signedIn
      tags: [Operations]
      summary: Scrape metrics
      description: Counts and times of requests, calls to Google, verdicts and jobs. No label names a project or a caller.
      responses:
        "200":
          description: Prometheus's text format.
          content:
            text/plain:
              schema: {type: string}
        default: {$ref: "#/components/responses/Problem"}

  /openapi.yaml:
    get:
      operationId: getSpec
      x-access: public
      security: []
      tags: [Operations]
      summary: Read this document
      description: The contract that the server and its clients are generated from.
      responses:
        "200":
          description: This document.
          content:
            application/yaml:
              schema: {type: string, x-go-type: any}
        default: {$ref: "#/components/responses/Problem"}

components:
  securitySchemes:
    bearer:
      type: http
      scheme: bearer
      description: An API token made by `obtain token`, or an OIDC ID token with a verified email from a configured issuer.
    iap:
      type: apiKey
      in: header
      name: X-Goog-IAP-JWT-Assertion
      description: The signed header that Google's Identity-Aware Proxy adds.

  parameters:
    PlanID:
      name: id
      in: path
      required: true
      description: The plan's id, whole or short.
      schema: {type: string}
    WatchID:
      name: id
      in: path
      required: true
      description: The watch's id, whole or short.
      schema: {type: string}
    ClaimID:
      name: id
      in: path
      required: true
      description: The claim's id, whole or short.
      schema: {type: string}
    ScheduleID:
      name: id
      in: path
      required: true
      description: The schedule's id, whole or short.
      schema: {type: string}
    File:
      name: file
      in: query
      description: The name that findings, diffs and SARIF give the body. The default is `-`.
      schema: {type: string}
    GKEVersion:
      name: gkeVersion
      in: query
      description: The cluster's version, such as `1.35.3-gke.1290000`. Left out, every feature is taken to exist.
      schema: {type: string}
    Mode:
      name: mode
      in: query
      description: The cluster's mode, `standard` or `autopilot`. Left out, it is what the nodes in the body show, or else unknown.
      schema: {type: string}
    View:
      name: view
      in: query
      description: With `brief`, the reply is a Brief of about 3 kB in place of the whole plan.
      schema: {type: string, enum: [full, brief]}
    IdempotencyKey:
      name: Idempotency-Key
      in: header
      description: |
        Makes the call safe to repeat. For 24 hours, the same caller sending the same key and request
        gets the object that the first call made. The same key with another request is a 422.
      schema: {type: string, maxLength: 255}
    Project:
      name: project
      in: query
      description: Only those of this project.
      schema: {type: string}
    MachineType:
      name: machineType
      in: query
      description: Only those about this hardware, by any name that a request takes, such as `h100`, `a3` or `a3-highgpu-8g`.
      schema: {type: string}
    Since:
      name: since
      in: query
      x-go-type-skip-optional-pointer: false
      description: Only those from this time on.
      schema: {type: string, format: date-time}
    Until:
      name: until
      in: query
      x-go-type-skip-optional-pointer: false
      description: Only those before this time.
      schema: {type: string, format: date-time}
    PageSize:
      name: pageSize
      in: query
      x-go-type-skip-optional-pointer: false
      description: The most items to return.
      schema: {type: integer, minimum: 1, maximum: 200, default: 50}
    PageToken:
      name: pageToken
      in: query
      description: The `nextPageToken` of the page before. Items stored meanwhile do not shift the pages.
      schema: {type: string}

  requestBodies:
    Objects:
      required: true
      description: Kubernetes objects as a YAML stream, JSON, JSON lines or a List, whatever the `Content-Type`. Up to 4 MiB and 200,000 values, unless the route says more.
      content:
        application/yaml:
          schema: {type: string}

  headers:
    Location:
      description: The path of the new object.
      required: true
      schema: {type: string}
    IdempotentReplayed:
      description: Present when an earlier call with the same `Idempotency-Key` made the object.
      schema: {type: boolean}

  responses:
    OK:
      description: All is well.
      content:
        text/plain:
          schema: {type: string}
    Accepted:
      description: The plan is made in the background. Ask for it at `Location` until that is no longer a 202.
      headers:
        Location: {$ref: "#/components/headers/Location"}
        Retry-After:
          description: Seconds to wait before asking.
          schema: {type: integer}
        Preference-Applied:
          description: "`respond-async`, when the request asked for it."
          schema: {type: string}
        Idempotent-Replayed: {$ref: "#/components/headers/IdempotentReplayed"}
      content:
        application/json:
          schema: {$ref: "#/components/schemas/AcceptedPlan"}
    Problem:
      description: |
        | Status | Meaning |
        |---|---|
        | 400 | Bad input; `errors` names every fault. Nothing was stored |
        | 401 | No token, or one that is not valid |
        | 403 | The caller lacks the role, or the request came from another site |
        | 404 | No such route or object, or an object of another project |
        | 405 | The route has other methods, which `Allow` lists |
        | 409 | Another claim has the room, or a claim is past the reported state |
        | 413 | The body is over 1 MiB or 100,000 values, or the route's own limit |
        | 422 | The `Idempotency-Key` was used for another request |
        | 429 | The caller is over its limits, or the project has too many plans waiting; wait for `Retry-After` |
        | 500 | A fault in the server; its log has the cause under `requestId` |
        | 503 | The database, the token's issuer or the server's Google credentials are unavailable, or the server is busy; wait for `Retry-After` |
      headers:
        Retry-After:
          description: Seconds to wait, on a 429 or 503.
          schema: {type: integer}
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}

  schemas:
    # Requests

    PlanRequest:
      x-go-type: plan.Request
      type: object
      description: |
        A question about hardware. With `within` or `deadline` it is a job; with neither, a cluster
        design. It needs a `shape`, an `anyOf` or a `workload`. Durations are written `90m`, `12h` or `3d`.
      properties:
        project: {type: string, description: "The Google Cloud project whose quota applies. Required, unless the server has a default."}
        name: {type: string, maxLength: 200, description: Names the plan and its manifests. The default comes from the workload or the shape.}
        team: {type: string, maxLength: 100, description: Whose job it is.}
        shape: {$ref: "#/components/schemas/WantedShape"}
        anyOf: {type: array, maxItems: 16, items: {$ref: "#/components/schemas/Candidate"}, description: "In place of `shape`: several that would each serve."}
        workload: {type: object, additionalProperties: true, description: "A workload such as a Job or a Deployment, or a `List` of it and the objects that it needs. The server also takes an array, or the text of a YAML file. It gives the shape where `shape` does not, its zone, region and reservation selectors bind the plan, and it goes into the manifests. A plan returns it as an object or a `List`, with only the names of its Secrets."}
        locations: {type: array, maxItems: 200, items: {type: string}, description: "Zones, regions, or prefixes of regions such as `us` or `europe-west`. Left out: the clusters' regions, or the project's configured ones, or else wherever the shape is offered."}
        excludedLocations: {type: array, maxItems: 200, items: {type: string}, description: "Zones, regions or prefixes to leave out, even where `locations` names them. No option, alternative or manifest uses them."}
        duration: {type: string, description: "How long the job runs, start-up included.", examples: [12h]}
        within: {type: string, description: The time from now by which the job must have finished., examples: [48h]}
        deadline: {type: string, description: "The moment by which the job must have finished, with its time zone. Not with `within`.", examples: ["2027-03-01T17:00:00Z"]}
        notBefore: {type: string, description: "The earliest start, with its time zone."}
        prefer: {type: string, description: "Which of a job's viable options comes first: `cheapest`, the default, `soonest`, or `surest`, which ranks by path."}
        budget: {type: number, format: double, minimum: 0, description: "The most new spend, in US dollars. An unknown cost is never within it."}
        allowedPaths: {type: array, items: {type: string}, description: "The paths that may be recommended: `reservation`, `calendar`, `flex_start`, `on_demand`, `spot`. Left out: all."}
        interruptible: {type: boolean, description: "Whether the job survives preemption, so that Spot may be recommended. Left out: false."}
        checkpoint: {$ref: "#/components/schemas/Checkpoint"}
        volumes: {type: array, items: {type: string}, description: "Disk types that every node must be able to attach, such as `pd-ssd`."}
        largestPod: {$ref: "#/components/schemas/Pod"}
        reservationProjects: {type: array, maxItems: 20, items: {type: string}, description: Other projects that own reservations which may be shared with `project`.}
        booking: {type: string, description: "The name of a booking that another plan made, which this request may use."}
        maxEvidenceAge: {type: string, description: "Lets observations up to this old, 24h at most, stand in for fresh probes."}
        alternatives: {type: boolean, description: Look for alternatives even when the answer is yes.}
        kubernetes: {$ref: "#/components/schemas/Kubernetes"}

    ProbeRequest:
      description: A plan request whose locations lie in one region.
      allOf:
        - $ref: "#/components/schemas/PlanRequest"
        - type: object
          properties:
            region: {type: string, description: "The region to ask about, in place of `locations`."}

    ProbeKind:
      type: string
      description: A probe that can be run by itself.
      enum: [quota, reservations, capacity, capacity-history, calendar]
      x-enum-varnames: [QuotaProbe, ReservationsProbe, CapacityProbe, CapacityHistoryProbe, CalendarProbe]

    WantedShape:
      x-go-type: catalog.Want
      type: object
      description: "The hardware: one name (`accelerator`, `machineType` or `machineFamily`) and one count (`nodes`, `accelerators` or `vcpus`)."
      properties:
        accelerator: {type: string, description: "A GPU or TPU model, such as `h100` or `tpu-v5e`. An ambiguous name takes its commonest shape, as a stated assumption. `any`, with `accelerators`, stands for every model."}
        machineType: {type: string, description: "A machine type, such as `a3-highgpu-8g`."}
        machineFamily: {type: string, description: "A machine family, such as `n4`."}
        nodes: {type: integer, minimum: 1, description: How many nodes.}
        accelerators: {type: integer, minimum: 1, description: How many GPUs or TPU chips in all.}
        vcpus: {type: integer, minimum: 1, description: How many vCPUs in all.}
        acceleratorsPerNode: {type: integer, description: How many GPUs or chips on each node.}
        topology: {type: string, description: "The topology of each TPU slice, such as `4x4`."}

    Candidate:
      x-go-type: plan.Candidate
      description: One of the shapes that would serve.
      allOf:
        - $ref: "#/components/schemas/WantedShape"
        - type: object
          properties:
            duration: {type: string, description: "How long the job runs on this shape. Left out: the request's."}

    Checkpoint:
      x-go-type: plan.Checkpoint
      type: object
      description: How the job saves its work, which gives Spot's expected cost and end. It implies `interruptible`.
      properties:
        every: {type: string, description: "The time between checkpoints. Left out: the best for `takes` and `interruptedEvery`.", examples: [30m]}
        takes: {type: string, description: How long one checkpoint takes., examples: [2m]}
        restart: {type: string, description: How long it takes to resume from one., examples: [10m]}
        interruptedEvery: {type: string, description: "The job's mean time between interruptions. Left out: Spot is allowed a quarter more time.", examples: [8h]}

    Pod:
      x-go-type: plan.Pod
      type: object
      description: The resources of the largest pod. Every node, fallbacks included, must hold it.
      properties:
        cpu: {type: string, description: "A Kubernetes quantity, such as `8` or `500m`."}
        memory: {type: string, description: "A Kubernetes quantity, such as `64Gi`."}
        accelerators: {type: integer, minimum: 0, description: GPUs or TPU chips.}

    Kubernetes:
      x-go-type: plan.Kubernetes
      type: object
      description: What the manifests need to know of the cluster.
      properties:
        namespace: {type: string, description: "Left out: the workload's, the project's configured one, or `default`."}
        clusterQueue: {type: string, description: "Kueue's ClusterQueue. Left out: the project's configured one, or `cluster-queue`."}
        image: {type: string, description: "The job's image. Left out: a placeholder."}
        kueueVersion: {type: string, description: "`v1beta2`, the default, or `v1beta1` for Kueue before 0.15."}
        localQueue: {type: string, description: "The team's own Kueue LocalQueue, which the job then goes through. Left out: the one in the workload's queue label."}
        privateNodes: {type: boolean, description: "The nodes have no external address, and so need no quota for one."}
        clusters: {type: array, maxItems: 50, items: {$ref: "#/components/schemas/Cluster"}, description: "The clusters that the job could run on. Their regions are the default `locations`, and the commands name them."}

    Cluster:
      x-go-type: plan.Cluster
      type: object
      description: A GKE cluster.
      required: [name, location]
      properties:
        name: {type: string, description: The cluster's name.}
        location: {type: string, description: "Its region, or its zone if it is zonal."}

    # Plans

    Plan:
      x-go-type: plan.Plan
      type: object
      description: The answer to a request.
      required: [id, createdAt, origin, plannerVersion, request, kind, project, name, shape, assumptions, paths, reservation, reservations, windows, zoneStatuses, alternatives, findings, evidence, sets, artifacts]
      properties:
        id: {type: string, description: The plan's id.}
        createdAt: {type: string, format: date-time, description: The moment that the plan counts from.}
        origin: {$ref: "#/components/schemas/Origin"}
        plannerVersion: {type: string, description: The version of the rules and catalog that decided. Every build of that version replays the plan.}
        plannerBuild: {type: string, description: "The revision that the program was built from, where that is known."}
        caller: {type: string, description: "Who asked: an email, `token:NAME`, or `local` where there is no sign-in."}
        previousPlanId: {type: string, description: The plan that this one re-checks.}
        excludedZones: {type: array, items: {type: string}, description: Zones reported stocked out since the first plan.}
        request: {$ref: "#/components/schemas/PlanRequest"}
        kind: {$ref: "#/components/schemas/Kind"}
        project: {type: string, description: The project whose quota applies.}
        name: {type: string, description: The name as the manifests use it.}
        shape: {$ref: "#/components/schemas/Shape", description: "That of the first option. The duration, the paths, the reservations and the windows are all for it."}
        shapes: {type: array, items: {$ref: "#/components/schemas/Shape"}, description: "All that were weighed, if several were."}
        assumptions: {type: array, items: {type: string}, description: Everything that was taken for granted.}
        durationHours: {type: number, description: How long the job runs.}
        deadline: {type: string, format: date-time, description: When a job must have finished.}
        mustStartBy: {type: string, format: date-time, description: The deadline less the duration.}
        recommendation: {$ref: "#/components/schemas/Recommendation"}
        booking: {$ref: "#/components/schemas/Booking"}
        claim: {$ref: "#/components/schemas/Taken"}
        options: {type: array, items: {$ref: "#/components/schemas/Option"}, description: "Every viable option and the best of the rest, in rank order. The recommendation is the first."}
        interruptions: {$ref: "#/components/schemas/Interruptions"}
        complete: {type: boolean, description: "False when something that could not be read might have changed the choice. Plans of planner version 1 lack it, and `options`."}
        gaps: {type: array, items: {type: string}, description: "What could not be read, when `complete` is false."}
        notChecked: {type: array, items: {type: string}, description: What a yes does not cover.}
        paths: {$ref: "#/components/schemas/Paths"}
        reservation: {$ref: "#/components/schemas/Judgement", description: Whether a reservation already held can serve.}
        reservations: {type: array, items: {$ref: "#/components/schemas/HeldReservation"}, description: The reservations that were weighed.}
        calendar: {$ref: "#/components/schemas/Calendar"}
        windows: {type: array, items: {$ref: "#/components/schemas/Window"}, description: "What calendar mode would sell, best first."}
        zoneStatuses: {type: object, additionalProperties: {$ref: "#/components/schemas/ZoneStatus"}, description: "For a job, calendar mode's status in every allowed zone that has no window."}
        zoneDetails: {type: object, additionalProperties: {type: string}, description: "By zone, what explains its status."}
        tiers: {type: array, items: {$ref: "#/components/schemas/Tier"}, description: "The priorities of a design's ComputeClass, in order."}
        alternatives: {type: array, items: {$ref: "#/components/schemas/Alternative"}, description: Changed requests that would fare better.}
        findings: {type: array, items: {$ref: "#/components/schemas/Finding"}, description: What to know beyond the verdicts.}
        evidence: {type: array, items: {$ref: "#/components/schemas/Citation"}, description: Every record that the plan rests on.}
        sets: {type: array, items: {$ref: "#/components/schemas/Set"}, description: The ways to carry out the plan. Applying two pays twice.}
        artifacts: {type: array, items: {$ref: "#/components/schemas/Artifact"}, description: "The objects of every set, in apply order."}

    PlanSummary:
      x-go-type: plan.Summary
      type: object
      description: A plan's row in a list.
      required: [id, createdAt, origin, kind, project, name, shape]
      properties:
        id: {type: string, description: The plan's id.}
        createdAt: {type: string, format: date-time, description: When it was made.}
        origin: {$ref: "#/components/schemas/Origin"}
        caller: {type: string, description: Who asked.}
        previousPlanId: {type: string, description: The plan that this one re-checks.}
        kind: {$ref: "#/components/schemas/Kind"}
        project: {type: string, description: The project whose quota applies.}
        name: {type: string, description: The plan's name.}
        shape: {$ref: "#/components/schemas/Shape"}
        deadline: {type: string, format: date-time, description: When a job must have finished.}
        answer: {$ref: "#/components/schemas/Answer"}
        recommendation: {$ref: "#/components/schemas/Recommendation"}

    PlanList:
      type: object
      description: One page of plans.
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/PlanSummary"}, description: The plans.}
        nextPageToken: {type: string, description: Pass it as `pageToken` for the next page. The last page has none.}
        total: {type: integer, description: "How many match, over all pages. Counting stops at 1,000."}
        moreThanTotal: {type: boolean, description: "Set when counting stopped, so that `total` is a lower bound."}

    Kind:
      x-go-type: plan.Kind
      type: string
      description: A `job` has a deadline; a cluster `design` has none.
      enum: [job, design]

    Shape:
      x-go-type: catalog.Shape
      type: object
      description: Some nodes of one machine.
      required: [machineType, machineFamily, vcpusPerNode, memoryGbPerNode, nodes]
      properties:
        machineType: {type: string, description: The Compute Engine machine type.}
        machineFamily: {type: string, description: Its family.}
        vcpusPerNode: {type: integer, description: vCPUs on each node.}
        memoryGbPerNode: {type: integer, description: "Memory on each node, in GB."}
        acceleratorType: {type: string, description: The GPU or TPU model.}
        acceleratorsPerNode: {type: integer, description: GPUs or chips on each node.}
        localSsdGb: {type: integer, description: "Local SSD that comes with each node, in GB."}
        paths: {type: array, items: {$ref: "#/components/schemas/PurchasePath"}, description: The paths on which Google sells the machine.}
        uncatalogued: {type: boolean, description: The machine is known only from Google's live list.}
        nodes: {type: integer, description: How many nodes.}
        acceleratorCount: {type: integer, description: GPUs or chips in all.}
        topology: {type: string, description: The topology of each TPU slice.}
        slices: {type: integer, description: How many TPU slices.}

    PurchasePath:
      x-go-type: catalog.Path
      type: string
      description: A way to buy capacity.
      enum: [reservation, calendar, flex_start, on_demand, spot]

    Verdict:
      x-go-type: plan.Verdict
      type: string
      description: |
        Whether a path can serve the request, best first. `unknown` is never a yes: a probe failed,
        or Google gives no signal. `blocked` means that quota is short or a limit of the path is broken.
      enum: [viable, unknown, unlikely, blocked, not_offered]

    Recommendation:
      x-go-type: plan.Recommendation
      type: object
      description: The one thing to do. It is absent when no path can serve, and a yes only when its verdict is `viable`.
      required: [path, verdict, region, zone, reason, pairId, evidence]
      properties:
        path: {$ref: "#/components/schemas/PurchasePath"}
        verdict: {$ref: "#/components/schemas/Verdict"}
        region: {type: string, description: The zone's region.}
        zone: {type: string, description: Where to run.}
        startTime: {type: string, format: date-time, description: "When a job can start: known for a window, estimated for Flex-Start."}
        endTime: {type: string, format: date-time, description: "When the job would end, with any interruptions."}
        actBy: {type: string, format: date-time, description: The last moment to book or apply.}
        reason: {type: string, description: Why this path and zone can serve.}
        basis: {type: string, description: Why it comes before the other options.}
        pairId: {type: string, description: The set that carries it out.}
        cost: {$ref: "#/components/schemas/Cost"}
        fallback: {$ref: "#/components/schemas/Fallback"}
        queueFirst: {$ref: "#/components/schemas/QueueFirst"}
        room: {$ref: "#/components/schemas/Room", description: "What accepting it takes."}
        evidence: {$ref: "#/components/schemas/EvidenceIDs"}

    Fallback:
      x-go-type: plan.Fallback
      type: object
      description: What to do if a recommended try has not started by `actBy`. A window is not held until then.
      required: [path, zone, shape, firm, startTime, endTime, actBy, pairId, evidence]
      properties:
        path: {$ref: "#/components/schemas/PurchasePath"}
        zone: {type: string, description: Where to run.}
        shape: {$ref: "#/components/schemas/Shape"}
        firm: {type: boolean, description: "It is a reservation or a window, and not another try."}
        startTime: {type: string, format: date-time, description: "When the job starts, if the fallback is taken at `actBy`."}
        endTime: {type: string, format: date-time, description: When it then ends.}
        actBy: {type: string, format: date-time, description: When to give the first choice up. A queued set expires by then.}
        cost: {$ref: "#/components/schemas/Cost"}
        pairId: {type: string, description: The set that carries it out.}
        room: {$ref: "#/components/schemas/Room"}
        evidence: {$ref: "#/components/schemas/EvidenceIDs"}

    QueueFirst:
      x-go-type: plan.QueueFirst
      type: object
      description: "A clearly cheaper Flex-Start, of whose wait Google gives no estimate. It can be queued for before the recommended window is booked."
      required: [zone, actBy, cost, pairId]
      properties:
        zone: {type: string, description: "Where to queue."}
        actBy: {type: string, format: date-time, description: "When to give it up, and book the window."}
        room: {$ref: "#/components/schemas/Room"}
        cost: {$ref: "#/components/schemas/Cost"}
        pairId: {type: string, description: "The set that carries it out."}

    Option:
      x-go-type: plan.Option
      type: object
      description: One way to run the request, which is one shape in one zone by one path.
      required: [rank, shape, path, zone, verdict, firm]
      properties:
        rank: {type: integer, minimum: 1, description: Its place in the list.}
        shape: {$ref: "#/components/schemas/Shape"}
        path: {$ref: "#/components/schemas/PurchasePath"}
        zone: {type: string, description: Where it runs.}
        verdict: {$ref: "#/components/schemas/Verdict", description: "Unlike a path's, it goes by the request's budget, and by whether the job is interruptible."}
        firm: {type: boolean, description: It is a held reservation or a window that can be booked. The rest are tries.}
        startTime: {type: string, format: date-time, description: When a job would start.}
        endTime: {type: string, format: date-time, description: "When it would end, with any interruptions."}
        actBy: {type: string, format: date-time, description: The last moment to book or apply.}
        cost: {$ref: "#/components/schemas/Cost", description: "The new spend, with any interruptions."}
        runs: {type: integer, description: "How many runs a chain of Flex-Start runs has."}
        estimatedUptime: {type: string, description: "For Spot, the least time that most VMs should run, such as `3600s`."}
        estimatedWait: {type: string, description: "Google's estimate for Flex-Start, such as `1200s`."}
        obtainability: {type: number, description: "Google's coarse score from 0 to 1. It is no probability."}
        record: {$ref: "#/components/schemas/TrackRecord", description: "How the option has fared in this project."}
        unverified: {type: boolean, description: "Google gives no signal for the path, so only quota was checked."}
        obstacle: {$ref: "#/components/schemas/Reason", description: "What keeps it from being recommended, other than a better option."}

    Interruptions:
      x-go-type: plan.Interruptions
      type: object
      description: What an interruptible job can expect of its best Spot option.
      required: [zone, shape, expectedHours]
      properties:
        everyHours: {type: number, description: "The request's mean time between interruptions. Without one, a quarter more time is allowed."}
        zone: {type: string, description: The option's zone.}
        shape: {$ref: "#/components/schemas/Shape"}
        expectedHours: {type: number, description: The job's length with the interruptions.}
        uninterruptedMicros: {type: integer, format: int64, description: Its cost without them.}
        expectedMicros: {type: integer, format: int64, description: Its cost with them.}
        rival: {$ref: "#/components/schemas/PurchasePath", description: The cheapest other path that would serve.}
        breakEvenHours: {type: number, description: "The mean time between interruptions at which Spot costs as much as `rival`. Absent if it is never cheaper."}

    Judgement:
      x-go-type: plan.Judgement
      type: object
      description: A verdict with its grounds.
      required: [verdict, reasons, evidence]
      properties:
        verdict: {$ref: "#/components/schemas/Verdict"}
        reasons: {type: array, items: {$ref: "#/components/schemas/Reason"}, description: "The grounds, the deciding one first."}
        evidence: {$ref: "#/components/schemas/EvidenceIDs"}

    Reason:
      x-go-type: plan.Reason
      type: object
      description: One ground for a verdict.
      required: [code, message]
      properties:
        code: {type: string, description: "For programs, such as `no_signal`."}
        message: {type: string, description: For people.}

    Paths:
      x-go-type: plan.Paths
      type: object
      description: The three provisioning paths, which every plan weighs.
      required: [onDemand, spot, flexStart]
      properties:
        onDemand: {$ref: "#/components/schemas/Path"}
        spot: {$ref: "#/components/schemas/Path"}
        flexStart: {$ref: "#/components/schemas/Path"}

    Path:
      x-go-type: plan.Path
      description: One provisioning path. Its verdict and cost are those of its best region.
      allOf:
        - $ref: "#/components/schemas/Judgement"
        - type: object
          required: [regions]
          properties:
            cost: {$ref: "#/components/schemas/Cost"}
            regions: {type: array, items: {$ref: "#/components/schemas/Region"}, description: "The regions, best first."}

    Region:
      x-go-type: plan.Region
      description: One path in one region.
      allOf:
        - $ref: "#/components/schemas/Judgement"
        - type: object
          required: [region, quota, zones]
          properties:
            region: {type: string, description: The region's name.}
            quota: {$ref: "#/components/schemas/Quota"}
            zones: {type: array, items: {$ref: "#/components/schemas/Zone"}, description: "The zones, best first."}
            spread: {$ref: "#/components/schemas/Spread"}
            cost: {$ref: "#/components/schemas/Cost"}
            history: {$ref: "#/components/schemas/History"}

    Zone:
      x-go-type: plan.Zone
      type: object
      description: One path's signal for the whole request in one zone.
      required: [zone, status]
      properties:
        zone: {type: string, description: The zone's name.}
        status: {$ref: "#/components/schemas/ZoneStatus"}
        obtainability: {type: number, minimum: 0, maximum: 1, description: "Google's coarse score. It is no probability, and an absent score is not 0."}
        estimatedWait: {type: string, description: "Flex-Start's estimated wait in Google's form, such as `3600s`. `999999999s` stands for unknown or very long."}
        estimatedUptime: {type: string, description: "How long Spot VMs are expected to run, in the same form."}
        detail: {type: string, description: What explains the status.}

    ZoneStatus:
      x-go-type: plan.ZoneStatus
      type: string
      description: |
        What is known of a zone. The first four are calendar mode's own.

        - `TOO_SOON_TO_BOOK`: the deadline leaves no start with enough notice.
        - `UNKNOWN`: the call failed, or its answer had no signal.
        - `NO_SIGNAL`: the shape is offered, and Google scores no such path.
        - `SCORED`: the zone has a score or an estimated wait.
        - `NOT_ASKED`: the request rules the path out.
      enum: [RECOMMENDED, NO_CAPACITY, CONDITIONS_NOT_MET, NOT_SUPPORTED, TOO_SOON_TO_BOOK, UNKNOWN, NO_SIGNAL, SCORED, NOT_ASKED]

    Spread:
      x-go-type: plan.Spread
      type: object
      description: A design's score when its nodes may be split over zones.
      required: [obtainability, nodes]
      properties:
        obtainability: {type: number, minimum: 0, maximum: 1, description: Google's score for the whole placement.}
        nodes: {type: object, additionalProperties: {type: integer}, description: Nodes by zone.}

    History:
      x-go-type: plan.History
      type: object
      description: How Spot has behaved in a region.
      required: [preemption, prices]
      properties:
        preemptionRate: {type: number, description: "The share of stopped Spot VMs that were preempted, across all customers, weighted by time. It is no hourly probability."}
        preemption: {type: array, items: {$ref: "#/components/schemas/RatePoint"}, description: The rate over time.}
        prices: {type: array, items: {$ref: "#/components/schemas/PricePoint"}, description: The price over time.}
        evidence: {$ref: "#/components/schemas/EvidenceIDs"}

    RatePoint:
      x-go-type: plan.RatePoint
      type: object
      description: The preemption rate over an interval.
      required: [startTime, endTime, rate]
      properties:
        startTime: {type: string, format: date-time, description: The interval's start.}
        endTime: {type: string, format: date-time, description: "Its end, excluded."}
        rate: {type: number, description: From 0 to 1.}

    PricePoint:
      x-go-type: plan.PricePoint
      type: object
      description: The Spot price over an interval.
      required: [startTime, endTime, hourlyMicros]
      properties:
        startTime: {type: string, format: date-time, description: The interval's start.}
        endTime: {type: string, format: date-time, description: "Its end, excluded."}
        hourlyMicros: {type: integer, format: int64, description: One node for one hour.}

    Quota:
      x-go-type: plan.Quota
      type: object
      description: The binding quota of a path in a region. A number that could not be read is absent, never 0. Quota is separate from live capacity.
      required: [status, needed, shortBy]
      properties:
        status: {$ref: "#/components/schemas/QuotaStatus"}
        metric: {type: string, description: The quota's name at Google.}
        unit: {type: string, description: What the numbers count.}
        projectWide: {type: boolean, description: It caps the sum over all regions.}
        limit: {type: integer, format: int64, description: The most that may be in use.}
        unlimited: {type: boolean, description: There is no limit.}
        usage: {type: integer, format: int64, description: How much is in use.}
        claimed: {type: integer, format: int64, description: "What open claims add to the usage while the job would run. It is below 0 where their jobs end first."}
        needed: {type: integer, format: int64, description: How much the request adds.}
        shortBy: {type: integer, format: int64, description: The gap. It is a lower bound when `usage` is unknown.}
        askFor: {type: integer, format: int64, description: The limit that closes the gap.}
        command: {type: string, description: The command that asks for that limit.}
        note: {type: string, description: An assumption that the status rests on.}
        failure: {$ref: "#/components/schemas/Failure"}
        others: {type: array, items: {$ref: "#/components/schemas/Quota"}, description: "The path's other quotas, which bind less."}

    QuotaStatus:
      x-go-type: plan.QuotaStatus
      type: string
      description: Whether a request fits its quota.
      enum: [fits, short, unknown]

    Cost:
      x-go-type: plan.Cost
      type: object
      description: The list price of the new nodes, without disks, network or GKE's own fee.
      properties:
        unknown: {type: string, description: "Why there is no price. When it is present, no amount is."}
        hourlyMicros: {type: integer, format: int64, description: For one hour.}
        totalMicros: {type: integer, format: int64, description: For `billedHours`.}
        billedHours: {type: number, description: The hours that are paid for.}
        heldNodes: {type: integer, description: "Nodes that run on reservations, which are paid for already. No amount includes them. An amount of 0 is left out."}
        evidence: {$ref: "#/components/schemas/EvidenceIDs"}

    Calendar:
      x-go-type: plan.Calendar
      description: Whether calendar mode can serve a job. A design has none.
      allOf:
        - $ref: "#/components/schemas/Judgement"
        - type: object
          required: [reservedHours, noticeHours, earliestStart]
          properties:
            reservedHours: {type: integer, description: "The duration rounded up to whole days, all billed."}
            noticeHours: {type: integer, description: How long before its start a window must be booked.}
            earliestStart: {type: string, format: date-time, description: The first start that leaves the notice and time to act.}
            cost: {$ref: "#/components/schemas/Cost"}

    Window:
      x-go-type: plan.Window
      type: object
      description: A period that calendar mode would sell. Nothing holds it until it is booked.
      required: [rank, region, zone, startTime, endTime, durationHours, capacitySignal, bookBy, quota, evidence]
      properties:
        rank: {type: integer, minimum: 1, description: "By start, then by larger quota headroom, then by zone."}
        region: {type: string, description: The zone's region.}
        zone: {type: string, description: Where the hardware is.}
        startTime: {type: string, format: date-time, description: The reservation's start.}
        endTime: {type: string, format: date-time, description: The reservation's end.}
        durationHours: {type: number, description: The job's duration.}
        capacitySignal: {$ref: "#/components/schemas/ZoneStatus"}
        bookBy: {type: string, format: date-time, description: The start less the notice.}
        atEarliest: {type: boolean, description: "The window starts as soon as one could be booked, and so slides with the clock."}
        quota: {$ref: "#/components/schemas/Quota", description: The region's standard quota. It breaks ties in rank; a booking of GPUs or TPUs needs none.}
        cost: {$ref: "#/components/schemas/Cost"}
        pairId: {type: string, description: "The set that books a viable window, for `/manifests?pairId=`. It need not be among the plan's `sets`."}
        evidence: {$ref: "#/components/schemas/EvidenceIDs"}

    HeldReservation:
      x-go-type: plan.Held
      type: object
      description: A reservation, present or future, that the project has or shares.
      required: [name, project, zone, hardware, unit, total, free, usable]
      properties:
        name: {type: string, description: The reservation's name.}
        project: {type: string, description: The project that owns it.}
        zone: {type: string, description: Its zone.}
        hardware: {type: string, description: "The machine type, or the TPU model."}
        unit: {type: string, description: "What `total` and `free` count: `nodes`, or `chips` for TPUs."}
        total: {type: integer, description: Its size.}
        free: {type: integer, description: How much is not in use.}
        shared: {type: boolean, description: "It is shared between projects, and so lowers no quota."}
        nameOnly: {type: boolean, description: It serves only the VMs that name it.}
        startTime: {type: string, format: date-time, description: Present while it has yet to begin.}
        endTime: {type: string, format: date-time, description: When it ends.}
        calendar: {type: boolean, description: "It was bought in calendar mode, so its VMs need no GPU or TPU quota."}
        placementPolicy: {type: string, description: The policy that its VMs are placed by.}
        othersBooking: {type: boolean, description: "Another plan advised it, so it serves only a request that names it."}
        usable: {type: boolean, description: The request can use its free slots.}
        mismatch: {type: string, description: Why the request cannot.}
        evidence: {$ref: "#/components/schemas/EvidenceIDs"}

    Tier:
      x-go-type: plan.Tier
      type: object
      description: One priority of a design's ComputeClass, sized to stand in for the whole request.
      required: [path, shape, quota, evidence]
      properties:
        path: {$ref: "#/components/schemas/PurchasePath"}
        shape: {$ref: "#/components/schemas/Shape"}
        quota: {$ref: "#/components/schemas/Quota"}
        note: {type: string, description: "What changes on this tier, such as the class of GPU."}
        evidence: {$ref: "#/components/schemas/EvidenceIDs"}

    Alternative:
      x-go-type: plan.Alternative
      type: object
      description: A changed request that would fare better.
      required: [kind, summary, verdict, path, region, evidence]
      properties:
        kind: {$ref: "#/components/schemas/AlternativeKind"}
        summary: {type: string, description: "The change and what it gives, for people."}
        verdict: {$ref: "#/components/schemas/Verdict", description: "That of the changed request on `path`; for a quota increase, once it is granted."}
        path: {$ref: "#/components/schemas/PurchasePath"}
        region: {type: string, description: Where it would run.}
        zone: {type: string, description: The best zone there.}
        shape: {$ref: "#/components/schemas/Shape"}
        startTime: {type: string, format: date-time, description: When it could start.}
        deadline: {type: string, format: date-time, description: The deadline that it needs.}
        quota: {$ref: "#/components/schemas/Quota"}
        cost: {$ref: "#/components/schemas/Cost"}
        pairId: {type: string, description: The set that carries it out.}
        evidence: {$ref: "#/components/schemas/EvidenceIDs"}
        infrastructure: {$ref: "#/components/schemas/Infrastructure"}

    AlternativeKind:
      x-go-type: plan.AlternativeKind
      type: string
      description: What an alternative changes.
      enum: [other_zone, other_region, smaller_size, other_accelerator, later_deadline, quota_increase, larger_budget, interruptible]

    Finding:
      x-go-type: plan.Finding
      type: object
      description: Something to know beyond the verdicts.
      required: [rule, severity, message]
      properties:
        rule: {type: string, description: For programs.}
        severity: {$ref: "#/components/schemas/Severity"}
        message: {type: string, description: For people.}
        pressing: {type: boolean, description: "It touches the answer itself, and not only a path that was passed over."}
        evidence: {$ref: "#/components/schemas/EvidenceIDs"}

    Severity:
      x-go-type: plan.Severity
      type: string
      description: How much a finding matters.
      enum: [error, warning, info]

    Citation:
      x-go-type: plan.Citation
      type: object
      description: A plan's summary of one evidence record.
      required: [id, type, status, observedAt]
      properties:
        id: {type: string, description: "The record's id, for `/v1/evidence/{id}`."}
        type: {$ref: "#/components/schemas/EvidenceType"}
        status: {$ref: "#/components/schemas/EvidenceStatus"}
        region: {type: string, description: The region that it is about.}
        machineType: {type: string, description: The machine type that it is about.}
        observedAt: {type: string, format: date-time, description: The time of its oldest exchange.}
        failure: {$ref: "#/components/schemas/Failure"}
        commands: {type: array, items: {type: string}, description: Shell commands that repeat its calls.}

    # Manifests

    Set:
      x-go-type: plan.Set
      type: object
      description: One way to carry out a plan. Its artifacts are those with its `pairId`.
      required: [pairId, kind, path, title, target, notes, prerequisites, steps, placeholders]
      properties:
        pairId: {type: string, description: "The set's id, for `/manifests?pairId=`."}
        kind: {$ref: "#/components/schemas/SetKind"}
        path: {$ref: "#/components/schemas/PurchasePath"}
        title: {type: string, description: The set in a few words.}
        target: {$ref: "#/components/schemas/Target"}
        notes: {type: array, items: {type: string}, description: What the set does and what it does not.}
        prerequisites: {type: array, items: {$ref: "#/components/schemas/Step"}, description: What must exist first.}
        steps: {type: array, items: {$ref: "#/components/schemas/Step"}, description: "What to do, in order."}
        placeholders: {type: array, items: {type: string}, description: "What must be replaced, such as the image."}
        infrastructure: {$ref: "#/components/schemas/Infrastructure"}

    Infrastructure:
      x-go-type: plan.Infrastructure
      type: object
      description: What must be made in Google Cloud, outside Kubernetes. A set or a quota increase that has this has a Terraform file.
      required: [project]
      properties:
        project: {type: string, description: Where it is made.}
        quotas: {type: array, items: {$ref: "#/components/schemas/QuotaRequest"}, description: The limits to ask for.}
        policy: {$ref: "#/components/schemas/WorkloadPolicy"}
        pool: {$ref: "#/components/schemas/NodePool"}
        booking: {$ref: "#/components/schemas/BookingRequest"}

    QuotaRequest:
      x-go-type: plan.QuotaRequest
      type: object
      description: A request for a higher limit on one of Compute Engine's quotas.
      required: [quotaId, limit, justification]
      properties:
        quotaId: {type: string, description: The quota's id in Cloud Quotas.}
        dimensions: {type: array, items: {$ref: "#/components/schemas/QuotaDimension"}, description: Absent for a cap on all regions.}
        limit: {type: integer, format: int64, description: The limit to ask for.}
        justification: {type: string, description: The reason that Google is given.}

    QuotaDimension:
      x-go-type: plan.QuotaDimension
      type: object
      description: What narrows a quota to a region or a family of hardware.
      required: [name, value]
      properties:
        name: {type: string, description: "Such as `region`."}
        value: {type: string, description: The region or the family.}

    WorkloadPolicy:
      x-go-type: plan.WorkloadPolicy
      type: object
      description: A resource policy that places nodes in one topology.
      required: [name, region, topology]
      properties:
        name: {type: string, description: The policy's name.}
        region: {type: string, description: Its region.}
        topology: {type: string, description: The accelerators' topology.}

    NodePool:
      x-go-type: plan.NodePool
      type: object
      description: An empty Flex-Start node pool that queued requests fill.
      required: [name, count, cluster, zone, machineType, maxNodes, diskGb]
      properties:
        name: {type: string, description: "The pool's name. Several end in `-0`, `-1` and so on."}
        count: {type: integer, description: "How many such pools: one, or one for each TPU slice."}
        cluster: {$ref: "#/components/schemas/Cluster"}
        zone: {type: string, description: The nodes' zone.}
        machineType: {type: string, description: The nodes' machine type.}
        maxNodes: {type: integer, description: The most nodes in each pool.}
        tpuTopology: {type: string, description: "The slice's topology, unless a policy gives it."}
        gpuType: {type: string, description: The GPUs' accelerator type.}
        gpusPerNode: {type: integer, description: How many GPUs a node has.}
        diskType: {type: string, description: "The boot disk's type, unless GKE chooses."}
        diskGb: {type: integer, description: The boot disk's size.}
        localSsds: {type: integer, description: How many Local SSDs are asked for as scratch space.}
        autoNetwork: {type: boolean, description: GKE makes the accelerators' networks.}
        networks: {type: array, items: {type: string}, description: The networks that the pods name.}

    BookingRequest:
      x-go-type: plan.BookingRequest
      type: object
      description: A calendar window to book, for machines or for TPU chips.
      required: [name, job, zone, startTime, endTime]
      properties:
        name: {type: string, description: The name of the booking and of its reservation.}
        job: {type: string, description: "The request's team and name, which stay when a re-check moves the window."}
        zone: {type: string, description: The window's zone.}
        startTime: {type: string, format: date-time, description: When it starts.}
        endTime: {type: string, format: date-time, description: When it ends.}
        machineType: {type: string, description: "The machine type, unless it is for TPUs."}
        nodes: {type: integer, description: How many such machines.}
        vmFamily: {type: string, description: The TPU model as the API names it.}
        tpuVersion: {type: string, description: The TPU model as gcloud names it.}
        chips: {type: integer, description: How many TPU chips.}
        workloadType: {type: string, description: "What the chips are booked for, where Google asks."}

    SetKind:
      x-go-type: plan.SetKind
      type: string
      description: |
        - `queued`: queues for Flex-Start capacity in one zone. It does not hold a calendar window.
        - `booking`: books a window, or uses a reservation already held.
        - `kueue`: the same queueing through Kueue, in place of `queued`.
        - `design`: a ComputeClass with fallbacks.
        - `direct`: a ComputeClass and a Job, for a path that no other kind carries out.
      enum: [queued, booking, kueue, design, direct]

    Step:
      x-go-type: plan.Step
      type: object
      description: Something for a person to do.
      required: [text]
      properties:
        text: {type: string, description: What to do.}
        command: {type: string, description: The shell command that does it.}

    Target:
      x-go-type: plan.Target
      type: object
      description: Where and when a set is meant to run.
      required: [region]
      properties:
        region: {type: string, description: The region.}
        zone: {type: string, description: "The zone, unless the set spreads over several."}
        startTime: {type: string, format: date-time, description: The intended start.}

    Artifact:
      x-go-type: plan.Artifact
      type: object
      description: One generated object.
      required: [type, pairId, target, machineSpec, manifest]
      properties:
        type: {$ref: "#/components/schemas/ArtifactType"}
        pairId: {type: string, description: The set that it belongs to.}
        target: {$ref: "#/components/schemas/Target"}
        machineSpec: {$ref: "#/components/schemas/MachineSpec"}
        manifest: {type: object, additionalProperties: true, description: The object itself.}

    ArtifactType:
      x-go-type: plan.ArtifactType
      type: string
      description: What an artifact is. All are Kubernetes objects but `future_reservation`, a Compute Engine request body, and `node_auto_provisioning`, a design note.
      enum: [provisioning_request, local_queue, pod_template, job, service, computeclass, resource_flavor, cluster_queue, admission_check, provisioning_request_config, future_reservation, node_auto_provisioning, companion, resource_claim_template]

    MachineSpec:
      x-go-type: plan.MachineSpec
      description: The hardware that an artifact asks for.
      allOf:
        - $ref: "#/components/schemas/Shape"
        - type: object
          required: [arithmetic]
          properties:
            arithmetic: {type: string, description: How the size follows from the node count.}

    Brief:
      x-go-type: plan.Brief
      type: object
      description: A plan in about 3 kB. Its lists come best first, and a text that was cut short ends in `…`.
      required: [id, createdAt, origin, project, title, answer, firm, complete, headline, options, obstacles, notChecked, next]
      properties:
        id: {type: string, description: The plan's id.}
        createdAt: {type: string, format: date-time, description: When it was made.}
        origin: {$ref: "#/components/schemas/Origin"}
        project: {type: string, description: The project that it is for.}
        title: {type: string, description: Its name and hardware.}
        deadline: {type: string, format: date-time, description: When a job must have finished.}
        previousPlanId: {type: string, description: The plan that it re-checks.}
        answer: {$ref: "#/components/schemas/Answer"}
        firm: {type: boolean, description: "A yes on a held reservation or a window that can be booked. Any other is a try."}
        complete: {type: boolean, description: False when a call to Google failed that could have changed the answer.}
        headline: {type: string, description: The answer and its fallback in words.}
        why: {type: string, description: The grounds for the recommendation.}
        recommendation: {$ref: "#/components/schemas/BriefOption", description: "The thing to do. Unless `answer` is `yes` or `unverified`, it is only the best lead."}
        fallback: {$ref: "#/components/schemas/BriefOption", description: "What to take if the recommendation has not started by this `actBy`."}
        queueFirst: {$ref: "#/components/schemas/BriefOption", description: "A cheaper Flex-Start to queue for until this `actBy`, before booking."}
        changes: {type: array, items: {type: string}, description: "In the reply to a re-check, what changed."}
        remarks: {type: array, items: {type: string}, description: Warnings and risks.}
        options: {type: array, items: {$ref: "#/components/schemas/BriefOption"}, description: The best few options.}
        obstacles: {type: array, items: {$ref: "#/components/schemas/BriefObstacle"}, description: Why each other path does not serve.}
        alternatives: {type: array, items: {$ref: "#/components/schemas/BriefAlternative"}, description: The best few changes to the request.}
        gaps: {type: array, items: {type: string}, description: What could not be read.}
        failures: {type: array, items: {$ref: "#/components/schemas/Cause"}, description: "Why calls to Google failed, where the answer is in doubt."}
        notChecked: {type: array, items: {type: string}, description: What a yes does not cover.}
        next: {type: array, items: {$ref: "#/components/schemas/NextStep"}, description: "What to do now, in order."}

    Answer:
      x-go-type: plan.Answer
      type: string
      description: "`unverified`: quota fits, and Google gives no signal of capacity. `unknown`: Google could not be asked, or does not say. `unlikely` and `no`: every path was checked."
      enum: ["yes", unverified, unknown, unlikely, "no"]

    BriefOption:
      x-go-type: plan.BriefOption
      type: object
      description: One shape in one zone by one path.
      required: [path, zone, verdict]
      properties:
        rank: {type: integer, description: Its place among all the plan's options.}
        hardware: {type: string, description: "Its shape. `options` leaves it out where the plan weighed only one."}
        path: {$ref: "#/components/schemas/PurchasePath"}
        zone: {type: string, description: "Where it runs: a zone, or a region for nodes that are spread."}
        verdict: {$ref: "#/components/schemas/Verdict"}
        firm: {type: boolean, description: It is a held reservation or a window that can be booked.}
        unverified: {type: boolean, description: Only quota could be checked.}
        obstacle: {type: string, description: The code of what keeps it from being recommended.}
        startTime: {type: string, format: date-time, description: When a job would start.}
        actBy: {type: string, format: date-time, description: "The last moment to book or apply. For a fallback, when to turn to it."}
        costUsd: {type: number, description: "The new spend, in US dollars. It is absent where there is no price."}
        hourlyUsd: {type: number, description: "In place of `costUsd`, for a design with no duration."}
        set: {type: integer, description: The number of the manifest set that carries it out.}

    BriefObstacle:
      x-go-type: plan.BriefObstacle
      type: object
      description: Why a path does not serve.
      required: [path, verdict, code]
      properties:
        path: {$ref: "#/components/schemas/PurchasePath"}
        verdict: {$ref: "#/components/schemas/Verdict"}
        code: {type: string, description: The code of the deciding reason.}
        message: {type: string, description: "That reason in words, where there is room."}

    BriefAlternative:
      x-go-type: plan.BriefAlternative
      type: object
      description: A changed request that would fare better.
      required: [kind, path, verdict, summary]
      properties:
        kind: {$ref: "#/components/schemas/AlternativeKind"}
        path: {$ref: "#/components/schemas/PurchasePath"}
        verdict: {$ref: "#/components/schemas/Verdict"}
        summary: {type: string, description: What to change.}
        set: {type: integer, description: The number of its manifest set.}
        commands: {type: array, items: {type: string}, description: The commands that ask for the quota.}

    NextStep:
      x-go-type: plan.NextStep
      type: object
      description: Something to do about a plan.
      required: [action, text, call]
      properties:
        action: {type: string, enum: [release, accept, manifests, recheck, report], description: Which step it is.}
        text: {type: string, description: The step in words.}
        call: {type: string, description: "The route, command or MCP tool that takes it."}

    AcceptedPlan:
      type: object
      description: A plan that is made in the background.
      required: [id]
      properties:
        id: {type: string, description: The id that the plan has once it is made.}

    # Re-checks

    Stockout:
      type: object
      description: Word that a zone could not supply the hardware.
      required: [zone]
      properties:
        zone: {type: string, description: One of the zones that the plan allowed.}

    Recheck:
      x-go-type: watch.Recheck
      description: A plan that was made again. Its `previousPlanId` is the plan that it re-checks.
      allOf:
        - $ref: "#/components/schemas/Plan"
        - type: object
          required: [changes]
          properties:
            changes: {type: array, items: {$ref: "#/components/schemas/Change"}, description: What changed since that plan.}

    Change:
      x-go-type: watch.Change
      type: object
      description: One difference between two plans. A window that only slid with the clock is none.
      required: [kind, message]
      properties:
        kind: {$ref: "#/components/schemas/ChangeKind"}
        path: {$ref: "#/components/schemas/PurchasePath"}
        region: {type: string, description: The region that it concerns.}
        zone: {type: string, description: The zone that it concerns.}
        from: {type: string, description: "What it was: a window's start, a verdict, a quota's status or limit, or a recommendation."}
        to: {type: string, description: What it is now.}
        cause: {$ref: "#/components/schemas/ChangeCause"}
        message: {type: string, description: "The change, for a person."}

    ChangeCause:
      x-go-type: watch.Cause
      type: string
      description: |
        Set on a difference that is no change at Google: a zone was `left_out` by a request or after a reported `stockout`,
        a plan's search did not cover it (`not_searched`), other plans' `claims` differ, the earlier plan's call had
        failed (`not_checked`), or another version of the `planner` chose.
      enum: [left_out, stockout, not_searched, claims, not_checked, planner]

    ChangeKind:
      x-go-type: watch.ChangeKind
      type: string
      description: |
        What changed. `could_not_check` means that something known earlier was neither confirmed nor
        refuted; it is never a loss. `start_passed` ends a watch whose run came after the latest start.
      enum: [recommendation_changed, fallback_lost, window_lost, window_moved, window_found, verdict_changed, quota_changed, could_not_check, start_passed]

    WatchRequest:
      x-go-type: watch.Request
      type: object
      description: With neither `at` nor `every`, the watch runs two hours before the plan's book-by time and two hours before its start.
      required: [planId]
      properties:
        planId: {type: string, description: The plan to re-check.}
        at: {type: string, description: "Run once, at this time, with its time zone.", examples: ["2027-03-01T09:00:00Z"]}
        every: {type: string, description: "Run at this interval, of at least 5m, up to 1000 times. Not with `at`.", examples: [6h]}
        until: {type: string, description: "When `every` ends. Left out: the deadline, which a design does not have."}
        destinations: {type: array, items: {type: string}, description: "Names from the server's configuration. Left out: all that may be sent the plan's projects. Empty: none."}

    WatchSummary:
      x-go-type: watch.Summary
      type: object
      description: A watch without what it has done.
      required: [id, createdAt, state, planId, name, origin, projects, times, until, destinations, notes, runCount, latestPlanId]
      properties:
        id: {type: string, description: The watch's id.}
        createdAt: {type: string, format: date-time, description: When it was made.}
        caller: {type: string, description: Who asked. Its plans are recorded under this name.}
        state: {$ref: "#/components/schemas/WatchState"}
        cancelledBy: {type: string, description: "Who cancelled it, or the claim that no longer needed it."}
        cancelledAt: {type: string, format: date-time, description: When it was cancelled.}
        planId: {type: string, description: The plan that it re-checks.}
        name: {type: string, description: That plan's name.}
        origin: {$ref: "#/components/schemas/Origin"}
        projects: {type: array, items: {type: string}, description: "Every project that the plan reads, its own first."}
        times: {type: array, items: {type: string, format: date-time}, description: "The times of all its runs, with any that it has added."}
        every: {type: string, description: The interval between them.}
        until: {type: string, format: date-time, description: No run or reminder is due after this.}
        nextRunAt: {type: string, format: date-time, description: When the next run is due.}
        remindAt: {type: string, format: date-time, description: When the reminder of a book-by time is due.}
        destinations: {type: array, items: {type: string}, description: The names of the places that its messages go to.}
        notes: {type: array, items: {type: string}, description: "Why it has these times, and where results go."}
        runCount: {type: integer, description: How many runs it has had.}
        latestPlanId: {type: string, description: "The plan of the newest run that stored one, or else `planId`."}

    WatchState:
      x-go-type: watch.State
      type: string
      description: A watch has `ended` once no run or reminder is left.
      enum: [active, ended, cancelled]

    Watch:
      x-go-type: watch.Watch
      description: A schedule of re-checks for one plan.
      allOf:
        - $ref: "#/components/schemas/WatchSummary"
        - type: object
          required: [runs, deliveries]
          properties:
            runs: {type: array, items: {$ref: "#/components/schemas/Run"}, description: "Its runs, oldest first."}
            deliveries: {type: array, items: {$ref: "#/components/schemas/Delivery"}, description: "Its messages, oldest first."}

    WatchList:
      type: object
      description: One page of watches.
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/WatchSummary"}, description: The watches.}
        nextPageToken: {type: string, description: Pass it as `pageToken` for the next page. The last page has none.}
        total: {type: integer, description: "How many match, over all pages. Counting stops at 1,000."}
        moreThanTotal: {type: boolean, description: "Set when counting stopped, so that `total` is a lower bound."}

    Run:
      x-go-type: watch.Run
      type: object
      description: One re-check by a watch.
      required: [number, dueAt, ranAt, late, assumptions, changes]
      properties:
        number: {type: integer, description: Its place among the watch's runs. The first is 1.}
        dueAt: {type: string, format: date-time, description: When it should have begun.}
        ranAt: {type: string, format: date-time, description: When it began.}
        late: {type: boolean, description: Whether it began more than a minute after it was due.}
        skipped: {type: integer, description: "How many later times had also passed, for which it stands in."}
        planId: {type: string, description: "The plan that it stored, or with `evidence`, the watch's latest. Absent when it could make none; `changes` then says why."}
        evidence: {type: array, items: {type: string}, description: "The records of a run that found nothing new, and so stored no plan. Its recommendation then names no set."}
        recommendation: {$ref: "#/components/schemas/Recommendation"}
        assumptions: {type: array, items: {type: string}, description: "What that plan took for granted, the project's configured defaults included."}
        changes: {type: array, items: {$ref: "#/components/schemas/Change"}, description: What changed from the last that the watch knew of each thing.}

    Delivery:
      x-go-type: watch.Delivery
      type: object
      description: One message on its way to one destination.
      required: [number, type, destination, createdAt, state, attempts]
      properties:
        number: {type: integer, description: Its place among the watch's messages. The first is 1.}
        type: {type: string, enum: [watch.changed, watch.book_by_near, watch.fallback_due, claim.changed, claim.alarm], description: What it is about.}
        destination: {type: string, description: The destination's name.}
        createdAt: {type: string, format: date-time, description: When there was something to say.}
        state: {type: string, description: "`pending`, `delivered` or `failed`."}
        attempts: {type: integer, description: How often it has been sent.}
        error: {type: string, description: Why the last attempt failed.}

    # Claims

    Acceptance:
      x-go-type: claim.Acceptance
      type: object
      description: "Which set of a plan to take."
      properties:
        set: {type: string, description: "The set's number in the report, or its pair id. Left out: the one that the plan says to take first."}

    Claim:
      x-go-type: claim.Claim
      type: object
      description: "Obtain's record that a team has taken a plan. It holds nothing at Google. Its path, zone and room are those of the option that it is on."
      required: [id, createdAt, origin, projects, name, planId, state, source, next, path, zone, shape, startTime, uses, pairId, events]
      properties:
        id: {type: string, description: "The claim's id."}
        createdAt: {type: string, format: date-time, description: "When it was accepted."}
        origin: {$ref: "#/components/schemas/Origin"}
        caller: {type: string, description: "Who accepted it."}
        projects: {type: array, items: {type: string}, description: "All that its plan read, the plan's own first."}
        name: {type: string, description: "The plan's name."}
        team: {type: string, description: "The request's team."}
        planId: {type: string, description: "The plan that has its manifests. It is a re-check of the accepted plan if that was stale."}
        watchId: {type: string, description: "The watch that looks after a window that is not booked yet."}
        state: {$ref: "#/components/schemas/ClaimState"}
        source: {$ref: "#/components/schemas/ClaimSource"}
        next: {type: string, description: "What to do now."}
        alarm: {type: string, description: "Set when both a try and its fallback are being paid for."}
        path: {$ref: "#/components/schemas/PurchasePath"}
        zone: {type: string, description: "Where it runs."}
        shape: {$ref: "#/components/schemas/Shape"}
        startTime: {type: string, format: date-time, description: "From when it is taken."}
        endTime: {type: string, format: date-time, description: "Until when. A design has no end."}
        uses: {type: array, items: {$ref: "#/components/schemas/Use"}, description: "What is taken."}
        pairId: {type: string, description: "The set that carries it out."}
        actBy: {type: string, format: date-time, description: "When the claim lapses unless it has been acted on. For a fallback, when to give the first choice up."}
        runSeconds: {type: integer, format: int64, description: "How long the job runs once it has started."}
        cost: {$ref: "#/components/schemas/Cost"}
        booking: {type: string, description: "The name under which a window is booked."}
        estimatedWaitSeconds: {type: integer, format: int64, description: "Google's estimate of the wait."}
        obtainability: {type: number, description: "Google's score."}
        fallback: {$ref: "#/components/schemas/Leg", description: "What the claim turns to if its try does not start."}
        givenUp: {$ref: "#/components/schemas/Leg", description: "The try that was given up for the fallback."}
        events: {type: array, items: {$ref: "#/components/schemas/ClaimEvent"}, description: "Its changes, in order."}

    ClaimList:
      type: object
      description: "One page of claims."
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Claim"}, description: "The claims."}
        nextPageToken: {type: string, description: "Pass it as `pageToken` for the next page. The last page has none."}
        total: {type: integer, description: "How many match, over all pages. Counting stops at 1,000."}
        moreThanTotal: {type: boolean, description: "Set when counting stopped, so that `total` is a lower bound."}

    ClaimState:
      x-go-type: claim.State
      type: string
      description: "How far a claim has come. The last three close it, and free its room."
      enum: [accepted, requested, secured, running, done, failed, released]

    ClaimSource:
      x-go-type: claim.Source
      type: string
      description: "How a state is known. The clock knows nothing but that a time has passed."
      enum: [reported, google, cluster, clock]

    Leg:
      x-go-type: claim.Leg
      type: object
      description: "One way to run a claim's job."
      required: [path, zone, shape, startTime, uses, pairId]
      properties:
        path: {$ref: "#/components/schemas/PurchasePath"}
        zone: {type: string, description: "Where it runs."}
        shape: {$ref: "#/components/schemas/Shape"}
        startTime: {type: string, format: date-time, description: "From when it is taken."}
        endTime: {type: string, format: date-time, description: "Until when. A design has no end."}
        uses: {type: array, items: {$ref: "#/components/schemas/Use"}, description: "What is taken."}
        pairId: {type: string, description: "The set that carries it out."}
        actBy: {type: string, format: date-time, description: "When the claim lapses unless it has been acted on. For a fallback, when to give the first choice up."}
        runSeconds: {type: integer, format: int64, description: "How long the job runs once it has started."}
        cost: {$ref: "#/components/schemas/Cost"}
        booking: {type: string, description: "The name under which a window is booked."}
        estimatedWaitSeconds: {type: integer, format: int64, description: "Google's estimate of the wait."}
        obtainability: {type: number, description: "Google's score."}

    ClaimEvent:
      x-go-type: claim.Event
      type: object
      description: "One change of a claim."
      required: [state, at, source, pairId]
      properties:
        state: {$ref: "#/components/schemas/ClaimState"}
        at: {type: string, format: date-time, description: "When it changed."}
        source: {$ref: "#/components/schemas/ClaimSource"}
        pairId: {type: string, description: "The set that it is about."}
        detail: {type: string, description: "What showed it."}
        evidence: {type: string, description: "The id of its record in the log."}

    ClaimReport:
      x-go-type: claim.Report
      type: object
      description: "Word of a claim's state."
      required: [state]
      properties:
        state: {$ref: "#/components/schemas/ClaimState"}
        at: {type: string, description: "When it changed, with its time zone. Left out: now."}

    Room:
      x-go-type: plan.Room
      type: object
      description: "What a job takes of reservations and quotas."
      required: [startTime, uses]
      properties:
        startTime: {type: string, format: date-time, description: "From when it is taken."}
        endTime: {type: string, format: date-time, description: "Until when. A design has no end."}
        uses: {type: array, items: {$ref: "#/components/schemas/Use"}, description: "What is taken."}

    Use:
      x-go-type: plan.Use
      type: object
      description: "An amount of one reservation or one quota, in its own unit."
      required: [project, amount, unclaimed, capacity]
      properties:
        project: {type: string, description: "Whose it is."}
        location: {type: string, description: "A reservation's zone or a quota's region. A project-wide quota has none."}
        reservation: {type: string, description: "The reservation's name."}
        metric: {type: string, description: "The quota's name."}
        amount: {type: integer, format: int64, description: "How much the job takes."}
        unclaimed: {type: integer, format: int64, description: "The use that no claim explained, which is taken to last."}
        capacity: {type: integer, format: int64, description: "The rest, which claims share."}

    Taken:
      x-go-type: plan.Taken
      type: object
      description: "The option that a plan's team has accepted."
      required: [path, zone, shape]
      properties:
        path: {$ref: "#/components/schemas/PurchasePath"}
        zone: {type: string, description: "Where it runs."}
        shape: {$ref: "#/components/schemas/Shape"}
        windowStart: {type: string, format: date-time, description: "When its window starts, in calendar mode."}
        claimId: {type: string, description: "Its claim, once there is one."}
        state: {type: string, description: "The claim's state."}
        next: {type: string, description: "What to do now."}
        bound: {type: boolean, description: "It has its nodes, or its booking has been asked for, so any other option would be paid for as well."}
        giveUpAt: {type: string, format: date-time, description: "When the claim turns to its fallback."}
        slot: {$ref: "#/components/schemas/Slot"}

    Booking:
      x-go-type: plan.Booking
      type: object
      description: "A booking that this plan, or one that it re-checks, advised."
      required: [name, zone, state, startTime]
      properties:
        name: {type: string, description: "Its name at Google."}
        zone: {type: string, description: "Its zone."}
        state: {type: string, enum: [requested, booked, running, declined], description: "One that was cancelled, or that failed, is `declined` too."}
        status: {type: string, description: "Google's procurement status, until it has begun."}
        startTime: {type: string, format: date-time, description: "When the window starts."}
        endTime: {type: string, format: date-time, description: "When it ends."}

    Accuracy:
      x-go-type: claim.Accuracy
      type: object
      description: "Predictions against what came of them."
      required: [origin, since, records, bands]
      properties:
        origin: {$ref: "#/components/schemas/Origin"}
        since: {type: string, format: date-time, description: "The oldest moment that counts."}
        records: {type: array, items: {$ref: "#/components/schemas/TrackRecord"}, description: "One for each path, shape and zone."}
        bands: {type: array, items: {$ref: "#/components/schemas/Band"}, description: "One for each band of Google's score, for each of those."}

    TrackRecord:
      x-go-type: plan.Record
      type: object
      description: "How one option has fared."
      required: [path, zone, shape, count, delivered, waits, abandoned]
      properties:
        path: {$ref: "#/components/schemas/PurchasePath"}
        zone: {type: string, description: "Where it runs."}
        shape: {$ref: "#/components/schemas/Shape"}
        count: {type: integer, description: "All its outcomes."}
        delivered: {type: integer, description: "Those that got their nodes, or their booking."}
        waits: {type: integer, description: "Those whose wait is known."}
        abandoned: {type: integer, description: "The waits that were given up, and so are lower bounds."}
        estimatedWaitSeconds: {type: integer, format: int64, description: "The median of Google's estimates."}
        realWaitSeconds: {type: integer, format: int64, description: "The median wait."}
        atLeast: {type: boolean, description: "Too many were given up for the median to be known, so it is a lower bound."}

    Band:
      x-go-type: claim.Band
      type: object
      description: "How often one band of Google's score delivered."
      required: [path, zone, shape, band, count, delivered]
      properties:
        path: {$ref: "#/components/schemas/PurchasePath"}
        zone: {type: string, description: "Where it runs."}
        shape: {$ref: "#/components/schemas/Shape"}
        band: {type: string, description: "`high`, `medium` or `low`."}
        count: {type: integer, description: "Its outcomes."}
        delivered: {type: integer, description: "Those that got their nodes."}

    # Schedules

    ScheduleRequest:
      x-go-type: schedule.Request
      type: object
      description: "Some jobs to place together."
      properties:
        jobs: {type: array, items: {$ref: "#/components/schemas/ScheduleJobRequest"}, description: "Up to 500 requests, each with a deadline."}
        previousScheduleId: {type: string, description: "Makes that schedule again. A job of the same name stays as it is if it has been acted on. Without `jobs`, they are that schedule's own."}

    ScheduleJobRequest:
      x-go-type: schedule.JobRequest
      description: "One job of a schedule. Its name, `job-N` by default, must be its own."
      allOf:
        - $ref: "#/components/schemas/PlanRequest"
        - type: object
          properties:
            priority: {type: integer, description: "No job is left out for any number of a lower priority. Left out: 0."}

    ScheduleSummary:
      x-go-type: schedule.Summary
      type: object
      description: "A schedule's row in a list."
      required: [id, createdAt, origin, projects, placed, unplaced, totalCost]
      properties:
        id: {type: string, description: "The schedule's id."}
        createdAt: {type: string, format: date-time, description: "The moment that it counts from."}
        origin: {$ref: "#/components/schemas/Origin"}
        caller: {type: string, description: "Who asked."}
        projects: {type: array, items: {type: string}, description: "All that its jobs read."}
        previousScheduleId: {type: string, description: "The schedule that it makes again."}
        placed: {type: integer, description: "How many jobs are placed."}
        unplaced: {type: integer, description: "How many are not."}
        totalCost: {$ref: "#/components/schemas/Cost", description: "The new spend of the placed jobs that are not fixed."}

    Schedule:
      x-go-type: schedule.Schedule
      description: "Where and when each job runs."
      allOf:
        - $ref: "#/components/schemas/ScheduleSummary"
        - type: object
          required: [jobs, oneByOne, optimal, reservations, sums, complete, evidence]
          properties:
            jobs: {type: array, items: {$ref: "#/components/schemas/ScheduleJob"}, description: "In the order given."}
            oneByOne: {$ref: "#/components/schemas/OneByOne"}
            optimal: {type: boolean, description: "No placement of the same options does better."}
            reservations: {type: array, items: {$ref: "#/components/schemas/Timeline"}, description: "Each that any job could use."}
            sums: {type: array, items: {$ref: "#/components/schemas/Sum"}, description: "Where jobs overlap, or would have."}
            complete: {type: boolean, description: "False when something that could not be read might have done better."}
            gaps: {type: array, items: {type: string}, description: "What could not be read."}
            evidence: {$ref: "#/components/schemas/EvidenceIDs"}

    Extent:
      x-go-type: schedule.Extent
      type: string
      description: How many of a schedule's jobs are placed.
      enum: [all, some, none]

    ScheduleList:
      type: object
      description: "One page of schedules."
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/ScheduleSummary"}, description: "The schedules."}
        nextPageToken: {type: string, description: "Pass it as `pageToken` for the next page. The last page has none."}
        total: {type: integer, description: "How many match, over all pages. Counting stops at 1,000."}
        moreThanTotal: {type: boolean, description: "Set when counting stopped, so that `total` is a lower bound."}

    ScheduleJob:
      x-go-type: schedule.Job
      type: object
      description: "The answer for one job."
      required: [name, project, priority, status]
      properties:
        name: {type: string, description: "The job's name."}
        project: {type: string, description: "The project whose quota applies."}
        team: {type: string, description: "Whose job it is."}
        priority: {type: integer, description: "As it was given."}
        status: {type: string, enum: [placed, unplaced], description: Whether it runs.}
        shape: {$ref: "#/components/schemas/Shape"}
        path: {$ref: "#/components/schemas/PurchasePath"}
        zone: {type: string, description: "Where it runs."}
        startTime: {type: string, format: date-time, description: "When it starts."}
        endTime: {type: string, format: date-time, description: "When it ends."}
        deadline: {type: string, format: date-time, description: "When it must have ended."}
        actBy: {type: string, format: date-time, description: "The last moment to book or apply."}
        cost: {$ref: "#/components/schemas/Cost"}
        unverified: {type: boolean, description: "Google gives no signal for its path, so only quota was checked."}
        planId: {type: string, description: "Its own plan, with its evidence and manifests."}
        previousPlanId: {type: string, description: "Its last plan in an earlier schedule."}
        fixed: {$ref: "#/components/schemas/ClaimState", description: "The state of a job that had been acted on, and so stays as it was."}
        reason: {type: string, description: "What stands in an unplaced job's way."}
        changes: {type: array, items: {$ref: "#/components/schemas/Alternative"}, description: "The least change of each kind that would place it."}

    OneByOne:
      x-go-type: schedule.OneByOne
      type: object
      description: "What planning and accepting each job in the order given would come to."
      required: [placed, totalCost, savingMicros]
      properties:
        placed: {type: integer, description: "How many would be placed."}
        totalCost: {$ref: "#/components/schemas/Cost"}
        savingMicros: {type: integer, format: int64, description: "What the schedule saves on the jobs that both place, and price. It is below 0 where placing more jobs costs those more."}

    Timeline:
      x-go-type: schedule.Timeline
      description: "Who has a reservation when."
      allOf:
        - $ref: "#/components/schemas/HeldReservation"
        - type: object
          required: [unclaimed, bars]
          properties:
            unclaimed: {type: integer, format: int64, description: "The use that no claim explains, which is taken to last."}
            bars: {type: array, items: {$ref: "#/components/schemas/Bar"}, description: "By their starts."}

    Bar:
      x-go-type: schedule.Bar
      type: object
      description: "A job's or a claim's part of a reservation."
      required: [amount, startTime]
      properties:
        name: {type: string, description: "Whose it is. A claim of another project has none."}
        claim: {type: boolean, description: "It is an open claim, and no job of the schedule."}
        amount: {type: integer, format: int64, description: "How much, in the reservation's unit."}
        startTime: {type: string, format: date-time, description: "From when."}
        endTime: {type: string, format: date-time, description: "Until when."}

    Sum:
      x-go-type: schedule.Sum
      type: object
      description: "Google's advice for the jobs that overlap in one zone on one path, asked about as one request."
      required: [path, zone, machineType, nodes, jobs, evidence]
      properties:
        path: {$ref: "#/components/schemas/PurchasePath"}
        zone: {type: string, description: "Their zone."}
        machineType: {type: string, description: "Their machine type."}
        nodes: {type: integer, description: "The most that overlapping jobs take at once."}
        limit: {type: integer, description: "The most nodes that may overlap. Set where Google confirmed no larger sum."}
        jobs: {type: array, items: {type: string}, description: "Those that overlap."}
        evidence: {$ref: "#/components/schemas/EvidenceIDs"}

    AcceptedSchedule:
      x-go-type: schedule.Accepted
      type: object
      description: "The claims of a schedule's jobs."
      required: [scheduleId, claims]
      properties:
        scheduleId: {type: string, description: "A new one, with the same options, if the accepted schedule was stale."}
        claims: {type: array, items: {$ref: "#/components/schemas/Claim"}, description: "One for each placed job that was not fixed."}

    Slot:
      x-go-type: plan.Slot
      description: "A job's place in a schedule."
      allOf:
        - $ref: "#/components/schemas/Room"
        - type: object
          required: [latest]
          properties:
            latest: {type: string, format: date-time, description: "How far it can be put off without getting in another job's way."}

    # ComputeClasses

    ReviewFormat:
      type: string
      description: "`sarif` gives a SARIF 2.1.0 log. The default is `json`."
      enum: [json, sarif]
      x-enum-varnames: [JSONOutput, SARIFOutput]

    Review:
      x-go-type: lint.Result
      type: object
      description: The outcome of a review.
      required: [classes, findings]
      properties:
        classes: {type: integer, description: How many ComputeClasses the body holds.}
        findings: {type: array, items: {$ref: "#/components/schemas/ClassFinding"}, description: "What is wrong, in order of line."}
        silenced: {type: array, items: {$ref: "#/components/schemas/ClassFinding"}, description: The findings that an annotation set aside.}
        priorities: {type: array, items: {$ref: "#/components/schemas/PriorityVerdict"}, description: "Each priority's verdict, when Google was asked."}
        origin: {$ref: "#/components/schemas/Origin"}

    ClassFinding:
      x-go-type: lint.Finding
      type: object
      description: One thing wrong with an object.
      required: [rule, severity, class, file, line, path, message]
      properties:
        rule: {type: string, description: "The rule's name, such as `no-fallback`."}
        severity: {type: string, enum: [error, warning, info], description: How sure it is to do harm.}
        class: {type: string, description: "The name of the ComputeClass, or `Kind/name` of another object."}
        file: {type: string, description: The `file` parameter.}
        line: {type: integer, description: "The line in the body, or 0 if none of it could be read."}
        path: {type: string, description: The field.}
        message: {type: string, description: "What is wrong, and what to do."}
        silencedFor: {type: string, description: The reason given in the annotation that silenced it.}

    PriorityVerdict:
      x-go-type: lint.Verdict
      description: What Google says of one priority, for all the class's pods.
      allOf:
        - $ref: "#/components/schemas/Judgement"
        - type: object
          required: [class, file, line, index]
          properties:
            class: {type: string, description: The class's name.}
            file: {type: string, description: The `file` parameter.}
            line: {type: integer, description: The priority's line in the body.}
            index: {type: integer, description: The priority's place in the list. The first is 0.}
            path: {$ref: "#/components/schemas/PurchasePath"}
            shape: {$ref: "#/components/schemas/Shape"}
            quota: {$ref: "#/components/schemas/Quota"}

    Correction:
      x-go-type: fix.Result
      type: object
      description: The body with its classes corrected.
      required: [files, changes, findings]
      properties:
        files: {type: array, items: {$ref: "#/components/schemas/CorrectedFile"}, description: "The body, unless part of it could not be read."}
        changes: {type: array, items: {$ref: "#/components/schemas/ClassChange"}, description: The corrections.}
        findings: {type: array, items: {$ref: "#/components/schemas/ClassFinding"}, description: "What lint still finds, at the lines of the corrected text."}

    CorrectedFile:
      x-go-type: fix.File
      type: object
      description: A text after correction.
      required: [name, text, diff]
      properties:
        name: {type: string, description: The `file` parameter.}
        text: {type: string, description: "The whole text, with its own line ends."}
        diff: {type: string, description: "A unified diff, which is empty when nothing changed."}

    ClassChange:
      x-go-type: fix.Change
      type: object
      description: One correction, or one that could not be written down.
      required: [rule, class, file, line, message]
      properties:
        rule: {type: string, description: The rule whose finding it answers.}
        class: {type: string, description: The class's name.}
        file: {type: string, description: The `file` parameter.}
        line: {type: integer, description: Where the class starts in the body.}
        message: {type: string, description: What was changed.}
        notMade: {type: string, description: "Why the text could not be edited safely, if it was not."}

    Diagnosis:
      type: object
      description: The state of some classes at one time.
      required: [now, classes]
      properties:
        now: {type: string, format: date-time, description: The time against which backoffs were judged.}
        classes:
          type: array
          items: {type: object, additionalProperties: true, x-go-type: json.RawMessage}
          description: "The classes, the worst off first. Each is the `analysis` of `/v1/schemas/computeclass_diagnosis`, with its `remedy`."
        pod: {type: object, additionalProperties: true, x-go-type: json.RawMessage, description: "The traced pod: its `summary`, the rules `skipped`, its `node` and its `events`."}
        classless: {type: object, additionalProperties: true, x-go-type: json.RawMessage, description: "The waiting `pods` that select no class, with a `sample` and its `summary`."}
        unread: {type: array, items: {$ref: "#/components/schemas/UnreadPart"}, description: "The parts of the cluster that are unknown, not empty."}
        notes: {type: array, items: {type: string}, description: What to know of the input.}
        evidence: {type: array, items: {type: string}, description: The ids of the records that keep the diagnosis.}

    WhyAnswer:
      type: object
      description: Why a pod or a workload is not running.
      required: [now, kind, namespace, name, state, summary, pods]
      properties:
        now: {type: string, format: date-time, description: The time at which it was judged.}
        kind: {type: string, description: "What the name was found to be, such as `Job`."}
        namespace: {type: string, description: Its namespace.}
        name: {type: string, description: Its name.}
        state: {type: string, description: "`running`, `finished`, `failed`, `waiting` (which may end by itself), `blocked` (until someone acts) or `unknown`."}
        summary: {type: string, description: The answer in a sentence or two.}
        hold: {$ref: "#/components/schemas/WhyHold"}
        others: {type: array, items: {$ref: "#/components/schemas/WhyHold"}, description: What holds up other pods of it.}
        passed:
          type: array
          items: {type: object, additionalProperties: true, x-go-type: json.RawMessage}
          description: "The links that it has got through, each with its `link` and `summary`."
        pods: {type: object, additionalProperties: {type: integer}, description: "How many of its pods are `running`, `pending` and `ended`."}
        class: {type: object, additionalProperties: true, x-go-type: json.RawMessage, description: "Its ComputeClass, as in a diagnosis."}
        remedy: {type: object, additionalProperties: true, x-go-type: json.RawMessage, description: "With `project`, what would get nodes now: a `summary` and the `options`, best first."}
        unread: {type: array, items: {$ref: "#/components/schemas/UnreadPart"}, description: The parts that were not given and could change the answer.}
        notes: {type: array, items: {type: string}, description: What to know of the input.}

    WhyHold:
      type: object
      description: What keeps some pods from running.
      required: [link, cause, summary, fixer, fix]
      properties:
        link: {type: string, description: "`workload`, `kueue`, `provisioning_request`, `class`, `node_pool`, `autoscaler`, `scheduler` or `node`."}
        cause: {type: string, description: "A code such as `stockout`, `quota` or `queue_full`. More may be added."}
        summary: {type: string, description: The cause in words.}
        fixer: {type: string, description: "`google`, `project_admin`, `cluster_admin`, `queue_admin`, `workload_owner`, `nobody` or `unknown`."}
        fix: {type: string, description: What to do.}
        pods: {type: integer, description: "How many pods it holds up, where they exist."}
        zones: {type: array, items: {type: string}, description: Where it failed or waits.}
        estimate: {type: string, format: date-time, x-go-type-skip-optional-pointer: false, description: When Google expects to have the nodes.}
        retry: {type: string, format: date-time, x-go-type-skip-optional-pointer: false, description: When the cluster tries again.}
        quotes:
          type: array
          items: {type: object, additionalProperties: true, x-go-type: json.RawMessage}
          description: "The grounds in the cluster's own words, each with its `time`, `reason` and `message`."

    UnreadPart:
      x-go-type: explain.Unread
      type: object
      description: A part of the cluster that is not in the body.
      required: [part, cause]
      properties:
        part: {type: string, description: "Which part, such as `nodes`."}
        cause: {type: string, description: Why it is unknown.}

    Conversion:
      x-go-type: convert.Result
      type: object
      description: What to apply, and how it differs from the NodePools.
      required: [objects, refused, lost, notes]
      properties:
        objects: {type: array, items: {type: object, additionalProperties: true}, description: The Kubernetes objects.}
        refused: {type: array, items: {$ref: "#/components/schemas/ObjectNote"}, description: Why a NodePool has no class.}
        lost: {type: array, items: {$ref: "#/components/schemas/ObjectNote"}, description: "What did not carry over, or only in part."}
        notes: {type: array, items: {$ref: "#/components/schemas/ObjectNote"}, description: "The choices that were made, and what is left to do."}

    Guards:
      x-go-type: govern.Result
      type: object
      description: What to apply, and what to know first.
      required: [objects, notes]
      properties:
        objects: {type: array, items: {type: object, additionalProperties: true}, description: The Kubernetes objects.}
        notes: {type: array, items: {$ref: "#/components/schemas/ObjectNote"}, description: What to know first.}

    ObjectNote:
      x-go-type: emit.Note
      type: object
      description: Something to know about an object of the body.
      required: [object, file, line, message]
      properties:
        object: {type: string, description: "The object, as `Kind/name`."}
        file: {type: string, description: The `file` parameter.}
        line: {type: integer, description: The line in the body.}
        path: {type: string, description: The field.}
        message: {type: string, description: The note.}

    # Evidence

    Evidence:
      x-go-type: evidence.Record
      type: object
      description: |
        One probe: what was asked, what it showed, and the raw exchanges. The JSON Schema at
        `/v1/schemas/{type}` defines `request` and `analysis` for each type.
      externalDocs: {url: "/v1/schemas/quota_check", description: The schema of one type.}
      required: [id, type, schemaVersion, status, origin, observedAt, project, apiMethod, request, analysis, exchanges]
      properties:
        id: {type: string, description: The record's id.}
        planId: {type: string, description: The plan that asked. A probe that was run by itself has none.}
        type: {$ref: "#/components/schemas/EvidenceType"}
        schemaVersion: {type: integer, description: The version of the type's schema.}
        status: {$ref: "#/components/schemas/EvidenceStatus"}
        origin: {$ref: "#/components/schemas/Origin"}
        observedAt: {type: string, format: date-time, description: "The time of the oldest exchange, which for reused evidence is before the plan was made."}
        project: {type: string, description: The project that was read.}
        otherProjects: {type: array, items: {type: string}, description: "For a record of no plan: the projects that were read with its own. Whoever sees it must have them all."}
        region: {type: string, description: The region that it is about.}
        machineType: {type: string, description: The machine type that it is about.}
        apiMethod: {type: string, description: The Google method that was called.}
        request: {type: object, additionalProperties: true, description: "What was asked; see `/v1/schemas/{type}`."}
        analysis: {type: object, additionalProperties: true, description: "What the answer showed; see `/v1/schemas/{type}`."}
        failure: {$ref: "#/components/schemas/Failure"}
        exchanges: {type: array, items: {$ref: "#/components/schemas/Exchange"}, description: The calls behind the record.}

    LoggedEvidence:
      description: A record with its place in the log. `logIndex` is no part of the record that was validated and sealed.
      allOf:
        - $ref: "#/components/schemas/Evidence"
        - type: object
          required: [logIndex]
          properties:
            logIndex: {type: integer, format: int64, description: "The record's leaf in the log, counted from 0."}

    Trend:
      x-go-type: trend.Trend
      type: object
      description: What Google has said of one machine type over time.
      required: [machineType, origin, since, until, truncated, series, rankings]
      properties:
        machineType: {type: string, description: The hardware that was asked about.}
        origin: {$ref: "#/components/schemas/Origin", description: "The server's own: live and simulated answers are never mixed."}
        since: {type: string, format: date-time, description: The start of the time covered.}
        until: {type: string, format: date-time, description: "Its end, which is not included."}
        truncated: {type: boolean, description: "Whether more records match than are read, so that older days have only a sample."}
        series: {type: array, items: {$ref: "#/components/schemas/Series"}, description: One for each question that was asked.}
        rankings: {type: array, items: {$ref: "#/components/schemas/ZoneRanking"}, description: "One for each size, path and duration."}

    ZoneRanking:
      x-go-type: trend.Ranking
      type: object
      description: Zones that were asked the same question, compared over the days on which all the ranked ones answered.
      required: [project, machineType, nodes, path, days, zones]
      properties:
        project: {type: string, description: The project that asked.}
        machineType: {type: string, description: The machine type.}
        nodes: {type: integer, description: How many nodes were asked for.}
        acceleratorType: {type: string, description: The GPUs attached to an N1.}
        acceleratorCount: {type: integer, description: How many of those in all.}
        path: {$ref: "#/components/schemas/PurchasePath"}
        durationHours: {type: number, description: The Flex-Start run or the calendar reservation that was asked for.}
        days: {type: integer, description: "How many days, in UTC, were compared."}
        zones: {type: array, items: {$ref: "#/components/schemas/ZoneStanding"}, description: "The best first, then those with too few answers to rank."}

    ZoneStanding:
      x-go-type: trend.Standing
      type: object
      description: How a zone fared over the days compared. Each day counts the same. An unranked zone has no figures.
      required: [zone, daysAnswered]
      properties:
        zone: {type: string, description: The zone.}
        rank: {type: integer, description: "From 1. Equal zones share a rank."}
        daysAnswered: {type: integer, description: "On how many days of the whole period it has an answer."}
        offered: {type: number, description: "The share of its answers, from 0 to 1, that had a score, a wait with an end, or a window."}
        obtainability: {type: number, description: "Its mean score, where zones are ranked by score."}
        waitSeconds: {type: integer, description: "Its mean wait, or how far ahead its earliest window was, when it had one."}

    Series:
      x-go-type: trend.Series
      type: object
      description: The answers to one question. Answers for another size, duration or project cannot be compared with them.
      required: [project, machineType, nodes, zone, path, points]
      properties:
        project: {type: string, description: The project that asked.}
        machineType: {type: string, description: The machine type.}
        nodes: {type: integer, description: How many nodes were asked for.}
        acceleratorType: {type: string, description: The GPUs attached to an N1.}
        acceleratorCount: {type: integer, description: How many of those in all.}
        zone: {type: string, description: The zone.}
        path: {$ref: "#/components/schemas/PurchasePath"}
        durationHours: {type: number, description: The Flex-Start run or the calendar reservation that was asked for.}
        points: {type: array, items: {$ref: "#/components/schemas/Point"}, description: "The answers, oldest first."}

    Point:
      x-go-type: trend.Point
      type: object
      description: One answer. A call that failed is there too, as `UNKNOWN`.
      required: [observedAt, evidenceId, status]
      properties:
        observedAt: {type: string, format: date-time, description: When Google answered.}
        evidenceId: {type: string, description: The record that holds the answer.}
        status: {$ref: "#/components/schemas/ZoneStatus"}
        obtainability: {type: number, minimum: 0, maximum: 1, description: "Google's coarse score. It is no probability."}
        estimatedWait: {type: string, description: "Flex-Start's estimated wait, such as `3600s`."}
        startTime: {type: string, format: date-time, description: The start of the earliest window that could be booked.}
        searchedUntil: {type: string, format: date-time, description: The latest start that calendar mode was asked for.}

    InventoryFormat:
      type: string
      description: JSON, which is the default, or one table in CSV.
      enum: [json, csv]
      x-enum-varnames: [InventoryJSON, InventoryCSV]

    Inventory:
      x-go-type: inventory.Inventory
      type: object
      description: What some projects hold. With `idle` or `expiring`, it has no `quotas` and no `claims`.
      required: [observedAt, origin, complete, projects, reservations, bookings]
      properties:
        observedAt: {type: string, format: date-time, description: When the reading began.}
        origin: {$ref: "#/components/schemas/Origin"}
        parent: {type: string, description: The folder or organization that was asked about.}
        onlyIdle: {type: boolean, description: Whether `idle` was asked for.}
        endingBy: {type: string, format: date-time, description: The time that `expiring` came to.}
        complete: {type: boolean, description: "Whether every project was found, and wholly read."}
        unlisted: {type: array, items: {$ref: "#/components/schemas/UnlistedParent"}, description: The folders whose projects may be missing.}
        projects: {type: array, items: {$ref: "#/components/schemas/InventoryProject"}, description: "Every project that was asked about, by id."}
        quotas: {type: array, items: {$ref: "#/components/schemas/InventoryQuota"}, description: "Each project's cap on GPUs, and its GPU and TPU quotas with a limit or a use above 0."}
        reservations: {type: array, items: {$ref: "#/components/schemas/InventoryReservation"}, description: "The present reservations, each under its owner."}
        bookings: {type: array, items: {$ref: "#/components/schemas/InventoryReservation"}, description: The future reservations that have yet to start.}
        claims: {type: array, items: {$ref: "#/components/schemas/InventoryClaim"}, description: The open claims that the caller may read.}

    UnlistedParent:
      x-go-type: inventory.Unlisted
      type: object
      description: A folder or an organization whose children could not all be listed.
      required: [parent, failure]
      properties:
        parent: {type: string, description: Its name.}
        failure: {$ref: "#/components/schemas/Failure"}

    InventoryProject:
      x-go-type: inventory.Project
      type: object
      description: One project of an inventory. Unless it is `ok`, it may hold more than is listed.
      required: [project, status]
      properties:
        project: {type: string, description: Its id.}
        status: {type: string, enum: [ok, compute_off, partial, unreadable], description: How much of it could be read.}
        unread:
          type: array
          description: What could not be read, and why.
          items:
            type: object
            required: [part, failure]
            properties:
              part: {type: string, enum: [reservations, history, quota], description: What may lack rows or figures. Bookings are part of `reservations`.}
              failure: {$ref: "#/components/schemas/Failure"}

    InventoryQuota:
      x-go-type: inventory.Quota
      type: object
      description: One quota of a project, read as a plan reads it.
      required: [project, region, metric, unit]
      properties:
        project: {type: string, description: The project.}
        region: {type: string, description: "The region, or `global` for the cap on all GPUs."}
        metric: {type: string, description: The quota's name.}
        acceleratorType: {type: string, description: The model that it is for. The cap has none.}
        preemptible: {type: boolean, description: Whether it is the quota of Spot and Flex-Start.}
        unit: {type: string, description: "`GPUs` or `chips`."}
        limit: {type: integer, format: int64, description: Absent when it is unlimited.}
        unlimited: {type: boolean, description: Whether it has no limit.}
        usage: {type: integer, format: int64, description: "What is in use, reservations included. Absent when it could not be read."}
        claimed: {type: integer, format: int64, description: "What open claims will add to `usage`, at their peak."}

    InventoryReservation:
      x-go-type: inventory.Reservation
      type: object
      description: A reservation or a booking. Its costs are list prices for 24 hours.
      required: [project, name, zone, machineType, status, unit, count, inUse, unused, unusedCostPerDay]
      properties:
        project: {type: string, description: Its owner.}
        name: {type: string, description: "Its name or, for a booking, that of the reservation that it will make."}
        zone: {type: string, description: Its zone.}
        machineType: {type: string, description: "The machine type or, for TPUs that are reserved as chips, the model."}
        acceleratorType: {type: string, description: Its GPUs or TPUs.}
        status: {type: string, description: "Google's word, such as `READY` or `PENDING_APPROVAL`."}
        unit: {type: string, description: "What the counts count: `nodes` or `chips`."}
        count: {type: integer, description: Its size.}
        inUse: {type: integer, description: How much is in use now.}
        unused: {type: integer, description: "How much is paid for and not in use now. It leaves out what Google cannot deliver, and is 0 for a booking."}
        unusedCostPerDay: {$ref: "#/components/schemas/Cost"}
        idle: {type: integer, description: How much has gone unused for the whole of the last 7 days. Absent when that is unknown.}
        idleUnknown: {type: string, description: Why `idle` is absent.}
        idleCostPerDay: {$ref: "#/components/schemas/Cost"}
        claimed: {type: integer, description: "What open claims of any project will add to `inUse`, at their peak."}
        startTime: {type: string, format: date-time, description: When a booking starts.}
        endTime: {type: string, format: date-time, description: When it is deleted. Absent when it has no end.}
        endUnknown: {type: boolean, description: Whether it has an end that cannot be read.}
        shared: {type: boolean, description: Whether other projects may use it.}
        calendar: {type: boolean, description: Whether it was bought in calendar mode.}
        committed: {type: boolean, description: "Whether it is tied to a commitment, whose discount the costs leave out."}
        note: {type: string, description: Why no plan can count on it.}

    InventoryClaim:
      x-go-type: inventory.Claim
      type: object
      description: An open claim, in short.
      required: [id, project, name, state, path, zone, shape, startTime]
      properties:
        id: {type: string, description: The claim's id.}
        project: {type: string, description: The project that its job runs in.}
        name: {type: string, description: Its plan's name.}
        team: {type: string, description: Its plan's team.}
        state: {$ref: "#/components/schemas/ClaimState"}
        path: {$ref: "#/components/schemas/PurchasePath"}
        zone: {type: string, description: Where it runs.}
        shape: {$ref: "#/components/schemas/Shape"}
        startTime: {type: string, format: date-time, description: When it starts to take room.}
        endTime: {type: string, format: date-time, description: When it stops. A design has no end.}

    EvidenceList:
      type: object
      description: One page of records.
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Evidence"}, description: The records.}
        nextPageToken: {type: string, description: Pass it as `pageToken` for the next page. The last page has none.}
        total: {type: integer, description: "How many match, over all pages. Counting stops at 1,000."}
        moreThanTotal: {type: boolean, description: "Set when counting stopped, so that `total` is a lower bound."}

    EvidenceIDs:
      type: array
      description: The ids of the records that this rests on.
      items: {type: string}

    EvidenceType:
      x-go-type: evidence.Type
      type: string
      description: Names a record's schema.
      enum: [location_check, quota_check, quota_limit_check, quota_usage_check, reservation_check, advice_service_capacity, advice_service_capacity_history, advice_service_workload_obtainability_planning, workload_obtainability_planning_analysis, price_check, resource_usage, computeclass_diagnosis, location_policy_check, claim_event, watch_run]

    EvidenceStatus:
      x-go-type: evidence.Status
      type: string
      description: Whether a probe got all that it asked for. A failed record keeps whatever did arrive.
      enum: [completed, failed]

    Origin:
      x-go-type: evidence.Origin
      type: string
      description: Whether the answers came from Google or from a simulator.
      enum: [live, simulated]

    Exchange:
      x-go-type: evidence.Exchange
      type: object
      description: The final outcome of one call to Google. Headers are never kept, so neither are credentials.
      required: [question, method, url, attempts, observedAt]
      properties:
        question: {type: string, description: "Identifies what was asked: the key by which a reply is shared between plans, and found on replay."}
        command: {type: string, description: The shell command that repeats the call.}
        method: {type: string, description: The HTTP method.}
        url: {type: string, description: The address that was called.}
        requestBody: {$ref: "#/components/schemas/Body"}
        status: {type: integer, description: The HTTP status of the reply.}
        responseBody: {$ref: "#/components/schemas/Body"}
        failure: {$ref: "#/components/schemas/Failure", description: Present when no whole reply of the right type arrived. An error that Google sent is a reply.}
        attempts: {type: integer, description: How often the call was tried.}
        unknownFields: {type: array, items: {type: string}, description: "Fields of the reply that this version of Obtain does not know, and so did not read."}
        observedAt: {type: string, format: date-time, description: When the outcome was known.}

    Body:
      x-go-type: evidence.Body
      type: object
      description: The bytes of a request or reply, named by their digest. A search leaves the bytes out.
      required: [sha256, size]
      properties:
        sha256: {type: string, description: "The digest of the bytes, in hexadecimal."}
        size: {type: integer, description: How many bytes.}
        text: {type: string, description: "The bytes, where they are UTF-8."}
        base64: {type: string, contentEncoding: base64, description: "The bytes, where they are not."}

    Failure:
      x-go-type: evidence.Failure
      type: object
      description: Why something is unknown, and what to do about it.
      required: [cause, message]
      properties:
        cause: {$ref: "#/components/schemas/Cause"}
        message: {type: string, description: What went wrong.}
        remedy: {type: string, description: What to do.}

    Cause:
      x-go-type: evidence.Cause
      type: string
      description: Why a call gave no usable answer.
      enum: [credentials, permission_denied, api_disabled, not_enrolled, no_alpha_access, not_offered, not_found, rejected, throttled, timed_out, unavailable, oversized, unreadable, incomplete, location_policy]

    ConsistencyProof:
      x-go-type: ledger.Consistency
      type: object
      description: Shows that the log at size `from` is the beginning of the log at size `to`.
      required: [from, to, hashes]
      properties:
        from: {type: integer, format: int64, description: The earlier size.}
        to: {type: integer, format: int64, description: The later size.}
        hashes: {type: array, items: {type: string, contentEncoding: base64}, description: The SHA-256 hashes of the proof.}

    # Errors

    Problem:
      type: object
      description: An RFC 9457 problem document.
      required: [type, title, status, detail, requestId]
      properties:
        type: {type: string, description: "Always `about:blank`: the status tells the kinds apart."}
        title: {type: string, description: The name of the status.}
        status: {type: integer, description: The HTTP status.}
        detail: {type: string, description: "What went wrong, for people."}
        requestId: {type: string, description: The request's id in the server's log; also the `X-Request-Id` header.}
        errors: {type: array, items: {$ref: "#/components/schemas/Fault"}, description: Every fault in the input.}

    Fault:
      x-go-type: input.Fault
      type: object
      description: One thing wrong with an input.
      required: [path, message]
      properties:
        path: {type: string, description: "The field, parameter or header, such as `shape.nodes` or `locations[1]`. It is empty for the document as a whole."}
        message: {type: string, description: "What is wrong, with the nearest valid value where there is one."}
