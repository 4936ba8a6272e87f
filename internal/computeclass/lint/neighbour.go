package lint

import (
	"sync"

	corev1 "k8s.io/api/core/v1"

	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/kube/kubefile"
)

// checkNeighbours runs the rules on the objects that are not classes.
func (r *Review) checkNeighbours() []Finding {
	var findings []Finding
	limits := tightestGuardrails(r.in.Objects)
	checks := map[string]func(*notes){
		"autoscaling.x-k8s.io/CapacityQuota": (*notes).capacityQuota,
		"workloads.gke.io/WorkloadClass":     func(n *notes) { n.workloadClass(limits) },
		"storage.k8s.io/StorageClass":        (*notes).dynamicDisks,
		"/PersistentVolumeClaim":             (*notes).dynamicDisks,
		"apps/StatefulSet":                   (*notes).dynamicDisks,
	}
	for _, o := range r.in.Objects {
		if check := checks[o.Group()+"/"+o.Kind]; check != nil {
			n := r.newNotes(o, o.Kind+"/"+o.Name)
			check(n)
			findings = append(findings, n.findings...)
		}
	}
	return findings
}

func (n *notes) dynamicDisks() {
	if disk := n.root.at("parameters", "type"); disk.Text() == firstNodesDisk {
		n.needVersion(computeclass.SinceDynamicDisks, "type: dynamic", disk)
	}
	for _, claim := range append(n.root.at("spec", "volumeClaimTemplates").items(), n.root) {
		if class := claim.at("spec", "storageClassName"); class.Text() == dynamicClass {
			n.needVersion(computeclass.SinceDynamicDisks, dynamicClass, class)
		}
	}
}

func selectorSchema() schema {
	return object(fields{
		"matchLabels":      mapOf(text),
		"matchExpressions": listOf(object(fields{"key": text, "operator": text, "values": listOf(text)}, "key", "operator")),
	})
}

var capacityQuotaSchema = sync.OnceValue(func() schema {
	return kubernetesObject(text, text, object(fields{
		"selector": selectorSchema(),
		"limits":   object(fields{"resources": mapOf(schema{}).upTo(20).checked(wholeQuantities)}, "resources"),
	}, "limits"))
})

func wholeQuantities(n *notes, resources place) {
	for name, value := range resources.Fields() {
		q, err := value.Quantity()
		if _, whole := q.AsInt64(); value.Exists() && (err != nil || !whole || q.Sign() < 0) {
			n.refuse(InvalidValue, resources.holding(name, value), "want a whole quantity such as 32 or 512Gi, got %s; write a very large one in plain digits", describe(value, kubefile.Missing))
		}
	}
}

func (n *notes) capacityQuota() {
	n.conform(n.root, capacityQuotaSchema())
	n.needVersion(computeclass.SinceCapacityQuota, "CapacityQuota", n.root.at("kind"))
	refuseType := func(label string, at place) {
		if label == corev1.LabelInstanceTypeStable || label == corev1.LabelInstanceType {
			n.refuse(CapacityQuotaInstanceType, at,
				"GKE marks a quota that selects an instance type as invalid, and does not enforce it; select cloud.google.com/machine-family or %s", computeclass.Label)
		}
	}
	labels := n.root.at("spec", "selector", "matchLabels")
	for label, value := range labels.Fields() {
		refuseType(label, labels.holding(label, value))
	}
	for _, expression := range n.root.at("spec", "selector", "matchExpressions").items() {
		refuseType(expression.Get("key").Text(), expression.at("key"))
	}
}
