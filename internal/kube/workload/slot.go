package workload

import (
	"fmt"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/input"
)

// slot is the place in a spec where one group is kept.
type slot struct {
	name, path string
	// holder has the pod template and the size of a copy.
	holder map[string]any
	// replicated has the number of copies; a Job and a Ray head have none.
	replicated     map[string]any
	replicatedPath string
	ray            bool
}

// slots lists a spec's groups. A part of the wrong type is a nil map.
func slots(kind string, spec map[string]any) []slot {
	var all []slot
	switch kind {
	case Job:
		all = append(all, slot{path: "spec", holder: spec})
	case JobSet:
		for i, item := range as[[]any](spec["replicatedJobs"]) {
			job, path := as[map[string]any](item), fmt.Sprintf("spec.replicatedJobs[%d]", i)
			all = append(all, slot{
				name: as[string](job["name"]), path: path + ".template.spec", holder: child(job, "template", "spec"),
				replicated: job, replicatedPath: path,
			})
		}
	case RayJob:
		cluster := child(spec, "rayClusterSpec")
		all = append(all, slot{name: "head", path: "spec.rayClusterSpec.headGroupSpec", holder: child(cluster, "headGroupSpec"), ray: true})
		for i, item := range as[[]any](cluster["workerGroupSpecs"]) {
			group, path := as[map[string]any](item), fmt.Sprintf("spec.rayClusterSpec.workerGroupSpecs[%d]", i)
			all = append(all, slot{name: as[string](group["groupName"]), path: path, holder: group, replicated: group, replicatedPath: path, ray: true})
		}
	}
	return all
}

func (s slot) isRayHead() bool { return s.ray && s.replicated == nil }

// counts returns how many copies the group has, and how many pods each runs at once.
func (r *reader) counts(s slot) (replicas, size int) {
	if !s.ray {
		size = r.count(s.holder, s.path, "parallelism", 1)
		return r.count(s.replicated, s.replicatedPath, "replicas", 1), min(size, r.count(s.holder, s.path, "completions", size))
	}
	if s.isRayHead() {
		return 1, 1
	}
	least, most := r.count(s.holder, s.path, "minReplicas", 0), r.count(s.holder, s.path, "maxReplicas", -1)
	replicas = max(r.count(s.holder, s.path, "replicas", 0), least)
	if most >= 0 && most <= MaxPods && (replicas == 0 || replicas > most) {
		replicas = most
	}
	autoscales := as[bool](child(r.Spec, "rayClusterSpec")["enableInTreeAutoscaling"])
	if replicas > 0 && (least < replicas || most != replicas) && autoscales {
		r.assume("Ray may resize group %q; it is planned, and held, at %s.", input.Clip(s.name), catalog.Count(replicas, "replicas"))
	}
	return replicas, r.count(s.holder, s.path, "numOfHosts", 1)
}

// count reads a whole number. One above MaxPods comes back as MaxPods+1, so
// that products cannot overflow.
func (r *reader) count(fields map[string]any, path, key string, unset int) int {
	if fields[key] == nil {
		return unset
	}
	n, ok := fields[key].(int64)
	if !ok || n < 0 {
		r.fault(path+"."+key, "must be a whole number, 0 or more, not %q", input.Clip(fmt.Sprint(fields[key])))
		return unset
	}
	return int(min(n, MaxPods+1))
}

func (s slot) write(g *Group) {
	s.holder["template"] = g.Template
	if !g.Worker || s.isRayHead() {
		return
	}
	if s.replicated != nil {
		s.replicated["replicas"] = g.Replicas
	}
	if s.ray {
		s.holder["minReplicas"], s.holder["maxReplicas"] = g.Replicas, g.Replicas
		if g.Size > 1 || s.holder["numOfHosts"] != nil {
			s.holder["numOfHosts"] = g.Size
		}
		return
	}
	// Completions follow the new size only where all the pods run once, together.
	// A Job with more completions than pods, or with none set, keeps what it has.
	completions, parallelism := s.holder["completions"], s.holder["parallelism"]
	backlog := as[int64](completions) > max(as[int64](parallelism), int64(g.Size))
	if workQueue := completions == nil && parallelism != nil; !backlog && !workQueue {
		s.holder["completions"] = g.Size
	}
	s.holder["parallelism"] = g.Size
}

// as returns value as a T, or T's zero value if it is something else.
func as[T any](value any) T {
	t, _ := value.(T)
	return t
}

func child(fields map[string]any, keys ...string) map[string]any {
	for _, key := range keys {
		fields = as[map[string]any](fields[key])
	}
	return fields
}
