package cluster

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/kube/workload"
)

// Pod is a pod.
type Pod struct {
	Meta `json:"metadata"`
	Spec struct {
		NodeName     string            `json:"nodeName"`
		NodeSelector map[string]string `json:"nodeSelector"`
		Affinity     struct {
			Node struct {
				Required struct {
					Terms []term `json:"nodeSelectorTerms"`
				} `json:"requiredDuringSchedulingIgnoredDuringExecution"`
			} `json:"nodeAffinity"`
		} `json:"affinity"`
		Gates          []struct{}    `json:"schedulingGates"`
		InitContainers []container   `json:"initContainers"`
		Containers     []container   `json:"containers"`
		Resources      *requirements `json:"resources"`
		Overhead       quantities    `json:"overhead"`
		Volumes        []volume      `json:"volumes"`
	} `json:"spec"`
	Status struct {
		Phase string `json:"phase"`
	} `json:"status"`

	requests Amounts
}

type container struct {
	Resources     requirements                   `json:"resources"`
	RestartPolicy *corev1.ContainerRestartPolicy `json:"restartPolicy"`
}

type requirements struct {
	Requests quantities `json:"requests"`
	Limits   quantities `json:"limits"`
}

func (r requirements) typed() corev1.ResourceRequirements {
	return corev1.ResourceRequirements{Requests: r.Requests.list(), Limits: r.Limits.list()}
}

// typed returns containers as Kubernetes' own type, less those that ask for
// nothing: that type is large, and a body may hold half a million.
func typed(containers []container) []corev1.Container {
	var asking []corev1.Container
	for _, c := range containers {
		if c.Resources != (requirements{}) {
			asking = append(asking, corev1.Container{Resources: c.Resources.typed(), RestartPolicy: c.RestartPolicy})
		}
	}
	return asking
}

type volume struct {
	Claim     *struct{} `json:"persistentVolumeClaim"`
	Ephemeral *struct{} `json:"ephemeral"`
}

type term struct {
	Expressions []corev1.NodeSelectorRequirement `json:"matchExpressions"`
}

// Requests returns what the scheduler sets aside for the pod.
func (p *Pod) Requests() Amounts { return p.requests }

func (p *Pod) sumRequests() {
	spec := corev1.PodSpec{Containers: typed(p.Spec.Containers), InitContainers: typed(p.Spec.InitContainers)}
	if p.Spec.Resources != nil {
		spec.Resources = new(p.Spec.Resources.typed())
	}
	p.requests = amountsOf(workload.Resources(&spec)).Plus(p.Spec.Overhead.amounts())
}

// Finished reports whether the pod has ended, and so holds no resources.
func (p *Pod) Finished() bool { return p.Status.Phase == "Succeeded" || p.Status.Phase == "Failed" }

// Waiting reports whether the pod needs a node. One that is Pending on its
// image, that a queue holds behind a scheduling gate, or that a DaemonSet made
// for a node that is full, does not.
func (p *Pod) Waiting() bool {
	return p.Spec.NodeName == "" && !p.Finished() && p.Deleted.IsZero() && len(p.Spec.Gates) == 0 && !p.StaysWithNode()
}

// Controller returns the pod's owner, or the pod itself when it has none.
func (p *Pod) Controller() Owner {
	if len(p.Owners) > 0 {
		return p.Owners[0]
	}
	return Owner{Kind: "Pod", Name: p.Name}
}

// StaysWithNode reports whether the pod is one that a drain does not evict: a
// DaemonSet's, or the mirror of a static pod.
func (p *Pod) StaysWithNode() bool {
	kind := p.Controller().Kind
	return kind == "DaemonSet" || kind == "Node"
}

// HasDisks reports whether the pod mounts a persistent volume.
func (p *Pod) HasDisks() bool {
	return slices.ContainsFunc(p.Spec.Volumes, func(v volume) bool { return v.Claim != nil || v.Ephemeral != nil })
}

// SelectedClass names the ComputeClass that the pod asks for, if any.
func (p *Pod) SelectedClass() string {
	if class := p.Spec.NodeSelector[computeclass.Label]; class != "" {
		return class
	}
	for _, t := range p.Spec.Affinity.Node.Required.Terms {
		for _, e := range t.Expressions {
			if e.Key == computeclass.Label && e.Operator == "In" && len(e.Values) > 0 {
				return e.Values[0]
			}
		}
	}
	return ""
}

// Accepts reports whether the pod's node selector and required affinity allow
// a node with these labels. An empty value is a label that the node lacks; a
// label that is not listed is taken to suit.
func (p *Pod) Accepts(labels map[string]string) bool {
	for key, want := range p.Spec.NodeSelector {
		if value, listed := labels[key]; listed && value != want {
			return false
		}
	}
	terms := p.Spec.Affinity.Node.Required.Terms
	return len(terms) == 0 || slices.ContainsFunc(terms, func(t term) bool {
		return !slices.ContainsFunc(t.Expressions, func(e corev1.NodeSelectorRequirement) bool { return refuses(e, labels) })
	})
}

func refuses(e corev1.NodeSelectorRequirement, labels map[string]string) bool {
	value, listed := labels[e.Key]
	switch {
	case !listed:
		return false
	case e.Operator == "In":
		return !slices.Contains(e.Values, value)
	case e.Operator == "NotIn":
		return slices.Contains(e.Values, value)
	case e.Operator == "DoesNotExist":
		return value != ""
	}
	return value == ""
}
