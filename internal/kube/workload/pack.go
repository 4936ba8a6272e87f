package workload

import (
	"slices"

	"github.com/samber/lo"
	corev1 "k8s.io/api/core/v1"

	"example.com/obtain/catalog"
)

// load is some pods that are packed as if each were the largest of them.
type load struct {
	Requests
	pods int
	// scratch is the most disk that one uses, and apart is set if two may not share a node.
	scratch int64
	apart   bool
}

func (l load) with(other load) load {
	return load{
		Requests: Requests{
			MilliCPU: max(l.MilliCPU, other.MilliCPU), MemoryBytes: max(l.MemoryBytes, other.MemoryBytes), ScratchBytes: max(l.ScratchBytes, other.ScratchBytes),
			Resource: other.Resource, Accelerators: max(l.Accelerators, other.Accelerators),
		},
		pods: l.pods + other.pods, scratch: max(l.scratch, other.scratch), apart: l.apart || other.apart,
	}
}

// loads has the workers by how many accelerators their pods take. Pods of
// different sizes are not counted on to share a node.
type loads []load

func (w *Workload) loads() loads {
	if w.loadsAsRead != nil {
		return w.loadsAsRead
	}
	groups := lo.Map(w.Workers(), func(g *Group, _ int) load {
		pod := g.Requests()
		return load{Requests: pod, pods: g.Pods(), scratch: max(pod.ScratchBytes, g.emptyDirBytes()), apart: g.keepsApart()}
	})
	return lo.Map(lo.PartitionBy(groups, func(l load) int { return l.Accelerators }), func(same []load, _ int) load { return loads(same).whole() })
}

// whole is all the pods as one load.
func (ls loads) whole() load {
	return lo.Reduce(ls, func(sum, l load, _ int) load { return sum.with(l) }, load{})
}

func (ls loads) accelerators() int {
	return lo.SumBy(ls, func(l load) int { return l.pods * l.Accelerators })
}

func (ls loads) nodesOf(m catalog.Machine) int {
	return lo.SumBy(ls, func(l load) int {
		perNode := l.perNode(m)
		return (l.pods + perNode - 1) / perNode
	})
}

func (l load) perNode(m catalog.Machine) int {
	pods := int64(maxPodsPerNode)
	switch {
	case !l.Fits(m), l.apart:
		return 1
	case l.Accelerators > 0:
		pods = int64(m.AcceleratorsPerNode / l.Accelerators)
	case l.MilliCPU == 0:
		l.MilliCPU = 1000
	}
	if l.MilliCPU > 0 {
		pods = min(pods, milliCPURoom(m)/l.MilliCPU)
	}
	if l.MemoryBytes > 0 {
		pods = min(pods, memoryRoom(m.MemoryGBPerNode)/l.MemoryBytes)
	}
	if l.ScratchBytes > 0 {
		pods = min(pods, mostScratch(m)/l.ScratchBytes)
	}
	return int(max(pods, 1))
}

// keepsApart reports whether two of the group's pods may be unable to share a
// node, for a port of the host or for their anti-affinity.
func (g *Group) keepsApart() bool {
	pod := &g.Template.Spec
	for _, c := range pod.Containers {
		if slices.ContainsFunc(c.Ports, func(p corev1.ContainerPort) bool { return p.HostPort != 0 || pod.HostNetwork }) {
			return true
		}
	}
	apart := lo.FromPtr(lo.FromPtr(pod.Affinity).PodAntiAffinity).RequiredDuringSchedulingIgnoredDuringExecution
	return slices.ContainsFunc(apart, func(term corev1.PodAffinityTerm) bool { return term.TopologyKey == corev1.LabelHostname })
}

// largest returns the most that any worker requests of each resource.
func (w *Workload) largest() Requests { return w.loads().whole().Requests }

// IsWrittenFor reports whether the workers ask for the machine's kind of
// accelerator, or for none. It is true for a nil Workload.
func (w *Workload) IsWrittenFor(m catalog.Machine) bool {
	return w == nil || w.largest().Resource == "" || w.largest().Resource == AcceleratorOf(m)
}

// HasOneSize reports whether every worker takes the same number of accelerators.
func (w *Workload) HasOneSize() bool { return len(w.loads()) == 1 }

// PodsPerNode returns how many of the largest workers share a node of the machine,
// and at least 1. Workers that do not fit its accelerators get a node each.
func (w *Workload) PodsPerNode(m catalog.Machine) int { return w.loads().whole().perNode(m) }

// NodesOf returns how many nodes of the machine hold all the workers.
func (w *Workload) NodesOf(m catalog.Machine) int { return w.loads().nodesOf(m) }
