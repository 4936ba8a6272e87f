package manifest

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/kube/workload"
)

// The node labels and taints of GKE's that only a set needs.
const (
	policyLabel   = "cloud.google.com/placement-policy-name"
	metadataLabel = "iam.gke.io/gke-metadata-server-enabled"
	queuedTaint   = "cloud.google.com/gke-queued"
)

// placement ties pods to a set's nodes.
type placement struct {
	selector map[string]string
	// taints maps each taint of the nodes to its value.
	taints map[string]string
}

// keeps reports whether pods may go on selecting a label. These are on new nodes
// whatever their hardware, but GKE refuses them beside a class.
func (b *builder) keeps(label, value string) bool {
	return b.isQueued() && (label == corev1.LabelOSStable || label == metadataLabel ||
		label == corev1.LabelArchStable && value == computeclass.Architecture(b.shape.Family()))
}

// place replaces a pod's choice of nodes with the set's. The set's nodes are
// new, so any other label that the pod required would leave it pending.
func (b *builder) place(pod *corev1.PodSpec, where placement) {
	var removed []string
	selector := maps.Clone(where.selector)
	for key, value := range pod.NodeSelector {
		switch {
		case b.keeps(key, value):
			selector[key] = value
		case selector[key] != value:
			removed = append(removed, key+"="+value)
		}
	}
	if terms := workload.ChoiceOf(pod).Terms; terms != nil {
		for _, term := range terms {
			for _, e := range slices.Concat(term.MatchExpressions, term.MatchFields) {
				removed = append(removed, strings.TrimSpace(fmt.Sprintf("%s %s %s", e.Key, e.Operator, strings.Join(e.Values, ","))))
			}
		}
		dropRequiredNodeAffinity(pod)
	}
	if pod.NodeName != "" {
		removed = append(removed, "nodeName="+pod.NodeName)
	}
	if removed != nil {
		b.note("The workers' own choice of nodes is replaced by this set's. Removed: %s.", list(removed))
	}
	pod.NodeSelector, pod.NodeName = selector, ""
	b.tolerate(pod, where.taints)
}

func dropRequiredNodeAffinity(pod *corev1.PodSpec) {
	pod.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution = nil
	if pod.Affinity.NodeAffinity.PreferredDuringSchedulingIgnoredDuringExecution == nil {
		pod.Affinity.NodeAffinity = nil
	}
	if *pod.Affinity == (corev1.Affinity{}) {
		pod.Affinity = nil
	}
}

// tolerate lets a pod onto nodes with these taints and those of its hardware.
func (b *builder) tolerate(pod *corev1.PodSpec, pathTaints map[string]string) {
	// GKE reads these as asking for a path, and then makes no pool for a priority on another.
	pod.Tolerations = slices.DeleteFunc(pod.Tolerations, func(t corev1.Toleration) bool {
		return !b.isQueued() && (t.Key == workload.FlexStartLabel || t.Key == queuedTaint)
	})
	taints := maps.Clone(pathTaints)
	if name := workload.AcceleratorOf(b.shape.Machine); name != "" {
		taints[string(name)] = "present"
	}
	if b.shape.Family().Arm {
		taints[corev1.LabelArchStable] = computeclass.Architecture(b.shape.Family())
	}
	for _, key := range slices.Sorted(maps.Keys(taints)) {
		pod.Tolerations = slices.DeleteFunc(pod.Tolerations, func(t corev1.Toleration) bool {
			return t.Key == key && t.Effect == corev1.TaintEffectNoSchedule
		})
		pod.Tolerations = append(pod.Tolerations, corev1.Toleration{
			Key: key, Operator: corev1.TolerationOpEqual, Value: taints[key], Effect: corev1.TaintEffectNoSchedule,
		})
	}
}
