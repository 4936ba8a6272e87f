package planner

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
)

func (o *option) bestWindow() plan.Window { return plan.BestWindow(o.spec.Shape, o.windows) }

func (o *option) judgeWindow(w plan.Window) plan.Judgement {
	j := judgement(plan.Viable, "window", "Calendar mode has a window in %s from %s; book it by %s.", w.Zone, times.Format(w.StartTime), times.Format(w.BookBy))
	if j.Evidence = w.Evidence; w.Rank == 1 && len(o.windows) > 1 {
		j.Reasons[0].Message += " It ranks first: " + plan.WhyFirst(o.windows)
	}
	switch allowance := judgeQuota(w.Quota, w.Region); {
	case allowance.Verdict == plan.Viable:
	case o.spec.Shape.AcceleratorType == "":
		allowance.Reasons[0].Message = "A booking of CPU machines needs CPU quota. " + allowance.Reasons[0].Message
		j.Verdict, j.Reasons = allowance.Verdict, slices.Concat(allowance.Reasons, j.Reasons)
	case allowance.Verdict == plan.Blocked:
		j.Reasons = append(j.Reasons, plan.Reason{Code: "quota_not_needed", Message: describeShortfall(w.Quota, w.Region) + " A booking needs no GPU or TPU quota, so the window stands."})
	}
	return j
}

func (o *option) zonesWith(status plan.ZoneStatus) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(o.zoneStatuses)), func(zone string) bool { return o.zoneStatuses[zone] != status })
}

// judgeNoWindow gives a reason for each status, the most hopeful first.
func (o *option) judgeNoWindow() plan.Judgement {
	var all []plan.Judgement
	for _, r := range o.regions {
		if zones := catalog.ZonesIn(r.name, o.zonesWith(plan.StatusUnknown)); len(zones) > 0 {
			failure := cmp.Or(r.calendar.Found.Zones[zones[0]].Failure, &evidence.Failure{Cause: evidence.CauseIncomplete})
			all = append(all, judgement(plan.Unknown, plan.ReasonFailed(failure), "Calendar mode could not be checked in %s. %s", list(zones), o.zoneDetails[zones[0]]))
		}
	}
	if zones := o.zonesWith(plan.NoCapacity); len(zones) > 0 {
		all = append(all, judgement(plan.Unlikely, "no_capacity", "Calendar mode has no free window before the deadline in %s.", list(zones)))
	}
	if zones := o.zonesWith(plan.TooSoonToBook); len(zones) > 0 && o.earliestWindow().After(o.spec.MustStartBy()) {
		finish := o.earliestWindow().Add(o.spec.Duration)
		all = append(all, judgement(plan.Blocked, "too_soon_to_book",
			"A booking needs %d hours' notice, and half an hour to act, so the earliest finish is %s, %s hours from now and after the deadline.",
			o.calendar.NoticeHours, times.Format(finish), fmt.Sprintf("%.6g", finish.Sub(o.Now).Hours())))
	} else if len(zones) > 0 {
		all = append(all, judgement(plan.Unknown, "too_soon_to_book", "In %s, Google named only a window that is too soon to book.", list(zones)))
	}
	if zones := o.zonesWith(plan.ConditionsNotMet); len(zones) > 0 {
		all = append(all, judgement(plan.Blocked, "conditions_not_met", "No window meets the conditions in %s. %s", list(zones), o.zoneDetails[zones[0]]))
	}
	if zones := o.zonesWith(plan.NotSupported); len(zones) > 0 {
		all = append(all, judgement(plan.NotOffered, "not_offered", "Calendar mode does not sell this shape in %s.", list(zones)))
	}
	slices.SortStableFunc(all, func(a, b plan.Judgement) int { return a.Verdict.Compare(b.Verdict) })
	j := all[0]
	for _, other := range all[1:] {
		j.Reasons = append(j.Reasons, other.Reasons...)
	}
	return j
}
