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

// gatherAudit builds the timeline of each class that the audit log names.
func (e *explainer) gatherAudit() {
	entries := slices.SortedStableFunc(slices.Values(e.Audit), func(a, b cluster.AuditEntry) int { return a.Time.Compare(b.Time) })
	nodes, specs := map[string]*loggedNode{}, map[string]*computeclass.Spec{}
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
		entry.Spec = specs[entry.Class]
		if entry.Status != nil && len(entry.Status.Priorities) > 0 {
			e.class(entry.Class).writes = append(e.class(entry.Class).writes, entry)
		}
	}
	for _, class := range e.classes {
		class.replayWrites()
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
			timeline := e.class(node.class).timeline()
			timeline.Nodes = append(timeline.Nodes, node.PastNode)
		}
	}
	if unplaced > 0 && only != "" {
		e.classes[only].note("The audit log does not show the class of %s, taken here to be this one.", catalog.Count(unplaced, "nodes"))
	} else if unplaced > 0 {
		e.notes = append(e.notes, fmt.Sprintf("No timeline has %s whose class the audit log does not show. Export nodes.create too.", catalog.Count(unplaced, "nodes")))
	}
}

func (c *Class) timeline() *Timeline {
	if c.Timeline == nil {
		c.Timeline = &Timeline{Changes: []Change{}, Outages: []Outage{}, Nodes: []PastNode{}}
	}
	return c.Timeline
}

// replayWrites turns the class's status writes, each of which holds every
// rule, into changes and outages.
func (c *Class) replayWrites() {
	last := map[string]Condition{}
	for _, write := range c.writes {
		t, spec := c.timeline(), cmp.Or(write.Spec, c.spec())
		fallback := hasFallback(spec)
		out, open := 0, 0
		seen := map[string]bool{}
		for _, entry := range mergeEntries(write.Status.Priorities, spec) {
			if entry.Identifier == ScaleUpAnyway && !fallback {
				continue
			}
			var s Standing
			s.readConditions(entry.Conditions, write.Time)
			if s.out() {
				out++
			} else {
				open++
			}
			seen[entry.Identifier] = true
			before := cmp.Or(last[entry.Identifier], Condition{State: Ready})
			if s.State != before.State || s.Reason != before.Reason || !s.Until.Equal(before.Until) {
				t.Changes = append(t.Changes, Change{write.Time, entry.Identifier, s.Condition})
			}
			last[entry.Identifier] = s.Condition
		}
		// A write that leaves out a rule cannot show that every rule had failed.
		complete := (!fallback || seen[ScaleUpAnyway]) && (write.Spec == nil || out >= len(write.Spec.Priorities))
		t.markOutage(write.Time, out > 0 && open == 0 && complete)
	}
}

func (t *Timeline) markOutage(at time.Time, everyRuleOut bool) {
	last := len(t.Outages) - 1
	ongoing := last >= 0 && t.Outages[last].End.IsZero()
	if everyRuleOut && !ongoing {
		t.Outages = append(t.Outages, Outage{Start: at})
	} else if ongoing && !everyRuleOut {
		t.Outages[last].End = at
	}
}

// conditionAt returns the state that the audit log gives a rule at some time.
func (c *Class) conditionAt(rule string, at time.Time) (Condition, bool) {
	if c.Timeline != nil {
		for _, change := range slices.Backward(c.Timeline.Changes) {
			if change.Rule == rule && !change.Time.After(at) {
				return change.Condition, !change.endedBy(at)
			}
		}
	}
	return Condition{}, false
}

func (c *Class) pastNode(name string) *PastNode {
	if c.Timeline != nil {
		if i := slices.IndexFunc(c.Timeline.Nodes, func(n PastNode) bool { return n.Name == name }); i >= 0 {
			return &c.Timeline.Nodes[i]
		}
	}
	return nil
}
