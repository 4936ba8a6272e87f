package planner

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"example.com/obtain/advice"
	"example.com/obtain/catalog"
	"example.com/obtain/plan"
)

// judgePath judges one provisioning path in every region, and takes the best.
func (o *option) judgePath(path catalog.Path) plan.Path {
	if refusal := o.ruledOut(path); refusal != nil {
		return plan.Path{Judgement: *refusal, Regions: []plan.Region{}}
	}
	regions := make([]plan.Region, len(o.regions))
	for i, r := range o.regions {
		regions[i] = o.judgeRegion(r, path)
	}
	slices.SortStableFunc(regions, func(a, b plan.Region) int {
		return cmp.Or(a.Verdict.Compare(b.Verdict), advice.CompareZones(a.Zones[0], b.Zones[0]),
			cmp.Compare(a.Quota.ShortBy, b.Quota.ShortBy), cmp.Compare(hourly(a.Cost), hourly(b.Cost)), plan.CompareHeadroom(a.Quota, b.Quota))
	})
	return plan.Path{Judgement: regions[0].Judgement, Cost: regions[0].Cost, Regions: regions}
}

// hourly is a cost for sorting, with an unknown one above all others.
func hourly(cost *plan.Cost) plan.Money {
	if !cost.Known() {
		return math.MaxInt64
	}
	return cost.Hourly
}

// judgeRegion keeps quota and capacity apart, and gives the worse verdict.
func (o *option) judgeRegion(r *region, path catalog.Path) plan.Region {
	judged := plan.Region{Region: r.name, Zones: o.zonesOf(r, path)}
	if model := r.model(path); model != nil {
		judged.Spread = model.Spread
	}
	q, cited := o.quotaOf(r, path)
	signal, allowance := o.judgeSignal(r, path, judged), judgeQuota(q, r.name)
	judged.Quota, judged.Judgement = q, signal
	if signal.Verdict == plan.NotOffered {
		return judged
	}
	if allowance.Verdict.Compare(signal.Verdict) > 0 {
		judged.Verdict, judged.Reasons = allowance.Verdict, slices.Concat(allowance.Reasons, signal.Reasons)
	} else {
		judged.Reasons = slices.Concat(signal.Reasons, allowance.Reasons)
	}
	judged.Evidence = ids(signal.Evidence, cited)
	if _, credited := o.credit(r, path); len(credited) > 0 {
		judged.Reasons = append(judged.Reasons, plan.Reason{Code: "reservation_credit", Message: fmt.Sprintf(
			"Free slots in the project's own %s lower the quota needed in %s.", describeHeld(credited), credited[0].Zone)})
	}
	judged.Cost = o.cost(r, path, o.spec.Duration)
	if path == catalog.Spot && r.history != nil && r.history.Failure == nil {
		history := r.history.Found
		history.Evidence = []string{r.history.ID}
		judged.History = &history
	}
	return judged
}

// quotaOf judges a path's quota in a region, and cites the records behind it.
func (o *option) quotaOf(r *region, path catalog.Path) (plan.Quota, []string) {
	nodes, credited := o.credit(r, path)
	q, cited := r.book.Judge(o.spec.Shape.Machine, o.spec.Shape.Nodes-nodes, path)
	for _, held := range credited {
		cited = append(cited, held.Evidence...)
	}
	return q, cited
}

func judgeQuota(q plan.Quota, region string) plan.Judgement {
	switch q.Status {
	case plan.Short:
		return judgement(plan.Blocked, "quota_short", "%s", describeShortfall(q, region))
	case plan.QuotaUnknown:
		return judgement(plan.Unknown, plan.ReasonFailed(q.Failure), "Quota is unknown in %s. %s", region, q.Failure.Error())
	}
	if free, known := q.Headroom(); known && !q.Unlimited && q.Needed > 0 {
		return judgement(plan.Viable, "quota_fits", "Quota fits in %s: %s has %d free, and %d are needed.", region, q.Metric, free, q.Needed)
	}
	return judgement(plan.Viable, "quota_fits", "Quota fits in %s.", region)
}

func describeShortfall(q plan.Quota, region string) string {
	where := "in " + region
	if q.ProjectWide {
		where = "across the project"
	}
	if q.Usage == nil {
		return fmt.Sprintf("%s is at least %d short %s: the limit is %d, and %d are needed.", q.Metric, q.ShortBy, where, *q.Limit, q.Needed)
	}
	return fmt.Sprintf("%s is %d short %s: the limit is %d, with %d in use, and %d are needed.", q.Metric, q.ShortBy, where, *q.Limit, *q.Usage, q.Needed)
}
