package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/doc"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
)

// headline is the answer in a sentence or two.
func headline(p *plan.Plan) string {
	text := lo.TernaryF(p.Viable(), func() string { return yes(p) }, func() string { return lessThanYes(p) })
	if followed := progress(p); followed != "" {
		text = followed
	} else if p.Booking != nil && p.Booking.State == plan.BookingDeclined {
		text = "The booking in " + p.Booking.Zone + " is " + p.Booking.Status + ", so here is the next best. " + text
	} else if p.Claim != nil && p.Claim.ClaimID != "" {
		text = "The accepted " + p.Claim.Path.Title() + " in " + p.Claim.Zone + " no longer serves, so give it up first. " + text
	}
	if p.Partial() {
		text = strings.TrimSuffix(text, ".") + ", from a partial search."
	}
	if p.Viable() && !p.Recommendation.Path.Firm() && !p.Unverified() && progress(p) == "" && p.Earliest().Sub(p.CreatedAt) > times.Day {
		text += " That goes by today's signal, so re-check nearer the time."
	}
	return text
}

func yes(p *plan.Plan) string {
	r := p.Recommendation
	where := cmp.Or(r.Zone, r.Region) + forShape(p, p.Shape)
	if r.Path != catalog.Calendar && r.StartTime.After(p.CreatedAt) {
		where += " from " + times.Format(r.StartTime)
	}
	switch {
	case r.Path == catalog.Calendar:
		return "Yes: book a calendar-mode window in " + where + spending(": ", r.Cost) + "."
	case r.Path == catalog.Reservation:
		return "Yes: use the reservation in " + where + spending(": ", r.Cost) + "."
	case p.Unverified():
		return r.Path.Title() + " in " + where + ": quota fits, capacity unverified" + spending(". About ", r.Cost) + "."
	case r.Path == catalog.Spot && p.Paths.Spot.Has(plan.ReasonSpreadScore):
		return "Yes: Spot, spread over the zones of " + r.Region + forShape(p, p.Shape) + "."
	case p.Kind == plan.Design:
		return "Yes: " + r.Path.Title() + " in " + where + "."
	case r.Path != catalog.FlexStart:
		return "Yes: run on " + r.Path.Title() + " in " + where + spending(": about ", r.Cost) + "."
	}
	text := "Yes: queue for Flex-Start in " + r.Zone
	if p.Earliest().Equal(p.CreatedAt) {
		text += " now"
	} else {
		text += " at " + times.Format(p.Earliest())
	}
	text += forShape(p, p.Shape) + ":"
	if r.Cost.Known() {
		text += " about " + r.Cost.Total.Rounded() + ","
	}
	if wait := r.StartTime.Sub(p.Earliest()); wait >= time.Minute {
		return text + " starting after about " + Roughly(wait) + "."
	}
	return text + " starting at once."
}

func lessThanYes(p *plan.Plan) string {
	r := p.Recommendation
	if r == nil {
		needsQuota := slices.ContainsFunc(p.Alternatives, func(a plan.Alternative) bool { return a.Kind == plan.QuotaIncrease })
		overBudget := slices.ContainsFunc(p.Options, func(o plan.Option) bool { return stoppedBy(o, plan.ReasonOverBudget) })
		switch {
		case p.Partial():
			return "Unknown: no path is known to work."
		case p.InDoubt():
			return "Unknown: no path is known to work, and not all could be checked."
		case overBudget && needsQuota:
			return "No: within the budget, no path can serve this request with today's quota."
		case overBudget:
			return "No: nothing that could serve is within the budget."
		case needsQuota:
			return "No: no path can serve this request with today's quota."
		}
		return "No: no path can serve this request."
	}
	what := r.Path.Title() + " in " + cmp.Or(r.Zone, r.Region) + forShape(p, p.Shape)
	switch first := lo.FirstOrEmpty(p.Options); {
	case canOnlyQueue(first) && regionOf(p, first).Quota.Status == plan.Fits:
		return "Unknown: you can queue for " + what + ", but Google gives this project no estimate of the wait."
	case stoppedBy(first, plan.ReasonCostUnknown):
		return "Unknown: " + what + " would serve, but it has no price to hold against the budget."
	case r.Verdict == plan.Unknown:
		return "Unknown: no path is known to work. The best lead is " + what + "."
	case p.InDoubt():
		return "Unlikely, but not every path could be checked. The best known chance is " + what + "."
	}
	return "Unlikely: no path looks obtainable. The best chance is " + what + "."
}

// canOnlyQueue reports whether an option is Flex-Start that Google estimates no wait for.
func canOnlyQueue(o plan.Option) bool {
	return o.Path == catalog.FlexStart && (stoppedBy(o, plan.ReasonNoWaitEstimate) || stoppedBy(o, plan.ReasonCode(evidence.CauseNotEnrolled)))
}

func stoppedBy(o plan.Option, code plan.ReasonCode) bool {
	return o.Obstacle != nil && o.Obstacle.Code == code
}

// regionOf is how the option's path fares in its region, for the plan's own shape.
func regionOf(p *plan.Plan, o plan.Option) plan.Region {
	path := lo.FromPtr(p.Paths.Of(o.Path))
	region, _ := lo.Find(path.Regions, func(r plan.Region) bool { return r.Region == o.Region() })
	return region
}

// forShape names a shape, in a plan that weighed several.
func forShape(p *plan.Plan, shape catalog.Shape) string {
	if len(p.Shapes) == 0 {
		return ""
	}
	return ", for " + shapeName(p.Shapes, shape)
}

// shapeName adds the machine type where the title does not tell two shapes apart.
func shapeName(among []catalog.Shape, shape catalog.Shape) string {
	if lo.CountBy(among, func(other catalog.Shape) bool { return other.Title() == shape.Title() }) > 1 {
		return shape.Title() + " on " + shape.MachineType
	}
	return shape.Title()
}

// spending is a known cost after its lead-in, and otherwise nothing.
func spending(leadIn string, cost *plan.Cost) string {
	switch {
	case !cost.Known():
		return ""
	case cost.Hourly == 0:
		return ": no new spend"
	}
	return leadIn + cost.Amount()
}

// wayOut says when to give the recommendation up, and for what.
func (v *View) wayOut() doc.Line {
	f := v.Plan.Recommendation.Fallback
	if first := v.Plan.Recommendation.QueueFirst; first != nil {
		return doc.Text("But first queue for Flex-Start in "+first.Zone+" until ").With(v.when(first.ActBy)).
			Then(": about %s if it starts, though Google gives this project no estimate of the wait.", first.Cost.Amount())
	} else if f == nil {
		return nil
	}
	line := doc.Text("If it has not started by ").With(v.when(f.ActBy))
	where := f.Zone + forShape(v.Plan, f.Shape)
	if len(v.Plan.Shapes) > 0 {
		where += ","
	}
	switch f.Path {
	case catalog.Calendar:
		line = line.Then(", book the window of ").With(moment(f.StartTime)).Then(" in %s", where)
	case catalog.Reservation:
		line = line.Then(", use the reservation in %s", where)
	default:
		line = line.Then(", try %s in %s", f.Path.Title(), where)
	}
	return line.Then(" instead%s.", spending(lo.Ternary(f.Firm, ": ", ": about "), f.Cost))
}

// Gist is the answer for a row of a list: "viable: Flex-Start in us-east5-a".
func Gist(r *plan.Recommendation) string {
	if r == nil {
		return "no recommendation"
	}
	return fmt.Sprintf("%s: %s in %s", Verdict(r.Verdict), r.Path.Title(), cmp.Or(r.Zone, r.Region))
}
