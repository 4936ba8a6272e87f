package catalog

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"
)

// Shape is an amount of hardware: some nodes of one machine.
type Shape struct {
	Machine
	Nodes            int `json:"nodes"`
	AcceleratorCount int `json:"acceleratorCount,omitempty"`
	// Topology is that of each TPU slice, and Slices is how many there are.
	Topology string `json:"topology,omitempty"`
	Slices   int    `json:"slices,omitempty"`
}

// NewShape returns some nodes of a GPU or CPU machine. TPUs come in slices:
// see Resize.
func NewShape(m Machine, nodes int) Shape {
	return Shape{Machine: m, Nodes: nodes, AcceleratorCount: nodes * m.AcceleratorsPerNode}
}

// Units is the shape's size in its Unit.
func (s Shape) Units() int { return s.Nodes * s.UnitsPerNode() }

// NodesPerSlice is how many nodes must be created together: a whole TPU slice,
// or else one.
func (s Shape) NodesPerSlice() int {
	if s.Slices == 0 {
		return 1
	}
	return s.Nodes / s.Slices
}

// Arithmetic shows how the size follows from the node count.
func (s Shape) Arithmetic() string {
	per := lo.Ternary(s.IsTPU(), "host", "node")
	return fmt.Sprintf("%s × %s per %s = %s", Count(s.Nodes, "nodes"), Count(s.UnitsPerNode(), s.Unit()), per, Count(s.Units(), s.Unit()))
}

// Title names the shape in prose: "32 H100 GPUs", "200 N2 vCPUs".
func (s Shape) Title() string {
	model := cmp.Or(s.Accelerator().Title, strings.ToUpper(s.MachineFamily))
	return Count(s.Units(), model+" "+s.Unit())
}

var pluralEnding = regexp.MustCompile(`(ch|sh|x|ss)es$|s$`)

// Count writes a number with a plural noun, made singular for one.
func Count(n int, plural string) string {
	if n == 1 {
		plural = pluralEnding.ReplaceAllString(plural, "$1")
	}
	return fmt.Sprintf("%d %s", n, plural)
}

// Resize returns the largest shape of the same machine with at most the given
// number of nodes, or false if there is none.
func (s Shape) Resize(nodes int) (Shape, bool) {
	if !s.IsTPU() || s.Topology == "" {
		return NewShape(s.Machine, nodes), nodes > 0
	}
	if count := nodes / s.NodesPerSlice(); count > 0 && s.Slices > 1 {
		return sliced(s.Machine, s.Topology, count), true
	}
	var best Shape
	for _, topology := range s.Topologies() {
		if shape := sliced(s.Machine, topology, 1); shape.Nodes <= nodes && shape.Nodes > best.Nodes {
			best = shape
		}
	}
	return best, best.Nodes > 0
}

func sliced(m Machine, topology string, count int) Shape {
	shape := NewShape(m, count*Chips(topology)/m.AcceleratorsPerNode)
	shape.Topology, shape.Slices = topology, count
	return shape
}

// Want returns the request that resolves to this shape.
func (s Shape) Want() Want {
	want := Want{MachineType: s.MachineType, Nodes: &s.Nodes, Topology: s.Topology}
	if s.Attached() {
		want.Accelerator, want.AcceleratorsPerNode = s.AcceleratorType, &s.AcceleratorsPerNode
	}
	return want
}

// WorkloadType is how calendar mode classes a TPU shape: GKE pairs BATCH
// reservations with multi-host slices, and SERVING ones with single hosts.
func (s Shape) WorkloadType() string {
	if s.NodesPerSlice() > 1 {
		return "BATCH"
	}
	return "SERVING"
}

// BookedWorkloadType is the workload type to name in calendar mode. Google takes
// one only for v5e, and sells SERVING only up to one host's 8 chips.
func (s Shape) BookedWorkloadType() string {
	const mostServing = 8
	switch {
	case s.AcceleratorType != "tpu-v5e":
		return ""
	case s.AcceleratorCount > mostServing:
		return "BATCH"
	}
	return s.WorkloadType()
}

// Neighbours returns the values in sorted that are next below and above n.
func Neighbours(sorted []int, n int) []int {
	i, _ := slices.BinarySearch(sorted, n)
	return sorted[max(i-1, 0):min(i+1, len(sorted))]
}
