package decide

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"example.com/obtain/plan"
)

// judgeQuota turns a quota into a verdict. The preface starts its reason.
func judgeQuota(q plan.Quota, cited []string, region, preface string) plan.Judgement {
	var j plan.Judgement
	switch free, known := q.Headroom(); {
	case q.Status == plan.Short:
		j = plan.Judge(plan.Blocked, plan.ReasonQuotaShort, "%s%s", preface, describeShortfall(q, region))
	case q.Status == plan.QuotaUnknown && q.ShortBy > 0:
		j = plan.Judge(plan.Unknown, plan.ReasonAddressesShort, "%s%s %s", preface, describeShortfall(q, region), q.Failure.Error())
	case q.Status == plan.QuotaUnknown:
		j = plan.Judge(plan.Unknown, plan.ReasonFailed(q.Failure), "%sQuota is unknown in %s. %s", preface, region, q.Failure.Error())
	case known && !q.Unlimited && q.Needed > 0:
		j = plan.Judge(plan.Viable, plan.ReasonQuotaFits, "%sQuota fits in %s: %s has %d free, and %s needed.", preface, region, q.Metric, free, are(q.Needed))
	default:
		j = plan.Judge(plan.Viable, plan.ReasonQuotaFits, "%sQuota fits in %s.", preface, region)
	}
	j.Evidence = cited
	return j
}

func describeShortfall(q plan.Quota, region string) string {
	where := lo.Ternary(q.ProjectWide, "across the project", "in "+region)
	if q.Usage == nil {
		return fmt.Sprintf("%s is at least %d short %s: the limit is %d, and %s needed.", q.Metric, q.ShortBy, where, *q.Limit, are(q.Needed))
	}
	taken := fmt.Sprint(*q.Usage+min(q.Claimed, 0), " in use")
	if q.Claimed > 0 {
		taken += fmt.Sprint(" and ", q.Claimed, " claimed")
	}
	return fmt.Sprintf("%s is %d short %s: the limit is %d, with %s, and %s needed.", q.Metric, q.ShortBy, where, *q.Limit, taken, are(q.Needed))
}

// withCost follows a change with what the job would then cost, where that is known.
func withCost(change string, cost *plan.Cost) string {
	switch {
	case !cost.Known():
		return change
	case cost.Hourly == 0:
		return change + " It would take no new spend."
	}
	return change + " It would cost about " + cost.Amount() + "."
}

func are(n int64) string { return fmt.Sprint(n, lo.Ternary(n == 1, " is", " are")) }

func describeHeld(held []plan.Held) string {
	names := make([]string, len(held))
	for i, h := range held {
		names[i] = h.Name
		if h.Shared {
			names[i] += " (shared by " + h.Project + ")"
		}
	}
	if len(names) == 1 {
		return "reservation " + names[0]
	}
	return "reservations " + list(names)
}

// list names a few things, and counts the rest.
func list(names []string) string {
	const most = 8
	switch last := len(names) - 1; {
	case last <= 0:
		return strings.Join(names, "")
	case last > most:
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	default:
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
}

// cite joins lists of record ids, each once, in the records' own order. Ids
// differ only in their last number, so the shorter one is the earlier.
func cite(lists ...[]string) []string {
	all := append([]string{}, slices.Concat(lists...)...)
	slices.SortFunc(all, func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) })
	return slices.Compact(all)
}
