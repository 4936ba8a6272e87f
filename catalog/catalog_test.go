package catalog_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/obtain/catalog"
)

func machine(t *testing.T, name string) catalog.Machine {
	t.Helper()
	m, ok := catalog.LookupMachine(name)
	if !ok {
		t.Fatalf("no machine type %s", name)
	}
	return m
}

func TestAcceleratorsReferOnlyToWhatExists(t *testing.T) {
	for _, a := range catalog.Accelerators() {
		for _, name := range append([]string{a.Type, a.Title}, a.Aliases...) {
			if found, _ := catalog.LookupAccelerator(name); found.Type != a.Type {
				t.Errorf("%q names %q, not %s", name, found.Type, a.Type)
			}
		}
		for _, other := range slices.Concat(a.Smaller, a.Nearest) {
			if found, _ := catalog.LookupAccelerator(other); found.Type != other || other == a.Type {
				t.Errorf("%s falls back to %s", a.Type, other)
			}
		}
		for _, m := range a.Sizes() {
			if m.AcceleratorType != a.Type || m.VCPUsPerNode == 0 || m.IsTPU() != (a.TPU.Label != "" && a.TPU.VMFamily != "") {
				t.Errorf("%s has the size %+v", a.Type, m)
			}
		}
		for _, zone := range slices.Concat(a.Zones, a.FlexZones) {
			if !slices.Contains(catalog.Zones(), zone) || !slices.Contains(a.Zones, zone) {
				t.Errorf("%s is in %s", a.Type, zone)
			}
		}
	}
}

func TestFamiliesAndMachinesReferOnlyToWhatExists(t *testing.T) {
	for _, f := range catalog.Families() {
		for _, name := range f.Fallbacks {
			if other, _ := catalog.LookupFamily(name); other.Arm != f.Arm || other.Series == nil || name == f.Name {
				t.Errorf("%s falls back to %s", f.Name, name)
			}
		}
		for _, disk := range f.Disks {
			if !slices.Contains(catalog.DiskTypes, disk) {
				t.Errorf("%s attaches %s", f.Name, disk)
			}
		}
	}
	seen := map[string]bool{}
	for _, m := range catalog.Machines() {
		_, hasFamily := catalog.LookupFamily(m.MachineFamily)
		unknownPath := slices.ContainsFunc(m.Paths, func(p catalog.Path) bool { return p.Title() == "" })
		if seen[m.MachineType] || !hasFamily || unknownPath || m.MemoryGBPerNode < 1 || m.AcceleratorType != "" && m.Accelerator().Aliases == nil {
			t.Errorf("%+v", m)
		}
		seen[m.MachineType] = true
	}
}

func TestEachMachineDrawsOnItsOwnQuota(t *testing.T) {
	t4, _ := catalog.LookupAccelerator("t4")
	for want, m := range map[string]catalog.Machine{
		"NVIDIA_A100_80GB_GPUS PREEMPTIBLE_NVIDIA_A100_80GB_GPUS GPUS_ALL_REGIONS":                          machine(t, "a2-ultragpu-1g"),
		"GPUS_PER_GPU_FAMILY:NVIDIA_H100 PREEMPTIBLE_NVIDIA_H100_GPUS GPUS_ALL_REGIONS":                     machine(t, "a3-edgegpu-8g"),
		"GPUS_PER_GPU_FAMILY:NVIDIA_H100_MEGA PREEMPTIBLE_NVIDIA_H100_MEGA_GPUS GPUS_ALL_REGIONS":           machine(t, "a3-megagpu-8g"),
		"PREEMPTIBLE_NVIDIA_B200_GPUS GPUS_ALL_REGIONS":                                                     machine(t, "a4-highgpu-8g"),
		"NVIDIA_T4_GPUS PREEMPTIBLE_NVIDIA_T4_GPUS GPUS_ALL_REGIONS CPUS PREEMPTIBLE_CPUS CPUS_ALL_REGIONS": t4.Sizes()[0],
		"TPU_LITE_PODSLICE_V5 PREEMPTIBLE_TPU_LITE_PODSLICE_V5":                                             machine(t, "ct5lp-hightpu-8t"),
		"TPUS_PER_TPU_FAMILY:CT6E PREEMPTIBLE_TPU_V6E":                                                      machine(t, "ct6e-standard-4t"),
		"TPUS_PER_TPU_FAMILY:tpu7x PREEMPTIBLE_TPU7X":                                                       machine(t, "tpu7x-standard-4t"),
		"TPUS_PER_TPU_FAMILY:CT3":                                  machine(t, "ct3-hightpu-4t"),
		"TPUS_PER_TPU_FAMILY:CT3P":                                 machine(t, "ct3p-hightpu-4t"),
		"CPUS PREEMPTIBLE_CPUS CPUS_ALL_REGIONS":                   machine(t, "e2-standard-4"),
		"N2_CPUS PREEMPTIBLE_CPUS CPUS_ALL_REGIONS":                machine(t, "n2-standard-4"),
		"CPUS_PER_VM_FAMILY:C3D PREEMPTIBLE_CPUS CPUS_ALL_REGIONS": machine(t, "c3d-standard-4"),
	} {
		var names []string
		for _, draw := range m.Draws() {
			for _, pool := range []catalog.Pool{draw.Standard, draw.Preemptible, draw.Global} {
				if pool.Exists() {
					names = append(names, pool.Name())
				}
			}
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s: got %s, want %s", m.MachineType, got, want)
		}
	}
}

func TestPathsAreThoseThatGoogleSells(t *testing.T) {
	for name, want := range map[string][]catalog.Path{
		"a2-highgpu-8g":    {catalog.Reservation, catalog.FlexStart, catalog.OnDemand, catalog.Spot},
		"a3-highgpu-4g":    {catalog.Reservation, catalog.FlexStart, catalog.Spot},
		"a3-edgegpu-8g":    {catalog.Reservation, catalog.Calendar, catalog.OnDemand, catalog.Spot},
		"a3-ultragpu-8g":   {catalog.Reservation, catalog.Calendar, catalog.FlexStart, catalog.Spot},
		"a4x-highgpu-4g":   {catalog.Reservation, catalog.Calendar},
		"n2-standard-8":    {catalog.Reservation, catalog.OnDemand, catalog.Spot},
		"h4d-standard-192": catalog.Paths,
	} {
		got := slices.DeleteFunc(slices.Clone(catalog.Paths), func(p catalog.Path) bool { return !machine(t, name).Offers(p) })
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestDisksGoByTypeAndSizeNotByGeneration(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"n2-standard-8", "pd-balanced"}: true, {"n2-standard-8", "hyperdisk-balanced"}: false,
		{"c3-standard-8", "pd-balanced"}: true, {"c3-standard-8", "hyperdisk-balanced"}: true,
		{"c3-standard-44", "hyperdisk-extreme"}: false, {"c3-standard-88", "hyperdisk-extreme"}: true,
		{"a3-highgpu-8g", "pd-ssd"}: true, {"a3-ultragpu-8g-nolssd", "pd-ssd"}: false,
		{"n4-standard-8", "pd-balanced"}: false,
	} {
		if got := machine(t, pair[0]).Attaches(pair[1]); got != want {
			t.Errorf("%v: got %v", pair, got)
		}
	}
}

func TestAnAIZoneIsAZoneOfItsRegion(t *testing.T) {
	for _, zone := range catalog.Zones() {
		region := catalog.RegionOf(zone)
		if !catalog.IsZone(zone) || catalog.IsRegion(zone) || !catalog.IsRegion(region) || catalog.RegionOf(region) != region {
			t.Errorf("%s is in %s", zone, region)
		}
	}
	got := slices.DeleteFunc(catalog.ZonesIn("us-central1", catalog.Zones()), func(zone string) bool { return !catalog.IsAIZone(zone) })
	if !slices.Equal(got, []string{"us-central1-ai1a"}) {
		t.Errorf("got %v", got)
	}
}

func TestOneOfAnythingIsSingular(t *testing.T) {
	for plural, want := range map[string]string{"nodes": "1 node", "GPUs": "1 GPU", "other watches": "1 other watch", "ComputeClasses": "1 ComputeClass", "sizes": "1 size"} {
		if got := catalog.Count(1, plural); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
