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

	"example.com/obtain/internal/input"
	"example.com/obtain/internal/kube/cluster"
	"example.com/obtain/internal/kube/workload"
	"example.com/obtain/internal/times"
)

// requestPhrases are in a ProvisioningRequest's reasons and messages. Kueue passes on
// only the message. The reason OutOfResources is not here: in a request it means the cluster's own limits.
var requestPhrases = []phrase{
	{Quota, []string{"quotaexceeded", "quota_exceeded", "quota '", "quota exceeded"}},
	{ClusterLimit, []string{"max cluster limit reached", "max cluster size reached", "clusternodelimitexceeded"}},
	{PoolAtMaximum, []string{"nodepoolsizereached", "max nodepool size reached"}},
	{NoQueuedPool, []string{"noqueuednodepoolavailable", "no nodepool with queuedprovisioning", "notschedulableinnodepool", "cannot be scheduled in"}},
	{Backoff, []string{"in backoff"}},
	{Addresses, []string{"ipspaceexhausted", "ip space"}},
	{ProjectSetting, []string{"permission", "policyconstraint"}},
	{NoSuchHardware, []string{"zonenotsupported", "not supported in this zone", "invalidmachinetype", "invalidgputype"}},
	{Stockout, []string{"resourcepoolexhausted", "not enough resources", "waittimeexceeded", "in the allocated time", "insufficient capacity"}},
	// The classes that say this wait for the cluster's own nodes, and not in Google's queue.
	{NodesFull, []string{"capacityisnotfound", "capacity is not found", "could not find requested capacity"}},
	{RequestExpired, []string{"booking expired", "capacity reservation time is expired", "capacity revoked"}},
}

var requestSummaries = map[Cause]string{
	Quota:          "the project has too little quota",
	ClusterLimit:   "the cluster is at a limit of its own",
	PoolAtMaximum:  "the node pool would pass its maximum size",
	NoQueuedPool:   "no node pool with queued provisioning can take all its pods in one zone",
	Backoff:        "the node pool is backed off after an earlier failure",
	Addresses:      "the cluster is out of addresses",
	ProjectSetting: "a permission or a policy forbids the nodes",
	NoSuchHardware: "Google does not queue for this hardware there",
	Stockout:       "Google did not have the capacity in time",
	NodesFull:      "the autoscaler finds no room for all its pods",
	RequestExpired: "its nodes were not used in time, or have been taken back",
	RequestFailed:  "see its message",
}

// indexRequests leaves out those that Kueue has since tried again, under the next number.
func (q *inquiry) indexRequests() {
	newestFirst := slices.Clone(q.family.Requests)
	slices.Reverse(newestFirst)
	q.requests = lo.UniqBy(newestFirst, func(r *cluster.Object) string {
		return lo.Ternary(len(r.Owners) > 0, strings.TrimRight(r.Name, "0123456789"), r.Name)
	})
	q.awaited = map[string]bool{}
	for _, r := range q.requests {
		if _, provisioned := r.Status.Conditions.Find("Provisioned", "True"); !provisioned && len(r.Owners) > 0 {
			q.awaited[r.Owners[0].Name] = true
		}
	}
}

func (q *inquiry) atRequest() *Hold {
	for _, r := range q.requests {
		if h := q.unprovisioned(r); h != nil {
			return h
		}
	}
	if len(q.family.MissingRequests) == 0 {
		return nil
	}
	name := input.Clip(q.family.MissingRequests[0])
	if q.Has(cluster.Requests) || q.Lacks(cluster.Requests) {
		return hold(AtRequest, RequestMissing, "It waits for ProvisioningRequest %s, which %s. The autoscaler adds no other node for it.",
			name, lo.Ternary(q.Live, "does not exist", "is not among the requests in the files"))
	}
	return hold(AtRequest, CauseUnknown, "It waits for ProvisioningRequest %s, which was not read.", name)
}

func (q *inquiry) unprovisioned(r *cluster.Object) *Hold {
	const anew = "A request cannot be used again: delete it and its job, and make new ones."
	conditions, name := r.Status.Conditions, "ProvisioningRequest "+input.Clip(r.Name)
	zones := lo.Compact([]string{r.Status.Details["SelectedZone"]})
	if failure, failed := r.Failure(); failed {
		h := requestFailed(name, cmp.Or(firstIn(failure.Reason+" "+failure.Message, requestPhrases), RequestFailed), zones)
		if len(r.Owners) == 0 {
			h.final(anew)
		}
		return h.quoting(quoteCondition(failure))
	}
	if revoked, ok := conditions.Find("CapacityRevoked", "True"); ok {
		return hold(AtRequest, RequestExpired, "The nodes of %s have been taken back.", name).quoting(quoteCondition(revoked)).final(anew)
	}
	// Every booking expires after ten minutes. That matters only if it has left no node for the pods.
	if expired, ok := conditions.Find("BookingExpired", "True"); ok && !q.hasNodesOf(r) {
		return hold(AtRequest, RequestExpired, "%s got its nodes, but its hold on them has ended with no pod on them.", name).quoting(quoteCondition(expired)).final(anew)
	}
	if _, provisioned := conditions.Find("Provisioned", "True"); provisioned {
		q.pass(AtRequest, "%s got its nodes.", name)
		return nil
	}
	waiting, _ := conditions.Find("Provisioned", "False")
	refused, _ := conditions.Find("Accepted", "False")
	for _, c := range []cluster.Condition{refused, waiting} {
		if cause := firstIn(c.Reason+" "+c.Message, requestPhrases); cause != "" && cause != Stockout {
			h := hold(AtRequest, cause, "%s cannot get its nodes: %s.", name, requestSummaries[cause]).quoting(quoteCondition(c))
			h.Zones = zones
			return h
		}
	}
	if _, accepted := conditions.Find("Accepted", "True"); !accepted {
		h := hold(AtRequest, RequestWaiting, "GKE has not yet accepted %s.", name).quoting(lo.Map(conditions, func(c cluster.Condition, _ int) Quote { return quoteCondition(c) })...)
		h.Fixer, h.Fix = ByCluster, "Wait a minute or two. If it stays so, check the request's class and PodTemplate, and that the cluster autoscales."
		return h
	}
	h := q.waitingForGoogle(name, quoteCondition(waiting), zones)
	if seconds, err := strconv.ParseUint(r.Spec.Parameters["ValidUntilSeconds"], 10, 31); err == nil && !r.Created.IsZero() {
		h.Summary += fmt.Sprintf(" It gives up at %s.", times.Format(r.Created.Add(time.Duration(seconds)*time.Second)))
	}
	return h
}

// unusedRequest is for a pod that seems meant for a request and does not name it:
// one that was made by hand for the same accelerator, and that nothing consumes.
func (q *inquiry) unusedRequest(pod *cluster.Pod) *Hold {
	model := func(p *cluster.Pod) string { return p.Selects(workload.GPULabel) + p.Selects(workload.TPULabel) }
	if pod.Request() != "" || model(pod) == "" {
		return nil
	}
	for _, r := range q.Unconsumed(q.Namespace) {
		_, failed := r.Failure()
		_, expired := r.Status.Conditions.Find("BookingExpired", "True")
		if !failed && !expired && slices.ContainsFunc(q.PodSetsOf(r), func(s cluster.PodSet) bool { return s.Template != nil && model(s.Template) == model(pod) }) {
			return hold(AtRequest, RequestUnused, "ProvisioningRequest %s is for such a pod, but no pod names it, so its nodes would go unused.", input.Clip(r.Name))
		}
	}
	return nil
}

func (q *inquiry) hasNodesOf(r *cluster.Object) bool {
	resize := r.Status.Details["ResizeRequestName"]
	return slices.ContainsFunc(q.family.Pods, func(p *cluster.Pod) bool { return p.Spec.NodeName != "" && !p.Finished() }) ||
		resize != "" && slices.ContainsFunc(q.nodes, func(n *cluster.Node) bool { return n.Labels[workload.RequestLabel] == resize })
}

func requestFailed(name string, cause Cause, zones []string) *Hold {
	h := hold(AtRequest, cause, "%s failed%s: %s.", name, inZones(zones), requestSummaries[cause])
	if h.Zones = zones; cause == Stockout {
		h.Fix = "Ask for another zone or other hardware, or allow a longer wait."
	}
	return h
}

func (q *inquiry) waitingForGoogle(name string, said Quote, zones []string) *Hold {
	h := hold(AtRequest, RequestWaiting, "%s is in Google's queue%s.", name, inZones(zones)).quoting(said)
	switch h.Zones, h.Estimate = zones, estimate(said.Message); {
	case !h.Estimate.IsZero() && h.Estimate.Before(q.now):
		h.Summary += " Google's estimate, " + times.Format(h.Estimate) + ", has passed."
	case !h.Estimate.IsZero():
		h.Summary += " Google expects the nodes at " + times.Format(h.Estimate) + "."
	case strings.Contains(said.Message, "indefinite"):
		h.Summary += " Google gives the wait as indefinite."
	default:
		h.Summary += " The request has no estimate of the wait."
	}
	return h
}

var estimateForm = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:expected|estimated|\bETA)[^.\d]*` + timeForm)
})

// estimate reads Google's, which is only in the message. The year 9999 stands for none.
func estimate(message string) time.Time {
	if at := timeIn(estimateForm(), message); at.Year() < 9999 {
		return at
	}
	return time.Time{}
}

func inZones(zones []string) string {
	if len(zones) == 0 {
		return ""
	}
	return " in " + strings.Join(lo.Map(first(zones, 8), func(zone string, _ int) string { return input.Clip(zone) }), ", ")
}
