package manifest

import (
	"cmp"
	"slices"

	"github.com/samber/lo"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/kube/workload"
)

// acceleratorOf returns the resource by which pods ask for the machine's
// accelerators, or "" for a CPU machine.
func acceleratorOf(m catalog.Machine) corev1.ResourceName {
	switch {
	case m.IsTPU():
		return workload.TPU
	case m.IsGPU():
		return workload.GPU
	}
	return ""
}

func containers(pod *corev1.PodSpec) []*corev1.Container {
	return append(lo.ToSlicePtr(pod.Containers), lo.ToSlicePtr(pod.InitContainers)...)
}

// setAccelerators gives a container all the accelerators of a node.
func setAccelerators(c *corev1.Container, m catalog.Machine) {
	if name := acceleratorOf(m); name != "" {
		count := *resource.NewQuantity(int64(m.AcceleratorsPerNode), resource.DecimalSI)
		set(&c.Resources.Limits, name, count)
		set(&c.Resources.Requests, name, count)
	}
}

// fit makes a user's workers ask for exactly the planned nodes.
func (b *builder) fit(w *workload.Workload) {
	for _, g := range w.Workers() {
		pod := &g.Template.Spec
		if !workload.RequestsOf(pod).Fits(b.shape.Machine) {
			replaceAccelerators(pod, b.shape.Machine)
			b.note("Each worker now takes a whole %s node, since its request for accelerators did not suit that machine.", b.shape.MachineType)
		}
		if !workload.RequestsOf(pod).Floor().Holds(b.shape.Machine) {
			b.note("Warning: the workers request more CPU or memory than %s leaves for pods. Lower their requests, or they stay pending.", b.shape.MachineType)
		}
		spellOutRequests(pod)
	}

	before := w.Pods()
	if w.NodesOf(b.shape.Machine) != b.shape.Nodes {
		resize(w, b.shape.Nodes*w.PodsPerNode(b.shape.Machine))
	}
	b.arrangeSlices(w)
	switch after := w.Pods(); {
	case w.NodesOf(b.shape.Machine) != b.shape.Nodes:
		b.note("Warning: the %s cannot be sized to the planned %s without dropping a group of workers. It needs %d.",
			w.Kind, catalog.Count(b.shape.Nodes, "nodes"), w.NodesOf(b.shape.Machine))
	case after != before:
		b.note("The %s is resized from %d to %s, to match the planned %s. Check any world size or peer list in its command.",
			w.Kind, before, catalog.Count(after, "pods"), catalog.Count(b.shape.Nodes, "nodes"))
	}
	if w.Kind == workload.Job {
		w.Groups[0].Replicas = 1 // Each further slice becomes a Job of its own.
	}
}

// replaceAccelerators moves a pod's request onto the machine's accelerators, in
// the container that asked before.
func replaceAccelerators(pod *corev1.PodSpec, m catalog.Machine) {
	asked := slices.IndexFunc(pod.Containers, func(c corev1.Container) bool {
		return workload.RequestsOf(&corev1.PodSpec{Containers: []corev1.Container{c}}).Accelerators > 0
	})
	for _, c := range containers(pod) {
		for _, name := range []corev1.ResourceName{workload.GPU, workload.TPU} {
			delete(c.Resources.Limits, name)
			delete(c.Resources.Requests, name)
		}
	}
	setAccelerators(&pod.Containers[max(asked, 0)], m)
}

// spellOutRequests writes what a Pod would get by default and a PodTemplate does
// not: a request for each limit. An accelerator needs its limit too.
func spellOutRequests(pod *corev1.PodSpec) {
	for _, c := range containers(pod) {
		for name, limit := range c.Resources.Limits {
			if _, ok := c.Resources.Requests[name]; !ok {
				set(&c.Resources.Requests, name, limit)
			}
		}
		for _, name := range []corev1.ResourceName{workload.GPU, workload.TPU} {
			if count, ok := c.Resources.Requests[name]; ok {
				set(&c.Resources.Limits, name, count)
			}
		}
	}
}

// resize brings the workers to a total, changing the largest groups first and
// leaving each at least one pod.
func resize(w *workload.Workload, total int) {
	groups := slices.DeleteFunc(w.Workers(), func(g *workload.Group) bool { return g.Fixed })
	slices.SortStableFunc(groups, func(a, b *workload.Group) int { return cmp.Compare(b.Pods(), a.Pods()) })
	for _, g := range groups {
		switch pods := max(g.Pods()+total-w.Pods(), 1); {
		case pods == g.Pods():
		case w.Kind == workload.RayJob && pods%g.Size != 0:
			g.Replicas, g.Size = pods, 1
		case (w.Kind == workload.RayJob || g.Replicas > 1) && pods%g.Size == 0:
			g.Replicas = pods / g.Size
		default:
			g.Replicas, g.Size = 1, pods
		}
	}
}

// arrangeSlices makes each copy of a group one multi-host slice, wherever the
// group is a whole number of them.
func (b *builder) arrangeSlices(w *workload.Workload) {
	hosts := b.shape.NodesPerSlice()
	for _, g := range w.Workers() {
		if pods := g.Pods(); hosts > 1 && pods%hosts == 0 {
			g.Replicas, g.Size = pods/hosts, hosts
		}
	}
}
