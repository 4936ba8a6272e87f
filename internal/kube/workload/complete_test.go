package workload_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/api/resource"
	"pgregory.net/rapid"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/kube/workload"
	"example.com/obtain/internal/testing/testshared"
)

func TestShapeOfAWorkload(t *testing.T) {
	const gpu, tpu = "nvidia.com/gpu: ", "google.com/tpu: "
	for name, tc := range map[string]struct {
		file  string
		given catalog.Want
		want  string
	}{
		"pods that fill a node get one each":     {file: job("parallelism: 4", pod(gpu+"8", onH100)), want: "4 a3-highgpu-8g"},
		"small pods share a node":                {file: job("parallelism: 16", pod(gpu+"1", onH100)), want: "2 a3-highgpu-8g"},
		"one small pod gets a small node":        {file: job(pod(gpu+"1", onH100)), want: "1 a3-highgpu-1g"},
		"a pod is never split over nodes":        {file: job("parallelism: 4", pod(gpu+"3", onH100)), want: "2 a3-highgpu-8g"},
		"CPU can limit the pods on a node":       {file: job("parallelism: 8", pod(gpu+"1, cpu: 100")), given: catalog.Want{MachineType: "a3-megagpu-8g"}, want: "4 a3-megagpu-8g"},
		"GKE's share of memory counts":           {file: job(pod(gpu+"1, memory: 30Gi", onL4)), want: "1 g2-standard-12"},
		"a machine with spare GPUs is whole":     {file: job(pod(gpu + "1")), given: catalog.Want{Accelerator: "h200"}, want: "1 a3-ultragpu-8g"},
		"the request's model replaces the pod's": {file: job("parallelism: 2", pod(gpu+"8", onL4)), given: catalog.Want{Accelerator: "a100"}, want: "2 a2-highgpu-8g"},
		"the request's count replaces the pods'": {file: job("parallelism: 2", pod(gpu+"8", onH100)), given: catalog.Want{Nodes: new(5)}, want: "5 a3-highgpu-8g"},
		"a family names its GPU":                 {file: job("parallelism: 3", pod(gpu+"2")), given: catalog.Want{MachineFamily: "g2"}, want: "3 g2-standard-24"},
		"an attached GPU gets a host that fits":  {file: job(pod(gpu + "1, cpu: 12")), given: catalog.Want{Accelerator: "t4"}, want: "1 n1-standard-16"},
		"completions cap the parallelism":        {file: job("parallelism: 9, completions: 2", pod(gpu+"8", onH100)), want: "2 a3-highgpu-8g"},
		"a backlog is not run at once":           {file: job("parallelism: 2, completions: 90", pod(gpu+"8", onH100)), want: "2 a3-highgpu-8g"},
		"affinity names the model too": {
			file: job(pod(gpu+"1", "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: cloud.google.com/gke-accelerator, operator: In, values: [nvidia-l4, nvidia-tesla-t4]}]}]}}}")),
			want: "1 g2-standard-8",
		},
		"a sidecar's GPU adds to the pod's": {
			file: job(pod(gpu+"1", onH100, "initContainers: [{name: s, restartPolicy: Always, resources: {limits: {nvidia.com/gpu: 1}}}]")), want: "1 a3-highgpu-2g",
		},
		"an init container's GPU does not": {
			file: job(pod(gpu+"1", onH100, "initContainers: [{name: s, resources: {limits: {nvidia.com/gpu: 1}}}]")), want: "1 a3-highgpu-1g",
		},
		"a CPU head is left out":           {file: rayJob(pod("cpu: 64"), "groupName: g, replicas: 4, "+pod(gpu+"8", onH100)), want: "4 a3-highgpu-8g"},
		"a head with GPUs is a worker":     {file: rayJob(pod(gpu+"8"), "groupName: g, replicas: 3, "+pod(gpu+"8", onH100)), want: "4 a3-highgpu-8g"},
		"Ray from zero is at its maximum":  {file: rayJob(pod(""), "groupName: g, replicas: 0, maxReplicas: 3, "+pod(gpu+"8", onH100)), want: "3 a3-highgpu-8g"},
		"a leader and its workers add up":  {file: jobSet(replicated("a", 1, 1, pod(gpu+"8", onH100)), replicated("b", 2, 3, pod(gpu+"8"))), want: "7 a3-highgpu-8g"},
		"eight chips in two pods":          {file: job("parallelism: 2", pod(tpu+"4", onV5e)), want: "2 ct5lp-hightpu-4t in 1 of 2x4"},
		"eight chips in one pod":           {file: job(pod(tpu+"8", onV5e)), want: "1 ct5lp-hightpu-8t in 1 of 2x4"},
		"replicas are slices":              {file: jobSet(replicated("a", 3, 2, pod(tpu+"4", onV5e))), want: "6 ct5lp-hightpu-4t in 3 of 2x4"},
		"slices stay slices under a count": {file: jobSet(replicated("a", 3, 2, pod(tpu+"4", onV5e))), given: catalog.Want{Nodes: new(4)}, want: "4 ct5lp-hightpu-4t in 2 of 2x4"},
		"another TPU has its own topology": {file: job("parallelism: 2", pod(tpu+"4", onV5e)), given: catalog.Want{Accelerator: "v5p"}, want: "2 ct5p-hightpu-4t in 1 of 2x2x2"},
		"a sized name is a count":          {file: job("parallelism: 2", pod(tpu+"4", onV5e)), given: catalog.Want{Accelerator: "v5p-32"}, want: "4 ct5p-hightpu-4t in 1 of 2x2x4"},
		"CPU pods leave room for GKE":      {file: job("parallelism: 8", pod("cpu: 8")), given: catalog.Want{MachineFamily: "n2"}, want: "3 n2-standard-32"},
		"CPU pods on GPUs get a node each": {file: job("parallelism: 3", pod("cpu: 2")), given: catalog.Want{MachineType: "a3-highgpu-8g"}, want: "3 a3-highgpu-8g"},
		"a GPU model is never guessed":     {file: job(pod(gpu + "1")), want: "fault in shape"},
		"a pod too large is a fault":       {file: job(pod(gpu+"16", onH100)), want: "fault in largestPod"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := planned(t, tc.file, tc.given); got != tc.want {
				t.Errorf("planned %s, want %s", got, tc.want)
			}
		})
	}
}

func shapesIn(t *testing.T, dir string, given map[string]catalog.Want) map[string]string {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(dir, "*.yaml"))
	shapes := map[string]string{}
	for _, path := range paths {
		file, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		shapes[filepath.Base(path)] = planned(t, string(file), given[filepath.Base(path)])
	}
	return shapes
}

func TestExamples(t *testing.T) {
	want := map[string]string{"job.yaml": "2 a3-highgpu-8g", "jobset.yaml": "8 ct6e-standard-4t in 2 of 4x4", "rayjob.yaml": "4 g2-standard-8"}
	if diff := cmp.Diff(want, shapesIn(t, "../../../examples/workloads", nil)); diff != "" {
		t.Error(diff)
	}
}

func TestPublicWorkloads(t *testing.T) {
	// These select a node pool or nothing, so the request must name the hardware.
	given := map[string]catalog.Want{
		"cluster-toolkit__sample-job.yaml":       {MachineType: "a3-ultragpu-8g"},
		"cluster-toolkit__tpu-v6e-test-job.yaml": {Accelerator: "v6e"},
		"kueue__sample-job.yaml":                 {Accelerator: "l4"},
		"tutorials-and-examples__job.yaml":       {Accelerator: "a100"},
	}
	want := map[string]string{
		"cluster-toolkit__sample-job.yaml":                           "1 a3-ultragpu-8g",
		"cluster-toolkit__tpu-v6e-test-job.yaml":                     "4 ct6e-standard-4t in 1 of 4x4",
		"kubernetes-engine-samples__fine-tune-l4.yaml":               "1 g2-standard-48",
		"kubernetes-engine-samples__finetune.yaml":                   "1 g2-standard-96",
		"kubernetes-engine-samples__ray-job.tpu-v6e-multihost.yaml":  "4 ct6e-standard-4t in 1 of 4x4",
		"kubernetes-engine-samples__rayjob-tpu-v6e-dws.yaml":         "4 ct6e-standard-4t in 1 of 4x4",
		"kubernetes-engine-samples__tpu-job-jax-v7x-64.yaml":         "16 tpu7x-standard-4t in 1 of 4x4x4",
		"kubernetes-engine-samples__training_multislice_jobset.yaml": "4 ct6e-standard-4t in 2 of 2x4",
		"kueue__sample-job.yaml":                                     "3 g2-standard-8",
		"tutorials-and-examples__job-autopilot.yaml":                 "1 n1-standard-8",
		"tutorials-and-examples__job.yaml":                           "1 a2-highgpu-1g",
	}
	if diff := cmp.Diff(want, shapesIn(t, filepath.Join(testshared.Dir(t), "corpus", "workloads"), given)); diff != "" {
		t.Error(diff)
	}
}

func TestFloorLeavesRoomForGKE(t *testing.T) {
	// GKE leaves pods 7.91 of 8 vCPUs, and about 28.3 of 32 GiB.
	for _, tc := range []struct {
		cpu, memory string
		want        catalog.Floor
	}{
		{"0", "0", catalog.Floor{}},
		{"7500m", "27Gi", catalog.Floor{VCPUs: 8, MemoryGB: 32}},
		{"8", "28Gi", catalog.Floor{VCPUs: 9, MemoryGB: 33}},
	} {
		if got := workload.FloorOf(new(resource.MustParse(tc.cpu)), new(resource.MustParse(tc.memory)), 0); got != tc.want {
			t.Errorf("FloorOf(%s, %s) = %+v, want %+v", tc.cpu, tc.memory, got, tc.want)
		}
	}
}

func TestPlannedNodesHoldEveryPod(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pods, gpus := rapid.IntRange(1, 200).Draw(t, "pods"), rapid.IntRange(1, 8).Draw(t, "gpus")
		cpu, memory := rapid.IntRange(1, 60).Draw(t, "cpu"), rapid.IntRange(1, 300).Draw(t, "memory")
		model := rapid.SampledFrom([]string{"l4", "a100", "h100", "b200", "v100", "rtx-pro-6000"}).Draw(t, "model")
		w, _ := read(job(fmt.Sprint("parallelism: ", pods), pod(fmt.Sprintf("nvidia.com/gpu: %d, cpu: %d, memory: %dGi", gpus, cpu, memory))))
		want, _ := w.Complete(catalog.Want{Accelerator: model}, w.Floor)
		shape, _, faults := catalog.Resolve(want, w.Floor, nil)
		if faults != nil {
			t.Fatal(faults)
		}
		busiest := (pods + shape.Nodes - 1) / shape.Nodes
		if busiest*gpus > shape.AcceleratorsPerNode || busiest*cpu >= shape.VCPUsPerNode || busiest*memory >= shape.MemoryGBPerNode {
			t.Fatalf("%d pods do not fit on a node of %+v", busiest, shape)
		}
	})
}
