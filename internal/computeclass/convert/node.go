package convert

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/input"
)

// reservedDomains own labels that only Kubernetes or a cloud may set.
var reservedDomains = append([]string{"kubernetes.io", "k8s.io", "karpenter.sh", "cloud.google.com", "gke.io", "kubernetes.azure.com", "k8s.aws"}, providers...)

func isReserved(key string) bool {
	domain, _, prefixed := strings.Cut(key, "/")
	return prefixed && slices.ContainsFunc(reservedDomains, func(reserved string) bool { return strings.HasSuffix("."+domain, "."+reserved) })
}

func (p *pool) label(path, key, value string) {
	switch {
	case isReserved(key):
		p.lose(path, "the label belongs to Kubernetes or to a cloud, so the class does not set it")
	case validation.IsQualifiedName(key) != nil || validation.IsValidLabelValue(value) != nil:
		p.refuse(path, "%q is not a valid label", input.Clip(key+"="+value))
	case len(p.labels) == maxItems:
		p.refuse(path, "more than the limit of %d labels", maxItems)
	default:
		p.labels[key] = value
	}
}

func (p *pool) readTaints() {
	for i, taint := range p.spec.Template.Spec.Taints {
		path := fmt.Sprintf("%staints[%d]", nodeSpec, i)
		taint.Effect = p.oneOf(path, "effect", taint.Effect, computeclass.TaintEffects)
		switch {
		case taint.Effect == "":
		case validation.IsQualifiedName(taint.Key) != nil:
			p.refuse(path, "%q is not a valid key", input.Clip(taint.Key))
		case taint.Key == gpuResource && p.accelerated():
			p.lose(path, "GKE sets its own nvidia.com/gpu=present taint, and lets pods that ask for GPUs tolerate it")
		case isReserved(taint.Key) || strings.Contains(taint.Key, "kubernetes.io"):
			p.lose(path, "a class may not set this taint; its own still keeps away the pods that do not ask for it")
		default:
			if taint.Value != "" && !computeclass.IsTaintValue(taint.Value) {
				p.lose(path+".value", "a class refuses the value %q, so the taint has none; tolerate it with operator: Exists", input.Clip(taint.Value))
				taint.Value = ""
			}
			p.taints = append(p.taints, taint)
		}
	}
	slices.SortStableFunc(p.taints, func(a, b computeclass.Taint) int {
		return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Effect, b.Effect))
	})
	p.taints = slices.Compact(p.taints)
}
