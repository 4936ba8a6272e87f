package workload_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/kube/workload"
)

const (
	gpus, chips = "nvidia.com/gpu: ", "google.com/tpu: "

	onL4   = "nodeSelector: {cloud.google.com/gke-accelerator: nvidia-l4}"
	onH100 = "nodeSelector: {cloud.google.com/gke-accelerator: nvidia-h100-80gb}"
	onV5e  = "nodeSelector: {cloud.google.com/gke-tpu-accelerator: tpu-v5-lite-podslice, cloud.google.com/gke-tpu-topology: 2x4}"
)

// pod returns a template with one container that has these limits.
func pod(limits string, more ...string) string {
	return "template: {" + podSpec(limits, append(more, "restartPolicy: Never")...) + "}"
}

func podSpec(limits string, more ...string) string {
	return fmt.Sprintf("spec: {containers: [{name: pytorch, image: i, resources: {limits: {%s}}}], %s}", limits, strings.Join(more, ", "))
}

// annotated adds annotations to the first pod template in a text.
func annotated(annotations, text string) string {
	return strings.Replace(text, "{spec: {containers", "{metadata: {annotations: {"+annotations+"}}, spec: {containers", 1)
}

func document(apiVersion, kind string, spec ...string) string {
	return fmt.Sprintf("---\napiVersion: %s\nkind: %s\nmetadata: {name: x}\nspec: {%s}\n", apiVersion, kind, strings.Join(spec, ", "))
}

func service(kind string, replicas int, limits string, more ...string) string {
	return document("apps/v1", kind, fmt.Sprintf("replicas: %d, selector: {matchLabels: {app: x}}, template: {metadata: {labels: {app: x}}, %s}", replicas, podSpec(limits, more...)))
}

func leaderWorkerSet(replicas, size int, leader, worker string) string {
	if leader != "" {
		leader = "leaderTemplate: {" + leader + "}, "
	}
	return document("leaderworkerset.x-k8s.io/v1", "LeaderWorkerSet", fmt.Sprintf("replicas: %d, leaderWorkerTemplate: {size: %d, %sworkerTemplate: {%s}}", replicas, size, leader, worker))
}

func trainJob(spec ...string) string {
	return document("trainer.kubeflow.org/v1alpha1", "TrainJob", append(spec, "runtimeRef: {name: x}")...)
}

func mustRead(t *testing.T, file string) *workload.Workload {
	t.Helper()
	w, faults := read(file)
	if faults != nil {
		t.Fatalf("Read() faults: %v", faults)
	}
	return w
}

func job(spec ...string) string {
	return "apiVersion: batch/v1\nkind: Job\nmetadata: {name: j}\nspec: {" + strings.Join(spec, ", ") + "}\n"
}

func jobSet(jobs ...string) string {
	return "apiVersion: jobset.x-k8s.io/v1alpha2\nkind: JobSet\nspec: {replicatedJobs: [" + strings.Join(jobs, ", ") + "]}\n"
}

func replicated(name string, replicas, size int, pod string) string {
	return fmt.Sprintf("{name: %s, replicas: %d, template: {spec: {parallelism: %d, completions: %[3]d, %s}}}", name, replicas, size, pod)
}

func rayJob(head string, groups ...string) string {
	return "apiVersion: ray.io/v1\nkind: RayJob\nspec: {rayClusterSpec: {headGroupSpec: {" + head + "}, workerGroupSpecs: [{" + strings.Join(groups, "}, {") + "}]}}\n"
}

func read(file string) (*workload.Workload, input.Faults) {
	return workload.Read([]byte(file))
}

// planned describes the shape that a file and a request's shape come to, or the faults.
func planned(t *testing.T, file string, given catalog.Want) string {
	t.Helper()
	w := mustRead(t, file)
	shape, _, faults := w.Resolve(given, w.Floor, nil)
	switch {
	case faults != nil:
		return faults.Error()
	case shape.IsTPU():
		return fmt.Sprintf("%d %s in %d of %s", shape.Nodes, shape.MachineType, shape.Slices, shape.Topology)
	}
	return fmt.Sprintf("%d %s", shape.Nodes, shape.MachineType)
}
