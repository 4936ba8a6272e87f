package web

import (
	"cmp"
	"maps"
	"slices"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/report"
	"example.com/obtain/plan"
)

// regionsShown is how many regions of the grid are in plain view.
const regionsShown = 4

// gridRegion is one region's rows of the grid of zones against paths.
type gridRegion struct {
	name  string
	zones []string
	paths map[catalog.Path]plan.Region
}

// A cell is a mark with the records behind it.
type cell struct {
	mark     report.Span
	evidence []string
}

// regions come best first: the recommendation's, then those with windows.
func (p *planView) regions() (regions []gridRegion) {
	var names []string
	if p.Recommendation != nil {
		names = append(names, p.Recommendation.Region)
	}
	for _, w := range p.Windows {
		names = append(names, w.Region)
	}
	for _, name := range append(names, report.RegionOrder(p.Plan)...) {
		if slices.ContainsFunc(regions, func(r gridRegion) bool { return r.name == name }) {
			continue
		}
		if region := p.region(name); len(region.paths) > 0 {
			regions = append(regions, region)
		}
	}
	return regions
}

func (p *planView) region(name string) gridRegion {
	region := gridRegion{name: name, paths: map[catalog.Path]plan.Region{}}
	zones := slices.Collect(maps.Keys(p.ZoneStatuses))
	for _, w := range p.Windows {
		zones = append(zones, w.Zone)
	}
	for _, path := range plan.Provisioning {
		for _, r := range p.Paths.Of(path).Regions {
			if r.Region != name {
				continue
			}
			region.paths[path] = r
			for _, z := range r.Zones {
				zones = append(zones, z.Zone)
			}
		}
	}
	region.zones = slices.Compact(slices.Sorted(slices.Values(catalog.ZonesIn(name, zones))))
	return region
}

// columns are the paths that were judged zone by zone.
func (p *planView) columns() []catalog.Path {
	return slices.DeleteFunc(slices.Clone(catalog.Paths), func(path catalog.Path) bool {
		if path == catalog.Calendar {
			return p.Calendar == nil || p.Calendar.Verdict == plan.NotOffered
		}
		return path == catalog.Reservation || len(p.Paths.Of(path).Regions) == 0
	})
}

func (p *planView) signal(region gridRegion, zone string, path catalog.Path) cell {
	if path == catalog.Calendar {
		return p.calendarSignal(zone)
	}
	r := region.paths[path]
	if i := slices.IndexFunc(r.Zones, func(z plan.Zone) bool { return z.Zone == zone }); i >= 0 {
		return cell{report.SignalMark(p.Plan, path, r.Zones[i]), p.only(r.Evidence, evidence.Capacity)}
	}
	return cell{mark: report.VerdictMark(plan.NotOffered)}
}

func (p *planView) calendarSignal(zone string) cell {
	if i := slices.IndexFunc(p.Windows, func(w plan.Window) bool { return w.Zone == zone }); i >= 0 {
		return cell{report.Span{Style: report.Yes, Text: p.Windows[i].StartTime.UTC().Format("2 Jan, 15:04")}, p.calendarRecords(zone)}
	}
	if status, ok := p.ZoneStatuses[zone]; ok {
		return cell{report.SignalMark(p.Plan, catalog.Calendar, plan.Zone{Status: status}), p.calendarRecords(zone)}
	}
	return cell{mark: report.VerdictMark(plan.NotOffered)}
}

// calendarRecords are the calendar advice for the regions of some zones.
func (p *planView) calendarRecords(zones ...string) (ids []string) {
	regions := catalog.RegionsOf(zones)
	for _, c := range p.Evidence {
		if c.Type == evidence.Calendar && c.MachineType == p.Shape.MachineType && slices.Contains(regions, c.Region) {
			ids = append(ids, c.ID)
		}
	}
	return ids
}

// quotaBar is a quota's numbers as shares of a bar's width.
type quotaBar struct{ usage, limit, end float64 }

// newQuotaBar reports false where a number is unknown, or there is no limit to draw.
func newQuotaBar(q plan.Quota) (quotaBar, bool) {
	if q.Limit == nil || q.Usage == nil || q.Unlimited {
		return quotaBar{}, false
	}
	usage, limit := float64(*q.Usage), float64(*q.Limit)
	end := usage + float64(q.Needed)
	whole := max(limit, end, 1)
	return quotaBar{usage / whole, limit / whole, end / whole}, true
}

// costShare is a path's cost against the dearest.
func costShare(c *plan.Cost, rows []report.CostRow) float64 {
	amount := func(c *plan.Cost) float64 { return float64(cmp.Or(c.Total, c.Hourly)) }
	dearest := 1.0
	for _, row := range rows {
		dearest = max(dearest, amount(row.Cost))
	}
	return amount(c) / dearest
}
