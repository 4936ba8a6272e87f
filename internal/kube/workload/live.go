package workload

import (
	"encoding/json"
	"slices"
	"strings"

	"example.com/obtain/internal/kube/kubefile"
)

// AllTraits describes every kind of workload.
func AllTraits() []Traits { return slices.Clone(kinds) }

// Resource returns the API version and the plural under which a cluster serves the kind.
func (t Traits) Resource() (apiVersion, plural string) {
	return t.apiVersion(), strings.ToLower(t.Kind) + "s"
}

// Suspended reports whether an object of the kind holds its pods back.
func (t Traits) Suspended(object map[string]any) bool {
	return t.suspend != "" && get(object, join("spec", t.suspend)) == true
}

// PodSet is a pod template, and how many of its pods run at once.
type PodSet struct {
	Template kubefile.Value
	Pods     int
}

// PodSets lists those of an object of the kind. Unlike Read, it checks nothing.
func (t Traits) PodSets(object map[string]any) (sets []PodSet) {
	for _, s := range t.slots(object) {
		if template := s.template.read(s); template != nil {
			text, _ := json.Marshal(template) // It came from JSON.
			sets = append(sets, PodSet{kubefile.Of(text), s.count(s.replicas) * s.count(s.size)})
		}
	}
	return sets
}
