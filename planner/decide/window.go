package decide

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

func (a *assessment) bestWindow() plan.Window { return plan.BestWindow(a.spec.Shape, a.windows) }

func (a *assessment) judgeWindow(w plan.Window) *option {
	var rank string
	if w.Rank == 1 && len(a.windows) > 1 {
		rank = " It ranks first: " + plan.WhyFirst(a.windows)
	}
	supply := plan.Judge(plan.Viable, plan.ReasonWindow, "Calendar mode has a window in %s from %s; book it by %s.%s", w.Zone, times.Format(w.StartTime), times.Format(w.BookBy), rank)
	supply.Evidence = w.Evidence
	o := &option{path: catalog.Calendar, zone: w.Zone, Judgement: supply, supply: supply, quota: w.Quota, start: w.StartTime, actBy: w.BookBy, cost: w.Cost}
	switch {
	case w.Quota.Status == plan.Fits:
	case a.spec.Shape.AcceleratorType == "":
		o.Judgement = weigh(supply, judgeQuota(w.Quota, nil, w.Region, "A booking of CPU machines needs CPU quota. "))
	case w.Quota.Status == plan.Short:
		o.Reasons = append(o.Reasons, plan.Reason{Code: plan.ReasonQuotaNotNeeded,
			Message: describeShortfall(w.Quota, w.Region) + " A booking needs no GPU or TPU quota, so the window stands."})
	}
	return o
}

func (a *assessment) zonesWith(status plan.ZoneStatus) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(a.zoneStatuses)), func(zone string) bool { return a.zoneStatuses[zone] != status })
}

// judgeNoWindow gives a reason for each status, the most hopeful first.
func (a *assessment) judgeNoWindow() plan.Judgement {
	var all []plan.Judgement
	for _, r := range a.regions {
		if zones := catalog.ZonesIn(r.name, a.zonesWith(plan.StatusUnknown)); len(zones) > 0 {
			failure := cmp.Or(r.Calendar.Found.Zones[zones[0]].Failure, &evidence.Failure{Cause: evidence.CauseIncomplete})
			all = append(all, plan.Judge(plan.Unknown, plan.ReasonFailed(failure), "Calendar mode could not be checked in %s. %s", list(zones), a.zoneDetails[zones[0]]))
		}
	}
	if zones := a.zonesWith(plan.NoCapacity); len(zones) > 0 {
		all = append(all, plan.Judge(plan.Unlikely, plan.ReasonNoCapacity, "Calendar mode has no free window before the deadline in %s.", list(zones)))
	}
	if zones := a.zonesWith(plan.TooSoonToBook); len(zones) > 0 && a.earliestWindow().After(a.spec.MustStartBy()) {
		finish := a.earliestWindow().Add(a.spec.Duration)
		all = append(all, plan.Judge(plan.Blocked, plan.ReasonTooSoonToBook,
			"A booking needs %d hours' notice, and half an hour to act, so the earliest finish is %s, %s hours from now and after the deadline.",
			a.calendar.NoticeHours, times.Format(finish), fmt.Sprintf("%.6g", finish.Sub(a.Now).Hours())))
	} else if len(zones) > 0 {
		all = append(all, plan.Judge(plan.Unknown, plan.ReasonTooSoonToBook, "In %s, Google named only a window that is too soon to book.", list(zones)))
	}
	if zones := a.zonesWith(plan.ConditionsNotMet); len(zones) > 0 {
		all = append(all, plan.Judge(plan.Blocked, plan.ReasonConditionsNotMet, "No window meets the conditions in %s. %s", list(zones), a.zoneDetails[zones[0]]))
	}
	if zones := a.zonesWith(plan.NotSupported); len(zones) > 0 {
		all = append(all, plan.Judge(plan.NotOffered, plan.ReasonNotOffered, "Calendar mode does not sell this shape in %s.", list(zones)))
	}
	slices.SortStableFunc(all, func(a, b plan.Judgement) int { return a.Verdict.Compare(b.Verdict) })
	j := all[0]
	for _, other := range all[1:] {
		j.Reasons = append(j.Reasons, other.Reasons...)
	}
	return j
}
