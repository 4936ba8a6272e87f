package explain

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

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

func (e *explainer) migrations(c *Class) []Migration {
	if m := c.object.Spec.ActiveMigration; m == nil || !m.OptimizeRulePriority {
		return nil
	}
	bestOpen := len(c.Priorities) + 1
	for _, rule := range c.Priorities {
		if !rule.out() {
			bestOpen = min(bestOpen, rule.Rank)
		}
	}
	var blocked []Migration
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

func (e *explainer) blockers(node *cluster.Node) []Blocker {
	var blockers []Blocker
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
	uses := map[labelKey]int{}
	for _, budget := range budgets {
		for _, choice := range keyChoices(budget) {
			uses[choice[0]]++
		}
	}
	index := budgetIndex{}
	for _, budget := range budgets {
		selector, err := metav1.LabelSelectorAsSelector(budget.Spec.Selector)
		// Kubernetes too takes an invalid selector to match nothing.
		if allowed := budget.Status.DisruptionsAllowed; err != nil || allowed == nil || *allowed > 0 {
			continue
		}
		keys := []labelKey{{namespace: budget.Namespace}}
		if choices := keyChoices(budget); choices != nil {
			keys = slices.MinFunc(choices, func(a, b []labelKey) int { return cmp.Compare(uses[a[0]], uses[b[0]]) })
		}
		for _, key := range keys {
			index[key] = append(index[key], spentBudget{budget.String(), selector})
		}
	}
	return index
}

// keyChoices lists sets of labels. A pod of the budget has one from each set.
func keyChoices(budget *cluster.Budget) (choices [][]labelKey) {
	if budget.Spec.Selector == nil {
		return nil
	}
	for key, value := range budget.Spec.Selector.MatchLabels {
		choices = append(choices, []labelKey{{budget.Namespace, key, value}})
	}
	for _, e := range budget.Spec.Selector.MatchExpressions {
		if e.Operator == metav1.LabelSelectorOpIn && len(e.Values) > 0 {
			var keys []labelKey
			for _, value := range e.Values {
				keys = append(keys, labelKey{budget.Namespace, e.Key, value})
			}
			choices = append(choices, keys)
		}
	}
	return choices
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
