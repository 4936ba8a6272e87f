package workload

import (
	"cmp"
	"slices"

	"github.com/samber/lo"
	corev1 "k8s.io/api/core/v1"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/input"
)

// The resources by which pods ask for accelerators.
const (
	GPU corev1.ResourceName = "nvidia.com/gpu"
	TPU corev1.ResourceName = "google.com/tpu"
)

// AcceleratorOf returns the resource by which pods ask for the machine's
// accelerators, or "" for a CPU machine.
func AcceleratorOf(m catalog.Machine) corev1.ResourceName {
	switch {
	case m.IsTPU():
		return TPU
	case m.IsGPU():
		return GPU
	}
	return ""
}

// sharingLabels select nodes on which a pod's GPU is only part of a real one.
var sharingLabels = []string{
	"cloud.google.com/gke-gpu-sharing-strategy", "cloud.google.com/gke-max-shared-clients-per-gpu", "cloud.google.com/gke-gpu-partition-size",
}

// readLabels are the node labels that sway a plan.
var readLabels = slices.Concat(zoneLabels, regionLabels, sharingLabels, []string{
	GPULabel, TPULabel, TopologyLabel, FamilyLabel, corev1.LabelInstanceTypeStable, corev1.LabelInstanceType, computeclass.Label,
	reservationLabel, reservationProjectLabel, reservationAffinityLabel,
})

// hardware reads what the workers ask for, which must be one kind of node.
func (r *reader) hardware() {
	workers := r.Workers()
	first := RequestsOf(&workers[0].Template.Spec)
	for _, g := range workers {
		r.checkResources(g)
		r.checkNodeLabels(g)
		if own := RequestsOf(&g.Template.Spec); own.Resource != first.Resource || own.Resource == TPU && own.Accelerators != first.Accelerators {
			r.fault(g.at(""), "its pods ask for %d %s and those of group %q for %d %s; a plan is for one kind of node, so plan each group apart",
				own.Accelerators, own.Resource, input.Clip(workers[0].Name), first.Accelerators, first.Resource)
		}
	}
	r.selected = catalog.Want{
		Accelerator: r.selects(GPULabel, TPULabel), Topology: cmp.Or(r.subSlice(), r.selects(TopologyLabel)),
		MachineType: r.selects(corev1.LabelInstanceTypeStable, corev1.LabelInstanceType), MachineFamily: r.selects(FamilyLabel),
	}
	if r.readClass(); r.faults != nil {
		return
	}
	r.loadsAsRead = r.loads()
	r.takeClassHardware()
	total, slice := r.loads().accelerators(), catalog.Chips(r.selected.Topology)
	if first.Resource == TPU && slice > 0 && total%slice != 0 {
		r.fault("spec", "%s of %s make %s, which is no whole number of %s slices (%d chips each)",
			catalog.Count(r.Pods(), "pods"), catalog.Count(first.Accelerators, "chips"), catalog.Count(total, "chips"), r.selected.Topology, slice)
	}
	pod := r.largest()
	if pod.Accelerators == 0 && pod.MilliCPU == 0 {
		r.assume("The workload's pods request no CPU and no accelerator, so each is counted as one vCPU.")
	}
	r.Floor = pod.Floor()
	r.Want, _ = r.Complete(catalog.Want{}, r.Floor)
}

// subSlice returns the topology of the workers' own part of a slice, if they give one.
func (r *reader) subSlice() string {
	var chosen string
	for _, g := range r.Workers() {
		switch own := g.Template.Annotations[SliceAnnotation]; {
		case own == "" || own == chosen || isBlank(own):
		case catalog.Chips(own) == 0:
			r.fault(g.annotationAt(SliceAnnotation), "%q is not a topology, such as 2x4", input.Clip(own))
		case chosen != "":
			r.fault(g.annotationAt(SliceAnnotation), "the workers take slices of both %s and %s; a plan is for one kind of slice, so plan each apart", chosen, own)
		default:
			chosen = own
		}
	}
	return chosen
}

// checkNodeLabels refuses a slip in a label that would have swayed the plan.
func (r *reader) checkNodeLabels(g *Group) {
	selector := g.Template.Spec.NodeSelector
	for _, key := range sortedKeys(selector) {
		switch at := g.at("nodeSelector." + key); {
		case !slices.Contains(readLabels, key):
			if meant := input.NearMiss(key, readLabels); meant != "" {
				r.fault(at, "no node has this label; did you mean %q?", meant)
			}
		case isBlank(selector[key]):
			r.assume("The selector %s is the blank %q, so it does not bind the plan.", key, input.Clip(selector[key]))
		}
	}
}

// checkResources refuses what would be counted wrongly.
func (r *reader) checkResources(g *Group) {
	pod := &g.Template.Spec
	all := Resources(pod)
	gpus, tpus := all[GPU], all[TPU]
	switch {
	case !gpus.IsZero() && !tpus.IsZero():
		r.fault(g.at(""), "a pod cannot have both GPUs and TPUs")
	case gpus.MilliValue()%1000 != 0 || tpus.MilliValue()%1000 != 0:
		r.fault(g.largestRequests()[lo.Ternary(gpus.IsZero(), TPU, GPU)].path, "GPUs and TPU chips come whole, so a pod cannot ask for a fraction")
	case gpus.IsZero() && tpus.IsZero() && len(pod.ResourceClaims) > 0:
		r.fault(g.at("resourceClaims"), "the devices of a claim cannot be counted from this manifest; leave the workload out and name the hardware")
	case slices.ContainsFunc(sharingLabels, func(key string) bool { return len(allowedValues(pod, key)) > 0 }):
		r.fault(g.at("nodeSelector"), "shared or partitioned GPUs cannot be counted from pods; leave the workload out and name the hardware")
	}
}

// selects returns the value that the workers require of any of these labels.
func (r *reader) selects(keys ...string) string {
	var chosen string
	for _, g := range r.Workers() {
		for _, key := range keys {
			switch values := allowedValues(&g.Template.Spec, key); {
			case len(values) == 0 || slices.Contains(values, chosen):
			case chosen != "":
				r.fault(g.at(""), "the workers select both %q and %q; a plan is for one kind of node, so plan each apart", input.Clip(chosen), input.Clip(values[0]))
			default:
				chosen = values[0]
				if len(values) > 1 {
					r.assume("The workload allows %d values of %s; the first, %q, is planned.", len(values), key, input.Clip(chosen))
				}
			}
		}
	}
	return chosen
}

// allowedValues lists the values that a pod asks of a node label, less blanks.
func allowedValues(pod *corev1.PodSpec, key string) []string {
	return slices.DeleteFunc(ChoiceOf(pod).Values(key), isBlank)
}
