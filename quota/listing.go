package quota

import (
	"context"
	"strings"
	"sync"

	compute "cloud.google.com/go/compute/apiv1"
	"cloud.google.com/go/compute/apiv1/computepb"

	"example.com/obtain/evidence"
	"example.com/obtain/internal/gcp"
	"example.com/obtain/internal/shell"
	"example.com/obtain/planner/snapshot"
)

// RegionsPerListing bounds a reply, which the record of each of its regions repeats.
const RegionsPerListing = 10

// Listing reads the quota of several regions in one call, which it makes when first asked.
type Listing struct {
	google  *gcp.Session
	project string
	read    func() evidence.Observed[snapshot.Regions]
}

// NewListing takes at most RegionsPerListing regions.
func NewListing(ctx context.Context, google *gcp.Session, project string, regions []string) *Listing {
	names := "(" + strings.Join(regions, "|") + ")"
	call := gcp.Call{
		Method: gcp.ListRegions, Project: project, Fields: regionFields,
		Command: shell.Command("gcloud", "compute", "regions", "list", "--project="+project, "--filter=name="+strings.ReplaceAll(names, "|", ","), "--format=json(name,quotas)"),
	}
	return &Listing{google, project, sync.OnceValue(func() evidence.Observed[snapshot.Regions] {
		observed := evidence.Observed[snapshot.Regions]{Record: call.Record(evidence.Quota), Found: snapshot.Regions{}}
		request := &computepb.ListRegionsRequest{Project: project, Filter: new("name eq " + names)}
		observed.Add(gcp.Read(ctx, google, call, &observed.Found, listRegions(request, observed.Found)))
		return observed
	})}
}

// Region is the package's Region, for one of the listing's. One that the listing does not
// give is asked by itself: listing takes another permission, and one region can fail it for all.
func (l *Listing) Region(ctx context.Context, region string) evidence.Observed[map[string]snapshot.QuotaRow] {
	all := l.read()
	observed := evidence.Observed[map[string]snapshot.QuotaRow]{Record: all.Record}
	observed.Region = region
	switch own := all.Found[region]; {
	case own != nil:
		observed.Found, observed.Failure = own.Found, own.Failure
	case !all.Failure.Has(evidence.CauseThrottled):
		observed = Region(ctx, l.google, l.project, region)
		observed.Exchanges = append(observed.Exchanges, all.Exchanges...)
	}
	return observed
}

const regionFields = "kind,items(name,status,quotas,quotaStatusWarning),nextPageToken"

func listRegions(request *computepb.ListRegionsRequest, into snapshot.Regions) gcp.Ask {
	return gcp.Using(compute.NewRegionsRESTClient, func(ctx context.Context, _ gcp.Client, client *compute.RegionsClient) error {
		for region, err := range client.List(ctx, request).All() {
			if err != nil {
				return err
			}
			into[region.GetName()] = factOf(regionRows(gcp.ListRegions, region))
		}
		return nil
	})
}
