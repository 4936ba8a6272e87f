package workload

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/samber/lo"
)

// request is an amount of a resource, and the path at which a container asks for it.
type request struct {
	amount resource.Quantity
	path   string
}

func (g *Group) largestRequests() map[corev1.ResourceName]request {
	most := map[corev1.ResourceName]request{}
	for path, c := range g.containers() {
		for name, amount := range requested(c.Resources) {
			if amount.Cmp(most[name].amount) > 0 {
				list := lo.Ternary(lo.HasKey(c.Resources.Requests, name), "requests", "limits")
				most[name] = request{amount, path + ".resources." + list + "." + string(name)}
			}
		}
	}
	return most
}

// findLines notes where a worker asks for the most of each resource, for when no node holds it.
func (r *reader) findLines() {
	if !r.hasLines {
		return
	}
	r.lines = map[corev1.ResourceName]int{}
	groups := lo.Map(r.Workers(), func(g *Group, _ int) map[corev1.ResourceName]request { return g.largestRequests() })
	for _, name := range []corev1.ResourceName{GPU, TPU, corev1.ResourceCPU, corev1.ResourceMemory, corev1.ResourceEphemeralStorage} {
		var most request
		for _, requests := range groups {
			if own := requests[name]; own.amount.Cmp(most.amount) > 0 {
				most = own
			}
		}
		if most.path != "" {
			r.lines[name] = r.main.LineOf(most.path)
		}
	}
}
