package lint

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/kube/kubefile"
	"example.com/obtain/internal/kube/workload"
)

// This file has the rule on pods whose own choice of nodes is at odds with
// their class's.

// clashingLabels are those that GKE does not let a pod require as well as a class.
var clashingLabels = []string{workload.FamilyLabel, workload.GPULabel, workload.SpotLabel}

// placement is what a pod says of its nodes. A list is nil when it takes any.
type placement struct {
	// clashing is the first of clashingLabels that it requires.
	clashing                      string
	classes, zones, architectures []string
	tolerations                   []toleration
}

type toleration struct {
	computeclass.Taint
	Operator corev1.TolerationOperator `json:"operator"`
}

// nodeChoice is a pod's node selector, and the terms of its required affinity.
type nodeChoice struct {
	selector kubefile.Value
	terms    []corev1.NodeSelectorTerm
}

// placementOf passes over values of the wrong type: pods are not lint's to validate.
func placementOf(pod kubefile.Value) placement {
	c := nodeChoice{selector: pod.Get("nodeSelector")}
	_ = pod.Get("affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms").Decode(&c.terms)
	p := placement{classes: c.allowed(computeclass.Label), zones: c.allowed(corev1.LabelTopologyZone), architectures: c.allowed(corev1.LabelArchStable)}
	_ = pod.Get("tolerations").Decode(&p.tolerations)
	if i := slices.IndexFunc(clashingLabels, c.requires); i >= 0 {
		p.clashing = clashingLabels[i]
	}
	return p
}

// requires reports whether the selector or a term names a label.
func (c nodeChoice) requires(label string) bool {
	return c.selector.Get(label).Exists() || slices.ContainsFunc(c.terms, func(term corev1.NodeSelectorTerm) bool {
		return slices.ContainsFunc(term.MatchExpressions, func(e corev1.NodeSelectorRequirement) bool { return e.Key == label })
	})
}

// allowed returns the values of a node label that the pod insists on. It is nil
// when the pod takes any.
func (c nodeChoice) allowed(label string) []string {
	if value := c.selector.Get(label).Text(); value != "" {
		return []string{value}
	}
	var values []string
	for _, term := range c.terms {
		before := len(values)
		for _, e := range term.MatchExpressions {
			if e.Key == label && e.Operator == corev1.NodeSelectorOpIn {
				values = append(values, e.Values...)
			}
		}
		if len(values) == before {
			return nil // A node need meet only one term.
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// tolerates takes a toleration's empty key or effect to match any, as Kubernetes does.
func (p placement) tolerates(taint computeclass.Taint) bool {
	return taint.Effect == string(corev1.TaintEffectPreferNoSchedule) || slices.ContainsFunc(p.tolerations, func(t toleration) bool {
		return (t.Key == "" || t.Key == taint.Key) && (t.Effect == "" || t.Effect == taint.Effect) &&
			(t.Operator == corev1.TolerationOpExists || t.Value == taint.Value)
	})
}

func (k *classCheck) podPlacement() {
	for _, w := range k.Demand.placed {
		if at, why := k.mismatch(w); why != "" {
			k.add(PodMismatch, Warning, at, "%s %s", w.Name, why)
		}
	}
}

// mismatch says why no pod of the workload gets a node of the class, if that is so.
func (k *classCheck) mismatch(w *Workload) (at place, why string) {
	name, list := k.root.at("metadata", "name"), k.spec.at("priorities")
	if len(w.classes) > 1 {
		return name, "asks for any of several classes, and GKE has been seen to refuse more than one; give one class the priorities of all"
	}
	if w.clashing != "" {
		return name, "requires the label " + w.clashing + " as well as this class, which GKE has been seen to refuse; leave that choice to the priorities"
	}
	for _, t := range k.pool.Taints {
		// GKE itself adds the toleration to pods that ask for GPUs or TPUs.
		if !w.tolerates(t) && t.Key != string(workload.GPU) && t.Key != string(workload.TPU) {
			return k.spec.at("nodePoolConfig", "taints"), "does not tolerate the taint " + input.Clip(t.Key) + ", so its pods stay Pending"
		}
	}
	if len(k.priorities) == 0 || k.Spec.WhenUnsatisfiable == computeclass.ScaleUpAnyway {
		return list, ""
	}
	if w.architectures != nil && k.every(func(p priority) bool {
		return len(p.machines) > 0 && !slices.Contains(w.architectures, p.architecture)
	}) {
		return list, "runs only on " + input.Clip(strings.Join(w.architectures, ", ")) + ", which no priority has, so its pods stay Pending"
	}
	if w.zones != nil && k.onlyInZones(func(zone string) bool { return !slices.Contains(w.zones, zone) }) {
		return list, "runs only in " + input.Clip(strings.Join(w.zones, ", ")) + ", which no priority allows, so its pods stay Pending"
	}
	return list, ""
}
