package decide

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"example.com/obtain/catalog"
	"example.com/obtain/plan"
)

// judgeProvisioning judges On-Demand, Spot or Flex-Start in every region, and
// takes the best.
func (a *assessment) judgeProvisioning(path catalog.Path) plan.Path {
	if refusal := a.ruledOut(path); refusal != nil {
		return plan.Path{Judgement: *refusal, Regions: []plan.Region{}}
	}
	regions, options := make([]plan.Region, len(a.regions)), map[string]*option{}
	for i, r := range a.regions {
		regions[i], options[r.name] = a.judgeRegion(r, path)
	}
	slices.SortStableFunc(regions, func(a, b plan.Region) int {
		return cmp.Or(a.Verdict.Compare(b.Verdict), plan.CompareZones(a.Zones[0], b.Zones[0]),
			cmp.Compare(a.Quota.ShortBy, b.Quota.ShortBy), cmp.Compare(hourly(a.Cost), hourly(b.Cost)), plan.CompareHeadroom(a.Quota, b.Quota))
	})
	for _, r := range regions {
		a.offer(options[r.Region])
	}
	return plan.Path{Judgement: regions[0].Judgement, Cost: regions[0].Cost, Regions: regions}
}

// hourly is a cost for sorting, with an unknown one above all others.
func hourly(cost *plan.Cost) plan.Money {
	if !cost.Known() {
		return math.MaxInt64
	}
	return cost.Hourly
}

// judgeRegion judges a path in a region. The option is that of its best zone.
func (a *assessment) judgeRegion(r *region, path catalog.Path) (plan.Region, *option) {
	zones := a.zonesOf(r, path)
	quota, cited := a.quotaOf(r, path)
	supply := a.judgeSignal(r, path, zones[0])
	o := &option{path: path, zone: zones[0].Zone, Judgement: supply, supply: supply, quota: quota, actBy: a.spec.MustStartBy()}
	shown := plan.Region{Region: r.name, Judgement: supply, Quota: quota, Zones: zones}
	if model := r.model(path); model != nil {
		shown.Spread = model.Spread
	}
	if supply.Verdict == plan.NotOffered {
		return shown, o
	}

	o.Judgement, o.cost = weigh(supply, judgeQuota(quota, cited, r.name, "")), a.cost(r, path, a.spec.Duration)
	if _, o.held = a.credit(r, path); len(o.held) > 0 {
		o.Reasons = append(o.Reasons, plan.Reason{Code: plan.ReasonReservationCredit, Message: fmt.Sprintf(
			"Free slots in the project's own %s lower the quota needed in %s.", describeHeld(o.held), o.held[0].Zone)})
	}
	if o.Verdict == plan.Viable {
		wait, _ := zones[0].Wait()
		o.start, o.actBy = a.spec.Earliest().Add(wait), o.actBy.Add(-wait)
	}
	shown.Judgement, shown.Cost = o.Judgement, o.cost
	if path == catalog.Spot && r.History != nil && r.History.Failure == nil {
		shown.History = new(r.History.Found)
		shown.History.Evidence = []string{r.History.ID}
	}
	return shown, o
}

// quotaOf judges a path's quota in a region, and cites the records behind it.
func (a *assessment) quotaOf(r *region, path catalog.Path) (plan.Quota, []string) {
	nodes, credited := a.credit(r, path)
	q, cited := r.quota.judge(a.spec.Shape.Machine, a.spec.Shape.Nodes-nodes, path)
	for _, held := range credited {
		cited = append(cited, held.Evidence...)
	}
	return q, cited
}
