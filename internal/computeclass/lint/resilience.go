package lint

import (
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/input"
)

// This file has the rules on whether a class still gets nodes in a stockout.

func (p priority) usesPools() bool     { return len(p.NodePools) > 0 }
func (p priority) isAccelerated() bool { return p.accelerated }
func (p priority) isArm() bool         { return p.architecture == "arm64" }

// reliesOnPriorities reports whether the class has priorities and nothing under
// them. ScaleUpAnyway adds general-purpose nodes, which serve only a CPU class.
func (k *classCheck) reliesOnPriorities() bool {
	return len(k.priorities) > 0 && (k.Spec.WhenUnsatisfiable != computeclass.ScaleUpAnyway || k.some(priority.isAccelerated))
}

func (k *classCheck) autoCreation() {
	at := k.spec.at("nodePoolAutoCreation")
	switch {
	case k.Spec.NodePoolAutoCreation.On():
	case k.Spec.Autopilot.On():
		if !at.Exists() {
			k.add(AutoCreationOff, Warning, at,
				"nodePoolAutoCreation is off when left out, and the published schema refuses that when Autopilot is enabled; set nodePoolAutoCreation.enabled: true")
		}
	case k.Mode == computeclass.Autopilot || k.Demand.hasPools || len(k.priorities) == 0 || k.every(priority.usesPools):
	case k.some(priority.usesPools): // Only a Standard cluster has pools to name.
		k.add(AutoCreationOff, Warning, at,
			"node pool auto-creation is off, so the priorities that name no pools scale only pools that already exist; set nodePoolAutoCreation.enabled: true")
	case k.Mode == "":
		k.add(AutoCreationOff, Warning, at,
			"node pool auto-creation is not enabled, which matters only on a Standard cluster: there the class scales just the pools made for it by hand; "+
				"set nodePoolAutoCreation.enabled: true, which suits Autopilot too, or give the cluster's mode")
	default:
		k.add(AutoCreationOff, Warning, at,
			"nothing can scale: node pool auto-creation is off, and the input shows no node pool of this class; "+
				"set nodePoolAutoCreation.enabled: true, or create pools with the label and taint %s=%s", computeclass.Label, input.Clip(k.Name))
	}
}

func (k *classCheck) lastResort() {
	if k.Spec.WhenUnsatisfiable == computeclass.ScaleUpAnyway && k.some(priority.isAccelerated) {
		k.add(ScaleUpAnywayAccelerator, Warning, k.spec.at("whenUnsatisfiable"),
			"when every priority fails, ScaleUpAnyway adds the cluster's default nodes, which need not have this class's GPUs or TPUs; use DoNotScaleUp")
	}
}

// soleFamily returns the family of a class that has no other. Two accelerators
// on one family count as two, since one can be in stock when the other is not.
func (k *classCheck) soleFamily() (string, bool) {
	family, models := k.priorities[0].family, map[string]bool{}
	for _, p := range k.priorities {
		if len(p.machines) > 0 {
			models[p.machines[0].AcceleratorType] = true
		}
	}
	return family, family != "" && !isPlaceholder(family) && len(models) < 2 && k.every(func(p priority) bool { return p.family == family })
}

func (k *classCheck) fallbacks() {
	if !k.reliesOnPriorities() {
		return
	}
	if family, sole := k.soleFamily(); sole {
		k.add(NoFallback, Warning, k.list,
			"every priority is in the %s family, so one stockout leaves pods Pending; %s", input.Clip(family), k.priorities[0].alternatives()).Aspect = OneFamily
	}
	first := k.Spec.Zones(k.priorities[0].Priority)
	if len(first) > 0 && k.onlyInZones(func(zone string) bool { return zone == first[0] }) {
		k.add(NoFallback, Warning, k.zonesField(k.priorities[0]),
			"every priority is limited to %s, so a stockout there leaves pods Pending; allow other zones of the region", input.Clip(first[0])).Aspect = OneZone
	}
}

func (p priority) alternatives() string {
	if p.accelerated {
		return "add another accelerator if the workload can run on one"
	}
	if family, _ := catalog.LookupFamily(p.family); len(family.Fallbacks) > 0 {
		return "add a family such as " + catalog.Either(family.Fallbacks[:min(len(family.Fallbacks), 3)], strings.Clone)
	}
	return "add another family"
}

// isFloor reports whether the priority is as dependable as its hardware
// allows. Node pools get the benefit of the doubt.
func (p priority) isFloor() bool {
	switch path := p.Path(); {
	case p.usesPools():
		return true
	case path.Traits().Preempted:
		return false
	case path == catalog.OnDemand:
		return p.offers(catalog.OnDemand) || p.Affinity() == computeclass.AffinityAnyBestEffort
	}
	return !p.offers(catalog.OnDemand)
}

func (k *classCheck) floor() {
	if !k.reliesOnPriorities() {
		return
	}
	if k.some(priority.isFloor) {
		k.floorHoldsPods()
		return
	}
	last := k.priorities[len(k.priorities)-1]
	advice := "end the list with an On-Demand priority (spot: false)"
	if !last.offers(catalog.OnDemand) {
		advice = last.title() + " is not sold On-Demand, so add a Flex-Start priority or a reservation"
	}
	if k.some(priority.IsSpot) {
		k.add(NoOnDemandFloor, Warning, k.list, "when Spot runs out there is no On-Demand floor, and pods stay Pending; %s", advice)
	} else {
		k.add(NoOnDemandFloor, Info, k.list, "there is no On-Demand floor, so pods wait when the reservation is full or Flex-Start queues; unless that is meant, %s", advice)
	}
}

// floorHoldsPods finds a pod that fits Spot priorities, and is too large for the floor.
func (k *classCheck) floorHoldsPods() {
	for _, w := range k.Demand.largest {
		if k.some(func(p priority) bool { return p.IsSpot() && len(p.holding(w.floor)) > 0 }) && !k.some(func(p priority) bool { return p.isFloor() && p.mayHold(w) }) {
			k.add(NoOnDemandFloor, Warning, k.list,
				"no On-Demand priority can hold a pod of %s, so it stays Pending when Spot runs out; add one with %s", w.Name, describeFloor(w.floor))
			return
		}
	}
}

// smallestVCPUs is the size of the least node that the priority can create.
func (p priority) smallestVCPUs() int {
	if len(p.machines) > 0 {
		return p.machines[0].VCPUsPerNode
	}
	// A type that the catalog lacks still has its size in its name.
	if parts := strings.Split(p.MachineType, "-"); len(parts) > 2 {
		vcpus, _ := strconv.Atoi(parts[2])
		return vcpus
	}
	return p.MinCores
}

// needsLargeNode reports whether a pod fits no common machine of catalog.LargeNodeVCPUs.
func (w *Workload) needsLargeNode() bool {
	const highmemGBPerVCPU = 8
	return w.floor.VCPUs > catalog.LargeNodeVCPUs || w.floor.MemoryGB > highmemGBPerVCPU*catalog.LargeNodeVCPUs
}

func (k *classCheck) largeShapes() {
	cpu := lo.Reject(k.priorities, func(p priority, _ int) bool { return p.accelerated || p.usesPools() })
	if len(cpu) == 0 || slices.ContainsFunc(cpu, func(p priority) bool { return p.smallestVCPUs() <= catalog.LargeNodeVCPUs }) {
		return
	}
	severity, advice := Warning, "add priorities of at most 32 vCPUs if each pod fits one; otherwise vary the family and the zone"
	if len(k.Demand.Workloads) > 0 {
		advice = "the pods fit smaller nodes, so add priorities of at most 32 vCPUs"
		if w, ok := lo.Find(k.Demand.largest, (*Workload).needsLargeNode); ok {
			advice = "a pod of " + w.Name + " needs a node this large, so keep the size and vary the family and the zone"
			if _, sole := k.soleFamily(); !sole {
				severity = Info
			}
		}
	}
	k.add(LargeShape, severity, cpu[0].hardwareField(),
		"every CPU priority needs more than %d vCPUs, and such machines stock out far more often; %s", catalog.LargeNodeVCPUs, advice)
}
