package manifest

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/samber/lo"
	corev1 "k8s.io/api/core/v1"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/kube/workload"
	"example.com/obtain/plan"
)

// runTimeLabel has Kueue stop a job that has been admitted for so many seconds.
const runTimeLabel = workload.KueueGroup + "/max-exec-time-seconds"

// CanUseKueue reports whether a request that can queue also gets the set of Kueue.
// The team's own queue takes that one's place.
func CanUseKueue(spec *plan.Spec) bool {
	return spec.Kubernetes.LocalQueue == "" && whyNotKueue(spec.Workload) == ""
}

// whyNotKueue says why Kueue cannot make a workload's request, or is "" if it can.
func whyNotKueue(w *workload.Workload) string {
	switch {
	case w == nil:
	case slices.ContainsFunc(w.Workers(), hasClaims):
		return "Kueue would copy the workers' resource claims into its request, which cannot resolve them."
	case w.IsService() && w.Kind != workload.Pod && w.Controls() == nil:
		return fmt.Sprintf("Kueue would make a new request for each pod that a %s replaces.", w.Kind)
	}
	return ""
}

// Kueue returns the set in which Kueue makes the Flex-Start request: a flavor,
// an admission check with its config, two queues and the job. It replaces the
// queued set. Ask CanQueue and CanUseKueue first.
func Kueue(o SetRequest) BuiltSet {
	b := newBuilder(o, plan.KueueSet, catalog.FlexStart, "Queue for Flex-Start in "+o.Target.Zone+" through Kueue")
	b.queueNotes()
	b.requireQueuedPools()
	b.requireKueue()

	jobs := b.jobs(b.queuedNodes())
	config := b.requestConfig(jobs[0])
	config["parameters"] = b.queueParameters()
	name := b.unique(b.spec.Name+"-flex", []any{config, b.resourceGroup("", jobs[0]), b.spec.Kubernetes.KueueVersion})
	b.note("Kueue makes its own ProvisioningRequest, so apply this set or the queued one, never both. It has its own ClusterQueue, %s, and leaves yours as they are.", name)
	b.note("From 0.19, Kueue evicts a job whose pods are not ready 30 minutes after they start, and asks for nodes again. For a slower start, raise its waitForPodsReady.timeout.")
	if jobs[0].Kind != workload.Job {
		b.require(fmt.Sprintf("Kueue's integration for %s must be on.", jobs[0].Kind))
	}
	// The flavor has no labels, which Kueue would also put on a head that needs other nodes.
	b.add(plan.ResourceFlavor, b.kueueObject("ResourceFlavor", b.clusterMeta(name), fields{}))
	b.add(plan.ProvisioningRequestConfig, b.kueueObject("ProvisioningRequestConfig", b.clusterMeta(name), config))
	b.add(plan.AdmissionCheck, b.kueueObject("AdmissionCheck", b.clusterMeta(name), fields{
		"controllerName": workload.KueueGroup + "/provisioning-request",
		"parameters":     fields{"apiGroup": workload.KueueGroup, "kind": "ProvisioningRequestConfig", "name": name},
	}))
	b.add(plan.ClusterQueue, b.kueueObject("ClusterQueue", b.clusterMeta(name), fields{
		"namespaceSelector":       fields{"matchLabels": fields{corev1.LabelMetadataName: b.spec.Kubernetes.Namespace}},
		"resourceGroups":          []fields{b.resourceGroup(name, jobs[0])},
		"admissionChecksStrategy": fields{"admissionChecks": []fields{{"name": name}}},
	}))
	b.add(plan.LocalQueue, b.kueueObject("LocalQueue", b.meta(name, nil), fields{"clusterQueue": name}))
	for _, job := range jobs {
		enqueue(job, name)
	}
	b.addJobs(jobs)
	b.kueueSteps()
	return b.BuiltSet
}

// enqueue hands a workload to a LocalQueue. Kueue itself holds back the pods of
// a kind that cannot be suspended.
func enqueue(w *workload.Workload, queue string) {
	set(&w.Labels, workload.QueueLabel, queue)
	if controls := w.Controls(); controls != nil {
		controls["suspend"] = true
	}
}

func (b *builder) kueueSteps() {
	b.checkStep()
	b.applyInTime()
	b.step("Watch the workload. Kueue starts the job when it is Admitted.",
		"kubectl", "get", "workloads."+workload.KueueGroup, "--namespace="+b.spec.Kubernetes.Namespace, "--watch")
	b.deleteStep()
}

func (b *builder) kueueObject(kind string, metadata, spec fields) fields {
	return object(workload.KueueGroup+"/"+b.spec.Kubernetes.KueueVersion, kind, metadata, spec)
}

func (b *builder) requireKueue() {
	text := "Kueue 0.15 or later must be installed. For an older one, plan again with kubernetes.kueueVersion: v1beta1."
	if b.spec.Kubernetes.KueueVersion == "v1beta1" {
		text = "Kueue 0.12 or later must be installed, and must serve v1beta1."
	}
	b.require(text, "kubectl", "get", "--raw", "/apis/"+workload.KueueGroup+"/"+b.spec.Kubernetes.KueueVersion)
}

// requestConfig is the spec of a ProvisioningRequestConfig, less its parameters.
func (b *builder) requestConfig(job *workload.Workload) fields {
	config := fields{
		"provisioningClassName": queuedClass,
		// This keeps the pods on the nodes that were made for them.
		"podSetUpdates": fields{"nodeSelector": []fields{
			{"key": workload.RequestLabel, "valueFromProvisioningClassDetail": "ResizeRequestName"},
		}},
	}
	if name := workload.AcceleratorOf(b.shape.Machine); name != "" {
		config["managedResources"] = []corev1.ResourceName{name}
	}
	if b.spec.IsJob() {
		// A retry would wait all over again, past the latest start.
		config["retryStrategy"] = fields{"backoffLimitCount": 0}
	}
	if len(job.Workers()) > 1 {
		config["podSetMergePolicy"] = "IdenticalWorkloadSchedulingRequirements"
		b.note("GKE takes one pod set in a request, and Kueue merges the groups of workers only if their resources and tolerations are the same. If they differ, the request fails.")
	}
	return config
}

// resourceGroup covers every resource that the job's pods request, as Kueue
// demands. Only the accelerators are limited: to those planned.
func (b *builder) resourceGroup(flavor string, job *workload.Workload) fields {
	const unlimited = "1P" // Kueue counts CPU in thousandths, so much more would overflow.
	covered := corev1.ResourceList{corev1.ResourceCPU: {}, corev1.ResourceMemory: {}, corev1.ResourceEphemeralStorage: {}}
	for _, g := range job.Groups {
		maps.Copy(covered, workload.Resources(&g.Template.Spec))
	}
	names := slices.Sorted(maps.Keys(covered))
	quotas := lo.Map(names, func(name corev1.ResourceName, _ int) fields {
		return fields{"name": name, "nominalQuota": lo.Ternary(name == workload.AcceleratorOf(b.shape.Machine), strconv.Itoa(b.shape.AcceleratorCount), unlimited)}
	})
	return fields{"coveredResources": names, "flavors": []fields{{"name": flavor, "resources": quotas}}}
}
