package lint

import (
	"cmp"
	"slices"

	"github.com/samber/lo"
	corev1 "k8s.io/api/core/v1"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/kube/workload"
	"example.com/obtain/plan"
)

// Question is what to ask Google about one priority.
type Question struct {
	// Locations are the priority's zones in the region, or else the region.
	Locations []string
	// Shape has room for all the class's pods, or is one node when it has none.
	Shape catalog.Shape
}

// Verdict is what Google says of one priority, for all the class's pods.
type Verdict struct {
	Class string `json:"class"`
	File  string `json:"file"`
	Line  int    `json:"line"`
	// Index is the priority's place in the list.
	Index int          `json:"index"`
	Path  catalog.Path `json:"path,omitempty"`
	// Shape is what was asked for. It is nil where nothing could be.
	Shape *catalog.Shape `json:"shape,omitempty"`
	plan.Judgement
	Quota *plan.Quota `json:"quota,omitempty"`
}

// Live runs every rule, with each priority judged in a region. It calls ask
// once, with all its questions, for an answer to each in the same order.
func (r *Review) Live(region string, ask func([]Question) ([]plan.Weighed, error)) (Result, error) {
	var checks []*classCheck
	var probes []*probe
	for _, c := range r.Classes {
		k, _ := c.check()
		k.probes = lo.Map(k.priorities, func(p priority, _ int) *probe { return k.probeOf(p, region) })
		checks = append(checks, k)
		probes = append(probes, k.probes...)
	}
	asked := lo.Filter(probes, func(pr *probe, _ int) bool { return pr.verdict.Shape != nil })
	answers, err := ask(lo.Map(asked, func(pr *probe, _ int) Question { return pr.Question }))
	if err != nil {
		return Result{}, err
	}
	for i, pr := range asked {
		pr.settle(answers[i])
	}
	live := map[*Class][]Finding{}
	for _, k := range checks {
		k.findings = nil // Drop the schema's, which result finds again.
		k.judge(region)
		live[k.Class] = k.findings
	}
	result := r.result(live)
	result.Priorities = lo.Map(probes, func(pr *probe, _ int) Verdict { return pr.verdict })
	return result, nil
}

// probe is one priority on its way from question to verdict.
type probe struct {
	priority
	Question
	answer  plan.Weighed
	verdict Verdict
}

func (k *classCheck) probeOf(p priority, region string) *probe {
	pr := &probe{priority: p, verdict: Verdict{Class: k.Name, File: k.File, Line: p.place.Line, Index: p.index, Path: p.Path()}}
	zones := k.Spec.Zones(p.Priority)
	pr.Locations = []string{region}
	if len(zones) > 0 {
		pr.Locations = lo.Filter(zones, func(zone string, _ int) bool { return catalog.IsZone(zone) && catalog.RegionOf(zone) == region })
	}
	shape, sized := k.shapeOf(p)
	switch {
	case p.usesPools():
		pr.verdict.Judgement = plan.Judge(plan.Unknown, plan.ReasonNotProbed, "The priority names node pools, whose hardware is not in the input.")
	case len(p.machines) == 0:
		pr.verdict.Judgement = plan.Judge(plan.Unknown, plan.ReasonNotProbed, "The priority names no hardware that the catalog has.")
	case !sized:
		pr.verdict.Judgement = plan.Judge(plan.Blocked, plan.ReasonNotProbed, "None of its machines holds the largest pod.")
	case len(pr.Locations) == 0:
		pr.verdict.Judgement = plan.Judge(plan.Unknown, plan.ReasonOtherRegion, "None of its zones is in %s.", region)
	default:
		pr.Shape, pr.verdict.Shape = shape, &shape
	}
	return pr
}

// settle turns Google's answer into the verdict. A priority that falls back from
// reservations to On-Demand is viable if either is.
func (pr *probe) settle(answer plan.Weighed) {
	pr.answer = answer
	path := answer.Paths.Of(pr.Path())
	if path == nil || pr.Path() == catalog.OnDemand && pr.Affinity() == computeclass.AffinityAnyBestEffort {
		pr.verdict.Judgement = pr.reserved()
		if path == nil || pr.verdict.Verdict == plan.Viable {
			return
		}
	}
	pr.verdict.Judgement = path.Judgement
	if len(path.Regions) > 0 {
		pr.verdict.Quota = &path.Regions[0].Quota
		pr.withdrawCredit()
	}
}

type machineKey struct {
	machineType  string
	accelerators int
}

// shapeOf returns the nodes on which a priority would run all the class's pods:
// of the machines that hold them, the one that takes least quota. It keeps to
// machines that are not large, and are sold on the priority's path, if it can.
func (k *classCheck) shapeOf(p priority) (catalog.Shape, bool) {
	shapes := lo.FilterMap(p.holding(k.Demand.Floor), func(m catalog.Machine, _ int) (catalog.Shape, bool) { return p.ShapeOf(m, k.Demand.nodesOf(m)) })
	if len(shapes) == 0 {
		return catalog.Shape{}, false
	}
	drawback := func(s catalog.Shape) int {
		switch {
		case !s.Offers(p.Path()):
			return 2
		case s.AcceleratorType == "" && s.VCPUsPerNode > catalog.LargeNodeVCPUs:
			return 1
		}
		return 0
	}
	return slices.MinFunc(shapes, func(a, b catalog.Shape) int {
		return cmp.Or(cmp.Compare(drawback(a), drawback(b)), cmp.Compare(a.Units(), b.Units()), cmp.Compare(a.Nodes, b.Nodes))
	}), true
}

// nodesOf returns how many nodes of a machine the workloads fill, and at least
// one. Different workloads are taken to share nodes.
func (d *Demand) nodesOf(m catalog.Machine) int {
	key := machineKey{m.MachineType, m.AcceleratorsPerNode}
	if d.nodes[key] == 0 {
		const whole = 1 << 20 // One node, in the fractions that pods are counted in.
		filled := 0
		for _, w := range d.Workloads {
			// Pods with no accelerator, such as a Ray head, ride along on such nodes.
			if m.AcceleratorType == "" || w.floor.Accelerators > 0 || d.Floor.Accelerators == 0 {
				filled += w.Pods * whole / w.perNode(m)
			}
		}
		d.nodes[key] = min(max((filled+whole-1)/whole, 1), catalog.MaxNodes)
	}
	return d.nodes[key]
}

func (w *Workload) perNode(m catalog.Machine) int {
	return workload.NewJob("", w.Pods, corev1.PodTemplateSpec{Spec: w.pod}).PodsPerNode(m)
}
