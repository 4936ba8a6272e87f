// Package workload reads a file with a Job, a Deployment or another kind in its
// table as groups of pods, works out the hardware that they ask for, and writes
// the object back once it has been changed.
package workload

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/samber/lo"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/input"
)

// Workload is a user's manifest, less the fields that a server sets, and what
// it asks for. Change only a Clone of it.
type Workload struct {
	APIVersion, Kind, Name, Namespace string
	Labels, Annotations               map[string]string
	// Spec is the object's spec. Object overwrites its pod templates and
	// counts with those of Groups.
	Spec   map[string]any
	Groups []*Group

	// Companions are the file's other objects that go into a set, in its order.
	Companions []Companion
	// Needs are the objects that its pods name and that no companion is.
	Needs []Reference
	// Networks are the GKE Network objects that the workers name, besides the default one.
	Networks []string
	// Queue is the Kueue LocalQueue in its label, or else in its pods'.
	Queue string
	// Locations are the zones and regions that the workers' selectors name: see Allows.
	Locations []string
	// Reservations are those of which the workers must use one, if they name any.
	Reservations []Reservation
	// NoImage has a fault for each group of workers that needs to be given an image.
	NoImage input.Faults
	// Stored is the whole file in the form that Obtain keeps, with only the names of its Secrets.
	Stored json.RawMessage

	// Want is the shape of the workers. Parts that the manifest does not
	// settle, such as the GPU model, are left empty: see Complete.
	Want catalog.Want
	// Floor is what one worker needs.
	Floor       catalog.Floor
	Assumptions []string

	// selected is the hardware that the workers' node selectors name.
	selected catalog.Want
	// className is the ComputeClass that they select, and fromClass is set if the hardware is its.
	className string
	fromClass bool
	// classZones are those to which that class keeps them, if it does.
	classZones    []string
	noReservation bool
	// loadsAsRead saves walking every container for each option of a plan. A Clone has none.
	loadsAsRead loads
	// lines has where the file asks for the most of each resource, if it has lines.
	lines map[corev1.ResourceName]int
}

// Group is some identical pods: those of a Job or a Deployment, a JobSet's
// replicated job, a Ray worker group, and so on.
type Group struct {
	Name string
	// The group runs Replicas copies of Size pods. On TPUs a copy is a slice.
	Replicas, Size int
	// Fixed marks a head, a leader or a launcher, of which a copy has always one.
	Fixed bool
	// Worker marks the pods that a plan is for: those that ask for
	// accelerators, or without any, all but a fixed one.
	Worker   bool
	Template corev1.PodTemplateSpec
	// path is how a fault names the template.
	path string
	// hasCopies marks a group whose kind counts its copies, and scalesByCopies
	// one that grows by copies even where it has only one.
	hasCopies, scalesByCopies bool
	// place is a worker's choice of zones and regions, as the file has it.
	place NodeChoice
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

// Traits describes the workload's kind.
func (w *Workload) Traits() Traits {
	traits, _ := TraitsOf(w.Kind)
	return traits
}

// IsService reports whether the workload runs until it is deleted.
func (w *Workload) IsService() bool {
	policy := w.Groups[0].Template.Spec.RestartPolicy
	return w.Traits().service || w.Kind == Pod && (policy == "" || policy == corev1.RestartPolicyAlways)
}

// Controls returns the part of Spec that has the field suspend, beside
// managedBy and any deadline. It is nil for a kind that cannot be suspended.
func (w *Workload) Controls() map[string]any {
	if w.Traits().suspend == "" {
		return nil
	}
	controls, _ := parent(w.Spec, w.Traits().suspend)
	return controls
}

// JobSpec returns the part of Spec that is the spec of a group's batch Jobs, or
// nil if the kind has none.
func (w *Workload) JobSpec(g *Group) map[string]any {
	p := w.Traits().places[0] // A kind that is made of Jobs has no other.
	if p.job == "" {
		return nil
	}
	group := get(w.Spec, p.path)
	if p.nameKey != "" {
		group = as[[]any](group)[slices.Index(w.Groups, g)]
	}
	return as[fields](get(group, p.job))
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
	c.loadsAsRead = nil
	c.Labels, c.Annotations, c.Spec = maps.Clone(w.Labels), maps.Clone(w.Annotations), runtime.DeepCopyJSON(w.Spec)
	c.Groups = make([]*Group, len(w.Groups))
	for i, g := range w.Groups {
		group := *g
		group.Template = *g.Template.DeepCopy()
		c.Groups[i] = &group
	}
	c.Companions = slices.Clone(w.Companions)
	for i, companion := range c.Companions {
		c.Companions[i].Object = runtime.DeepCopyJSON(companion.Object)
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
	metadata := fields{"name": w.Name, "namespace": w.Namespace}
	addLabels(metadata, w.Labels, w.Annotations)
	object := fields{"apiVersion": w.APIVersion, "kind": w.Kind, "metadata": metadata, "spec": runtime.DeepCopyJSON(w.Spec)}
	for i, s := range w.Traits().slots(object) {
		s.write(w.Groups[i])
	}
	return object
}

// addLabels adds the labels and annotations that the metadata lacks.
func addLabels(metadata fields, labels, annotations map[string]string) {
	for key, values := range map[string]map[string]string{"labels": labels, "annotations": annotations} {
		if len(values) > 0 {
			metadata[key] = lo.Assign(values, as[map[string]string](metadata[key]))
		}
	}
}
