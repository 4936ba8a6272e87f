package decide

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
)

func (o *option) choice() plan.Choice {
	return plan.Choice{Path: o.path, Zone: o.zone, Shape: o.shape()}
}

// settled reports whether the job has its booking or its nodes, so that nothing is left to choose.
func (c choice) settled() bool {
	return c.chosen != nil && (c.chosen.own || c.chosen.standing.Deciding().Code == plan.ReasonTaken)
}

// underClaim keeps a plan to what its team has taken. Once that has its nodes, or
// its booking has been asked for, any other option would be paid for as well.
func (o *option) underClaim(j plan.Judgement) plan.Judgement {
	a, taken := o.of, lo.FromPtr(o.of.Memory.Taken)
	declined := a.booking != nil && a.booking.State == plan.BookingDeclined
	switch unread := a.snap.Holdings[0].Failure; {
	case o.own && j.Verdict == plan.Blocked:
		j.Verdict = plan.Unlikely // It is paid for, so it stays the answer while its obstacle is mended.
	case o.own:
	case a.booking != nil && !declined:
		j = weigh(plan.Judge(plan.Blocked, plan.ReasonOwnBooking, "This plan has booked %s in %s, which would be billed as well.", a.booking.Name, a.booking.Zone), j)
	case taken.Bound && o.choice().Is(taken.Choice) && o.window == nil:
		cited := j.Evidence
		j = plan.Judge(plan.Viable, plan.ReasonTaken, "This plan's claim, %s, is %s on it.", taken.ClaimID, taken.State)
		j.Evidence = cited
	case taken.Bound && !declined:
		j = weigh(plan.Judge(plan.Blocked, plan.ReasonClaimed, "This plan's claim, %s, is %s already. Release it to take another option.", taken.ClaimID, taken.State), j)
	case a.startPassed() != nil:
		j = weigh(*a.startPassed(), j)
	case a.Memory.Booked != "" && unread != nil:
		j = weigh(plan.Judge(plan.Unknown, plan.ReasonFailed(unread), "This plan may have booked %s, which could not be checked. Take nothing else until it has been. %s", a.Memory.Booked, unread.Error()), j)
	}
	return j
}

// remembering puts what the team has taken before all else, and the options that
// were reported stocked out after the other viable ones.
func (k knowledge) remembering(ranked []*option) []*option {
	if k.Memory.Taken == nil && len(k.Memory.Stockouts) == 0 && !slices.ContainsFunc(ranked, (*option).leads) {
		return ranked
	}
	isTheWindow := func(o *option) bool {
		return o.window != nil && o.leads() && o.start.Equal(k.Memory.Taken.WindowStart)
	}
	return sorted(ranked, func(a, b *option) int {
		return cmp.Or(trueFirst(a.own, b.own), trueFirst(a.leads(), b.leads()), a.standing.Verdict.Compare(b.standing.Verdict),
			trueFirst(isTheWindow(a), isTheWindow(b)), trueFirst(!a.stockedOut(), !b.stockedOut()))
	})
}

func (o *option) stockedOut() bool {
	_, reported := o.stockout()
	return reported
}

// leads reports whether the option comes first whatever the request prefers.
func (o *option) leads() bool {
	taken := o.of.Memory.Taken
	if slot := o.of.slot(); slot != nil && o.firm() && !o.own && !o.start.Equal(slot.StartTime) {
		return false
	}
	// What could not be checked is not given up for that.
	stands := o.viable() || o.standing.Verdict == plan.Unknown && o.of.slot() == nil
	return o.own || taken != nil && stands && o.choice().Is(taken.Choice)
}

// slot is the job's place in a schedule, or nil.
func (k knowledge) slot() *plan.Slot { return lo.FromPtr(k.Memory.Taken).Slot }

// allotted is the most of a reservation that the job may take: all of it, but in a schedule.
func (k knowledge) allotted(held plan.Held) int {
	if slot := k.slot(); slot != nil {
		use, _ := slot.Of(held.Resource())
		return int(use.Amount)
	}
	return held.Total
}

// stockout returns the report that counts against the option: one of its path and
// zone, for as many of its machine or fewer.
func (o *option) stockout() (plan.Stockout, bool) {
	shape := o.shape()
	return lo.Find(o.of.Memory.Stockouts, func(s plan.Stockout) bool {
		return s.Path == o.path && s.Zone == o.zone && s.Shape.MachineType == shape.MachineType && s.Shape.AcceleratorType == shape.AcceleratorType && s.Shape.Nodes <= shape.Nodes
	})
}

// record is how the option has fared in this project, or nil.
func (o *option) record() *plan.Record {
	if i := slices.IndexFunc(o.of.Memory.Records, func(r plan.Record) bool { return r.Is(o.choice()) }); i >= 0 {
		return &o.of.Memory.Records[i]
	}
	return nil
}

// likelyWait is Google's estimate, or the project's own record where that is worse.
func (o *option) likelyWait() time.Duration {
	if r := o.record(); r != nil && r.Waits >= plan.LeastOutcomes {
		return max(o.wait, time.Duration(r.RealWaitSeconds)*time.Second)
	}
	return o.wait
}

// recentStockouts says why a zone ranks last.
func (f *finder) recentStockouts(ranked []*option) {
	for _, o := range lo.UniqBy(ranked, func(o *option) string { return string(o.path) + o.zone }) {
		if s, reported := o.stockout(); reported && o.Verdict != plan.Blocked {
			f.press(plan.RuleRecentStockout, plan.Warning, nil, describeStockout(s))
		}
	}
}

func describeStockout(s plan.Stockout) string {
	return fmt.Sprintf("%s in %s was reported stocked out of %s at %s, so it ranks last until %s.",
		s.Path.Title(), s.Zone, s.Shape.Title(), times.Format(s.At), times.Format(s.At.Add(plan.StockoutLasts)))
}
