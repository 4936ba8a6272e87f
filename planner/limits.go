package planner

import (
	"fmt"
	"slices"
	"strconv"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
)

func judgement(verdict plan.Verdict, code plan.ReasonCode, format string, args ...any) plan.Judgement {
	return plan.Judgement{Verdict: verdict, Reasons: []plan.Reason{{Code: code, Message: fmt.Sprintf(format, args...)}}, Evidence: []string{}}
}

// ruledOut returns the judgement of a path that needs no probe to refuse: the
// request excludes it, Google does not sell it, or one of its limits is broken.
func (o *option) ruledOut(path catalog.Path) *plan.Judgement {
	spec, shape := o.spec, o.spec.Shape
	switch {
	case !shape.Offers(path):
		return new(judgement(plan.NotOffered, "not_offered", "%s is not offered for %s.", path.Title(), shape.MachineType))
	case !spec.Allows(path):
		return new(judgement(plan.Blocked, "not_allowed", "The request's allowedPaths leave %s out.", path.Title()))
	case len(o.zones) == 0 && len(o.ExcludedZones) > 0:
		return new(judgement(plan.Blocked, "stocked_out", "Every allowed zone has been reported stocked out."))
	case len(o.zones) == 0:
		return new(judgement(plan.NotOffered, "not_offered", "Google lists %s in none of the project's ordinary zones.", shape.MachineType))
	case path == catalog.FlexStart && spec.Duration > catalog.FlexMaxRun:
		return new(judgement(plan.Blocked, "too_long", "Flex-Start runs for at most %s, and the request is for %s.",
			times.FormatDuration(catalog.FlexMaxRun), times.FormatDuration(spec.Duration)))
	case path == catalog.Calendar:
		return o.beyondCalendar()
	}
	return nil
}

func (o *option) beyondCalendar() *plan.Judgement {
	shape, limits := o.spec.Shape, o.spec.Shape.CalendarLimits()
	switch {
	case o.reservedDays() > catalog.CalendarMaxDays:
		return new(judgement(plan.Blocked, "too_long", "Calendar mode reserves at most %d days, and the job needs %d.", catalog.CalendarMaxDays, o.reservedDays()))
	case limits.ChipSizes != nil && !slices.Contains(limits.ChipSizes, shape.AcceleratorCount):
		return new(judgement(plan.Blocked, "size_not_sold", "Calendar mode does not sell %d chips at once; the nearest is %s.",
			shape.AcceleratorCount, catalog.Either(catalog.Neighbours(limits.ChipSizes, shape.AcceleratorCount), strconv.Itoa)))
	case limits.MaxNodes > 0 && shape.Nodes > limits.MaxNodes:
		return new(judgement(plan.Blocked, "size_not_sold", "Calendar mode sells at most %d VMs at once, and the job needs %d.", limits.MaxNodes, shape.Nodes))
	case o.spec.Earliest().After(o.Now.Add(limits.Horizon)):
		return new(judgement(plan.Unknown, "beyond_horizon", "Google shows availability only %s ahead; plan again after %s.",
			times.FormatDuration(limits.Horizon), times.Format(o.spec.Earliest().Add(-limits.Horizon))))
	}
	return nil
}
