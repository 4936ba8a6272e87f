package decide

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
)

// maxReservations is the most that a plan lists, usable ones first. All of them
// count, and all are in the evidence.
const maxReservations = 100

// matchReservations lists those that the request can use, then the near misses.
func (s *scope) matchReservations() []plan.Held {
	var own, shared, unusable []plan.Held
	for _, holdings := range s.snap.Holdings {
		for _, r := range holdings.Found {
			if !resembles(r, s.spec.Shape.Machine) {
				continue
			}
			held := s.heldBeside(r)
			held.Evidence = []string{holdings.ID}
			if held.Usable {
				held.Mismatch = s.whyNoRoom(held)
				held.Usable = held.Mismatch == ""
			}
			switch {
			case !held.Usable:
				unusable = append(unusable, held)
			case held.Shared:
				shared = append(shared, held)
			default:
				own = append(own, held)
			}
		}
	}
	all := []plan.Held{}
	for _, group := range [][]plan.Held{own, shared, unusable} {
		slices.SortStableFunc(group, func(a, b plan.Held) int { return cmp.Compare(b.Free, a.Free) })
		all = append(all, group...)
	}
	return all
}

// whyNoRoom is empty unless a reservation of the right hardware has nothing for the request.
func (s *scope) whyNoRoom(held plan.Held) string {
	switch {
	case !slices.Contains(s.zones, held.Zone):
		return fmt.Sprintf("It is in %s, outside the allowed zones.", held.Zone)
	case s.allotted(held) == 0:
		return "The schedule gives this job none of it."
	case !slices.ContainsFunc(s.starts(held), func(start time.Time) bool { return s.slotsFrom(held, start) > 0 }):
		return cmp.Or(s.describeClaims(held), fmt.Sprintf("Its %d free chips are fewer than one slice.", held.Free))
	}
	return ""
}

// slots is how many of the request's nodes a reservation has room for, as soon as it could start.
func (s *scope) slots(held plan.Held) int {
	return s.slotsFrom(held, plan.Later(s.spec.Earliest(), held.StartTime))
}

// slotsFrom is the same from a start. A TPU slice cannot be split between reservations.
func (s *scope) slotsFrom(held plan.Held, start time.Time) int {
	shape, free := s.spec.Shape, s.freeFrom(held, start)
	if held.Unit == "chips" {
		free /= shape.AcceleratorsPerNode
	}
	return free - free%shape.NodesPerSlice()
}

// fill takes usable reservations in a zone that last from a start to the job's
// end, until they hold the request. It returns the nodes that they hold.
func (s *scope) fill(from []plan.Held, zone string, start time.Time) (nodes int, taken []plan.Held) {
	for _, held := range from {
		lasts := !held.StartTime.After(start) && (held.EndTime.IsZero() || !held.EndTime.Before(start.Add(s.spec.Duration)))
		if !held.Usable || held.Zone != zone || !lasts || nodes >= s.spec.Shape.Nodes {
			continue
		}
		if slots := s.slotsFrom(held, start); slots > 0 {
			nodes, taken = nodes+slots, append(taken, held)
		}
	}
	return min(nodes, s.spec.Shape.Nodes), taken
}

// heldUse is what On-Demand takes from a zone's reservations before it buys.
type heldUse struct {
	held []plan.Held
	// credited are those of the nodes that need no new quota. Google counts a
	// project's own reservations as quota in use from the moment that they begin.
	nodes, credited int
}

func (a *assessment) heldUse(zone string, path catalog.Path) (use heldUse) {
	if path != catalog.OnDemand || !a.spec.Allows(catalog.Reservation) {
		return use
	}
	begun := lo.Filter(a.held, func(h plan.Held, _ int) bool { return h.Zone == zone && h.StartTime.IsZero() })
	use.nodes, use.held = a.fill(begun, zone, a.spec.Earliest())
	use.credited = min(use.nodes, lo.SumBy(use.held, func(h plan.Held) int { return lo.Ternary(h.Shared, 0, a.slots(h)) }))
	return use
}

// credit returns the most nodes that need no new quota in any zone of a region,
// and the reservations used there.
func (a *assessment) credit(r *region, path catalog.Path) (nodes int, held []plan.Held) {
	uses := lo.Map(r.zones, func(zone string, _ int) heldUse { return a.heldUse(zone, path) })
	best := slices.MaxFunc(uses, func(x, y heldUse) int { return cmp.Or(x.credited-y.credited, x.nodes-y.nodes) })
	return best.credited, best.held
}

// mostHeld returns the most nodes that reservations could take in one zone, in time for the deadline.
func (a *assessment) mostHeld() (nodes int, zone string) {
	for _, anchor := range a.held {
		if !anchor.Usable || !a.spec.Allows(catalog.Reservation) {
			continue
		}
		if n, _ := a.fill(a.held, anchor.Zone, plan.Later(a.spec.Earliest(), anchor.StartTime)); n > nodes {
			nodes, zone = n, anchor.Zone
		}
	}
	return nodes, zone
}

// judgeReservations looks for reservations in one zone that hold the whole
// request: from now, from the start of a future one, or from the end of a claim.
func (a *assessment) judgeReservations() {
	if refusal := a.ruledOut(catalog.Reservation); refusal != nil {
		a.reservation = *refusal
		return
	}
	var covers []*option
	for _, anchor := range a.held {
		for _, start := range a.starts(anchor) {
			known := func(o *option) bool { return o.zone == anchor.Zone && (!a.spec.IsJob() || o.start.Equal(start)) }
			if !anchor.Usable || slices.ContainsFunc(covers, known) {
				break
			}
			if nodes, held := a.fill(a.held, anchor.Zone, start); nodes == a.spec.Shape.Nodes {
				covers = append(covers, a.judgeCover(anchor.Zone, start, held))
				break
			}
		}
	}
	if len(covers) == 0 {
		a.reservation = a.judgeUncovered()
		return
	}
	a.offer(sorted(covers, func(a, b *option) int {
		return cmp.Or(a.Verdict.Compare(b.Verdict), a.start.Compare(b.start), cmp.Compare(a.zone, b.zone))
	})...)
	a.reservation = a.best(catalog.Reservation).Judgement
}

func (a *assessment) judgeCover(zone string, start time.Time, held []plan.Held) *option {
	shape := a.spec.Shape
	o := &option{of: a, path: catalog.Reservation, zone: zone, start: start, actBy: a.spec.MustStartBy(), run: a.spec.Duration, held: held, heldNodes: shape.Nodes}
	o.cost = a.cost(a.regionOf(zone), o.path, o.run, o.heldNodes)
	var cited []string
	// VMs on a shared reservation are charged to the quota of whoever runs them.
	charged := shape.Nodes
	for _, h := range held {
		cited = cite(cited, h.Evidence)
		if last := h.EndTime.Add(-a.spec.Duration); !h.EndTime.IsZero() && last.Before(o.actBy) {
			o.actBy = last
		}
		if !h.Shared || h.Calendar && shape.AcceleratorType != "" {
			charged -= a.slotsFrom(h, start)
		}
	}
	a.beforeNextClaim(o)
	if slot := a.slot(); slot != nil {
		o.actBy = lo.Earliest(o.actBy, slot.Latest)
	}
	var when string
	if a.spec.IsJob() && (start.After(a.Now) || o.actBy.Before(a.spec.MustStartBy())) {
		when = fmt.Sprintf(" Start between %s and %s.", times.Format(start), times.Format(o.actBy))
		when = strings.TrimRight(when+" "+a.describeClaims(held...), " ")
	}
	o.supply = plan.Judge(plan.Viable, plan.ReasonCovered, "The %s in %s can hold %s.%s", describeHeld(held), zone,
		lo.Ternary(shape.Nodes > 1, "all "+catalog.Count(shape.Nodes, "nodes"), "its node"), when)
	o.supply.Evidence = cited
	o.Judgement = o.supply

	if hasStandardQuota := shape.Uncatalogued || shape.Draws()[0].Standard.Exists(); charged > 0 && hasStandardQuota {
		o.quota, cited = a.regionOf(zone).during(o.period()).quota.judge(shape.Machine, charged, catalog.Reservation)
		o.Judgement = weigh(o.supply, judgeQuota(o.quota, cited, o.region(), "VMs on a shared reservation need quota of their own. "))
	}
	return a.settle(o)
}

// judgeUncovered tells "there is none" from "there may be one".
func (a *assessment) judgeUncovered() plan.Judgement {
	j := plan.Judgement{Verdict: plan.Unknown}
	for _, holdings := range a.snap.Holdings {
		j.Evidence = append(j.Evidence, holdings.ID)
		if failure := holdings.Failure; failure != nil {
			j.Reasons = append(j.Reasons, plan.Reason{Code: plan.ReasonFailed(failure), Message: fmt.Sprintf(
				"The reservations of %s could not all be checked. %s", holdings.Project, failure.Error())})
			continue
		}
		for _, r := range holdings.Found {
			if slices.Contains(a.zones, r.Zone) && !a.isOthers(r) && mightServe(r, a.spec) && len(j.Reasons) < maxReservations {
				j.Reasons = append(j.Reasons, plan.Reason{Code: plan.ReasonReservationInDoubt, Message: fmt.Sprintf("Reservation %s might serve. %s", r.Name, r.Mismatch)})
			}
		}
	}
	if len(j.Reasons) > 0 {
		return j
	}
	none := plan.Judge(plan.Blocked, plan.ReasonNoReservation, "No reservation in the allowed zones has room for this shape.")
	if len(a.held) > 0 && a.held[0].Usable {
		none = plan.Judge(plan.Blocked, plan.ReasonReservationTooSmall, "No zone has reservations for all %s at once; %s in %s has room for %d.",
			catalog.Count(a.spec.Shape.Nodes, "nodes"), a.held[0].Name, a.held[0].Zone, a.slots(a.held[0]))
	}
	if claims := a.describeClaims(a.held...); claims != "" {
		none.Reasons = append(none.Reasons, plan.Reason{Code: plan.ReasonClaimed, Message: claims})
	}
	none.Evidence = j.Evidence
	return none
}
