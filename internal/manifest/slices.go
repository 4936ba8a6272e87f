package manifest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/kube/workload"
)

// maxSliceJobs is the most TPU slices that get a Job each. More become one
// JobSet, so that a set does not grow with its size.
const maxSliceJobs = 32

// jobNameLabel is on every pod of a Job.
const jobNameLabel = "batch.kubernetes.io/job-name"

// The annotations by which a controller gives each copy of a group its own value of a node label.
const (
	exclusive       = "exclusive-topology"
	jobSetExclusive = "alpha.jobset.sigs.k8s.io/" + exclusive
	leaderExclusive = "leaderworkerset.sigs.k8s.io/" + exclusive
)

// slicesOf returns how many multi-host slices a shape has, or 0 for none.
func slicesOf(shape catalog.Shape) int {
	if shape.NodesPerSlice() > 1 {
		return shape.Slices
	}
	return 0
}

// divide gives each TPU slice its own pods: a Job for each, or a copy of a group.
func (b *builder) divide(w *workload.Workload) []*workload.Workload {
	count := slicesOf(b.shape)
	switch {
	case w.Kind == workload.Job && count > maxSliceJobs:
		b.note("%d slices are too many for a Job each, so they run as one JobSet.", count)
		w = w.AsJobSet(count)
		w.Name, w.Groups[0].Template.Spec.Subdomain = b.spec.Name, ""
	case w.Kind == workload.Job && count > 1:
		return b.perSlice(w, count)
	}
	b.dropExclusiveTopology(w)
	if count > 1 {
		givePoolsToSlices(w, b.shape.NodesPerSlice())
	}
	return []*workload.Workload{w}
}

// perSlice copies a Job for each slice, and tells the TPU runtime of the others.
func (b *builder) perSlice(w *workload.Workload, count int) []*workload.Workload {
	jobs := make([]*workload.Workload, count)
	for i := range jobs {
		jobs[i] = w.Clone()
		jobs[i].Name = fmt.Sprintf("%s-%d", w.Name, i)
		pod := &jobs[i].Groups[0].Template.Spec
		for c := range pod.Containers {
			container := &pod.Containers[c]
			if _, onTPUs := container.Resources.Limits[workload.TPU]; !onTPUs {
				continue
			}
			for _, v := range []corev1.EnvVar{
				{Name: "MEGASCALE_NUM_SLICES", Value: strconv.Itoa(count)},
				{Name: "MEGASCALE_SLICE_ID", Value: strconv.Itoa(i)},
				{Name: "MEGASCALE_COORDINATOR_ADDRESS", Value: w.Name + "-0-0." + pod.Subdomain},
			} {
				container.Env = append(slices.DeleteFunc(container.Env, func(e corev1.EnvVar) bool { return e.Name == v.Name }), v)
			}
		}
		if !b.isQueued() {
			keepToOnePool(jobs[i])
		}
	}
	b.note("Each of the %d slices has its own Job and node pool. Slices can arrive at different times, and each is billed from its own arrival.", count)
	return jobs
}

// replicatedJobs returns a JobSet's templates of Jobs, in the order of its groups.
func replicatedJobs(w *workload.Workload) []fields {
	var templates []fields
	replicated, _ := w.Spec["replicatedJobs"].([]any)
	for _, item := range replicated {
		job, _ := item.(fields)
		templates = append(templates, nested(job, "template"))
	}
	return templates
}

// dropExclusiveTopology removes the user's way of keeping copies apart. It becomes
// a required affinity, for a label that the new nodes lack or have all alike.
func (b *builder) dropExclusiveTopology(w *workload.Workload) {
	stale := func(key string, label any) bool {
		stale := strings.HasSuffix(key, exclusive) && label != corev1.LabelHostname
		if stale && (label != workload.NodePoolLabel || slicesOf(b.shape) == 0) {
			b.note("The %s's %s is removed, since it does not describe this set's nodes.", w.Kind, exclusive)
		}
		return stale || key == "alpha.jobset.sigs.k8s.io/node-selector"
	}
	maps.DeleteFunc(w.Annotations, func(key, label string) bool { return stale(key, label) })
	for _, job := range replicatedJobs(w) {
		metadata, _ := job["metadata"].(fields)
		annotations, _ := metadata["annotations"].(fields)
		maps.DeleteFunc(annotations, stale)
	}
}

// givePoolsToSlices has a controller do for its own slices what keepToOnePool does for a Job.
func givePoolsToSlices(w *workload.Workload, hosts int) {
	if w.Kind == workload.LeaderWorkerSet && len(w.Workers()) == len(w.Groups) {
		set(&w.Annotations, leaderExclusive, workload.NodePoolLabel)
	}
	for i, job := range replicatedJobs(w) {
		if g := w.Groups[i]; g.Worker && g.Size == hosts {
			nested(job, "metadata", "annotations")[jobSetExclusive] = workload.NodePoolLabel
		}
	}
}

// keepToOnePool keeps a slice's pods together in a node pool, and other slices'
// out of it. Every pool of a class looks the same to the scheduler.
func keepToOnePool(job *workload.Workload) {
	pod := &job.Groups[0].Template.Spec
	pod.Affinity = cmp.Or(pod.Affinity, &corev1.Affinity{})
	pod.Affinity.PodAffinity = cmp.Or(pod.Affinity.PodAffinity, &corev1.PodAffinity{})
	pod.Affinity.PodAntiAffinity = cmp.Or(pod.Affinity.PodAntiAffinity, &corev1.PodAntiAffinity{})
	term := func(operator metav1.LabelSelectorOperator) corev1.PodAffinityTerm {
		return corev1.PodAffinityTerm{TopologyKey: workload.NodePoolLabel, LabelSelector: &metav1.LabelSelector{
			MatchLabels:      map[string]string{groupLabel: pod.Subdomain},
			MatchExpressions: []metav1.LabelSelectorRequirement{{Key: jobNameLabel, Operator: operator, Values: []string{job.Name}}},
		}}
	}
	together := &pod.Affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	apart := &pod.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	*together, *apart = append(*together, term(metav1.LabelSelectorOpIn)), append(*apart, term(metav1.LabelSelectorOpNotIn))
}
