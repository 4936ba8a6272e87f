package computeclass

import (
	"cmp"
	"regexp"
	"slices"
	"sync"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
)

// Limits that GKE documents and its schema does not enforce.
const (
	// MaxPriorities is how many rules GKE gets through before the first ones
	// come out of their five-minute backoff and are tried again.
	MaxPriorities = 10
	// MaxPerScore is how many rules may share a priorityScore.
	MaxPerScore = 3
	// MaxConfigurations is how many pairs of machine type and provisioning
	// model GKE's availability advice covers for one class.
	MaxConfigurations = 200
)

// Values of Reservations.Affinity.
const (
	AffinitySpecific      = "Specific"
	AffinityAnyBestEffort = "AnyBestEffort"
	AffinityAnyThenFail   = "AnyThenFail"
	AffinityNone          = "None"
)

// Priority is one rule of a class: a kind of node and a way to buy it.
type Priority struct {
	MachineFamily string   `json:"machineFamily,omitempty"`
	MachineType   string   `json:"machineType,omitempty"`
	PodFamily     string   `json:"podFamily,omitempty"`
	NodePools     []string `json:"nodepools,omitempty"`
	MinCores      int      `json:"minCores,omitempty"`
	MinMemoryGB   int      `json:"minMemoryGb,omitempty"`
	GPU           *GPU     `json:"gpu,omitempty"`
	TPU           *TPU     `json:"tpu,omitempty"`

	// Spot, when left out, creates On-Demand nodes but matches Spot ones too.
	// Write new(false), except on a NodePools rule, which refuses it.
	Spot                         *bool         `json:"spot,omitempty"`
	FlexStart                    *FlexStart    `json:"flexStart,omitempty"`
	Reservations                 *Reservations `json:"reservations,omitempty"`
	MaxRunDurationSeconds        int           `json:"maxRunDurationSeconds,omitempty"`
	CapacityCheckWaitTimeSeconds int           `json:"capacityCheckWaitTimeSeconds,omitempty"`

	Location                  *Location         `json:"location,omitempty"`
	Placement                 *Placement        `json:"placement,omitempty"`
	Storage                   *Storage          `json:"storage,omitempty"`
	MinCPUPlatform            string            `json:"minCpuPlatform,omitempty"`
	MaxPodsPerNode            int               `json:"maxPodsPerNode,omitempty"`
	AcceleratorNetworkProfile string            `json:"acceleratorNetworkProfile,omitempty"`
	NodeLabels                map[string]string `json:"nodeLabels,omitempty"`
	Taints                    []Taint           `json:"taints,omitempty"`
	NodeSystemConfig          map[string]any    `json:"nodeSystemConfig,omitempty"`
	MinimumCapacity           *MinimumCapacity  `json:"minimumCapacity,omitempty"`

	// PriorityScore is 1 to 1000, higher first, on every rule or on none.
	PriorityScore int `json:"priorityScore,omitempty"`
}

// GPU is the GPUs of one node.
type GPU struct {
	Type          string `json:"type,omitempty"`
	Count         int    `json:"count,omitempty"`
	DriverVersion string `json:"driverVersion,omitempty"`
	Topology      string `json:"topology,omitempty"`
}

// TPU is the chips of one node, and the slice that it is part of. Type is the
// value of the gke-tpu-accelerator label.
type TPU struct {
	Type     string `json:"type,omitempty"`
	Count    int    `json:"count,omitempty"`
	Topology string `json:"topology,omitempty"`
}

// FlexStart asks for Flex-Start nodes.
type FlexStart struct {
	Enabled       bool           `json:"enabled"`
	NodeRecycling *NodeRecycling `json:"nodeRecycling,omitempty"`
}

// NodeRecycling replaces a Flex-Start node some time before its run ends.
type NodeRecycling struct {
	LeadTimeSeconds int `json:"leadTimeSeconds"`
}

// Reservations says which reservations a rule consumes.
type Reservations struct {
	Affinity string        `json:"affinity"`
	Specific []Reservation `json:"specific,omitempty"`
}

// Reservation names one reservation. Project is its owner, when it is shared.
type Reservation struct {
	Name    string   `json:"name"`
	Project string   `json:"project,omitempty"`
	Zones   []string `json:"zones,omitempty"`
}

// Location limits where nodes go. LocationPolicy is "ANY" or "BALANCED".
type Location struct {
	Zones          []string `json:"zones,omitempty"`
	ZoneTypes      []string `json:"zoneTypes,omitempty"`
	LocationPolicy string   `json:"locationPolicy,omitempty"`
}

// Placement names a placement or workload policy.
type Placement struct {
	PolicyName string `json:"policyName"`
}

// Storage is a node's own disks. BootDiskSize is in GB.
type Storage struct {
	BootDiskType  string `json:"bootDiskType,omitempty"`
	BootDiskSize  int    `json:"bootDiskSize,omitempty"`
	LocalSSDCount int    `json:"localSSDCount,omitempty"`
}

// Taint is a taint on the nodes. See IsTaintValue.
type Taint struct {
	Key    string `json:"key"`
	Value  string `json:"value,omitempty"`
	Effect string `json:"effect"`
}

// TaintEffects are the values of Taint.Effect.
var TaintEffects = []string{"NoSchedule", "PreferNoSchedule", "NoExecute"}

var taintValue = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([a-z0-9][\w.-]{1,61})?[[:alnum:]]$`)
})

// IsTaintValue reports whether a class may give a taint this value. The schema
// is stricter than Kubernetes: it refuses an empty value, one of two
// characters, and a longer one that starts with a capital.
func IsTaintValue(value string) bool { return taintValue().MatchString(value) }

// IsSpot reports whether the rule creates Spot nodes.
func (p Priority) IsSpot() bool { return p.Spot != nil && *p.Spot }

// IsFlexStart reports whether the rule creates Flex-Start nodes.
func (p Priority) IsFlexStart() bool { return p.FlexStart != nil && p.FlexStart.Enabled }

// Affinity returns the rule's reservation affinity, or "" when it has none.
func (p Priority) Affinity() string { return lo.FromPtr(p.Reservations).Affinity }

// UsesReservations reports whether the rule draws on any, by name or not.
func (p Priority) UsesReservations() bool { return p.Affinity() != "" && p.Affinity() != AffinityNone }

// Path is how the rule buys its nodes. AnyBestEffort is On-Demand, since that
// is what it falls back to. A NodePools rule has no path: the pools decide.
func (p Priority) Path() catalog.Path {
	switch {
	case len(p.NodePools) > 0:
		return ""
	case p.IsSpot():
		return catalog.Spot
	case p.IsFlexStart():
		return catalog.FlexStart
	case p.Affinity() == AffinitySpecific || p.Affinity() == AffinityAnyThenFail:
		return catalog.Reservation
	}
	return catalog.OnDemand
}

// Zones returns the zones that a rule of the class is limited to, or nil when
// it may use any zone of the cluster. The default location is merged in field
// by field, so a rule that sets only a policy keeps the default zones.
func (s Spec) Zones(p Priority) []string {
	if p.Affinity() == AffinitySpecific {
		zones := lo.FlatMap(p.Reservations.Specific, func(r Reservation, _ int) []string { return r.Zones })
		if len(zones) > 0 {
			slices.Sort(zones)
			return slices.Compact(zones)
		}
	}
	if zones := lo.FromPtr(p.Location).Zones; len(zones) > 0 {
		return zones
	}
	return lo.FromPtr(lo.FromPtr(s.PriorityDefaults).Location).Zones
}

// Order returns the indexes of the rules, most preferred first: by score where
// there are scores, and otherwise as listed.
func (s Spec) Order() []int {
	order := lo.Range(len(s.Priorities))
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Compare(s.Priorities[b].PriorityScore, s.Priorities[a].PriorityScore)
	})
	return order
}
