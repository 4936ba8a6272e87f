package decide

import (
	"example.com/obtain/catalog"
	"example.com/obtain/plan"
	"example.com/obtain/planner/snapshot"
)

// probeScope is that of a probe run by itself, whose spec names one region. It
// asks even where a plan would not, because a live answer beats the catalog.
func probeScope(in Input, spec *plan.Spec, snap *snapshot.Snapshot) *scope {
	known := knowledge{&in, snap}
	zones := known.allowedZones(spec)
	if len(zones) == 0 {
		zones = known.regionZones(catalog.RegionOf(spec.Locations[0]))
	}
	return known.scope("probe", spec, zones, quotaOnly)
}

// ProbeQueries returns what a probe of capacity, and one of calendar mode, asks.
func ProbeQueries(in Input, spec *plan.Spec, snap *snapshot.Snapshot) (snapshot.CapacityQuery, snapshot.CalendarQuery) {
	s, region := probeScope(in, spec, snap), catalog.RegionOf(spec.Locations[0])
	capacity := s.capacityQuery(region, s.zones)
	capacity.Spot, capacity.FlexStart = !spec.Shape.IsTPU(), capacity.FlexStart || spec.Shape.AcceleratorType != ""
	return capacity, s.calendarQuery(region, s.zones)
}

// ProbeQuota analyses the quota of one region, whose record comes last.
func ProbeQuota(in Input, spec *plan.Spec, snap *snapshot.Snapshot) ([]Analysis, snapshot.Needs) {
	s := probeScope(in, spec, snap)
	if needs := s.needs(s); !needs.None() {
		return nil, needs
	}
	return analyses([]*assessment{s.join()}), snapshot.Needs{}
}
