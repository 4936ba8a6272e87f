package lint

import (
	"sync"

	corev1 "k8s.io/api/core/v1"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/kube/kubefile"
	"example.com/obtain/internal/kube/workload"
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
	for _, set := range podSetsOf(o.Kind, o.Value) {
		spec := set.Template.Get("spec")
		if !spec.Get("containers").Exists() {
			continue
		}
		w := &Workload{Name: o.Kind + "/" + input.Clip(o.Name), Pods: min(max(set.Pods, 0), maxPods), pod: podResources(spec), placement: placementOf(spec)}
		if owned() {
			w.Pods = 0
		}
		w.floor = workload.RequestsOf(&w.pod).Floor()
		w.volumes = storage.volumesOf(o, w.Name, spec)
		workloads = append(workloads, w)
	}
	return workloads
}

// podSetsOf adds to the kinds that Obtain plans those that it only reviews. Pods and
// Deployments come by the thousand in a saved cluster, so they are not decoded whole.
func podSetsOf(kind string, object kubefile.Value) []workload.PodSet {
	switch kind {
	case workload.Pod:
		return []workload.PodSet{{Template: object, Pods: 1}}
	case "PodTemplate":
		return []workload.PodSet{{Template: object.Get("template")}}
	case "DaemonSet":
		return []workload.PodSet{{Template: object.Get("spec", "template")}}
	case workload.Deployment, "ReplicaSet", "ReplicationController", "Rollout":
		return []workload.PodSet{{Template: object.Get("spec", "template"), Pods: place{Value: object.Get("spec", "replicas")}.number(1)}}
	case "CronJob":
		return podSetsOf(workload.Job, object.Get("spec", "jobTemplate"))
	}
	traits, known := workload.TraitsOf(kind)
	if !known {
		return nil
	}
	var tree map[string]any
	_ = object.Decode(&tree) // Workloads are not lint's to validate.
	return traits.PodSets(tree)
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
		if q, err := value.Quantity(); err == nil {
			list[corev1.ResourceName(name)] = q
		}
	}
	return list
}
