package lint

import (
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/kube/kubefile"
	"example.com/obtain/internal/kube/workload"
	"example.com/obtain/internal/yamldoc"
)

// maxPods bounds a count of replicas, far above any cluster's.
const maxPods = 1 << 20

// Workload is the pods of one pod template.
type Workload struct {
	// Name is "Kind/name".
	Name string
	// Pods is how many run at once. It is 0 for those that another object of
	// the input accounts for, and for a DaemonSet, which adds no nodes.
	Pods int

	pod     corev1.PodSpec
	floor   catalog.Floor
	volumes []volume
	placement
}

func workloadsOf(o kubefile.Object, storage *storage) []*Workload {
	var workloads []*Workload
	owned := sync.OnceValue(func() bool { return o.Get("metadata", "ownerReferences").Exists() })
	findTemplates(o.Kind, place{Value: o.Value}, func(template place, pods int) {
		spec := template.Get("spec")
		if !spec.Get("containers").Exists() {
			return
		}
		w := &Workload{Name: o.Kind + "/" + input.Clip(o.Name), Pods: min(max(pods, 0), maxPods), pod: podResources(spec), placement: placementOf(spec)}
		if owned() {
			w.Pods = 0
		}
		w.floor = workload.RequestsOf(&w.pod).Floor()
		w.volumes = storage.volumesOf(o, w.Name, spec)
		workloads = append(workloads, w)
	})
	return workloads
}

// findTemplates calls add with each pod template of an object, and how many of
// its pods run at once.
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
func podResources(spec kubefile.Value) corev1.PodSpec {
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
		if q, err := quantity(value); err == nil {
			list[corev1.ResourceName(name)] = q
		}
	}
	return list
}

func quantity(v kubefile.Value) (resource.Quantity, error) {
	return yamldoc.Quantity(strings.Trim(string(v.JSON), `"`))
}
