package planner

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"example.com/obtain/advice"
	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/computeclass/design"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/kube/workload"
	"example.com/obtain/plan"
)

// Check returns the faults of a request that need no call to Google.
func Check(in Input) input.Faults {
	_, _, faults := resolveOffline(in)
	return faults
}

// resolveOffline checks a request against the catalog. Where the only faults
// are well-formed names that the catalog lacks, it returns no spec and no
// faults: Google may know them. Newer is then the machine type among them.
func resolveOffline(in Input) (spec *plan.Spec, newer string, faults input.Faults) {
	spec, faults = plan.Resolve(in.Request, in.Defaults, in.Now, plan.Known{Zones: catalog.Zones()})
	if len(faults) == 0 {
		return spec, "", nil
	}
	want := in.Request.Shape
	if w, _ := workload.Read(in.Request.Workload); len(in.Request.Workload) > 0 && w != nil && want.MachineType+want.Accelerator+want.MachineFamily == "" {
		want = w.Want
	}
	var open []string
	if name, ok := want.Uncatalogued(); ok {
		newer, open = name, []string{"shape.machineType"}
	}
	locations := in.Request.Locations
	if len(locations) == 0 {
		locations = in.Defaults.Locations
	}
	for i, text := range locations {
		if name := plan.Location(text); catalog.IsZone(name) || catalog.IsRegion(name) {
			open = append(open, fmt.Sprintf("locations[%d]", i))
		}
	}
	if slices.ContainsFunc(faults, func(f input.Fault) bool { return !slices.Contains(open, f.Path) }) {
		return nil, "", faults
	}
	return nil, newer, nil
}

// locate is the first round: it checks the request, and learns the project's
// zones and which of them list the hardware.
func (s *survey) locate(ctx context.Context) (*plan.Spec, error) {
	spec, newer, faults := resolveOffline(s.Input)
	if len(faults) > 0 {
		return nil, faults
	}
	project := s.Request.Projects(s.Defaults)[0]
	switch {
	case spec != nil:
		s.list(ctx, project, machineTypes(spec))
		return spec, nil
	case newer != "":
		s.list(ctx, project, []string{newer})
	default:
		s.list(ctx, project, nil)
	}
	known := plan.Known{Zones: slices.Concat(catalog.Zones(), s.projectZones.Found.Zones)}
	failure := s.projectZones.Failure
	for _, listing := range s.listings {
		if failure = cmp.Or(listing.Failure, failure); len(listing.Found.Machines) > 0 {
			known.Machine = &listing.Found.Machines[0]
		}
	}
	if spec, faults = plan.Resolve(s.Request, s.Defaults, s.Now, known); len(faults) > 0 {
		if failure != nil {
			faults[0].Message += " (Google's own list could not be checked. " + failure.Error() + ")"
		}
		return nil, faults
	}
	if newer == "" {
		s.list(ctx, project, machineTypes(spec))
	}
	return spec, nil
}

func machineTypes(spec *plan.Spec) []string {
	names := []string{spec.Shape.MachineType}
	if !spec.IsJob() {
		for _, tier := range design.Tiers(spec) {
			names = append(names, tier.Shape.MachineType)
		}
	}
	return names
}

// list runs a round of listings. It takes at most a third of the time left,
// since the probes that matter most come after it.
func (s *survey) list(ctx context.Context, project string, names []string) {
	if deadline, ok := ctx.Deadline(); ok {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Until(deadline)/3)
		defer cancel()
	}
	if s.projectZones == nil {
		s.projectZones = start(s, func() evidence.Observed[advice.Locations] { return advice.Zones(ctx, s.Google, project) })
	}
	if len(names) > 0 {
		s.listings = append(s.listings, start(s, func() evidence.Observed[advice.Locations] {
			return advice.Offers(ctx, s.Google, project, slices.Compact(slices.Sorted(slices.Values(names))))
		}))
	}
	s.wait()
}

// listing returns the listing that asked about a machine, or nil.
func (s *survey) listing(m catalog.Machine) *evidence.Observed[advice.Locations] {
	for _, listing := range s.listings {
		if listing.Found.Offers[m.MachineType] != nil {
			return listing
		}
	}
	return nil
}

// lists reports whether Google lists the machine in a zone. For an N1, that
// says nothing of the GPUs attached to it.
func (s *survey) lists(m catalog.Machine, zone string) bool {
	listing := s.listing(m)
	return listing != nil && slices.Contains(listing.Found.Offers[m.MachineType], zone)
}

// lacks reports whether a complete listing leaves the machine out of a zone.
func (s *survey) lacks(m catalog.Machine, zone string) bool {
	listing := s.listing(m)
	return listing != nil && listing.Failure == nil && !s.lists(m, zone)
}

// regionZones lists all the zones of a region, by the catalog if need be.
func (s *survey) regionZones(region string) []string {
	if zones := catalog.ZonesIn(region, s.projectZones.Found.Zones); len(zones) > 0 {
		return zones
	}
	return catalog.ZonesIn(region, catalog.Zones())
}

// offering lists the zones that have the machine, or may have it.
func (s *survey) offering(m catalog.Machine) []string {
	var zones []string
	listing := s.listing(m)
	if listing != nil {
		zones = slices.Clone(listing.Found.Offers[m.MachineType])
	}
	if listing == nil || listing.Failure != nil {
		switch {
		case len(m.Accelerator().Zones) > 0:
			zones = append(zones, m.Accelerator().Zones...)
		case len(s.projectZones.Found.Zones) > 0:
			zones = append(zones, s.projectZones.Found.Zones...)
		default:
			zones = append(zones, catalog.Zones()...)
		}
	}
	return s.usable(slices.DeleteFunc(zones, catalog.IsAIZone))
}

// allowedZones spells a request's locations out. An AI zone counts only where
// it is named, since a project must enable it and GKE avoids it.
func (s *survey) allowedZones(spec *plan.Spec) []string {
	if len(spec.Locations) == 0 {
		return s.offering(spec.Shape.Machine)
	}
	var zones []string
	for _, location := range spec.Locations {
		if catalog.IsZone(location) {
			zones = append(zones, location)
		} else {
			zones = append(zones, slices.DeleteFunc(s.regionZones(location), catalog.IsAIZone)...)
		}
	}
	return s.usable(zones)
}

// usable sorts zones, and drops those reported stocked out.
func (s *survey) usable(zones []string) []string {
	slices.Sort(zones)
	return slices.DeleteFunc(slices.Compact(zones), func(zone string) bool { return slices.Contains(s.ExcludedZones, zone) })
}
