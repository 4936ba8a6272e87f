package decide

import (
	"fmt"
	"slices"
	"sort"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/plan"
)

// blocked lists a path's options that only quota blocks, the best first.
func (a *assessment) blocked(path catalog.Path) []*option {
	return lo.Filter(a.options[path], func(o *option, _ int) bool {
		return o.Verdict == plan.Blocked && o.supply.Verdict != plan.Blocked && o.quota.Status == plan.Short
	})
}

// shortfalls lists where quota blocks a path that buys nodes. A request that a
// reservation covers is short of nothing.
func (a *assessment) shortfalls(path catalog.Path) []*option {
	if a.viable(catalog.Reservation) || path == catalog.Reservation {
		return nil
	}
	return a.blocked(path)
}

// largestFit is the most nodes, in a size that exists, for which every quota
// of an option is known to fit.
func (a *assessment) largestFit(o *option) int {
	r, shape := a.regionOf(o.zone), a.spec.Shape
	credit, _ := a.credit(r, o.path)
	nodes := sort.Search(shape.Nodes, func(n int) bool {
		var q plan.Quota
		if a.drawsOnHardware(o.path) {
			q, _ = r.quota.judge(shape.Machine, max(n+1-credit, 0), o.path)
		}
		q, _ = a.withNodes(r, catalog.NewShape(shape.Machine, n+1), q, nil)
		return q.Status == plan.Short || q.Status == plan.QuotaUnknown
	})
	if smaller, ok := shape.Resize(nodes); ok {
		return smaller.Nodes
	}
	return 0
}

// quotaIncreases gives, for each path that is short of quota, the increase that would
// free its best option. It gives none where the supply is poor, since quota
// would not bring capacity. Each names its shape, if that is one of several.
func (a *assessment) quotaIncreases(ofSeveral bool) []plan.Alternative {
	found := []plan.Alternative{}
	for _, path := range a.preference() {
		if a.viable(path) || a.viable(catalog.Reservation) {
			continue
		}
		short := func(o *option) bool {
			return o.supply.Verdict.Compare(plan.Unlikely) < 0 && slices.ContainsFunc(o.quota.All(), func(q plan.Quota) bool { return q.AskFor > 0 })
		}
		if o, ok := lo.Find(a.options[path], short); ok {
			found = append(found, o.quotaIncrease(ofSeveral))
		}
	}
	return found
}

// quotaIncrease raises every short quota. The verdict that follows is that of
// the supply, but no better than unknown while a quota or its usage is unknown.
func (o *option) quotaIncrease(ofSeveral bool) plan.Alternative {
	var raises []string
	certain := true
	for _, q := range o.quota.All() {
		switch {
		case q.AskFor > 0 && q.Usage != nil:
			raises = append(raises, fmt.Sprintf("%s to %d", q.Metric, q.AskFor))
		case q.AskFor > 0:
			raises, certain = append(raises, fmt.Sprintf("%s to at least %d", q.Metric, q.AskFor)), false
		case q.Status == plan.QuotaUnknown:
			certain = false
		}
	}
	what := o.path.Title()
	if ofSeveral {
		what = o.shape().Title() + " on " + what
	}
	increase := o.alternative(plan.QuotaIncrease, fmt.Sprintf("Raise %s, for %s in %s.", list(raises), what, o.region()), o.supply)
	increase.Shape, increase.Quota = lo.Ternary(ofSeveral, increase.Shape, nil), &o.quota
	increase.Infrastructure = &plan.Infrastructure{Project: o.of.spec.Project, Quotas: o.quotaRequests(func(plan.Quota) bool { return true })}
	if increase.Verdict = o.supply.Verdict; increase.Verdict == plan.Viable && !certain {
		increase.Verdict = plan.Unknown
	}
	return increase
}
