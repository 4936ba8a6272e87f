package decide

import (
	"fmt"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/plan"
	"example.com/obtain/planner/snapshot"
)

// contest is all the shapes of a request, judged, and the choice among their options.
type contest struct {
	knowledge
	// spec is the first shape's. What choosing reads of it is the same for all.
	spec  *plan.Spec
	asked []*assessment
	// lead is that of the first option, and the plan shows its paths and windows. Where none
	// can serve, a shape that is in doubt leads, so that the answer is unknown and not no.
	lead *assessment
	choice
}

// contest surveys every shape in one round. Only a reservation of another machine
// type adds to that, since it must be read before its machine can be asked about.
func (k knowledge) contest(spec *plan.Spec) (*contest, snapshot.Needs) {
	scopes := lo.Map(spec.All(), func(spec *plan.Spec, i int) *scope {
		return k.scope(fmt.Sprint("asked ", i), spec, k.allowedZones(spec), everything)
	})
	if needs := k.needs(scopes...); !needs.None() {
		return nil, needs
	}
	if k.slot() == nil {
		scopes = append(scopes, k.onHeldMachines(spec.All())...)
	}
	if needs := k.needs(scopes...); !needs.None() {
		return nil, needs
	}

	c := &contest{knowledge: k, spec: spec, asked: assessAll(scopes)}
	c.choice = choose(spec, lo.FlatMap(c.asked, func(a *assessment, _ int) []*option { return a.candidates() }))
	c.lead = c.asked[0]
	if len(c.ranked) > 0 {
		c.lead = c.ranked[0].of
	}
	if c.chosen == nil && !c.lead.inDoubt() {
		c.lead = lo.FindOrElse(c.asked, c.lead, (*assessment).inDoubt)
	}
	return c, snapshot.Needs{}
}

// draft is the plan as far as the request's own probes take it.
func (c *contest) draft() *plan.Plan {
	a, spec, gaps := c.lead, c.lead.spec, c.gaps()
	p := &plan.Plan{
		ID: a.ID, CreatedAt: a.Now, Origin: a.Origin, Caller: a.Caller,
		PreviousPlanID: a.PreviousPlanID, ExcludedZones: a.ExcludedZones,
		Request: a.Request, Kind: plan.Design, Project: spec.Project, Name: spec.Name, Shape: spec.Shape,
		DurationHours: spec.Duration.Hours(), Deadline: spec.Deadline, MustStartBy: spec.MustStartBy(),

		Options: c.listOptions(), Interruptions: c.interruptions(), Complete: new(len(gaps) == 0), Gaps: gaps,
		Paths: a.paths, Reservation: a.reservation, Reservations: a.held[:min(len(a.held), maxReservations)],
		Calendar: a.calendar, Windows: a.windows, ZoneStatuses: a.zoneStatuses, ZoneDetails: a.zoneDetails,
		Booking: c.booking(), Claim: c.Memory.Taken,
		Alternatives: []plan.Alternative{}, Sets: []plan.Set{}, Artifacts: []plan.Artifact{},
	}
	if len(c.asked) > 1 {
		p.Shapes = lo.Map(c.asked, func(a *assessment, _ int) catalog.Shape { return a.spec.Shape })
	}
	if c.chosen != nil {
		p.Recommendation, p.NotChecked = c.recommendation(p.Partial()), a.notChecked(c.chosen)
	}
	if c.fallback != nil {
		p.NotChecked = lo.Uniq(append(p.NotChecked, c.fallback.of.notChecked(c.fallback)...))
	}
	if spec.IsJob() {
		p.Kind = plan.Job
	} else {
		p.Tiers = a.judgeTiers()
	}
	p.Assumptions = c.assumptions(p)
	return p
}
