package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/kube/cluster"
	"example.com/obtain/internal/kube/workload"
	"example.com/obtain/internal/times"
)

// maxGroups is how many kinds of pending pod one workload is examined for.
const maxGroups = 50

// alike groups pods that ask the same of a node and have come as far.
func (q *inquiry) alike(pods []*cluster.Pod) [][]*cluster.Pod {
	return lo.PartitionBy(pods, func(p *cluster.Pod) string {
		if p.Spec.NodeName != "" {
			return string(q.atNode(p).Cause)
		}
		return fmt.Sprint(p.Requests(), p.Spec.NodeSelector, p.Spec.Affinity, p.Spec.Gates, obstaclesIn(q.schedulerOn(p).Message))
	})
}

func (q *inquiry) atPods(pending []*cluster.Pod) (holds []*Hold) {
	groups := q.alike(pending)
	if len(groups) > maxGroups {
		q.note("Its pending pods are of %d kinds, and only the first %d were examined.", len(groups), maxGroups)
	}
	for _, pods := range first(groups, maxGroups) {
		var h *Hold
		switch pod := pods[0]; {
		case pod.Spec.NodeName != "":
			if h = q.atNode(pod); h.Cause == Volume || h.Cause == PodNetwork {
				h = q.unlessNew(h, firstCreated(pods))
			}
		case len(pod.Spec.Gates) > 0:
			h = hold(AtScheduler, Gated, "The scheduling gate %s holds it back.", input.Clip(pod.Spec.Gates[0].Name))
		default:
			h = q.withoutNode(pods)
		}
		h.Pods, h.pod, h.wanted = len(pods), pods[0], len(pods)
		holds = append(holds, h)
	}
	return holds
}

// withoutNode is for pods that are alike, and that the scheduler has not placed.
func (q *inquiry) withoutNode(pods []*cluster.Pod) *Hold {
	pod, said := pods[0], q.schedulerOn(pods[0])
	// No node would help a pod whose claim is not there.
	if unboundClaim.in(said.Message) {
		h := hold(AtScheduler, Volume, "A PersistentVolumeClaim of it is missing or not bound.").quoting(said)
		h.Fix = "Create the claim, or see why its StorageClass makes no volume for it."
		for _, claim := range first(pod.Claims(), maxGroups) {
			h.quoting(quoteEvent(q.latest("PersistentVolumeClaim", claim, cluster.ProvisioningFailed)))
		}
		return q.unlessNew(h, firstCreated(pods))
	}
	if h := q.atClass(pod); h != nil {
		return h
	}
	signals, backoff := q.ownSignals(pod, q.signalsAbout(pods))
	nodes := q.nodesFor(pod)
	if h := q.atAutoscaler(pod, signals, nodes); h != nil {
		return h
	}
	refusal, _, _ := lo.FindLastIndexOf(signals, func(s signal) bool { return s.kind == refusal })
	h := q.misfit(pods, nodes, said, quoteSignal(refusal), backoff != Quote{})
	if h.Link != AtNode && h.Cause != NodesFull {
		h = cmp.Or(q.unusedRequest(pod), h)
	}
	return h.quoting(lo.Uniq([]Quote{backoff, quoteSignal(refusal), said})...)
}

// settling is how long controllers may take to see to something new: the
// autoscaler to a pod, a provisioner to its volume, Kueue to a job.
const settling = 2 * time.Minute

// unlessNew is for a hold that is also a usual first step, and so blocks only once it has lasted.
func (q *inquiry) unlessNew(h *Hold, created time.Time) *Hold {
	if h.state == Blocked && q.now.Sub(created) < settling {
		h.state, h.Fixer = ProgressUnknown, ByUnknown
		h.Summary = fmt.Sprintf("It is under %s old, so this may pass by itself: %s", times.FormatDuration(settling), h.Summary)
		h.Fix = "Look again in a minute or two. If it stays so: " + h.Fix
	}
	return h
}

func firstCreated(pods []*cluster.Pod) time.Time {
	return lo.EarliestBy(pods, func(p *cluster.Pod) time.Time { return p.Created }).Created
}

// schedulerOn returns the scheduler's last word on a pod, less its part on preemption.
func (q *inquiry) schedulerOn(pod *cluster.Pod) Quote {
	said := quoteEvent(q.latest(workload.Pod, pod.Name, cluster.FailedScheduling))
	if c, ok := pod.Status.Conditions.Find("PodScheduled", "False"); ok && c.Message != "" {
		said = Quote{cmp.Or(said.Time, c.Since), cluster.FailedScheduling, c.Message}
	}
	said.Message, _, _ = strings.Cut(said.Message, " preemption:")
	return said
}

// diagnosed returns the pod's class, or nil. Only some of the cluster's pods may
// have been read, so it has nothing that rests on all of them.
func (q *inquiry) diagnosed(pod *cluster.Pod) *Class {
	c := q.classes[q.classOf(pod)]
	if c != nil && c.State == "" {
		q.diagnose(c)
		c.Usage, c.Migrations = nil, nil
	}
	return c
}

// atClass returns nil unless the class itself shows what is wrong.
func (q *inquiry) atClass(pod *cluster.Pod) *Hold {
	c := q.diagnosed(pod)
	switch {
	case c == nil || c.Missing && (isBuiltIn(c.Name) || !q.Has(cluster.Classes)):
		return nil
	case c.Missing:
		return hold(AtClass, ClassMissing, "It selects ComputeClass %s, which %s.", input.Clip(c.Name), lo.Ternary(q.Live, "does not exist", "is not among the classes in the files"))
	}
	skipped := q.trace(pod).Skipped
	fitting := lo.Reject(skipped, func(s Skip, _ int) bool { return s.Basis == DoesNotFit })
	failures := lo.Reject(fitting, func(s Skip, _ int) bool { return s.Owner == Config })
	quotes := lo.Map(first(fitting, maxGroups), func(s Skip, _ int) Quote {
		return Quote{s.Since, fmt.Sprintf("priority %d: %s", s.Index, s.Reason), s.Message}
	})
	noneLeft := len(skipped) > 0 && len(skipped) == len(c.Priorities) && (c.Fallback == nil || c.Fallback.out() || accelerators(pod.Requests()) > 0)
	switch name := input.Clip(c.Name); {
	case noneLeft && len(fitting) == 0:
		h := hold(AtClass, TooLarge, "Its requests or selectors fit no rule of ComputeClass %s.", name)
		h.Fix = "Make them suit one of the rules, or have a rule added."
		return h
	case noneLeft && len(failures) == 0, c.State == Misconfigured && c.rulesIn(RuleMisconfigured) == 0:
		return hold(AtClass, ClassMisconfigured, "ComputeClass %s can add no node for it. %s", name, c.configFault()).quoting(quotes...)
	case c.Inferred || c.zonesLeft || slices.ContainsFunc(c.standings(), func(s *Standing) bool { return s.hasRoom }):
		return nil
	case noneLeft:
		// A full reservation is what the later rules are there for.
		gravest := lo.FindOrElse(failures, failures[0], func(s Skip) bool { return causeOf(s.Reason).hold != Reservation })
		h := hold(AtClass, causeOf(gravest.Reason).hold, "Every rule of ComputeClass %s that fits it has failed: %s.", name,
			strings.Join(lo.Uniq(lo.Map(first(fitting, maxGroups), func(s Skip, _ int) string { return input.Clip(s.Reason) })), ", "))
		h.Retry = c.EarliestRetry
		return h.quoting(quotes...)
	}
	if rule, adding := lo.Find(c.byRank(), func(p Priority) bool { return p.State == Provisioning }); adding {
		return hold(AtClass, ScalingUp, "Priority %d of ComputeClass %s is adding nodes.", rule.Index, input.Clip(c.Name)).
			quoting(append(quotes, Quote{rule.Since, rule.Reason, rule.Message})...)
	}
	return nil
}

var waitPhrases = []phrase{
	{Image, []string{"imagepull", "imagename", "imagenever", "imageinspect"}},
	{Container, []string{"crashloop", "error"}},
}

// atNode is for a pod that has its node.
func (q *inquiry) atNode(pod *cluster.Pod) *Hold {
	for _, wait := range pod.Waits() {
		switch said := (Quote{Reason: wait.Reason, Message: wait.Message}); firstIn(wait.Reason, waitPhrases) {
		case Image:
			return hold(AtNode, Image, "It has a node, and its image cannot be pulled.").quoting(said)
		case Container:
			return hold(AtNode, Container, "It has a node, and a container cannot start or keeps stopping.").quoting(said)
		default:
		}
	}
	// Once the sandbox is there, earlier trouble with volumes and the network is over.
	_, hasSandbox := pod.Status.Conditions.Find("PodReadyToStartContainers", "True")
	switch event := q.latest(workload.Pod, pod.Name, cluster.FailedMount, cluster.FailedAttachVolume, cluster.FailedCreatePodSandBox); {
	case event == nil || hasSandbox:
	case event.Reason == cluster.FailedCreatePodSandBox:
		return hold(AtNode, PodNetwork, "It has a node, which cannot set up its sandbox.").quoting(quoteEvent(event))
	default:
		h := hold(AtNode, Volume, "It has a node, and a volume cannot be attached or mounted.").quoting(quoteEvent(event))
		h.Fix = "Mend the volume that the message names. The node is billed meanwhile."
		return h
	}
	if node := q.Nodes[pod.Spec.NodeName]; node != nil && len(node.Status.Conditions) > 0 && !node.Ready() {
		return hold(AtNode, NodeUnavailable, "It has a node, which is not ready.")
	}
	return hold(AtNode, Starting, "It has a node, and is starting.")
}

// hardware words what a pod asks for, as in "8 × NVIDIA L4".
func hardware(pod *cluster.Pod) string {
	requests := pod.Requests()
	model, known := catalog.LookupAccelerator(cmp.Or(pod.Selects(workload.GPULabel), pod.Selects(workload.TPULabel)))
	switch n := int(accelerators(requests)); {
	case known && n > 0:
		return fmt.Sprintf("%d × %s", n, model.Title)
	case requests[cluster.GPU] > 0:
		return catalog.Count(n, "GPUs")
	case n > 0:
		return catalog.Count(n, "TPU chips")
	}
	return ""
}
