package agent

// tools are all but look_up, which is the resources over again.
func tools() []tool {
	planID := required(text("planId", "The plan's id."))
	claimID := required(text("claimId", "The claim's id, from accept_plan."))
	plans := effects{stores: true, asksGoogle: true}
	jobs := named("ScheduleRequest")
	bare(propertiesOf(jobs)["jobs"].(schema)["items"].(schema))

	return []tool{{
		name: "plan_capacity", title: "Plan capacity", operation: "createPlan", run: lenient(planCapacity),
		effects: plans, input: object(named("PlanRequest")), output: outline("Brief"),
		description: `Find whether, where, when, by which path and at what cost GPUs, TPUs or CPUs can be had on Google Cloud. It stores a plan, and holds nothing.
Give one of shape, anyOf or workload. A job also needs duration, and within or deadline; with neither it is a cluster design.
Example: {"shape": {"accelerator": "h100", "accelerators": 32}, "duration": "12h", "within": "7d", "locations": ["us"]}
The reply's answer is yes; unverified (quota fits, but Google gives no signal of capacity); unknown (with complete false, a call to Google failed); unlikely; or no (see obstacles and alternatives). A yes is a try unless firm is true.`,
	}, {
		name: "recheck_plan", title: "Re-check a plan", operation: "recheckPlan", run: strict(recheckPlan),
		effects: plans, input: object(planID), output: outline("Brief"),
		description: `Ask a stored plan's question again on fresh evidence, and say what changed. The reply is a new plan with a new id. To change the request, use plan_capacity.`,
	}, {
		name: "report_stockout", title: "Report a stockout", operation: "reportStockout", run: strict(reportStockout),
		effects: effects{stores: true, asksGoogle: true, repeatable: true}, input: object(planID, named("Stockout")), output: outline("Brief"),
		description: `Report that a zone really failed to supply a plan's hardware, and plan again without it. The reply is a new plan with a new id. For six hours the zone also ranks last in the project's other plans, so do not use this to try things out.
It undoes nothing: follow the reply's next in order, deleting the earlier set before you apply the new one.`,
	}, {
		name: "accept_plan", title: "Accept a plan", operation: "acceptPlan", run: strict(acceptPlan),
		effects: effects{stores: true, asksGoogle: true, repeatable: true, undoes: true}, input: object(planID, named("Acceptance")), output: outline("Claim"),
		description: `Take a plan: make a claim, which keeps later plans off its quota and reservation slots. It books and applies nothing, and holds nothing at Google: someone must then take the steps in the manifests that the reply links to.
Accepting the fallback's set later turns the claim to it, and gives up the first choice. A stale plan is checked again first; if its room is gone, call recheck_plan.`,
	}, {
		name: "report_progress", title: "Report a claim's progress", operation: "reportClaim", run: strict(reportProgress),
		effects: effects{stores: true, repeatable: true, undoes: true}, input: object(claimID, named("ClaimReport")), output: outline("Claim"),
		description: `Record what has really happened to a claim: requested (the manifests were applied, or the window booked), secured (it has its nodes), running, done or failed. The last two close it and free its room. To read a claim, look_up obtain://claims/ID.`,
	}, {
		name: "release_claim", title: "Release a claim", operation: "releaseClaim", run: strict(releaseClaim),
		effects: effects{stores: true, repeatable: true, undoes: true}, input: object(claimID), output: outline("Claim"),
		description: `Give up a claim that is no longer wanted, so that other plans can have its room. It cancels nothing at Google or in a cluster: what was booked or applied is still billed. For a job that finished, use report_progress with done.`,
	}, {
		name: "schedule_jobs", title: "Schedule jobs", operation: "createSchedule", run: lenient(scheduleJobs),
		effects: plans, input: object(jobs), output: outline("ScheduleSummary"),
		description: `Place several jobs together on the quota and reservations that they share, which separate plans would count twice. It holds nothing until accept_schedule.
Each job has the arguments of plan_capacity, with a name of its own, a duration, within or deadline, and optionally a priority: higher is placed first. Each placed job gets a planId, and is a try unless firm is true; each other, a reason.`,
	}, {
		name: "accept_schedule", title: "Accept a schedule", operation: "acceptSchedule", run: strict(acceptSchedule),
		effects: effects{stores: true, asksGoogle: true, repeatable: true}, input: object(required(text("scheduleId", "The id from schedule_jobs."))),
		output:      outline("AcceptedSchedule"),
		description: `Make a claim for every placed job of a schedule, or for none if one has lost its place. Like accept_plan, it books and applies nothing.`,
	}, {
		name: "list_inventory", title: "List quota and reservations", operation: "getInventory", run: strict(listInventory),
		effects: effects{asksGoogle: true, repeatable: true}, output: outline("Inventory"),
		input: object(parameters("getInventory", "project", "parent", "idle", "expiring"),
			text("match", "List only the rows that have all these words, such as `h100 us-east5`. The overview still covers every row.")),
		description: `Show the GPU and TPU quota, reservations, bookings and claims of projects, with what lies unused, what that costs and what ends soon. With no project or parent it reads your own projects; the reply's projects are all that it covers. A reservation's note explains counts that do not add up.
Quota is only permission to ask: to learn whether hardware can be had, use plan_capacity.`,
	}, {
		name: "explain_pending_pod", title: "Explain a pending pod", operation: "why", run: strict(explainPendingPod),
		effects: plans, output: outline("WhyAnswer"),
		input: object(required(parameters("why", "name")), parameters("why", "now", "project", "location", "nodes", "interruptible"),
			text("objects", "YAML or JSON text, not a file's name: the output of `"+saveNamespace+"`. Add the nodes, ComputeClasses, Kueue Workloads and ProvisioningRequests if you can. Needed unless Obtain was started with a cluster.")),
		description: `Say why a Kubernetes pod or job is not running, who can fix it and how. It follows Kueue, the ProvisioningRequest, the ComputeClass or node pool, the autoscaler and the scheduler.
With project it also asks Google what would get nodes soon, and stores the evidence. The reply's unread names what it was not given.
For the price and the YAML of a remedy, give the job to plan_capacity as its workload.`,
	}, {
		name: "review_class", title: "Review a ComputeClass", operation: "lintClasses", run: strict(reviewClass),
		effects: plans, output: outline("Review"),
		input: object(parameters("lintClasses", "gkeVersion", "mode", "project", "region"),
			required(text("objects", "YAML or JSON text, not a file's name: the ComputeClasses, and any workloads and StorageClasses that go with them."))),
		description: `Find what in a GKE ComputeClass would be refused or leave its pods Pending, each with its line and its fix. With project and region it also asks Google about each priority, and stores the evidence.
Where a fault needs no decision, corrected is the whole input with it mended, and changes says how. It does not judge intent, such as whether a workload suits Spot. A viable On-Demand priority means only that quota fits.`,
	}}
}
