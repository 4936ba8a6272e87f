package lint

import (
	"slices"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/computeclass/design"
	"example.com/obtain/plan"
)

// Google's answer counts all the project's reservations. This file narrows it to
// those that a priority can consume.

// withdrawCredit judges the quota again, for all the nodes, if the answer took
// off reserved nodes that the priority would not consume.
func (pr *probe) withdrawCredit() {
	isCredit := func(r plan.Reason) bool { return r.Code == plan.ReasonReservationCredit }
	outOfReach := func(held plan.Held) bool { return held.Usable && !pr.consumes(held) }
	v := &pr.verdict
	if !slices.ContainsFunc(v.Reasons, isCredit) || !slices.ContainsFunc(pr.answer.Reservations, outOfReach) {
		return
	}
	v.Reasons = slices.DeleteFunc(slices.Clone(v.Reasons), isCredit)
	quotas := v.Quota.All()
	for i, q := range quotas {
		needed := int64(pr.Shape.Nodes * perNode(pr.Shape, q))
		if needed == q.Needed {
			continue
		}
		q.Needed, q.Command = needed, ""
		switch headroom, known := q.Headroom(); {
		case !known && q.Status != plan.Short:
			q.Status = plan.QuotaUnknown
		case known && q.Needed > headroom:
			q.Status, q.ShortBy, q.AskFor = plan.Short, q.Needed-headroom, *q.Usage+q.Needed
		}
		quotas[i] = q
	}
	slices.SortStableFunc(quotas, func(a, b plan.Quota) int { return b.Status.Compare(a.Status) })
	v.Quota = new(quotas[0])
	v.Quota.Others = quotas[1:]
	const why = "The priority does not consume the project's reservations, and without them %s."
	var worse plan.Judgement
	switch {
	case v.Quota.Status == plan.Short:
		worse = plan.Judge(plan.Blocked, plan.ReasonReservationRoom, why, "quota is short")
	case slices.ContainsFunc(quotas, func(q plan.Quota) bool { return q.Status == plan.QuotaUnknown }):
		worse = plan.Judge(plan.Unknown, plan.ReasonReservationRoom, why, "its quota is unknown")
	default:
		return
	}
	if worse.Verdict.Compare(v.Verdict) >= 0 {
		v.Verdict, v.Reasons = worse.Verdict, worse.Reasons
	}
}

// perNode is what one node takes of a quota, and at least 1.
func perNode(shape catalog.Shape, q plan.Quota) int {
	for _, draw := range shape.Draws() {
		if draw.Unit == q.Unit {
			return draw.PerNode
		}
	}
	// Disks, instances and addresses count every node, reserved or not.
	return max(int(q.Needed)/shape.Nodes, 1)
}

// reserved judges the reservations that the priority can consume.
func (pr *probe) reserved() plan.Judgement {
	free := 0
	for _, held := range pr.answer.Reservations {
		if !held.Usable || !held.StartTime.IsZero() || !pr.consumes(held) {
			continue
		}
		if held.Unit == "chips" {
			held.Free /= max(pr.Shape.AcceleratorsPerNode, 1)
		}
		free += held.Free
	}
	shared := slices.ContainsFunc(pr.Reservations.Specific, func(r computeclass.Reservation) bool { return r.Project != "" })
	verdict, doubt := plan.Blocked, ""
	switch {
	case free >= pr.Shape.Nodes:
		verdict = plan.Viable
	case pr.answer.Reservation.Verdict == plan.Unknown:
		return pr.answer.Reservation
	case shared || len(pr.machines) > 1:
		verdict, doubt = plan.Unknown, " They may hold another of its machine types, or be in a project that was not read."
	}
	j := plan.Judge(verdict, plan.ReasonReservationRoom, "Its reservations have %s of %s free, and %d needed.%s",
		catalog.Count(free, "nodes"), pr.Shape.MachineType, pr.Shape.Nodes, doubt)
	j.Evidence = append(j.Evidence, pr.answer.Reservation.Evidence...)
	return j
}

func (pr *probe) consumes(held plan.Held) bool {
	inReach := slices.Contains(pr.Locations, held.Zone) || slices.Contains(pr.Locations, catalog.RegionOf(held.Zone))
	return inReach && design.Consumes(pr.Priority, held, pr.Shape)
}
