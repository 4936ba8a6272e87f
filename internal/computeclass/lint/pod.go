package lint

import (
	"slices"
	"strings"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/kube/workload"
)

// This file has the rules on whether the pods can run on the class's nodes.

func (k *classCheck) podSize() {
	if !k.reliesOnPriorities() {
		return
	}
	for _, w := range k.Demand.largest {
		if k.some(func(p priority) bool { return p.mayHold(w) }) {
			continue
		}
		// Certain only where the bare requests are too much, since what GKE
		// reserves of a node is estimated and a family may have grown.
		asked := workload.RequestsOf(&w.pod)
		bare := catalog.Floor{VCPUs: int(asked.MilliCPU/1000) + 1, MemoryGB: int(asked.MemoryBytes >> 30), Accelerators: asked.Accelerators}
		certain := k.every(func(p priority) bool { return p.MachineType != "" && p.holding(bare) == nil })
		k.add(PodTooLarge, errorIf(certain), k.spec.at("priorities"),
			"no priority can hold a pod of %s, which with GKE's own share needs a node of %s; it would stay Pending", w.Name, describeFloor(w.floor))
		return
	}
}

// mayHold gives hardware that is not known the benefit of the doubt.
func (p priority) mayHold(w *Workload) bool { return len(p.machines) == 0 || p.holding(w.floor) != nil }

// holding returns the priority's machines that have room for a pod. It does not
// count GPUs on an N1 that names none, which gets those that the pod asks for,
// or where pods share them.
func (p priority) holding(floor catalog.Floor) []catalog.Machine {
	if p.family == "n1" && p.GPU == nil || p.GPU != nil && p.place.has("gpu", "gpuSharing") {
		floor.Accelerators = 0
	}
	var machines []catalog.Machine
	for _, m := range p.machines {
		if floor.Holds(m) {
			machines = append(machines, m)
		}
	}
	return machines
}

func describeFloor(f catalog.Floor) string {
	parts := []string{catalog.Count(f.VCPUs, "vCPUs"), catalog.Count(f.MemoryGB, "GB"), catalog.Count(f.Accelerators, "accelerators")}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return strings.HasPrefix(part, "0 ") }), ", ")
}

var armTaint = computeclass.Taint{Key: "kubernetes.io/arch", Value: "arm64", Effect: "NoSchedule"}

func (k *classCheck) arm() {
	i := slices.IndexFunc(k.priorities, priority.isArm)
	if i < 0 {
		return
	}
	p, noWorkloads := k.priorities[i], len(k.Demand.Workloads) == 0
	const toleration = "the taint kubernetes.io/arch=arm64:NoSchedule"
	switch {
	case k.pool.TaintConfig != nil && k.pool.TaintConfig.ArchitectureTaintBehavior == "NONE":
	case k.Demand.intolerant != nil:
		k.add(ArmToleration, Warning, p.hardwareField(), "%s is Arm, and %s does not tolerate %s, so its pods never use this priority", p.title(), k.Demand.intolerant.Name, toleration)
	case noWorkloads:
		k.add(ArmToleration, Info, p.hardwareField(), "%s is Arm, so pods use this priority only if they tolerate %s", p.title(), toleration)
	}
	if noWorkloads || k.Demand.unpinned != nil {
		builds := "linux/arm64"
		if !k.every(priority.isArm) {
			builds = "both linux/arm64 and linux/amd64"
		}
		k.add(ArmImage, Info, p.hardwareField(), "%s is Arm; check that every image is built for %s, since a pod with the wrong one is scheduled and then crashes", p.title(), builds)
	}
}
