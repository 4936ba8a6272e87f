package explain

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/kube/cluster"
)

// maxShapes is how many shapes are asked about for one class.
const maxShapes = 6

// RemedyOptions say where to look for capacity, and on what terms.
type RemedyOptions struct {
	// Locations are the cluster's zones, or its region. Left out, they are the
	// zones that its nodes, the class and its failures name.
	Locations []string `json:"locations,omitempty"`
	// Nodes is how many nodes of the failed rule are wanted. Left out, it is
	// what the waiting pods and unmet floors need, and at least one.
	Nodes int `json:"nodes,omitempty"`
	// Interruptible allows a Spot rule in a class that has none.
	Interruptible bool `json:"interruptible,omitempty"`
}

// Search is the question to put to Google for one class. Give it each answer
// with Add, then call Propose.
type Search struct {
	RemedyOptions
	// Shapes are those of the failed rules, then their neighbours, nearest
	// first. There are none when the class's Remedy already says why.
	Shapes []catalog.Shape
	// Remedy is what it fills in.
	Remedy *Remedy

	class      *Class
	project    string
	candidates []candidate
}

// candidate is a shape that could stand in for a failed rule.
type candidate struct {
	shape catalog.Shape
	// rule failed, on the base machine.
	rule int
	base catalog.Machine
	pods []podGroup
	// distance is 0 for the base itself.
	distance int
}

// podGroup is some pods that ask the same of a node.
type podGroup struct {
	*cluster.Pod
	waiting int
}

// Search starts the remedy of a class, whose cluster is in the project. It
// returns nil for one that has no rule backed off.
func (c *Class) Search(project string, options RemedyOptions) *Search {
	failed := slices.DeleteFunc(c.byRank(), func(rule Priority) bool {
		return !rule.State.backedOff() && (rule.State != RuleUnknown || c.State != StockedOut && (!c.zonesLeft || c.rulesIn(Constrained) > 0))
	})
	if len(failed) == 0 {
		return nil
	}
	pods := c.groupPods()
	s := &Search{RemedyOptions: options, class: c, project: project}
	if s.Locations == nil {
		s.Locations = c.zones(pods)
	}
	c.Remedy = &Remedy{Locations: slices.Concat([]string{}, s.Locations), Options: []Option{}}
	s.Remedy = c.Remedy
	for _, rule := range first(failed, maxShapes) {
		s.addCandidates(rule.Index, pods)
	}
	slices.SortStableFunc(s.candidates, func(a, b candidate) int { return a.distance - b.distance })
	for _, candidate := range s.candidates {
		if len(s.Shapes) < maxShapes && !slices.ContainsFunc(s.Shapes, func(other catalog.Shape) bool { return sameMachine(other.Machine, candidate.shape.Machine) }) {
			s.Shapes = append(s.Shapes, candidate.shape)
		}
	}
	switch {
	case len(s.Locations) == 0:
		s.Shapes, c.Remedy.Summary = nil, "Nothing was probed, since no zone of the cluster is known. Give its zones with --location."
	case s.Shapes == nil:
		c.Remedy.Summary = "Nothing was probed: no machine that was asked for is in the catalog and holds the pods."
	}
	return s
}

func sameMachine(a, b catalog.Machine) bool {
	return a.MachineType == b.MachineType && a.AcceleratorType == b.AcceleratorType && a.AcceleratorsPerNode == b.AcceleratorsPerNode
}

func hasMachine(machines []catalog.Machine, wanted catalog.Machine) bool {
	return slices.ContainsFunc(machines, func(m catalog.Machine) bool { return sameMachine(m, wanted) })
}

// groupPods groups the waiting pods or, when there are none, the running ones.
func (c *Class) groupPods() (groups []podGroup) {
	at := map[string]int{}
	pods := c.waiting
	if len(pods) == 0 {
		pods = c.running
	}
	for _, pod := range pods {
		if pod.StaysWithNode() {
			continue
		}
		key := fmt.Sprint(pod.Requests(), pod.Spec.NodeSelector, pod.Spec.Affinity, pod.HasDisks())
		if _, seen := at[key]; !seen {
			at[key], groups = len(groups), append(groups, podGroup{Pod: pod})
		}
		if pod.Waiting() {
			groups[at[key]].waiting++
		}
	}
	return groups
}

// zones lists those in which the cluster is known to run and the pods may.
// Where the class has default zones, it is kept to the zones that it names.
func (c *Class) zones(pods []podGroup) []string {
	spec := c.object.Spec
	seen := slices.Clone(c.clusterZones)
	for _, failure := range c.Failures {
		seen = append(seen, failure.Zones...)
	}
	seen = slices.DeleteFunc(seen, func(zone string) bool { return !catalog.IsZone(zone) })
	zones := slices.Clone(spec.Zones(computeclass.Priority{}))
	if len(zones) == 0 {
		zones = slices.Clone(seen)
	}
	for i, rule := range spec.Priorities {
		if c.Priorities[i].State != RuleMisconfigured {
			zones = append(zones, spec.Zones(rule)...)
		}
	}
	if len(seen) > 0 {
		zones = catalog.ZonesIn(catalog.RegionOf(slices.Min(seen)), zones)
	}
	slices.Sort(zones)
	return slices.DeleteFunc(slices.Compact(zones), func(zone string) bool {
		return !catalog.IsZone(zone) || len(pods) > 0 && !slices.ContainsFunc(pods, func(p podGroup) bool { return acceptsZone(p, zone) })
	})
}

func acceptsZone(pod podGroup, zone string) bool {
	return pod.Choice().Accepts(map[string]string{corev1.LabelTopologyZone: zone})
}

func (s *Search) addCandidates(index int, all []podGroup) {
	rule := s.class.object.Spec.Priorities[index]
	options := s.class.machinesOf(index)
	pods := slices.DeleteFunc(slices.Clone(all), func(p podGroup) bool { return !fitsAny(p.Pod, options, rule.Path()) })
	holds := func(m catalog.Machine) bool { return holdsAll(pods, m, rule.Path()) }
	options = slices.DeleteFunc(options, func(m catalog.Machine) bool { return !holds(m) })
	if len(options) == 0 || len(pods) == 0 && len(all) > 0 {
		return
	}
	// A family stands for the size that it has been giving, or else for a middling one.
	const middlingVCPUs = 8
	base := options[max(0, slices.IndexFunc(options, func(m catalog.Machine) bool {
		return m.VCPUsPerNode >= middlingVCPUs && !strings.Contains(m.MachineType, "highcpu")
	}))]
	for _, node := range s.class.Nodes {
		if i := slices.IndexFunc(options, func(m catalog.Machine) bool { return m.MachineType == node.MachineType }); i >= 0 && node.Attribution == strconv.Itoa(index) {
			base = options[i]
		}
	}
	near := []catalog.Machine{base}
	if config := s.class.object.Spec.NodePoolConfig; config == nil || config.ConfidentialNodeType == "" {
		near = append(near, neighbours(base, pods, holds)...)
	}
	for distance, m := range near {
		if shape, ok := rule.ShapeOf(m, s.nodesNeeded(index, base, m, pods)); ok {
			s.candidates = append(s.candidates, candidate{shape, index, base, pods, distance})
		}
	}
}

// machinesOf lists what a rule makes. For node pools, only their nodes tell.
func (c *Class) machinesOf(index int) []catalog.Machine {
	rule := c.object.Spec.Priorities[index]
	if len(rule.NodePools) == 0 {
		return machines(rule)
	}
	for _, node := range c.Nodes {
		if m, ok := catalog.LookupMachine(node.MachineType); ok && node.Attribution == strconv.Itoa(index) {
			return []catalog.Machine{m}
		}
	}
	return nil
}

func holdsAll(pods []podGroup, m catalog.Machine, path catalog.Path) bool {
	return !slices.ContainsFunc(pods, func(p podGroup) bool { return perNode(p.Pod, m, path) == 0 })
}

// neighbours lists machines that could do the base's work, nearest first. A
// TPU has none: a pod names its generation and topology. Where the pods are
// not known, none is smaller than the base.
func neighbours(base catalog.Machine, pods []podGroup, holds func(catalog.Machine) bool) (near []catalog.Machine) {
	var sets [][]catalog.Machine
	var floor catalog.Floor
	switch accelerator := base.Accelerator(); {
	case base.IsTPU():
	case base.IsGPU():
		if len(pods) == 0 {
			floor.Accelerators = base.AcceleratorsPerNode
		}
		for _, name := range slices.Concat([]string{accelerator.Type}, accelerator.Nearest, accelerator.Smaller) {
			other, _ := catalog.LookupAccelerator(name)
			sets = append(sets, other.Sizes())
		}
	default:
		floor.VCPUs = base.VCPUsPerNode
		if len(pods) > 0 {
			floor.VCPUs = min(floor.VCPUs, catalog.LargeNodeVCPUs)
		}
		// Families differ a little in memory for the same size.
		floor.MemoryGB = base.MemoryGBPerNode * floor.VCPUs / base.VCPUsPerNode * 9 / 10
		for _, name := range slices.Concat([]string{base.MachineFamily}, base.Family().Fallbacks) {
			family, _ := catalog.LookupFamily(name)
			sets = append(sets, family.Machines())
		}
	}
	hasDisks := slices.ContainsFunc(pods, podGroup.HasDisks)
	for _, set := range sets {
		set = slices.DeleteFunc(set, func(m catalog.Machine) bool { return !floor.Holds(m) || !holds(m) || !canReplace(m, base, hasDisks) })
		if len(set) == 0 {
			continue
		}
		smallest := slices.MinFunc(set, computeclass.BySize)
		if !sameMachine(base, smallest) && !hasMachine(near, smallest) {
			near = append(near, smallest)
		}
	}
	return near
}

// canReplace reports whether a machine keeps what pods on the base may rely on:
// its architecture, its Local SSD, and the disks that it attaches.
func canReplace(m, base catalog.Machine, hasDisks bool) bool {
	losesDisk := func(disk string) bool { return hasDisks && base.Attaches(disk) && !m.Attaches(disk) }
	return m.Family().Arm == base.Family().Arm && strings.HasSuffix(m.MachineType, "lssd") == strings.HasSuffix(base.MachineType, "lssd") &&
		!losesDisk("pd-balanced") && !losesDisk("hyperdisk-balanced")
}

// nodesNeeded counts the nodes of a machine that would make up for a rule.
func (s *Search) nodesNeeded(index int, base, m catalog.Machine, pods []podGroup) int {
	ofBase := max(1, s.Nodes)
	var forPods float64
	if s.Nodes == 0 {
		for _, floor := range s.class.Floors {
			if floor.Status == Unmet && floor.Ready != nil && (floor.Priority == nil || *floor.Priority == index) {
				ofBase = max(ofBase, min(floor.Target-*floor.Ready, catalog.MaxNodes))
			}
		}
		for _, p := range pods {
			forPods += float64(p.waiting) / float64(perNode(p.Pod, m, s.class.object.Spec.Priorities[index].Path()))
		}
	}
	if forPods > 0 && ofBase == 1 {
		ofBase = 0 // The waiting pods alone set the size.
	}
	needed := max(forPods, float64(ofBase*base.UnitsPerNode())/float64(m.UnitsPerNode()))
	return min(int(math.Ceil(needed)), catalog.MaxNodes)
}
