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

const onClass = "nodeSelector: {cloud.google.com/compute-class: x}"

func class(priorities string) string {
	return document("cloud.google.com/v1", "ComputeClass", "priorities: ["+priorities+"]")
}

func TestShapeOfAWorkload(t *testing.T) {
	for name, tc := range map[string]struct {
		file  string
		given catalog.Want
		want  string
	}{
		"pods that fill a node get one each":     {file: job("parallelism: 4", pod(gpus+"8", onH100)), want: "4 a3-highgpu-8g"},
		"small pods share a node":                {file: job("parallelism: 16", pod(gpus+"1", onH100)), want: "2 a3-highgpu-8g"},
		"one small pod gets a small node":        {file: job(pod(gpus+"1", onH100)), want: "1 a3-highgpu-1g"},
		"a pod is never split over nodes":        {file: job("parallelism: 4", pod(gpus+"3", onH100)), want: "2 a3-highgpu-8g"},
		"CPU can limit the pods on a node":       {file: job("parallelism: 8", pod(gpus+"1, cpu: 100")), given: catalog.Want{MachineType: "a3-megagpu-8g"}, want: "4 a3-megagpu-8g"},
		"GKE's share of memory counts":           {file: job(pod(gpus+"1, memory: 30Gi", onL4)), want: "1 g2-standard-12"},
		"a machine with spare GPUs is whole":     {file: job(pod(gpus + "1")), given: catalog.Want{Accelerator: "h200"}, want: "1 a3-ultragpu-8g"},
		"the request's model replaces the pod's": {file: job("parallelism: 2", pod(gpus+"8", onL4)), given: catalog.Want{Accelerator: "a100"}, want: "2 a2-highgpu-8g"},
		"the request's count replaces the pods'": {file: job("parallelism: 2", pod(gpus+"8", onH100)), given: catalog.Want{Nodes: new(5)}, want: "5 a3-highgpu-8g"},
		"a family names its GPU":                 {file: job("parallelism: 3", pod(gpus+"2")), given: catalog.Want{MachineFamily: "g2"}, want: "3 g2-standard-24"},
		"an attached GPU gets a host that fits":  {file: job(pod(gpus + "1, cpu: 12")), given: catalog.Want{Accelerator: "t4"}, want: "1 n1-standard-16"},
		"completions cap the parallelism":        {file: job("parallelism: 9, completions: 2", pod(gpus+"8", onH100)), want: "2 a3-highgpu-8g"},
		"a backlog is not run at once":           {file: job("parallelism: 2, completions: 90", pod(gpus+"8", onH100)), want: "2 a3-highgpu-8g"},
		"affinity names the model too": {
			file: job(pod(gpus+"1", "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: cloud.google.com/gke-accelerator, operator: In, values: [nvidia-l4, nvidia-tesla-t4]}]}]}}}")),
			want: "1 g2-standard-8",
		},
		"a sidecar's GPU adds to the pod's": {
			file: job(pod(gpus+"1", onH100, "initContainers: [{name: s, image: i, restartPolicy: Always, resources: {limits: {nvidia.com/gpu: 1}}}]")), want: "1 a3-highgpu-2g",
		},
		"an init container's GPU does not": {
			file: job(pod(gpus+"1", onH100, "initContainers: [{name: s, image: i, resources: {limits: {nvidia.com/gpu: 1}}}]")), want: "1 a3-highgpu-1g",
		},
		"a CPU head is left out":             {file: rayJob(pod("cpu: 64"), "groupName: g, replicas: 4, "+pod(gpus+"8", onH100)), want: "4 a3-highgpu-8g"},
		"a head with GPUs is a worker":       {file: rayJob(pod(gpus+"8"), "groupName: g, replicas: 3, "+pod(gpus+"8", onH100)), want: "4 a3-highgpu-8g"},
		"Ray from zero is at its maximum":    {file: rayJob(pod(""), "groupName: g, replicas: 0, maxReplicas: 3, "+pod(gpus+"8", onH100)), want: "3 a3-highgpu-8g"},
		"a suspended Ray group runs nothing": {file: rayJob(pod(gpus+"8", onH100), "groupName: g, suspend: true, replicas: 3, "+pod(gpus+"8")), want: "1 a3-highgpu-8g"},
		"a leader and its workers add up":    {file: jobSet(replicated("a", 1, 1, pod(gpus+"8", onH100)), replicated("b", 2, 3, pod(gpus+"8"))), want: "7 a3-highgpu-8g"},
		"eight chips in two pods":            {file: job("parallelism: 2", pod(chips+"4", onV5e)), want: "2 ct5lp-hightpu-4t in 1 of 2x4"},
		"eight chips in one pod":             {file: job(pod(chips+"8", onV5e)), want: "1 ct5lp-hightpu-8t in 1 of 2x4"},
		"replicas are slices":                {file: jobSet(replicated("a", 3, 2, pod(chips+"4", onV5e))), want: "6 ct5lp-hightpu-4t in 3 of 2x4"},
		"slices stay slices under a count":   {file: jobSet(replicated("a", 3, 2, pod(chips+"4", onV5e))), given: catalog.Want{Nodes: new(4)}, want: "4 ct5lp-hightpu-4t in 2 of 2x4"},
		"another TPU has its own topology":   {file: job("parallelism: 2", pod(chips+"4", onV5e)), given: catalog.Want{Accelerator: "v5p"}, want: "2 ct5p-hightpu-4t in 1 of 2x2x2"},
		"a sized name is a count":            {file: job("parallelism: 2", pod(chips+"4", onV5e)), given: catalog.Want{Accelerator: "v5p-32"}, want: "4 ct5p-hightpu-4t in 1 of 2x2x4"},
		"CPU pods leave room for GKE":        {file: job("parallelism: 8", pod("cpu: 8")), given: catalog.Want{MachineFamily: "n2"}, want: "3 n2-standard-32"},
		"CPU pods on GPUs get a node each":   {file: job("parallelism: 3", pod("cpu: 2")), given: catalog.Want{MachineType: "a3-highgpu-8g"}, want: "3 a3-highgpu-8g"},

		"a pod too large is a fault":           {file: job(pod(gpus+"16", onH100)), want: "workload: line 4: a worker asks for 16 nvidia.com/gpu, and a3-highgpu-8g has 8"},
		"the kernel's memory counts":           {file: job(pod(gpus+"8, memory: 1800Gi", onH100)), want: "workload: line 4: a worker requests 1800 GiB of memory, and a3-highgpu-8g leaves pods about 1797 GiB"},
		"what the kernel leaves fits":          {file: job(pod(gpus+"8, memory: 1790Gi", onH100)), want: "1 a3-highgpu-8g"},
		"scratch space can take a larger node": {file: job(pod(gpus+"1, ephemeral-storage: 800Gi", onH100)), want: "1 a3-highgpu-2g"},
		"or be more than any has": {
			file: job(pod(gpus+"8, ephemeral-storage: 8Ti", onH100)), want: "workload: line 4: a worker requests 8192 GiB of ephemeral storage, and a3-highgpu-8g leaves pods about 5188 GiB",
		},
		"GKE's sidecar counts":            {file: annotated("gke-gcsfuse/volumes: 'true', gke-gcsfuse/memory-limit: 20Gi", job(pod(gpus+"1, memory: 20Gi", onL4))), want: "1 g2-standard-12"},
		"groups may differ in their GPUs": {file: rayJob(pod(gpus+"4"), "groupName: g, replicas: 3, "+pod(gpus+"8", onH100)), want: "4 a3-highgpu-8g"},
		"a replica is a slice of its own": {file: jobSet(replicated("a", 2, 4, pod(chips+"4"))), given: catalog.Want{Accelerator: "v6e"}, want: "8 ct6e-standard-4t in 2 of 4x4"},
		"and stays one under a count":     {file: jobSet(replicated("a", 2, 4, pod(chips+"4"))), given: catalog.Want{Accelerator: "v6e", Nodes: new(16)}, want: "16 ct6e-standard-4t in 4 of 4x4"},
		"a Job's pods are one slice":      {file: job("parallelism: 8", pod(chips+"4")), given: catalog.Want{Accelerator: "v6e"}, want: "8 ct6e-standard-4t in 1 of 4x8"},
		"a Deployment's are one each":     {file: service("Deployment", 3, chips+"8"), given: catalog.Want{Accelerator: "v5e"}, want: "3 ct5lp-hightpu-8t in 3 of 2x4"},
		"a leader is part of its slice":   {file: leaderWorkerSet(2, 4, podSpec(chips+"4"), podSpec(chips+"4")), given: catalog.Want{Accelerator: "v6e"}, want: "8 ct6e-standard-4t in 2 of 4x4"},
		"part of a slice is its own shape": {
			file: annotated("cloud.google.com/gke-tpu-slice-topology: 2x2", jobSet(replicated("a", 1, 1, pod(chips+"4", onV5e)))), want: "1 ct5lp-hightpu-4t in 1 of 2x2",
		},
		"pods that keep apart get a node each": {
			file: service("Deployment", 4, gpus+"1", onH100, "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname}]}}"),
			want: "4 a3-highgpu-1g",
		},
		"an autoscaler's least is planned": {
			file: service("Deployment", 1, gpus+"8", onH100) + document("autoscaling/v2", "HorizontalPodAutoscaler", "scaleTargetRef: {kind: Deployment, name: x}, minReplicas: 3, maxReplicas: 9"),
			want: "3 a3-highgpu-8g",
		},
		"a class in the file names the machine": {file: job("parallelism: 4", pod(gpus+"1", onClass)) + class("{machineType: g2-standard-16}"), want: "4 g2-standard-16"},
		"or only the model":                     {file: job("parallelism: 4", pod(gpus+"8", onClass)) + class("{gpu: {type: nvidia-h200-141gb}}"), want: "4 a3-ultragpu-8g"},
		"or the slice":                          {file: job("parallelism: 4", pod(chips+"4", onClass)) + class("{tpu: {type: tpu-v6e-slice, count: 4, topology: 2x4}}"), want: "4 ct6e-standard-4t in 2 of 2x4"},
		"a priority too small is passed over":   {file: job(pod(gpus+"2", onClass)) + class("{nodepools: [a]}, {machineType: g2-standard-8}, {machineType: a2-highgpu-2g}"), want: "1 a2-highgpu-2g"},
		"a GPU model is never guessed": {
			file: job("parallelism: 2", pod(gpus+"1")), want: "shape.accelerator: the workload asks for 2 GPUs and names no model; give one with --accelerator, such as h100",
		},
		"nor is that of a class that is not in the file": {
			file: job(pod(chips+"4", onClass)),
			want: `shape.accelerator: the workload asks for 4 chips and names no TPU model; give one with --accelerator, such as v6e, or add ComputeClass "x" to the file with a priority that can run it`,
		},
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
	want := map[string]string{"job.yaml": "2 a3-highgpu-8g", "jobset.yaml": "8 ct6e-standard-4t in 2 of 4x4", "rayjob.yaml": "4 g2-standard-8", "service.yaml": "2 g2-standard-8"}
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

func TestWorkloadsThatAreEasyToMisjudge(t *testing.T) {
	h100 := catalog.Want{Accelerator: "h100"}
	for name, tc := range map[string]struct {
		given catalog.Want
		want  string
	}{
		"deployment": {want: "2 a3-highgpu-8g"}, "pytorchjob": {want: "4 a3-highgpu-8g"}, "gpu-from-class": {want: "4 g2-standard-8"},
		"repeated-key": {want: "1 g2-standard-8"}, "sub-slice": {want: "2 ct6e-standard-4t in 1 of 2x4"}, "team-queue": {want: "2 a3-highgpu-8g"},
		"two-slices": {catalog.Want{Accelerator: "v6e"}, "8 ct6e-standard-4t in 2 of 4x4"},
		"memory":     {h100, "workload: line 9: a worker requests 1800 GiB of memory, and a3-highgpu-8g leaves pods about 1797 GiB"},
	} {
		file, err := os.ReadFile(filepath.Join(testshared.Dir(t), "cases", "workloads", name+".yaml"))
		if err != nil {
			t.Fatal(err)
		}
		if got := planned(t, string(file), tc.given); got != tc.want {
			t.Errorf("%s: planned %s, want %s", name, got, tc.want)
		}
	}
}

func TestFloorLeavesRoomForGKE(t *testing.T) {
	// GKE leaves pods 7.91 of 8 vCPUs, and about 27.7 of 32 GiB.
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
		pods, each := rapid.IntRange(1, 200).Draw(t, "pods"), rapid.IntRange(1, 8).Draw(t, "gpus")
		cpu, memory := rapid.IntRange(1, 60).Draw(t, "cpu"), rapid.IntRange(1, 300).Draw(t, "memory")
		model := rapid.SampledFrom([]string{"l4", "a100", "h100", "b200", "v100", "rtx-pro-6000"}).Draw(t, "model")
		w, _ := read(job(fmt.Sprint("parallelism: ", pods), pod(fmt.Sprintf("nvidia.com/gpu: %d, cpu: %d, memory: %dGi", each, cpu, memory))))
		want, _ := w.Complete(catalog.Want{Accelerator: model}, w.Floor)
		shape, _, faults := catalog.Resolve(want, w.Floor, nil)
		if faults != nil {
			t.Fatal(faults)
		}
		busiest := (pods + shape.Nodes - 1) / shape.Nodes
		if busiest*each > shape.AcceleratorsPerNode || busiest*cpu >= shape.VCPUsPerNode || busiest*memory >= shape.MemoryGBPerNode {
			t.Fatalf("%d pods do not fit on a node of %+v", busiest, shape)
		}
	})
}
