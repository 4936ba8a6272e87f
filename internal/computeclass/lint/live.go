package lint

import (
	"slices"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/computeclass"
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
	var questions []Question
	var asked []*probe
	checks := make([]*classCheck, len(r.Classes))
	probes := make([][]*probe, len(r.Classes))
	for i, c := range r.Classes {
		checks[i], _ = c.check()
		for _, p := range checks[i].priorities {
			pr := checks[i].probeOf(p, region)
			probes[i] = append(probes[i], pr)
			if pr.verdict.Shape != nil {
				asked = append(asked, pr)
				questions = append(questions, pr.Question)
			}
		}
	}
	answers, err := ask(questions)
	if err != nil {
		return Result{}, err
	}
	for i, pr := range asked {
		pr.settle(answers[i])
	}
	var verdicts []Verdict
	live := map[*Class][]Finding{}
	for i, k := range checks {
		for _, pr := range probes[i] {
			verdicts = append(verdicts, pr.verdict)
		}
		k.findings = nil // Drop the schema's, which result finds again.
		k.judge(probes[i], region)
		live[k.Class] = k.findings
	}
	result := r.result(live)
	result.Priorities = verdicts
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
		pr.Locations = slices.DeleteFunc(slices.Clone(zones), func(zone string) bool { return !catalog.IsZone(zone) || catalog.RegionOf(zone) != region })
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
