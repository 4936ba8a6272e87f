package explain

import (
	"slices"
	"strings"
	"time"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/kube/cluster"
	"example.com/obtain/internal/kube/workload"
)

// infer judges the rules of a class that has no status for them. Each rule
// takes its state from its latest recent node, scale-up or failure.
func (e *explainer) infer(c *Class) {
	pools, born := c.pools(), map[*Priority]time.Time{}
	for i, node := range c.Nodes {
		if rule, created := c.rule(node.Attribution), c.nodes[i].Created; rule != nil && node.Ready && created.After(born[rule]) {
			born[rule] = created
		}
	}
	for rule, at := range born {
		if e.now.Sub(at) <= longestBackoff {
			rule.Condition = Condition{State: Ready, Since: at.UTC()}
		}
	}
	for _, s := range c.recent {
		rule := c.ruleOf(s, pools)
		switch {
		case rule == nil || s.kind == refusal || s.Time.Before(born[rule]):
		case s.kind == attempt:
			rule.Condition = Condition{State: Provisioning, Since: s.Time}
		case !s.isBackoff() || rule.State != Constrained:
			rule.Condition = Condition{State: Constrained, Reason: s.Reason, Owner: s.Owner, Since: s.Time, Message: s.Message}
		}
	}
}

// pools maps each node pool that is known to be the class's to its rule's
// index, or to -1 where its nodes name none.
func (c *Class) pools() map[string]int {
	pools := map[string]int{}
	for _, node := range c.nodes {
		pool := node.Labels[workload.NodePoolLabel]
		if i, ok := position(attribution(node.Annotations.PriorityIndex, c.spec())); ok {
			pools[pool] = i
		} else if _, seen := pools[pool]; !seen {
			pools[pool] = -1
		}
	}
	if c.object != nil {
		for i, rule := range slices.Backward(c.object.Spec.Priorities) {
			for _, pool := range rule.NodePools {
				pools[pool] = i
			}
		}
	}
	delete(pools, "")
	return pools
}

// ruleOf returns the one rule that a signal can be about, or nil.
func (c *Class) ruleOf(s signal, pools map[string]int) *Priority {
	if len(c.Priorities) == 1 && c.Fallback == nil {
		return &c.Priorities[0]
	}
	if i, ok := pools[s.NodePool]; ok && i >= 0 {
		return &c.Priorities[i]
	}
	rules := slices.DeleteFunc(c.rulesNamedBy(s.NodePool), func(i int) bool { return len(s.Zones) == 1 && !c.reaches(i, s.Zones[0]) })
	if len(rules) != 1 {
		return nil
	}
	return &c.Priorities[rules[0]]
}

// rulesNamedBy lists the rules that could have made a node pool, going by its
// name. GKE names those that it creates like "nap-n2-standard-8-spot-1a2b3c4d".
func (c *Class) rulesNamedBy(pool string) []int {
	name, created := strings.CutPrefix(pool, "nap-")
	if !created || c.object == nil {
		return nil
	}
	words := strings.Split(name, "-")
	named, hasType := catalog.LookupMachine(strings.Join(first(words, 3), "-"))
	var all, samePath []int
	for i, rule := range c.object.Spec.Priorities {
		if !slices.ContainsFunc(machines(rule), func(m catalog.Machine) bool {
			return m.MachineFamily == words[0] && (!hasType || strings.HasPrefix(m.MachineType+"-", named.MachineType+"-"))
		}) {
			continue
		}
		all = append(all, i)
		if rule.IsSpot() == slices.Contains(words, "spot") {
			samePath = append(samePath, i)
		}
	}
	if len(samePath) > 0 || slices.Contains(words, "spot") {
		return samePath
	}
	return all
}

// stuck is for a class without a status. It reports whether the latest signal
// is a failure, with no node since and no rule left to try.
func (e *explainer) stuck(c *Class) bool {
	if c.WaitingPods != nil && *c.WaitingPods == 0 {
		return false
	}
	var last signal
	for _, s := range c.recent {
		pod := e.Pods[s.pod]
		if s.kind == attempt || s.kind == failure && (pod == nil || pod.Waiting()) {
			last = s
		}
	}
	if last.kind != failure || slices.ContainsFunc(c.nodes, func(n *cluster.Node) bool { return n.Created.After(last.Time) }) {
		return false
	}
	// Once a failure is pinned on a rule, GKE may go on to another. That hope
	// ends when the autoscaler has looked again and found only backoffs.
	pinned := slices.ContainsFunc(c.standings(), (*Standing).out)
	return last.isBackoff() || !pinned && c.rulesIn(Provisioning) == 0
}
