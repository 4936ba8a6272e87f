package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/input"
)

// This file has the rules that judge one priority by itself.

func (k *classCheck) eachPriority() {
	for _, p := range k.priorities {
		if len(p.machines) == 0 && k.knownNames(p) {
			k.impossibleShape(p)
		}
		k.acceleratorDetails(p)
		k.purchase(p)
		k.storage(p)
	}
}

// knownNames notes a name that the catalog lacks. It reports whether the priority
// names hardware and the catalog has all of it.
func (k *classCheck) knownNames(p priority) bool {
	_, isFamily := catalog.LookupFamily(p.MachineFamily)
	_, isType := catalog.LookupMachine(p.MachineType)
	_, isCustom := customMachine(p.MachineType)
	_, typeIsFamily := catalog.LookupFamily(p.MachineType)
	name, _ := p.Accelerator()
	_, isAccelerator := catalog.LookupAccelerator(name)
	unknown := func(at place, what string, names func() []string) {
		k.add(UnknownHardware, Warning, at, "%s (The catalog dates from %s.)", k.review.unknown(what, at.Text(), names), catalog.Date)
	}
	switch {
	case isPlaceholder(p.MachineFamily) || isPlaceholder(p.MachineType) || isPlaceholder(name):
	case strings.Contains(p.MachineFamily, "-"):
		k.add(FamilyTypeMixUp, Error, p.place.at("machineFamily"), "%q is not a family; write machineFamily: %s, or give a whole type as machineType",
			input.Clip(p.MachineFamily), input.Clip(catalog.FamilyOf(p.MachineFamily)))
	case typeIsFamily:
		k.add(FamilyTypeMixUp, Error, p.place.at("machineType"), "%q is a family; write it as machineFamily", p.MachineType)
	case p.MachineFamily != "" && !isFamily:
		unknown(p.place.at("machineFamily"), "machine family", catalog.FamilyNames)
	case p.MachineType != "" && !isType && !isCustom:
		unknown(p.place.at("machineType"), "machine type", catalog.MachineNames)
	case name != "" && !isAccelerator:
		unknown(p.acceleratorField().at("type"), "accelerator", acceleratorNames)
	default:
		return !isCustom && (isFamily || isType || isAccelerator)
	}
	return false
}

// unknown words the finding for a name. The search for the nearest is slow, so
// it is made once for a name, and not at all in an input full of junk.
func (r *Review) unknown(what, name string, names func() []string) string {
	key := what + " " + name
	if r.suggestions[key] == "" {
		if len(r.suggestions) == maxRefusals {
			return fmt.Sprintf("unknown %s %q.", what, input.Clip(name))
		}
		r.suggestions[key] = input.Unknown(what, name, names())
	}
	return r.suggestions[key]
}

func acceleratorNames() []string {
	return lo.Map(catalog.Accelerators(), func(a catalog.Accelerator, _ int) string { return computeclass.NameOf(a) })
}

func (p priority) acceleratorField() place {
	if p.GPU != nil {
		return p.place.at("gpu")
	}
	return p.place.at("tpu")
}

// impossibleShape finds which demand no machine meets, by dropping them in turn.
func (k *classCheck) impossibleShape(p priority) {
	name, count := p.Accelerator()
	relaxed := p.Priority
	relaxed.MinCores, relaxed.MinMemoryGB = 0, 0
	if machines := k.review.hardwareOf(relaxed).machines; len(machines) > 0 {
		if p.MachineType == "" {
			largest := machines[len(machines)-1]
			k.add(ImpossibleShape, Warning, p.place, "the catalog has no %s machine of this size; the largest is %s, with %d vCPUs and %d GB",
				p.title(), largest.MachineType, largest.VCPUsPerNode, largest.MemoryGBPerNode)
		}
		return
	}
	// Any N1 takes GPUs, so with no type named there is nothing to contradict.
	if name == "" && (p.family == "n1" || p.GPU == nil && p.TPU == nil) {
		return
	}
	if p.GPU != nil {
		relaxed.GPU = &computeclass.GPU{Type: name}
	} else {
		relaxed.TPU = &computeclass.TPU{Type: name}
	}
	counts := lo.Map(k.review.hardwareOf(relaxed).machines, func(m catalog.Machine, _ int) int { return m.AcceleratorsPerNode })
	switch {
	case len(counts) > 0:
		k.add(ImpossibleShape, Error, p.acceleratorField().at("count"), "count is for one node, and a node of %s has %s, not %d",
			p.title(), catalog.Either(slices.Compact(counts), strconv.Itoa), count)
	case p.Family() == "":
		k.add(ImpossibleShape, Error, p.acceleratorField(), "%s is under the wrong field: GPUs go under gpu, and TPUs under tpu", input.Clip(name))
	default:
		k.add(ImpossibleShape, Error, p.acceleratorField(), "%s does not come with %s", input.Clip(cmp.Or(p.MachineType, p.MachineFamily)), input.Clip(cmp.Or(name, "such accelerators")))
	}
}

func (k *classCheck) acceleratorDetails(p priority) {
	name, _ := p.Accelerator()
	if name == "" || len(p.machines) == 0 {
		return
	}
	if proper := computeclass.NameOf(p.machines[0].Accelerator()); name != proper {
		k.add(UnknownHardware, Warning, p.acceleratorField().at("type"), "GKE knows %q as %s", input.Clip(name), proper)
	}
	if topology := lo.FromPtr(p.TPU).Topology; topology != "" && !isPlaceholder(topology) && !slices.Contains(p.topologies, topology) {
		k.add(ImpossibleShape, Warning, p.place.at("tpu", "topology"), "the catalog has no %s slice of %s hosts",
			input.Clip(topology), catalog.Either(p.machines, func(m catalog.Machine) string { return m.MachineType }))
	}
}

func (k *classCheck) purchase(p priority) {
	path, reserved := p.Path(), p.UsesReservations()
	if reserved && (path == catalog.Spot || path == catalog.FlexStart) {
		k.add(ReservationConflict, Error, p.place.at("reservations"), "%s nodes cannot consume a reservation; give the reservation a priority of its own", path.Title())
	}
	if path != "" && !reserved && !p.offers(path) {
		k.add(PathNotOffered, Warning, p.place, "%s is not sold as %s, so this priority yields no nodes", p.title(), path.Title())
	}
	least, most := int(catalog.FlexMinRun/time.Second), int(catalog.FlexMaxRun/time.Second)
	if run := p.MaxRunDurationSeconds; p.IsFlexStart() && run != 0 && (run < least || run > most) {
		k.add(FlexRunDuration, Error, p.place.at("maxRunDurationSeconds"), "Flex-Start runs for %d to %d seconds (seven days), not %d", least, most, run)
	}
}

func (k *classCheck) storage(p priority) {
	if p.Storage == nil {
		return
	}
	if disk := p.Storage.BootDiskType; p.refuses(disk) && !k.confidentialDisk(disk) {
		k.add(BootDiskIncompatible, Error, p.place.at("storage", "bootDiskType"), "%s cannot boot from %s; leave bootDiskType out, and GKE picks one that it can", p.title(), disk)
	}
	if p.Storage.LocalSSDCount > 0 && p.MachineType == "" && p.GPU == nil {
		k.add(LocalSSDWithoutType, Warning, p.place.at("storage", "localSSDCount"), "GKE has been seen to refuse localSSDCount without a machineType or a gpu; name the machine type")
	}
}

// confidentialDisk reports whether the disk is one that older families take on
// confidential nodes only, and the class has such nodes.
func (k *classCheck) confidentialDisk(disk string) bool {
	return disk == "hyperdisk-balanced" && k.pool.ConfidentialNodeType != ""
}
