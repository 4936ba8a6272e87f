package decide

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/samber/lo"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/kube/workload"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
)

// queue returns the team's queue as it was read, or nil if it was not.
func (a *assessment) queue() *plan.Queue {
	if q, k := a.Queue, a.spec.Kubernetes; q != nil && q.Unread == "" && q.Name == k.LocalQueue && q.Namespace == k.Namespace {
		return q
	}
	return nil
}

// underQueue holds a judgement of the option to the team's queue. A design has no
// deadline to miss, so it may wait for a queue that is only full.
func (o *option) underQueue(j plan.Judgement) plan.Judgement {
	if o.of.queue() == nil {
		return j
	}
	room := o.judgeQueue()
	if room.Verdict == plan.Viable || room.Has(plan.ReasonQueueFull) && !o.of.spec.IsJob() {
		return j
	}
	return weigh(j, room)
}

// judgeQueue says whether the queue, which must have been read, admits the option's workers now.
func (o *option) judgeQueue() plan.Judgement {
	q, demand := o.of.queue(), o.of.spec.Workload.Demand(o.shape())
	subject := describeQueue(q)
	if q.Closed != "" {
		return plan.Judge(plan.Blocked, plan.ReasonQueueClosed, "%s admits nothing: %s.", subject, q.Closed)
	}
	worst := plan.Judgement{Verdict: plan.Viable}
	consider := func(j plan.Judgement) {
		if j.Verdict.Compare(worst.Verdict) > 0 {
			worst = j
		}
	}
	for _, name := range slices.Sorted(maps.Keys(demand)) {
		if name != corev1.ResourcePods && !slices.ContainsFunc(q.Flavors, func(group []plan.Flavor) bool { return covers(group, name) }) {
			// Kueue can be set to pass over a resource, but hardly over the one that the queue is for.
			verdict := lo.Ternary(name == workload.GPU || name == workload.TPU, plan.Blocked, plan.Unknown)
			consider(plan.Judge(verdict, plan.ReasonQueueTooSmall, "%s has no quota of %s, which the pods request. Add it to ClusterQueue %s.", subject, name, q.ClusterQueue))
		}
	}
	for _, group := range q.Flavors {
		if slices.ContainsFunc(lo.Keys(demand), func(name corev1.ResourceName) bool { return covers(group, name) }) {
			consider(o.judgeFlavors(subject, group, demand))
		}
	}
	if q.Ahead > 0 {
		consider(plan.Judge(plan.Unknown, plan.ReasonQueueFull, "%s admits in strict order, and has %s waiting.", subject, catalog.Count(q.Ahead, "workloads")))
	}
	return worst
}

func describeQueue(q *plan.Queue) string {
	return fmt.Sprintf("LocalQueue %s, as read at %s,", q.Name, times.Format(q.ObservedAt))
}

func covers(group []plan.Flavor, name corev1.ResourceName) bool {
	return slices.ContainsFunc(group, func(f plan.Flavor) bool { return lo.HasKey(f.Room, string(name)) })
}

// judgeFlavors goes by the best of a group's flavors that suit the option's nodes.
func (o *option) judgeFlavors(subject string, group []plan.Flavor, demand map[corev1.ResourceName]int64) plan.Judgement {
	suited := lo.Filter(group, func(f plan.Flavor, _ int) bool { return o.suits(f) })
	if len(suited) == 0 {
		return plan.Judge(plan.Blocked, plan.ReasonQueueTooSmall, "%s has no flavor whose node labels suit %s by %s in %s.",
			subject, o.shape().MachineType, o.path.Title(), o.zone)
	}
	judged := lo.Map(suited, func(f plan.Flavor, _ int) plan.Judgement { return judgeFlavor(subject, f, demand) })
	return slices.MinFunc(judged, func(x, y plan.Judgement) int { return x.Verdict.Compare(y.Verdict) })
}

func judgeFlavor(subject string, f plan.Flavor, demand map[corev1.ResourceName]int64) plan.Judgement {
	j := plan.Judgement{Verdict: plan.Viable}
	for _, name := range slices.Sorted(maps.Keys(demand)) {
		switch room, covered := f.Room[string(name)]; {
		case !covered:
		case room.Most != nil && *room.Most < demand[name]:
			return plan.Judge(plan.Blocked, plan.ReasonQueueTooSmall, "%s can never admit the job: it needs %s of %s, and flavor %s allows at most %s.",
				subject, amount(name, demand[name]), name, f.Name, amount(name, *room.Most))
		case room.Free < demand[name]:
			j = plan.Judge(plan.Unknown, plan.ReasonQueueFull, "%s has no room now: the job needs %s of %s, and flavor %s has %s free.",
				subject, amount(name, demand[name]), name, f.Name, amount(name, room.Free))
		}
	}
	return j
}

func amount(name corev1.ResourceName, n int64) string {
	switch name {
	case corev1.ResourceCPU:
		return resource.NewMilliQuantity(n, resource.DecimalSI).String()
	case corev1.ResourceMemory, corev1.ResourceEphemeralStorage:
		return resource.NewQuantity(n, resource.BinarySI).String()
	}
	return strconv.FormatInt(n, 10)
}

// suits reports whether the option's nodes would have a flavor's labels, of those that GKE sets.
func (o *option) suits(f plan.Flavor) bool {
	own := lo.Assign(workload.NodeLabels(o.shape().Machine, o.path), map[string]string{
		workload.TopologyLabel: o.shape().Topology, corev1.LabelTopologyZone: o.zone, corev1.LabelTopologyRegion: o.region(),
	})
	return lo.EveryBy(lo.Entries(f.NodeLabels), func(label lo.Entry[string, string]) bool {
		value, known := own[label.Key]
		return !known || value == label.Value
	})
}

// unreadQueue names what a yes does not cover of the team's queue.
func (a *assessment) unreadQueue() []string {
	switch name, q := a.spec.Kubernetes.LocalQueue, a.queue(); {
	case name == "":
		return nil
	case q == nil:
		why := cmp.Or(lo.FromPtr(a.Queue).Unread, "'obtain plan' reads it when given --kubeconfig or --context")
		return []string{fmt.Sprintf("Whether LocalQueue %s has room: %s.", name, why)}
	case a.PreviousPlanID != "":
		return []string{fmt.Sprintf("Whether LocalQueue %s still has room: it was last read at %s.", name, times.Format(q.ObservedAt))}
	}
	return nil
}

// queueRoom says whether the team's queue has room for the best option.
func (f *finder) queueRoom(ranked []*option) {
	if f.queue() == nil || len(ranked) == 0 {
		return
	}
	if room := ranked[0].judgeQueue(); room.Verdict == plan.Viable {
		f.press("team-queue", plan.Info, nil, describeQueue(f.queue())+" has room for the job.")
	} else {
		f.press("team-queue", f.grave(), nil, room.Explain())
	}
}
