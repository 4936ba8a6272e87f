package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/input"
)

// hardware is what the catalog says of a priority's machines. Priorities that
// name the same and buy it in the same way share one, worked out once.
type hardware struct {
	// machines is smallest first, and empty where the hardware is not known.
	machines []catalog.Machine
	// family is "" where the priority leaves it open.
	family         string
	architecture   string
	accelerated    bool
	configurations int
	// topologies are the TPU slices that the machines form.
	topologies []string
	// attaching counts the machines that take each type of disk. It is nil
	// where the catalog knows nothing of the family's disks.
	attaching map[string]int
}

type hardwareKey struct {
	family, machineType, accelerator string
	cores, memoryGB, count           int
	gpu, tpu                         bool
	path                             catalog.Path
}

func (r *Review) hardwareOf(p computeclass.Priority) *hardware {
	name, count := p.Accelerator()
	key := hardwareKey{p.MachineFamily, p.MachineType, name, p.MinCores, p.MinMemoryGB, count, p.GPU != nil, p.TPU != nil, p.Path()}
	if r.hardware[key] == nil {
		r.hardware[key] = lookUp(p)
	}
	return r.hardware[key]
}

func lookUp(p computeclass.Priority) *hardware {
	h := &hardware{machines: p.Machines(), family: p.Family(), accelerated: p.GPU != nil || p.TPU != nil, configurations: p.Configurations()}
	if m, ok := customMachine(p.MachineType); ok && !h.accelerated {
		h.machines = []catalog.Machine{m}
	}
	if len(h.machines) > 0 {
		h.family, h.accelerated = h.machines[0].MachineFamily, h.machines[0].AcceleratorType != ""
	}
	family, _ := catalog.LookupFamily(h.family)
	all := family.Machines()
	h.architecture = computeclass.Architecture(family)
	h.accelerated = h.accelerated || len(all) > 0 && all[0].AcceleratorType != ""
	for _, m := range h.machines {
		if m.IsTPU() {
			h.topologies = append(h.topologies, m.Topologies()...)
		}
	}
	if len(family.Disks) > 0 {
		h.attaching = map[string]int{}
		for _, disk := range catalog.DiskTypes {
			h.attaching[disk] = lo.CountBy(h.machines, func(m catalog.Machine) bool { return m.Attaches(disk) })
			if len(h.machines) == 0 && slices.Contains(family.Disks, disk) {
				h.attaching[disk] = 1
			}
		}
	}
	return h
}

// refuses reports whether it is known that none of the machines takes the disk.
func (h *hardware) refuses(disk string) bool {
	n, known := h.attaching[disk]
	return known && n == 0
}

// offers reports whether some machine is sold on the path, or may be.
func (h *hardware) offers(path catalog.Path) bool {
	return len(h.machines) == 0 || slices.ContainsFunc(h.machines, func(m catalog.Machine) bool { return m.Offers(path) })
}

// customMachine reads a type such as n2-custom-8-32768, whose memory is in
// MiB. N1's have no prefix.
func customMachine(machineType string) (catalog.Machine, bool) {
	prefix, size, isCustom := strings.Cut(strings.TrimSuffix(machineType, "-ext"), "custom-")
	cores, memory, _ := strings.Cut(size, "-")
	vcpus, coresErr := strconv.Atoi(cores)
	mib, memoryErr := strconv.Atoi(memory)
	family, known := catalog.LookupFamily(cmp.Or(strings.TrimSuffix(prefix, "-"), "n1"))
	if !isCustom || coresErr != nil || memoryErr != nil || !known || len(family.Series) == 0 || vcpus < 1 || vcpus > 1024 || mib > 1<<26 {
		return catalog.Machine{}, false
	}
	m := family.Machines()[0]
	m.MachineType, m.VCPUsPerNode, m.MemoryGBPerNode = machineType, vcpus, mib/1024
	return m, true
}

// title names a priority's hardware in a message.
func (p priority) title() string {
	name, _ := p.Accelerator()
	return input.Clip(cmp.Or(p.MachineType, name, p.MachineFamily, p.PodFamily, p.ref()))
}

// ref names a priority by its place in the list.
func (p priority) ref() string { return fmt.Sprintf("priorities[%d]", p.index) }

// hardwareField is the field that best names a priority's hardware.
func (p priority) hardwareField() place {
	for _, key := range []string{"machineType", "machineFamily", "gpu", "tpu", "minCores"} {
		if field := p.place.at(key); field.Exists() {
			return field
		}
	}
	return p.place
}
