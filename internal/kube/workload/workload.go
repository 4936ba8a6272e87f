// Package workload reads a Job, JobSet or RayJob as groups of pods, works out
// the hardware that they ask for, and writes the object back once it has been
// changed.
package workload

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"example.com/obtain/catalog"
)

// The kinds of workload.
const (
	Job    = "Job"
	JobSet = "JobSet"
	RayJob = "RayJob"
)

// Workload is a user's manifest, less the fields that a server sets, and what
// it asks for.
type Workload struct {
	APIVersion, Kind, Name, Namespace string
	Labels, Annotations               map[string]string
	// Spec is the object's spec. Object overwrites its pod templates and
	// counts with those of Groups.
	Spec   map[string]any
	Groups []*Group

	// Want is the shape of the workers. Parts that the manifest does not
	// settle, such as the GPU model, are left empty: see Complete.
	Want catalog.Want
	// Floor is what one worker needs.
	Floor       catalog.Floor
	Assumptions []string

	// selected is the hardware that the workers' node selectors name.
	selected catalog.Want
}

// Group is some identical pods: a Job, a JobSet's replicated job, or a Ray
// head or worker group.
type Group struct {
	Name string
	// The group runs Replicas copies of Size pods. On TPUs a copy is a slice.
	Replicas, Size int
	// Fixed marks a Ray head, of which there is always one.
	Fixed bool
	// Worker marks the pods that a plan is for: those that ask for
	// accelerators, or without any, all but a Ray head.
	Worker   bool
	Template corev1.PodTemplateSpec
	// path is how a fault names the pod spec.
	path string
}

// Pods is how many of the group's pods run at once.
func (g *Group) Pods() int { return g.Replicas * g.Size }

// NewJob returns a Job whose pods all run at once.
func NewJob(name string, pods int, template corev1.PodTemplateSpec) *Workload {
	return &Workload{
		APIVersion: "batch/v1", Kind: Job, Name: name,
		Spec:   map[string]any{"parallelism": int64(pods), "completions": int64(pods)},
		Groups: []*Group{{Name: name, Replicas: 1, Size: pods, Worker: true, Template: template}},
	}
}

// Workers lists the groups that a plan is for. There is at least one.
func (w *Workload) Workers() []*Group {
	return slices.DeleteFunc(slices.Clone(w.Groups), func(g *Group) bool { return !g.Worker })
}

// Pods is how many workers run at once.
func (w *Workload) Pods() int {
	pods := 0
	for _, g := range w.Workers() {
		pods += g.Pods()
	}
	return pods
}

// Clone returns a copy that can be changed freely.
func (w *Workload) Clone() *Workload {
	c := *w
	c.Labels, c.Annotations, c.Spec = maps.Clone(w.Labels), maps.Clone(w.Annotations), runtime.DeepCopyJSON(w.Spec)
	c.Groups = make([]*Group, len(w.Groups))
	for i, g := range w.Groups {
		group := *g
		group.Template = *g.Template.DeepCopy()
		c.Groups[i] = &group
	}
	return &c
}

// AsJobSet returns a JobSet that runs some copies of a Job.
func (w *Workload) AsJobSet(replicas int) *Workload {
	set := w.Clone()
	set.APIVersion, set.Kind = "jobset.x-k8s.io/v1alpha2", JobSet
	set.Spec = map[string]any{"replicatedJobs": []any{map[string]any{"name": "slice", "template": map[string]any{"spec": set.Spec}}}}
	set.Groups[0].Name, set.Groups[0].Replicas = "slice", replicas
	return set
}

// Object returns the workload as it now stands, ready to be written as JSON.
func (w *Workload) Object() map[string]any {
	spec := runtime.DeepCopyJSON(w.Spec)
	for i, s := range slots(w.Kind, spec) {
		s.write(w.Groups[i])
	}
	metadata := map[string]any{"name": w.Name, "namespace": w.Namespace}
	for key, values := range map[string]map[string]string{"labels": w.Labels, "annotations": w.Annotations} {
		if len(values) > 0 {
			metadata[key] = values
		}
	}
	return map[string]any{"apiVersion": w.APIVersion, "kind": w.Kind, "metadata": metadata, "spec": spec}
}
