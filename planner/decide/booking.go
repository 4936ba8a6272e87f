package decide

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/kube/workload"
	"example.com/obtain/internal/manifest"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
	"example.com/obtain/planner/snapshot"
)

// owns reports whether a reservation is a booking that this plan, or one that it
// re-checks, advised. The name says so, since it is made from the request and the
// window. Two requests that name neither themselves nor their team cannot be told
// apart, so then only a re-check owns it, and only if the plan before did not find it taken.
func (s *scope) owns(r snapshot.Reservation) bool {
	named := s.Request.Name != "" || s.Request.Team != "" || s.spec.Workload != nil
	continues := s.PreviousPlanID != "" && !slices.Contains(s.Memory.OthersBookings, r.Name)
	start, _ := plan.BookingStart(r.Name)
	anotherRun := start.Add(time.Minute).Before(s.spec.NotBefore) || start.After(s.spec.MustStartBy())
	return s.spec.IsJob() && r.Project == s.spec.Project && !anotherRun && (named || continues) && resembles(r, s.spec.Shape.Machine) &&
		manifest.Books(s.spec, r.Name, r.Zone, s.reservedFor())
}

// isOthers reports whether a reservation is a booking that another plan advised,
// and that the request does not name.
func (s *scope) isOthers(r snapshot.Reservation) bool {
	_, booked := plan.BookingStart(r.Name)
	selected := s.spec.KeptToReservation() && s.spec.Workload.WhyNot(workload.Reservation{Name: r.Name, Project: r.Project}, s.spec.Project) == ""
	return booked && r.Name != s.spec.Booking && !selected && !s.owns(r)
}

// heldBeside is heldFor, given what Obtain itself knows of claims and bookings.
func (s *scope) heldBeside(r snapshot.Reservation) plan.Held {
	held := heldFor(s.withoutClaims(r), s.spec)
	held.Free = r.Free
	switch {
	case s.owns(r):
		held.Usable, held.Mismatch = false, "It is this plan's own booking, and is "+string(r.BookingState())+"."
	case s.isOthers(r) && r.BookingState() != plan.BookingDeclined:
		held.Usable, held.OthersBooking, held.Mismatch = false, true, "Another plan booked it. To use it all the same, name it with --booking."
	}
	return held
}

// booking is the plan's own, of whichever shape.
func (c *contest) booking() *plan.Booking {
	return cmp.Or(lo.Map(append([]*assessment{c.lead}, c.asked...), func(a *assessment, _ int) *plan.Booking { return a.booking })...)
}

// judgeOwnBooking makes the plan's own booking the one thing to do, unless it was declined.
func (a *assessment) judgeOwnBooking() {
	own := lo.Filter(a.snap.Holdings[0].Found, func(r snapshot.Reservation, _ int) bool { return a.depth == everything && a.owns(r) })
	if len(own) == 0 {
		return
	}
	r := lo.FindOrElse(own, own[0], func(r snapshot.Reservation) bool { return r.BookingState() != plan.BookingDeclined })
	start, _ := plan.BookingStart(r.Name)
	a.booking = &plan.Booking{Name: r.Name, Zone: r.Zone, State: r.BookingState(), Status: r.Procurement, StartTime: cmp.Or(r.StartTime, lo.Earliest(start, a.Now)), EndTime: r.EndTime}
	if a.booking.State == plan.BookingDeclined || !slices.Contains(a.zones, r.Zone) {
		return
	}
	held := r.Held
	held.Usable, held.Mismatch, held.Evidence = true, "", []string{a.snap.Holdings[0].ID}
	if i := slices.IndexFunc(a.held, func(h plan.Held) bool { return h.Resource() == held.Resource() }); i >= 0 {
		a.held = slices.Insert(slices.Delete(a.held, i, i+1), 0, held)
	}
	o := &option{
		of: a, path: catalog.Reservation, zone: r.Zone, own: true, start: a.booking.StartTime, run: a.spec.Duration,
		supply: a.judgeBooking(r), held: []plan.Held{held}, heldNodes: a.spec.Shape.Nodes,
	}
	o.supply.Evidence, o.cost = held.Evidence, a.cost(a.regionOf(r.Zone), o.path, o.run, o.heldNodes)
	if o.Judgement = o.supply; a.booking.State != plan.BookingRunning && !r.EndTime.IsZero() {
		o.actBy = plan.Later(r.EndTime.Add(-o.run), o.start.Add(plan.LeastSlack))
	}
	a.options[o.path] = slices.Insert(a.options[o.path], 0, a.settle(o))
	a.reservation = o.Judgement
}

func (a *assessment) judgeBooking(r snapshot.Reservation) plan.Judgement {
	judge := func(verdict plan.Verdict, format string, args ...any) plan.Judgement {
		return plan.Judge(verdict, plan.ReasonOwnBooking, "%s is this plan's own booking. %s", r.Name, fmt.Sprintf(format, args...))
	}
	b, need := a.booking, lo.Ternary(r.Unit == "chips", a.spec.Shape.AcceleratorCount, a.spec.Shape.Nodes)
	short := plan.Later(b.StartTime, a.Now).Add(a.spec.Duration).Sub(r.EndTime)
	switch {
	case b.State == plan.BookingRunning:
		return judge(plan.Viable, "%d of its %s are in use.", r.InUse, catalog.Count(r.Total, r.Unit))
	case r.Mismatch != "":
		return judge(plan.Unknown, "%s", r.Mismatch)
	case r.Free < need:
		return judge(plan.Unlikely, "Google has delivered only %d of the %s.", r.Free, catalog.Count(need, r.Unit))
	case short > 0 && !r.EndTime.IsZero():
		return judge(lo.Ternary(a.Now.Sub(b.StartTime) <= plan.LeastSlack && short <= plan.LeastSlack, plan.Viable, plan.Unlikely),
			"It is idle, and ends at %s, %s before a full run from now would.", times.Format(r.EndTime), times.FormatDuration(short))
	}
	return judge(plan.Viable, "Google has approved it.")
}

// nameTaken refuses a window that was booked under the same name before, or that
// another plan has claimed: Google would refuse the name, or it is the same window.
func (a *assessment) nameTaken(w plan.Window) *plan.Judgement {
	name := manifest.BookingName(a.spec, w)
	earlier, listed := lo.Find(a.snap.Holdings[0].Found, func(r snapshot.Reservation) bool { return r.Name == name && r.Zone == w.Zone })
	switch {
	case listed && a.owns(earlier):
		return new(plan.Judge(plan.Blocked, plan.ReasonBookingTaken, "The window in %s has been asked for already, as %s.", w.Zone, name))
	case listed || len(a.Memory.Claims.On(plan.Resource{Project: a.spec.Project, Location: w.Zone, Reservation: name})) > 0:
		return new(plan.Judge(plan.Blocked, plan.ReasonBookingTaken, "An equal request has taken the window in %s, as %s. Give this one a name or a team of its own.", w.Zone, name))
	}
	return nil
}

// othersBookings says why a named booking is not used, and points to one that an
// equal request made, before this one books a second.
func (f *finder) othersBookings() {
	if name := f.spec.Booking; name != "" && !slices.ContainsFunc(f.held, func(h plan.Held) bool { return h.Name == name && h.Usable }) {
		named, _ := lo.Find(f.held, func(h plan.Held) bool { return h.Name == name })
		f.press("named-booking", plan.Warning, f.plan.Reservation.Evidence,
			"The booking "+name+" is not used. "+cmp.Or(named.Mismatch, "Google lists none of that name for this hardware."))
	}
	for _, h := range f.held {
		if h.OthersBooking && manifest.Books(f.spec, h.Name, h.Zone, f.reservedFor()) {
			f.press("booked-before", plan.Warning, h.Evidence, fmt.Sprintf(
				"An equal request has booked %s in %s. If that was you, re-check that plan, or name the booking with --booking, and book no second.", h.Name, h.Zone))
		}
	}
}
