package workload

import (
	"maps"
	"slices"

	"github.com/samber/lo"
	corev1 "k8s.io/api/core/v1"
)

// NodeChoice is what a pod requires of its node's labels: all of its selector,
// and any one of the terms of its required affinity.
type NodeChoice struct {
	Selector map[string]string
	Terms    []corev1.NodeSelectorTerm
}

// ChoiceOf returns a pod's choice of node.
func ChoiceOf(pod *corev1.PodSpec) NodeChoice {
	required := lo.FromPtr(lo.FromPtr(pod.Affinity).NodeAffinity).RequiredDuringSchedulingIgnoredDuringExecution
	return NodeChoice{pod.NodeSelector, lo.FromPtr(required).NodeSelectorTerms}
}

// Keys lists the labels that it names, in order.
func (c NodeChoice) Keys() []string {
	keys := slices.Collect(maps.Keys(c.Selector))
	for _, term := range c.Terms {
		for _, e := range term.MatchExpressions {
			keys = append(keys, e.Key)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// Values lists those that it asks of a label, as they are written.
func (c NodeChoice) Values(label string) []string {
	if value := c.Selector[label]; value != "" {
		return []string{value}
	}
	var values []string
	for _, term := range c.Terms {
		values = append(values, valuesIn(term, label)...)
	}
	return slices.Compact(values)
}

// Only lists, in order, the values of a label to which it keeps the pod. It is nil if others would do.
func (c NodeChoice) Only(label string) []string {
	if c.Selector[label] == "" && slices.ContainsFunc(c.Terms, func(term corev1.NodeSelectorTerm) bool { return valuesIn(term, label) == nil }) {
		return nil
	}
	return slices.Compact(slices.Sorted(slices.Values(c.Values(label))))
}

func valuesIn(term corev1.NodeSelectorTerm, label string) (values []string) {
	for _, e := range term.MatchExpressions {
		if e.Key == label && e.Operator == corev1.NodeSelectorOpIn {
			values = append(values, e.Values...)
		}
	}
	return values
}

// Accepts reports whether it allows a node with these labels. An empty value is
// a label that the node lacks; a label that is not listed is taken to suit.
func (c NodeChoice) Accepts(labels map[string]string) bool {
	for key, want := range c.Selector {
		if value, listed := labels[key]; listed && value != want {
			return false
		}
	}
	return len(c.Terms) == 0 || slices.ContainsFunc(c.Terms, func(term corev1.NodeSelectorTerm) bool {
		return lo.EveryBy(term.MatchExpressions, func(e corev1.NodeSelectorRequirement) bool { return meets(labels, e) })
	})
}

func meets(labels map[string]string, e corev1.NodeSelectorRequirement) bool {
	value, listed := labels[e.Key]
	switch {
	case !listed:
		return true
	case e.Operator == corev1.NodeSelectorOpIn:
		return slices.Contains(e.Values, value)
	case e.Operator == corev1.NodeSelectorOpNotIn:
		return !slices.Contains(e.Values, value)
	case e.Operator == corev1.NodeSelectorOpDoesNotExist:
		return value == ""
	}
	return value != ""
}

// Tolerates reports whether a taint lets a pod with these tolerations be
// scheduled. An empty key or effect matches any.
func Tolerates(tolerations []corev1.Toleration, taint corev1.Taint) bool {
	return taint.Effect == corev1.TaintEffectPreferNoSchedule || slices.ContainsFunc(tolerations, func(t corev1.Toleration) bool {
		return (t.Effect == "" || t.Effect == taint.Effect) && (t.Key == "" || t.Key == taint.Key) &&
			(t.Operator == corev1.TolerationOpExists || t.Value == taint.Value)
	})
}
