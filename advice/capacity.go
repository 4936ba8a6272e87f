package advice

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/gcp"
	"example.com/obtain/plan"
	"example.com/obtain/planner/snapshot"
)

// capacityQuery adds the calls that answer a query.
type capacityQuery snapshot.CapacityQuery

// Capacity asks each zone alone, since a score covers a whole request and one
// unsupported zone fails a whole call.
func Capacity(ctx context.Context, google *gcp.Session, query snapshot.CapacityQuery) evidence.Observed[snapshot.Signals] {
	q := capacityQuery(query)
	var group sync.WaitGroup
	each := func(wanted bool, ask func(zone string) score) []score {
		if !wanted {
			return nil
		}
		scores := make([]score, len(q.Zones))
		for i, zone := range q.Zones {
			group.Go(func() { scores[i] = ask(zone) })
		}
		return scores
	}
	spot := each(q.Spot, func(zone string) score { return q.score(ctx, google, gcp.Capacity, catalog.Spot, zone) })
	flex := each(q.FlexStart, func(zone string) score { return q.flexScore(ctx, google, zone) })
	var spread score
	if q.Spot && q.Spread {
		spread = q.score(ctx, google, gcp.Capacity, catalog.Spot, q.Zones...)
	}
	group.Wait()

	record := evidence.Record{Type: evidence.Capacity, Project: q.Project, Region: q.Region, MachineType: q.Shape.MachineType, APIMethod: gcp.Capacity.Name}
	found := snapshot.Signals{Zones: []plan.Zone{}, ZoneStatuses: map[string]plan.ZoneStatus{}}
	found.Models.Spot, found.Models.FlexStart = summarize(&record, spot), summarize(&record, flex)
	record.Add(spread.exchanges, spread.failure)
	if spread.Obtainability != nil && len(spread.nodes) > 0 {
		found.Models.Spot.Spread = &plan.Spread{Obtainability: *spread.Obtainability, Nodes: spread.nodes}
	}
	for _, s := range spot {
		if s.Status != plan.Scored {
			found.ZoneStatuses[s.Zone.Zone] = s.Status
			continue
		}
		found.Zones = append(found.Zones, s.Zone)
		if len(found.Zones) == 1 && len(s.nodes) > 0 {
			found.AvailableQuantity = new(min(s.nodes[s.Zone.Zone], q.Shape.Nodes) * q.Shape.UnitsPerNode())
		}
	}
	return evidence.Observe(record, q.describe(), found)
}

func (q capacityQuery) describe() map[string]any {
	request := map[string]any{"region": q.Region, "machineType": q.Shape.MachineType, "nodeCount": q.Shape.Nodes}
	if q.Shape.AcceleratorType != "" {
		request["acceleratorType"], request["acceleratorCount"] = q.Shape.AcceleratorType, q.Shape.AcceleratorCount
	}
	if q.FlexStart {
		request["maxRunDuration"] = seconds(q.Run)
	}
	return request
}

// summarize adds one model's calls to the record, and sorts them best first.
func summarize(record *evidence.Record, scores []score) *snapshot.Model {
	if len(scores) == 0 {
		return nil
	}
	model := &snapshot.Model{Status: "probed"}
	for _, s := range scores {
		record.Add(s.exchanges, s.failure)
		model.Failure = cmp.Or(model.Failure, s.failure)
		model.WithoutDuration = model.WithoutDuration || s.withoutDuration
	}
	slices.SortStableFunc(scores, func(a, b score) int { return plan.CompareZones(a.Zone, b.Zone) })
	model.Zones = lo.Map(scores, func(s score, _ int) plan.Zone { return s.Zone })
	if best := model.Zones[0]; best.Status == plan.Scored {
		model.Zone, model.Obtainability, model.EstimatedWait = best.Zone, best.Obtainability, best.EstimatedWait
	}
	switch {
	case model.Failure != nil:
		model.Status, model.Notes = "failed", model.Failure.Message
	case model.WithoutDuration:
		model.Notes = "Asked on beta, without the run duration, because the project has no alpha access."
	}
	return model
}

func seconds(d time.Duration) string { return fmt.Sprintf("%ds", d/time.Second) }
