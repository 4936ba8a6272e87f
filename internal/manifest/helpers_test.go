package manifest_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/computeclass/design"
	"example.com/obtain/internal/kube/workload"
	"example.com/obtain/internal/manifest"
	"example.com/obtain/internal/yamldoc"
	"example.com/obtain/plan"
)

const (
	planID = "0f8fad5b-d9cb-469f-a165-70867728950e"
	zone   = "us-central1-a"

	tpuJob = "name: pretrain, shape: {accelerator: v5e, nodes: 64}, duration: 12h, within: 48h"
	gpuJob = "name: train, shape: {accelerator: h100, nodes: 4}, duration: 12h, within: 7d"
)

var (
	now    = time.Date(2027, 3, 1, 9, 0, 0, 0, time.UTC)
	window = plan.Window{Zone: zone, StartTime: now.Add(20 * time.Hour), EndTime: now.Add(44 * time.Hour), BookBy: now.Add(14 * time.Hour)}
	held   = plan.Held{Name: "ours", Project: "acme-ml", Zone: zone, Unit: "nodes", Total: 4, Free: 4, NameOnly: true, Usable: true}
)

// resolve checks a request's fields, with the text of a workload file if there is one.
func resolve(t testing.TB, fields, file string) *plan.Spec {
	t.Helper()
	var request plan.Request
	faults := yamldoc.Decode([]byte("{project: acme-ml, "+fields+"}"), &request)
	if file != "" {
		request.Workload, _ = json.Marshal(file)
	}
	spec, later := plan.Resolve(request, plan.Defaults{}, now, plan.Known{Zones: catalog.Zones()})
	if faults.Merge(later); faults != nil {
		t.Fatal(faults)
	}
	return spec
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func example(t testing.TB, name string) string { return readFile(t, "../../examples/workloads/"+name) }

func order(spec *plan.Spec, suffix string) manifest.SetRequest {
	return manifest.SetRequest{Spec: spec, PairID: planID + "-" + suffix, Target: plan.Target{Region: "us-central1", Zone: zone, StartTime: window.StartTime}}
}

// allKits builds every set that the shape can have, by its pair id's suffix.
func allKits(spec *plan.Spec) map[string]manifest.BuiltSet {
	zones := []string{zone, "us-central1-b"}
	kits := map[string]manifest.BuiltSet{"reserved": manifest.Reserved(order(spec, "reserved"), []plan.Held{held})}
	if ok, _ := manifest.CanQueue(spec); ok {
		kits["queued"] = manifest.Queued(order(spec, "queued"))
		if manifest.CanUseKueue(spec) {
			kits["kueue"] = manifest.Kueue(order(spec, "kueue"))
		}
	}
	if spec.Shape.Offers(catalog.Calendar) {
		kits["booking"] = manifest.Booking(order(spec, "booking"), window)
	}
	for _, path := range plan.Provisioning {
		if spec.Shape.Offers(path) {
			kits[string(path)] = manifest.Direct(order(spec, string(path)), path, zones)
		}
	}
	if tiers := design.Tiers(spec); tiers != nil {
		kits["design"] = manifest.Design(order(spec, "design"), tiers, zones, nil)
	}
	return kits
}

func planOf(spec *plan.Spec, kit manifest.BuiltSet) *plan.Plan {
	return &plan.Plan{
		ID: planID, Name: spec.Name, Origin: evidence.Live, Sets: []plan.Set{kit.Set}, Artifacts: kit.Artifacts,
		Recommendation: &plan.Recommendation{PairID: kit.Set.PairID},
	}
}

func yamlOf(spec *plan.Spec, kit manifest.BuiltSet) []byte {
	text, _ := manifest.YAML(planOf(spec, kit), "")
	return text
}

// decoded returns the kit's artifacts of one type.
func decoded[T any](t testing.TB, kit manifest.BuiltSet, kind plan.ArtifactType) []T {
	t.Helper()
	var all []T
	for _, artifact := range kit.Artifacts {
		if artifact.Type == kind {
			all = append(all, *new(T))
			if err := json.Unmarshal(artifact.Manifest, &all[len(all)-1]); err != nil {
				t.Fatal(err)
			}
		}
	}
	return all
}

type request struct {
	Metadata struct{ Name string }
	Spec     struct {
		Parameters map[string]string
		PodSets    []struct {
			Count          int
			PodTemplateRef struct{ Name string }
		}
	}
}

func rulesOf(t testing.TB, kit manifest.BuiltSet) []computeclass.Priority {
	t.Helper()
	return decoded[computeclass.Class](t, kit, plan.ComputeClass)[0].Spec.Priorities
}

func read(t testing.TB, file string) *workload.Workload {
	t.Helper()
	w, faults := workload.Read([]byte(file))
	if faults != nil {
		t.Fatal(faults)
	}
	return w
}

// jobsOf reads the kit's workloads back.
func jobsOf(t testing.TB, kit manifest.BuiltSet) []*workload.Workload {
	t.Helper()
	var jobs []*workload.Workload
	for _, raw := range decoded[json.RawMessage](t, kit, plan.JobArtifact) {
		jobs = append(jobs, read(t, string(raw)))
	}
	return jobs
}

// podOf returns the pod of the kit's first workers.
func podOf(t testing.TB, kit manifest.BuiltSet) corev1.PodSpec {
	t.Helper()
	return jobsOf(t, kit)[0].Workers()[0].Template.Spec
}

func wantPrerequisite(t testing.TB, kit manifest.BuiltSet, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if all := fmt.Sprint(kit.Set.Prerequisites); !strings.Contains(all, text) {
			t.Errorf("%s: no prerequisite has %q in:\n%s", kit.Set.Title, text, all)
		}
	}
}

func wantNote(t testing.TB, kit manifest.BuiltSet, texts ...string) {
	t.Helper()
	notes := strings.Join(kit.Set.Notes, "\n")
	for _, text := range texts {
		if !strings.Contains(notes, text) {
			t.Errorf("no note says %q in:\n%s", text, notes)
		}
	}
}

// gpuJobFile returns a Job of H100 pods, with more fields in its spec and its pods'.
func gpuJobFile(gpus int, spec, pod string) string {
	return fmt.Sprintf(`{apiVersion: batch/v1, kind: Job, metadata: {name: mine}, spec: {%s, template: {spec: {restartPolicy: Never,
		containers: [{name: c, image: i, resources: {limits: {nvidia.com/gpu: %d}}}], %s}}}}`, spec, gpus, pod)
}

// jobSetFile returns a JobSet of Jobs with four TPU hosts, with more fields in its metadata and its spec.
func jobSetFile(replicas int, metadata, spec string) string {
	return fmt.Sprintf(`{apiVersion: jobset.x-k8s.io/v1alpha2, kind: JobSet, metadata: {name: mine, %s}, spec: {replicatedJobs: [
		{name: w, replicas: %d, template: {spec: {parallelism: 4, completions: 4, backoffLimit: 0, template: {spec: {
		nodeSelector: {cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice, cloud.google.com/gke-tpu-topology: 4x4},
		containers: [{name: c, image: i, resources: {limits: {google.com/tpu: 4}}}]}}}}}], %s}}`, metadata, replicas, spec)
}

// rayJobFile returns a RayJob of two L4 workers that autoscale, with more fields in its spec.
func rayJobFile(spec string) string {
	return `{apiVersion: ray.io/v1, kind: RayJob, metadata: {name: mine}, spec: {entrypoint: run, rayClusterSpec: {enableInTreeAutoscaling: true,
		headGroupSpec: {template: {spec: {containers: [{name: c, image: ray, env: [{name: RAY_enable_autoscaler_v2, value: "1"}]}, {name: logs, image: shipper}]}}},
		workerGroupSpecs: [{groupName: w, replicas: 2, idleTimeoutSeconds: 60, template: {spec: {nodeSelector: {cloud.google.com/gke-accelerator: nvidia-l4},
		containers: [{name: c, image: ray, resources: {limits: {nvidia.com/gpu: 1}}}]}}}]}, ` + spec + `}}`
}

func marshal(t testing.TB, value any) []byte {
	t.Helper()
	raw, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return raw
}
