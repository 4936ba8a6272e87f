// Package decide turns a request and a snapshot of Google's answers into a
// plan. It makes no call, reads no clock and changes no evidence. When the
// snapshot lacks something, it says what, and is called again.
//
// Plans are replayed byte for byte, so nothing here may depend on the order of
// a map or on the processor: ids derive from the plan's, and money is counted
// in integers.
package decide

import (
	"time"

	"example.com/obtain/evidence"
	"example.com/obtain/plan"
	"example.com/obtain/planner/snapshot"
)

// Input is all that a plan depends on besides its evidence. It is sealed with
// the plan.
type Input struct {
	ID string `json:"id"`
	// Now is the plan's clock, in whole seconds.
	Now            time.Time       `json:"now"`
	Origin         evidence.Origin `json:"origin"`
	Caller         string          `json:"caller,omitempty"`
	Request        plan.Request    `json:"request"`
	Defaults       plan.Defaults   `json:"defaults,omitzero"`
	PreviousPlanID string          `json:"previousPlanId,omitempty"`
	ExcludedZones  []string        `json:"excludedZones,omitempty"`
	Usage          *plan.Usage     `json:"usage,omitempty"`
}

// Decision is a plan, with what deciding adds to the evidence.
type Decision struct {
	// Plan lacks its citations and the planner's version.
	Plan     *plan.Plan
	Analyses []Analysis
	// Records have no call behind them. They follow those of the snapshot.
	Records []evidence.Record
}

// Plan answers a request, which spec is the checked form of. The snapshot must
// have the project's zones and the listing of the spec's MachineTypes. The
// decision counts only when nothing more is needed.
func Plan(in Input, spec *plan.Spec, snap *snapshot.Snapshot) (Decision, snapshot.Needs) {
	known := knowledge{&in, snap}
	own := known.scope("asked", spec, known.allowedZones(spec), everything)
	if needs := known.needs(own); !needs.None() {
		return Decision{}, needs
	}
	asked := own.assess()
	p := asked.draft()

	var found search
	if !p.Viable() || asked.everyScoreLow() || in.Request.Alternatives {
		var needs snapshot.Needs
		if found, needs = asked.search(); !needs.None() {
			return Decision{}, needs
		}
		p.Alternatives = found.alternatives
	}
	addSets(p, asked, found.smaller)

	d := Decision{Plan: p, Analyses: analyses(append([]*assessment{asked}, found.tried...))}
	keep := func(record evidence.Record) []string {
		record.ID = snapshot.RecordID(in.ID, snap.Records+len(d.Records)+1)
		d.Records = append(d.Records, record)
		return []string{record.ID}
	}
	if spec.IsJob() {
		p.Calendar.Evidence = cite(p.Calendar.Evidence, keep(asked.rankingRecord()))
	}
	var usageEvidence []string
	if in.Usage != nil {
		usageEvidence = keep(usageRecord(spec.Project, in.Usage))
	}
	addFindings(p, asked, usageEvidence)
	return d, snapshot.Needs{}
}

// draft is the plan as far as the request's own probes take it.
func (a *assessment) draft() *plan.Plan {
	spec := a.spec
	p := &plan.Plan{
		ID: a.ID, CreatedAt: a.Now, Origin: a.Origin, Caller: a.Caller,
		PreviousPlanID: a.PreviousPlanID, ExcludedZones: a.ExcludedZones,
		Request: a.Request, Kind: plan.Design, Project: spec.Project, Name: spec.Name, Shape: spec.Shape,
		DurationHours: spec.Duration.Hours(), Deadline: spec.Deadline, MustStartBy: spec.MustStartBy(),

		Paths: a.paths, Reservation: a.reservation, Reservations: a.held[:min(len(a.held), MaxReservations)],
		Calendar: a.calendar, Windows: a.windows, ZoneStatuses: a.zoneStatuses, ZoneDetails: a.zoneDetails,
		Alternatives: []plan.Alternative{}, Sets: []plan.Set{}, Artifacts: []plan.Artifact{},
	}
	if chosen := a.choose(); chosen != nil {
		p.Recommendation = chosen.recommendation()
	}
	if spec.IsJob() {
		p.Kind = plan.Job
	} else {
		p.Tiers = a.judgeTiers()
	}
	p.Assumptions = assumptions(a, p.Tiers)
	return p
}
