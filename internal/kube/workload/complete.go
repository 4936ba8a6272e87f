package workload

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/obtain/catalog"
)

// Complete fills in what a request's shape leaves out, and lists what it had
// to assume. A name or a count in the request replaces the workload's as a
// whole. Faults are left for catalog.Resolve to name.
func (w *Workload) Complete(given catalog.Want, floor catalog.Floor) (catalog.Want, []string) {
	want, pod := given, w.largest()
	named := given.Accelerator != "" || given.MachineType != "" || given.MachineFamily != ""
	counted := given.Nodes != nil || given.Accelerators != nil || given.VCPUs != nil
	if !named {
		want.Accelerator, want.MachineType, want.MachineFamily = w.selected.Accelerator, w.selected.MachineType, w.selected.MachineFamily
	}
	if pod.Resource == TPU && !named && want.MachineType == "" {
		want.AcceleratorsPerNode = cmp.Or(want.AcceleratorsPerNode, &pod.Accelerators)
	}
	total := w.Pods() * pod.Accelerators
	if slice := catalog.Chips(w.selected.Topology); counted && !named && slice > 0 && total > slice {
		want.Topology = cmp.Or(want.Topology, w.selected.Topology) // Several slices stay slices.
	}
	if counted || isSizedTPU(want.Accelerator) {
		return want, nil
	}

	machines := w.candidates(want, floor)
	switch {
	case pod.Resource == TPU && (len(machines) == 0 || machines[0].IsTPU()):
		return w.onTPUs(want, pod, machines), nil
	case len(machines) == 0 && total > 0:
		want.Accelerators = &total
		return want, nil
	case len(machines) == 0 || machines[0].IsTPU():
		want.Nodes = new(w.Pods())
		return want, nil
	}
	// The fewest GPUs or vCPUs that hold every pod; on a tie, the commoner machine.
	best := slices.MinFunc(machines, func(a, b catalog.Machine) int {
		return cmp.Compare(w.NodesOf(a)*a.UnitsPerNode(), w.NodesOf(b)*b.UnitsPerNode())
	})
	shape := catalog.NewShape(best, w.NodesOf(best))
	want.MachineType, want.Nodes = best.MachineType, &shape.Nodes
	if best.Attached() {
		want.AcceleratorsPerNode = &best.AcceleratorsPerNode
	}
	return want, []string{fmt.Sprintf("The workload runs %s, planned on %s with room for %d each: %s.",
		catalog.Count(w.Pods(), "pods"), best.MachineType, w.PodsPerNode(best), shape.Arithmetic())}
}

// isSizedTPU reports whether a name, such as v5p-32, carries a count of its own.
func isSizedTPU(name string) bool {
	if _, plain := catalog.LookupAccelerator(name); plain || name == "" {
		return false
	}
	_, _, faults := catalog.Resolve(catalog.Want{Accelerator: name}, catalog.Floor{}, nil)
	return faults == nil
}

func (w *Workload) onTPUs(want catalog.Want, pod Requests, machines []catalog.Machine) catalog.Want {
	want.Accelerators = new(w.Pods() * pod.Accelerators)
	if want.MachineType == "" {
		want.AcceleratorsPerNode = cmp.Or(want.AcceleratorsPerNode, &pod.Accelerators)
	}
	// Another TPU than the workload's has other topologies.
	own, _ := catalog.LookupAccelerator(w.selected.Accelerator)
	if len(machines) == 0 || own.Type == "" || own.Type == machines[0].AcceleratorType || slices.Contains(machines[0].Topologies(), w.selected.Topology) {
		want.Topology = cmp.Or(want.Topology, w.selected.Topology)
	}
	return want
}

// candidates lists the machines that a want's names allow and that hold a
// worker, the commonest first.
func (w *Workload) candidates(want catalog.Want, floor catalog.Floor) []catalog.Machine {
	want.Topology = ""
	byVCPUs := want
	byVCPUs.VCPUs = new(int(min((int64(w.Pods())*cmp.Or(w.largest().MilliCPU, 1000)+999)/1000, 1<<24)))
	if cpu, _, faults := catalog.Resolve(byVCPUs, floor, nil); faults == nil {
		return []catalog.Machine{cpu.Machine}
	}

	want.Nodes = new(4) // Some TPUs come in no fewer hosts.
	named, _, faults := catalog.Resolve(want, catalog.Floor{}, nil)
	switch {
	case faults != nil:
		return nil
	case !named.IsGPU() || named.MachineType == want.MachineType && !named.Attached():
		return []catalog.Machine{named.Machine}
	}
	var machines []catalog.Machine
	for _, m := range slices.Concat(named.Accelerator().Sizes(), named.Family().Machines()) {
		if m.AcceleratorType != named.AcceleratorType {
			continue
		}
		one := want
		one.AcceleratorsPerNode = cmp.Or(want.AcceleratorsPerNode, &m.AcceleratorsPerNode)
		if !m.Attached() { // For attached GPUs, Resolve finds a host that holds the pod.
			one.MachineType = m.MachineType
		}
		if shape, _, faults := catalog.Resolve(one, floor, nil); faults == nil {
			machines = append(machines, shape.Machine)
		}
	}
	return machines
}
