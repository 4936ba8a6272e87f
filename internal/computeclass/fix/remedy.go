package fix

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/computeclass/lint"
)

// remedy is a way to clear some kinds of finding.
type remedy struct {
	clears []fault
	// drafts yields the corrections to try, best first.
	drafts func(*draft, []lint.Finding) iter.Seq[*draft]
}

func warning(rule lint.Rule) fault { return fault{rule: rule, severity: lint.Warning} }
func failure(rule lint.Rule) fault { return fault{rule: rule, severity: lint.Error} }

// removals take rules away. The additions then get to make up for what went.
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

// correct applies remedies until none helps, which makes a second run a no-op.
// It ends because each step leaves fewer or milder findings.
func correct(d *draft) *draft {
	for {
		next := firstThatHelps(d, removals, completed)
		if next == nil {
			next = firstThatHelps(d, additions, asItIs)
		}
		if next == nil {
			return d
		}
		d = next
	}
}

func asItIs(d *draft) *draft { return d }

func completed(d *draft) *draft {
	if next := firstThatHelps(d, additions, asItIs); next != nil {
		return completed(next)
	}
	return d
}

func firstThatHelps(d *draft, remedies []remedy, finish func(*draft) *draft) *draft {
	for _, r := range remedies {
		open := d.open(r.clears...)
		if len(open) == 0 {
			continue
		}
		for next := range r.drafts(d, open) {
			if next = finish(next); len(next.open(r.clears...)) < len(open) && next.noWorseThan(d) {
				return next
			}
		}
	}
	return nil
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

func (d *draft) rulesBut(indexes map[int]bool) []rule {
	rules := []rule{}
	for i, r := range d.rules {
		if !indexes[i] {
			rules = append(rules, r)
		}
	}
	return rules
}

func dropDuplicates(d *draft, open []lint.Finding) iter.Seq[*draft] {
	return slices.Values([]*draft{
		d.withRules(d.rulesBut(flagged(open)), lint.DuplicatePriority, "removed "+catalog.Count(len(open), "repeated rules")),
	})
}

func dropIncompatible(d *draft, open []lint.Finding) iter.Seq[*draft] {
	return func(yield func(*draft) bool) {
		gone := flagged(open)
		var names []string
		for i, p := range d.Spec.Priorities {
			// Hardware that the author chose for itself, or has paid for, is the author's to give up.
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
			yield(d.withRules(d.rulesBut(gone), open[0].Rule, message))
			return
		}
		best := d.Spec.Order()[0]
		for family, o := range d.substitutes(d.rules[best].object, d.Spec.Priorities[best]) {
			if !yield(d.withRules([]rule{{o, added}}, open[0].Rule, message+", and added "+family)) {
				return
			}
		}
	}
}

// isHeld reports whether capacity is reserved for the rule, or kept by it.
func isHeld(p computeclass.Priority) bool {
	return p.Affinity() != "" && p.Affinity() != computeclass.AffinityNone || p.MinimumCapacity != nil
}

// enableAutoCreation is only for Autopilot, which creates the node pools
// anyway. Elsewhere the author may have made them by hand.
func enableAutoCreation(d *draft, _ []lint.Finding) iter.Seq[*draft] {
	return func(yield func(*draft) bool) {
		if d.Spec.Autopilot.On() && objectOf(d.Get("spec")).index("nodePoolAutoCreation") < 0 {
			yield(d.revise("nodePoolAutoCreation", computeclass.Switch{Enabled: true}, lint.AutoCreationOff, "enabled nodePoolAutoCreation, as Autopilot needs"))
		}
	}
}

func writeSpotOut(d *draft, open []lint.Finding) iter.Seq[*draft] {
	rules, written := slices.Clone(d.rules), 0
	for i := range flagged(open) {
		if rules[i].index("spot") < 0 {
			rules[i].object = rules[i].with("spot", false)
			written++
		}
	}
	return slices.Values([]*draft{d.withRules(rules, lint.SpotUnset, "set spot: false on "+catalog.Count(written, "rules"))})
}

// copied returns a rule as the start of another: with nothing that would be
// held or paid for twice.
func copied(o object) object { return o.without("reservations", "minimumCapacity") }

// addFloor repeats a Spot rule On-Demand or, where that is not sold, on Flex-Start.
func addFloor(d *draft, _ []lint.Finding) iter.Seq[*draft] {
	return func(yield func(*draft) bool) {
		tried := 0
		for r, p := range d.ranked {
			if !p.IsSpot() || tried == computeclass.MaxPriorities {
				continue
			}
			tried++
			floor := copied(r.object).with("spot", false)
			if !yield(d.withLast(floor.without("flexStart"), lint.NoOnDemandFloor, "added an On-Demand floor")) ||
				!yield(d.withLast(floor.with("flexStart", computeclass.Switch{Enabled: true}), lint.NoOnDemandFloor, "added a Flex-Start floor, since the hardware is not sold On-Demand")) {
				return
			}
		}
	}
}

// model returns the rule for a fallback to take after: the most preferred
// On-Demand one, or else Spot one. A class with neither is pinned on purpose.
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

// addZones frees a last rule to use any zone of the cluster. Naming zones
// would break the class in a cluster that does not span them, so a default zone,
// which only named zones replace, is left as it is.
func addZones(d *draft, _ []lint.Finding) iter.Seq[*draft] {
	return func(yield func(*draft) bool) {
		o, p, ok := d.model()
		// A placement policy, a storage pool and a TPU are each had in few zones.
		if !ok || p.Placement != nil || p.TPU != nil || o.value().Get("storage", "bootDiskStoragePools").Exists() {
			return
		}
		yield(d.withLast(o.without("location"), lint.NoFallback, "added a last rule that may use any zone of the cluster"))
	}
}
