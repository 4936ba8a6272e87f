package quota

import (
	"slices"

	"github.com/samber/lo"
	"github.com/tidwall/gjson"

	"example.com/obtain/catalog"
)

// trimRegions keeps the rows of some pools. It also drops a row of zeros where that says no more than
// its absence, which is for a pool that Cloud Quotas is not asked about. Most rows are of that kind.
func trimRegions(reply []byte, pools []catalog.Pool) []byte {
	var lists []gjson.Result
	for _, region := range gjson.GetBytes(reply, "items").ForEach {
		lists = append(lists, region.Get("quotas"))
	}
	byMetric := lo.KeyBy(pools, func(pool catalog.Pool) string { return pool.Metric })
	zero := func(n gjson.Result) bool { return n.Type == gjson.Number && n.Num == 0 }
	return without(reply, lists, func(row gjson.Result) bool {
		metric := row.Get("metric")
		pool, wanted := byMetric[metric.Str]
		return metric.Type == gjson.String && (!wanted || pool.ID == "" && zero(row.Get("limit")) && zero(row.Get("usage")))
	})
}

// trimQuotaInfos keeps the quotas of some pools.
func trimQuotaInfos(reply []byte, pools []catalog.Pool) []byte {
	return without(reply, []gjson.Result{gjson.GetBytes(reply, "quotaInfos")}, func(info gjson.Result) bool {
		id := info.Get("quotaId")
		return id.Type == gjson.String && !slices.ContainsFunc(pools, func(pool catalog.Pool) bool { return pool.ID == id.Str })
	})
}

// without drops the unwanted entries of some lists in a reply. Google cannot filter quotas,
// and decoding the thousands that a project has would be most of an inventory's time and
// memory. Whatever is not of the expected form must stay, for the library to judge.
func without(reply []byte, lists []gjson.Result, unwanted func(entry gjson.Result) bool) (trimmed []byte) {
	copied := 0
	for _, list := range lists {
		if !list.IsArray() {
			continue
		}
		trimmed = append(append(trimmed, reply[copied:list.Index]...), '[')
		separator := ""
		for _, entry := range list.ForEach {
			if !unwanted(entry) {
				trimmed, separator = append(append(trimmed, separator...), entry.Raw...), ","
			}
		}
		trimmed, copied = append(trimmed, ']'), list.Index+len(list.Raw)
	}
	return append(trimmed, reply[copied:]...)
}
