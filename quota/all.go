package quota

import (
	"context"
	"errors"
	"slices"
	"sync"

	cloudquotas "cloud.google.com/go/cloudquotas/apiv1"
	"cloud.google.com/go/cloudquotas/apiv1/cloudquotaspb"
	"cloud.google.com/go/compute/apiv1/computepb"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/gcp"
	"example.com/obtain/internal/shell"
	"example.com/obtain/planner/snapshot"
)

// AllRegions is Region for every region, in one call. It has only the rows that trimRegions keeps.
func AllRegions(ctx context.Context, google *gcp.Session, project string, pools []catalog.Pool) evidence.Observed[snapshot.Regions] {
	call := gcp.Call{
		Method: gcp.ListRegions, Project: project, Fields: regionFields,
		Command: shell.Command("gcloud", "compute", "regions", "list", "--project="+project, "--format=json(name,quotas)"),
		Trim:    func(reply []byte) []byte { return trimRegions(reply, pools) },
	}
	observed := evidence.Observed[snapshot.Regions]{Record: call.Record(evidence.Quota), Found: snapshot.Regions{}}
	observed.Add(google.Do(ctx, call, listRegions(&computepb.ListRegionsRequest{Project: project, MaxResults: new(gcp.PageSize)}, observed.Found)))
	if observed.Failure == nil && len(observed.Found) == 0 {
		observed.Failure = call.Method.Unreadable("it lists no region")
	}
	return observed
}

// AllLimits is ReadLimits for many pools and every region, in one call. Cloud Quotas
// counts calls against the credentials' own project, however many projects are read.
// A pool that Google does not list is left out.
func AllLimits(ctx context.Context, google *gcp.Session, project string, pools []catalog.Pool) evidence.Observed[map[catalog.Pool]*snapshot.Fact[snapshot.Limits]] {
	const pageSize = 1000
	call := gcp.Call{
		Method: gcp.ListQuotaInfos, Project: project, Fields: "quotaInfos(quotaId,metric,dimensionsInfos),nextPageToken",
		Command: shell.Command("gcloud", "quotas", "info", "list", "--service="+catalog.QuotaService, "--project="+project),
		Trim:    func(reply []byte) []byte { return trimQuotaInfos(reply, pools) },
	}
	found, record := map[catalog.Pool]*snapshot.Fact[snapshot.Limits]{}, call.Record(evidence.QuotaLimits)
	record.Add(google.Do(ctx, call, gcp.Using(cloudquotas.NewRESTClient, func(ctx context.Context, _ gcp.Client, client *cloudquotas.Client) error {
		parent := "projects/" + project + "/locations/global/services/" + catalog.QuotaService
		for info, err := range client.ListQuotaInfos(ctx, &cloudquotaspb.ListQuotaInfosRequest{Parent: parent, PageSize: pageSize}).All() {
			if err != nil {
				return err
			}
			for _, pool := range pools {
				if pool.ID != "" && pool.ID == info.GetQuotaId() {
					found[pool] = factOf(limitsOf(call.Method, info, pool, regionsIn(info)))
				}
			}
		}
		if len(found) == 0 {
			return call.Method.Unreadable("it lists none of the quotas that Obtain knows")
		}
		return nil
	})))
	return evidence.Observed[map[catalog.Pool]*snapshot.Fact[snapshot.Limits]]{Record: record, Found: found}
}

var knownRegions = sync.OnceValue(func() []string { return catalog.RegionsOf(catalog.Zones()) })

// regionsIn adds to the catalog's regions any newer ones that a quota names.
func regionsIn(info *cloudquotaspb.QuotaInfo) []string {
	regions := slices.Clip(knownRegions())
	for _, row := range info.GetDimensionsInfos() {
		for _, location := range row.GetApplicableLocations() {
			if !slices.Contains(regions, location) && catalog.IsRegion(location) {
				regions = append(regions, location)
			}
		}
	}
	return regions
}

// factOf keeps the failure of one entry of a listing from spoiling the others.
func factOf[T any](found T, err error) *snapshot.Fact[T] {
	failure, _ := errors.AsType[*evidence.Failure](err)
	return &snapshot.Fact[T]{Source: snapshot.Source{Failure: failure}, Found: found}
}
