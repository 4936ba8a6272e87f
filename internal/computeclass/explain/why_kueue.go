package explain

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/internal/input"
	"example.com/obtain/internal/kube/cluster"
	"example.com/obtain/internal/kube/workload"
)

// queuePhrases are in Kueue's reasons and messages for a Workload without quota.
// A message covers every flavor, and one that is merely full will do in the end.
var queuePhrases = []phrase{
	{QueueTooSmall, []string{"exceedsmaxquota"}},
	{QueueMissing, []string{"doesn't exist", "terminating or missing"}},
	{QueueClosed, []string{"is inactive", "is stopped", "namespace doesn't match", "invalid namespace selector"}},
	{QueueFull, []string{"insufficient unused quota", "waitingforquota", "pending the preemption", "waitingforpreemptedworkloads", "borrowing limit"}},
	{QueueTooSmall, []string{"insufficient quota", "unavailable in clusterqueue"}},
	{NoTopology, []string{"topologyplacementfailed", "doesn't allow to fit", "allows to fit only", "no topology domains"}},
	{NoFlavor, []string{"nomatchingflavor", "doesn't match node affinity", "untolerated taint", "topologyawarescheduling"}},
	{QueueClosed, []string{"not found", "misconfigured"}},
	{PodsRefused, []string{"limitrange", "validation failed"}},
}

var queueSummaries = map[Cause]string{
	QueueMissing:  "Its queue, %s, or the ClusterQueue behind that, does not exist.",
	QueueClosed:   "Queue %s is stopped, not ready or closed to this namespace.",
	QueueFull:     "Queue %s has too little unused quota for it.",
	QueueTooSmall: "It asks for more than queue %s could ever give, or for a resource that the queue does not cover.",
	NoTopology:    "No part of the topology that queue %s uses has room for all its pods.",
	NoFlavor:      "No flavor of queue %s suits its pods.",
	PodsRefused:   "Queue %s finds its resource requests invalid.",
	Queued:        "It is waiting its turn in queue %s.",
}

// queueOf is empty for a workload that names no queue.
func queueOf(family *cluster.Family) string {
	labels := append(
		lo.Map(family.Workloads, func(o *cluster.Object, _ int) string { return o.Labels[workload.QueueLabel] }),
		lo.Map(family.Pods, func(p *cluster.Pod, _ int) string { return p.Labels[workload.QueueLabel] })...)
	return input.Clip(cmp.Or(labels...))
}

func (q *inquiry) usesKueue() bool { return q.queue != "" || len(q.family.Queued) > 0 }

func (q *inquiry) atKueue() *Hold {
	for _, w := range slices.Backward(q.family.Queued) {
		if _, finished := w.Status.Conditions.Find("Finished", "True"); finished {
			continue
		}
		if h := q.unadmitted(w); h != nil {
			return h
		}
	}
	held := q.suspended() != nil || slices.ContainsFunc(q.family.Pods, func(p *cluster.Pod) bool { return len(p.Spec.Gates) > 0 })
	switch queue := q.queue; {
	case len(q.family.Queued) > 0 || queue == "" || !held:
		return nil
	case q.Lacks(cluster.KueueWorkloads):
		h := hold(AtKueue, QueueMissing, "It waits for queue %s, and Kueue is not installed.", queue)
		h.Fixer, h.Fix = ByCluster, "Install Kueue, and create the queue."
		return h
	case q.Live && q.Has(cluster.KueueWorkloads):
		h := hold(AtKueue, QueueClosed, "It waits for queue %s, and Kueue has made no Workload for it.", queue)
		h.Fix = "Check that Kueue is running, and that it manages this kind of workload in this namespace."
		if o := q.suspended(); o != nil {
			return q.unlessNew(h, o.Created)
		}
		return q.unlessNew(h, firstCreated(q.family.Pods))
	default:
		return hold(AtKueue, CauseUnknown, "It waits for queue %s, and its Kueue Workload, which says why, was not read.", queue)
	}
}

// unadmitted returns nil for a Workload that Kueue has admitted, or that waits only for its request.
func (q *inquiry) unadmitted(w *cluster.Object) *Hold {
	conditions, queue := w.Status.Conditions, input.Clip(cmp.Or(w.Spec.Queue, q.queue))
	evicted, _ := conditions.Find("Evicted", "True")
	if failure, failed := w.Failure(); failed || w.Spec.Active != nil && !*w.Spec.Active {
		return q.givenUp(w, quoteCondition(failure))
	}
	// An evicted Workload stays admitted until its pods are gone.
	if _, reserved := conditions.Find("QuotaReserved", "True"); reserved && evicted.Type != "" && evicted.Reason != "AdmissionCheck" {
		return hold(AtKueue, Queued, "Kueue has evicted it, and will put it back in queue %s once its pods have stopped.", queue).quoting(quoteCondition(evicted))
	}
	if admission, admitted := conditions.Find("Admitted", "True"); admitted && evicted.Type == "" {
		return q.afterAdmission(queue, admission)
	}
	if _, reserved := conditions.Find("QuotaReserved", "True"); reserved {
		return q.atChecks(w, queue)
	}
	check, retrying := lo.Find(w.Status.Checks, func(c cluster.AdmissionCheck) bool { return c.State == "Retry" })
	if _, backingOff := conditions.Find("Requeued", "False"); retrying || backingOff && evicted.Reason == "AdmissionCheck" {
		return checkFailed(check, quoteCondition(evicted), "Kueue will try again.")
	}
	waiting, _ := conditions.Find("QuotaReserved", "False")
	cause := queueCause(waiting)
	h := hold(AtKueue, cause, queueSummaries[cause], queue).quoting(quoteCondition(waiting), quoteCondition(evicted))
	if cause == QueueMissing && strings.HasPrefix(waiting.Message, "ClusterQueue") {
		h.Fixer, h.Fix = ByQueue, "Create the ClusterQueue, or point a LocalQueue at one that exists."
	}
	if evicted.Type != "" {
		h.Summary += " Kueue had admitted it, and evicted it."
	}
	return h
}

// queueCause reads each pod set's part of the message by itself: every set must
// fit, so one that never will outweighs one that only has to wait.
func queueCause(waiting cluster.Condition) Cause {
	sets := strings.Split(waiting.Message, "couldn't assign flavors to pod set")
	causes := lo.Compact(lo.Map(sets, func(set string, _ int) Cause { return firstIn(set, queuePhrases) }))
	lasting, _ := lo.Find(causes, func(c Cause) bool { return advices[c].state == Blocked })
	return cmp.Or(lasting, firstIn(waiting.Reason+" "+waiting.Message, queuePhrases), Queued)
}

// afterAdmission returns nil once Kueue has let the workload go.
func (q *inquiry) afterAdmission(queue string, admission cluster.Condition) *Hold {
	switch {
	case q.suspended() == nil:
		q.pass(AtKueue, "Queue %s has admitted it.", queue)
		return nil
	case q.now.Sub(admission.Since) < time.Minute:
		return hold(AtKueue, Starting, "Queue %s has just admitted it.", queue).quoting(quoteCondition(admission))
	}
	return hold(AtKueue, NotResumed, "Queue %s has admitted it, and it is still suspended.", queue).quoting(quoteCondition(admission))
}

func quoteCheck(c cluster.AdmissionCheck) Quote {
	return Quote{c.Since, strings.TrimSpace(c.Name + " " + c.State), c.Message}
}

// atChecks is for a Workload that has its quota.
func (q *inquiry) atChecks(w *cluster.Object, queue string) *Hold {
	check, open := lo.Find(w.Status.Checks, func(c cluster.AdmissionCheck) bool { return c.State != "Ready" })
	switch cause := firstIn(check.Message, requestPhrases); {
	case !open:
		return hold(AtKueue, Queued, "Queue %s has quota for it, and has not yet admitted it.", queue)
	case check.State == "Rejected":
		return q.givenUp(w, Quote{})
	case q.awaited[w.Name]: // The request says more than the check does.
		q.pass(AtKueue, "Queue %s has quota for it.", queue)
		return nil
	case check.State == "Retry":
		return checkFailed(check, Quote{}, "Kueue will try again.")
	case cause == Stockout:
		return q.waitingForGoogle("Its ProvisioningRequest", quoteCheck(check), nil)
	case cause != "":
		return checkFailed(check, Quote{}, "")
	}
	return hold(AtKueue, AdmissionCheck, "Queue %s has quota for it, and admission check %s is pending.", queue, input.Clip(check.Name)).quoting(quoteCheck(check))
}

// givenUp is for a Workload that Kueue will not admit again. Its request is gone by then, but not the request's message.
func (q *inquiry) givenUp(w *cluster.Object, why Quote) *Hold {
	check, _ := lo.Find(w.Status.Checks, func(c cluster.AdmissionCheck) bool { return c.State == "Rejected" })
	if check.Name == "" && !strings.Contains(why.Reason, "AdmissionCheck") && !strings.Contains(strings.ToLower(why.Message), "check") {
		return hold(AtKueue, Deactivated, "Its Kueue Workload, %s, is deactivated.", input.Clip(w.Name)).quoting(why)
	}
	if event := q.latest(w.Kind, w.Name, cluster.AdmissionCheckRejected); event != nil && firstIn(check.Message+" "+why.Message, requestPhrases) == "" {
		why = quoteEvent(event)
	}
	h := checkFailed(check, why, "Kueue has given up on it.")
	return h.final("Then create the job again.")
}

// checkFailed finds the request's failure in what Kueue passes on of it.
func checkFailed(check cluster.AdmissionCheck, also Quote, sequel string) *Hold {
	h := hold(AtKueue, AdmissionCheck, "An admission check has failed.")
	h.Fix = "See what the check's message, or its controller's log, says of the cause."
	if cause := firstIn(check.Message+" "+also.Message, requestPhrases); cause != "" {
		h = requestFailed("Its ProvisioningRequest", cause, nil)
	}
	h.Summary = strings.TrimSpace(h.Summary + " " + sequel)
	return h.quoting(quoteCheck(check), also)
}
