package planner

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/obtain/advice"
	"example.com/obtain/catalog"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
)

// The search for alternatives takes two rounds: one listing, and then all of
// its probes at once. These bounds keep it within AlternativeCalls.
const (
	// AlternativeCalls does not count retries, later pages, or the second call
	// of a project without alpha access.
	AlternativeCalls = 120

	otherRegions      = 3
	otherAccelerators = 2
	zonesPerRegion    = 4
)

// alternatives probes changed requests, and returns those that might serve.
func (s *survey) alternatives(ctx context.Context, asked *option) []plan.Alternative {
	neighbours := asked.neighbours()
	var names []string
	for _, shape := range neighbours {
		names = append(names, shape.MachineType)
	}
	s.list(ctx, asked.spec.Project, names)

	regions := asked.tryOtherRegions(ctx)
	smaller := asked.trySmaller(ctx)
	accelerators := asked.tryOtherAccelerators(ctx, neighbours)
	later := asked.tryLater(ctx)
	s.wait()

	found := asked.quotaIncreases()
	weigh := func(kind plan.AlternativeKind, options ...*option) {
		for _, o := range options {
			found = append(found, o.improves(kind, asked)...)
		}
	}
	weigh(plan.OtherRegion, regions...)
	found = append(found, asked.bestSmaller(smaller)...)
	weigh(plan.OtherAccelerator, accelerators...)
	found = append(found, asked.laterDeadline(later)...)
	slices.SortStableFunc(found, func(a, b plan.Alternative) int { return a.Verdict.Compare(b.Verdict) })
	return found
}

// improves decides an option, and returns it as an alternative if it is viable,
// or at least better than what was asked.
func (o *option) improves(kind plan.AlternativeKind, asked *option) []plan.Alternative {
	o.decide()
	r, before := o.recommendation, asked.recommendation
	if r == nil || r.Verdict == plan.Unlikely || r.Verdict != plan.Viable && before != nil && r.Verdict.Compare(before.Verdict) >= 0 && kind != plan.SmallerSize {
		return nil
	}
	shape := o.spec.Shape
	change := map[plan.AlternativeKind]string{
		plan.OtherRegion:      "Move to " + r.Region + ".",
		plan.SmallerSize:      fmt.Sprintf("Ask for %s (%s).", shape.Title(), shape.Arithmetic()),
		plan.OtherAccelerator: fmt.Sprintf("Take %s on %s, which changes the accelerator's memory, speed and interconnect.", shape.Title(), shape.MachineType),
	}[kind]
	return []plan.Alternative{{
		Kind: kind, Summary: change + " " + r.Reason, Verdict: r.Verdict, Path: r.Path, Region: r.Region, Zone: r.Zone,
		Shape: &shape, StartTime: r.StartTime, Evidence: r.Evidence,
	}}
}

// try starts the probes of a changed request, in a few zones of each region.
func (o *option) try(ctx context.Context, spec plan.Spec, zones []string) *option {
	var few []string
	for _, region := range catalog.RegionsOf(zones) {
		in := catalog.ZonesIn(region, zones)
		few = append(few, in[:min(len(in), zonesPerRegion)]...)
	}
	return o.probe(ctx, &spec, few, verdicts)
}

// elsewhere lists the regions outside the request that have its shape, nearest
// first: a shared start of the name stands in for distance.
func (o *option) elsewhere() []string {
	allowed := catalog.RegionsOf(slices.Concat(o.zones, o.spec.Locations))
	regions := slices.DeleteFunc(catalog.RegionsOf(o.offering(o.spec.Shape.Machine)), func(r string) bool { return slices.Contains(allowed, r) })
	nearness := func(region string) (shared int) {
		for _, home := range allowed {
			n := 0
			for n < min(len(home), len(region)) && home[n] == region[n] {
				n++
			}
			if n > strings.Index(region, "-") {
				shared = max(shared, n)
			}
		}
		return shared
	}
	slices.SortStableFunc(regions, func(a, b string) int { return cmp.Compare(nearness(b), nearness(a)) })
	return regions
}

func (o *option) tryOtherRegions(ctx context.Context) []*option {
	regions, offering := o.elsewhere(), o.offering(o.spec.Shape.Machine)
	var tried []*option
	for _, region := range regions[:min(len(regions), otherRegions)] {
		tried = append(tried, o.try(ctx, *o.spec, catalog.ZonesIn(region, offering)))
	}
	return tried
}

// neighbours lists the nearest other accelerators, in the request's number.
func (o *option) neighbours() []catalog.Shape {
	var shapes []catalog.Shape
	for _, name := range o.spec.Shape.Accelerator().Nearest {
		shape, _, faults := catalog.Resolve(catalog.Want{Accelerator: name, Accelerators: new(o.spec.Shape.AcceleratorCount)}, o.spec.Floor, nil)
		if len(faults) == 0 && o.spec.Suits(shape.Machine) {
			shapes = append(shapes, shape)
		}
	}
	return shapes
}

func (o *option) tryOtherAccelerators(ctx context.Context, shapes []catalog.Shape) []*option {
	var tried []*option
	for _, shape := range shapes {
		spec := *o.spec
		spec.Shape = shape
		zones := slices.DeleteFunc(o.allowedZones(&spec), func(zone string) bool { return o.lacks(shape.Machine, zone) })
		if len(zones) == 0 || len(tried) == otherAccelerators {
			continue
		}
		region := catalog.RegionOf(zones[0])
		if home, _ := o.home(); home != nil && len(catalog.ZonesIn(home.name, zones)) > 0 {
			region = home.name
		}
		tried = append(tried, o.try(ctx, spec, catalog.ZonesIn(region, zones)))
	}
	return tried
}

// tryLater asks calendar mode as far ahead as it shows.
func (o *option) tryLater(ctx context.Context) *option {
	spec := *o.spec
	horizon := o.Now.Add(spec.Shape.CalendarLimits().Horizon)
	if !spec.IsJob() || len(o.windows) > 0 || o.ruledOut(catalog.Calendar) != nil || !spec.MustStartBy().Before(horizon) {
		return nil
	}
	zones := slices.Concat(o.zonesWith(plan.NoCapacity), o.zonesWith(plan.TooSoonToBook), o.zonesWith(plan.ConditionsNotMet))
	regions := catalog.RegionsOf(zones)
	zones = slices.DeleteFunc(zones, func(zone string) bool { return slices.Index(regions, catalog.RegionOf(zone)) >= otherRegions })
	if len(zones) == 0 {
		return nil
	}
	spec.Deadline, spec.AllowedPaths = horizon.Add(spec.Duration), []catalog.Path{catalog.Calendar}
	return o.try(ctx, spec, slices.Sorted(slices.Values(zones)))
}

// laterDeadline finds the earliest deadline that a window or a wait would meet.
func (o *option) laterDeadline(later *option) []plan.Alternative {
	var found []plan.Alternative
	add := func(path catalog.Path, zone string, start time.Time, slides bool, reason string, cited []string) {
		deadline := start.Add(o.spec.Duration)
		if slides {
			// The start moves with the clock, so the exact deadline would be missed by the next plan.
			deadline = deadline.Add(TimeToAct)
		}
		found = append(found, plan.Alternative{
			Kind: plan.LaterDeadline, Summary: fmt.Sprintf("Move the deadline to %s. %s", times.Format(deadline), reason), Verdict: plan.Viable,
			Path: path, Region: catalog.RegionOf(zone), Zone: zone, StartTime: start, Deadline: deadline, Evidence: cited,
		})
	}
	if later != nil {
		later.decide()
		if r := later.recommendation; r != nil && r.Verdict == plan.Viable && r.StartTime.After(o.spec.MustStartBy()) {
			add(r.Path, r.Zone, r.StartTime, later.bestWindow().AtEarliest, r.Reason, r.Evidence)
		}
	}
	for _, r := range o.paths.FlexStart.Regions {
		soonest := slices.MinFunc(r.Zones, advice.CompareZones)
		wait, ok := soonest.Wait()
		if start := o.spec.Earliest().Add(wait); o.spec.IsJob() && ok && r.Quota.Status == plan.Fits && !plan.NeverServed(o.spec.Shape, wait) && start.After(o.spec.MustStartBy()) {
			slides := o.spec.Earliest().Before(o.Now.Add(TimeToAct))
			add(catalog.FlexStart, soonest.Zone, start, slides, fmt.Sprintf("Flex-Start's estimated wait in %s is %s.", soonest.Zone, times.FormatDuration(wait)), r.Evidence)
		}
	}
	slices.SortStableFunc(found, func(a, b plan.Alternative) int { return a.Deadline.Compare(b.Deadline) })
	return found[:min(len(found), 1)]
}
