package manifest

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/samber/lo"
	"k8s.io/apimachinery/pkg/util/validation"

	"example.com/obtain/internal/input"
	"example.com/obtain/internal/kube/workload"
)

// foreignPrefixes start the labels and annotations that tie a workload to
// another request or plan.
var foreignPrefixes = []string{
	requestPrefix, "autoscaling.x-k8s.io/", "cluster-autoscaler.kubernetes.io/consume-provisioning-request",
	"cluster-autoscaler.kubernetes.io/provisioning-class-name", workload.SliceAnnotation,
}

// adopt frees a user's workload from the nodes that it was written for.
func (b *builder) adopt(w *workload.Workload) {
	// A pod's host name adds its slice and its index to the Job's name.
	const longestName = 63 - len("-00-00000")
	if w.Name == "" || !w.IsService() && (len(validation.IsDNS1035Label(w.Name)) > 0 || len(w.Name) > longestName) {
		b.note("The %s is named %s, since %q cannot be part of a host name.", w.Kind, b.spec.Name, input.Clip(w.Name))
		w.Name = b.spec.Name
	}
	b.dropForeignSettings(w)
	delete(w.Controls(), "suspend")
	delete(w.Controls(), "managedBy")
	b.adoptRay(w)
	b.replaceImage(w)
	if found := placeholders(w); found != nil {
		b.Set.Placeholders = append(b.Set.Placeholders, list(found)+" in the manifests: left as your workload has it")
	}
}

// dropForeignSettings leaves Kueue's own settings only where the job stays in the team's queue.
func (b *builder) dropForeignSettings(w *workload.Workload) {
	prefixes := foreignPrefixes
	if b.teamQueue() == "" {
		prefixes = append([]string{workload.KueueGroup + "/"}, prefixes...)
	}
	var removed []string
	all := []map[string]string{w.Labels, w.Annotations}
	for _, g := range w.Groups {
		all = append(all, g.Template.Labels, g.Template.Annotations)
	}
	for _, values := range all {
		maps.DeleteFunc(values, func(key, _ string) bool {
			foreign := slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(key, p) })
			if foreign {
				removed = append(removed, key)
			}
			return foreign || strings.HasPrefix(key, prefix) || key == workload.QueueLabel
		})
	}
	if removed != nil {
		b.note("This set decides how the %s gets its nodes, so its own settings for that are removed: %s.", w.Kind, list(removed))
	}
}

// replaceImage puts the request's image in place of the workers' own, wherever
// that is used: a head or a launcher must run the same code as its workers.
func (b *builder) replaceImage(w *workload.Workload) {
	image := b.spec.Kubernetes.Image
	if image == "" {
		return
	}
	replaced := lo.Map(w.Workers(), func(g *workload.Group, _ int) string { return g.Main().Image })
	for _, g := range w.Groups {
		for _, c := range containers(&g.Template.Spec) {
			if slices.Contains(replaced, c.Image) {
				c.Image = image
			}
		}
	}
	if others := lo.Without(replaced, "", image); len(others) > 0 {
		b.note("The image %s replaces %s.", image, list(others))
	}
}

// list quotes a few of a user's words, in order and each once.
func list(words []string) string {
	const most, longest = 12, 120
	words = slices.Compact(slices.Sorted(slices.Values(words)))
	quoted := lo.Map(lo.Slice(words, 0, most), func(word string, _ int) string { return strconv.Quote(word[:min(len(word), longest)]) })
	if len(words) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(words)-most))
	}
	return strings.Join(quoted, ", ")
}

var placeholderForm = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\$[A-Z][A-Z0-9_]*|\$\{[A-Z][A-Z0-9_]*\}|<[A-Z][A-Z0-9_]*>`)
})

// placeholders finds the blanks, such as ${IMAGE} or <BUCKET>, that are left in
// a user's workload. Commands are passed over: there, a shell fills them in.
func placeholders(w *workload.Workload) []string {
	var texts, found []string
	for _, g := range w.Groups {
		pod := &g.Template.Spec
		texts = append(texts, pod.ServiceAccountName)
		for _, c := range containers(pod) {
			texts = append(texts, c.Image)
			for _, v := range c.Env {
				texts = append(texts, v.Value)
			}
		}
		for _, v := range pod.Volumes {
			if v.CSI != nil {
				texts = append(texts, v.CSI.VolumeAttributes["bucketName"])
			}
			if v.PersistentVolumeClaim != nil {
				texts = append(texts, v.PersistentVolumeClaim.ClaimName)
			}
		}
	}
	for _, text := range texts {
		if strings.ContainsAny(text, "$<") {
			found = append(found, placeholderForm().FindAllString(text, -1)...)
		}
	}
	return found
}
