package explain

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/kube/cluster"
)

// Timeline is what the audit log shows of a class, long after its conditions
// and nodes have gone.
type Timeline struct {
	// Changes are those of each rule's state, oldest first.
	Changes []Change `json:"changes"`
	// Outages are the periods in which every rule had failed.
	Outages []Outage `json:"outages"`
	// Nodes has each node once, however many entries name it.
	Nodes []PastNode `json:"nodes"`
}

// Change is a rule taking on a new state.
type Change struct {
	Time time.Time `json:"time"`
	// Rule is the rule's position at the time, or ScaleUpAnyway.
	Rule string `json:"rule"`
	Condition
}

// Outage is a period in which every rule had failed.
type Outage struct {
	Start time.Time `json:"start"`
	// End is zero when the log ends first.
	End time.Time `json:"end,omitzero"`
}

// PastNode is a node in the audit log.
type PastNode struct {
	Name string `json:"name"`
	// Attribution is the first that the node had. GKE works it out anew each
	// minute, so a later one may only reflect an edit of the class.
	Attribution string    `json:"attribution"`
	FirstSeen   time.Time `json:"firstSeen"`
	DeletedAt   time.Time `json:"deletedAt,omitzero"`
}

type loggedNode struct {
	PastNode
	class string
}

type ruleKey struct{ class, rule string }

// gatherAudit builds the timeline of each class that the audit log names.
func (e *explainer) gatherAudit() {
	entries := slices.SortedStableFunc(slices.Values(e.Audit), func(a, b cluster.AuditEntry) int { return a.Time.Compare(b.Time) })
	nodes, specs := map[string]*loggedNode{}, map[string]*computeclass.Spec{}
	last := map[ruleKey]Condition{}
	for _, entry := range entries {
		if entry.Node != "" {
			if nodes[entry.Node] == nil {
				nodes[entry.Node] = &loggedNode{PastNode: PastNode{Name: entry.Node, Attribution: NotStamped, FirstSeen: entry.Time}}
			}
			nodes[entry.Node].see(entry)
			continue
		}
		// Only an entry with the rules shows them; a patch of another field does not.
		if entry.Spec != nil && len(entry.Spec.Priorities) > 0 && entry.Spec.WhenUnsatisfiable != "" {
			specs[entry.Class] = entry.Spec
		}
		if entry.Status != nil && len(entry.Status.Priorities) > 0 {
			e.class(entry.Class).replay(entry, specs[entry.Class], last)
		}
	}
	e.placePastNodes(nodes)
}

func (n *loggedNode) see(entry cluster.AuditEntry) {
	n.class = cmp.Or(n.class, entry.Class)
	if n.Attribution == NotStamped {
		n.Attribution = attribution(entry.PriorityIndex, nil)
	}
	switch entry.Verb {
	case "delete":
		n.DeletedAt = entry.Time
	case "create":
		n.DeletedAt = time.Time{} // A preempted node comes back under its name.
	}
}

// placePastNodes gives each node to its class. The patch that stamps a node
// does not carry its labels, so the class is not always in the log.
func (e *explainer) placePastNodes(nodes map[string]*loggedNode) {
	var only string
	if len(e.classes) == 1 {
		only = slices.Collect(maps.Keys(e.classes))[0]
	}
	unplaced := 0
	for _, node := range slices.SortedFunc(maps.Values(nodes), func(a, b *loggedNode) int {
		return cmp.Or(a.FirstSeen.Compare(b.FirstSeen), cmp.Compare(a.Name, b.Name))
	}) {
		if present := e.Nodes[node.Name]; present != nil {
			node.class = cmp.Or(node.class, present.Class())
		}
		if node.class == "" && node.Attribution != NotStamped {
			unplaced++
			node.class = only
		}
		if node.class != "" {
			c := e.class(node.class)
			c.Timeline, c.audit.Nodes = &c.audit, append(c.audit.Nodes, node.PastNode)
		}
	}
	if unplaced > 0 && only != "" {
		e.classes[only].note("The audit log does not show the class of %s, taken here to be this one.", catalog.Count(unplaced, "nodes"))
	} else if unplaced > 0 {
		e.notes = append(e.notes, fmt.Sprintf("No timeline has %s whose class the audit log does not show. Export nodes.create too.", catalog.Count(unplaced, "nodes")))
	}
}

// replay turns a status write, which holds every rule, into changes and outages.
// It is given the spec that the log last showed, if any, and each rule's last condition.
func (c *Class) replay(write cluster.AuditEntry, logged *computeclass.Spec, last map[ruleKey]Condition) {
	c.Timeline = &c.audit
	t, spec := c.Timeline, cmp.Or(logged, c.spec())
	entries := mergeEntries(write.Status.Priorities, spec)
	// A write that leaves out a rule cannot show that every rule had failed.
	everyRuleOut := len(entries) > 0 && (logged == nil || len(entries) >= len(logged.Priorities)) &&
		hasFallback(spec) == slices.ContainsFunc(entries, func(p cluster.PriorityStatus) bool { return p.Identifier == ScaleUpAnyway })
	for _, entry := range entries {
		var s Standing
		s.readConditions(entry.Conditions, write.Time)
		everyRuleOut = everyRuleOut && s.out()
		key := ruleKey{c.Name, entry.Identifier}
		before := cmp.Or(last[key], Condition{State: Ready})
		if s.State != before.State || s.Reason != before.Reason || !s.Until.Equal(before.Until) {
			t.Changes = append(t.Changes, Change{write.Time, entry.Identifier, s.Condition})
		}
		last[key] = s.Condition
	}
	latest := len(t.Outages) - 1
	if ongoing := latest >= 0 && t.Outages[latest].End.IsZero(); everyRuleOut && !ongoing {
		t.Outages = append(t.Outages, Outage{Start: write.Time})
	} else if ongoing && !everyRuleOut {
		t.Outages[latest].End = write.Time
	}
}

// conditionAt returns the state that the audit log gives a rule at some time.
func (t *Timeline) conditionAt(rule string, at time.Time) (Condition, bool) {
	for _, change := range slices.Backward(t.Changes) {
		if change.Rule == rule && !change.Time.After(at) {
			return change.Condition, !change.endedBy(at)
		}
	}
	return Condition{}, false
}
