package cluster

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"example.com/obtain/internal/kube/workload"
)

// Key names a pod or an Object.
type Key struct {
	Kind string `json:"kind"`
	Ref
}

func (k Key) String() string { return k.Kind + " " + k.Ref.String() }

// Compare orders keys by namespace, name and kind.
func (k Key) Compare(other Key) int {
	return cmp.Or(cmp.Compare(k.Namespace, other.Namespace), cmp.Compare(k.Name, other.Name), cmp.Compare(k.Kind, other.Kind))
}

// Lineage says who owns what. It goes by owner references, so it also knows
// owners that were not read themselves.
type Lineage struct {
	snapshot      *Snapshot
	owners, owned map[Key][]Key
}

// Lineage indexes the snapshot's pods and Objects.
func (s *Snapshot) Lineage() *Lineage {
	l := &Lineage{s, map[Key][]Key{}, map[Key][]Key{}}
	for _, pod := range s.Pods {
		l.add(Key{workload.Pod, pod.Ref}, &pod.Meta)
	}
	for key, o := range s.Objects {
		l.add(key, &o.Meta)
	}
	return l
}

func (l *Lineage) add(key Key, m *Meta) {
	l.owners[key] = nil
	for _, owner := range m.Owners {
		// A Deployment names its ReplicaSets after itself, so they need not be read.
		if name, ok := strings.CutSuffix(owner.Name, "-"+m.Labels["pod-template-hash"]); ok && owner.Kind == "ReplicaSet" {
			owner = Owner{Kind: workload.Deployment, Name: name}
		}
		// What an earlier object of the same name left behind is not the present one's.
		above := Key{owner.Kind, Ref{key.Namespace, owner.Name}}
		if o := l.snapshot.Objects[above]; o == nil || o.UID == "" || owner.UID == "" || o.UID == owner.UID {
			l.owners[key], l.owned[above] = append(l.owners[key], above), append(l.owned[above], key)
		}
	}
}

// Keys lists every pod, Object and owner, in order.
func (l *Lineage) Keys() []Key {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(l.owners)), maps.Keys(l.owned))
	slices.SortFunc(keys, Key.Compare)
	return slices.Compact(keys)
}

// Above lists a key and its owners, nearest first.
func (l *Lineage) Above(key Key) []Key { return reach(l.owners, key) }

func reach(edges map[Key][]Key, from ...Key) (found []Key) {
	seen := map[Key]bool{}
	for queue := slices.Clone(from); len(queue) > 0; queue = queue[1:] {
		if key := queue[0]; !seen[key] {
			seen[key], found, queue = true, append(found, key), append(queue, edges[key]...)
		}
	}
	return found
}

// Family is all that bears on whether one workload or pod runs.
type Family struct {
	// Pods are in order of name, and the rest from the oldest.
	Pods []*Pod
	// Workloads are the user's: the one asked about, what it owns and what owns it.
	Workloads []*Object
	// Queued are Kueue's Workloads.
	Queued []*Object
	// Requests are those that Kueue made, and those that the pods consume.
	Requests []*Object
	// MissingRequests are named by the pods, and not in the snapshot.
	MissingRequests []string
}

// Family gathers what belongs to a pod or an Object.
func (l *Lineage) Family(key Key) *Family {
	s, members := l.snapshot, l.Above(key)
	// Of what its owners own, only their place in the queue is its concern.
	starts := []Key{key}
	for _, above := range members[1:] {
		starts = append(starts, slices.DeleteFunc(slices.Clone(l.owned[above]), func(k Key) bool { return k.Kind != KueueWorkload })...)
	}
	// A Kueue Workload or a request stands for all the pods that wait on it.
	if key.Kind == KueueWorkload || key.Kind == ProvisioningRequest {
		starts = append(starts, members...)
		for _, pod := range s.Pods {
			if key.Kind == ProvisioningRequest && pod.Namespace == key.Namespace && pod.Request() == key.Name {
				starts = append(starts, Key{workload.Pod, pod.Ref})
			}
		}
	}
	members = append(members, reach(l.owned, starts...)...)
	slices.SortFunc(members, Key.Compare)

	f, consumed := &Family{}, map[string]bool{}
	for _, member := range slices.Compact(members) {
		switch o := s.Objects[member]; {
		case member.Kind == workload.Pod && s.Pods[member.Ref] != nil && (key.Kind != workload.Pod || member == key):
			f.Pods = append(f.Pods, s.Pods[member.Ref])
			consumed[s.Pods[member.Ref].Request()] = true
		case o == nil || o.Kind == PodTemplate:
		case o.Kind == KueueWorkload:
			f.Queued = append(f.Queued, o)
		case o.Kind == ProvisioningRequest:
			consumed[o.Name] = true
		default:
			f.Workloads = append(f.Workloads, o)
			for _, set := range o.Spec.PodSets {
				if set.Template != nil && key.Kind != workload.Pod {
					consumed[set.Template.Request()] = true
				}
			}
		}
	}
	delete(consumed, "")
	for _, name := range slices.Sorted(maps.Keys(consumed)) {
		if request := s.Objects[Key{ProvisioningRequest, Ref{key.Namespace, name}}]; request != nil {
			f.Requests = append(f.Requests, request)
		} else {
			f.MissingRequests = append(f.MissingRequests, name)
		}
	}
	for _, objects := range [][]*Object{f.Workloads, f.Queued, f.Requests} {
		slices.SortFunc(objects, byAge)
	}
	return f
}
