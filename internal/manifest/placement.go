package manifest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/kube/workload"
)

// GKE's node labels and taints, beyond those that name hardware.
const (
	nodePoolLabel  = "cloud.google.com/gke-nodepool"
	flexStartLabel = "cloud.google.com/gke-flex-start"
	queuedTaint    = "cloud.google.com/gke-queued"
)

// jobNameLabel is on every pod of a Job.
const jobNameLabel = "batch.kubernetes.io/job-name"

// placement ties pods to a set's nodes.
type placement struct {
	selector map[string]string
	// taints maps each taint of the nodes to its value.
	taints map[string]string
}

// keptLabels are on new nodes whatever their hardware, so pods may go on selecting them.
var keptLabels = []string{corev1.LabelOSStable, corev1.LabelArchStable, "iam.gke.io/gke-metadata-server-enabled"}

// place replaces a pod's choice of nodes with the set's. The set's nodes are
// new, so any other label that the pod required would leave it pending.
func (b *builder) place(pod *corev1.PodSpec, where placement) {
	var removed []string
	selector := maps.Clone(where.selector)
	for key, value := range pod.NodeSelector {
		switch {
		case slices.Contains(keptLabels, key) && (key != corev1.LabelArchStable || value == computeclass.Architecture(b.shape.Family())):
			selector[key] = value
		case selector[key] != value:
			removed = append(removed, key+"="+value)
		}
	}
	if terms := workload.RequiredNodeTerms(pod); terms != nil {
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
	taints := maps.Clone(pathTaints)
	if name := acceleratorOf(b.shape.Machine); name != "" {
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

// givePoolsToSlices has JobSet do for its own slices what keepToOnePool does for a Job.
func givePoolsToSlices(jobSet *workload.Workload, hosts int) {
	replicated, _ := jobSet.Spec["replicatedJobs"].([]any)
	for i, g := range jobSet.Groups {
		if job, ok := replicated[i].(fields); ok && g.Worker && g.Size == hosts {
			nested(job, "template", "metadata", "annotations")["alpha.jobset.sigs.k8s.io/exclusive-topology"] = nodePoolLabel
		}
	}
}

// nested returns the object under some keys, making each that is missing.
func nested(object fields, keys ...string) fields {
	for _, key := range keys {
		next, ok := object[key].(fields)
		if !ok {
			next = fields{}
			object[key] = next
		}
		object = next
	}
	return object
}

// keepToOnePool keeps a slice's pods together in a node pool, and other slices'
// out of it. Every pool of a class looks the same to the scheduler.
func keepToOnePool(job *workload.Workload) {
	pod := &job.Groups[0].Template.Spec
	pod.Affinity = cmp.Or(pod.Affinity, &corev1.Affinity{})
	pod.Affinity.PodAffinity = cmp.Or(pod.Affinity.PodAffinity, &corev1.PodAffinity{})
	pod.Affinity.PodAntiAffinity = cmp.Or(pod.Affinity.PodAntiAffinity, &corev1.PodAntiAffinity{})
	term := func(operator metav1.LabelSelectorOperator) corev1.PodAffinityTerm {
		return corev1.PodAffinityTerm{TopologyKey: nodePoolLabel, LabelSelector: &metav1.LabelSelector{
			MatchLabels:      map[string]string{groupLabel: pod.Subdomain},
			MatchExpressions: []metav1.LabelSelectorRequirement{{Key: jobNameLabel, Operator: operator, Values: []string{job.Name}}},
		}}
	}
	together := &pod.Affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	apart := &pod.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	*together, *apart = append(*together, term(metav1.LabelSelectorOpIn)), append(*apart, term(metav1.LabelSelectorOpNotIn))
}
