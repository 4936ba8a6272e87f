package cluster

import (
	"cmp"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/obtain/internal/computeclass"
)

// Well-known node labels.
const (
	ZoneLabel        = "topology.kubernetes.io/zone"
	MachineTypeLabel = "node.kubernetes.io/instance-type"
	NodePoolLabel    = "cloud.google.com/gke-nodepool"
)

// Meta is an object's metadata.
type Meta struct {
	Ref
	UID         string            `json:"uid"`
	Generation  int64             `json:"generation"`
	Created     time.Time         `json:"creationTimestamp"`
	Deleted     time.Time         `json:"deletionTimestamp"`
	Labels      map[string]string `json:"labels"`
	Annotations struct {
		PriorityIndex     string `json:"ccc_priority_index"`
		SafeToEvict       string `json:"cluster-autoscaler.kubernetes.io/safe-to-evict"`
		ScaleDownDisabled string `json:"cluster-autoscaler.kubernetes.io/scale-down-disabled"`
	} `json:"annotations"`
	Owners []Owner `json:"ownerReferences"`
}

// Owner is the controller of a pod.
type Owner struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
}

// Condition is one entry of an object's conditions.
type Condition struct {
	Type               string    `json:"type"`
	Status             string    `json:"status"`
	Reason             string    `json:"reason"`
	Message            string    `json:"message"`
	Since              time.Time `json:"lastTransitionTime"`
	ObservedGeneration int64     `json:"observedGeneration"`
}

// Is reports whether the condition has a status, in any letter case.
func (c Condition) Is(status string) bool {
	return strings.EqualFold(strings.TrimSpace(c.Status), status)
}

// Conditions is an object's conditions.
type Conditions []Condition

// Find returns the first condition with this type and status.
func (cs Conditions) Find(kind, status string) (Condition, bool) {
	i := slices.IndexFunc(cs, func(c Condition) bool { return strings.EqualFold(c.Type, kind) && c.Is(status) })
	if i < 0 {
		return Condition{}, false
	}
	return cs[i], true
}

// Class is a ComputeClass with its status.
type Class struct {
	Meta   `json:"metadata"`
	Spec   computeclass.Spec `json:"spec"`
	Status ClassStatus       `json:"status"`
	// SpecJSON is the spec in full, with the fields that Spec lacks.
	SpecJSON []byte `json:"-"`
}

// ClassStatus is what GKE's autoscaler reports of a class.
type ClassStatus struct {
	Conditions Conditions       `json:"conditions"`
	Priorities []PriorityStatus `json:"priorityStatuses"`
}

// PriorityStatus is the status of one rule. Identifier is its position in the
// list, one past the end for the fallback of ScaleUpAnyway, or that word.
type PriorityStatus struct {
	Identifier string          `json:"identifier"`
	Conditions Conditions      `json:"conditions"`
	Resources  []ResourceInfo  `json:"resourceInfo"`
	History    *ScalingHistory `json:"scalingEventsHistory"`
}

// ResourceInfo is how much of a resource a rule's nodes have, and will have
// once scaling is done.
type ResourceInfo struct {
	Name        string    `json:"name"`
	Unit        string    `json:"unit,omitempty"`
	Current     *int      `json:"currentCount,omitempty"`
	Target      *int      `json:"targetCount,omitempty"`
	Utilization *int      `json:"currentUtilizationPercentage,omitempty"`
	MeasuredAt  time.Time `json:"measuredAt,omitzero"`
}

// ScalingHistory counts the nodes that a rule has gained and lost. GKE's
// published autoscaler never raises Migrated, so its zero proves nothing.
type ScalingHistory struct {
	Provisioned   int       `json:"provisionedNodesCount"`
	Consolidated  int       `json:"consolidatedNodesCount"`
	Migrated      int       `json:"migratedNodesCount"`
	MeasuredSince time.Time `json:"measuredSince,omitzero"`
}

// Node is a node.
type Node struct {
	Meta   `json:"metadata"`
	Status struct {
		Allocatable quantities `json:"allocatable"`
		Conditions  Conditions `json:"conditions"`
	} `json:"status"`
}

// Class names the node's ComputeClass, if it has one.
func (n *Node) Class() string { return n.Labels[computeclass.Label] }

// Zone returns the node's zone.
func (n *Node) Zone() string {
	return cmp.Or(n.Labels[ZoneLabel], n.Labels["failure-domain.beta.kubernetes.io/zone"])
}

// Ready reports whether the node can run pods and is not being deleted.
func (n *Node) Ready() bool {
	_, ready := n.Status.Conditions.Find("Ready", "True")
	return ready && n.Deleted.IsZero()
}

// The reasons of the autoscaler's events about a pod.
const (
	TriggeredScaleUp  = "TriggeredScaleUp"
	FailedScaleUp     = "FailedScaleUp"
	NotTriggerScaleUp = "NotTriggerScaleUp"
)

// Event is an event in the form of either API group: core, or events.k8s.io.
type Event struct {
	Meta   `json:"metadata"`
	Reason string `json:"reason"`

	Involved      Subject   `json:"involvedObject"`
	Message       string    `json:"message"`
	LastTimestamp time.Time `json:"lastTimestamp"`

	Regarding      Subject   `json:"regarding"`
	Note           string    `json:"note"`
	DeprecatedLast time.Time `json:"deprecatedLastTimestamp"`

	EventTime time.Time `json:"eventTime"`
	Series    struct {
		LastObserved time.Time `json:"lastObservedTime"`
	} `json:"series"`
}

// Subject is the object that an event is about.
type Subject struct {
	Ref
	Kind string `json:"kind"`
	UID  string `json:"uid"`
}

// Subject returns the object that the event is about.
func (e *Event) Subject() Subject { return cmp.Or(e.Involved, e.Regarding) }

// Text returns the event's message.
func (e *Event) Text() string { return e.Message + e.Note }

// Time returns when the event last happened.
func (e *Event) Time() time.Time {
	return slices.MaxFunc([]time.Time{e.Created, e.EventTime, e.LastTimestamp, e.DeprecatedLast, e.Series.LastObserved}, time.Time.Compare).UTC()
}

// Budget is a PodDisruptionBudget.
type Budget struct {
	Meta `json:"metadata"`
	Spec struct {
		Selector *metav1.LabelSelector `json:"selector"`
	} `json:"spec"`
	Status struct {
		DisruptionsAllowed *int `json:"disruptionsAllowed"`
	} `json:"status"`
}

// Metrics is one sample of what a node, or each container of a pod, uses.
type Metrics struct {
	Meta       `json:"metadata"`
	Timestamp  time.Time  `json:"timestamp"`
	Usage      quantities `json:"usage"`
	Containers []struct {
		Usage quantities `json:"usage"`
	} `json:"containers"`
}

// Used returns the sample's total.
func (m *Metrics) Used() Amounts {
	used := m.Usage.amounts()
	for _, container := range m.Containers {
		used = used.Plus(container.Usage.amounts())
	}
	return used
}
