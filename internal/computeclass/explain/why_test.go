package explain_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"example.com/obtain/internal/computeclass/explain"
	"example.com/obtain/internal/disk"
	"example.com/obtain/internal/kube/cluster"
	"example.com/obtain/internal/kube/kubefile"
	"example.com/obtain/internal/kube/workload"
)

func about(kind, name, reason, clock, message string) string {
	return strings.Replace(event(name, reason, clock, message), "kind: Pod", "kind: "+kind, 1)
}

func TestWhyAtTheWorkload(t *testing.T) {
	refused := func(clock, message string) string { return about("Job", "j", "FailedCreate", clock, message) }
	whyCases{
		"running":   {[]string{placed("p", "phase: Running"), placed("old", "phase: Failed")}, "running", ""},
		"complete":  {[]string{job("", "", conditions(is("Complete", "True", "", "")))}, "finished", ""},
		"suspended": {[]string{job("", "suspend: true", "")}, "blocked workload suspended workload_owner", "Job j"},
		"failed, with its request": {
			[]string{job("", "", conditions(is("Failed", "True", "DeadlineExceeded", ""))), consumer, request(is("Failed", "True", "QuotaExceeded", ""))},
			"failed provisioning_request quota project_admin", "too little quota",
		},
		"a namespace's quota lets only some pods be made": {
			[]string{job("", "", ""), placed("p", "phase: Running"), refused("11:50", `pods "j-2" is forbidden: exceeded quota: gpus`)},
			"blocked workload namespace_quota cluster_admin", "",
		},
		"a webhook refuses the pods":                 {[]string{job("", "", ""), refused("11:50", "admission webhook denied the request")}, "blocked workload pods_refused workload_owner", ""},
		"a refusal from before the last pod is over": {[]string{job("", "", ""), placed("p", "phase: Running"), refused("10:50", "exceeded quota")}, "running", ""},
		"pods that were not read are not no pods":    {[]string{job("", "", "")}, "unknown workload unknown unknown", "not read"},
		"pods of an earlier job of its name": {
			[]string{job("uid: new", "", ""), object("Pod", "p", "ownerReferences: [{kind: Job, name: j, uid: old}]", "nodeName: n1", "phase: Running")},
			"unknown workload unknown unknown", "no pods",
		},
	}.run(t)
}

func TestWhyAtKueue(t *testing.T) {
	reserved := is("QuotaReserved", "True", "QuotaReserved", "")
	without := func(reason, message string) []string {
		return []string{suspendedIn, kueueWorkload("", conditions(is("QuotaReserved", "False", reason, message)))}
	}
	checking := func(state, message string) string {
		return kueueWorkload("", fmt.Sprintf("%s, admissionChecks: [{name: dws, state: %s, message: %q}]", conditions(reserved), state, message))
	}
	const (
		cannot   = "couldn't assign flavors to pod set main: "
		full     = "insufficient unused quota for nvidia.com/gpu in flavor b, 4 more needed"
		tooSmall = "insufficient quota for nvidia.com/gpu in flavor a, request > maximum capacity (16 > 8)"
		ofW      = "ownerReferences: [{kind: Workload, name: w}]"
	)
	whyCases{
		"no such queue":           {without("Inadmissible", "LocalQueue team doesn't exist"), "blocked kueue queue_missing workload_owner", "team"},
		"no ClusterQueue":         {without("Inadmissible", "ClusterQueue all doesn't exist"), "blocked kueue queue_missing queue_admin", ""},
		"a stopped queue":         {without("Inadmissible", "ClusterQueue all is inactive"), "blocked kueue queue_closed queue_admin", ""},
		"a full queue":            {without("Pending", cannot+full), "waiting kueue queue_full queue_admin", ""},
		"a small queue":           {without("Pending", cannot+tooSmall), "blocked kueue queue_too_small queue_admin", ""},
		"one flavor is only full": {without("Pending", cannot+tooSmall+", "+full), "waiting kueue queue_full queue_admin", ""},
		"Kueue's reason wins":     {without("ExceedsMaxQuota", cannot+full+"; "+tooSmall), "blocked kueue queue_too_small queue_admin", ""},
		"one pod set waits, and another never fits": {
			without("Pending", cannot+full+"; couldn't assign flavors to pod set workers: "+tooSmall), "blocked kueue queue_too_small queue_admin", "",
		},
		"preempted, with its pods still stopping": {
			[]string{suspendedIn, kueueWorkload("", conditions(reserved, is("Admitted", "True", "", ""), is("Evicted", "True", "Preempted", "")))},
			"waiting kueue queued queue_admin", "evicted",
		},
		"a resource with no quota": {without("Pending", cannot+"resource memory unavailable in ClusterQueue"), "blocked kueue queue_too_small queue_admin", ""},
		"no flavor":                {without("Pending", cannot+"flavor a doesn't match node affinity"), "blocked kueue no_flavor workload_owner", ""},
		"no topology":              {without("Pending", cannot+`topology "t" allows to fit only 2 out of 4 pod(s)`), "waiting kueue no_topology cluster_admin", ""},
		"behind others":            {[]string{suspendedIn, kueueWorkload("", "")}, "waiting kueue queued queue_admin", ""},
		"its Workload is not read": {[]string{suspendedIn}, "unknown kueue unknown unknown", "not read"},
		"deactivated by hand":      {[]string{suspendedIn, kueueWorkload("active: false", "")}, "blocked kueue deactivated workload_owner", ""},
		"another check":            {[]string{suspendedIn, checking("Pending", "")}, "waiting kueue admission_check queue_admin", "dws"},
		"the check speaks for a request that was not read": {
			[]string{suspendedIn, checking("Pending", "Waiting for resources. Currently there are not enough resources available to fulfill the request.")},
			"waiting provisioning_request request_waiting google", "",
		},
		"a retry": {
			[]string{suspendedIn, checking("Retry", "Retrying after failure: Quota 'GPUS' exceeded.")}, "blocked provisioning_request quota project_admin", "try again",
		},
		"only the latest attempt counts": {
			[]string{
				suspendedIn, checking("Pending", ""), object("ProvisioningRequest", "w-dws-1", ofW, "", conditions(is("Failed", "True", "QuotaExceeded", ""))),
				object("ProvisioningRequest", "w-dws-2", ofW, "", conditions(accepted)),
			},
			"waiting provisioning_request request_waiting google", "w-dws-2",
		},
		"given up, with the request deleted": {
			[]string{suspendedIn, kueueWorkload("active: false", conditions(is("Evicted", "True", "DeactivatedDueToAdmissionCheck",
				"Provisioning Request could not provision queued instances in the allocated time.")))},
			"blocked provisioning_request stockout workload_owner", "given up",
		},
		"given up, with the cause only in an event": {
			[]string{
				suspendedIn, kueueWorkload("active: false", conditions(is("Evicted", "True", "DeactivatedDueToAdmissionCheck", ""))),
				about("Workload", "w", "AdmissionCheckRejected", "11:30", "Rejected: Max nodepool size reached"),
			},
			"blocked provisioning_request pool_at_maximum cluster_admin", "given up",
		},
		"admitted, and stocked out": {
			[]string{job(queued, "", ""), kueueWorkload("", conditions(reserved, is("Admitted", "True", "", ""))), unplaced(onL4, oneGPU, unmatched), failedIn("11:55", "us-east4-a", "GCE out of resources")},
			"waiting autoscaler stockout google", "",
		},
	}.run(t)
}

func TestWhyAtTheRequest(t *testing.T) {
	failed := func(reason, message string) []string {
		return []string{consumer, request(is("Failed", "True", reason, message))}
	}
	waiting := func(reason, message string) []string {
		return []string{consumer, request(accepted, is("Provisioned", "False", reason, message))}
	}
	expired := request(accepted, provisioned, is("BookingExpired", "True", "CapacityReservationTimeExpired", ""))
	whyCases{
		"an estimate":                 {waiting("ResourcePoolExhausted", "Expected time is 2027-03-01T14:30:00Z."), "waiting provisioning_request request_waiting google", "at 2027-03-01T14:30:00Z"},
		"no end":                      {waiting("ResourcePoolExhausted", "Expected time is indefinite."), "waiting provisioning_request request_waiting google", "as indefinite"},
		"an estimate that has passed": {waiting("ResourcePoolExhausted", "Expected time is 2027-03-01T11:45:00Z."), "waiting provisioning_request request_waiting google", "has passed"},
		"a class that is not Google's queue": {
			waiting("CapacityIsNotFound", "Capacity is not found, CA will try to find it later."), "waiting provisioning_request nodes_full cluster_admin", "no room",
		},
		"not accepted, for a cause": {[]string{consumer, request(is("Accepted", "False", "QuotaExceeded", ""))}, "blocked provisioning_request quota project_admin", ""},
		"waiting on a quota":        {waiting("QuotaExceeded", "Quota 'NVIDIA_L4_GPUS' exceeded."), "blocked provisioning_request quota project_admin", ""},
		"not yet accepted":          {[]string{consumer, request()}, "waiting provisioning_request request_waiting cluster_admin", ""},
		"a time to give up": {
			[]string{consumer, object("ProvisioningRequest", "r", "", `parameters: {ValidUntilSeconds: "7200"}`, conditions(accepted))},
			"waiting provisioning_request request_waiting google", "gives up at 2027-03-01T13:00:00Z",
		},
		"out of time": {failed("WaitTimeExceeded", ""), "blocked provisioning_request stockout workload_owner", ""},
		"OutOfResources is the cluster's limit, not a stockout": {
			failed("OutOfResources", "Max cluster limit reached, nodepools out of resources: a (cpu)"), "blocked provisioning_request cluster_limit cluster_admin", "",
		},
		"no pool":                     {failed("NoQueuedNodepoolAvailable", ""), "blocked provisioning_request no_queued_pool cluster_admin", ""},
		"a small pool":                {failed("NodepoolSizeReached", ""), "blocked provisioning_request pool_at_maximum cluster_admin", ""},
		"a booking that nothing took": {[]string{consumer, expired}, "blocked provisioning_request request_expired workload_owner", ""},
		"every booking expires":       {[]string{object("Pod", "p", fields(ofJob, consumes), "nodeName: n1", "phase: Running"), expired}, "running", ""},
		"nodes taken back":            {[]string{consumer, request(provisioned, is("CapacityRevoked", "True", "", ""))}, "blocked provisioning_request request_expired workload_owner", "taken back"},
		"a request that is not there": {[]string{consumer, object("ProvisioningRequest", "other", "", "", "")}, "blocked provisioning_request request_missing workload_owner", ""},
		"requests that were not read": {[]string{consumer}, "unknown provisioning_request unknown unknown", ""},
		"a job with no pods names it too": {
			[]string{job("", "suspend: true, template: {metadata: {"+consumes+"}}", ""), request(accepted)}, "waiting provisioning_request request_waiting google", "",
		},
	}.run(t)
}

func TestARequestThatATemplateNamesIsNotUnused(t *testing.T) {
	for annotation, wantUnused := range map[string]bool{
		"note": true,
		"autoscaling.x-k8s.io/consume-provisioning-request":             false,
		"cluster-autoscaler.kubernetes.io/consume-provisioning-request": false,
	} {
		answer := why(t, "ns/j", unplaced(onL4, oneGPU, unmatched), cpuNode, request(accepted),
			"{kind: PodTemplate, metadata: {namespace: ns, name: t}, template: {spec: {"+fields(onL4, asking(oneGPU))+"}}}",
			object("Job", "other", "", "suspend: true, template: {metadata: {annotations: {"+annotation+": r}}}", ""))
		if got := verdict(answer); (answer.Hold.Cause == explain.RequestUnused) != wantUnused {
			t.Errorf("with %s on another Job's template, got %s", annotation, got)
		}
	}
}

func TestWhyAtTheClass(t *testing.T) {
	ofClass := func(requests string) string {
		return unplaced("nodeSelector: {cloud.google.com/compute-class: c}", requests, unmatched)
	}
	out := entry(0, constrained("ReservationCapacityExceeded", "12:10"))
	whyCases{
		"every rule has failed": {[]string{ofClass("cpu: 1"), class(twoRules, out, entry(1, constrained("OutOfResources", "12:04")))}, "waiting class stockout google", "Every rule"},
		"every rule has met one zone's stockout": {
			[]string{ofClass("cpu: 1"), class(twoRules, out, entry(1, constrained("OutOfResources", "12:04"))), failedIn("11:58", "us-central1-a", "GCE out of resources")},
			"waiting autoscaler stockout google", "Stocked out in us-central1-a:",
		},
		"a later rule is adding": {[]string{ofClass("cpu: 1"), class(twoRules, out, entry(1, inProgress("11:58")))}, "waiting class scaling_up nobody", "Priority 1"},
		"no rule fits":           {[]string{ofClass("cpu: 30"), class(twoRules)}, "blocked class too_large workload_owner", ""},
		"no rule can work":       {[]string{ofClass("cpu: 1"), class(twoRules, entry(0, misconfigured), entry(1, misconfigured))}, "blocked class class_misconfigured cluster_admin", ""},
		"no such class":          {[]string{ofClass("cpu: 1"), "{kind: ComputeClass, metadata: {name: d}}"}, "blocked class class_missing workload_owner", ""},
		"without a status the events speak": {
			[]string{ofClass("cpu: 1"), class(twoRules), failedIn("11:55", "us-central1-a", "GCE out of resources"), refusal("11:58", "2 node(s) had untolerated taint {a: b}")},
			"waiting autoscaler stockout google", "Stocked out in us-central1-a:",
		},
	}.run(t)
}

func TestWhyAtTheAutoscaler(t *testing.T) {
	const backoff, atMax = "1 in backoff after failed scale-up", "1 max node group size reached"
	pod, stockout := unplaced(onL4, oneGPU, unmatched), failedIn("11:50", "us-central1-a", "GCE out of resources")
	whyCases{
		"a stockout":          {[]string{pod, triggered("11:49", "us-central1-a"), stockout, refusal("11:58", backoff)}, "waiting autoscaler stockout google", "us-central1-a: Google could not give a node with 1 × L4."},
		"the same zone again": {[]string{pod, stockout, triggered("11:58", "us-central1-a")}, "waiting autoscaler stockout google", "trying again"},
		"another zone":        {[]string{pod, stockout, triggered("11:58", "us-central1-b")}, "waiting autoscaler scaling_up nobody", "adding a node in us-central1-b. Before that"},
		"another zone, while another pod hears of the backoff": {
			[]string{pod, strings.Replace(pod, "name: p", "name: q", 1), stockout, triggered("11:56", "us-central1-b"), event("q", "NotTriggerScaleUp", "11:57", backoff)},
			"waiting autoscaler scaling_up nobody", "",
		},
		"another zone, which is then backed off too": {
			[]string{pod, stockout, triggered("11:56", "us-central1-b"), refusal("11:57", backoff)}, "waiting autoscaler stockout google", "",
		},
		"a quota before a stockout": {[]string{pod, failedIn("11:45", "us-central1-b", "GCE quota exceeded"), stockout}, "blocked autoscaler quota project_admin", "us-central1-b"},
		"no-break spaces":           {[]string{pod, failedIn("11:50", "us-central1-a", "GCE out\u00a0of resources")}, "waiting autoscaler stockout google", ""},
		"addresses":                 {[]string{pod, failedIn("11:50", "us-central1-a", "IP space exhausted")}, "blocked autoscaler addresses project_admin", ""},
		"a backoff is no stockout":  {[]string{pod, triggered("11:50", "us-central1-a"), refusal("11:58", backoff)}, "waiting autoscaler backoff unknown", ""},
		"the log explains a backoff": {
			[]string{pod, refusal("11:58", backoff), scaleUp("a", "11:50", "gpus", "p"), result("a", "11:51", "out.of.resources")}, "waiting autoscaler stockout google", "us-central1-a",
		},
		"another pod's failure": {
			[]string{pod, refusal("11:58", backoff), scaleUp("a", "11:50", "gpus", "other"), result("a", "11:51", "quota.exceeded")}, "unknown autoscaler backoff unknown", "",
		},
		"a result by itself, without its envelope": {
			[]string{pod, `{resultInfo: {measureTime: "1803902000", results: [{errorMsg: {messageId: scale.up.error.out.of.resources, parameters: [a/zones/us-east4-c/instanceGroups/g]}}]}}`},
			"waiting autoscaler stockout google", "us-east4-c",
		},
		"an old failure is over":              {[]string{pod, failedIn("10:50", "us-central1-a", "GCE quota exceeded"), triggered("11:58", "us-central1-a")}, "waiting autoscaler scaling_up nobody", ""},
		"a node that never came":              {[]string{pod, triggered("11:10", "us-central1-a")}, "waiting autoscaler scale_up_failed unknown", "20m later"},
		"the pool grew to its maximum for it": {[]string{pod, triggered("11:55", "us-central1-a"), refusal("11:56", atMax)}, "waiting autoscaler scaling_up nobody", ""},
		"the cluster's limit":                 {[]string{pod, refusal("11:58", "2 max cluster cpu, memory limit reached")}, "blocked autoscaler cluster_limit cluster_admin", ""},
		"no limit for the GPU":                {[]string{pod, noScaleUp("napFailureReasons: [{messageId: no.scale.up.nap.pod.gpu.no.limit.defined}]")}, "blocked autoscaler cluster_limit cluster_admin", ""},
		"its pool at its maximum":             {[]string{unplaced(onL4, oneGPU, noGPUs), l4Node, refusal("11:58", atMax)}, "blocked node_pool pool_at_maximum cluster_admin", "node pool gpus"},
		"a pool at its maximum, of nodes that are too small": {
			[]string{unplaced(onL4, oneGPU+", cpu: 30", "1 Insufficient cpu."), l4Node, refusal("11:58", atMax)}, "blocked node_pool too_large workload_owner", "cpu",
		},
		"a node without a driver came after the stockout": {
			[]string{unplaced(onL4, oneGPU, noGPUs), failedIn("11:35", "us-central1-a", "GCE out of resources"), triggered("11:40", "us-central1-b"), machine("l4", l4Label, "", "", "11:42")},
			"blocked node no_driver cluster_admin", "",
		},
		"without events, an empty pool is no wrong selector": {[]string{pod, cpuNode}, "unknown autoscaler unknown unknown", "were not read"},
		"another pool at its maximum":                        {[]string{pod, refusal("11:58", atMax)}, "blocked node_pool selector workload_owner", "gke-accelerator=nvidia-l4"},
		"a CPU pool at its maximum":                          {[]string{unplaced("", oneGPU, noGPUs), cpuNode, otherNode, refusal("11:58", atMax)}, "blocked node_pool no_room cluster_admin", "no node that it may use has any"},
	}.run(t)
}

func TestAnotherPoolsBackoffIsNotBlamed(t *testing.T) {
	heard := refusal("11:58", "1 in backoff after failed scale-up")
	logged := func(pool, zone string) string {
		return noScaleUp("skippedMigs: [{mig: {nodepool: " + pool + ", zone: " + zone + "}, reason: {messageId: no.scale.up.mig.skipped, parameters: [in backoff after failed scale-up]}}]")
	}
	onT4 := unplaced("nodeSelector: {cloud.google.com/gke-accelerator: nvidia-tesla-t4}", oneGPU, unmatched)
	inB := unplaced("nodeSelector: {topology.kubernetes.io/zone: us-central1-b}", oneGPU, unmatched)
	whyCases{
		"an event names no pool":     {[]string{onT4, heard}, "unknown autoscaler backoff unknown", "If it could not: No node or autoscaled pool meets its selectors"},
		"either way it only waits":   {[]string{unplaced(onL4, oneGPU, noGPUs), l4Node, heard}, "waiting autoscaler backoff unknown", "whether it could take"},
		"no pool could ever take it": {[]string{unplaced(onL4, "nvidia.com/gpu: 16", unmatched), heard}, "blocked node_pool too_large workload_owner", ""},
		"a pool of other hardware":   {[]string{onT4, l4Node, heard, logged("gpus", "us-central1-a")}, "blocked node_pool selector workload_owner", ""},
		"a pool that has no node":    {[]string{onT4, l4Node, logged("other", "us-central1-a")}, "unknown autoscaler backoff unknown", ""},
		"its pool, in its zone":      {[]string{inB, l4Node, heard, logged("gpus", "us-central1-b")}, "waiting autoscaler backoff unknown", "why that failed"},
		"its pool, in another zone":  {[]string{inB, l4Node, heard, logged("gpus", "us-central1-a")}, "blocked node_pool selector workload_owner", ""},
	}.run(t)
	check(t, "degraded inferred; unknown", gist(classOf(t, class("priorities: [{machineFamily: n4}]"), pod("p", ""), heard)))
}

func TestAVeryNewPodIsNotCalledBlocked(t *testing.T) {
	fresh := func(document string) string { return strings.Replace(document, stamp("11:00"), stamp("11:59"), 1) }
	pod, heard := fresh(unplaced(onL4, oneGPU, unmatched)), event("p", "FailedScheduling", "11:59", "")
	whyCases{
		"the autoscaler has yet to look": {[]string{pod, cpuNode, heard}, "unknown scheduler selector unknown", "under 2m old"},
		"it has looked":                  {[]string{pod, refusal("12:00", "1 node(s) didn't match Pod's node affinity/selector")}, "blocked node_pool selector workload_owner", ""},
		"another pod has waited longer": {
			[]string{pod, strings.Replace(unplaced(onL4, oneGPU, unmatched), "name: p", "name: q", 1), heard}, "blocked scheduler selector workload_owner", "",
		},
		"no node could ever take it": {[]string{fresh(unplaced(onL4, "nvidia.com/gpu: 16", unmatched)), heard}, "blocked node_pool too_large workload_owner", ""},
		"its claim is being bound":   {[]string{fresh(unplaced("", "", "pod has unbound immediate PersistentVolumeClaims."))}, "unknown scheduler volume unknown", ""},
		"its volume is being mounted": {
			[]string{fresh(placed("p", stuckOn("ContainerCreating"))), event("p", "FailedMount", "11:59", "")}, "unknown node volume unknown", "",
		},
	}.run(t)
}

func TestWhyAtTheScheduler(t *testing.T) {
	const tainted = "0/2 nodes are available: 1 node(s) didn't match Pod's node affinity/selector, 1 node(s) had untolerated taint(s)."
	// The events were read, and the autoscaler has none.
	heard := event("p", "FailedScheduling", "11:58", "")
	barred := func(key string) string {
		return machine("l4", l4Label, oneGPU, "{key: "+key+", effect: NoSchedule}", "08:00")
	}
	whyCases{
		"without nodes, too few GPUs is all that is known": {[]string{unplaced("", oneGPU, noGPUs), heard}, "blocked scheduler no_room cluster_admin", "nvidia.com/gpu"},
		"more GPUs than its nodes have":                    {[]string{unplaced(onL4, "nvidia.com/gpu: 2", noGPUs), l4Node, otherNode, heard}, "blocked scheduler too_large workload_owner", "more than 1"},
		"one node of many says nothing of the others": {
			[]string{unplaced(onL4, "nvidia.com/gpu: 2", "0/9 nodes are available: 9 Insufficient nvidia.com/gpu."), l4Node, heard}, "blocked scheduler no_room cluster_admin", "No node has enough",
		},
		"more GPUs than any node has": {[]string{unplaced(onL4, "nvidia.com/gpu: 16", unmatched)}, "blocked node_pool too_large workload_owner", "more than 8"},
		"too large beside the DaemonSets": {
			[]string{unplaced(onL4, oneGPU+", cpu: 8", "1 Insufficient cpu."), l4Node, refusal("11:58", "1 Insufficient cpu")}, "blocked node_pool too_large workload_owner", "cpu",
		},
		"a model by another name": {
			[]string{unplaced("nodeSelector: {cloud.google.com/gke-accelerator: t4}", oneGPU, unmatched)}, "blocked node_pool no_such_hardware workload_owner", "nvidia-tesla-t4",
		},
		"a model that is new to the catalog": {
			[]string{unplaced("nodeSelector: {cloud.google.com/gke-accelerator: nvidia-z9}", oneGPU, unmatched), heard}, "blocked scheduler selector workload_owner", "",
		},
		"the one label that no node has": {
			[]string{unplaced("nodeSelector: {cloud.google.com/gke-accelerator: nvidia-l4, team: a}", oneGPU, unmatched), l4Node, otherNode, heard}, "blocked scheduler selector workload_owner", "(team=a)",
		},
		"only a node that bars it is large enough": {
			[]string{unplaced("", "cpu: 30", "1 Insufficient cpu, 1 node(s) had untolerated taint(s)."), cpuNode, strings.Replace(barred("team"), "cpu: 8", "cpu: 96", 1)},
			"blocked scheduler too_large workload_owner", "cpu",
		},
		"a taint":           {[]string{unplaced(onL4, oneGPU, tainted), cpuNode, barred("team")}, "blocked scheduler taint workload_owner", "team:NoSchedule"},
		"a tolerated taint": {[]string{unplaced(onL4+", tolerations: [{operator: Exists}]", oneGPU, noGPUs), barred("team")}, "waiting scheduler nodes_full cluster_admin", ""},
		"a node not ready":  {[]string{unplaced(onL4, oneGPU, tainted), barred("node.kubernetes.io/not-ready")}, "waiting node node_unavailable cluster_admin", ""},
		"no driver":         {[]string{unplaced(onL4, oneGPU, noGPUs), triggered("11:40", "us-central1-a"), machine("l4", l4Label, "", "", "11:42")}, "blocked node no_driver cluster_admin", ""},
		"an unbound claim":  {[]string{unplaced("", "", "0/2 nodes are available: pod has unbound immediate PersistentVolumeClaims.")}, "blocked scheduler volume workload_owner", ""},
		"a gate":            {[]string{unplaced("schedulingGates: [{name: a/b}]", "", "")}, "waiting scheduler gated cluster_admin", "a/b"},
		"a new reason":      {[]string{unplaced("", "", "0/2 nodes are available: 2 node(s) were haunted.")}, "unknown scheduler unknown unknown", ""},
		"an image":          {[]string{placed("p", stuckOn("ImagePullBackOff"))}, "blocked node image workload_owner", ""},
		"a crash":           {[]string{placed("p", strings.Replace(stuckOn("CrashLoopBackOff"), "Pending", "Running", 1))}, "blocked node container workload_owner", ""},
		"a mount":           {[]string{placed("p", stuckOn("ContainerCreating")), event("p", "FailedMount", "11:58", "")}, "blocked node volume workload_owner", ""},
		"nothing is wrong":  {[]string{placed("p", stuckOn("ContainerCreating"))}, "waiting node starting nobody", ""},
	}.run(t)
}

func TestPodsThatWaitForDifferentCausesAreAllNamed(t *testing.T) {
	answer := why(t, "ns/j", unplaced(onL4, oneGPU, unmatched), triggered("11:58", "us-central1-a"),
		placed("a", stuckOn("ErrImagePull")), placed("b", stuckOn("ImagePullBackOff")), placed("c", "phase: Running"))
	check(t, []any{explain.Image, 2, explain.ScalingUp, explain.PodCount{Running: 1, Pending: 3}},
		[]any{answer.Hold.Cause, answer.Hold.Pods, answer.Others[0].Cause, answer.Pods})
}

func TestAPodKnownOnlyByItsEvents(t *testing.T) {
	stockout := failedIn("11:50", "us-central1-a", "GCE out of resources")
	check(t, "waiting autoscaler stockout google", verdict(why(t, "ns/p", stockout)))
	check(t, "unknown autoscaler stockout google", verdict(why(t, "ns/p", stockout, placed("other", "phase: Running"))))
}

func TestEveryKindOfWorkloadIsFound(t *testing.T) {
	for _, traits := range workload.AllTraits() {
		if traits.Kind == workload.Pod {
			continue
		}
		apiVersion, plural := traits.Resource()
		documents := []string{
			fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {namespace: ns, name: x}, status: {%s}}", apiVersion, traits.Kind, conditions(is("Failed", "True", "", ""))),
			"{apiVersion: other.io/v1, kind: Job, metadata: {namespace: ns, name: x}}",
		}
		for _, name := range []string{"ns/x", "NS/" + plural + "." + traits.Group + "/x"} {
			answer := why(t, name, documents...)
			check(t, traits.Kind+" failed", answer.Kind+" "+string(answer.State))
		}
	}
}

func TestFindingWhatIsNamed(t *testing.T) {
	owned := func(kind, name, by, rest string) string {
		return object(kind, name, fields("ownerReferences: [{"+by+"}]", rest), "", "")
	}
	snapshot := snapshotOf(t,
		job("", "", ""), object("ProvisioningRequest", "j", "", "", ""), unplaced("", "", ""),
		owned("StatefulSet", "serve", "kind: LeaderWorkerSet, name: serve", ""), owned("Pod", "serve-0", "kind: StatefulSet, name: serve", ""),
		owned("Pod", "web-5d-x", "kind: ReplicaSet, name: web-5d", "labels: {pod-template-hash: 5d}"),
		object("Job", "twin", "", "", ""), object("Deployment", "twin", "", "", ""), event("gone", "FailedScheduling", "11:00", ""),
		owned("Job", "loop", "kind: Job, name: loop", ""), kueueWorkload("", ""))
	for name, want := range map[string]string{
		"ns/j": "Job with 1", "ns/p": "Pod with 1", "ns/w": "Workload with 1", "ns/provisioningrequest/j": "ProvisioningRequest with 0",
		"ns/serve": "LeaderWorkerSet with 1", "ns/web": "Deployment with 1", "ns/gone": "Pod with 1", "ns/loop": "Job with 0", "ns/job/twin": "Job with 0",
		"ns/twin": "say which, as in ns/Deployment/twin", "ns/servo": "did you mean ns/serve?", "job/j": "did you mean ns/Job/j?",
		"ns/nothing": "kubectl get all,", "j": "want NAMESPACE/NAME", "ns/../j": "unknown kind", "ns/jbo/j": `did you mean "Job"?`, "a b/j": "want NAMESPACE/NAME",
	} {
		answer, err := ask(snapshot, name)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(answer.Kind, " with ", answer.Pods.Pending)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestExplainPointsToWhyForAPodWithoutAClass(t *testing.T) {
	documents := []string{unplaced(onL4, oneGPU, unmatched), failedIn("11:50", "us-central1-a", "GCE out of resources")}
	for _, options := range []explain.Options{{}, {Pod: "ns/p"}} {
		text := textOf(t, diagnose(t, options, documents...))
		if !strings.Contains(text, "Stocked out in us-central1-a") || !strings.Contains(text, "obtain why ns/p") || strings.Contains(text, "No ComputeClass was found") {
			t.Error(text)
		}
	}
}

func TestOneStockedOutZoneIsNotAStockoutOfTheClass(t *testing.T) {
	const rule, stockout = "priorities: [{machineFamily: n4}]", "GCE out of resources"
	waiting, inA := pod("p", ""), failedIn("11:55", "us-central1-a", stockout)
	out := constrained("OutOfResources", "12:10")
	allConstrained := class(twoRules, entry(0, out), entry(1, out))
	for name, tc := range map[string]struct {
		documents []string
		want      explain.State
	}{
		"one zone":                     {[]string{class(rule), waiting, inA}, explain.Degraded},
		"one zone, with several rules": {[]string{class(twoRules), waiting, inA}, explain.Degraded},
		"not the zone of its nodes":    {[]string{class(rule), waiting, node("n", "0", "08:00"), failedIn("11:55", "us-central1-b, us-central1-c", stockout)}, explain.Degraded},
		"the class's only zone":        {[]string{class("priorities: [{machineFamily: n4, location: {zones: [us-central1-a]}}]"), waiting, inA}, explain.StockedOut},
		"the pod's only zone":          {[]string{class(rule), podWith("p", "", "", "cpu: 1", "topology.kubernetes.io/zone: us-central1-a"), inA}, explain.StockedOut},
		"only backoffs are left":       {[]string{class(rule), waiting, inA, refusal("11:56", "1 in backoff after failed scale-up")}, explain.StockedOut},
		"a quota is the region's":      {[]string{class(rule), waiting, failedIn("11:55", "us-central1-a", "GCE quota exceeded")}, explain.StockedOut},

		"every rule constrained, by one zone": {[]string{allConstrained, waiting, inA}, explain.Degraded},
		"with nobody waiting":                 {[]string{allConstrained, pod("p", "n")}, explain.Degraded},
		"by all the zones of its nodes":       {[]string{allConstrained, waiting, node("n", "0", "08:00"), failedScaleUp("p", "11:55", stockout)}, explain.StockedOut},
		"with only backoffs left":             {[]string{allConstrained, waiting, inA, refusal("11:56", "2 in backoff after failed scale-up")}, explain.StockedOut},
		"every rule suspended":                {[]string{class(rule, entry(0, suspended("OutOfResources", "12:10"))), waiting, inA}, explain.StockedOut},
	} {
		if c := classOf(t, tc.documents...); c.State != tc.want || c.Search("acme-ml", explain.RemedyOptions{}) == nil {
			t.Errorf("%s: got %s (%s), want %s and a search for a remedy", name, c.State, c.Summary, tc.want)
		}
	}
}

func TestADiagnosisReadsTheSameThroughAServer(t *testing.T) {
	here, there := cluster.New(), cluster.New()
	err := here.AddFiles(disk.Objects([]string{"../../../examples/incident"}, nil))
	encoded, encodeErr := here.Encode()
	if err := errors.Join(err, encodeErr, there.AddFiles(kubefile.Parse("-", encoded))); err != nil {
		t.Fatal(err)
	}
	for _, options := range []explain.Options{{Now: at("22:10")}, {Now: at("22:10"), Pod: "finetune-1"}} {
		local, err := explain.Explain(here, options)
		served, servedErr := explain.Explain(there, options)
		if err := errors.Join(err, servedErr); err != nil {
			t.Fatal(err)
		}
		check(t, textOf(t, local), textOf(t, throughJSON(t, served)))
	}
}
