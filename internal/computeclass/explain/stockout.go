package explain

import (
	"cmp"
	"slices"

	"github.com/samber/lo"
	corev1 "k8s.io/api/core/v1"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/kube/cluster"
)

// A stockout is of one zone, and a rule's status does not say which. This file
// works out from events and logs how far one reaches.

// stockedOutZones lists the zones of the recent stockouts. It is nil if one names no zone.
func (c *Class) stockedOutZones() (zones []string) {
	for _, s := range c.recent {
		if s.Reason == outOfResources && len(s.Zones) == 0 {
			return nil
		} else if s.Reason == outOfResources {
			zones = append(zones, s.Zones...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(zones)))
}

// hasZonesLeft reports whether stockouts may have spared a zone that the class can
// use. A cluster may have zones that no node shows, so one failed zone settles
// it only for rules or pods that are kept to it.
func (c *Class) hasZonesLeft() bool {
	failed := c.stockedOutZones()
	last, _, _ := lo.FindLastIndexOf(c.recent, func(s signal) bool { return s.kind != refusal })
	// Without a status, nothing says which rules another kind of failure has taken out.
	otherFailure := c.Inferred && slices.ContainsFunc(c.recent, func(s signal) bool {
		return s.kind == failure && !s.isBackoff() && s.Reason != outOfResources
	})
	podsKept := len(c.waiting) > 0 && lo.EveryBy(c.waiting, func(p *cluster.Pod) bool {
		zones := p.Choice().Only(corev1.LabelTopologyZone)
		return zones != nil && lo.Every(failed, zones)
	})
	if failed == nil || last.isBackoff() || otherFailure || podsKept {
		return false
	}
	// A status would show nodes on the way, so with one, only a zone that has served the class gives hope.
	known := lo.Ternary(c.Inferred, c.clusterZones, lo.Map(c.Nodes, func(n Node, _ int) string { return n.Zone }))
	return slices.ContainsFunc(c.Priorities, func(rule Priority) bool {
		switch zones := c.zonesOf(rule.Index); {
		case !c.Inferred && !rule.metStockout():
			return false
		case len(zones) > 0:
			return !lo.Every(failed, zones)
		}
		return len(failed) == 1 || !lo.Every(failed, lo.Compact(known))
	})
}

// metStockout reports whether the rule is backed off for a stockout, in one of its zones or in more.
func (s *Standing) metStockout() bool { return s.State == Constrained && s.Reason == outOfResources }

// ranOutOnDemand reports whether an On-Demand rule for a machine has met a stockout that may be of a zone.
func (c *Class) ranOutOnDemand(m catalog.Machine, zone string) bool {
	failed := c.stockedOutZones()
	return slices.ContainsFunc(c.Priorities, func(rule Priority) bool {
		ranOut := rule.State.backedOff() && causeOf(rule.Reason).hold == Stockout || rule.State == RuleUnknown && failed != nil
		there := failed == nil || slices.Contains(failed, zone) || rule.State == Suspended
		onDemand := cmp.Or(c.object.Spec.Priorities[rule.Index].Path(), catalog.OnDemand) == catalog.OnDemand
		return ranOut && there && onDemand && c.reaches(rule.Index, zone) && hasMachine(c.machinesOf(rule.Index), m)
	})
}
