package workload

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"example.com/obtain/catalog"
)

// MaxAmount is more of any resource than a cluster has, and is exact in JSON.
const MaxAmount = 1 << 52

// Amount returns a quantity as Kueue counts it: cpu in millicores, and the rest
// in their own units. Nil is 0.
func Amount(name corev1.ResourceName, q *resource.Quantity) int64 {
	if name == corev1.ResourceCPU {
		return bounded(q, MaxAmount/1000).MilliValue()
	}
	return bounded(q, MaxAmount).Value()
}

// Demand returns the Amount of each resource that the workers ask a queue for,
// once they are fitted to a shape. A nil Workload takes each node whole.
func (w *Workload) Demand(shape catalog.Shape) map[corev1.ResourceName]int64 {
	demand, accelerator := map[corev1.ResourceName]int64{}, AcceleratorOf(shape.Machine)
	if w == nil {
		demand[corev1.ResourcePods] = int64(shape.Nodes)
		if accelerator == "" {
			demand[corev1.ResourceCPU] = int64(shape.Nodes) * WholeNodeMilliCPU(shape.Machine)
		} else {
			demand[accelerator] = int64(shape.AcceleratorCount)
		}
		return demand
	}
	if w.NodesOf(shape.Machine) != shape.Nodes {
		w = w.Clone()
		w.Resize(shape.Nodes * w.PodsPerNode(shape.Machine))
	}
	for _, g := range w.Workers() {
		pod := Resources(&g.Template.Spec)
		if !g.Requests().Fits(shape.Machine) {
			delete(pod, GPU)
			delete(pod, TPU)
			pod[accelerator] = *resource.NewQuantity(int64(shape.AcceleratorsPerNode), resource.DecimalSI)
		}
		pod[corev1.ResourcePods] = *resource.NewQuantity(1, resource.DecimalSI)
		for name, q := range pod {
			if each := min(Amount(name, &q), MaxAmount/int64(g.Pods())); each > 0 {
				demand[name] += each * int64(g.Pods())
			}
		}
	}
	return demand
}

// WholeNodeMilliCPU is what a pod requests to have a node to itself: more than
// half of it, in tenths of a vCPU.
func WholeNodeMilliCPU(m catalog.Machine) int64 { return milliCPURoom(m) * 7 / 8 / 100 * 100 }
