package computeclass

import (
	"cmp"
	"slices"
	"sync"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
)

// Machines lists the catalog's machines that the rule can create, smallest
// first. It is empty when the rule names no hardware (node pools, a pod
// family, a size alone), when the catalog lacks what it names, or when its
// fields contradict each other. It does not look at how they are sold.
func (p Priority) Machines() []catalog.Machine {
	_, count := p.Accelerator()
	return lo.Reject(p.candidates(), func(m catalog.Machine, _ int) bool {
		otherAccelerators := p.GPU != nil && !m.IsGPU() || p.TPU != nil && !m.IsTPU() || count > 0 && m.AcceleratorsPerNode != count
		return otherAccelerators || m.VCPUsPerNode < p.MinCores || m.MemoryGBPerNode < p.MinMemoryGB
	})
}

// BySize orders machines from the smallest: by accelerators, then vCPUs, then memory.
func BySize(a, b catalog.Machine) int {
	return cmp.Or(a.AcceleratorsPerNode-b.AcceleratorsPerNode, a.VCPUsPerNode-b.VCPUsPerNode, a.MemoryGBPerNode-b.MemoryGBPerNode)
}

// families has the machines of each, BySize. Rules are expanded too often to search and sort the catalog each time.
var families = sync.OnceValue(func() map[string][]catalog.Machine {
	return lo.GroupBy(slices.SortedStableFunc(slices.Values(catalog.Machines()), BySize), func(m catalog.Machine) string { return m.MachineFamily })
})

// ShapeOf returns some nodes of one of the rule's machines, rounded up to whole slices
// on TPUs. It reports false where the machine forms no slice of the rule's topology.
func (p Priority) ShapeOf(m catalog.Machine, nodes int) (catalog.Shape, bool) {
	if !m.IsTPU() {
		return catalog.NewShape(m, nodes), true
	}
	wanted := lo.FromPtr(p.TPU).Topology
	topology, ok := lo.Find(m.Topologies(), func(t string) bool { return wanted == "" || t == wanted })
	if !ok {
		return catalog.Shape{}, false
	}
	hosts := max(catalog.Chips(topology)/m.AcceleratorsPerNode, 1)
	count := (nodes + hosts - 1) / hosts
	shape := catalog.NewShape(m, count*hosts)
	shape.Topology, shape.Slices = topology, count
	return shape, true
}

// Configurations estimates the rule's share of MaxConfigurations: one for each
// machine type that GKE expands it to, and two for anything but Spot.
func (p Priority) Configurations() int {
	machines := p.Machines()
	types := len(machines)
	if types > 0 && p.MachineType == "" {
		family := machines[0].Family()
		types = max(types, types*family.ListedTypes/len(families()[family.Name]))
	}
	switch p.Path() {
	case "":
		return 0
	case catalog.Spot:
		return max(types, 1)
	default:
		return 2 * max(types, 1)
	}
}

// Configurations is the share of MaxConfigurations that some rules take together.
func Configurations(rules ...Priority) int { return lo.SumBy(rules, Priority.Configurations) }

// Family returns the machine family that the rule names, by itself or through
// a machine type. It is "" for a rule that names only an accelerator.
func (p Priority) Family() string {
	if p.MachineType != "" {
		return catalog.FamilyOf(p.MachineType)
	}
	return p.MachineFamily
}

// Architecture is the kubernetes.io/arch label of a family's nodes.
func Architecture(family catalog.Family) string {
	if family.Arm {
		return "arm64"
	}
	return "amd64"
}

// NameOf is what classes and node labels call an accelerator.
func NameOf(a catalog.Accelerator) string { return cmp.Or(a.TPU.Label, a.Type) }

// Accelerator returns the name that the rule gives its GPU or TPU, and how
// many it asks for on a node. Either may be left out.
func (p Priority) Accelerator() (name string, count int) {
	switch {
	case p.GPU != nil:
		return p.GPU.Type, p.GPU.Count
	case p.TPU != nil:
		return p.TPU.Type, p.TPU.Count
	}
	return "", 0
}

// candidates come BySize. Do not change them.
func (p Priority) candidates() []catalog.Machine {
	name, _ := p.Accelerator()
	accelerator, known := catalog.LookupAccelerator(name)
	var hosts []catalog.Machine
	switch {
	case name != "" && !known:
		return nil
	case p.MachineType != "":
		if m, ok := catalog.LookupMachine(p.MachineType); ok {
			hosts = append(hosts, m)
		}
	case p.MachineFamily != "" || known:
		sizes := accelerator.Sizes()
		familyName := p.MachineFamily
		if familyName == "" && len(sizes) > 0 {
			familyName = sizes[0].MachineFamily
		}
		hosts = families()[familyName]
	}
	if !known {
		return hosts
	}
	return carrying(accelerator, hosts)
}

// carrying keeps the hosts that have the accelerator built in, and adds it to
// each N1 in every number that the N1 can take.
func carrying(accelerator catalog.Accelerator, hosts []catalog.Machine) []catalog.Machine {
	var machines []catalog.Machine
	sizes := accelerator.Sizes()
	for _, host := range hosts {
		if host.AcceleratorType == accelerator.Type {
			machines = append(machines, host)
		}
		for _, size := range sizes {
			if size.Attached() && host.MachineFamily == size.MachineFamily && host.VCPUsPerNode <= accelerator.Attach[size.AcceleratorsPerNode] {
				size.MachineType, size.VCPUsPerNode, size.MemoryGBPerNode = host.MachineType, host.VCPUsPerNode, host.MemoryGBPerNode
				machines = append(machines, size)
			}
		}
	}
	slices.SortStableFunc(machines, BySize)
	return machines
}
