package lint

import (
	"regexp"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/kube/kubefile"
	"example.com/obtain/internal/kube/workload"
)

// maxPods bounds a count of replicas, far above any cluster's.
const maxPods = 1 << 20

// Workload is some like pods: those of one pod template.
type Workload struct {
	// Name is "Kind/name".
	Name string
	// Pods is how many run at once. It is 0 for those that another object of
	// the input accounts for, and for a DaemonSet, which adds no nodes.
	Pods int

	spec    place
	pod     corev1.PodSpec
	floor   catalog.Floor
	volumes []volume
	placement
}

func workloadsOf(o kubefile.Object, storage *storage) []*Workload {
	var workloads []*Workload
	owned := sync.OnceValue(func() bool { return o.Get("metadata", "ownerReferences").Exists() })
	add := func(template place, pods int) {
		spec := template.at("spec")
		if !spec.has("containers") {
			return
		}
		w := &Workload{Name: o.Kind + "/" + input.Clip(o.Name), Pods: min(max(pods, 0), maxPods), spec: spec, pod: podResources(spec)}
		if owned() {
			w.Pods = 0
		}
		w.floor, w.volumes = workload.RequestsOf(&w.pod).Floor(), storage.volumesOf(o, w)
		w.readPlacement()
		workloads = append(workloads, w)
	}
	findTemplates(o.Kind, place{Value: o.Value}, add)
	return workloads
}

func findTemplates(kind string, object place, add func(template place, pods int)) {
	count := func(v place, keys ...string) int { return min(v.at(keys...).number(1), maxPods) }
	parallel := func(job place) int { return min(count(job, "parallelism"), job.at("completions").number(maxPods)) }
	switch kind {
	case "Pod":
		add(object, 1)
	case "PodTemplate":
		add(object.at("template"), 0)
	case "DaemonSet":
		add(object.at("spec", "template"), 0)
	case "Deployment", "StatefulSet", "ReplicaSet", "ReplicationController", "Rollout":
		add(object.at("spec", "template"), count(object, "spec", "replicas"))
	case "Job":
		add(object.at("spec", "template"), parallel(object.at("spec")))
	case "CronJob":
		findTemplates("Job", object.at("spec", "jobTemplate"), add)
	case "JobSet":
		for _, job := range object.at("spec", "replicatedJobs").items() {
			add(job.at("template", "spec", "template"), count(job, "replicas")*parallel(job.at("template", "spec")))
		}
	case "LeaderWorkerSet":
		groups, group := count(object, "spec", "replicas"), object.at("spec", "leaderWorkerTemplate")
		workers := count(group, "size")
		if group.has("leaderTemplate") {
			add(group.at("leaderTemplate"), groups)
			workers--
		}
		add(group.at("workerTemplate"), groups*workers)
	case "RayCluster", "RayJob", "RayService":
		cluster := object.at("spec")
		for _, nested := range []place{cluster, cluster.at("rayClusterSpec"), cluster.at("rayClusterConfig")} {
			add(nested.at("headGroupSpec", "template"), 1)
			for _, group := range nested.at("workerGroupSpecs").items() {
				add(group.at("template"), count(group, "replicas")*count(group, "numOfHosts"))
			}
		}
	}
}

// podResources reads only what sizes a pod, so that a fault elsewhere in the
// workload, which is not this package's to judge, does not hide its size.
func podResources(spec place) corev1.PodSpec {
	requirements := func(v kubefile.Value) corev1.ResourceRequirements {
		return corev1.ResourceRequirements{Requests: quantities(v.Get("requests")), Limits: quantities(v.Get("limits"))}
	}
	containers := func(key string) (all []corev1.Container) {
		for _, c := range spec.Get(key).Items() {
			all = append(all, corev1.Container{
				Resources: requirements(c.Get("resources")), RestartPolicy: new(corev1.ContainerRestartPolicy(c.Get("restartPolicy").Text())),
			})
		}
		return all
	}
	return corev1.PodSpec{Containers: containers("containers"), InitContainers: containers("initContainers"), Resources: new(requirements(spec.Get("resources")))}
}

func quantities(v kubefile.Value) corev1.ResourceList {
	list := corev1.ResourceList{}
	for name, value := range v.Fields() {
		if q, ok := quantity(value); ok {
			list[corev1.ResourceName(name)] = q
		}
	}
	return list
}

// plausibleQuantity keeps out the huge exponents that take minutes to expand.
var plausibleQuantity = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[+-]?[\d.]{1,30}([a-zA-Z]{0,2}|[eE][+-]?\d{1,2})$`)
})

func quantity(v kubefile.Value) (resource.Quantity, bool) {
	text := strings.Trim(string(v.JSON), `"`)
	if !plausibleQuantity().MatchString(text) {
		return resource.Quantity{}, false
	}
	q, err := resource.ParseQuantity(text)
	return q, err == nil
}
