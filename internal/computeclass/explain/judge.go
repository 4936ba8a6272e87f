package explain

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/kube/cluster"
	"example.com/obtain/internal/times"
)

// patience is how long a pod may wait, with no node on the way, before that is
// a fault in itself.
const patience = 5 * time.Minute

// judge gives the class its state. Health is heeded only when it is False,
// since it stays True through a stockout.
func (e *explainer) judge(c *Class) {
	for _, s := range c.standings() {
		if s.State.backedOff() && !s.Until.IsZero() && (c.EarliestRetry.IsZero() || s.Until.Before(c.EarliestRetry)) {
			c.EarliestRetry = s.Until
		}
	}
	c.zonesLeft = (c.Inferred || lo.EveryBy(c.standings(), (*Standing).out)) && c.hasZonesLeft()
	c.EveryRuleFailed = e.everyRuleFailed(c)
	fault := c.configFault()
	switch trouble := e.trouble(c); {
	case c.EveryRuleFailed != nil && *c.EveryRuleFailed && (fault == "" || c.rulesIn(Suspended, Constrained) > 0):
		c.State, c.Summary = StockedOut, "No rule can add a node."
	case fault != "":
		c.State, c.Summary = Misconfigured, fault
	case trouble != "":
		c.State, c.Summary = Degraded, trouble
	default:
		c.State, c.Summary = e.judgeQuiet(c)
	}
	if fault != "" && c.State != Misconfigured {
		c.note("%s", fault)
	}
	if c.rulesIn(Expired) > 0 && !e.Live {
		c.note("A backoff in these files has ended, and they do not say how the retry went. Save them again, or see them as they were with --now %s.",
			times.Format(e.newest()))
	}
	if pool, ok := c.object.Status.Conditions.Find("NodepoolMisconfigured", "True"); ok {
		c.note("A node pool does not suit the class (%s): %s", pool.Reason, pool.Message)
	}
}

func (c *Class) rulesIn(states ...RuleState) int {
	return lo.CountBy(c.standings(), func(s *Standing) bool { return slices.Contains(states, s.State) })
}

func (e *explainer) everyRuleFailed(c *Class) *bool {
	all := c.standings()
	// GKE may never write UnableToProvision, but it is right when it does.
	_, unable := c.object.Status.Conditions.Find("UnableToProvision", "True")
	out := lo.CountBy(all, (*Standing).out)
	// With nobody waiting, the loss of some of a rule's shapes or zones is no outage.
	if c.WaitingPods != nil && *c.WaitingPods == 0 && slices.ContainsFunc(c.Priorities, c.partlyOut) {
		out--
	}
	switch {
	case unable && c.rulesIn(Expired) == 0, !c.zonesLeft && (out > 0 && out == len(all) || c.Inferred && e.stuck(c)):
		return new(true)
	case out+c.rulesIn(RuleUnknown, Expired) < len(all):
		return new(false)
	}
	return nil
}

// partlyOut reports whether a rule that has failed may still have a shape or a zone left.
func (c *Class) partlyOut(rule Priority) bool {
	someZones := !c.Inferred && rule.metStockout() && len(c.zonesOf(rule.Index)) != 1 && c.stockedOutZones() == nil
	return rule.out() && (rule.lostSomeShapes() || someZones)
}

// configFault says what is misconfigured, if anything. The class's own
// condition names only the first bad rule.
func (c *Class) configFault() string {
	if n := c.rulesIn(RuleMisconfigured); n > 0 {
		return fmt.Sprintf("%d of %s can never work as written.", n, catalog.Count(len(c.Priorities), "rules"))
	}
	conditions := c.object.Status.Conditions
	if bad, ok := conditions.Find("CrdMisconfigured", "True"); ok {
		return fmt.Sprintf("GKE finds fault with the class (%s): %s", bad.Reason, bad.Message)
	}
	if health, ok := conditions.Find("Health", "False"); ok {
		return "GKE finds fault with the class: " + health.Message
	}
	return ""
}

// trouble says what is amiss in a class that is not known to be out altogether.
func (e *explainer) trouble(c *Class) string {
	overdue := lo.CountBy(c.waiting, func(p *cluster.Pod) bool { return e.now.Sub(p.Created) > patience })
	scaling := c.rulesIn(Provisioning) > 0 || len(c.recent) > 0 && c.recent[len(c.recent)-1].kind == attempt
	switch backedOff := c.rulesIn(Suspended, Constrained); {
	case c.zonesLeft && (backedOff > 0 || len(c.waiting) > 0 || c.WaitingPods == nil):
		return fmt.Sprintf("Stocked out%s. Nothing says that another zone has failed.", inZones(c.stockedOutZones()))
	case backedOff > 0:
		return fmt.Sprintf("Backed off: %d of %s.", backedOff, catalog.Count(len(c.standings()), "rules"))
	case slices.ContainsFunc(c.Floors, func(f Floor) bool { return f.Status == Unmet }):
		return "A minimum capacity is not met."
	case c.rulesIn(Expired) > 0:
		return ""
	case len(c.Failures) > 0 && (c.Inferred || len(c.waiting) > 0 && !scaling):
		return fmt.Sprintf("A scale-up failed in the last %s.", times.FormatDuration(longestBackoff))
	case overdue > 0 && !scaling:
		return fmt.Sprintf("No node is on the way for %s, though no rule is known to have failed. Trace one with --pod %s.",
			catalog.Count(overdue, "waiting pods"), c.waiting[0].Ref)
	case slices.ContainsFunc(c.Migrations, func(m Migration) bool { return !m.AwaitsCapacity }):
		return "A move back to a preferred rule is held up."
	case c.Inferred && slices.ContainsFunc(c.Nodes, c.fellBack):
		return "Some nodes are not from the most preferred rule, and nothing says whether it has recovered."
	}
	return ""
}

// judgeQuiet is for a class with no sign of trouble, which may only mean that
// too little is known of it.
func (e *explainer) judgeQuiet(c *Class) (State, string) {
	switch {
	case c.rulesIn(Expired) > 0:
		return Unknown, "A backoff has ended, and the status does not say how the retry went."
	case c.Inferred && e.Has(cluster.Pods) && len(c.waiting) == 0 && slices.ContainsFunc(c.Nodes, func(n Node) bool { return n.Ready }):
		return Healthy, "It has ready nodes, and no pod is waiting."
	case c.Inferred:
		return Unknown, "GKE gives no status for its rules, as before version 1.36.4, and its nodes, pods and events do not settle it."
	case slices.ContainsFunc(c.Priorities, func(p Priority) bool { return p.State == RuleUnknown }):
		return Unknown, "GKE gives no status for some of its rules."
	}
	return Healthy, "No rule has failed."
}

func isBuiltIn(class string) bool {
	return strings.HasPrefix(class, "autopilot") || slices.Contains([]string{"Balanced", "Scale-Out", "Performance", "Accelerator"}, class)
}

func (e *explainer) judgeMissing(c *Class) {
	gone := e.Live && e.Has(cluster.Classes) || slices.ContainsFunc(c.Nodes, func(n Node) bool { return n.Attribution == ClassDeleted })
	c.State = Unknown
	switch {
	case isBuiltIn(c.Name):
		c.Summary = "It is built into GKE, which gives no status for it."
	case gone && len(c.waiting) > 0:
		c.State, c.Summary = Misconfigured, "Pods are waiting for this class, and it does not exist."
	case gone:
		c.Summary = "The class does not exist any more."
	case e.Has(cluster.Classes) && len(c.waiting) > 0:
		c.Summary = fmt.Sprintf("It is not among the classes in the files, yet is asked for by %s, such as %s. Check its spelling, and that it exists.",
			catalog.Count(len(c.waiting), "waiting pods"), c.waiting[0].Ref)
	default:
		c.Summary = "The class itself was not read: " + e.Why(cluster.Classes) + "."
	}
}
