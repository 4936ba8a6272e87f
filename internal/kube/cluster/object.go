package cluster

import (
	"cmp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/kube/workload"
)

// Meta is an object's metadata.
type Meta struct {
	Ref
	UID         string            `json:"uid,omitzero"`
	Generation  int64             `json:"generation,omitzero"`
	Created     time.Time         `json:"creationTimestamp,omitzero"`
	Deleted     time.Time         `json:"deletionTimestamp,omitzero"`
	Labels      map[string]string `json:"labels,omitzero"`
	Annotations struct {
		PriorityIndex     string `json:"ccc_priority_index,omitzero"`
		SafeToEvict       string `json:"cluster-autoscaler.kubernetes.io/safe-to-evict,omitzero"`
		ScaleDownDisabled string `json:"cluster-autoscaler.kubernetes.io/scale-down-disabled,omitzero"`
		Request           string `json:"autoscaling.x-k8s.io/consume-provisioning-request,omitzero"`
		PairID            string `json:"obtain/pair-id,omitzero"`
		BetaRequest       string `json:"cluster-autoscaler.kubernetes.io/consume-provisioning-request,omitzero"`
	} `json:"annotations,omitzero"`
	Owners []Owner `json:"ownerReferences,omitzero"`
}

// Owner is the controller of a pod.
type Owner struct {
	Kind string `json:"kind,omitzero"`
	Name string `json:"name,omitzero"`
	UID  string `json:"uid,omitzero"`
}

// Condition is one entry of an object's conditions.
type Condition struct {
	Type               string    `json:"type,omitzero"`
	Status             string    `json:"status,omitzero"`
	Reason             string    `json:"reason,omitzero"`
	Message            string    `json:"message,omitzero"`
	Since              time.Time `json:"lastTransitionTime,omitzero"`
	ObservedGeneration int64     `json:"observedGeneration,omitzero"`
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
	Spec   computeclass.Spec `json:"spec,omitzero"`
	Status ClassStatus       `json:"status,omitzero"`
	// SpecJSON is the spec in full, with the fields that Spec lacks.
	SpecJSON []byte `json:"-"`
}

// ClassStatus is what GKE's autoscaler reports of a class.
type ClassStatus struct {
	Conditions Conditions       `json:"conditions,omitzero"`
	Priorities []PriorityStatus `json:"priorityStatuses,omitzero"`
}

// PriorityStatus is the status of one rule. Identifier is its position in the
// list, one past the end for the fallback of ScaleUpAnyway, or that word.
type PriorityStatus struct {
	Identifier string          `json:"identifier,omitzero"`
	Conditions Conditions      `json:"conditions,omitzero"`
	Resources  []ResourceInfo  `json:"resourceInfo,omitzero"`
	History    *ScalingHistory `json:"scalingEventsHistory,omitzero"`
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
	Meta `json:"metadata"`
	Spec struct {
		Taints []corev1.Taint `json:"taints,omitzero"`
	} `json:"spec,omitzero"`
	Status struct {
		Allocatable quantities `json:"allocatable,omitzero"`
		Conditions  Conditions `json:"conditions,omitzero"`
	} `json:"status,omitzero"`
}

// Class names the node's ComputeClass, if it has one.
func (n *Node) Class() string { return n.Labels[computeclass.Label] }

// Zone returns the node's zone.
func (n *Node) Zone() string {
	return cmp.Or(n.Labels[corev1.LabelTopologyZone], n.Labels[corev1.LabelFailureDomainBetaZone])
}

// Allocatable returns what the node offers to pods.
func (n *Node) Allocatable() Amounts { return n.Status.Allocatable.amounts() }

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

// The reasons of the events that are kept as Warnings.
const (
	FailedScheduling       = "FailedScheduling"
	FailedCreate           = "FailedCreate"
	FailedMount            = "FailedMount"
	FailedAttachVolume     = "FailedAttachVolume"
	FailedCreatePodSandBox = "FailedCreatePodSandBox"
	AdmissionCheckRejected = "AdmissionCheckRejected"
	ProvisioningFailed     = "ProvisioningFailed"
)

// Event is an event in the form of either API group: core, or events.k8s.io.
type Event struct {
	Meta   `json:"metadata"`
	Reason string `json:"reason,omitzero"`

	Involved      Subject   `json:"involvedObject,omitzero"`
	Message       string    `json:"message,omitzero"`
	LastTimestamp time.Time `json:"lastTimestamp,omitzero"`

	Regarding      Subject   `json:"regarding,omitzero"`
	Note           string    `json:"note,omitzero"`
	DeprecatedLast time.Time `json:"deprecatedLastTimestamp,omitzero"`

	EventTime time.Time `json:"eventTime,omitzero"`
	Series    struct {
		LastObserved time.Time `json:"lastObservedTime,omitzero"`
	} `json:"series,omitzero"`
}

// Subject is the object that an event is about.
type Subject struct {
	Ref
	Kind string `json:"kind,omitzero"`
	UID  string `json:"uid,omitzero"`
}

// Subject returns the object that the event is about.
func (e *Event) Subject() Subject { return cmp.Or(e.Involved, e.Regarding) }

// About names the event's subject. An event that gives no kind is taken to be about a pod.
func (e *Event) About() Key {
	subject := e.Subject()
	return Key{cmp.Or(subject.Kind, workload.Pod), Ref{cmp.Or(subject.Namespace, e.Namespace), subject.Name}}
}

// Text returns the event's message, with plain spaces for those that a chat or an editor put in.
func (e *Event) Text() string { return strings.Join(strings.Fields(e.Message+e.Note), " ") }

// Time returns when the event last happened.
func (e *Event) Time() time.Time {
	return slices.MaxFunc([]time.Time{e.Created, e.EventTime, e.LastTimestamp, e.DeprecatedLast, e.Series.LastObserved}, time.Time.Compare).UTC()
}

// Budget is a PodDisruptionBudget.
type Budget struct {
	Meta `json:"metadata"`
	Spec struct {
		Selector *metav1.LabelSelector `json:"selector,omitzero"`
	} `json:"spec,omitzero"`
	Status struct {
		DisruptionsAllowed *int `json:"disruptionsAllowed,omitzero"`
	} `json:"status,omitzero"`
}

// Metrics is one sample of what a node, or each container of a pod, uses.
type Metrics struct {
	Meta       `json:"metadata"`
	Timestamp  time.Time  `json:"timestamp,omitzero"`
	Usage      quantities `json:"usage,omitzero"`
	Containers []struct {
		Usage quantities `json:"usage,omitzero"`
	} `json:"containers,omitzero"`
}

// Used returns the sample's total.
func (m *Metrics) Used() Amounts {
	used := m.Usage.amounts()
	for _, container := range m.Containers {
		used = used.Plus(container.Usage.amounts())
	}
	return used
}
