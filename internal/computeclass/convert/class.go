package convert

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/computeclass/emit"
	"example.com/obtain/internal/input"
)

// poolLabel tells apart the nodes of pools that share a class, so that each
// pool's limits still hold.
const poolLabel = "obtain/nodepool"

// class is the pools of one ComputeClass, heaviest first. The first names it.
type class []*pool

func (c class) computeClass(version computeclass.Version) computeclass.Class {
	first := c[0]
	spec := computeclass.Spec{
		Description:          "Converted from Karpenter: " + strings.Join(lo.Map(c, func(p *pool, _ int) string { return p.Name }), ", "),
		Priorities:           c.priorities(version),
		WhenUnsatisfiable:    computeclass.DoNotScaleUp,
		NodePoolAutoCreation: &computeclass.Switch{Enabled: true},
		AutoscalingPolicy:    &first.policy,
	}
	if len(first.labels)+len(first.taints) > 0 {
		spec.NodePoolConfig = &computeclass.NodePoolConfig{NodeLabels: first.labels, Taints: first.taints}
	}
	if len(c) == 1 && len(first.zones) > 0 {
		spec.PriorityDefaults = &computeclass.PriorityDefaults{Location: &computeclass.Location{Zones: first.zones}}
	}
	if first.spec.Replicas != nil {
		spec.MinimumCapacity = &computeclass.MinimumCapacity{TargetNodeCount: first.spec.Replicas}
	}
	// Karpenter's consolidation moves pods back to Spot when that is cheaper.
	consolidates := !slices.ContainsFunc(c, func(p *pool) bool { return p.keepsBusyNodes })
	if consolidates && spec.Priorities[0].IsSpot() && !spec.Priorities[len(spec.Priorities)-1].IsSpot() {
		spec.ActiveMigration = &computeclass.ActiveMigration{OptimizeRulePriority: true}
	}

	for i, p := range c {
		if !reflect.DeepEqual(p.policy, first.policy) {
			p.lose("spec.disruption", "a class has one consolidation policy, and that of %s is used", first.Name)
		}
		if i > 0 && p.spec.Weight == c[i-1].spec.Weight {
			p.lose("spec.weight", "it weighs the same as %s, but its priorities follow that pool's in the class %s", c[i-1].Name, first.class)
		} else if i > 0 {
			p.note("spec.weight", "its priorities follow those of heavier pools in the class %s", first.class)
		}
	}
	if len(c) == 1 && first.spec.Weight > 0 {
		first.lose("spec.weight", "weights order only pools with the same taints and labels, and the input has none to rank this one against")
	}
	if !slices.ContainsFunc(c, func(p *pool) bool { return slices.Contains(p.paths, catalog.OnDemand) }) {
		first.note(first.needs[capacityType].path(), "like the pool, the class has no On-Demand floor; obtain class fix adds one")
	}
	first.note("metadata.name", "pods must ask for the class, with the nodeSelector %s: %s", computeclass.Label, first.class)
	if first.class == "default" {
		first.note("metadata.name", "where the cluster's default ComputeClass is enabled, a class of this name also serves every pod that asks for none")
	}
	return computeclass.New(first.class, spec)
}

// priorities ranks by weight, then by capacity type. Equal choices share a score.
func (c class) priorities(version computeclass.Version) []rule {
	c.shorten()
	var tiers [][]rule
	for _, p := range c {
		for _, path := range p.purchases() {
			rules := p.rulesFor(path, p.hardware...)
			for i := range rules {
				c.place(&rules[i], p)
			}
			tiers = slices.AppendSeq(tiers, slices.Chunk(rules, computeclass.MaxPerScore))
		}
	}
	if !slices.ContainsFunc(tiers, func(tier []rule) bool { return len(tier) > 1 }) {
		return slices.Concat(tiers...)
	}
	if version.Before(computeclass.SincePriorityScore) {
		c[0].lose(nodeSpec+"requirements", "equal choices are tried in order, not cheapest first: priorityScore needs GKE %s", computeclass.SincePriorityScore)
		return slices.Concat(tiers...)
	}
	for i, tier := range tiers {
		for j := range tier {
			tier[j].PriorityScore = 10 * (len(tiers) - i)
		}
	}
	return slices.Concat(tiers...)
}

// place gives a rule the settings of its pool that cannot be the whole class's.
func (c class) place(r *rule, p *pool) {
	if len(c) > 1 {
		r.NodeLabels = map[string]string{poolLabel: p.class}
		if len(p.zones) > 0 {
			r.Location = &computeclass.Location{Zones: p.zones}
		}
	}
	if r.IsFlexStart() {
		p.lose(p.needs[capacityType].path(), "%s is not sold On-Demand, so it is on Flex-Start, whose nodes last seven days at most", title(*r))
	}
	// GKE keeps a minimum only of nodes whose size is settled.
	if p.spec.Replicas != nil && r.MachineType == "" && r.GPU == nil {
		const vcpus = 4
		family, _ := catalog.LookupFamily(r.MachineFamily)
		shape, _ := family.Divide(vcpus, r.MinCores, r.MinMemoryGB)
		r.MachineType, r.MachineFamily, r.MinCores, r.MinMemoryGB = shape.MachineType, "", 0, 0
		p.note("spec.replicas", "a minimum of nodes needs machine types, so the smallest of %d vCPUs or more are used; size them for the pods", vcpus)
	}
}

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
