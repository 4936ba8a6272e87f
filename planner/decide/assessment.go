package decide

import (
	"slices"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/plan"
	"example.com/obtain/planner/snapshot"
)

// assessment is a scope with every path judged.
type assessment struct {
	*scope
	survey  *snapshot.Survey
	regions []*region
	held    []plan.Held
	// booking is the plan's own, if Google lists one of this shape.
	booking *plan.Booking

	// options lists each path's options, best first: one for each zone, or for each
	// reservation or window that could be confirmed.
	options map[catalog.Path][]*option

	// The rest is the same verdicts, as a plan shows them.
	reservation  plan.Judgement
	paths        plan.Paths
	calendar     *plan.Calendar
	windows      []plan.Window
	zoneStatuses map[string]plan.ZoneStatus
	zoneDetails  map[string]string
}

// region is a scope's zones in one region, with the answers about them.
type region struct {
	snapshot.Region
	name  string
	zones []string
	quota regionQuota
	// priced has each path's list price, which all the zones share.
	priced map[catalog.Path]listed
}

// join puts a scope together with its survey, and judges no path yet.
func (s *scope) join() *assessment {
	a := &assessment{scope: s, survey: s.snap.Surveys[s.key], held: s.matchReservations(), options: map[catalog.Path][]*option{}}
	for _, name := range catalog.RegionsOf(s.zones) {
		answers := a.survey.Regions[name]
		quota := regionQuota{name: name, rows: answers.Quotas, caps: s.snap.Caps, limits: a.survey.Limits, usage: a.survey.Usage, claims: s.Memory.Claims, now: s.Now}
		quota.start, quota.end = s.periodFrom(s.spec.Earliest())
		a.regions = append(a.regions, &region{answers, name, catalog.ZonesIn(name, s.zones), quota, map[catalog.Path]listed{}})
	}
	return a
}

func (s *scope) assess() *assessment {
	a := s.join()
	a.judgeReservations()
	a.judgeOwnBooking()
	for _, path := range plan.Provisioning {
		*a.paths.Of(path) = a.judgeProvisioning(path)
	}
	a.judgeCalendar()
	return a
}

// best returns a path's best option, or nil.
func (a *assessment) best(path catalog.Path) *option {
	return lo.FirstOrEmpty(a.options[path])
}

// viable reports whether a path can serve the request.
func (a *assessment) viable(path catalog.Path) bool {
	best := a.best(path)
	return best != nil && best.Verdict == plan.Viable
}

// inDoubt reports whether a reservation or a window may have been missed.
func (a *assessment) inDoubt() bool {
	return a.reservation.Verdict == plan.Unknown || a.calendar != nil && a.calendar.Verdict == plan.Unknown
}

// regionOf returns the region of a location of the scope.
func (a *assessment) regionOf(location string) *region {
	name := catalog.RegionOf(location)
	return a.regions[slices.IndexFunc(a.regions, func(r *region) bool { return r.name == name })]
}

// weigh gives the worse verdict of supply and quota, with the reasons of both.
func weigh(supply, quota plan.Judgement) plan.Judgement {
	deciding, other := supply, quota
	if quota.Verdict.Compare(supply.Verdict) > 0 {
		deciding, other = quota, supply
	}
	return plan.Judgement{Verdict: deciding.Verdict, Reasons: slices.Concat(deciding.Reasons, other.Reasons), Evidence: cite(supply.Evidence, quota.Evidence)}
}
