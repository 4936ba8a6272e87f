package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/kube/workload"
)

// This file has the rule on pods whose own choice of nodes is at odds with
// their class's.

// decidedLabels are those that GKE's admission does not let a pod require
// together with a class.
var decidedLabels = []string{workload.FamilyLabel, workload.GPULabel, workload.SpotLabel}

// maxPlacements bounds the different placements that are judged for a class.
const maxPlacements = 100

// placement is what a pod says of its nodes. A list is nil when it takes any.
type placement struct {
	// decided is the first of decidedLabels that it requires.
	decided                       string
	classes, zones, architectures []string
	tolerations                   []corev1.Toleration
}

func (w *Workload) readPlacement() {
	w.classes, w.zones, w.architectures = w.allowed(computeclass.Label), w.allowed(corev1.LabelTopologyZone), w.allowed(corev1.LabelArchStable)
	if i := slices.IndexFunc(decidedLabels, w.requires); i >= 0 {
		w.decided = decidedLabels[i]
	}
	for _, t := range w.spec.Get("tolerations").Items() {
		w.tolerations = append(w.tolerations, corev1.Toleration{
			Key: t.Get("key").Text(), Operator: corev1.TolerationOperator(t.Get("operator").Text()),
			Value: t.Get("value").Text(), Effect: corev1.TaintEffect(t.Get("effect").Text()),
		})
	}
}

// addPlacement keeps one workload for each placement.
func (d *Demand) addPlacement(w *Workload) {
	if w.classes == nil || len(d.placed) == maxPlacements {
		return
	}
	if key := fmt.Sprint(w.placement); !d.placements[key] {
		d.placements[key], d.placed = true, append(d.placed, w)
	}
}

// terms are those of the required node affinity.
func (w *Workload) terms() []place {
	return w.spec.at("affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms").items()
}

// requires reports whether the pods' selector or required affinity names a label.
func (w *Workload) requires(label string) bool {
	return w.spec.has("nodeSelector", label) || slices.ContainsFunc(w.terms(), func(term place) bool {
		return slices.ContainsFunc(term.at("matchExpressions").items(), func(e place) bool { return e.Get("key").Text() == label })
	})
}

// allowed returns the values of a node label that the pods insist on, by
// selector or by required affinity. It is nil when they take any.
func (w *Workload) allowed(label string) []string {
	if value := w.spec.Get("nodeSelector", label).Text(); value != "" {
		return []string{value}
	}
	var values []string
	for _, term := range w.terms() {
		before := len(values)
		for _, expression := range term.Get("matchExpressions").Items() {
			if expression.Get("key").Text() == label && expression.Get("operator").Text() == "In" {
				for _, value := range expression.Get("values").Items() {
					values = append(values, value.Text())
				}
			}
		}
		if len(values) == before {
			return nil // A node need meet only one term.
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}

func (p placement) tolerates(taint computeclass.Taint) bool {
	return taint.Effect == string(corev1.TaintEffectPreferNoSchedule) || slices.ContainsFunc(p.tolerations, func(t corev1.Toleration) bool {
		return cmp.Or(t.Key, taint.Key) == taint.Key && cmp.Or(string(t.Effect), taint.Effect) == taint.Effect &&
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
	if w.decided != "" {
		return name, "requires the label " + w.decided + " as well as this class, which GKE has been seen to refuse; leave that choice to the priorities"
	}
	if pool := k.Spec.NodePoolConfig; pool != nil {
		// GKE adds the toleration itself to pods that ask for the resource.
		if i := slices.IndexFunc(pool.Taints, func(t computeclass.Taint) bool {
			return !w.tolerates(t) && t.Key != string(workload.GPU) && t.Key != string(workload.TPU)
		}); i >= 0 {
			return k.spec.at("nodePoolConfig", "taints"), "does not tolerate the taint " + input.Clip(pool.Taints[i].Key) + ", so its pods stay Pending"
		}
	}
	if len(k.priorities) == 0 || k.Spec.WhenUnsatisfiable == computeclass.ScaleUpAnyway {
		return list, ""
	}
	if w.architectures != nil && k.every(func(p priority) bool {
		return len(p.machines) > 0 && !slices.Contains(w.architectures, p.architecture())
	}) {
		return list, "runs only on " + input.Clip(strings.Join(w.architectures, ", ")) + ", which no priority has, so its pods stay Pending"
	}
	if w.zones != nil && k.every(func(p priority) bool {
		zones := k.Spec.Zones(p.Priority)
		return !p.usesPools() && len(zones) > 0 && !slices.ContainsFunc(zones, func(zone string) bool { return slices.Contains(w.zones, zone) })
	}) {
		return list, "runs only in " + input.Clip(strings.Join(w.zones, ", ")) + ", which no priority allows, so its pods stay Pending"
	}
	return list, ""
}

func (p priority) architecture() string {
	if p.arm {
		return "arm64"
	}
	return "amd64"
}
