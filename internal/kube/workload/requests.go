package workload

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// Requests is what the scheduler sets aside for one pod.
type Requests struct {
	MilliCPU, MemoryBytes int64
	// Resource is GPU or TPU, and empty where Accelerators is 0.
	Resource     corev1.ResourceName
	Accelerators int
}

// RequestsOf returns what a pod requests.
func RequestsOf(pod *corev1.PodSpec) Requests {
	all := Resources(pod)
	requests := requestsFor(all.Cpu(), all.Memory())
	for _, name := range []corev1.ResourceName{GPU, TPU} {
		if count := all[name]; !count.IsZero() {
			requests.Resource, requests.Accelerators = name, int(bounded(&count, 1<<20).Value())
		}
	}
	return requests
}

func requestsFor(cpu, memory *resource.Quantity) Requests {
	return Requests{MilliCPU: bounded(cpu, 1<<20).MilliValue(), MemoryBytes: bounded(memory, 1<<55).Value()}
}

// bounded cuts a quantity to a size that no machine has and no sum overflows.
func bounded(q *resource.Quantity, most int64) *resource.Quantity {
	switch {
	case q == nil:
		return &resource.Quantity{}
	case q.AsApproximateFloat64() > float64(most):
		return resource.NewQuantity(most, resource.DecimalSI)
	}
	return q
}

// Resources totals a pod's requests as Kubernetes does: containers and sidecars
// run together, and each other init container runs with the sidecars before it.
func Resources(pod *corev1.PodSpec) corev1.ResourceList {
	total, peak := corev1.ResourceList{}, corev1.ResourceList{}
	for _, c := range pod.InitContainers {
		sidecar := c.RestartPolicy != nil && *c.RestartPolicy == corev1.ContainerRestartPolicyAlways
		for name, q := range requested(c.Resources) {
			q.Add(total[name])
			if sidecar {
				total[name] = q
			} else if q.Cmp(peak[name]) > 0 {
				peak[name] = q
			}
		}
	}
	for _, c := range pod.Containers {
		for name, q := range requested(c.Resources) {
			q.Add(total[name])
			total[name] = q
		}
	}
	for name, q := range peak {
		if q.Cmp(total[name]) > 0 {
			total[name] = q
		}
	}
	if pod.Resources != nil {
		for name, q := range requested(*pod.Resources) {
			if _, explicit := pod.Resources.Requests[name]; explicit || total.Name(name, q.Format).IsZero() {
				total[name] = q
			}
		}
	}
	return total
}

// requested returns a copy of the requests, with limits standing in for those left out.
func requested(r corev1.ResourceRequirements) corev1.ResourceList {
	list := corev1.ResourceList{}
	maps.Copy(list, r.Limits)
	maps.Copy(list, r.Requests)
	return list.DeepCopy()
}

// ResourceNames lists the resources of a list in a fixed order.
func ResourceNames(list corev1.ResourceList) []corev1.ResourceName {
	return slices.Sorted(maps.Keys(list))
}

// largest returns the most that any worker requests of each resource.
func (w *Workload) largest() Requests {
	var most Requests
	for _, g := range w.Workers() {
		pod := RequestsOf(&g.Template.Spec)
		pod.MilliCPU, pod.MemoryBytes = max(pod.MilliCPU, most.MilliCPU), max(pod.MemoryBytes, most.MemoryBytes)
		most = pod
	}
	return most
}
