package workload

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/yamldoc"
)

// Limits on a workload.
const (
	// MaxObjects bounds its file.
	MaxObjects = 200
	// MaxGroups bounds its replicated jobs or Ray groups, and MaxPods the
	// workers that run at once.
	MaxGroups = 256
	MaxPods   = 100_000
	// MaxContainers bounds one pod.
	MaxContainers = 64
	// MaxSpecBytes bounds its spec as JSON. kubectl apply refuses a larger one.
	MaxSpecBytes = 256 << 10
	// maxFaults keeps the answer to a file full of junk short.
	maxFaults = 20
)

// Read reads a request's workload field: an object, a list of them, or the
// text of a file. Fault paths start with "workload".
func Read(field json.RawMessage) (*Workload, input.Faults) {
	var r reader
	for _, step := range []func(){
		func() { r.parse(field) }, r.choose, r.refuseCredentials, r.checkFields, r.object, r.runtime, r.groups, r.checkPods, r.workers,
		r.findLines, r.hardware, r.placement, r.networks, r.companions, r.needs,
	} {
		step()
		if r.faults != nil {
			return nil, r.faults
		}
	}
	r.Stored = r.stored()
	return &r.Workload, nil
}

type reader struct {
	Workload
	file []*document
	// main is the workload's own document.
	main *document
	// ownRuntime is a TrainJob's runtime, if the file has it.
	ownRuntime *document
	// class is the ComputeClass that the workers select, if the file has it.
	class computeclass.Spec
	// hasLines is false for JSON on one line, where a line number is no help.
	hasLines bool
	faults   input.Faults
}

// fault reports what is wrong at a path of the workload.
func (r *reader) fault(path, format string, args ...any) { r.faultIn(r.main, path, format, args...) }

func (r *reader) faultIn(d *document, path, format string, args ...any) {
	if len(r.faults) < maxFaults {
		r.faults = append(r.faults, r.faultAt(d, path, fmt.Sprintf(format, args...)))
	}
}

func (r *reader) faultAt(d *document, path, message string) input.Fault {
	line := lo.Ternary(r.hasLines, d.LineOf(path), 0)
	if path = printable(path); d != r.main {
		path, message = "", strings.Join(lo.Compact([]string{lo.Ternary(d.Kind == "", "", d.String()), path, message}), ": ")
	}
	return input.Fault{
		Path: strings.TrimSuffix("workload."+path, "."), Message: yamldoc.AtLine(line, message),
		Plain: yamldoc.AtLine(line, strings.TrimPrefix(lo.Ternary(line > 0, lastKey(path), path)+": "+message, ": ")),
	}
}

var ownKey = regexp.MustCompile(`^(?:.*?\.(?:labels|annotations|nodeSelector|limits|requests)\.|.*\.|)(.*)`)

// lastKey is enough of a path beside its line. Below a map of labels or resources, a key has dots of its own.
func lastKey(path string) string {
	return ownKey.FindStringSubmatch(path)[1]
}

// printable bounds a path, which has the file's own keys in it, and escapes what a terminal would act on.
func printable(path string) string {
	return strings.Trim(fmt.Sprintf("%.300q", path), `"`)
}

func (r *reader) assume(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); len(r.Assumptions) < MaxGroups && !slices.Contains(r.Assumptions, text) {
		r.Assumptions = append(r.Assumptions, text)
	}
}

func (r *reader) object() {
	var meta metav1.ObjectMeta
	_ = convert(r.main.tree["metadata"], &meta) // Its fields have been checked.
	r.APIVersion, r.Kind, r.Namespace = r.main.APIVersion, r.main.Kind, meta.Namespace
	r.Name = cmp.Or(meta.Name, strings.TrimRight(meta.GenerateName, "-."))
	r.Queue = meta.Labels[QueueLabel]
	if r.Kind != Pod { // A Pod's are its template's.
		meta = r.withoutServerFields(meta)
		r.Labels, r.Annotations = meta.Labels, meta.Annotations
	}
	r.Spec = runtime.DeepCopyJSON(lo.Assign(as[fields](r.main.tree["spec"])))
	if r.Kind == Job { // A new one gets a selector of its own.
		delete(r.Spec, "selector")
		delete(r.Spec, "manualSelector")
	}
}

var (
	serverAnnotations = []string{"batch.kubernetes.io/job-tracking", "deployment.kubernetes.io/revision", corev1.LastAppliedConfigAnnotation}
	jobLabels         = []string{"controller-uid", "job-name", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-name"}
)

// withoutServerFields keeps the labels and annotations that a person wrote.
func (r *reader) withoutServerFields(meta metav1.ObjectMeta) metav1.ObjectMeta {
	for _, key := range serverAnnotations {
		delete(meta.Annotations, key)
	}
	for _, key := range lo.Ternary(r.Traits().service, nil, jobLabels) {
		delete(meta.Labels, key)
	}
	return metav1.ObjectMeta{Labels: meta.Labels, Annotations: meta.Annotations}
}

func (r *reader) slots() []slot {
	return r.Traits().slots(fields{"metadata": r.main.tree["metadata"], "spec": r.Spec})
}

func (r *reader) groups() {
	switch all := r.slots(); {
	case len(lo.Must(json.Marshal(r.Spec))) > MaxSpecBytes:
		r.fault("spec", "larger than the limit of %d bytes, which is all that kubectl apply takes", MaxSpecBytes)
	case r.Kind == RayJob && r.Spec["rayClusterSpec"] == nil:
		r.fault("spec.rayClusterSpec", "it is missing; a RayJob that runs on an existing Ray cluster asks for no hardware of its own")
	case len(all) == 0:
		r.fault(join("spec", r.Traits().places[0].path), "list at least one group of pods")
	case len(all) > MaxGroups:
		r.fault("spec", "more than the limit of %d groups of pods", MaxGroups)
	default:
		r.Groups = lo.Map(all, func(s slot, _ int) *Group { return r.group(s) })
	}
}

func (r *reader) group(s slot) *Group {
	g := &Group{
		Name: s.name, Replicas: s.count(s.replicas), Size: s.count(s.size), Fixed: s.isFixed(),
		path: s.template.pathIn(s), hasCopies: s.replicas.path != "", scalesByCopies: s.replicas.most != "",
	}
	if err := convert(s.template.read(s), &g.Template); err != nil {
		r.fault(g.path, "Kubernetes cannot read it: %v", err)
	}
	g.Template.ObjectMeta = r.withoutServerFields(g.Template.ObjectMeta)
	for _, c := range []count{s.replicas, s.size} {
		for _, path := range []string{c.path, c.least, c.most, c.total} {
			if n, _ := s.number(path); n < 0 {
				r.fault(join(s.path, path), "must be 0 or more, not %d", n)
			}
		}
	}
	least, _ := s.number(s.replicas.least)
	most, _ := s.number(s.replicas.most)
	cluster := s.path[:max(strings.LastIndex(s.path, "."), 0)]
	if g.scalesByCopies && g.Replicas > 0 && (least < g.Replicas || most != g.Replicas) && get(s.object, join(cluster, "enableInTreeAutoscaling")) == true {
		r.assume("Ray may resize group %q; it is planned, and held, at %s.", input.Clip(s.name), catalog.Count(g.Replicas, "replicas"))
	}
	r.followAutoscaler(g)
	return g
}

// followAutoscaler plans for the least that a HorizontalPodAutoscaler in the
// file allows. Charts that have one leave the workload's own count out.
func (r *reader) followAutoscaler(g *Group) {
	for _, d := range r.file {
		if d.Kind != "HorizontalPodAutoscaler" || get(d.tree, "spec.scaleTargetRef.kind") != r.Kind || get(d.tree, "spec.scaleTargetRef.name") != r.Name {
			continue
		}
		n := lo.Ternary(g.hasCopies, &g.Replicas, &g.Size)
		*n = max(*n, 1, int(min(as[int64](get(d.tree, "spec.minReplicas")), MaxPods+1)))
		r.assume("%s may scale the %s to %d; the plan is for %s.", d, r.Kind, as[int64](get(d.tree, "spec.maxReplicas")), catalog.Count(*n, "replicas"))
	}
}

// workers marks the groups that the plan is for.
func (r *reader) workers() {
	accelerated := func(g *Group) bool { return RequestsOf(&g.Template.Spec).Accelerators > 0 }
	cpuOnly := !slices.ContainsFunc(r.Groups, accelerated)
	allFixed := lo.EveryBy(r.Groups, func(g *Group) bool { return g.Fixed })
	for _, g := range r.Groups {
		g.Worker = g.Pods() > 0 && (accelerated(g) || cpuOnly && (!g.Fixed || allFixed))
		if !g.Worker && g.Pods() > 0 {
			r.assume("Group %q (%s) is not counted: it runs on nodes that the cluster already has.", input.Clip(g.Name), catalog.Count(g.Pods(), "pods"))
		}
		r.Queue = cmp.Or(r.Queue, g.Template.Labels[QueueLabel])
		r.checkImages(g)
	}
	switch pods := r.Pods(); {
	case pods == 0:
		r.fault("spec", "it runs no workers; set parallelism or replicas to the number to plan for")
	case pods > MaxPods:
		r.fault("spec", "it runs more than the limit of %d pods at once", MaxPods)
	}
}
