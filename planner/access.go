package planner

import (
	"context"
	"sync"

	"example.com/obtain/advice"
	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/gcp"
	"example.com/obtain/internal/times"
	"example.com/obtain/planner/snapshot"
	"example.com/obtain/quota"
)

// Access is one thing that plans need, and whether it works.
type Access struct {
	Name       string            `json:"name"`
	Permission string            `json:"permission,omitempty"`
	OK         bool              `json:"ok"`
	Failure    *evidence.Failure `json:"failure,omitempty"`
	// Effect is what plans lose without it. They lose no verdict to one that is Optional.
	Effect   string `json:"effect"`
	Optional bool   `json:"optional,omitempty"`
}

// CheckAccess makes each kind of call that a plan makes, for one H100 machine.
func CheckAccess(ctx context.Context, sources Sources, project, region string) []Access {
	google, regions := sources.Google, []string{region}
	machine, _ := catalog.LookupMachine("a3-highgpu-8g")
	shape, pool := catalog.NewShape(machine, 1), machine.Accelerator().Standard

	zones := advice.Zones(ctx, google, project)
	zone := append(catalog.ZonesIn(region, append(zones.Found.Zones, catalog.Zones()...)), region+"-a")[:1]
	capacity := sync.OnceValue(func() snapshot.Signals {
		return advice.Capacity(ctx, google, snapshot.CapacityQuery{
			Project: project, Region: region, Zones: zone, Shape: shape, Spot: true, FlexStart: true, Run: times.Day,
		}).Found
	})
	checks := []struct {
		name     string
		method   gcp.Method
		optional bool
		effect   string
		try      func() *evidence.Failure
	}{
		{"Zones", gcp.ListZones, true, "The catalog's zones are used.", func() *evidence.Failure { return zones.Failure }},
		{"Machine types", gcp.ListMachineTypes, false, "Where a shape is offered is unknown.", func() *evidence.Failure {
			return advice.Offers(ctx, google, project, []string{machine.MachineType}).Failure
		}},
		{"Regional quota", gcp.GetRegion, false, "Most quota is unknown.", func() *evidence.Failure { return quota.Region(ctx, google, project, region).Failure }},
		{"Project-wide quota", gcp.GetProject, false, "GPU and CPU quota is unknown.", func() *evidence.Failure { return quota.Project(ctx, google, project).Failure }},
		{"Newer quota limits", gcp.GetQuotaInfo, false, "The quota of H100s, N4 and all newer hardware is unknown.", func() *evidence.Failure {
			return quota.ReadLimits(ctx, google, project, pool, regions).Failure
		}},
		{"Newer quota usage", gcp.ListTimeSeries, false, "The quota of newer hardware can be shown to be short, but not to fit.", func() *evidence.Failure {
			return quota.ReadUsage(ctx, google, project, pool, regions).Failure
		}},
		{"Reservations", gcp.ListReservations, false, "Reservations are not counted.", func() *evidence.Failure {
			return quota.Try(ctx, google, project, gcp.ListReservations)
		}},
		{"Future reservations", gcp.ListFutureReservations, false, "Windows already booked are not counted.", func() *evidence.Failure {
			return quota.Try(ctx, google, project, gcp.ListFutureReservations)
		}},
		{"Project number", gcp.GetProjectNumber, true, "Reservations that other projects share cannot be confirmed.", func() *evidence.Failure {
			return quota.Try(ctx, google, project, gcp.GetProjectNumber)
		}},
		{"Spot advice", gcp.Capacity, false, "Spot is unknown.", func() *evidence.Failure { return capacity().Models.Spot.Failure }},
		{"Flex-Start advice", gcp.Capacity, false, "Flex-Start is unknown.", func() *evidence.Failure { return capacity().Models.FlexStart.Failure }},
		{"Alpha access", gcp.CapacityAlpha, true, "Flex-Start has no estimated wait, so for a job it is at best unknown.", func() *evidence.Failure {
			if flex := capacity().Models.FlexStart; !flex.WithoutDuration {
				return flex.Failure
			}
			return &evidence.Failure{Cause: evidence.CauseNoAlpha, Message: "The project may not call the Compute alpha API.", Remedy: "Ask your Google account team for access."}
		}},
		{"Spot history", gcp.CapacityHistory, true, "Spot has no price and no preemption rate.", func() *evidence.Failure {
			return advice.History(ctx, google, project, region, "n2-standard-2").Failure
		}},
		{"Calendar mode", gcp.CalendarMode, false, "No window can be found.", func() *evidence.Failure {
			from := google.Now().Add(7 * times.Day)
			return advice.Calendar(ctx, google, snapshot.CalendarQuery{
				Project: project, Region: region, Zones: zone, Shape: shape, Days: 1, From: from, Earliest: from, Latest: from.Add(times.Day),
			}).Failure
		}},
		{"Prices", gcp.ListSKUs, true, "Costs are unknown.", func() *evidence.Failure { return sources.Prices(ctx, machine, regions).Failure }},
	}
	results := make([]Access, len(checks))
	var group sync.WaitGroup
	for i, c := range checks {
		group.Go(func() {
			failure := c.try()
			results[i] = Access{Name: c.name, Permission: c.method.Permission, OK: failure == nil, Failure: failure, Effect: c.effect, Optional: c.optional}
		})
	}
	group.Wait()
	return results
}
