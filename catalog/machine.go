package catalog

import (
	"slices"
	"strings"

	"github.com/samber/lo"
)

// Machine is one kind of node: a machine type with its accelerators.
type Machine struct {
	MachineType         string `json:"machineType"`
	MachineFamily       string `json:"machineFamily"`
	VCPUsPerNode        int    `json:"vcpusPerNode"`
	MemoryGBPerNode     int    `json:"memoryGbPerNode"`
	AcceleratorType     string `json:"acceleratorType,omitempty"`
	AcceleratorsPerNode int    `json:"acceleratorsPerNode,omitempty"`
	LocalSSDGB          int    `json:"localSsdGb,omitempty"`
	Paths               []Path `json:"paths,omitempty"`
	// Uncatalogued marks a machine known only from Google's live list, which
	// does not say on which paths it is sold.
	Uncatalogued bool `json:"uncatalogued,omitempty"`
}

// Machines lists every machine type in the catalog. Do not change the result.
func Machines() []Machine { return data().machines }

// LookupMachine finds a machine type by its exact name.
func LookupMachine(machineType string) (Machine, bool) {
	if m, ok := data().byName[machineType]; ok {
		return m, true
	}
	base, cut := strings.CutSuffix(machineType, "-nolssd")
	m := data().byName[base]
	if !cut || m.LocalSSDGB == 0 {
		return Machine{}, false
	}
	m.MachineType, m.LocalSSDGB = machineType, 0
	return m, true
}

// Extend completes a machine that Google lists and the catalog lacks. Every
// path that such hardware could have is left open for the probes to settle.
func Extend(m Machine) Machine {
	m.MachineFamily, m.Uncatalogued = FamilyOf(m.MachineType), true
	family, _ := LookupFamily(m.MachineFamily)
	m.Paths = family.paths()
	if m.AcceleratorType != "" {
		m.Paths = []Path{OnDemand, Spot, FlexStart, Calendar}
		if siblings := family.Machines(); len(siblings) > 0 && siblings[0].IsTPU() {
			m.AcceleratorType = siblings[0].AcceleratorType
		}
	}
	return m
}

// IsTPU reports whether the machine carries TPU chips.
func (m Machine) IsTPU() bool { return strings.HasPrefix(m.AcceleratorType, "tpu") }

// IsGPU reports whether the machine carries GPUs.
func (m Machine) IsGPU() bool { return m.AcceleratorType != "" && !m.IsTPU() }

// Attached reports whether the GPUs are added to an N1 rather than built in,
// so that a request to Google must name them.
func (m Machine) Attached() bool { return m.IsGPU() && m.MachineFamily == "n1" }

// Accelerator returns what is known of the machine's accelerator. It is zero
// for a CPU machine.
func (m Machine) Accelerator() Accelerator {
	unknown := Accelerator{Type: m.AcceleratorType, Title: m.AcceleratorType}
	return lo.FindOrElse(Accelerators(), unknown, func(a Accelerator) bool { return a.Type == m.AcceleratorType })
}

// Family returns what is known of the machine's family.
func (m Machine) Family() Family {
	family, _ := LookupFamily(m.MachineFamily)
	family.Name = m.MachineFamily
	return family
}

// Unit is what the machine's capacity is counted in.
func (m Machine) Unit() string {
	switch {
	case m.IsTPU():
		return "chips"
	case m.IsGPU():
		return "GPUs"
	default:
		return "vCPUs"
	}
}

// UnitsPerNode is how many of Unit one node has.
func (m Machine) UnitsPerNode() int {
	if m.AcceleratorType == "" {
		return m.VCPUsPerNode
	}
	return m.AcceleratorsPerNode
}

// Attaches reports whether the machine takes a data disk of this type. Where
// the catalog knows nothing of the family's disks, it does not.
func (m Machine) Attaches(diskType string) bool {
	family := m.Family()
	if disks, ok := family.DiskOverrides[strings.TrimSuffix(m.MachineType, "-nolssd")]; ok {
		return slices.Contains(disks, diskType)
	}
	if diskType == "hyperdisk-extreme" && m.VCPUsPerNode < family.ExtremeMinVCPUs {
		return false
	}
	return slices.Contains(family.Disks, diskType)
}

// DiskTypes lists the data disk types that the catalog judges.
var DiskTypes = []string{
	"pd-balanced", "pd-ssd", "pd-standard",
	"hyperdisk-balanced", "hyperdisk-balanced-high-availability", "hyperdisk-extreme", "hyperdisk-throughput", "hyperdisk-ml",
}
