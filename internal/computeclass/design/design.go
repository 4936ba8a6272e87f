// Package design chooses the priorities of a ComputeClass for a cluster: what
// to ask for first, what to fall back on, and how each is written.
package design

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/plan"
)

// maxFallbackFamilies keeps a class short: GKE tries priorities in turn, and
// takes capacity advice for only the first 200 configurations.
const maxFallbackFamilies = 3

// Tiers returns a design's priorities in order, each sized to stand in for the
// whole request. It sets their path, shape and note. There are none when the
// machine is sold on no allowed path and nothing can stand in for it.
func Tiers(spec *plan.Spec) []plan.Tier {
	fallbacks := smallerGPUs(spec)
	if spec.Shape.AcceleratorType == "" {
		fallbacks = otherFamilies(spec)
	}
	first, ok := steadiestPath(spec, spec.Shape.Machine)
	if !ok {
		return fallbacks
	}
	tiers := []plan.Tier{{Path: first, Shape: spec.Shape, Note: pathNote(first, spec.Shape.Machine)}}
	// A CPU class never ends on Spot, which would leave it without a floor.
	hasFloor := len(fallbacks) > 0 || spec.Shape.AcceleratorType != ""
	if first != catalog.Spot && canBuy(spec, spec.Shape.Machine, catalog.Spot) && hasFloor {
		tiers = append(tiers, plan.Tier{Path: catalog.Spot, Shape: spec.Shape, Note: pathNote(catalog.Spot, spec.Shape.Machine)})
	}
	return append(tiers, fallbacks...)
}

// canBuy reports whether Google sells the machine on a path that the request can use.
func canBuy(spec *plan.Spec, m catalog.Machine, path catalog.Path) bool {
	return m.Offers(path) && spec.Allows(path) && (path != catalog.FlexStart || spec.Duration <= catalog.FlexMaxRun)
}

// steadiestPath returns, of the paths that can buy the machine, the one whose
// nodes are least likely to be taken away.
func steadiestPath(spec *plan.Spec, m catalog.Machine) (catalog.Path, bool) {
	return lo.Find([]catalog.Path{catalog.OnDemand, catalog.FlexStart, catalog.Spot}, func(path catalog.Path) bool { return canBuy(spec, m, path) })
}

func pathNote(path catalog.Path, m catalog.Machine) string {
	const flexLimit = "its nodes run for seven days at most."
	switch {
	case path == catalog.Spot:
		return "Spot nodes can be preempted at any time."
	case path == catalog.FlexStart && !m.Offers(catalog.OnDemand):
		return m.MachineType + " is not sold On-Demand, so Flex-Start is its floor: " + flexLimit
	case path == catalog.FlexStart:
		return "On-Demand is not allowed, so Flex-Start is the floor: " + flexLimit
	}
	return ""
}

// fallback returns a tier of another machine, with enough nodes for the
// request's count and for its workload's pods.
func fallback(spec *plan.Spec, m catalog.Machine, nodes int, change string) plan.Tier {
	if w := spec.Workload; w != nil {
		pods := spec.Shape.Nodes * w.PodsPerNode(spec.Shape.Machine)
		if w.NodesOf(spec.Shape.Machine) == spec.Shape.Nodes {
			pods = w.Pods()
		}
		nodes = ceilDiv(pods, w.PodsPerNode(m))
	}
	path, _ := steadiestPath(spec, m)
	return plan.Tier{Path: path, Shape: catalog.NewShape(m, nodes), Note: strings.TrimSpace(change + " " + pathNote(path, m))}
}

func usable(spec *plan.Spec, m catalog.Machine) bool {
	_, sold := steadiestPath(spec, m)
	return sold && spec.Suits(m) && m.Family().Arm == spec.Shape.Family().Arm
}

// smallerGPUs returns a tier for each smaller model, with as many GPUs.
func smallerGPUs(spec *plan.Spec) []plan.Tier {
	var tiers []plan.Tier
	own, perNode := spec.Shape.Accelerator(), spec.Shape.AcceleratorsPerNode
	for _, name := range own.Smaller {
		model, _ := catalog.LookupAccelerator(name)
		sizes := slices.DeleteFunc(model.Sizes(), func(m catalog.Machine) bool { return !usable(spec, m) })
		if len(sizes) == 0 {
			continue
		}
		// The smallest node with as many GPUs as the request's, or else the largest.
		slices.SortFunc(sizes, func(a, b catalog.Machine) int { return cmp.Compare(a.AcceleratorsPerNode, b.AcceleratorsPerNode) })
		m := lo.FindOrElse(sizes, sizes[len(sizes)-1], func(m catalog.Machine) bool { return m.AcceleratorsPerNode >= perNode })
		change := fmt.Sprintf("Changes the GPU class from %s (%d GB) to %s (%d GB), and the interconnect with it.", own.Title, own.MemoryGB, model.Title, model.MemoryGB)
		if m.AcceleratorsPerNode < perNode {
			change += fmt.Sprintf(" A pod that asks for more than %s cannot use it.", catalog.Count(m.AcceleratorsPerNode, "GPUs"))
		}
		tiers = append(tiers, fallback(spec, m, max(spec.Shape.Nodes, ceilDiv(spec.Shape.AcceleratorCount, m.AcceleratorsPerNode)), change))
	}
	return tiers
}

// otherFamilies returns a tier for each similar family, with as many vCPUs.
func otherFamilies(spec *plan.Spec) []plan.Tier {
	var tiers []plan.Tier
	for _, name := range spec.Shape.Family().Fallbacks {
		family, _ := catalog.LookupFamily(name)
		if m, ok := nearest(spec, family); ok && len(tiers) < maxFallbackFamilies {
			change := fmt.Sprintf("Changes the machine family from %s to %s.", strings.ToUpper(spec.Shape.MachineFamily), strings.ToUpper(name))
			tiers = append(tiers, fallback(spec, m, ceilDiv(spec.Shape.Units(), m.VCPUsPerNode), change))
		}
	}
	if last := len(tiers) - 1; last >= 0 && tiers[last].Path == catalog.OnDemand {
		tiers[last].Note += " This is the On-Demand floor."
	}
	return tiers
}

// nearest returns the family's machine that is most like the request's: with
// about as much memory to a vCPU, and of about the same size. Large nodes come
// from thinner pools, so where the pods are known to fit, it takes a smaller one.
func nearest(spec *plan.Spec, family catalog.Family) (catalog.Machine, bool) {
	own := spec.Shape.Machine
	localSSD := func(m catalog.Machine) bool { return strings.HasSuffix(m.MachineType, "lssd") }
	machines := slices.DeleteFunc(family.Machines(), func(m catalog.Machine) bool {
		const leastPercent = 90
		enoughMemory := 100*m.MemoryGBPerNode*own.VCPUsPerNode >= leastPercent*own.MemoryGBPerNode*m.VCPUsPerNode
		return !usable(spec, m) || !enoughMemory || localSSD(m) != localSSD(own)
	})
	if len(machines) == 0 {
		return catalog.Machine{}, false
	}
	size := own.VCPUsPerNode
	if spec.Floor != (catalog.Floor{}) {
		size = min(size, catalog.LargeNodeVCPUs)
	}
	// A machine that is larger than wanted, and large, ranks after all others.
	distance := func(m catalog.Machine) int {
		if m.VCPUsPerNode > max(size, catalog.LargeNodeVCPUs) {
			return size + m.VCPUsPerNode
		}
		return max(m.VCPUsPerNode-size, size-m.VCPUsPerNode)
	}
	return slices.MinFunc(machines, func(a, b catalog.Machine) int {
		return cmp.Or(cmp.Compare(distance(a), distance(b)), cmp.Compare(a.MemoryGBPerNode, b.MemoryGBPerNode))
	}), true
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
