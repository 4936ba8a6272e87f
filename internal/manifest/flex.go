package manifest

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/kube/workload"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
)

// queuedClass is the class of a ProvisioningRequest for Flex-Start nodes.
const queuedClass = "queued-provisioning.gke.io"

// CanQueue reports whether GKE's queued provisioning can serve a request, and
// so whether Queued and Kueue apply. Where it cannot, Flex-Start may still be
// had through Direct. The reason is a sentence.
func CanQueue(spec *plan.Spec) (ok bool, whyNot string) {
	shape, w := spec.Shape, spec.Workload
	count := slicesOf(shape)
	switch {
	case !shape.Offers(catalog.FlexStart):
		return false, fmt.Sprintf("GKE does not offer %s on Flex-Start.", shape.MachineType)
	case spec.Duration > catalog.FlexMaxRun:
		return false, fmt.Sprintf("Flex-Start runs for %s at most.", times.FormatDuration(catalog.FlexMaxRun))
	case shape.IsTPU() && count == 0:
		return false, "Queued provisioning takes only multi-host TPU slices."
	case shape.Nodes/max(count, 1) > catalog.QueuedMaxNodes:
		return false, fmt.Sprintf("Queued provisioning takes at most %d nodes in a request.", catalog.QueuedMaxNodes)
	case count > maxSliceJobs:
		return false, fmt.Sprintf("Each slice would queue apart from the others, which is not workable above %d slices.", maxSliceJobs)
	case w == nil:
		return true, ""
	case spec.Kubernetes.LocalQueue != "" && whyNotKueue(w) != "":
		return false, whyNotKueue(w)
	case w.Kind != workload.Job && count > 1:
		return false, fmt.Sprintf("A queued request holds one TPU slice, and a %s cannot give its %d slices a request each.", w.Kind, count)
	case w.Kind != workload.Job && shape.AcceleratorType == "":
		return false, fmt.Sprintf("A queued request holds one pod set, and Kueue cannot tell a %s's workers from its other pods without accelerators.", w.Kind)
	case !w.HasOneSize():
		return false, "A queued request holds one pod set, and the workload's pods differ in their number of accelerators."
	}
	for _, g := range w.Workers() {
		pod := &g.Template.Spec
		if a := pod.Affinity; a != nil && a.PodAntiAffinity != nil && len(a.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution) > 0 {
			return false, "Queued provisioning does not support the workload's pod anti-affinity."
		}
		if slices.ContainsFunc(pod.Volumes, func(v corev1.Volume) bool { return v.Ephemeral != nil }) {
			return false, "Queued provisioning does not support the workload's ephemeral volumes."
		}
	}
	return true, ""
}

// queuedNodes selects the planned hardware in a queued pool of the target zone.
// A request has no zone of its own: this selector is what pins it.
func (b *builder) queuedNodes() placement {
	selector := map[string]string{corev1.LabelTopologyZone: b.Set.Target.Zone, workload.FlexStartLabel: "true"}
	if b.shape.IsTPU() {
		selector[workload.TPULabel], selector[workload.TopologyLabel] = computeclass.NameOf(b.shape.Accelerator()), b.shape.Topology
	} else {
		selector[corev1.LabelInstanceTypeStable] = b.shape.MachineType
	}
	if policyTopology(b.shape) != "" { // Autopilot, which makes the pool itself, learns the policy from the pods.
		selector[policyLabel] = b.policyName()
	}
	if b.shape.IsGPU() {
		selector[workload.GPULabel] = b.shape.AcceleratorType
	}
	return placement{selector: selector, taints: map[string]string{queuedTaint: "true"}}
}

// patience is how long a request made at the earliest start may wait. It is 0
// for a design, which has no deadline.
func (b *builder) patience() time.Duration {
	if !b.spec.IsJob() {
		return 0
	}
	wait := max(b.startBy.Sub(b.spec.Earliest()), time.Second)
	if !b.shape.IsTPU() {
		wait = min(wait, catalog.FlexMaxWait)
	}
	return wait.Truncate(time.Second)
}

// queueParameters are a request's run time and give-up time. The capital V is GKE's.
func (b *builder) queueParameters() map[string]string {
	parameters := map[string]string{"maxRunDurationSeconds": strconv.Itoa(seconds(b.flexRun()))}
	if wait := b.patience(); wait > 0 {
		parameters["ValidUntilSeconds"] = strconv.Itoa(seconds(wait))
	}
	return parameters
}

// flexNotes says what holds for Flex-Start nodes however they are asked for.
func (b *builder) flexNotes() {
	b.note("Flex-Start nodes are deleted %s after they start, so that time must include start-up.", times.FormatDuration(b.flexRun()))
	if extra := b.flexRun() - b.spec.FlexRun(); extra > 0 {
		b.note("That is %s more than the job takes, so that the first nodes to arrive outlast the wait for the others.", times.FormatDuration(extra))
	}
}

// queueNotes says what a queued request does and does not do.
func (b *builder) queueNotes() {
	b.note("This set queues for Flex-Start capacity in %s, which arrives when Google has it. It does not hold the calendar window, or any start time.", b.Set.Target.Zone)
	b.flexNotes()
	if wait := b.patience(); wait > 0 {
		b.note("The request gives up after %s, counted from when it is applied. If you apply it later than %s, lower ValidUntilSeconds by the delay, or it may start too late.",
			times.FormatDuration(wait), times.Format(b.spec.Earliest()))
	}
}
