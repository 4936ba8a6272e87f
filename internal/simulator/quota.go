package simulator

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
)

func isGlobal(metric string) bool { return strings.HasSuffix(metric, "_ALL_REGIONS") }

func getRegion(r *request) (object, *refusal) {
	zones := lo.Map(r.world.regions[r.Region], func(zone string, _ int) string { return r.link("/zones/" + zone) })
	region := r.resource("region", r.Region, "/regions/"+r.Region).and(object{"description": r.Region, "status": "UP", "zones": zones})
	if r.Fault == QuotaWarning {
		region["quotaStatusWarning"] = object{"code": "QUOTA_INFO_UNAVAILABLE", "message": "Quota information is not available to client requests."}
	} else {
		region["quotas"] = append(r.quotaRows(), rowOf("LOCAL_SSD_TOTAL_GB", Quota{Limit: Unlimited}))
	}
	return region, nil
}

func getProject(r *request) (object, *refusal) {
	project := r.resource("project", r.Project, "")
	project["quotas"] = append(r.quotaRows(), rowOf("NETWORKS", Quota{Limit: 15, Usage: 1}))
	return project, nil
}

// quotaRows lists the quotas of the request's region or, without one, of its
// project. A regional pool that predates Cloud Quotas always has a row. Any
// other has one only if the scenario sets it under its metric's name, and
// Hyperdisk never does.
func (r *request) quotaRows() []quotaRow {
	var rows []quotaRow
	for _, pool := range r.world.pools {
		if pool.Metric == "" || isGlobal(pool.Metric) != (r.Region == "") {
			continue
		}
		quota, _ := r.quota(pool, r.Region)
		alwaysListed, setByMetric := pool.ID == "" && r.Region != "", quota.Pool == pool.Metric && pool != catalog.DiskPool("hyperdisk-balanced")
		if (alwaysListed || setByMetric) && !quota.NoRow {
			rows = append(rows, rowOf(pool.Metric, quota))
		}
	}
	return rows
}

func (r *request) quota(pool catalog.Pool, region string) (Quota, bool) {
	quota, set := r.world.quota(r.Project, region, pool.Name(), pool.Metric)
	if !set && slices.Contains(catalog.NodePools(), pool) {
		quota.Limit = Unlimited
	}
	return quota, set
}

// quotaRow is no object, since an organization has them by the hundred thousand.
type quotaRow struct {
	Limit  float64 `json:"limit"`
	Metric string  `json:"metric"`
	Usage  int     `json:"usage"`
}

func rowOf(metric string, quota Quota) quotaRow {
	return quotaRow{Metric: metric, Limit: lo.Ternary(quota.Limit == Unlimited, math.MaxInt64, float64(quota.Limit)), Usage: quota.Usage}
}

// quotaMetric is the metric of one of a pool's Cloud Quotas ids, less its service.
func quotaMetric(pool catalog.Pool, id string) string {
	stem, _, _ := strings.Cut(id, "-per-project")
	return cmp.Or(pool.Measure, strings.ToLower(strings.ReplaceAll(stem, "-", "_")))
}

func getQuotaInfo(r *request) (object, *refusal) {
	name := "projects/" + ProjectNumber(r.Project) + "/locations/global/services/compute.googleapis.com/quotaInfos/" + r.name
	var rows []object
	var metric string
	dimensions := []string{"region"}
	for _, pool := range r.world.pools {
		if pool.ID != r.name && pool.RequestID != r.name {
			continue
		}
		metric = quotaMetric(pool, r.name)
		switch {
		case pool.ID == r.name && pool.Dimension != "":
			dimensions = []string{"region", pool.Dimension}
			rows = append(rows, r.limitRows(pool, object{pool.Dimension: pool.Family})...)
		case !isGlobal(pool.Metric):
			rows = r.limitRows(pool, object{})
		default:
			quota, capped := r.quota(pool, "")
			dimensions, rows = nil, []object{limitRow(nil, lo.Ternary(capped, quota.Limit, Unlimited), "global")}
		}
	}
	if rows == nil {
		return nil, notFound(name)
	}
	if len(dimensions) > 1 {
		rows = append(rows, limitRow(nil, 0, r.world.regionNames...))
	}
	// Google lists the rows that name the most dimensions first.
	specific := func(row object) int {
		named, _ := row["dimensions"].(object)
		return len(named)
	}
	slices.SortStableFunc(rows, func(a, b object) int { return specific(b) - specific(a) })
	return object{
		"name": name, "quotaId": r.name, "service": "compute.googleapis.com", "metric": "compute.googleapis.com/" + metric,
		"isPrecise": true, "containerType": "PROJECT", "quotaIncreaseEligibility": object{"isEligible": true}, "dimensionsInfos": rows,
	}.with(dimensions != nil, "dimensions", dimensions), nil
}

// limitRows gives a row for each region that differs from the pool's default,
// then one for all the others.
func (r *request) limitRows(pool catalog.Pool, family object) []object {
	var rows []object
	var others []string
	usual, _ := r.quota(pool, "")
	for _, region := range r.world.regionNames {
		if quota, _ := r.quota(pool, region); quota.Limit != usual.Limit {
			rows = append(rows, limitRow(object{"region": region}.and(family), quota.Limit, region))
		} else {
			others = append(others, region)
		}
	}
	if others == nil {
		return rows
	}
	return append(rows, limitRow(family, usual.Limit, others...))
}

func limitRow(dimensions object, limit int, locations ...string) object {
	details := object{}.with(limit != 0, "value", strconv.Itoa(limit))
	return object{"details": details, "applicableLocations": locations}.with(len(dimensions) > 0, "dimensions", dimensions)
}
