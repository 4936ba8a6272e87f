package workload

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/input"
)

// sharingLabels select nodes on which a pod's GPU is only part of a real one.
var sharingLabels = []string{
	"cloud.google.com/gke-gpu-sharing-strategy", "cloud.google.com/gke-max-shared-clients-per-gpu", "cloud.google.com/gke-gpu-partition-size",
}

// hardware reads what the workers ask for, which must be one kind of node.
func (r *reader) hardware() {
	workers := r.Workers()
	first := RequestsOf(&workers[0].Template.Spec)
	for _, g := range workers {
		r.checkResources(g)
		if own := RequestsOf(&g.Template.Spec); own.Resource != first.Resource || own.Accelerators != first.Accelerators {
			r.fault(r.paths[g], "its pods ask for %d %s and those of group %q for %d %s; a plan is for one kind of pod, so plan each group apart",
				own.Accelerators, own.Resource, input.Clip(workers[0].Name), first.Accelerators, first.Resource)
		}
	}
	r.selected = catalog.Want{
		Accelerator: r.selects(GPULabel, TPULabel), Topology: r.selects(TopologyLabel),
		MachineType: r.selects(corev1.LabelInstanceTypeStable, corev1.LabelInstanceType), MachineFamily: r.selects(FamilyLabel),
	}
	if r.faults != nil {
		return
	}
	if first.Resource == TPU {
		r.checkSlices(first.Accelerators)
	}
	pod := r.largest()
	if pod.Accelerators == 0 && pod.MilliCPU == 0 {
		r.assume("The workload's pods request no CPU and no accelerator, so each is counted as one vCPU.")
	}
	r.Floor = pod.Floor()
	r.Want, _ = r.Complete(catalog.Want{}, r.Floor)
}

// checkResources refuses what would be counted wrongly.
func (r *reader) checkResources(g *Group) {
	pod, path := &g.Template.Spec, r.paths[g]
	all := Resources(pod)
	gpus, tpus := all[GPU], all[TPU]
	switch {
	case !gpus.IsZero() && !tpus.IsZero():
		r.fault(path, "a pod cannot have both GPUs and TPUs")
	case gpus.MilliValue()%1000 != 0 || tpus.MilliValue()%1000 != 0:
		r.fault(path, "GPUs and TPU chips come whole, so a pod cannot ask for a fraction")
	case gpus.IsZero() && tpus.IsZero() && len(pod.ResourceClaims) > 0:
		r.fault(path+".resourceClaims", "the devices of a claim cannot be counted from this manifest; leave the workload out and give a shape")
	case slices.ContainsFunc(sharingLabels, func(key string) bool { return len(allowedValues(pod, key)) > 0 }):
		r.fault(path+".nodeSelector", "shared or partitioned GPUs cannot be counted from pods; leave the workload out and give a shape")
	}
	for _, name := range ResourceNames(all) {
		if text := string(name); name != GPU && name != TPU && (strings.HasSuffix(text, "/gpu") || strings.HasPrefix(text, "nvidia.com/mig-") || strings.HasPrefix(text, "cloud-tpus.")) {
			r.fault(path, "GKE has no resource %q; ask for %s or %s", input.Clip(text), GPU, TPU)
		}
	}
}

// checkSlices reconciles a TPU topology with the pods that are to fill it.
func (r *reader) checkSlices(chipsPerPod int) {
	total, slice := r.Pods()*chipsPerPod, catalog.Chips(r.selected.Topology)
	if slice > 0 && total%slice != 0 {
		r.fault("spec", "%s of %s make %s, which is no whole number of %s slices (%d chips each)",
			catalog.Count(r.Pods(), "pods"), catalog.Count(chipsPerPod, "chips"), catalog.Count(total, "chips"), r.selected.Topology, slice)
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
				r.fault(r.paths[g], "the workers select both %q and %q; a plan is for one kind of node, so plan each apart", input.Clip(chosen), input.Clip(values[0]))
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

// allowedValues lists the values that a pod's selector or required affinity
// names for a node label.
func allowedValues(pod *corev1.PodSpec, key string) []string {
	if value := pod.NodeSelector[key]; value != "" {
		return []string{value}
	}
	var values []string
	for _, term := range RequiredNodeTerms(pod) {
		for _, expression := range term.MatchExpressions {
			if expression.Key == key && expression.Operator == corev1.NodeSelectorOpIn {
				values = append(values, expression.Values...)
			}
		}
	}
	return slices.Compact(values)
}

// RequiredNodeTerms returns a pod's required node affinity.
func RequiredNodeTerms(pod *corev1.PodSpec) []corev1.NodeSelectorTerm {
	affinity := cmp.Or(cmp.Or(pod.Affinity, &corev1.Affinity{}).NodeAffinity, &corev1.NodeAffinity{})
	return cmp.Or(affinity.RequiredDuringSchedulingIgnoredDuringExecution, &corev1.NodeSelector{}).NodeSelectorTerms
}
