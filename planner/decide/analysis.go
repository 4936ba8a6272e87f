package decide

import (
	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/plan"
	"example.com/obtain/planner/snapshot"
)

// Analysis says what a record's replies mean for a request. Records of quota
// and of reservations have none of their own, since it takes several probes.
type Analysis struct {
	RecordID, MachineType string
	Request, Result       any
}

// quotaAnalysis is that of a region's quota record. Its top level is the
// On-Demand quota, or the first path's for hardware never sold On-Demand.
type quotaAnalysis struct {
	plan.Quota
	// Fits is nil when the status is unknown.
	Fits         *bool                       `json:"fits"`
	Paths        map[catalog.Path]plan.Quota `json:"paths"`
	Reservations []plan.Held                 `json:"reservations"`
	Evidence     []string                    `json:"evidence"`
}

// analyses covers every record that the assessments rest on. They share the
// reservations, which are analysed for the first.
func analyses(assessments []*assessment) []Analysis {
	var all []Analysis
	first := assessments[0]
	for _, holdings := range first.snap.Holdings {
		all = append(all, AnalyseReservations(holdings, first.spec.Project, first.spec))
	}
	for _, a := range assessments {
		for _, r := range a.regions {
			all = append(all, a.analyseQuota(r))
		}
	}
	return all
}

// AnalyseReservations says how each reservation suits a request of a project.
// With no spec, it says which of them could be used at all.
func AnalyseReservations(holdings *snapshot.Fact[[]snapshot.Reservation], project string, spec *plan.Spec) Analysis {
	held := lo.Map(holdings.Found, func(r snapshot.Reservation, _ int) plan.Held { return heldFor(r, spec) })
	request := map[string]any{"project": holdings.Project}
	analysis := Analysis{RecordID: holdings.ID, Request: request, Result: map[string]any{"reservations": held}}
	if project != holdings.Project {
		request["sharedWith"] = project
	}
	if spec != nil {
		request["machineType"], analysis.MachineType = spec.Shape.MachineType, spec.Shape.MachineType
	}
	return analysis
}

func (a *assessment) analyseQuota(r *region) Analysis {
	shape := a.spec.Shape
	result := quotaAnalysis{Paths: map[catalog.Path]plan.Quota{}}
	for _, path := range plan.Provisioning {
		if !shape.Offers(path) {
			continue
		}
		q, cited := a.quotaOf(r, path)
		q, cited = a.withNodes(r, shape, q, cited)
		if len(result.Paths) == 0 {
			result.Quota = q
		}
		result.Paths[path], result.Evidence = q, append(result.Evidence, cited...)
	}
	if len(result.Paths) == 0 {
		result.Quota, _ = r.quota.judge(shape.Machine, shape.Nodes, catalog.OnDemand)
	}
	if result.Status != plan.QuotaUnknown {
		result.Fits = new(result.Status == plan.Fits)
	}
	result.Evidence = lo.Without(cite(result.Evidence), r.Quotas.ID)
	here := lo.Filter(a.held, func(h plan.Held, _ int) bool { return catalog.RegionOf(h.Zone) == r.name })
	result.Reservations = here[:min(len(here), maxReservations)]

	request := map[string]any{"region": r.name, "machineType": shape.MachineType, "nodeCount": shape.Nodes}
	if result.Metric != "" {
		request["metric"] = result.Metric
	}
	if shape.AcceleratorType != "" {
		request["acceleratorType"], request["acceleratorCount"] = shape.AcceleratorType, shape.AcceleratorCount
	}
	return Analysis{r.Quotas.ID, shape.MachineType, request, result}
}

// rankingRecord keeps a job's ranked windows as evidence.
func (a *assessment) rankingRecord() evidence.Record {
	shape := a.spec.Shape
	record := evidence.Record{Type: evidence.CalendarAnalysis, Project: a.spec.Project, MachineType: shape.MachineType, APIMethod: "obtain.Planner.RankWindows"}
	record.Describe(map[string]any{
		"zones": append([]string{}, a.zones...), "nodeCount": shape.Nodes, "chipsPerNode": shape.AcceleratorsPerNode,
		"durationHours": a.spec.Duration.Hours(), "earliestStart": a.earliestWindow(), "mustStartBy": a.spec.MustStartBy(),
	}, map[string]any{"windows": a.windows, "zoneStatuses": a.zoneStatuses})
	return record
}

// usageRecord keeps what a cluster uses as evidence.
func usageRecord(project string, usage *plan.Usage) evidence.Record {
	record := evidence.Record{Type: evidence.ResourceUsage, Project: project, APIMethod: "metrics.k8s.io.v1beta1.List", ObservedAt: usage.ObservedAt}
	request := map[string]any{}
	if usage.Class != "" {
		request["class"] = usage.Class
	}
	record.Describe(request, usage)
	return record
}
