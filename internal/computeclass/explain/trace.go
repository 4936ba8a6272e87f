package explain

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"example.com/obtain/internal/kube/cluster"
	"example.com/obtain/internal/kube/workload"
	"example.com/obtain/internal/shell"
)

// Trace follows one pod to its node.
type Trace struct {
	cluster.Ref
	// Class is empty for a pod that has none.
	Class   string `json:"class,omitempty"`
	Waiting bool   `json:"waiting"`
	Summary string `json:"summary"`
	// Skipped are the rules preferred to the one that won, best first. For a pod
	// that is waiting they are the rules that cannot serve it.
	Skipped []Skip `json:"skipped"`
	// Node's attribution is the rule that won.
	Node *Node `json:"node,omitempty"`
	// Events are the autoscaler's about the pod, the latest first.
	Events []Signal `json:"events,omitempty"`
	Notes  []string `json:"notes,omitempty"`
}

// Skip is a rule that did not give a pod its node.
type Skip struct {
	Index int    `json:"index"`
	Rule  string `json:"rule"`
	Condition
	Basis Basis `json:"basis"`
}

// Basis is how well it is known why a rule was skipped.
type Basis string

// The bases.
const (
	// AtTheTime is the rule's state when the node was made, or now for a pod
	// that is waiting. Afterwards is one that it has now, and may not have had then.
	AtTheTime  Basis = "at_the_time"
	Afterwards Basis = "now"
	// DoesNotFit means that the pod's requests or selectors rule out every
	// machine of the rule.
	DoesNotFit Basis = "pod_does_not_fit"
	NotKnown   Basis = "unknown"
)

func (e *explainer) trace(pod *cluster.Pod) *Trace {
	t := &Trace{Ref: pod.Ref, Class: e.classOf(pod), Waiting: pod.Waiting(), Skipped: []Skip{}}
	c, node := e.classes[t.Class], e.Nodes[pod.Spec.NodeName]
	if c == nil {
		t.Summary = "It selects no ComputeClass, and is on no node that is known to have one."
		if t.Waiting {
			t.Summary = "It selects no ComputeClass. " + e.inquire(cluster.Key{Kind: workload.Pod, Ref: pod.Ref}, e.Lineage()).Summary
			t.Notes = []string{"For more, run: " + shell.Command("obtain", "why", pod.String())}
		}
		return t
	}
	own := slices.DeleteFunc(slices.Clone(c.signals), func(s signal) bool { return s.pod != pod.Ref })
	t.Events = summarize(own, attempt, failure, refusal)
	switch {
	case t.Waiting:
		t.traceWaiting(c, pod, e.now)
	case pod.Spec.NodeName == "":
		t.Summary = "It asks for no node: it is behind a scheduling gate, is a DaemonSet's, or has ended."
	case node == nil:
		t.Summary = fmt.Sprintf("It was bound to %s, which was not among the nodes read.", pod.Spec.NodeName)
		if i := slices.IndexFunc(c.audit.Nodes, func(n PastNode) bool { return n.Name == pod.Spec.NodeName }); i >= 0 {
			past := c.audit.Nodes[i]
			t.traceBound(c, pod, Node{Name: past.Name, Attribution: past.Attribution}, past.FirstSeen)
		}
	default:
		t.traceBound(c, pod, c.describeNode(node), node.Created)
	}
	return t
}

func (t *Trace) traceWaiting(c *Class, pod *cluster.Pod, now time.Time) {
	t.Summary = "It is waiting for a node."
	for _, rule := range c.byRank() {
		if skip := c.skip(rule, pod, now); skip.Basis == DoesNotFit || rule.State.failed() {
			t.Skipped = append(t.Skipped, skip)
		} else if rule.State == Provisioning {
			t.Summary = fmt.Sprintf("It is waiting for a node, and priority %d is adding some.", rule.Index)
			break
		}
	}
	if len(t.Skipped) > 0 && len(t.Skipped) == len(c.Priorities) && (c.Fallback == nil || c.Fallback.out()) && !c.zonesLeft {
		t.Summary = "It is waiting for a node, and every rule has failed or does not fit it."
	}
	if len(t.Skipped) > 0 && slices.ContainsFunc(t.Events, func(s Signal) bool { return s.Reason == cluster.NotTriggerScaleUp }) {
		t.Notes = append(t.Notes, "NotTriggerScaleUp lists why the node pools that exist do not suit, such as their taints. The cause is in the rules above.")
	}
}

func (t *Trace) traceBound(c *Class, pod *cluster.Pod, node Node, created time.Time) {
	t.Node, t.Summary = &node, fmt.Sprintf("Its node is %s, from %s.", node.Name, c.source(node.Attribution))
	if !created.IsZero() && created.Before(pod.Created) {
		t.Notes = append(t.Notes, "The node is older than the pod, so the rules were tried for an earlier pod and not for this one.")
	}
	won, known := c.rank(node.Attribution)
	if !known || node.Attribution == NoRuleMatching {
		return
	}
	for _, rule := range c.byRank() {
		if rule.Rank < won {
			t.Skipped = append(t.Skipped, c.skip(rule, pod, created))
		}
	}
}

// skip says why a rule gave the pod no node at some time, which is zero if unknown.
func (c *Class) skip(rule Priority, pod *cluster.Pod, at time.Time) Skip {
	skip := Skip{Index: rule.Index, Rule: rule.Rule, Condition: rule.Condition, Basis: Afterwards}
	spec := c.object.Spec.Priorities[rule.Index]
	options := machines(spec)
	mayAttachGPUs := spec.GPU == nil && spec.Family() == "n1" // GKE adds them for a pod that asks.
	switch then, logged := c.audit.conditionAt(strconv.Itoa(rule.Index), at); {
	case !mayAttachGPUs && len(options) > 0 && !fitsAny(pod, options, spec.Path()):
		skip.Basis = DoesNotFit
	case rule.Owner != "" && !at.IsZero() && !rule.Since.After(at) && !rule.endedBy(at):
		skip.Basis = AtTheTime
	case logged && then.State.failed():
		skip.Condition, skip.Basis = then, AtTheTime
	case rule.Owner == "":
		skip.Basis = NotKnown
	}
	return skip
}

// byRank lists the rules, the most preferred first.
func (c *Class) byRank() []Priority {
	return slices.SortedStableFunc(slices.Values(c.Priorities), func(a, b Priority) int { return a.Rank - b.Rank })
}

// source words an attribution, to follow "from".
func (c *Class) source(attribution string) string {
	if rule := c.rule(attribution); rule != nil {
		return fmt.Sprintf("priority %d (%s)", rule.Index, rule.Rule)
	}
	return shortSource(attribution)
}

func shortSource(attribution string) string {
	switch attribution {
	case ScaleUpAnyway:
		return "the ScaleUpAnyway fallback"
	case NoRuleMatching:
		return "no current rule"
	case ClassDeleted:
		return "a deleted class"
	case NotStamped:
		return "a rule not yet named"
	}
	return "priority " + attribution
}
