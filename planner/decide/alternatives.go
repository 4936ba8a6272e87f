package decide

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
	"example.com/obtain/planner/snapshot"
)

// search is the outcome of trying changed requests.
type search struct {
	alternatives []plan.Alternative
	tried        []*assessment
	// smaller is the assessment of the smaller size offered, kept to build its set.
	smaller *assessment
}

// search takes two rounds: a listing of the nearest other accelerators, and then
// the surveys of every changed request at once. Quota and the deadline are weighed
// for every shape, and the other changes for the leading one.
func (c *contest) search() (search, snapshot.Needs) {
	a := c.lead
	neighbours := lo.Reject(a.neighbours(), func(shape catalog.Shape, _ int) bool {
		return slices.ContainsFunc(c.asked, func(asked *assessment) bool { return asked.spec.Shape.AcceleratorType == shape.AcceleratorType })
	})
	machineTypes := lo.Map(neighbours, func(shape catalog.Shape, _ int) string { return shape.MachineType })
	if needs := c.needsListing("neighbours", c.spec.Project, machineTypes); !needs.None() {
		return search{}, needs
	}
	zones, regions, sizes, models := a.tryOtherZones(), a.tryOtherRegions(), a.trySmaller(), a.tryOtherAccelerators(neighbours)
	deadlines := lo.FlatMap(c.asked, func(a *assessment, _ int) []*scope { return a.tryLater() })
	chains, spot := a.tryChain(), c.trySpot()
	if needs := c.needs(slices.Concat(zones, regions, sizes, models, deadlines, chains, spot)...); !needs.None() {
		return search{}, needs
	}

	var s search
	assess := func(scopes []*scope) []*assessment {
		all := assessAll(scopes)
		s.tried = append(s.tried, all...)
		return all
	}
	offer := func(kind plan.AlternativeKind, tried ...*assessment) {
		for _, other := range tried {
			if alternative, ok := other.improvesOn(a, kind); ok {
				s.alternatives = append(s.alternatives, alternative)
			}
		}
	}
	s.alternatives = slices.Concat(a.nextDoor(assess(zones)), c.quotaIncreases(), c.looserTerms(spotOptions(assess(spot))))
	offer(plan.AllowSpot, assess(chains)...)
	offer(plan.OtherRegion, assess(regions)...)
	if s.smaller = a.bestSmaller(assess(sizes)); s.smaller != nil {
		offer(plan.SmallerSize, s.smaller)
	}
	offer(plan.OtherAccelerator, assess(models)...)
	s.alternatives = append(append([]plan.Alternative{}, s.alternatives...), c.laterDeadline(assess(deadlines))...)
	slices.SortStableFunc(s.alternatives, func(x, y plan.Alternative) int { return x.Verdict.Compare(y.Verdict) })
	return s, snapshot.Needs{}
}

// alternative offers an option: what must change for it, what it costs, and why it would serve.
func (o *option) alternative(kind plan.AlternativeKind, change string, why plan.Judgement) plan.Alternative {
	if o.inScarceZone() { // It comes early, since a short answer cuts a summary's end.
		change += " But every other path scores low in " + o.zone + "."
	}
	if kind != plan.LargerBudget { // That change names the cost itself.
		change = withCost(change, o.cost)
	}
	return plan.Alternative{
		Kind: kind, Summary: change + " " + why.Explain(), Verdict: o.standing.Verdict, Path: o.path, Region: o.region(), Zone: o.zone,
		Shape: new(o.shape()), StartTime: o.start, Cost: o.cost, Evidence: o.Evidence,
	}
}

// beats reports whether a changed request's option is worth naming beside what
// was asked: it is viable, or at least unknown and better.
func (o *option) beats(asked *assessment) bool {
	before := asked.choose()
	return o.viable() || o.standing.Verdict == plan.Unknown && (before == nil || before.standing.Verdict == plan.Unlikely || byDoubt(o, before) < 0)
}

// improvesOn returns a changed request as an alternative. A smaller one counts
// even where it is only unknown, if its path fared worse at the full size.
func (a *assessment) improvesOn(asked *assessment, kind plan.AlternativeKind) (plan.Alternative, bool) {
	o, shape := a.choose(), a.spec.Shape
	if o == nil || o.standing.Verdict == plan.Unlikely {
		return plan.Alternative{}, false
	}
	change := map[plan.AlternativeKind]string{
		plan.AllowSpot:        "If the job can stop and resume, mark it interruptible, and it can chain Flex-Start runs.",
		plan.OtherRegion:      "Move to " + o.region() + ".",
		plan.SmallerSize:      fmt.Sprintf("Ask for %s (%s).", shape.Title(), shape.Arithmetic()),
		plan.OtherAccelerator: fmt.Sprintf("Take %s on %s, which changes the accelerator's memory, speed and interconnect.", shape.Title(), shape.MachineType),
	}[kind]
	full := asked.best(o.path)
	return o.alternative(kind, change, o.Judgement), o.beats(asked) || kind == plan.SmallerSize && (full == nil || o.standing.Verdict.Compare(full.standing.Verdict) < 0)
}

// nextDoor offers the best few of the allowed regions' other zones.
func (a *assessment) nextDoor(tried []*assessment) []plan.Alternative {
	ranked := choose(a.spec, lo.FlatMap(tried, func(other *assessment, _ int) []*option { return other.candidates() })).ranked
	better := lo.Filter(ranked, func(o *option, _ int) bool { return o.beats(a) && !o.amidScarcity() })
	return lo.Map(lo.Slice(lo.UniqBy(better, func(o *option) string { return o.zone }), 0, otherZones), func(o *option, _ int) plan.Alternative {
		return o.alternative(plan.OtherZone, "Allow "+o.zone+".", o.Judgement)
	})
}

// quotaIncreases gives the leading shape's, and each other shape's best. One that
// would free only an option over the budget is no use.
func (c *contest) quotaIncreases() []plan.Alternative {
	affordable := func(a *assessment) []plan.Alternative {
		return lo.Reject(a.quotaIncreases(len(c.asked) > 1), func(increase plan.Alternative, _ int) bool {
			return slices.ContainsFunc(a.options[increase.Path], func(o *option) bool { return o.zone == increase.Zone && o.standing.Has(plan.ReasonOverBudget) })
		})
	}
	found := affordable(c.lead)
	for _, a := range lo.Without(c.asked, c.lead) {
		found = append(found, lo.Slice(affordable(a), 0, 1)...)
	}
	return found
}

// looserTerms offers, after a no, the best option that only the budget stands in
// the way of, and likewise Spot for a job that is not marked interruptible.
func (c *contest) looserTerms(spot []*option) (found []plan.Alternative) {
	if c.chosen != nil && c.chosen.viable() {
		return nil
	}
	offer := func(kind plan.AlternativeKind, only, other plan.ReasonCode, change func(*option) string) {
		barred := byCost(lo.Filter(slices.Concat(c.ranked, spot), func(o *option, _ int) bool {
			return o.Verdict == plan.Viable && o.standing.Has(only) && !o.standing.Has(other) && !o.standing.Has(plan.ReasonCostUnknown) &&
				o.underQueue(o.Judgement).Verdict == plan.Viable
		}))
		if len(barred) > 0 {
			alternative := barred[0].alternative(kind, change(barred[0]), barred[0].Judgement)
			alternative.Verdict = plan.Viable
			found = append(found, alternative)
		}
	}
	offer(plan.LargerBudget, plan.ReasonOverBudget, plan.ReasonNotInterruptible, func(o *option) string {
		const dollar = 1e6
		return fmt.Sprintf("Raise the budget to %s, for %s.", ((o.cost.Total + dollar - 1) / dollar * dollar).Rounded(), o.shape().Title())
	})
	offer(plan.AllowSpot, plan.ReasonNotInterruptible, plan.ReasonOverBudget, func(*option) string {
		return "If the job survives preemption, mark it interruptible."
	})
	return found
}

// bestSmaller returns the largest of the smaller sizes with the best verdict, or nil.
func (a *assessment) bestSmaller(tried []*assessment) *assessment {
	useful := slices.DeleteFunc(tried, func(smaller *assessment) bool {
		_, ok := smaller.improvesOn(a, plan.SmallerSize)
		return !ok
	})
	if len(useful) == 0 {
		return nil
	}
	return slices.MinFunc(useful, func(x, y *assessment) int {
		return cmp.Or(x.choose().standing.Verdict.Compare(y.choose().standing.Verdict), cmp.Compare(y.spec.Shape.Nodes, x.spec.Shape.Nodes))
	})
}

// laterDeadline finds the first deadline that any shape would meet in any allowed
// region. Only windows need asking for: the other paths are judged again as they are.
func (c *contest) laterDeadline(windows []*assessment) []plan.Alternative {
	if !c.spec.IsJob() {
		return nil
	}
	tried := slices.Clone(windows)
	for _, a := range c.asked {
		unhurried, spec := *a.scope, *a.spec
		spec.Deadline = c.Now.Add(plan.MaxHorizon - plan.TimeToAct)
		spec.AllowedPaths = lo.Filter(a.preference(), func(path catalog.Path, _ int) bool { return path != catalog.Calendar && a.spec.Allows(path) })
		if unhurried.spec = &spec; len(spec.AllowedPaths) > 0 {
			tried = append(tried, unhurried.assess())
		}
	}
	late := lo.Filter(lo.FlatMap(tried, func(a *assessment, _ int) []*option { return a.candidates() }), func(o *option, _ int) bool {
		return o.viable() && o.end().After(c.spec.Deadline)
	})
	if len(late) == 0 {
		return nil
	}
	o := slices.MinFunc(late, func(x, y *option) int { return x.deadlineNeeded().Compare(y.deadlineNeeded()) })
	change := "Move the deadline to " + times.Format(o.deadlineNeeded())
	if len(c.asked) > 1 {
		change += ", for " + o.shape().Title()
	}
	alternative := o.alternative(plan.LaterDeadline, change+".", o.supply)
	alternative.Deadline, alternative.Shape = o.deadlineNeeded(), nil
	return []plan.Alternative{alternative}
}

// deadlineNeeded is the option's end. Where its start moves with the clock, the
// next plan would miss exactly that, so it is given time to act.
func (o *option) deadlineNeeded() time.Time {
	slides := !o.firm() && o.of.spec.Earliest().Before(o.of.Now.Add(plan.TimeToAct)) || o.window != nil && o.window.AtEarliest
	return o.end().Add(lo.Ternary(slides, plan.TimeToAct, 0))
}
