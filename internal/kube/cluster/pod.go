package cluster

import (
	"cmp"
	"slices"

	"github.com/samber/lo"
	corev1 "k8s.io/api/core/v1"

	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/kube/workload"
)

// Pod is a pod.
type Pod struct {
	Meta `json:"metadata"`
	Spec struct {
		NodeName     string            `json:"nodeName,omitzero"`
		NodeSelector map[string]string `json:"nodeSelector,omitzero"`
		Affinity     struct {
			Node struct {
				Required struct {
					Terms []corev1.NodeSelectorTerm `json:"nodeSelectorTerms,omitzero"`
				} `json:"requiredDuringSchedulingIgnoredDuringExecution,omitzero"`
			} `json:"nodeAffinity,omitzero"`
		} `json:"affinity,omitzero"`
		Tolerations []corev1.Toleration `json:"tolerations,omitzero"`
		Gates       []struct {
			Name string `json:"name,omitzero"`
		} `json:"schedulingGates,omitzero"`
		InitContainers []container   `json:"initContainers,omitzero"`
		Containers     []container   `json:"containers,omitzero"`
		Resources      *requirements `json:"resources,omitzero"`
		Overhead       quantities    `json:"overhead,omitzero"`
		Volumes        []volume      `json:"volumes,omitzero"`
	} `json:"spec,omitzero"`
	Status struct {
		Phase          string            `json:"phase,omitzero"`
		Reason         string            `json:"reason,omitzero"`
		Message        string            `json:"message,omitzero"`
		Conditions     Conditions        `json:"conditions,omitzero"`
		InitContainers []containerStatus `json:"initContainerStatuses,omitzero"`
		Containers     []containerStatus `json:"containerStatuses,omitzero"`
	} `json:"status,omitzero"`

	requests Amounts
}

type containerStatus struct {
	State struct {
		Waiting Wait `json:"waiting,omitzero"`
	} `json:"state,omitzero"`
}

// Wait is why a container is not running.
type Wait struct {
	Reason  string `json:"reason,omitzero"`
	Message string `json:"message,omitzero"`
}

type container struct {
	Resources     requirements                   `json:"resources,omitzero"`
	RestartPolicy *corev1.ContainerRestartPolicy `json:"restartPolicy,omitzero"`
}

type requirements struct {
	Requests quantities `json:"requests,omitzero"`
	Limits   quantities `json:"limits,omitzero"`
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
	Claim *struct {
		Name string `json:"claimName,omitzero"`
	} `json:"persistentVolumeClaim,omitzero"`
	Ephemeral *struct{} `json:"ephemeral,omitzero"`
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
		return Owner{Kind: p.Owners[0].Kind, Name: p.Owners[0].Name}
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

// Claims names the pod's PersistentVolumeClaims.
func (p *Pod) Claims() []string {
	var names []string
	for _, v := range p.Spec.Volumes {
		if v.Claim != nil {
			names = append(names, v.Claim.Name)
		}
	}
	return names
}

// Request names the ProvisioningRequest whose nodes the pod waits for, if any.
func (p *Pod) Request() string { return cmp.Or(p.Annotations.Request, p.Annotations.BetaRequest) }

// Waits lists why the pod's containers are not running.
func (p *Pod) Waits() (waits []Wait) {
	for _, c := range slices.Concat(p.Status.InitContainers, p.Status.Containers) {
		if c.State.Waiting.Reason != "" {
			waits = append(waits, c.State.Waiting)
		}
	}
	return waits
}

// Tolerates reports whether a taint lets the pod be scheduled.
func (p *Pod) Tolerates(taint corev1.Taint) bool {
	return workload.Tolerates(p.Spec.Tolerations, taint)
}

// Choice returns what the pod requires of its node's labels.
func (p *Pod) Choice() workload.NodeChoice {
	return workload.NodeChoice{Selector: p.Spec.NodeSelector, Terms: p.Spec.Affinity.Node.Required.Terms}
}

// SelectedClass names the ComputeClass that the pod asks for, if any.
func (p *Pod) SelectedClass() string { return p.Selects(computeclass.Label) }

// Selects returns the value that the pod asks of a node label, or the first of several.
func (p *Pod) Selects(label string) string { return lo.FirstOrEmpty(p.Choice().Values(label)) }

// Anywhere returns a copy of the pod that selects no nodes and waits at no gate.
func (p *Pod) Anywhere() *Pod {
	free := *p
	free.Spec.NodeSelector, free.Spec.Affinity.Node.Required.Terms, free.Spec.Gates = nil, nil, nil
	return &free
}
