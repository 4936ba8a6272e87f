package lint

import (
	"cmp"
	"slices"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/kube/kubefile"
)

// Demand is what the rest of the input asks of a class. It is summed up once,
// so that a rule's time does not grow with the number of workloads.
type Demand struct {
	Workloads []*Workload
	// Floor is the least node that holds any one of the pods.
	Floor catalog.Floor

	// largest has the workloads that ask for the most CPU, memory and accelerators.
	largest []*Workload
	// volumes has one volume of each kind.
	volumes []volume
	// The first workload that is kept off Arm nodes by their taint, and the
	// first that may land on either architecture.
	intolerant, unpinned *Workload
	// placed has a workload for each placement among those that name the class.
	placed     []*Workload
	placements map[string]bool
	// hasPools is set when the input has a node or a node pool of the class.
	hasPools bool
	// nodes remembers how many of each machine the workloads fill.
	nodes map[machineKey]int
}

// Labels that give a namespace's pods a class when they select none.
var defaultClassLabels = []string{"cloud.google.com/default-compute-class", "cloud.google.com/default-compute-class-non-daemonset"}

func (r *Review) gatherDemand() {
	demands := map[string]*Demand{}
	for _, c := range r.Classes {
		if demands[c.Name] == nil {
			demands[c.Name] = &Demand{nodes: map[machineKey]int{}, placements: map[string]bool{}, hasPools: slices.Contains(r.options.ClassesWithNodes, c.Name)}
		}
		c.Demand = demands[c.Name]
	}
	delete(demands, "") // Or a class with no name would own every object that names no class.
	defaults := map[string]string{}
	for _, o := range r.in.Objects {
		if d := demands[poolClass(o)]; d != nil {
			d.hasPools = true
		}
		if o.Kind == "Namespace" {
			labels := o.Get("metadata", "labels")
			defaults[o.Name] = cmp.Or(labels.Get(defaultClassLabels[0]).Text(), labels.Get(defaultClassLabels[1]).Text())
		}
	}
	storage := readStorage(r.in.Objects, r.options.GKEVersion)
	for _, o := range r.in.Objects {
		for _, w := range workloadsOf(o, storage) {
			names := w.classes
			if names == nil {
				// The class named "default" is the cluster's.
				names = []string{cmp.Or(defaults[namespaceOf(o)], "default")}
			}
			for _, name := range names {
				if d := demands[name]; d != nil {
					d.add(w)
				}
			}
		}
	}
	// Claims given beside a single class, with no workloads, are probably meant for it.
	if len(r.Classes) == 1 && len(r.Classes[0].Demand.Workloads) == 0 {
		r.Classes[0].Demand.addVolumes(storage.unclaimed())
	}
}

// poolClass returns the class of a Node, or of Config Connector's node pool.
func poolClass(o kubefile.Object) string {
	switch o.Kind {
	case "Node":
		return o.Get("metadata", "labels", computeclass.Label).Text()
	case "ContainerNodePool":
		return o.Get("spec", "nodeConfig", "labels", computeclass.Label).Text()
	}
	return ""
}

func namespaceOf(o kubefile.Object) string { return cmp.Or(o.Namespace, "default") }

// maxPlacements bounds the different placements that are judged for a class.
const maxPlacements = 100

func (d *Demand) add(w *Workload) {
	d.Workloads = append(d.Workloads, w)
	if d.largest == nil {
		d.largest = []*Workload{w, w, w}
	}
	if w.floor.VCPUs > d.Floor.VCPUs {
		d.Floor.VCPUs, d.largest[0] = w.floor.VCPUs, w
	}
	if w.floor.MemoryGB > d.Floor.MemoryGB {
		d.Floor.MemoryGB, d.largest[1] = w.floor.MemoryGB, w
	}
	if w.floor.Accelerators > d.Floor.Accelerators {
		d.Floor.Accelerators, d.largest[2] = w.floor.Accelerators, w
	}
	d.addVolumes(w.volumes)
	if w.classes != nil && len(d.placed) < maxPlacements {
		if key := w.key(); !d.placements[key] {
			d.placements[key] = true
			d.placed = append(d.placed, w)
		}
	}
	if len(w.architectures) != 1 && !w.tolerates(armTaint) {
		d.intolerant = cmp.Or(d.intolerant, w)
	}
	if w.architectures == nil {
		d.unpinned = cmp.Or(d.unpinned, w)
	}
}

// addVolumes keeps one volume of each kind, and prefers one that is in no doubt.
func (d *Demand) addVolumes(volumes []volume) {
	for _, v := range volumes {
		i := slices.IndexFunc(d.volumes, func(known volume) bool { return known.disk == v.disk })
		if i < 0 {
			d.volumes = append(d.volumes, v)
		} else if d.volumes[i].doubt != "" && v.doubt == "" {
			d.volumes[i] = v
		}
	}
}
