package fix

import (
	"fmt"
	"slices"
	"strings"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/computeclass/lint"
)

// remedy is a way to clear some kinds of finding.
type remedy struct {
	clears []fault
	// propose tries corrections, best first, until one is taken.
	propose func(d *draft, open []lint.Finding, try attempt)
}

// attempt offers a corrected draft, and reports whether it was taken.
type attempt func(*draft) bool

func warning(rule lint.Rule) fault { return fault{rule: rule, severity: lint.Warning} }
func failure(rule lint.Rule) fault { return fault{rule: rule, severity: lint.Error} }

var removals = []remedy{
	{[]fault{warning(lint.DuplicatePriority)}, dropDuplicates},
	{[]fault{failure(lint.DiskGenerationMix), failure(lint.HyperdiskIncompatible)}, dropIncompatible},
	{[]fault{{lint.PriorityStarvation, lint.TooManyRules, lint.Warning}}, compress},
	{[]fault{failure(lint.PodTooLarge), warning(lint.PodTooLarge)}, compress},
}

var additions = []remedy{
	{[]fault{warning(lint.AutoCreationOff)}, enableAutoCreation},
	{[]fault{warning(lint.SpotUnset), {rule: lint.SpotUnset, severity: lint.Info}}, writeSpotOut},
	{[]fault{warning(lint.NoOnDemandFloor)}, addFloor},
	{[]fault{warning(lint.LargeShape)}, addSmaller},
	{[]fault{{lint.NoFallback, lint.OneFamily, lint.Warning}}, addFamilies},
	{[]fault{{lint.NoFallback, lint.OneZone, lint.Warning}}, addZones},
}

// correct applies some removals, and the additions, until none helps, which makes
// a second run a no-op. It ends because each step leaves fewer or milder findings.
func correct(d *draft, removals []remedy) *draft {
	for i, r := range slices.Concat(removals, additions) {
		open := d.open(r.clears...)
		if len(open) == 0 {
			continue
		}
		var taken *draft
		r.propose(d, open, func(next *draft) bool {
			// A removal is judged only after the additions have made up for the rules that it took away.
			if i < len(removals) {
				next = correct(next, nil)
			}
			if len(next.open(r.clears...)) < len(open) && next.noWorseThan(d) {
				taken = next
			}
			return taken != nil
		})
		if taken != nil {
			return correct(taken, removals)
		}
	}
	return d
}

// flagged returns the indexes of the rules that the findings are on.
func flagged(findings []lint.Finding) map[int]bool {
	indexes := map[int]bool{}
	for _, f := range findings {
		var i int
		if _, err := fmt.Sscanf(f.Path, "spec.priorities[%d]", &i); err == nil {
			indexes[i] = true
		}
	}
	return indexes
}

func except(all []rule, indexes map[int]bool) []rule {
	rules := []rule{}
	for i, r := range all {
		if !indexes[i] {
			rules = append(rules, r)
		}
	}
	return rules
}

func dropDuplicates(d *draft, open []lint.Finding, try attempt) {
	try(d.withRules(except(d.rules, flagged(open)), lint.DuplicatePriority, "removed "+catalog.Count(len(open), "repeated rules")))
}

func dropIncompatible(d *draft, open []lint.Finding, try attempt) {
	gone := flagged(open)
	var names []string
	for i, p := range d.Spec.Priorities {
		// Only the author may give up an accelerator, or capacity that is paid for.
		if gone[i] && (!isPlainCPU(p) || isHeld(p)) {
			delete(gone, i)
		} else if gone[i] && !slices.Contains(names, p.Family()) {
			names = append(names, p.Family())
		}
	}
	if len(gone) == 0 {
		return
	}
	message := "removed " + strings.Join(names, ", ") + ", which cannot attach the volumes"
	if len(gone) < len(d.rules) {
		try(d.withRules(except(d.rules, gone), open[0].Rule, message))
		return
	}
	best := d.Spec.Order()[0]
	for family, o := range d.substitutes(d.rules[best].object, d.Spec.Priorities[best]) {
		if try(d.withRules([]rule{{o, added}}, open[0].Rule, message+", and added "+family)) {
			return
		}
	}
}

// isHeld reports whether capacity is reserved for the rule, or kept by it.
func isHeld(p computeclass.Priority) bool {
	return p.UsesReservations() || p.MinimumCapacity != nil
}

// enableAutoCreation is only for Autopilot, which creates the node pools
// anyway. Elsewhere the author may have made them by hand.
func enableAutoCreation(d *draft, _ []lint.Finding, try attempt) {
	if d.Spec.Autopilot.On() && objectOf(d.Get("spec")).index("nodePoolAutoCreation") < 0 {
		try(d.revise("nodePoolAutoCreation", computeclass.Switch{Enabled: true}, lint.AutoCreationOff, "enabled nodePoolAutoCreation, as Autopilot needs"))
	}
}

func writeSpotOut(d *draft, open []lint.Finding, try attempt) {
	rules, written := slices.Clone(d.rules), 0
	for i := range flagged(open) {
		if rules[i].index("spot") < 0 {
			rules[i].object = rules[i].with("spot", false)
			written++
		}
	}
	try(d.withRules(rules, lint.SpotUnset, "set spot: false on "+catalog.Count(written, "rules")))
}

// copied returns a rule to base another on, less the reservations and the
// minimum capacity, which would then be held twice.
func copied(o object) object { return o.without("reservations", "minimumCapacity") }

// addFloor repeats a Spot rule On-Demand or, where that is not sold, on Flex-Start.
func addFloor(d *draft, _ []lint.Finding, try attempt) {
	tried := 0
	for r, p := range d.ranked {
		if !p.IsSpot() || tried == computeclass.MaxPriorities {
			continue
		}
		tried++
		floor := copied(r.object).with("spot", false)
		if try(d.withLast(floor.without("flexStart"), lint.NoOnDemandFloor, "added an On-Demand floor")) ||
			try(d.withLast(floor.with("flexStart", computeclass.Switch{Enabled: true}), lint.NoOnDemandFloor, "added a Flex-Start floor, since the hardware is not sold On-Demand")) {
			return
		}
	}
}

// model returns the rule that a fallback copies: the most preferred On-Demand
// one, or else Spot one. A class with neither is taken to want no fallback.
func (d *draft) model() (object, computeclass.Priority, bool) {
	for _, path := range []catalog.Path{catalog.OnDemand, catalog.Spot} {
		for r, p := range d.ranked {
			if p.Path() == path {
				return copied(r.object).with("spot", p.IsSpot()), p, true
			}
		}
	}
	return nil, computeclass.Priority{}, false
}

// addZones adds a last rule with no location. It names no zones, since they
// would break the class in a cluster that does not span them. So it cannot help
// a class whose default is one zone: only named zones override a default.
func addZones(d *draft, _ []lint.Finding, try attempt) {
	o, p, ok := d.model()
	// A placement policy, a storage pool and a TPU are each had in few zones.
	if !ok || p.Placement != nil || p.TPU != nil || o.value().Get("storage", "bootDiskStoragePools").Exists() {
		return
	}
	try(d.withLast(o.without("location"), lint.NoFallback, "added a last rule that may use any zone of the cluster"))
}
