package quota

import (
	"context"
	"maps"
	"slices"
	"strings"

	cloudquotas "cloud.google.com/go/cloudquotas/apiv1"
	"cloud.google.com/go/cloudquotas/apiv1/cloudquotaspb"
	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/gcp"
	"example.com/obtain/internal/shell"
	"example.com/obtain/planner/snapshot"
)

// ReadLimits reads a pool's limit in some regions from Cloud Quotas, which has
// the quotas that are newer than the region's own list.
func ReadLimits(ctx context.Context, google *gcp.Session, project string, pool catalog.Pool, regions []string) evidence.Observed[snapshot.Limits] {
	call := gcp.Call{Method: gcp.GetQuotaInfo, Project: project, Command: shell.Command(
		"gcloud", "quotas", "info", "describe", pool.ID, "--service="+catalog.QuotaService, "--project="+project)}
	var found snapshot.Limits
	record := call.Record(evidence.QuotaLimits)
	record.Add(google.Do(ctx, call, gcp.Using(cloudquotas.NewRESTClient, func(ctx context.Context, _ gcp.Client, client *cloudquotas.Client) error {
		name := "projects/" + project + "/locations/global/services/" + catalog.QuotaService + "/quotaInfos/" + pool.ID
		info, err := client.GetQuotaInfo(ctx, &cloudquotaspb.GetQuotaInfoRequest{Name: name})
		if err == nil {
			found, err = limitsOf(call.Method, info, pool, regions)
		}
		return err
	})))
	request := map[string]any{"quotaId": pool.ID, "regions": regions}
	if pool.Family != "" {
		request["family"] = pool.Family
	}
	return evidence.Observe(record, request, found)
}

func limitsOf(method gcp.Method, info *cloudquotaspb.QuotaInfo, pool catalog.Pool, regions []string) (snapshot.Limits, error) {
	if err := checkInfo(method, info, pool); err != nil {
		return snapshot.Limits{}, err
	}
	limits := map[string]int64{}
	rows := rowsOf(info, pool)
	for _, region := range regions {
		limit, ok := limitIn(rows, region)
		switch {
		case limit < snapshot.Unlimited:
			return snapshot.Limits{}, method.Unreadable("a limit in it is negative")
		case limit >= 1<<53:
			limits[region] = snapshot.Unlimited
		case ok:
			limits[region] = limit
		}
	}
	return snapshot.Limits{Metric: info.GetMetric(), ByRegion: limits}, nil
}

// checkInfo refuses another quota, and one divided in a way that is new to Obtain: a
// row that it cannot match would leave the pool with a looser one's limit.
func checkInfo(method gcp.Method, info *cloudquotaspb.QuotaInfo, pool catalog.Pool) error {
	if id := info.GetQuotaId(); id != "" && id != pool.ID {
		return method.UnknownValue("quotaId", id)
	}
	for _, row := range info.GetDimensionsInfos() {
		for _, dimension := range slices.Sorted(maps.Keys(row.GetDimensions())) {
			if dimension != "region" && dimension != pool.Dimension {
				return method.UnknownValue("dimension", dimension)
			}
		}
	}
	return nil
}

// rowsOf keeps the rows that can apply to a pool. A family whose name is a guess needs a row
// that names it: a wrong guess would otherwise get the default of families that have no row.
func rowsOf(info *cloudquotaspb.QuotaInfo, pool catalog.Pool) []*cloudquotaspb.DimensionsInfo {
	named := false
	rows := lo.Filter(info.GetDimensionsInfos(), func(row *cloudquotaspb.DimensionsInfo, _ int) bool {
		family, has := row.GetDimensions()[pool.Dimension]
		own := strings.EqualFold(family, pool.Family)
		named = named || own
		return own || !has
	})
	if pool.Guessed && !named {
		return nil
	}
	return rows
}

// limitIn takes the first row that matches, since they run from most to least specific.
func limitIn(rows []*cloudquotaspb.DimensionsInfo, region string) (int64, bool) {
	for _, row := range rows {
		if named, has := row.GetDimensions()["region"]; has && !strings.EqualFold(named, region) {
			continue
		}
		if locations := row.GetApplicableLocations(); len(locations) == 0 || slices.Contains(locations, region) || slices.Contains(locations, "global") {
			// Empty details mean 0; absent ones mean nothing.
			return row.GetDetails().GetValue(), row.GetDetails() != nil
		}
	}
	return 0, false
}
