package lint

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/kube/workload"
)

// This file turns a class's pods into nodes of one priority.

type machineKey struct {
	machineType  string
	accelerators int
}

// shapeOf returns the nodes on which a priority would run all the class's pods:
// of the machines that hold them, the one that takes least quota. It keeps to
// machines that are not large, and are sold on the priority's path, if it can.
func (k *classCheck) shapeOf(p priority) (catalog.Shape, bool) {
	var shapes []catalog.Shape
	for _, m := range p.holding(k.Demand.Floor) {
		if shape, ok := p.inSlices(m, k.Demand.nodesOf(m)); ok {
			shapes = append(shapes, shape)
		}
	}
	if len(shapes) == 0 {
		return catalog.Shape{}, false
	}
	drawback := func(s catalog.Shape) int {
		switch {
		case !s.Offers(p.Path()):
			return 2
		case s.AcceleratorType == "" && s.VCPUsPerNode > catalog.LargeNodeVCPUs:
			return 1
		}
		return 0
	}
	return slices.MinFunc(shapes, func(a, b catalog.Shape) int {
		return cmp.Or(cmp.Compare(drawback(a), drawback(b)), cmp.Compare(a.Units(), b.Units()), cmp.Compare(a.Nodes, b.Nodes))
	}), true
}

// inSlices rounds some TPU hosts up to whole slices of the priority's topology.
func (p priority) inSlices(m catalog.Machine, nodes int) (catalog.Shape, bool) {
	if !m.IsTPU() {
		return catalog.NewShape(m, nodes), true
	}
	topologies := m.Topologies()
	if p.TPU != nil && p.TPU.Topology != "" {
		topologies = slices.DeleteFunc(slices.Clone(topologies), func(t string) bool { return t != p.TPU.Topology })
	}
	if len(topologies) == 0 {
		return catalog.Shape{}, false
	}
	hosts := max(catalog.Chips(topologies[0])/m.AcceleratorsPerNode, 1)
	count := (nodes + hosts - 1) / hosts
	shape := catalog.NewShape(m, count*hosts)
	shape.Topology, shape.Slices = topologies[0], count
	return shape, true
}

// nodesOf returns how many nodes of a machine the workloads fill, and at least
// one. Different workloads are taken to share nodes.
func (d *Demand) nodesOf(m catalog.Machine) int {
	key := machineKey{m.MachineType, m.AcceleratorsPerNode}
	if d.nodes[key] == 0 {
		const whole = 1 << 20 // One node, in the fractions that pods are counted in.
		filled := 0
		for _, w := range d.Workloads {
			// Pods with no accelerator, such as a Ray head, ride along on such nodes.
			if m.AcceleratorType == "" || w.floor.Accelerators > 0 || d.Floor.Accelerators == 0 {
				filled += w.Pods * whole / w.perNode(m)
			}
		}
		d.nodes[key] = min(max((filled+whole-1)/whole, 1), catalog.MaxNodes)
	}
	return d.nodes[key]
}

func (w *Workload) perNode(m catalog.Machine) int {
	return workload.NewJob("", w.Pods, corev1.PodTemplateSpec{Spec: w.pod}).PodsPerNode(m)
}
