package convert

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/computeclass/emit"
	"example.com/obtain/internal/input"
)

func (c class) quotas(version computeclass.Version) []any {
	var quotas []any
	for _, p := range c {
		limits := p.limits()
		name, labels := p.class, map[string]string{computeclass.Label: c[0].class}
		if len(c) > 1 {
			// The class's own name is for a quota on all of it.
			name, labels[poolLabel] = p.class+"-pool", p.class
		}
		switch {
		case len(limits) == 0:
		case version.Before(computeclass.SinceCapacityQuota):
			p.lose("spec.limits", "nothing caps the class: CapacityQuota needs GKE %s", computeclass.SinceCapacityQuota)
		default:
			quotas = append(quotas, emit.CapacityQuota(name, labels, limits))
		}
	}
	return quotas
}

func (p *pool) limits() map[string]string {
	limits := map[string]string{}
	if p.spec.Replicas != nil { // A static pool does not grow with demand.
		limits["nodes"] = strconv.Itoa(*p.spec.Replicas)
	}
	for _, name := range slices.Sorted(maps.Keys(p.spec.Limits)) {
		if limit, ok := emit.Limit(p.spec.Limits[name]); ok && slices.Contains(emit.QuotaResources, name) {
			limits[name] = cmp.Or(limits[name], limit)
		} else {
			p.lose("spec.limits."+input.Clip(name), "a CapacityQuota takes only whole amounts of %s", catalog.Either(emit.QuotaResources, strings.Clone))
		}
	}
	return limits
}
