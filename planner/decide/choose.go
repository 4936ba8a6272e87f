package decide

import (
	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/plan"
)

// preference lists the paths that may be recommended, the preferred first.
func (s *scope) preference() []catalog.Path {
	if !s.spec.IsJob() {
		return []catalog.Path{catalog.Reservation, catalog.OnDemand, catalog.FlexStart, catalog.Spot}
	}
	return lo.Reject(catalog.Paths, func(path catalog.Path, _ int) bool { return path.Traits().Preempted && !s.spec.Interruptible })
}

// choose takes the first viable path, or else the best of those that might
// still serve. It returns nil when none can.
func (a *assessment) choose() *option {
	var chosen *option
	for _, path := range a.preference() {
		o := a.best(path)
		if o == nil || o.Verdict == plan.Blocked || o.Verdict == plan.NotOffered {
			continue
		}
		if chosen == nil || o.Verdict.Compare(chosen.Verdict) < 0 {
			chosen = o
		}
	}
	return chosen
}

func (o *option) recommendation() *plan.Recommendation {
	return &plan.Recommendation{
		Path: o.path, Verdict: o.Verdict, Region: o.region(), Zone: o.zone, StartTime: o.start, ActBy: o.actBy,
		Reason: o.Explain(), Cost: o.cost, Evidence: o.Evidence,
	}
}
