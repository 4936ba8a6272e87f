package planner

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
)

// MaxReservations is the most that a plan lists, usable ones first. All of them
// count, and all are in the evidence.
const MaxReservations = 100

// cover is reservations in one zone that hold the whole request.
type cover struct {
	zone             string
	start, lastStart time.Time
	held             []plan.Held
	// quota is what the VMs on shared reservations draw on.
	quota plan.Quota
	plan.Judgement
}

// matchReservations lists those that the request can use, then the near misses.
func (o *option) matchReservations() {
	o.held = []plan.Held{}
	for _, holdings := range o.holdings {
		for _, r := range holdings.Found.Reservations {
			if !r.Resembles(o.spec.Shape.Machine) {
				continue
			}
			held := r.For(o.spec)
			held.Evidence = []string{holdings.ID}
			switch {
			case !held.Usable:
			case !slices.Contains(o.zones, held.Zone):
				held.Usable, held.Mismatch = false, fmt.Sprintf("It is in %s, outside the allowed zones.", held.Zone)
			case o.slots(held) == 0:
				held.Usable, held.Mismatch = false, fmt.Sprintf("Its %d free chips are fewer than one slice.", held.Free)
			}
			o.held = append(o.held, held)
		}
	}
	rank := func(held plan.Held) int {
		return slices.Index([]bool{held.Usable && !held.Shared, held.Usable, true}, true)
	}
	slices.SortStableFunc(o.held, func(a, b plan.Held) int { return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(b.Free, a.Free)) })
}

// slots is how many of the request's nodes a reservation has room for. A TPU
// slice cannot be split between reservations.
func (o *option) slots(held plan.Held) int {
	shape, free := o.spec.Shape, held.Free
	if held.Unit == "chips" {
		free /= shape.AcceleratorsPerNode
	}
	return free - free%shape.NodesPerSlice()
}

// gather takes usable reservations in a zone that last from a start to the
// job's end, until they hold the request. It returns the nodes that they hold.
// With paidUp it takes only those that need no more quota: the project's own,
// once they have begun.
func (o *option) gather(zone string, start time.Time, paidUp bool) (nodes int, taken []plan.Held) {
	for _, held := range o.held {
		lasts := !held.StartTime.After(start) && (held.EndTime.IsZero() || !held.EndTime.Before(start.Add(o.spec.Duration)))
		if held.Usable && held.Zone == zone && lasts && (!paidUp || !held.Shared && held.StartTime.IsZero()) && nodes < o.spec.Shape.Nodes {
			nodes, taken = nodes+o.slots(held), append(taken, held)
		}
	}
	return min(nodes, o.spec.Shape.Nodes), taken
}

// credit returns the nodes that need no new quota on a path, and the
// reservations that hold them: the project's own are already in its usage.
func (o *option) credit(r *region, path catalog.Path) (nodes int, held []plan.Held) {
	if path != catalog.OnDemand || !o.spec.Allows(catalog.Reservation) {
		return 0, nil
	}
	for _, zone := range r.zones {
		if n, taken := o.gather(zone, o.spec.Earliest(), true); n > nodes {
			nodes, held = n, taken
		}
	}
	return nodes, held
}

func (o *option) judgeReservations() plan.Judgement {
	if refusal := o.ruledOut(catalog.Reservation); refusal != nil {
		return *refusal
	}
	var covers []*cover
	for _, anchor := range o.held {
		if !anchor.Usable {
			continue
		}
		start := plan.Later(o.spec.Earliest(), anchor.StartTime)
		if slices.ContainsFunc(covers, func(c *cover) bool { return c.zone == anchor.Zone && c.start.Equal(start) }) {
			continue
		}
		if nodes, held := o.gather(anchor.Zone, start, false); nodes == o.spec.Shape.Nodes {
			covers = append(covers, o.judgeCover(anchor.Zone, start, held))
		}
	}
	if len(covers) == 0 {
		return o.judgeUncovered()
	}
	o.cover = slices.MinFunc(covers, func(a, b *cover) int {
		return cmp.Or(a.Verdict.Compare(b.Verdict), a.start.Compare(b.start), cmp.Compare(a.zone, b.zone))
	})
	return o.cover.Judgement
}

func (o *option) judgeCover(zone string, start time.Time, held []plan.Held) *cover {
	shape := o.spec.Shape
	c := &cover{zone: zone, start: start, lastStart: o.spec.MustStartBy(), held: held}
	c.Judgement = judgement(plan.Viable, "covered", "The %s in %s can hold all %s.", describeHeld(held), zone, catalog.Count(shape.Nodes, "nodes"))
	charged := shape.Nodes
	for _, h := range held {
		c.Evidence = ids(c.Evidence, h.Evidence)
		if last := h.EndTime.Add(-o.spec.Duration); !h.EndTime.IsZero() && last.Before(c.lastStart) {
			c.lastStart = last
		}
		if !h.Shared || h.Calendar && shape.AcceleratorType != "" {
			charged -= o.slots(h)
		}
	}
	if o.spec.IsJob() && (start.After(o.Now) || c.lastStart.Before(o.spec.MustStartBy())) {
		c.Reasons[0].Message += fmt.Sprintf(" Start between %s and %s.", times.Format(start), times.Format(c.lastStart))
	}
	// VMs on a shared reservation are charged to the quota of whoever runs them,
	// if the hardware has a standard quota at all.
	if charged <= 0 || !shape.Uncatalogued && !shape.Draws()[0].Standard.Exists() {
		return c
	}
	r := o.region(catalog.RegionOf(zone))
	q, cited := r.book.Judge(shape.Machine, charged, catalog.Reservation)
	c.quota = q
	allowance := judgeQuota(q, r.name)
	allowance.Reasons[0].Message = "VMs on a shared reservation need quota of their own. " + allowance.Reasons[0].Message
	if c.Verdict, c.Evidence = allowance.Verdict, ids(c.Evidence, cited); c.Verdict == plan.Viable {
		c.Reasons = slices.Concat(c.Reasons, allowance.Reasons)
	} else {
		c.Reasons = slices.Concat(allowance.Reasons, c.Reasons)
	}
	return c
}

// judgeUncovered tells "there is none" from "there may be one".
func (o *option) judgeUncovered() plan.Judgement {
	j := plan.Judgement{Verdict: plan.Unknown}
	for _, holdings := range o.holdings {
		j.Evidence = append(j.Evidence, holdings.ID)
		if failure := holdings.Failure; failure != nil {
			j.Reasons = append(j.Reasons, plan.Reason{Code: plan.ReasonFailed(failure), Message: fmt.Sprintf(
				"The reservations of %s could not all be checked. %s", holdings.Project, failure.Error())})
			continue
		}
		for _, r := range holdings.Found.Reservations {
			if slices.Contains(o.zones, r.Zone) && r.MightServe(o.spec) && len(j.Reasons) < MaxReservations {
				j.Reasons = append(j.Reasons, plan.Reason{Code: "reservation_in_doubt", Message: fmt.Sprintf("Reservation %s might serve. %s", r.Name, r.Mismatch)})
			}
		}
	}
	if len(j.Reasons) > 0 {
		return j
	}
	none := judgement(plan.Blocked, "no_reservation", "No reservation in the allowed zones has room for this shape.")
	if len(o.held) > 0 && o.held[0].Usable {
		none = judgement(plan.Blocked, "reservation_too_small", "No zone has reservations for all %s at once; %s in %s has room for %d.",
			catalog.Count(o.spec.Shape.Nodes, "nodes"), o.held[0].Name, o.held[0].Zone, o.slots(o.held[0]))
	}
	none.Evidence = j.Evidence
	return none
}

func describeHeld(held []plan.Held) string {
	names := make([]string, len(held))
	for i, h := range held {
		if names[i] = h.Name; h.Shared {
			names[i] += " (shared by " + h.Project + ")"
		}
	}
	if len(names) == 1 {
		return "reservation " + names[0]
	}
	return "reservations " + list(names)
}

// list names a few things, and counts the rest.
func list(names []string) string {
	const most = 8
	switch last := len(names) - 1; {
	case last <= 0:
		return strings.Join(names, "")
	case last > most:
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	default:
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
}
