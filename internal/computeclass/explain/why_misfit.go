package explain

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/samber/lo"
	corev1 "k8s.io/api/core/v1"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/kube/cluster"
	"example.com/obtain/internal/kube/workload"
)

// driverTime is how long a new node may take to offer its GPUs.
const driverTime = 10 * time.Minute

var (
	unboundClaim = phrase{Volume, []string{"unbound immediate persistentvolumeclaims", `persistentvolumeclaim "`}}
	atMaximum    = phrase{PoolAtMaximum, []string{"max node group size reached"}}
	atLimit      = phrase{ClusterLimit, []string{"max cluster", "max total nodes", "exceeded quota", "gpu.no.limit.defined", "tpu.no.limit.defined"}}
	unsupported  = phrase{NoSuchHardware, []string{"gpu.type.not.supported", "tpu.type.not.supported"}}
	notCreated   = phrase{ClusterLimit, []string{"zonal.resources.exceeded"}}
)

// obstacles are the scheduler's reasons against a node, which the autoscaler repeats
// of a pool. The scheduler gives each node's first, so those that it checks last
// come first here: they are of the nodes that came nearest to suiting.
var obstacles = []phrase{
	{DeviceClaim, []string{"resourceclaim", "cannot allocate all claims"}},
	{Placement, []string{"anti-affinity", "pod affinity", "topology spread"}},
	{Volume, []string{"volume node affinity", "persistentvolume's node affinity", "volume zone", "available persistent volumes", "max volume count", "readwriteoncepod"}},
	{NoRoom, []string{"insufficient ", "too many pods"}},
	{Placement, []string{"free ports"}},
	{Selector, []string{"pod's node affinity", "node selector", "satisfy plugin(s) [nodeaffinity]"}},
	{Taint, []string{"untolerated taint", "had taint"}},
	{NodeUnavailable, []string{"were unschedulable", "not ready"}},
}

func obstaclesIn(message string) []Cause { return allIn(message, obstacles) }

// nodeSurvey sorts the nodes that a pod's selectors allow.
type nodeSurvey struct {
	// read is set if the cluster has no others.
	read     bool
	selected []*cluster.Node
	// equipped have the accelerators that the pod asks for, free or not. driverless have some, and offer none.
	equipped, driverless []*cluster.Node
	// suitable would take the pod if they were empty.
	suitable []*cluster.Node
}

func (q *inquiry) nodesFor(pod *cluster.Pod) nodeSurvey {
	s, keys, requests := nodeSurvey{read: q.hasAllNodes(pod)}, pod.Choice().Keys(), pod.Requests()
	for _, node := range q.nodes {
		if !pod.Choice().Accepts(lo.SliceToMap(keys, func(key string) (string, string) { return key, node.Labels[key] })) {
			continue
		}
		s.selected = append(s.selected, node)
		switch has := node.Allocatable(); {
		case has[cluster.GPU] >= requests[cluster.GPU] && has[cluster.TPU] >= requests[cluster.TPU]:
			s.equipped = append(s.equipped, node)
			if wouldHold(node, pod) {
				s.suitable = append(s.suitable, node)
			}
		case has[cluster.CPU] == 0 || accelerators(has) > 0 || !node.Ready():
		case requests[cluster.GPU] > 0 && node.Labels[workload.GPULabel] != "", requests[cluster.TPU] > 0 && node.Labels[workload.TPULabel] != "":
			s.driverless = append(s.driverless, node)
		}
	}
	return s
}

// wouldHold reports whether a node, once empty and in service, would let a pod on and have room for it.
func wouldHold(node *cluster.Node, pod *cluster.Pod) bool {
	requests := pod.Requests()
	for i, has := range node.Allocatable() {
		if has < requests[i] {
			return false
		}
	}
	return lo.EveryBy(node.Spec.Taints, func(t corev1.Taint) bool { return pod.Tolerates(t) || isPassing(t) })
}

var nodeCountForm = regexp.MustCompile(`^0/(\d+) nodes`)

// hasAllNodes holds saved files to the number of nodes that the scheduler tried for a pod.
func (q *inquiry) hasAllNodes(pod *cluster.Pod) bool {
	if count := nodeCountForm.FindStringSubmatch(q.schedulerOn(pod).Message); count != nil && !q.Live && q.Has(cluster.Nodes) {
		if tried, _ := strconv.Atoi(count[1]); tried > len(q.nodes) {
			q.note("The scheduler tried %d nodes and the files have %d, so nothing is concluded from a node's absence.", tried, len(q.nodes))
			return false
		}
	}
	return q.Has(cluster.Nodes)
}

// misfit says why no node and no pool takes some pods that are alike, given what the
// scheduler and the autoscaler said, and whether some pool that may suit them is backed off.
func (q *inquiry) misfit(pods []*cluster.Pod, nodes nodeSurvey, scheduler, autoscaler Quote, backedOff bool) *Hold {
	pod := pods[0]
	atNodes := q.atSelectedNodes(pod, nodes, scheduler)
	if atNodes != nil && atNodes.Link == AtNode {
		return atNodes
	}
	if h := inCatalog(pod, nodes); h != nil {
		return h
	}
	h := cmp.Or(atNodes, q.fromMessages(pod, nodes, scheduler, autoscaler))
	switch {
	case backedOff:
		return h.orBackoff()
	case autoscaler.Reason != "":
		return h
	// The scheduler says just this of a sound pod whose pool is empty because of a stockout.
	case !q.Has(cluster.Events) && len(nodes.equipped) == 0 && slices.Contains([]Cause{Selector, NoRoom, TooLarge, Taint}, h.Cause):
		return hold(AtAutoscaler, CauseUnknown, "%s The events, which say whether the autoscaler can add a node, were not read.", h.Summary)
	}
	return q.unlessNew(h, firstCreated(pods))
}

func (q *inquiry) fromMessages(pod *cluster.Pod, nodes nodeSurvey, scheduler, autoscaler Quote) *Hold {
	present := obstaclesIn(scheduler.Message)
	// The autoscaler lists every pool that is at its maximum, whichever pods it could serve.
	// Such a pool has nodes, so it is this pod's only if some node is merely crowded.
	crowded := len(present) == 0 || lo.Some(present, []Cause{NoRoom, Placement, DeviceClaim})
	switch {
	case unsupported.in(autoscaler.Message):
		return hold(AtNodePool, NoSuchHardware, "GKE creates no node pool for the accelerator that it selects.")
	case atLimit.in(autoscaler.Message):
		return hold(AtAutoscaler, ClusterLimit, "A limit of the cluster's own keeps the autoscaler from adding a node for it.")
	case atMaximum.in(autoscaler.Message) && crowded && (!nodes.read || len(nodes.suitable) > 0):
		return hold(AtNodePool, PoolAtMaximum, "No node has room for it, and %s is at its maximum size.", poolOf(nodes.suitable))
	case notCreated.in(autoscaler.Message):
		return hold(AtAutoscaler, ClusterLimit, "GKE creates no node pool for it: one would pass the cluster's limits, or no machine in its zones is large enough.")
	}
	link := lo.Ternary(autoscaler.Reason == "", AtScheduler, AtNodePool)
	switch both := scheduler.Message + " " + autoscaler.Message; firstIn(both, obstacles) {
	case DeviceClaim:
		return hold(AtScheduler, DeviceClaim, "The devices that it claims cannot be allocated.")
	case Placement:
		return hold(AtScheduler, Placement, "Its rules on other pods, on spreading or on host ports leave it no node.")
	case Volume:
		return hold(AtScheduler, Volume, "The nodes that would take it cannot use its volume.")
	case NoRoom:
		return noRoom(pod, nodes, link, scheduler.Message, autoscaler.Message)
	case Selector:
		return q.unmatched(pod, nodes, link, slices.Contains(obstaclesIn(both), Taint))
	case Taint:
		return hold(AtScheduler, Taint, "Every node has a taint that it does not tolerate.")
	case NodeUnavailable:
		return hold(AtNode, NodeUnavailable, "The nodes are cordoned or not ready.")
	default:
	}
	switch {
	case strings.Contains(scheduler.Message, "no nodes available"):
		return hold(link, NoRoom, "The cluster has no nodes, and none is known to be on the way.")
	case scheduler.Message+autoscaler.Message != "":
		return hold(AtScheduler, CauseUnknown, "It has no node, for a reason that is new to Obtain.")
	}
	return hold(AtScheduler, CauseUnknown, "It has no node, and neither the scheduler nor the autoscaler has said why.")
}

// isPassing reports whether a taint is one that Kubernetes puts on a node that is coming, going or unwell.
func isPassing(t corev1.Taint) bool {
	prefixes := []string{"node.kubernetes.io/", "node.cloudprovider.kubernetes.io/", "ToBeDeletedByClusterAutoscaler", "node.cilium.io/"}
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(t.Key, prefix) })
}

// atSelectedNodes is for a pod whose nodes are there, and of no use to it.
func (q *inquiry) atSelectedNodes(pod *cluster.Pod, nodes nodeSurvey, scheduler Quote) *Hold {
	if len(nodes.driverless) > 0 {
		node := nodes.driverless[0]
		if q.now.Sub(node.Created) < driverTime {
			return hold(AtNode, Starting, "Node %s is new, and does not yet offer its accelerators.", input.Clip(node.Name))
		}
		return hold(AtNode, NoDriver, "Node %s has accelerators and offers none to pods, so its driver or device plugin is not working.", input.Clip(node.Name))
	}
	var barring []corev1.Taint
	for _, node := range nodes.equipped {
		taint, barred := lo.Find(node.Spec.Taints, func(t corev1.Taint) bool { return !pod.Tolerates(t) })
		if !barred {
			return nil
		}
		barring = append(barring, taint)
	}
	if len(barring) == 0 || scheduler.Message != "" && !lo.Some(obstaclesIn(scheduler.Message), []Cause{Taint, NodeUnavailable}) {
		return nil
	}
	if taint, passing := lo.Find(barring, isPassing); passing {
		return hold(AtNode, NodeUnavailable, "A node that suits it is not in service: it has the taint %s.", input.Clip(taint.ToString()))
	}
	return hold(AtScheduler, Taint, "It does not tolerate the taint %s of the nodes that suit it.", input.Clip(barring[0].ToString()))
}

// inCatalog is for a pod that asks for a node which Google does not make. A model
// that the catalog lacks may be new, so nothing is said of it.
func inCatalog(pod *cluster.Pod, nodes nodeSurvey) *Hold {
	label := lo.Ternary(pod.Spec.NodeSelector[workload.TPULabel] != "", workload.TPULabel, workload.GPULabel)
	written := pod.Spec.NodeSelector[label]
	model, known := catalog.LookupAccelerator(written)
	if !known || len(nodes.equipped) > 0 {
		return nil
	}
	if proper := computeclass.NameOf(model); label == workload.GPULabel && proper != written {
		return hold(AtNodePool, NoSuchHardware, "It selects the accelerator %q, which GKE calls %s.", input.Clip(written), proper)
	}
	most := lo.Max(lo.Map(model.Sizes(), func(m catalog.Machine, _ int) int { return m.AcceleratorsPerNode }))
	if most > 0 && accelerators(pod.Requests()) > int64(most) {
		h := hold(AtNodePool, TooLarge, "It asks for %s, and no node has more than %d.", hardware(pod), most)
		h.Fix = "Spread the work over several pods."
		return h
	}
	return nil
}

func poolOf(nodes []*cluster.Node) string {
	if pools := lo.Uniq(lo.Map(nodes, func(n *cluster.Node, _ int) string { return n.Labels[workload.NodePoolLabel] })); len(pools) == 1 && pools[0] != "" {
		return "node pool " + input.Clip(pools[0])
	}
	return "a node pool"
}

var insufficientForm = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)insufficient ([\w./-]{0,80}\w)|too many (pods)`) })

// lacking lists the resources that a message finds too little of.
func lacking(message string) []string {
	return lo.Uniq(lo.Map(insufficientForm().FindAllStringSubmatch(message, maxGroups), func(m []string, _ int) string { return m[1] + m[2] }))
}

// noRoom tells nodes that are full from nodes that are too small. The autoscaler judges empty ones.
func noRoom(pod *cluster.Pod, nodes nodeSurvey, link Link, scheduler, autoscaler string) *Hold {
	short := lo.Union(lacking(scheduler), lacking(autoscaler))
	names, requests := strings.Join(short, ", "), pod.Requests()
	large := len(nodes.suitable) > 0
	devices := []string{string(workload.GPU), string(workload.TPU)}
	// A pool that lacks only the accelerators may just be one of CPUs.
	evenEmpty := len(lacking(autoscaler)) > 0 && (!lo.Some(lacking(autoscaler), devices) || !large && pod.Selects(workload.GPULabel)+pod.Selects(workload.TPULabel) != "")
	most := lo.Max(lo.Map(nodes.selected, func(n *cluster.Node, _ int) int64 { return accelerators(n.Allocatable()) }))
	switch {
	case evenEmpty:
		return hold(AtNodePool, TooLarge, "Even an empty node of the pools that it may use has too little %s.", strings.Join(lacking(autoscaler), ", "))
	case large && lo.Every(append(devices, "cpu", "memory", "pods"), short):
		return hold(AtScheduler, NodesFull, "The nodes that suit it have too little %s left, and none is known to be on the way.", names)
	case nodes.read && accelerators(requests) > 0 && most == 0:
		h := hold(AtNodePool, NoRoom, "It asks for %s, no node that it may use has any, and none is known to be on the way.", hardware(pod))
		h.Fix = "Add a node pool with them, or let GKE create one, for which the pod must select a model."
		return h
	case nodes.read && accelerators(requests) > most:
		return hold(link, TooLarge, "It asks for %s, and no node that it may use has more than %d.", hardware(pod), most)
	case nodes.read && len(nodes.equipped) > 0 && !large:
		return hold(link, TooLarge, "Even when empty, the nodes that suit it have too little %s.", strings.Join(lo.CoalesceSliceOrEmpty(lo.Without(short, devices...), short), ", "))
	}
	return hold(link, NoRoom, "No node has enough %s free, and none is known to be on the way.", names)
}

// unmatched names the labels that the pod asks for and no node has.
func (q *inquiry) unmatched(pod *cluster.Pod, nodes nodeSurvey, link Link, tainted bool) *Hold {
	var asked, absent []string
	for _, key := range first(pod.Choice().Keys(), maxGroups) {
		label := input.Clip(strings.TrimSuffix(key+"="+pod.Selects(key), "="))
		asked = append(asked, label)
		if nodes.read && !slices.ContainsFunc(q.nodes, func(n *cluster.Node) bool { return pod.Choice().Accepts(map[string]string{key: n.Labels[key]}) }) {
			absent = append(absent, label)
		}
	}
	summary := lo.Ternary(link == AtNodePool, "No node or autoscaled pool meets its selectors", "No node meets its selectors")
	if labels := lo.CoalesceSliceOrEmpty(absent, asked); len(labels) > 0 {
		summary += fmt.Sprintf(" (%s)", strings.Join(labels, ", "))
	}
	h := hold(link, Selector, "%s.", summary)
	if tainted && !nodes.read {
		h.Summary = summary + ", unless it is one whose taint it does not tolerate."
		h.Fix += " If the tainted nodes are meant for it, add the toleration."
	}
	return h
}
