package report

import (
	"slices"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/plan"
)

// Lane is when one option would run the job.
type Lane struct {
	plan.Option
	// Role is its part in the answer, if it has one.
	Role Role
	// Act says what to do at its ActBy: "book by".
	Act string
	// Hardware is empty unless the plan weighed several shapes.
	Hardware string
}

// Role is the part that an option or its set has in the answer.
type Role string

// The roles.
const (
	Recommended Role = "recommended"
	Fallback    Role = "the fallback"
	QueueFirst  Role = "to queue first"
)

// Lanes are a job's best viable options, in the order in which the answer takes them.
// The fallback has the times that it would have if it were taken when it is due.
func (v *View) Lanes() (lanes []Lane) {
	p, r := v.Plan, lo.FromPtr(v.Plan.Recommendation)
	if p.Kind != plan.Job || Started(p) {
		return nil
	}
	for _, o := range v.BestOptions(len(p.Options)) {
		lane := Lane{Option: o, Act: lo.Ternary(o.Path == catalog.Calendar && !p.OnOwnBooking(), "book by", "apply by")}
		switch f := r.Fallback; {
		case o.Verdict != plan.Viable || o.StartTime.IsZero():
			continue
		case o.Rank == p.Options[0].Rank:
			lane.Role, lane.ActBy = Recommended, r.ActBy
		case v.isFallback(o):
			lane.Role, lane.Act, lane.ActBy, lane.StartTime, lane.EndTime = Fallback, "take it at", f.ActBy, f.StartTime, f.EndTime
		}
		if len(p.Shapes) > 0 {
			lane.Hardware = compactName(p.Shapes, o.Shape)
		}
		lanes = append(lanes, lane)
	}
	if first := r.QueueFirst; first != nil {
		queued := plan.Option{Path: catalog.FlexStart, Zone: first.Zone, Shape: p.Shape, ActBy: first.ActBy}
		lanes = append(lanes, Lane{Option: queued, Role: QueueFirst, Act: "give it up at"})
	}
	order := []Role{QueueFirst, Recommended, Fallback, ""}
	slices.SortStableFunc(lanes, func(a, b Lane) int { return slices.Index(order, a.Role) - slices.Index(order, b.Role) })
	return lanes
}

// GiveUpAt is when the answer's try is given up for what follows it, or zero.
func (v *View) GiveUpAt() time.Time {
	r := lo.FromPtr(v.Plan.Recommendation)
	return plan.Later(lo.FromPtr(r.Fallback).ActBy, lo.FromPtr(r.QueueFirst).ActBy)
}
