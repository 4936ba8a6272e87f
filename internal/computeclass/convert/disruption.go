package convert

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/internal/computeclass/emit"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/times"
)

type budget struct {
	Nodes    string   `json:"nodes"`
	Schedule string   `json:"schedule"`
	Duration string   `json:"duration"`
	Reasons  []string `json:"reasons"`
}

const (
	never           = "Never"
	maxDelayMinutes = 1440
)

var policies = []string{"WhenEmptyOrUnderutilized", "WhenEmpty", "WhenUnderutilized", "Balanced"}

func (p *pool) readDisruption() {
	const policyPath, afterPath = "spec.disruption.consolidationPolicy", "spec.disruption.consolidateAfter"
	switch p.oneOf(policyPath, "policy", cmp.Or(p.spec.Disruption.ConsolidationPolicy, policies[0]), policies) {
	case "WhenEmpty":
		p.keepBusyNodes(policyPath, "GKE removes underused nodes, not only empty ones")
	case "Balanced":
		p.lose(policyPath, "GKE does not weigh savings against disruption; its default utilization threshold applies")
	}

	after := p.spec.Disruption.ConsolidateAfter
	delay, err := times.ParseDuration(cmp.Or(after, "0s"))
	p.policy.ConsolidationDelayMinutes = min(max(int((delay+time.Minute-1)/time.Minute), 1), maxDelayMinutes)
	switch {
	case strings.EqualFold(after, never):
		p.neverConsolidate(afterPath)
	case err != nil:
		p.refuse(afterPath, "%v", err)
	case after != "" && delay != time.Duration(p.policy.ConsolidationDelayMinutes)*time.Minute:
		p.lose(afterPath, "GKE's delay is 1 to %d whole minutes, so %s becomes %dm", maxDelayMinutes, input.Clip(after), p.policy.ConsolidationDelayMinutes)
	}
	for i, b := range p.spec.Disruption.Budgets {
		p.readBudget(fmt.Sprintf("spec.disruption.budgets[%d]", i), b)
	}
}

// keepBusyNodes imitates removing only empty nodes. A threshold of 1% does that
// for GPUs, but not for CPU: DaemonSets count as use, so no node would ever go.
func (p *pool) keepBusyNodes(path, lost string) {
	p.keepsBusyNodes = true
	if p.accelerated() {
		p.policy.GPUConsolidationThreshold = new(1)
		p.lose(path, "%s; a node is removed when none of its GPUs is in use", lost)
	} else {
		p.lose(path, `%s; to keep an underused node, annotate its pods cluster-autoscaler.kubernetes.io/safe-to-evict: "false"`, lost)
	}
}

func (p *pool) neverConsolidate(path string) {
	p.policy.ConsolidationDelayMinutes = maxDelayMinutes
	p.keepBusyNodes(path, "a class cannot turn consolidation off, only delay it by 24 hours")
}

func (p *pool) readBudget(path string, b budget) {
	covers := func(reason string) bool {
		return len(b.Reasons) == 0 || slices.ContainsFunc(b.Reasons, func(r string) bool { return strings.EqualFold(r, reason) })
	}
	switch {
	case (b.Schedule == "") != (b.Duration == ""):
		p.refuse(path, "schedule and duration go together")
	case strings.TrimSuffix(b.Nodes, "%") != "0":
		p.lose(path, "GKE has no limit on how many of a class's nodes are disrupted at once; use PodDisruptionBudgets")
	case b.Schedule == "" && covers("Underutilized"):
		p.neverConsolidate(path)
	case b.Schedule == "" || !covers("Underutilized") && !covers("Drifted"):
		p.lose(path, "GKE cannot hold back disruption for this reason alone")
	default:
		p.readSchedule(path, b)
	}
}

func (p *pool) readSchedule(path string, b budget) {
	length, err := times.ParseDuration(b.Duration)
	if err != nil {
		p.refuse(path+".duration", "%v", err)
		return
	}
	starts, err := weeklyStarts(b.Schedule)
	switch {
	case err != nil:
		p.refuse(path+".schedule", "cannot read %q as a cron schedule", input.Clip(b.Schedule))
	case starts == nil:
		p.lose(path, "a WorkloadClass has weekly windows, and this schedule is not the same every week")
	default:
		p.blocked = cmp.Or(p.blocked, new(week))
		p.blocked.cover(starts, length)
		if len(b.Reasons) > 0 {
			p.lose(path+".reasons", "a WorkloadClass holds back every eviction, whatever its reason")
		}
	}
}

// protectedDays is far above any gap between windows. The count runs from the
// last disruption, and when it is up the WorkloadClass allows any eviction.
const protectedDays = 365

// classLabel is the pod label that a WorkloadClass selects by. It cannot select
// pods by their nodes.
const classLabel = "obtain/class"

const workloadAPI = "workloads.gke.io/v1"

// workloadClass allows disruption whenever no pool's budget forbids it. It is
// nil where there is nothing to say, or no way to say it.
func (c class) workloadClass(namespace string) emit.Map {
	scheduled := lo.Filter(c, func(p *pool, _ int) bool { return p.blocked != nil })
	if len(scheduled) == 0 {
		return nil
	}
	var blocked week
	for _, p := range scheduled {
		blocked.cover(p.blocked, time.Minute)
	}
	const path, mostWindows = "spec.disruption.budgets", 48
	windows := blocked.gaps()
	if len(windows) == 0 || len(windows) > mostWindows {
		scheduled[0].lose(path, "the schedules leave %d windows for disruption, and a WorkloadClass is written only for 1 to %d", len(windows), mostWindows)
		return nil
	}
	scheduled[0].note(path, "the WorkloadClass needs the gke-labs/workload-class controller, and protects the pods of its namespace that have the label %s: %s; "+
		"its guardrail binds the whole cluster, and a stricter one that is already there would void the class", classLabel, c[0].class)
	object := emit.Object(workloadAPI, "WorkloadClass", c[0].class, emit.Map{"spec": emit.Map{
		"podSelector":      emit.Map{"matchLabels": emit.Map{classLabel: c[0].class}},
		"disruptionPolicy": emit.Map{"allowedDisruptionWindows": windows, "maxNonDisruptionDurationDays": protectedDays},
	}})
	if namespace != "" {
		object["metadata"] = emit.Map{"name": c[0].class, "namespace": namespace}
	}
	return object
}

// guardrail sets only the limit that it must. Limits on days or windows would
// void other teams' WorkloadClasses.
func guardrail() emit.Map {
	return emit.Object(workloadAPI, "WorkloadClassGuardrail", "from-karpenter", emit.Map{
		"spec": emit.Map{"constraints": emit.Map{"disruption": emit.Map{"maxNonDisruptionDurationDays": protectedDays}}},
	})
}
