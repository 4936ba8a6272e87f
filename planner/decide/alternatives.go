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

// search takes two rounds: a listing of the nearest other accelerators, and
// then the surveys of every changed request at once.
func (a *assessment) search() (search, snapshot.Needs) {
	neighbours := a.neighbours()
	machineTypes := lo.Map(neighbours, func(shape catalog.Shape, _ int) string { return shape.MachineType })
	listing := snapshot.ListQuery{Key: "neighbours", Project: a.spec.Project, MachineTypes: machineTypes}
	listed := slices.ContainsFunc(a.snap.Listings, func(l snapshot.Listing) bool { return l.Key == listing.Key })
	if len(neighbours) > 0 && !listed {
		return search{}, snapshot.Needs{Listing: &listing}
	}
	regions, sizes, models, deadlines := a.tryOtherRegions(), a.trySmaller(), a.tryOtherAccelerators(neighbours), a.tryLater()
	if needs := a.needs(slices.Concat(regions, sizes, models, deadlines)...); !needs.None() {
		return search{}, needs
	}

	s := search{alternatives: a.quotaIncreases()}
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
	offer(plan.OtherRegion, assess(regions)...)
	if s.smaller = a.bestSmaller(assess(sizes)); s.smaller != nil {
		offer(plan.SmallerSize, s.smaller)
	}
	offer(plan.OtherAccelerator, assess(models)...)
	s.alternatives = append(s.alternatives, a.laterDeadline(assess(deadlines))...)
	slices.SortStableFunc(s.alternatives, func(x, y plan.Alternative) int { return x.Verdict.Compare(y.Verdict) })
	return s, snapshot.Needs{}
}

// improvesOn returns a changed request as an alternative if it is viable. An
// unknown one counts if it is smaller, or better than what was asked.
func (a *assessment) improvesOn(asked *assessment, kind plan.AlternativeKind) (plan.Alternative, bool) {
	o, before := a.choose(), asked.choose()
	if o == nil || o.Verdict == plan.Unlikely {
		return plan.Alternative{}, false
	}
	better := before == nil || o.Verdict.Compare(before.Verdict) < 0
	shape := a.spec.Shape
	change := map[plan.AlternativeKind]string{
		plan.OtherRegion:      "Move to " + o.region() + ".",
		plan.SmallerSize:      fmt.Sprintf("Ask for %s (%s).", shape.Title(), shape.Arithmetic()),
		plan.OtherAccelerator: fmt.Sprintf("Take %s on %s, which changes the accelerator's memory, speed and interconnect.", shape.Title(), shape.MachineType),
	}[kind]
	return plan.Alternative{
		Kind: kind, Summary: change + " " + o.Explain(), Verdict: o.Verdict, Path: o.path, Region: o.region(), Zone: o.zone,
		Shape: &shape, StartTime: o.start, Evidence: o.Evidence,
	}, o.Verdict == plan.Viable || better || kind == plan.SmallerSize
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
		return cmp.Or(x.choose().Verdict.Compare(y.choose().Verdict), cmp.Compare(y.spec.Shape.Nodes, x.spec.Shape.Nodes))
	})
}

// laterDeadline finds the earliest deadline that a window or a wait would meet.
func (a *assessment) laterDeadline(tried []*assessment) []plan.Alternative {
	var found []plan.Alternative
	add := func(path catalog.Path, zone string, start time.Time, slides bool, reason string, cited []string) {
		if !a.spec.IsJob() || !start.After(a.spec.MustStartBy()) {
			return
		}
		deadline := start.Add(a.spec.Duration)
		if slides {
			// The start moves with the clock, so the exact deadline would be missed by the next plan.
			deadline = deadline.Add(TimeToAct)
		}
		found = append(found, plan.Alternative{
			Kind: plan.LaterDeadline, Summary: fmt.Sprintf("Move the deadline to %s. %s", times.Format(deadline), reason), Verdict: plan.Viable,
			Path: path, Region: catalog.RegionOf(zone), Zone: zone, StartTime: start, Deadline: deadline, Evidence: cited,
		})
	}
	for _, later := range tried {
		if later.viable(catalog.Calendar) {
			o := later.best(catalog.Calendar)
			add(o.path, o.zone, o.start, later.bestWindow().AtEarliest, o.Explain(), o.Evidence)
		}
	}
	for _, r := range a.paths.FlexStart.Regions {
		soonest := slices.MinFunc(r.Zones, plan.CompareZones)
		if wait, ok := soonest.Wait(); ok && r.Quota.Status == plan.Fits && !plan.NeverServed(a.spec.Shape, wait) {
			slides := a.spec.Earliest().Before(a.Now.Add(TimeToAct))
			reason := fmt.Sprintf("Flex-Start's estimated wait in %s is %s.", soonest.Zone, times.FormatDuration(wait))
			add(catalog.FlexStart, soonest.Zone, a.spec.Earliest().Add(wait), slides, reason, r.Evidence)
		}
	}
	slices.SortStableFunc(found, func(x, y plan.Alternative) int { return x.Deadline.Compare(y.Deadline) })
	return found[:min(len(found), 1)]
}
