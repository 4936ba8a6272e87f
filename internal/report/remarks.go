package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/plan"
)

// risk says what a try leaves open, and what settling it now would cost more.
func risk(p *plan.Plan) string {
	r := p.Recommendation
	if p.Kind != plan.Job || !p.Viable() || len(p.Options) == 0 || p.Options[0].Firm {
		return ""
	}
	text := "It has no fallback."
	switch f := r.Fallback; {
	case f == nil:
	case f.Path == catalog.Calendar:
		text = "The window is not held, so it may be gone by then."
	case f.Firm:
		text = "Other workloads can take the reservation meanwhile."
	default:
		text = "The fallback is only a try too."
	}
	windows := lo.Filter(p.Options, func(o plan.Option, _ int) bool { return o.Path == catalog.Calendar && o.Verdict == plan.Viable })
	window := lo.FindOrElse(windows, lo.FirstOrEmpty(windows), func(o plan.Option) bool { return o.Region() == r.Region })
	if window.Cost.Known() && r.Cost.Known() && window.Cost.Total > r.Cost.Total {
		text += fmt.Sprintf(" Booking a window in %s now costs %s more.", window.Zone, (window.Cost.Total - r.Cost.Total).Rounded())
	}
	return text
}

// cheaper names, for each path, the first option that costs clearly less, with
// what kept it back. One that has no hope of serving is left out.
func cheaper(p *plan.Plan, than *plan.Cost) []string {
	worthIt := lo.Filter(lo.CoalesceSliceOrEmpty(p.Options, viableRegions(p)), func(o plan.Option, _ int) bool {
		hopeful := o.Obstacle == nil || hindrance(o) != ""
		if stoppedBy(o, plan.ReasonNotInterruptible) {
			hopeful = plan.SameShape(o.Shape, p.Shape) && regionOf(p, o).Verdict == plan.Viable && regionOf(p, o).Zones[0].Zone == o.Zone
		}
		told := o.Path == catalog.FlexStart && lo.FromPtr(p.Recommendation).QueueFirst != nil
		return hopeful && !told && than.Known() && o.Cost.Known() && o.Cost.Total < than.Total/20*19
	})
	return lo.Map(lo.UniqBy(worthIt, func(o plan.Option) catalog.Path { return o.Path }), func(o plan.Option, _ int) string {
		text := fmt.Sprintf("%s in %s%s at %s%s", o.Path.Title(), o.Zone, forShape(p, o.Shape), o.Cost.Amount(), cmp.Or(hindrance(o), catch(o)))
		if scoresLow(o.Obtainability) {
			text += ", and Google scores it only " + plan.DescribeScore(*o.Obtainability)
		}
		return text
	})
}

// hindrance is an obstacle that someone might put up with, as the end of a sentence.
func hindrance(o plan.Option) string {
	if canOnlyQueue(o) {
		return ", where you can queue, but with no estimate of the wait"
	}
	return map[plan.ReasonCode]string{
		plan.ReasonNoWayBack:        ", but with no way back if it does not start",
		plan.ReasonCloseCall:        ", but with next to no time to spare",
		plan.ReasonNotInterruptible: ", if the job survives preemption",
	}[lo.FromPtr(o.Obstacle).Code]
}

// catch is what any try leaves open, even with nothing in its way.
func catch(o plan.Option) string {
	switch {
	case o.Path.Traits().Preempted:
		return ", but it can be preempted"
	case o.Path == catalog.FlexStart:
		return ", but its start is only an estimate"
	case o.Path == catalog.OnDemand:
		return ", but its capacity is unverified"
	}
	return ""
}

// viableRegions stand in for the options that a plan of planner version 1 lacks.
func viableRegions(p *plan.Plan) (options []plan.Option) {
	for _, path := range plan.Provisioning {
		for _, r := range p.Paths.Of(path).Regions {
			if r.Verdict == plan.Viable && (!path.Traits().Preempted || p.Request.Interruptible) {
				options = append(options, plan.Option{Shape: p.Shape, Path: path, Zone: r.Zones[0].Zone, Cost: r.Cost, Obtainability: r.Zones[0].Obtainability})
			}
		}
	}
	return options
}

// onSpot gives Spot's expected cost, and the rate of interruption at which it stops paying.
func onSpot(p *plan.Plan) string {
	spot := p.Interruptions
	if spot == nil {
		return ""
	}
	span := func(hours float64) string { return Roughly(time.Duration(hours * float64(time.Hour))) }
	assumed := "Allowing a quarter more time for interruptions"
	if spot.EveryHours > 0 {
		assumed = "Interrupted every " + span(spot.EveryHours)
	}
	if spot.ExpectedHours == 0 {
		return "Interrupted that often, the job would never end."
	}
	text := fmt.Sprintf("%s, it takes %s in %s%s", assumed, span(spot.ExpectedHours), spot.Zone, forShape(p, spot.Shape))
	if spot.Expected > 0 {
		text += fmt.Sprintf(": %s, against %s with none", spot.Expected.Rounded(), spot.Uninterrupted.Rounded())
	}
	switch {
	case spot.Rival == "":
		return text + "."
	case spot.BreakEvenHours == 0:
		return fmt.Sprintf("%s. It is never cheaper than %s.", text, spot.Rival.Title())
	}
	return fmt.Sprintf("%s. It breaks even with %s at an interruption every %s.", text, spot.Rival.Title(), span(spot.BreakEvenHours))
}

func unread(gaps []string) string {
	if len(gaps) == 0 {
		return ""
	}
	return "Could not check " + strings.Join(gaps, "; ") + ". A better choice may be there."
}

// pressing are the findings that touch the answer. A plan of planner version 1
// marks none, so its errors stand in.
func pressing(p *plan.Plan) []plan.Finding {
	return slices.DeleteFunc(slices.Clone(p.Findings), func(f plan.Finding) bool { return !f.Pressing && (p.Complete != nil || f.Severity != plan.Error) })
}
