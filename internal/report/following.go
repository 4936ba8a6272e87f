package report

import (
	"fmt"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/claim"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
)

// Progress says what has come of a plan's booking, or of a job that has its nodes. It is
// empty for a plan that has neither.
func Progress(p *plan.Plan) string {
	switch b := p.Booking; {
	case b != nil && b.State == plan.BookingDeclined && !p.Settled():
		return fmt.Sprintf("The booking in %s is %s.", b.Zone, b.Status)
	case b != nil || p.Settled():
		return progress(p)
	}
	return ""
}

// Started reports whether a plan's job has its nodes, so that its set is applied already.
func Started(p *plan.Plan) bool {
	if p.OnOwnBooking() {
		return p.Booking.State == plan.BookingRunning
	}
	c := lo.FromPtr(p.Claim)
	return c.State == string(claim.Running) || c.State == string(claim.Secured) && c.Path != catalog.Calendar
}

// progress is the headline of a plan that has been acted on, and else empty.
func progress(p *plan.Plan) string {
	r, c := lo.FromPtr(p.Recommendation), lo.FromPtr(p.Claim)
	switch {
	case p.OnOwnBooking():
		return bookingProgress(p)
	case p.Booking != nil && p.Booking.State != plan.BookingDeclined:
		return fmt.Sprintf("Booked in %s, a zone that is now left out. It is billed unless you cancel it at Google, so book no other until you have.", p.Booking.Zone)
	case c.ClaimID == "":
		return ""
	case c.Bound || r.Verdict != plan.Unlikely && c.Is(plan.Choice{Path: r.Path, Zone: r.Zone, Shape: p.Shape}):
		return fmt.Sprintf("%s in %s is %s. %s", c.Path.Title(), c.Zone, c.State, c.Next)
	}
	return ""
}

func bookingProgress(p *plan.Plan) string {
	b := p.Booking
	switch {
	case b.State == plan.BookingRunning:
		return fmt.Sprintf("Running: your booking in %s is in use.", b.Zone)
	case b.State == plan.BookingRequested:
		return fmt.Sprintf("Requested: your booking in %s awaits Google's approval. Do not book another.", b.Zone)
	case !p.Viable():
		return fmt.Sprintf("Booked in %s, but the job is %s. Do not book another before you have read why.",
			b.Zone, lo.Ternary(p.Recommendation.Verdict == plan.Unknown, "not known to be able to start", "unlikely to run in full"))
	case b.StartTime.After(p.CreatedAt):
		return fmt.Sprintf("Booked in %s: apply the manifests at %s.", b.Zone, times.Format(b.StartTime))
	}
	return fmt.Sprintf("Booked in %s: the window has begun, so apply the manifests now.", b.Zone)
}

// noSlack warns of a window, recommended or booked, that is only as long as the job.
func noSlack(p *plan.Plan) string {
	r, booked := p.Recommendation, p.OnOwnBooking() && p.Booking.State != plan.BookingRunning
	window, advised := lo.Find(p.Windows, func(w plan.Window) bool { return r.Path == catalog.Calendar && w.Zone == r.Zone })
	if booked {
		window.StartTime, window.EndTime = p.Booking.StartTime, p.Booking.EndTime
	}
	if !advised && !booked || window.EndTime.IsZero() || window.EndTime.Sub(window.StartTime)-p.Duration() >= plan.LeastSlack {
		return ""
	}
	return "The window leaves no slack: its nodes are deleted at its end, so a late start or an overrun cuts the job short." +
		lo.Ternary(booked, "", " A longer duration books another day.")
}

// trackRecord sets how an option has fared in the project beside Google's estimate.
func trackRecord(o plan.Option) string {
	r := o.Record
	if r == nil {
		return ""
	}
	text := fmt.Sprintf("In this project it delivered %d of %s", r.Delivered, catalog.Count(r.Count, "times"))
	if r.Waits == 0 {
		return text + "."
	}
	text += ", with a median wait of " + realWait(*r)
	if wait, ok := o.Signal().Wait(); ok {
		text += "; Google now estimates " + Roughly(wait)
	}
	return text + "."
}
