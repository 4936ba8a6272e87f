package explain

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"

	"example.com/obtain/internal/kube/cluster"
)

// Migration is a node that active migration would replace with one of a more
// preferred rule, and what stops it.
type Migration struct {
	Node        string    `json:"node"`
	Attribution string    `json:"attribution"`
	Blockers    []Blocker `json:"blockers"`
	// AwaitsCapacity is set while every more preferred rule is out as well.
	AwaitsCapacity bool `json:"awaitsCapacity,omitempty"`
}

// Blocker is one thing that keeps a node from being drained.
type Blocker struct {
	Kind BlockerKind `json:"kind"`
	// Pod and Budget are written as "namespace/name".
	Pod    string `json:"pod,omitempty"`
	Budget string `json:"budget,omitempty"`
}

// BlockerKind is what keeps a node from being drained.
type BlockerKind string

// The kinds of blocker.
const (
	DisruptionBudget  BlockerKind = "disruption_budget"
	NotSafeToEvict    BlockerKind = "safe_to_evict_false"
	ScaleDownDisabled BlockerKind = "scale_down_disabled"
)

func (e *explainer) migrations(c *Class) (blocked []Migration) {
	if m := c.object.Spec.ActiveMigration; m == nil || !m.OptimizeRulePriority {
		return nil
	}
	bestOpen := len(c.Priorities) + 1
	for _, rule := range c.Priorities {
		if !rule.out() {
			bestOpen = min(bestOpen, rule.Rank)
		}
	}
	for i, node := range c.Nodes {
		if !c.fellBack(node) {
			continue
		}
		if blockers := e.blockers(c.nodes[i]); blockers != nil {
			rank, _ := c.rank(node.Attribution)
			blocked = append(blocked, Migration{node.Name, node.Attribution, blockers, bestOpen >= rank})
		}
	}
	if slices.ContainsFunc(c.Nodes, c.fellBack) && (!e.Has(cluster.Pods) || !e.Has(cluster.Budgets)) {
		c.note("Some nodes are due to move to a preferred rule. Without both pods and disruption budgets, not all that holds them up is known.")
	}
	return blocked
}

func (e *explainer) blockers(node *cluster.Node) (blockers []Blocker) {
	if node.Annotations.ScaleDownDisabled == "true" {
		blockers = append(blockers, Blocker{Kind: ScaleDownDisabled})
	}
	for _, pod := range e.running[node.Name] {
		if pod.StaysWithNode() || !pod.Deleted.IsZero() {
			continue
		}
		if pod.Annotations.SafeToEvict == "false" {
			blockers = append(blockers, Blocker{Kind: NotSafeToEvict, Pod: pod.String()})
		}
		if budget := e.budgets.covering(pod); budget != "" {
			blockers = append(blockers, Blocker{Kind: DisruptionBudget, Pod: pod.String(), Budget: budget})
		}
	}
	return blockers
}

// budgetIndex holds the budgets that allow no disruption, each under a label
// that its pods must have, so that a pod is not tried against them all. The
// key of one that needs no particular label has only a namespace.
type budgetIndex map[labelKey][]spentBudget

type labelKey struct{ namespace, key, value string }

type spentBudget struct {
	name     string
	selector labels.Selector
}

func indexBudgets(budgets map[cluster.Ref]*cluster.Budget) budgetIndex {
	index := budgetIndex{}
	for _, budget := range budgets {
		selector, err := metav1.LabelSelectorAsSelector(budget.Spec.Selector)
		// Kubernetes too takes an invalid selector to match nothing.
		if allowed := budget.Status.DisruptionsAllowed; err != nil || allowed == nil || *allowed > 0 {
			continue
		}
		// Of the labels that it needs, take the one with the fewest budgets so far.
		key, values, fewest := "", []string{""}, len(budgets)
		requirements, _ := selector.Requirements()
		for _, r := range requirements {
			if r.Operator() != selection.Equals && r.Operator() != selection.In {
				continue
			}
			if n := len(index[labelKey{budget.Namespace, r.Key(), r.ValuesUnsorted()[0]}]); n < fewest {
				key, values, fewest = r.Key(), r.ValuesUnsorted(), n
			}
		}
		for _, value := range values {
			label := labelKey{budget.Namespace, key, value}
			index[label] = append(index[label], spentBudget{budget.String(), selector})
		}
	}
	return index
}

// covering names the first spent budget that covers a pod, if any.
func (index budgetIndex) covering(pod *cluster.Pod) (name string) {
	try := func(key labelKey) {
		for _, budget := range index[key] {
			if (name == "" || budget.name < name) && budget.selector.Matches(labels.Set(pod.Labels)) {
				name = budget.name
			}
		}
	}
	try(labelKey{namespace: pod.Namespace})
	for key, value := range pod.Labels {
		try(labelKey{pod.Namespace, key, value})
	}
	return name
}
