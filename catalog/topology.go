package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"
)

// TPU is what a TPU model has beyond a GPU.
type TPU struct {
	// Label is the value of GKE's gke-tpu-accelerator node label.
	Label string `json:"label"`
	// VMFamily names the model in reservations and calendar mode, and Version
	// does so for gcloud.
	VMFamily          string   `json:"vmFamily"`
	Version           string   `json:"version"`
	NamedUnitsPerChip int      `json:"namedUnitsPerChip"`
	Topologies        []string `json:"topologies"`
	// LargestCube bounds the slices above 64 chips, whose sides are ascending
	// multiples of four.
	LargestCube string `json:"largestCube"`
}

// singleHostTopologies gives the topology of a machine that is a slice by itself.
var singleHostTopologies = map[int]string{1: "1x1", 8: "2x4"}

// AllTopologies lists the slices of the model's four-chip machine, smallest
// first. Of two with the same size, the one nearer a cube comes first.
func (t TPU) AllTopologies() []string {
	all := slices.Clone(t.Topologies)
	if limit := sides(t.LargestCube); len(limit) == 3 {
		for z := 8; z <= limit[2]; z += 4 {
			for y := 4; y <= min(z, limit[1]); y += 4 {
				for x := 4; x <= min(y, limit[0]); x += 4 {
					all = append(all, fmt.Sprintf("%dx%dx%d", x, y, z))
				}
			}
		}
	}
	slices.SortStableFunc(all, func(a, b string) int { return cmp.Compare(Chips(a), Chips(b)) })
	return all
}

// Chips returns the number of chips in a topology such as "4x8", or 0 if the
// text is not one.
func Chips(topology string) int {
	lengths := sides(topology)
	if len(lengths) < 2 || len(lengths) > 3 {
		return 0
	}
	return lo.Product(lengths)
}

func sides(topology string) []int {
	var lengths []int
	for side := range strings.SplitSeq(topology, "x") {
		length, err := strconv.ParseUint(side, 10, 8)
		if err != nil {
			return nil
		}
		lengths = append(lengths, int(length))
	}
	return lengths
}

// Topologies lists the slices that can be built from the machine.
func (m Machine) Topologies() []string {
	if topology, ok := singleHostTopologies[m.AcceleratorsPerNode]; ok {
		return []string{topology}
	}
	return m.Accelerator().TPU.AllTopologies()
}
