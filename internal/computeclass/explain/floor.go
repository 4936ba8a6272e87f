package explain

import (
	"strconv"

	"example.com/obtain/internal/kube/cluster"
)

// Floor is a minimum capacity: a number of nodes that GKE should keep.
type Floor struct {
	// Priority is the rule's index, or nil for the floor of the whole class.
	Priority *int        `json:"priority,omitempty"`
	Status   FloorStatus `json:"status"`
	Target   int         `json:"target"`
	// Ready is nil when nodes were not read.
	Ready *int `json:"ready,omitempty"`
	// Reason is GKE's word on its progress, such as ProvisioningFailed.
	Reason string `json:"reason,omitempty"`
}

// FloorStatus says whether a floor is met.
type FloorStatus string

// The statuses of a floor.
const (
	Met          FloorStatus = "met"
	Unmet        FloorStatus = "unmet"
	FloorUnknown FloorStatus = "unknown"
)

func (e *explainer) floors(c *Class) (floors []Floor) {
	ready, total := map[string]int{}, 0
	for _, node := range c.Nodes {
		if node.Ready {
			ready[node.Attribution]++
			total++
		}
	}
	if target := c.object.Spec.MinimumCapacity.Nodes(); target > 0 {
		floors = append(floors, e.judgeFloor(Floor{Target: target}, total, 0, c.object.Status.Conditions))
	}
	conditions := map[string]cluster.Conditions{}
	for _, entry := range c.object.Status.Priorities {
		conditions[entry.Identifier] = entry.Conditions
	}
	for i, rule := range c.object.Spec.Priorities {
		if id, target := strconv.Itoa(i), rule.MinimumCapacity.Nodes(); target > 0 {
			floors = append(floors, e.judgeFloor(Floor{Priority: &i, Target: target}, ready[id], ready[NotStamped], conditions[id]))
		}
	}
	return floors
}

// judgeFloor goes by the nodes, and by GKE's condition where they leave doubt.
// Unstamped nodes may turn out to be the rule's.
func (e *explainer) judgeFloor(f Floor, ready, unstamped int, conditions cluster.Conditions) Floor {
	f.Status = FloorUnknown
	if done, ok := conditions.Find("MinCapacityProvisioned", "True"); ok {
		f.Status, f.Reason = Met, done.Reason
	} else if short, ok := conditions.Find("MinCapacityProvisioned", "False"); ok {
		f.Status, f.Reason = Unmet, short.Reason
	}
	if failed, ok := conditions.Find("MinCapacityProvisioning", "False"); ok && failed.Reason == "ProvisioningFailed" {
		f.Status, f.Reason = Unmet, failed.Reason
	}
	if !e.Has(cluster.Nodes) {
		return f
	}
	f.Ready = &ready
	if ready >= f.Target {
		f.Status = Met
	} else if ready+unstamped < f.Target {
		f.Status = Unmet
	}
	return f
}
