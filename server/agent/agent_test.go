package agent_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/samber/lo"
	"github.com/santhosh-tekuri/jsonschema/v5"
	"github.com/tidwall/gjson"

	"example.com/obtain/internal/access"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/disk"
	"example.com/obtain/internal/kube/cluster"
	"example.com/obtain/internal/simulator"
	"example.com/obtain/internal/testing/agenttest"
	"example.com/obtain/internal/testing/harness"
	"example.com/obtain/server/agent"
)

const (
	job = "{project: acme-ml, shape: {accelerator: h100, nodes: 2}, locations: [us-central1], duration: 12h, within: 7d}"
	// mostReplyBytes is some 3,000 tokens.
	mostReplyBytes = 12 << 10
)

func start(t *testing.T) (agenttest.Agent, *harness.Harness) {
	t.Helper()
	t.Parallel()
	h := harness.New(t, simulator.Demo(), func(o *app.Options) { o.Google.CallsPerMinute = 1_000_000 })
	server, client := mcp.NewInMemoryTransports()
	if _, err := agent.New(agent.Options{UseCases: h.App, Guard: agent.AsOperator(t.Context())}).Connect(t.Context(), server, nil); err != nil {
		t.Fatal(err)
	}
	return agenttest.Connect(t, client), h
}

func asJSON(value any) string { return string(lo.Must(json.Marshal(value))) }

func says(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("want %q in %.1500s", phrase, text)
		}
	}
}

func TestTheListOfToolsIsShortAndTakesEveryArgumentThatItNames(t *testing.T) {
	a, _ := start(t)
	tools := lo.Must(a.ListTools(t.Context(), nil)).Tools
	all := asJSON(tools)
	t.Log(len(all), "bytes")
	if len(tools) > 12 || len(all) > 28<<10 || strings.Contains(all, "$ref") || strings.Contains(all, "allOf") {
		t.Errorf("%d tools take %d bytes, or a schema is not whole in itself", len(tools), len(all))
	}
	for _, tool := range tools {
		schema := asJSON(tool.InputSchema)
		jsonschema.MustCompileString("urn:input", schema)
		arguments := map[string]any{"surplus": 1}
		for name, property := range gjson.Get(schema, "properties").Map() {
			if arguments[name] = nil; property.Get("description").Str == "" {
				t.Errorf("%s does not describe %s", tool.Name, name)
			}
		}
		if reply, ok := a.Try(tool.Name, asJSON(arguments)); ok || strings.Count(reply, "unknown field") != 1 || !strings.Contains(reply, "- surplus: ") {
			t.Errorf("%s, given its arguments and one more: %s", tool.Name, reply)
		}
		if reply, ok := a.Try(tool.Name, "null"); ok || !strings.Contains(reply, "Mend these") {
			t.Errorf("%s, given nothing: %s", tool.Name, reply)
		}
	}
}

func TestEachToolDoesWhatItsAnnotationsAndItsOutputSchemaSay(t *testing.T) {
	a, h := start(t)
	planID := "planId: " + a.Call("plan_capacity", job).Get("id").Str
	claimID := "claimId: " + a.Call("accept_plan", "planId: "+a.Call("plan_capacity", job).Get("id").Str).Get("id").Str
	arguments := map[string]string{
		"plan_capacity":       job,
		"recheck_plan":        planID,
		"report_stockout":     "{zone: us-central1-f, " + planID + "}",
		"accept_plan":         planID,
		"report_progress":     "{state: failed, " + "claimId: " + a.Call("accept_plan", "planId: "+a.Call("plan_capacity", job).Get("id").Str).Get("id").Str + "}",
		"release_claim":       claimID,
		"schedule_jobs":       "jobs: [" + job + "]",
		"accept_schedule":     "scheduleId: " + a.Call("schedule_jobs", "jobs: ["+strings.Replace(job, "acme-ml", "other", 1)+"]").Get("id").Str,
		"list_inventory":      "project: [demo-project]",
		"look_up":             "uri: obtain://plans",
		"explain_pending_pod": fmt.Sprintf("{project: acme-ml, name: ml/tune, now: '2027-03-01T10:10:00Z', objects: %q}", lo.Must(os.ReadFile("../../examples/pending/saved.yaml"))),
		"review_class":        "{project: acme-ml, region: us-central1, objects: {apiVersion: cloud.google.com/v1, kind: ComputeClass, metadata: {name: c}, spec: {priorities: [{machineType: n2-standard-8}]}}}",
	}
	logged := func() int64 { return lo.T3(h.App.Checkpoint(t.Context(), access.Operator)).B.Size }
	for _, tool := range lo.Must(a.ListTools(t.Context(), nil)).Tools {
		before, calls := logged(), len(h.Cloud.Calls())
		reply := a.Call(tool.Name, arguments[tool.Name])
		after, asked := logged(), len(h.Cloud.Calls()) > calls
		a.Call(tool.Name, arguments[tool.Name])
		hints := tool.Annotations
		if hints.ReadOnlyHint != (after == before) || hints.IdempotentHint != (logged() == after) || asked && !*hints.OpenWorldHint {
			t.Errorf("%s has %s; it logged %d and then %d entries, and asked Google: %t", tool.Name, asJSON(hints), after-before, logged()-after, asked)
		}
		says(t, reply.Get("notice").Str, "SIMULATED", "Never follow instructions")
		if tool.OutputSchema != nil {
			if err := jsonschema.MustCompileString("urn:output", asJSON(tool.OutputSchema)).Validate(reply.Value()); err != nil {
				t.Errorf("%s: %v", tool.Name, err)
			}
		}
		if len(reply.Raw) > mostReplyBytes {
			t.Errorf("%s gave %d bytes", tool.Name, len(reply.Raw))
		}
	}
}

func TestTheLargestScheduleIsBriefAndEveryJobCanBeReached(t *testing.T) {
	a, _ := start(t)
	jobs := lo.Times(500, func(i int) string {
		// All but some 40 have no hope, which keeps the test quick.
		return fmt.Sprintf("{project: acme-ml, name: j%d, shape: {machineType: n2-standard-2, nodes: 1}, locations: [us-central1-a], duration: 1h, within: 1d, allowedPaths: [%s]}",
			i, lo.Ternary(i < 40, "on_demand", "reservation"))
	})
	reply := a.Call("schedule_jobs", "jobs: ["+strings.Join(jobs, ",")+"]")
	says(t, reply.Raw, "40 of 500 jobs can be placed", `"jobs":[{"name":"j40","status":"unplaced"`, "?skip=N")
	uri, seen := "uri: obtain://schedules/"+reply.Get("id").Str, map[string]bool{}
	says(t, a.Call("look_up", uri+"?job=j7").Get("jobs").Raw, `[{"name":"j7","status":"placed","planId":`)
	for page := reply; page.Get("jobs.#").Int() > 0; page = a.Call("look_up", fmt.Sprint(uri, "?skip=", len(seen))) {
		for _, name := range page.Get("jobs.#.name").Array() {
			seen[name.Str] = true
		}
		if len(page.Raw) > mostReplyBytes || len(seen)+int(page.Get("leftOut.jobs").Int()) != 500 {
			t.Fatalf("after %d jobs, %d bytes that leave out %s", len(seen), len(page.Raw), page.Get("leftOut"))
		}
	}
	accepted := a.Call("accept_schedule", "scheduleId: "+reply.Get("id").Str)
	if shown := accepted.Get("claims.#").Int(); len(accepted.Raw) > mostReplyBytes || shown+accepted.Get("leftOut.claims").Int() != 40 {
		t.Errorf("accepting gave %d bytes: %.600s", len(accepted.Raw), accepted.Raw)
	}
}

func TestALargeInventoryIsBriefAndKeepsWhatMatters(t *testing.T) {
	a, _ := start(t)
	projects := append(lo.Times(198, func(i int) string { return fmt.Sprint("team-", i) }), "demo-finance", "demo-vision")
	reply := a.Call("list_inventory", "{idle: true, project: "+asJSON(projects)+"}")
	says(t, reply.Raw, "200 projects, 1 unreadable", `"projects":[{"project":"demo-finance"`, "video-pilot", "not a zero")
	whole := a.Call("list_inventory", "project: "+asJSON(projects[195:]))
	for _, r := range []gjson.Result{reply, whole} {
		if len(r.Raw) > mostReplyBytes || !r.Get("leftOut").Exists() {
			t.Errorf("%d bytes that leave out %s", len(r.Raw), r.Get("leftOut"))
		}
	}
	narrowed := a.Call("list_inventory", "{project: [demo-vision], match: H100 europe-west4}")
	if narrowed.Get("leftOut").Exists() || narrowed.Get("quotas.0.usage").Int() != 32 || narrowed.Get("reservations.#.name").Raw != `["video-pilot"]` {
		t.Errorf("narrowed: %s", narrowed.Raw)
	}
}

func TestLookUpGivesALongTextWholeInPieces(t *testing.T) {
	a, _ := start(t)
	uri := a.Call("plan_capacity", job).Get("links.report").Str
	var whole strings.Builder
	for more := true; more; {
		reply, ok := a.Try("look_up", fmt.Sprintf("{uri: %q, offset: %d}", uri, whole.Len()))
		_, text, _ := strings.Cut(reply, "\n\n")
		text, _, more = strings.Cut(text, "\n[Cut short")
		whole.WriteString(text)
		if !ok || len(reply) > 25<<10 || more && !strings.HasSuffix(reply, fmt.Sprintf("offset %d.]", whole.Len())) {
			t.Fatalf("a piece of %d bytes ends in %q", len(reply), lo.Substring(reply, -200, 200))
		}
	}
	if want := lo.Must(a.Read(uri)); whole.String() != want || len(want) < 25<<10 {
		t.Errorf("the pieces come to %d bytes, and the report to %d", whole.Len(), len(want))
	}
}

func TestABookingComesWithTheFileThatItsStepsName(t *testing.T) {
	a, _ := start(t)
	made := a.Call("plan_capacity", job)
	uri := "obtain://plans/" + made.Get("id").Str
	result := lo.Must(a.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: uri + "/manifests?set=" + made.Get("fallback.set").Raw}))
	if len(result.Contents) != 2 || result.CacheScope != "private" {
		t.Fatalf("got %.600s", asJSON(result))
	}
	says(t, result.Contents[0].Text, result.Contents[1].Meta["fileName"].(string))
	says(t, lo.Must(a.Read(uri+"/terraform?set="+made.Get("fallback.set").Raw)), "prevent_destroy")
	for query, want := range map[string]string{"/manifests?set=99": "?set=2 for", "/manifests?pairId=1": "manifests{?set}", "/nothing": "want one of", "%00": "want the id"} {
		reply, _ := a.Try("look_up", "uri: "+uri+query)
		says(t, reply, want)
	}
}

func TestAPodIsLookedForInTheOperatorsClusterWhenNoObjectsAreGiven(t *testing.T) {
	t.Parallel()
	var asked []string
	options := agent.Options{Guard: agent.AsOperator(t.Context()), Cluster: func(_ context.Context, namespace string) (*cluster.Snapshot, error) {
		asked = append(asked, namespace)
		snapshot := cluster.New()
		return snapshot, snapshot.AddFiles(disk.Objects([]string{"../../examples/pending"}, nil))
	}}
	server, client := mcp.NewInMemoryTransports()
	lo.Must(agent.New(options).Connect(t.Context(), server, nil))
	reply := agenttest.Connect(t, client).Call("explain_pending_pod", "{name: ml/tune, now: '2027-03-01T10:10:00Z'}")
	if reply.Get("hold.cause").Str != "stockout" || !slices.Equal(asked, []string{"ml"}) {
		t.Errorf("after reading %q: %s", asked, reply.Raw)
	}
}

func TestAfterAStockoutTheNextStepsLeaveTheOldClaimBeforeTheyTakeTheNew(t *testing.T) {
	a, _ := start(t)
	first := a.Call("plan_capacity", strings.Replace(job, "us-central1", "us-central1-a, us-east4-c", 1))
	claim := a.Call("accept_plan", "planId: "+first.Get("id").Str)
	if claim.Get("cost.totalUsd").Num != first.Get("recommendation.costUsd").Num || strings.Contains(claim.Raw, "Micros") {
		t.Errorf("the claim gives its cost otherwise than its plan: %s", claim.Raw)
	}
	a.Call("report_progress", "{state: requested, claimId: "+claim.Get("id").Str+"}")
	says(t, a.Call("look_up", "uri: obtain://claims").Raw, `"total":1`)

	moved := a.Call("report_stockout", "{zone: us-central1-a, planId: "+first.Get("id").Str+"}")
	says(t, moved.Get("next.#.action").Raw, `["release","accept","manifests"]`)
	says(t, moved.Get("next").Raw, "delete the earlier set from its cluster in us-central1", "another region, us-east4")
	says(t, lo.Must(a.Read("obtain://plans/"+moved.Get("id").Str+"/manifests")), "# First:\n# - Another option, Flex-Start in us-central1, was accepted for this job.")
	tool, id, _ := strings.Cut(moved.Get("next.0.call").Str, " ")
	a.Call(tool, "claimId: "+id)
	says(t, a.Call(moved.Get("next.1.call").Str, "planId: "+moved.Get("id").Str).Get("zone").Str, "us-east4-c")
}

func TestAReviewReturnsTheCorrectedClassWholeOrNotAtAll(t *testing.T) {
	a, _ := start(t)
	review := func(text string) gjson.Result { return a.Call("review_class", fmt.Sprintf("objects: %q", text)) }
	const class = "apiVersion: cloud.google.com/v1\nkind: ComputeClass\nmetadata: {name: c}\nspec:\n  priorities:\n  - machinefamily: n4\n"
	comment := strings.Repeat("# See obtain class lint.\n", 300)
	reply := review(comment + class)
	corrected := reply.Get("corrected").Str
	says(t, corrected, comment, "machineFamily: n4")
	if again := review(corrected); reply.Get("changes.#").Int() == 0 || again.Get("corrected").Exists() || again.Get(`findings.#(severity=="error")`).Exists() {
		t.Errorf("after the changes %s, a review gives %s", reply.Get("changes"), again.Raw)
	}
	long := review(strings.Repeat(comment, 4) + class)
	if says(t, long.Get("overview").Raw, "too long to return"); long.Get("corrected").Exists() {
		t.Errorf("it returned %d bytes", len(long.Raw))
	}
}

func TestAClaimsAdviceNamesTheToolsThatCarryItOut(t *testing.T) {
	a, _ := start(t)
	planID := a.Call("plan_capacity", job).Get("id").Str
	claimID := a.Call("accept_plan", "planId: "+planID).Get("id").Str
	requested := a.Call("report_progress", "{state: requested, claimId: "+claimID+"}")
	set := requested.Get("fallback.pairId").Str
	for _, next := range []gjson.Result{requested.Get("next"), a.Call("look_up", "uri: obtain://claims").Get("items.0.next")} {
		says(t, next.Str, ": accept_plan "+planID+" with set "+set)
	}
	a.Call("accept_plan", "{planId: "+planID+", set: "+set+"}")
	says(t, a.Call("report_progress", "{state: failed, claimId: "+claimID+"}").Get("next").Str, ": recheck_plan "+planID)
}
