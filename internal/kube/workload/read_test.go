package workload_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"example.com/obtain/internal/kube/workload"
)

func TestRefusals(t *testing.T) {
	const (
		gpu       = gpus + "1"
		inPod     = "workload.spec.template.spec"
		container = inPod + ".containers[0]"
		limits    = container + ".resources.limits."
	)
	valid := job(pod(gpu))
	change := func(file, old, to string) string { return strings.Replace(file, old, to, 1) }
	pyTorch := func(roles string) string {
		return document("kubeflow.org/v1", "PyTorchJob", "pytorchReplicaSpecs: {"+roles+"}")
	}
	for name, tc := range map[string]struct{ file, wantPath, wantText string }{
		"an empty file":             {"# nothing", "workload", "no Kubernetes object"},
		"broken YAML":               {"a: [", "workload", "not valid YAML"},
		"a chart not yet rendered":  {change(valid, "image: i", "image: {{ .Values.image }}"), "workload", "template"},
		"another kind":              {document("apps/v1", "DaemonSet"), "workload", `or TrainJob, and found DaemonSet "x" (line 2)`},
		"another project's Job":     {"{apiVersion: batch.volcano.sh/v1alpha1, kind: Job}", "workload", "volcano"},
		"a version that is gone":    {change(valid, "batch/v1", "batch/v1beta1"), "workload.apiVersion", `only as "batch/v1"`},
		"two workloads":             {valid + service("Deployment", 1, gpu), "workload", `this has 2: Job "j" (line 1), Deployment "x" (line 6)`},
		"GPUs in another kind too":  {valid + document("batch/v1", "CronJob", "jobTemplate: {spec: {"+pod(gpu)+"}}"), "workload", "this has 2"},
		"a document with no kind":   {valid + "---\nKind: Secret", "workload", "line 6: an object needs an apiVersion and a kind"},
		"a misspelt kind":           {valid + document("v1", "Secrets"), "workload", `did you mean "Secret"`},
		"a fault in a companion":    {valid + "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\ndata: {port: 80}", "workload", `line 9: ConfigMap "c": data.port: must be text, not the number 80; put it in quotes`},
		"a companion with no name":  {valid + "---\n{apiVersion: v1, kind: Service}", "workload", "needs a name"},
		"a Secret with no name":     {valid + "---\n{apiVersion: v1, kind: Secret}", "workload", "needs a name"},
		"a kind in the wrong group": {valid + document("v1", "Ingress"), "workload", `no such kind in "v1"`},
		"no spec":                   {"{apiVersion: batch/v1, kind: Job}", inPod + ".containers", "at least one"},

		"a misspelt count":        {change(valid, "spec: {", "spec: {\n paralellism: 4, "), "workload.spec.paralellism", `line 5: unknown field; did you mean "parallelism"?`},
		"one in a custom kind":    {rayJob(pod(""), "groupName: g, replica: 4, "+pod(gpu)), "workload.spec.rayClusterSpec.workerGroupSpecs[0].replica", `did you mean "replicas"`},
		"a field in another case": {job(pod(gpu, "nodeselector: {}")), inPod + ".nodeselector", `did you mean "nodeSelector"`},
		"a field out of place":    {job(pod(gpu), "nodeSelector: {}"), "workload.spec.nodeSelector", "its indentation"},
		"a count in words":        {job("parallelism: $N", pod(gpu)), "workload.spec.parallelism", `must be a whole number, not the text "$N"`},
		"a negative count":        {job("parallelism: -1", pod(gpu)), "workload.spec.parallelism", "0 or more"},
		"a count beyond 32 bits":  {job("parallelism: 4294967297", pod(gpu)), "workload.spec.parallelism", "more than Kubernetes can hold"},
		"a command as text":       {change(valid, "image: i", "image: i, command: ls -l"), container + ".command", "must be a list"},
		"a label's value":         {change(valid, "name: j", "name: j, labels: {a: b c}"), "workload.metadata.labels.a", "not a label's value"},
		"a misspelt queue label":  {change(valid, "name: j", "name: j, labels: {kueue.x-k8s.io/queue_name: a}"), "workload.metadata.labels.kueue.x-k8s.io/queue_name", "did you mean"},
		"a misspelt selector":     {job(pod(gpu, "nodeSelector: {topology.kubernetes.io/zones: a}")), inPod + ".nodeSelector.topology.kubernetes.io/zones", "did you mean"},

		"no restartPolicy":                {change(valid, "restartPolicy: Never", ""), inPod + ".restartPolicy", "need restartPolicy Never or OnFailure, and it is left out"},
		"a misspelt one":                  {change(valid, "Never", "never"), inPod + ".restartPolicy", "must be one of"},
		"a service that never restarts":   {service("Deployment", 1, gpu, "restartPolicy: Never"), inPod + ".restartPolicy", "need restartPolicy Always"},
		"a selector that misses its pods": {change(service("StatefulSet", 1, gpu), "app: x", "app: z"), "workload.spec.selector", "does not match"},
		"an Indexed Job with no end":      {job("completionMode: Indexed, parallelism: 2", pod(gpu)), "workload.spec.completionMode", "needs completions"},
		"an init container with no image": {job(pod(gpu, "initContainers: [{name: s}]")), inPod + ".initContainers[0].image", "has no image"},
		"two containers of one name":      {job(pod(gpu, "initContainers: [{name: pytorch, image: i}]")), inPod + ".initContainers[0].name", "two containers"},
		"a mount with no volume":          {change(valid, "image: i", "image: i, volumeMounts: [{name: data}]"), container + ".volumeMounts[0].name", `no volume named "data"`},
		"a request above its limit":       {change(job(pod("cpu: 1")), "limits", "requests: {cpu: 2}, limits"), container + ".resources.requests.cpu", "above the limit"},
		"a misspelt role":                 {pyTorch("Workers: {" + pod(gpu) + "}"), "workload.spec.pytorchReplicaSpecs.Workers", `did you mean "Worker"`},
		"two masters":                     {pyTorch("Master: {replicas: 2, " + pod(gpu) + "}"), "workload.spec.pytorchReplicaSpecs.Master.replicas", "one Master"},
		"no container for the operator":   {change(pyTorch("Worker: {"+pod(gpu)+"}"), "name: pytorch", "name: c"), "workload.spec.pytorchReplicaSpecs.Worker.template.spec.containers", `named "pytorch"`},
		"a sidecar's size in words":       {annotated("gke-gcsfuse/cpu-limit: lots", valid), "workload.spec.template.metadata.annotations.gke-gcsfuse/cpu-limit", "as a quantity"},
		"networks that are no JSON":       {annotated("networking.gke.io/interfaces: '[{'", valid), "workload.spec.template.metadata.annotations.networking.gke.io/interfaces", "JSON list"},

		"a near miss of a GPU":     {job(pod("nvidia.com/gpus: 1")), limits + "nvidia.com/gpus", `did you mean "nvidia.com/gpu"`},
		"one beside a front end":   {job(pod("nvidia.com/gup: 1")) + service("Deployment", 1, "cpu: 1"), limits + "nvidia.com/gup", `did you mean "nvidia.com/gpu"`},
		"a near miss of a TPU":     {job(pod("cloud.google.com/tpu: 4")), limits + "cloud.google.com/tpu", `did you mean "google.com/tpu"`},
		"a near miss of memory":    {job(pod("mem: 1Gi")), limits + "mem", "unknown resource"},
		"another vendor's GPU":     {job(pod("amd.com/gpu: 1")), limits + "amd.com/gpu", "GKE has no resource"},
		"another cloud's device":   {job(pod("vpc.amazonaws.com/efa: 1")), limits + "vpc.amazonaws.com/efa", "never start"},
		"memory in millibytes":     {job(pod("memory: 512m")), limits + "memory", `did you mean "512Mi"`},
		"a count left blank":       {job(pod(gpus + "null")), limits + "nvidia.com/gpu", "no number"},
		"a quantity in words":      {job(pod("cpu: lots")), limits + "cpu", "as a quantity"},
		"a vast exponent":          {job(pod(`cpu: "1e-999999999"`)), limits + "cpu", "as a quantity"},
		"a negative quantity":      {job(pod(gpus + "-1")), limits + "nvidia.com/gpu", "negative"},
		"half a GPU":               {job(pod(gpus + "0.5")), limits + "nvidia.com/gpu", "fraction"},
		"GPUs with TPUs":           {job(pod(gpu + ", " + chips + "4")), inPod, "both"},
		"time-shared GPUs":         {job(pod(gpu, "nodeSelector: {cloud.google.com/gke-gpu-sharing-strategy: time-sharing}")), inPod + ".nodeSelector", "shared"},
		"claimed devices":          {job(pod("", "resourceClaims: [{name: gpu}]")), inPod + ".resourceClaims", "claim"},
		"part of a slice":          {job("parallelism: 3", pod(chips+"4", onV5e)), "workload.spec", "12 chips, which is no whole number of 2x4"},
		"Ray on another cluster":   {"{apiVersion: ray.io/v1, kind: RayJob, spec: {clusterSelector: {a: b}}}", "workload.spec.rayClusterSpec", "existing Ray cluster"},
		"a runtime that is absent": {trainJob(), "workload.spec.trainer.resourcesPerNode", `add ClusterTrainingRuntime "x" to the file`},
		"two GPU models": {
			jobSet(replicated("a", 1, 1, pod(gpu, onL4)), replicated("b", 1, 1, pod(gpu, onH100))), "workload.spec.replicatedJobs[1].template.spec.template.spec", "select both",
		},
		"two sizes of TPU host": {
			rayJob(pod(chips+"1"), "groupName: g, replicas: 1, "+pod(chips+"4")), "workload.spec.rayClusterSpec.workerGroupSpecs[0].template.spec", "one kind of node",
		},

		"no pods":             {job("parallelism: 0", pod(gpu)), "workload.spec", "no workers"},
		"too many pods":       {jobSet(replicated("a", 1<<30, 1<<30, pod(gpu))), "workload.spec", "limit of 100000"},
		"too many groups":     {jobSet(strings.Repeat("{},", workload.MaxGroups+1)), "workload.spec", "limit of 256"},
		"too many objects":    {strings.Repeat(document("v1", "Service"), workload.MaxObjects+1), "workload", "limit of 200"},
		"too large a spec":    {job(pod(gpu, "hostname: "+strings.Repeat("h", workload.MaxSpecBytes))), "workload.spec", "limit of 262144 bytes"},
		"too many containers": {job(pod(gpu, "initContainers: ["+strings.Repeat("{},", workload.MaxContainers)+"]")), inPod + ".containers", "limit of 64"},
	} {
		t.Run(name, func(t *testing.T) {
			w, faults := read(tc.file)
			if w != nil || len(faults) != 1 || faults[0].Path != tc.wantPath || !strings.Contains(faults[0].Message, tc.wantText) {
				t.Errorf("faults = %v, want one at %s with %q", faults, tc.wantPath, tc.wantText)
			}
		})
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := job("parallelism: 2", pod("nvidia.com/gpu: 8", onH100))
	asJSON, _ := yaml.YAMLToJSON([]byte(clean))
	asString, _ := json.Marshal(clean)
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(clean)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	want, _ := read(clean)
	for name, file := range map[string]string{
		"CRLF":                strings.ReplaceAll(clean, "\n", "\r\n"),
		"a byte-order mark":   "\ufeff" + clean,
		"UTF-16":              string(wide),
		"empty documents":     "---\n---\n" + clean + "---\n",
		"beside a Service":    "{apiVersion: v1, kind: Service, metadata: {name: s}}\n---\n" + clean,
		"with a repeated key": strings.Replace(clean, "spec: {", "spec: {parallelism: 9, ", 1),
		"a list from kubectl": `{"apiVersion": "v1", "kind": "List", "items": [` + string(asJSON) + `]}`,
		"as a JSON string":    string(asString),
	} {
		t.Run(name, func(t *testing.T) {
			got, faults := workload.Read([]byte(file))
			if faults != nil {
				t.Fatal(faults)
			}
			if diff := cmp.Diff(want.Object(), got.Object()); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestObjectKeepsWhatAPersonWrote(t *testing.T) {
	w, faults := read(`
apiVersion: batch/v1
kind: Job
metadata:
  name: j
  namespace: ml
  uid: "1"
  resourceVersion: "2"
  creationTimestamp: 2026-01-02T03:04:05Z
  finalizers: [f]
  labels: {team: a, controller-uid: "1", job-name: j}
  annotations: {kubectl.kubernetes.io/last-applied-configuration: "{}"}
spec:
  parallelism: 2
  completions: 50
  activeDeadlineSeconds: 9007199254740993
  selector: {matchLabels: {controller-uid: "1"}}
  template:
    metadata: {creationTimestamp: null, labels: {app: x, batch.kubernetes.io/controller-uid: "1"}}
    spec: {restartPolicy: Never, containers: [{name: c, env: [{name: SHA, value: 1234e567a}], resources: {limits: {cpu: 2}}}]}
status: {active: 2}`)
	if faults != nil {
		t.Fatal(faults)
	}
	got, _ := json.Marshal(w.Object())
	want := `{"apiVersion":"batch/v1","kind":"Job","metadata":{"labels":{"team":"a"},"name":"j","namespace":"ml"},` +
		`"spec":{"activeDeadlineSeconds":9007199254740993,"completions":50,"parallelism":2,"template":{"metadata":{"labels":{"app":"x"}},` +
		`"spec":{"containers":[{"name":"c","env":[{"name":"SHA","value":"1234e567a"}],"resources":{"limits":{"cpu":"2"}}}],"restartPolicy":"Never"}}}}`
	if diff := cmp.Diff(want, string(got)); diff != "" {
		t.Error(diff)
	}
}
