package cluster

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/internal/kube/kubefile"
	"example.com/obtain/internal/kube/workload"
)

// The kinds of Object that are no user's workload.
const (
	KueueWorkload       = "Workload"
	ProvisioningRequest = "ProvisioningRequest"
	PodTemplate         = "PodTemplate"
)

// Object is a workload, or what stands between one and its nodes: Kueue's
// Workload, a ProvisioningRequest and its PodTemplate.
type Object struct {
	Kind string `json:"kind"`
	Meta `json:"metadata"`
	// Suspended is set on a workload that holds its pods back.
	Suspended bool `json:"suspended,omitzero"`
	Spec      struct {
		Queue      string            `json:"queueName,omitzero"`
		Active     *bool             `json:"active,omitzero"`
		Parameters map[string]string `json:"parameters,omitzero"`
		// PodSets are the pods that it makes or asks room for, whatever its kind.
		PodSets []PodSet `json:"podSets,omitzero"`
	} `json:"spec"`
	Status struct {
		Conditions Conditions        `json:"conditions,omitzero"`
		Checks     []AdmissionCheck  `json:"admissionChecks,omitzero"`
		Details    map[string]string `json:"provisioningClassDetails,omitzero"`
		// Ready counts a Job's ready pods.
		Ready int `json:"ready,omitzero"`
		// RayJobState, Message and Ended are what a RayJob has in place of conditions.
		RayJobState string    `json:"jobDeploymentStatus,omitzero"`
		Message     string    `json:"message,omitzero"`
		Ended       time.Time `json:"endTime,omitzero"`
	} `json:"status"`
}

// PodSet is some pods that are alike. A ProvisioningRequest only names their template.
type PodSet struct {
	// Count is 0 where it is not known.
	Count       int  `json:"count,omitzero"`
	Template    *Pod `json:"template,omitzero"`
	TemplateRef struct {
		Name string `json:"name"`
	} `json:"podTemplateRef,omitzero"`
}

// AdmissionCheck is the state of one of Kueue's checks on a Workload.
type AdmissionCheck struct {
	Name    string    `json:"name"`
	State   string    `json:"state"`
	Message string    `json:"message,omitzero"`
	Since   time.Time `json:"lastTransitionTime,omitzero"`
}

// Key returns the object's kind and name.
func (o *Object) Key() Key { return Key{o.Kind, o.Ref} }

// Done returns the condition by which the object has ended well.
func (o *Object) Done() (Condition, bool) {
	if o.Status.RayJobState == "Complete" {
		return Condition{Type: "Complete", Since: o.Status.Ended}, true
	}
	return lo.Find(o.Status.Conditions, func(c Condition) bool {
		return c.Is("True") && slices.Contains([]string{"Complete", "Completed", "Succeeded"}, c.Type)
	})
}

// Failure returns the condition by which the object has given up. Kueue
// deactivates a Workload whose request has failed, and deletes the request.
func (o *Object) Failure() (Condition, bool) {
	if strings.HasSuffix(o.Status.RayJobState, "Failed") {
		return Condition{Type: "Failed", Reason: o.Status.RayJobState, Message: o.Status.Message, Since: o.Status.Ended}, true
	}
	return lo.Find(o.Status.Conditions, func(c Condition) bool {
		return c.Is("True") && (c.Type == "Failed" || c.Type == "Evicted" && strings.HasPrefix(c.Reason, "Deactivated"))
	})
}

// trackedKind says where a cluster serves one kind of Object.
type trackedKind struct {
	kind   string
	part   Part
	plural string
	// apiVersions are tried in turn.
	apiVersions []string
	// traits is nil for a kind that is no user's workload.
	traits *workload.Traits
}

var trackedKinds = append([]trackedKind{
	{KueueWorkload, KueueWorkloads, "workloads", []string{workload.KueueGroup + "/v1beta2", workload.KueueGroup + "/v1beta1"}, nil},
	{ProvisioningRequest, Requests, "provisioningrequests", []string{"autoscaling.x-k8s.io/v1", "autoscaling.x-k8s.io/v1beta1"}, nil},
	{PodTemplate, PodTemplates, "podtemplates", []string{"v1"}, nil},
}, lo.FilterMap(workload.AllTraits(), func(t workload.Traits, _ int) (trackedKind, bool) {
	apiVersion, plural := t.Resource()
	return trackedKind{t.Kind, Part(plural + "." + t.Group), plural, []string{apiVersion}, &t}, t.Kind != workload.Pod
})...)

// trackedKindOf heeds the group where there is one: other projects use the same kind names.
func trackedKindOf(kind, apiVersion string) (trackedKind, bool) {
	group := func(apiVersion string) string { return kubefile.Object{APIVersion: apiVersion}.Group() }
	return lo.Find(trackedKinds, func(k trackedKind) bool {
		return strings.EqualFold(k.kind, kind) && (apiVersion == "" || group(apiVersion) == group(k.apiVersions[0]))
	})
}

func (s *Snapshot) addTracked(k trackedKind, v kubefile.Value) error {
	o := &Object{}
	if err := decode(v, o); err != nil {
		return err
	}
	o.Kind = k.kind
	sets := []workload.PodSet{{Template: v.Get("template")}}
	if k.traits != nil {
		var tree map[string]any
		if err := v.Decode(&tree); err != nil {
			return err
		}
		o.Suspended, sets = k.traits.Suspended(tree), k.traits.PodSets(tree)
	}
	for _, found := range sets {
		var set PodSet
		if err := decode(found.Template, &set.Template); err != nil {
			return err
		} else if set.Template != nil {
			o.Spec.PodSets = append(o.Spec.PodSets, set)
		}
	}
	return s.putTracked(o)
}

func (s *Snapshot) putTracked(o *Object) error {
	if o.Name == "" {
		return errNoName
	}
	for _, set := range o.Spec.PodSets {
		if set.Template != nil {
			set.Template.sumRequests()
		}
	}
	s.tracking.Lock()
	defer s.tracking.Unlock()
	s.Objects[Key{o.Kind, o.ref()}] = o
	return nil
}

// PodSetsOf returns an object's pod sets, with the templates that it only names.
func (s *Snapshot) PodSetsOf(o *Object) []PodSet {
	return lo.Map(o.Spec.PodSets, func(set PodSet, _ int) PodSet {
		if named := s.Objects[Key{PodTemplate, Ref{o.Namespace, set.TemplateRef.Name}}]; named != nil && len(named.Spec.PodSets) > 0 {
			set.Template = named.Spec.PodSets[0].Template
		}
		return set
	})
}

// Unconsumed lists a namespace's requests that nothing owns and that no pod or workload names, from the oldest.
func (s *Snapshot) Unconsumed(namespace string) []*Object {
	named := map[string]bool{}
	for _, pod := range s.Pods {
		named[pod.Request()] = named[pod.Request()] || pod.Namespace == namespace
	}
	var requests []*Object
	for _, o := range s.Objects {
		switch {
		case o.Namespace != namespace || o.Kind == PodTemplate:
		case o.Kind == ProvisioningRequest && len(o.Owners) == 0:
			requests = append(requests, o)
		default:
			for _, set := range o.Spec.PodSets {
				if set.Template != nil {
					named[set.Template.Request()] = true
				}
			}
		}
	}
	slices.SortFunc(requests, byAge)
	return slices.DeleteFunc(requests, func(r *Object) bool { return named[r.Name] })
}

// byAge orders objects from the oldest.
func byAge(a, b *Object) int { return cmp.Or(a.Created.Compare(b.Created), a.Key().Compare(b.Key())) }
