package simulator

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/times"
)

const allocationUsage = "serviceruntime.googleapis.com/quota/allocation/usage"

// The age of the newest point. Family quotas are sampled each minute, the
// others hours apart.
const (
	familyPointAge     = 2 * Minute
	allocationPointAge = 3 * Hour
)

// series is the usage of one pool in one place.
type series struct {
	metricType, resourceType     string
	metricLabels, resourceLabels map[string]string
	age                          Duration
	usage                        int
}

func listTimeSeries(r *request) (object, *refusal) {
	filter, refused := readFilter(r.query.Get("filter"))
	if refused != nil {
		return nil, refused
	}
	end, endErr := time.Parse(time.RFC3339, r.query.Get("interval.endTime"))
	start, startErr := time.Parse(time.RFC3339, cmp.Or(r.query.Get("interval.startTime"), r.query.Get("interval.endTime")))
	if endErr != nil || startErr != nil || start.After(end) {
		return nil, invalid("The interval needs an end time, and a start time that is not after it.")
	}
	if aligner := r.query.Get("aggregation.perSeriesAligner"); aligner != "" && aligner != "ALIGN_NONE" && !r.query.Has("aggregation.alignmentPeriod") {
		return nil, invalid("Field aggregation.alignmentPeriod had an invalid value: an aligner needs a period.")
	}
	all := r.reservationSeries(filter, start, end)
	for _, project := range r.monitored() {
		for _, s := range lo.FlatMap(r.world.pools, func(pool catalog.Pool, _ int) []series { return r.usage(project, pool) }) {
			at := (-s.age).after(end).Truncate(time.Minute)
			if s.matches(filter) && at.After(start) {
				all = append(all, s.render(at))
			}
		}
	}
	const pageSize = 100_000
	list, token, refused := page(r, all, "pageSize", pageSize)
	return object{}.with(len(list) > 0, "timeSeries", list).with(token != "", "nextPageToken", token), refused
}

// readFilter understands equalities joined by AND.
func readFilter(filter string) (map[string]string, *refusal) {
	terms := map[string]string{}
	for term := range strings.SplitSeq(filter, " AND ") {
		key, quoted, _ := strings.Cut(term, "=")
		value, err := strconv.Unquote(strings.TrimSpace(quoted))
		if err != nil {
			return nil, invalid("Field filter had an invalid value of %q: could not parse it.", filter)
		}
		terms[strings.Replace(strings.TrimSpace(key), ".labels.", ".label.", 1)] = value
	}
	if terms["metric.type"] == "" {
		return nil, invalid("Field filter had an invalid value of %q: it must name one metric type.", filter)
	}
	return terms, nil
}

// usage lists a pool's series. Where it is unused it has none.
func (r *request) usage(project string, pool catalog.Pool) []series {
	var all []series
	locations := r.world.regionNames
	if isGlobal(pool.Metric) {
		locations = []string{"global"}
	}
	name := pool.Name()
	for _, location := range locations {
		quota, _ := r.world.quota(project, location, name, pool.Metric)
		if quota.Usage == 0 {
			continue
		}
		metric := quotaMetric(pool, cmp.Or(pool.ID, pool.RequestID))
		s := series{usage: quota.Usage, resourceLabels: map[string]string{"project_id": project, "location": location}}
		if pool.Dimension != "" {
			s.metricType, s.resourceType, s.age = "compute.googleapis.com/quota/"+metric+"/usage", "compute.googleapis.com/Location", familyPointAge
			s.metricLabels = map[string]string{"limit_name": pool.ID, pool.Dimension: pool.Family}
		} else {
			s.metricType, s.resourceType, s.age = allocationUsage, "consumer_quota", allocationPointAge
			s.metricLabels = map[string]string{"quota_metric": "compute.googleapis.com/" + metric}
			s.resourceLabels["service"] = "compute.googleapis.com"
		}
		all = append(all, s)
	}
	return all
}

func (s series) matches(filter map[string]string) bool {
	for key, want := range filter {
		got := map[string]string{"metric.type": s.metricType, "resource.type": s.resourceType, "project": s.resourceLabels["project_id"]}[key]
		if label, ok := strings.CutPrefix(key, "metric.label."); ok {
			got = s.metricLabels[label]
		} else if label, ok := strings.CutPrefix(key, "resource.label."); ok {
			got = s.resourceLabels[label]
		}
		if got != want {
			return false
		}
	}
	return true
}

func (s series) render(at time.Time) object {
	return object{
		"metric":     object{"type": s.metricType, "labels": s.metricLabels},
		"resource":   object{"type": s.resourceType, "labels": s.resourceLabels},
		"metricKind": "GAUGE", "valueType": "INT64",
		"points": []object{{
			"interval": object{"startTime": times.Format(at), "endTime": times.Format(at)},
			"value":    object{"int64Value": strconv.Itoa(s.usage)},
		}},
	}
}
