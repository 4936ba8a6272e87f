package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"
	corev1 "k8s.io/api/core/v1"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/kube/kubefile"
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
		certain := k.every(func(p priority) bool { return p.MachineType != "" && len(p.holding(bare)) == 0 })
		k.add(PodTooLarge, errorIf(certain), k.list,
			"no priority can hold a pod of %s, which with GKE's own share needs a node of %s; it would stay Pending", w.Name, describeFloor(w.floor))
		return
	}
}

// mayHold gives hardware that is not known the benefit of the doubt.
func (p priority) mayHold(w *Workload) bool {
	return len(p.machines) == 0 || len(p.holding(w.floor)) > 0
}

// holding returns the priority's machines that have room for a pod. It does not
// count GPUs on an N1 that names none, which gets those that the pod asks for,
// or where pods share them.
func (p priority) holding(floor catalog.Floor) []catalog.Machine {
	if p.family == "n1" && p.GPU == nil || p.GPU != nil && p.place.has("gpu", "gpuSharing") {
		floor.Accelerators = 0
	}
	return lo.Filter(p.machines, func(m catalog.Machine, _ int) bool { return floor.Holds(m) })
}

func describeFloor(f catalog.Floor) string {
	parts := []string{catalog.Count(f.VCPUs, "vCPUs"), catalog.Count(f.MemoryGB, "GB"), catalog.Count(f.Accelerators, "accelerators")}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return strings.HasPrefix(part, "0 ") }), ", ")
}

var armTaint = computeclass.Taint{Key: "kubernetes.io/arch", Value: "arm64", Effect: "NoSchedule"}

func (k *classCheck) arm() {
	p, hasArm := lo.Find(k.priorities, priority.isArm)
	if !hasArm {
		return
	}
	noWorkloads := len(k.Demand.Workloads) == 0
	const toleration = "the taint kubernetes.io/arch=arm64:NoSchedule"
	switch {
	case lo.FromPtr(k.pool.TaintConfig).ArchitectureTaintBehavior == "NONE":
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

// clashingLabels are those that GKE does not let a pod require as well as a class.
var clashingLabels = []string{workload.FamilyLabel, workload.GPULabel, workload.SpotLabel}

// placement is what a pod says of its nodes. A list is nil when it takes any.
type placement struct {
	// clashing is one of clashingLabels that it requires.
	clashing                      string
	classes, zones, architectures []string
	tolerations                   []corev1.Toleration
}

// placementOf passes over values of the wrong type: pods are not lint's to validate.
func placementOf(pod kubefile.Value) placement {
	var c workload.NodeChoice
	_ = pod.Get("nodeSelector").Decode(&c.Selector)
	_ = pod.Get("affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms").Decode(&c.Terms)
	p := placement{classes: c.Only(computeclass.Label), zones: c.Only(corev1.LabelTopologyZone), architectures: c.Only(corev1.LabelArchStable)}
	_ = pod.Get("tolerations").Decode(&p.tolerations)
	p.clashing = lo.FirstOrEmpty(slices.DeleteFunc(c.Keys(), func(key string) bool { return !slices.Contains(clashingLabels, key) }))
	return p
}

func (p placement) tolerates(t computeclass.Taint) bool {
	return workload.Tolerates(p.tolerations, corev1.Taint{Key: t.Key, Value: t.Value, Effect: corev1.TaintEffect(t.Effect)})
}

func (k *classCheck) podPlacement() {
	for _, w := range k.Demand.placed {
		if at, why := k.mismatch(w); why != "" {
			k.add(PodMismatch, Warning, at, "%s %s", w.Name, why)
		}
	}
}

// mismatch says why no pod of the workload gets a node of the class, if that is so.
func (k *classCheck) mismatch(w *Workload) (at place, why string) {
	name := k.root.at("metadata", "name")
	if len(w.classes) > 1 {
		return name, "asks for any of several classes, and GKE has been seen to refuse more than one; give one class the priorities of all"
	}
	if w.clashing != "" {
		return name, "requires the label " + w.clashing + " as well as this class, which GKE has been seen to refuse; leave that choice to the priorities"
	}
	for _, t := range k.pool.Taints {
		// GKE itself adds the toleration to pods that ask for GPUs or TPUs.
		if !w.tolerates(t) && t.Key != string(workload.GPU) && t.Key != string(workload.TPU) {
			return k.spec.at("nodePoolConfig", "taints"), "does not tolerate the taint " + input.Clip(t.Key) + ", so its pods stay Pending"
		}
	}
	if len(k.priorities) == 0 || k.Spec.WhenUnsatisfiable == computeclass.ScaleUpAnyway {
		return k.list, ""
	}
	if w.architectures != nil && k.every(func(p priority) bool {
		return len(p.machines) > 0 && !slices.Contains(w.architectures, p.architecture)
	}) {
		return k.list, "runs only on " + input.Clip(strings.Join(w.architectures, ", ")) + ", which no priority has, so its pods stay Pending"
	}
	if w.zones != nil && k.onlyInZones(func(zone string) bool { return !slices.Contains(w.zones, zone) }) {
		return k.list, "runs only in " + input.Clip(strings.Join(w.zones, ", ")) + ", which no priority allows, so its pods stay Pending"
	}
	return k.list, ""
}

// key is the same for equal placements. How long a toleration lasts is behind a pointer, and of no concern here.
func (p placement) key() string {
	return fmt.Sprint(p.clashing, p.classes, p.zones, p.architectures, lo.Map(p.tolerations, func(t corev1.Toleration, _ int) corev1.Toleration {
		t.TolerationSeconds = nil
		return t
	}))
}
