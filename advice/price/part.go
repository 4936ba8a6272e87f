package price

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"sync"

	"example.com/obtain/catalog"
)

// part is one line of a node's bill.
type part struct {
	item, title string
	hundredths  int64
	// hoursPer lists the usage units that suit the part, with the hours in each.
	hoursPer map[string]int64
}

var (
	byCount = map[string]int64{"h": 1}
	// Compute Engine's gigabyte is 2^30 bytes however a SKU spells it, and its
	// month is 730 hours.
	bySize = map[string]int64{"GiBy.h": 1, "GBy.h": 1, "GiBy.mo": 730}
)

// hostNames gives the name on the vCPU and memory SKUs, by machine type or by
// family, where it is not the family's own.
var hostNames = map[string]string{
	"a3-megagpu-8g": "a3plus", "a3-ultragpu-8g": "a3ultra", "m4-ultramem-224": "m4ultramem224", "m2": "m1",
}

// sharedCores gives the hundredths of a vCPU that a shared-core type is billed for.
var sharedCores = map[string]int64{"e2-micro": 25, "e2-small": 50, "e2-medium": 100}

const localSSD = "local ssd"

// partsOf lists what a node is billed for.
func partsOf(m catalog.Machine) ([]part, error) {
	machineType := strings.TrimSuffix(m.MachineType, "-nolssd")
	const wholeG4 = 48
	switch {
	case m.Uncatalogued:
		return nil, fmt.Errorf("%s is not in the catalog, so the SKUs that it is billed by are not known", m.MachineType)
	case strings.HasSuffix(machineType, "lssd") && m.LocalSSDGB == 0:
		return nil, fmt.Errorf("the catalog lacks the size of the Local SSD that is billed with %s", m.MachineType)
	case m.MachineFamily == "g4" && m.VCPUsPerNode < wholeG4:
		return nil, fmt.Errorf("%s has a fraction of a GPU, and the SKU for that is not known", m.MachineType)
	}

	var parts []part
	if m.AcceleratorType != "" {
		title := "the " + m.Accelerator().Title + " " + m.Unit()
		parts = append(parts, part{strings.TrimSuffix(m.AcceleratorType, "-device"), title, 100 * int64(m.AcceleratorsPerNode), byCount})
	}
	if m.IsTPU() || m.MachineFamily == "a4" || m.MachineFamily == "a4x" {
		return parts, nil // The accelerator's price covers its share of the host.
	}

	hosts := []string{cmp.Or(hostNames[machineType], hostNames[m.MachineFamily], m.MachineFamily)}
	if m.MachineFamily == "m2" {
		hosts = append(hosts, "m2 premium")
	}
	for _, host := range hosts {
		title := "the " + strings.ToUpper(host)
		parts = append(parts,
			part{host + " core", title + " vCPUs", cmp.Or(sharedCores[machineType], 100*int64(m.VCPUsPerNode)), byCount},
			part{host + " ram", title + " memory", memoryHundredths(m), bySize})
	}
	if m.LocalSSDGB > 0 {
		parts = append(parts, part{localSSD, "the Local SSD", 100 * int64(m.LocalSSDGB), bySize})
	}
	return parts, nil
}

// memoryHundredths is exact for N1, whose sizes are not whole gigabytes.
func memoryHundredths(m catalog.Machine) int64 {
	for _, series := range m.Family().Series {
		if m.MachineFamily == "n1" && strings.HasPrefix(m.MachineType, strings.TrimSuffix(series.Name, "#")) {
			return int64(math.Round(100*series.GBPerVCPU)) * int64(m.VCPUsPerNode)
		}
	}
	return 100 * int64(m.MemoryGBPerNode)
}

// billedItems is the set of items that the catalog's machines are billed by.
var billedItems = sync.OnceValue(func() map[string]bool {
	items := map[string]bool{}
	for _, a := range catalog.Accelerators() {
		items[a.Type] = true // Some attach to N1, and are in no machine type.
	}
	for _, m := range catalog.Machines() {
		parts, _ := partsOf(m)
		for _, p := range parts {
			items[p.item] = true
		}
	}
	return items
})
