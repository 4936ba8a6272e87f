package web_test

import (
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/obtain/internal/testing/testserver"
)

// fieldFaults has what is typed over a good form, and then each fault after the name of the field that it is beside.
var fieldFaults = map[string]struct {
	typed string
	want  []string
}{
	"a misspelt accelerator": {
		"hardware=h101", []string{`hardware: Unknown accelerator "h101"; did you mean "h100"?`},
	},
	"no hardware": {
		"hardware=", []string{"hardware: Name a GPU or a TPU, such as h100 or tpu-v5e, or a machine type or a family."},
	},
	"nothing of the hardware": {
		"hardware=&count=", []string{"hardware: Name a GPU or a TPU, such as h100 or tpu-v5e, or a machine type or a family.", "count: Say how many."},
	},
	"a misspelt machine type": {
		"hardware=a3-highgpu-9g", []string{`hardware: Unknown machine type "a3-highgpu-9g"; did you mean "a3-highgpu-1g"?`},
	},
	"no count": {
		"count=", []string{"count: Say how many."},
	},
	"a count in words": {
		"count=eight", []string{`count: Want a whole number, got "eight".`},
	},
	"a count of none": {
		"count=0", []string{"count: Must be at least 1, not 0."},
	},
	"a count that is no whole nodes": {
		"hardware=b200&count=12", []string{"count: a4-highgpu-8g has 8 per node, so 12 is no whole number of nodes; ask for 8 or 16."},
	},
	"too many nodes": {
		"count=70000&unit=nodes", []string{"count: 70000 nodes is more than the limit of 65000."},
	},
	"chips that are no slice": {
		"hardware=tpu-v5e&count=24", []string{"count: 24 chips is no TPU v5e slice; ask for 16 chips (4 nodes) or 32 chips (8 nodes), or give a topology to run several slices."},
	},
	"a family in nodes": {
		"hardware=n4&unit=nodes", []string{"count: A machine family is counted in vCPUs; to count nodes, name a machine type."},
	},
	"any model in nodes": {
		"hardware=any&unit=nodes", []string{"count: Any model takes a total in accelerators, and nothing else."},
	},
	"a duration with no unit": {
		"duration=12", []string{`duration: Cannot read "12" as a duration; write a number with its unit, such as 90m, 12h or 3d.`},
	},
	"no duration": {
		"duration=", []string{"duration: A job with a deadline needs a duration, such as 12h; for a cluster design, leave the deadline out."},
	},
	"a job longer than its time": {
		"duration=8d", []string{"duration: 8d is longer than the 7d that the deadline leaves; shorten it, or allow 8d to finish."},
	},
	"a span in words": {
		"within=next week", []string{`within: Cannot read "next week" as a duration; write a number with its unit, such as 90m, 12h or 3d.`},
	},
	"two deadlines": {
		"deadline=2027-03-01 17:00 UTC", []string{"deadline: Give either this or a time to finish within, not both."},
	},
	"a deadline with no zone": {
		"within=&deadline=2027-03-01 17:00", []string{`deadline: "2027-03-01 17:00" has no time zone; add Z for UTC, or an offset such as -08:00.`},
	},
	"a deadline day first": {
		"within=&deadline=01/03/2027", []string{`deadline: Cannot read "01/03/2027" as a time; write it year first with a zone, such as 2027-03-01T17:00:00Z.`},
	},
	"a start with no deadline": {
		"within=&notBefore=2999-01-01 00:00 UTC", []string{"notBefore: Only a job has a start; say when it must be finished."},
	},
	"a start in words": {
		"notBefore=tomorrow", []string{`notBefore: Cannot read "tomorrow" as a time; write it year first with a zone, such as 2027-03-01T17:00:00Z.`},
	},
	"a misspelt zone": {
		"locations=us-central1, europe-wst4", []string{`locations: Unknown zone or region "europe-wst4"; did you mean "europe-west4"?`},
	},
	"a misspelt zone to leave out": {
		"excludedLocations=us-centrl1-b", []string{`excludedLocations: Unknown zone or region "us-centrl1-b"; did you mean "us-central1-b"?`},
	},
	"every zone left out": {
		"excludedLocations=us", []string{"excludedLocations: These leave no zone of us-central1-a; leave out less, or allow other locations."},
	},
	"no project": {
		"project=", []string{"project: Give the id of the Google Cloud project whose quota applies."},
	},
	"a project's title": {
		"project=Acme ML", []string{`project: "Acme ML" is not a project id, which has up to 30 letters, digits and hyphens.`},
	},
	"a long name": {
		"name=" + strings.Repeat("a", 201), []string{"name: Longer than the limit of 200 bytes."},
	},
	"a long team": {
		"team=" + strings.Repeat("a", 201), []string{"team: Longer than the limit of 100 bytes."},
	},
	"an unknown order": {
		"prefer=fastest", []string{`prefer: Unknown preference "fastest"; did you mean "soonest"?`},
	},
	"a budget in euros": {
		"budget=€900", []string{`budget: Cannot read "€900": give US dollars, such as 90000, $90,000 or 90k.`},
	},
	"a budget of a design": {
		"budget=90k&duration=&within=", []string{"budget: It bounds the whole spend, so it needs a duration."},
	},
	"both one shape and several": {
		"anyOf=b200:8", []string{"anyOf: Give either one shape or a list of them, not both."},
	},
	"a misspelt shape": {
		"hardware=&count=&anyOf=h100:8, b201:8", []string{`anyOf: Shape 2: unknown accelerator "b201"; did you mean "b200"?`},
	},
	"a shape with no count": {
		"hardware=&count=&anyOf=h100", []string{"anyOf: Shape 1: say how many."},
	},
	"a shape twice": {
		"hardware=&count=&anyOf=h100:8, h100:8", []string{"anyOf: Shape 2: it is the same hardware as shape 1."},
	},
	"a shape of four parts": {
		"hardware=&count=&anyOf=h100:8:1d:x", []string{`anyOf: Cannot read "h100:8:1d:x"; write them as in h100:128, b200:64:4d.`},
	},
	"a shape's count in words": {
		"hardware=&count=&anyOf=h100:many", []string{`anyOf: Shape 1: want a whole number, got "many".`},
	},
	"an unknown path": {
		"allowedPaths=spot&allowedPaths=luck", []string{`allowedPaths: Unknown path "luck"; want one of reservation, calendar, flex_start, on_demand, spot.`},
	},
	"a tick that is none": {
		"interruptible=maybe&alternatives=2", []string{`interruptible: Want true or false, got "maybe".`, `alternatives: Want true or false, got "2".`},
	},
	"checkpoints with no units": {
		"checkpoint.every=30&checkpoint.restart=5&checkpoint.interruptedEvery=8", []string{`checkpoint.every: Cannot read "30" as a duration; write a number with its unit, such as 90m, 12h or 3d.`, `checkpoint.restart: Cannot read "5" as a duration; write a number with its unit, such as 90m, 12h or 3d.`, `checkpoint.interruptedEvery: Cannot read "8" as a duration; write a number with its unit, such as 90m, 12h or 3d.`},
	},
	"a checkpoint that never ends": {
		"checkpoint.every=5m&checkpoint.takes=10m", []string{"checkpoint.takes: A checkpoint must take less than the 5m between two of them."},
	},
	"an owner's address": {
		"reservationProjects=ml@example.com", []string{`reservationProjects: "ml@example.com" is not a project id, which has up to 30 letters, digits and hyphens.`},
	},
	"a reservation as a booking": {
		"booking=my-reservation", []string{`booking: "my-reservation" is not the name of a plan's booking, such as pretrain-20270301-0600-1a2b3c4d; any other reservation is weighed without being named.`},
	},
	"evidence too old": {
		"maxEvidenceAge=3d", []string{"maxEvidenceAge: More than the limit of 24h."},
	},
	"a machine type given twice": {
		"hardware=a3-highgpu-8g&shape.machineType=a3-highgpu-4g", []string{"shape.machineType: The hardware is a machine type already; leave one of the two empty."},
	},
	"a machine type of another GPU": {
		"shape.machineType=a2-highgpu-8g", []string{`shape.machineType: a2-highgpu-8g does not carry nvidia-h100-80gb; did you mean "a3-highgpu-8g"?`},
	},
	"a machine type and no count": {
		"hardware=&count=&shape.machineType=a3-highgpu-8g", []string{"count: Say how many."},
	},
	"three GPUs a node": {
		"shape.acceleratorsPerNode=3", []string{"shape.acceleratorsPerNode: A node of this shape has 1, 2, 4 or 8, not 3."},
	},
	"a topology of GPUs": {
		"shape.topology=2x4", []string{"shape.topology: Only TPUs have a topology."},
	},
	"an unknown topology": {
		"hardware=v5e&shape.topology=3x3", []string{`shape.topology: Unknown ct5lp-hightpu-4t topology "3x3"; did you mean "2x2"?`},
	},
	"a pod's CPU in words": {
		"largestPod.cpu=8 cores", []string{`largestPod.cpu: Cannot read "8 cores" as a quantity; write it as Kubernetes does, such as 8, 500m or 64Gi.`},
	},
	"a pod's memory in GB": {
		"largestPod.memory=64GB", []string{`largestPod.memory: Cannot read "64GB" as a quantity; write it as Kubernetes does, such as 8, 500m or 64Gi.`},
	},
	"too much memory": {
		"largestPod.cpu=8&largestPod.memory=9Ti", []string{"largestPod.memory: It does not fit on a3-highgpu-8g, which has 208 vCPUs, 1872 GB and 8 accelerators."},
	},
	"too many GPUs": {
		"largestPod.memory=8Gi&largestPod.accelerators=16", []string{"largestPod.accelerators: It does not fit on a3-highgpu-8g, which has 208 vCPUs, 1872 GB and 8 accelerators."},
	},
	"negative memory": {
		"largestPod.cpu=8&largestPod.memory=-1", []string{"largestPod.memory: It cannot be negative."},
	},
	"a pod too large for a family": {
		"hardware=n4&largestPod.cpu=900", []string{"largestPod.cpu: No n4 size holds the largest pod; name a machine type, or another family."},
	},
	"a cluster with no location": {
		"kubernetes.clusters=prod", []string{`kubernetes.clusters: Cannot read "prod"; write them as in prod:us-central1.`},
	},
	"a cluster in a continent": {
		"kubernetes.clusters=a:us-central1, b:us", []string{"kubernetes.clusters: Cluster 2: give the cluster's region, or its zone if it is zonal, such as us-central1."},
	},
	"a cluster's bad name": {
		"kubernetes.clusters=my_cluster:us-central1", []string{`kubernetes.clusters: Cluster 1: "my_cluster" is not the name of a GKE cluster, which has up to 40 letters, digits and hyphens.`},
	},
	"names that Kubernetes refuses": {
		"kubernetes.namespace=a b&kubernetes.localQueue=a_b&kubernetes.clusterQueue=a/b", []string{`kubernetes.namespace: "a b" is not a valid namespace name; did you mean "a-b"?`, `kubernetes.localQueue: "a_b" is not a valid LocalQueue name; did you mean "a-b"?`, `kubernetes.clusterQueue: "a/b" is not a valid ClusterQueue name; did you mean "a-b"?`},
	},
	"an old Kueue": {
		"kubernetes.kueueVersion=v1alpha1", []string{`kubernetes.kueueVersion: Unknown Kueue version "v1alpha1"; did you mean "v1beta1"?`},
	},
	"a command as an image": {
		"kubernetes.image=docker pull a", []string{`kubernetes.image: "docker pull a" is not an image reference, such as example.com/team/train:v1.`},
	},
	"a disk that does not attach": {
		"volumes=pd-standard", []string{"volumes: a3-highgpu-8g cannot attach pd-standard; it takes pd-balanced, pd-ssd, hyperdisk-balanced, hyperdisk-balanced-high-availability, hyperdisk-extreme, hyperdisk-throughput, hyperdisk-ml."},
	},
	"several at once": {
		"duration=12&locations=mars&count=0&project=", []string{"count: Must be at least 1, not 0.", `duration: Cannot read "12" as a duration; write a number with its unit, such as 90m, 12h or 3d.`, `locations: Unknown zone or region "mars"; want one such as "asia".`, "project: Give the id of the Google Cloud project whose quota applies."},
	},
}

// pasteFaults also paste a Job, with some of its text replaced.
var pasteFaults = map[string]struct {
	typed       string
	edits, want []string
}{
	"too many GPUs": {
		"count=", []string{"gpu: 8", "gpu: 16"},
		[]string{"workload: Line 16: a worker asks for 16 nvidia.com/gpu, and a3-highgpu-8g has 8."},
	},
	"too much memory": {
		"count=", []string{"100Gi", "9000Gi"},
		[]string{"workload: Line 17: a worker requests 9000 GiB of memory, and a3-highgpu-8g leaves pods about 1797 GiB."},
	},
	"too much CPU": {
		"", []string{"memory: 100Gi", "cpu: 900"},
		[]string{"workload: Line 17: a worker requests 900 CPUs, and a3-highgpu-8g leaves pods about 207.1."},
	},
	"too much disk": {
		"", []string{"memory: 100Gi", "ephemeral-storage: 9Ti"},
		[]string{"workload: Line 17: a worker requests 9216 GiB of ephemeral storage, and a3-highgpu-8g leaves pods about 5188 GiB."},
	},
	"too much for its own selector": {
		"hardware=&count=", []string{"restartPolicy: Never", "restartPolicy: Never\n      nodeSelector:\n        cloud.google.com/gke-accelerator: nvidia-l4", "100Gi", "900Gi"},
		[]string{"workload: Line 19: a worker requests 900 GiB of memory, and g2-standard-96 leaves pods about 362 GiB."},
	},
	"no model": {
		"hardware=&count=", nil,
		[]string{"workload: It asks for 8 GPUs and names no model; name the hardware, such as h100."},
	},
	"no machine": {
		"hardware=&count=", []string{"nvidia.com/gpu: 8", "cpu: 2"},
		[]string{"workload: It asks for no GPU or TPU and names no machine; name the hardware, such as n4."},
	},
	"an unknown model": {
		"hardware=&count=", []string{"restartPolicy: Never", "restartPolicy: Never\n      nodeSelector:\n        cloud.google.com/gke-accelerator: nvidia-h100-80g"},
		[]string{`workload: In the workload's selectors: unknown accelerator "nvidia-h100-80g"; did you mean "nvidia-h100-80gb"?`},
	},
	"TPU pods that are no slice": {
		"hardware=&count=", []string{"restartPolicy: Never", "restartPolicy: Never\n      nodeSelector:\n        cloud.google.com/gke-tpu-accelerator: tpu-v5-lite-podslice", "nvidia.com/gpu: 8", "google.com/tpu: 4", "parallelism: 1", "parallelism: 3"},
		[]string{"workload: 12 chips is no TPU v5e slice; ask for 8 chips (2 nodes) or 16 chips (4 nodes), or give a topology to run several slices."},
	},
	"an unknown topology": {
		"hardware=&count=", []string{"restartPolicy: Never", "restartPolicy: Never\n      nodeSelector:\n        cloud.google.com/gke-tpu-accelerator: tpu-v5-lite-podslice\n        cloud.google.com/gke-tpu-topology: 1x4", "nvidia.com/gpu: 8", "google.com/tpu: 4"},
		[]string{`workload: Unknown ct5lp-hightpu-4t topology "1x4"; did you mean "2x4"?`},
	},
	"too many nodes": {
		"count=", []string{"parallelism: 1", "parallelism: 70000"},
		[]string{"workload: 70000 nodes is more than the limit of 65000."},
	},
	"a zone of another cloud": {
		"", []string{"restartPolicy: Never", "restartPolicy: Never\n      nodeSelector:\n        topology.kubernetes.io/zone: us-east-1a"},
		[]string{`workload: Its selectors allow no zone of Google Cloud: they name "us-east-1a".`},
	},
	"another zone than the form's": {
		"", []string{"restartPolicy: Never", "restartPolicy: Never\n      nodeSelector:\n        topology.kubernetes.io/zone: us-east4-a"},
		[]string{`locations: The workload's selectors, which name "us-east4-a", allow none of these; leave the locations out, or change the selectors.`},
	},
	"a bad namespace": {
		"", []string{"name: train", "name: train\n  namespace: My Team"},
		[]string{`workload: "my team" is not a valid namespace name; did you mean "my-team"?`},
	},
	"a bad label": {
		"", []string{"name: train", "name: train\n  labels:\n    app.kubernetes.io/name: a b"},
		[]string{`workload: Line 6: app.kubernetes.io/name: "a b" is not a label's value, which has up to 63 letters, digits, hyphens, underscores and dots.`},
	},
	"a bad container name": {
		"", []string{"name: main", "name: Main_1"},
		[]string{`workload: Line 11: name: "Main_1" is not a container's name, which has up to 63 lower-case letters, digits and hyphens.`},
	},
	"a misspelt field": {
		"", []string{"parallelism", "paralellism"},
		[]string{`workload: Line 6: paralellism: unknown field; did you mean "parallelism"?`},
	},
	"a misspelt resource": {
		"", []string{"gpu: 8", "gpus: 8"},
		[]string{`workload: Line 16: nvidia.com/gpus: GKE has no resource "nvidia.com/gpus"; did you mean "nvidia.com/gpu"?`},
	},
	"a count in quotes": {
		"", []string{"parallelism: 1", `parallelism: "2"`},
		[]string{`workload: Line 6: parallelism: must be a whole number, not the text "2".`},
	},
	"a count beyond any number": {
		"", []string{"parallelism: 1", "parallelism: 99999999999999999999"},
		[]string{"workload: Line 6: parallelism: must be a whole number, not the number 1e+20."},
	},
	"an endless count": {
		"", []string{"parallelism: 1", "parallelism: .inf"},
		[]string{`workload: Line 6: ".inf" is not a number that JSON can hold; put it in quotes.`},
	},
	"memory in GB": {
		"", []string{"100Gi", "100GB"},
		[]string{`workload: Line 17: memory: cannot read "100GB" as a quantity; write it as Kubernetes does, such as 8, 500m or 64Gi.`},
	},
	"a command that is no list": {
		"", []string{`[python, "train.py"]`, "python train.py"},
		[]string{`workload: Line 13: command: must be a list, not the text "python train.py".`},
	},
	"containers with no dash": {
		"", []string{"- name", "  name"},
		[]string{"workload: Line 10: containers: must be a list, not an object."},
	},
	"no image": {
		"", []string{"          image: example.com/train:v1\n", ""},
		[]string{`workload: Line 11: image: container "main" has no image; add one, or give the plan an image.`},
	},
	"no restart policy": {
		"", []string{"      restartPolicy: Never\n", ""},
		[]string{"workload: Line 8: restartPolicy: a Job's pods need restartPolicy Never or OnFailure, and it is left out."},
	},
	"a token written out": {
		"", []string{"          resources:", "          env:\n            - name: WANDB_API_KEY\n              value: 3f9a1c07be52d4866a0e7c31f5b9d2a48c6e0b17\n          resources:"},
		[]string{`workload: Line 16: value: "WANDB_API_KEY" seems to hold a credential, which would be stored with the plan for all its readers; put it in a Secret, whose values Obtain never stores.`},
	},
	"no kind": {
		"", []string{"kind: Job\n", ""},
		[]string{"workload: Expected a Job, JobSet, Pod, Deployment, StatefulSet, LeaderWorkerSet, RayJob, RayCluster, RayService, PyTorchJob, MPIJob or TrainJob, and found a document with no kind (line 1)."},
	},
	"another kind": {
		"", []string{"batch/v1", "v1", "Job", "Service"},
		[]string{`workload: Expected a Job, JobSet, Pod, Deployment, StatefulSet, LeaderWorkerSet, RayJob, RayCluster, RayService, PyTorchJob, MPIJob or TrainJob, and found Service "train" (line 1).`},
	},
	"a line indented too little": {
		"", []string{"          resources", "         resources"},
		[]string{"workload: Line 14: not valid YAML: its indentation does not line up with the lines above, or text follows a closing quote."},
	},
	"a line indented too far": {
		"", []string{"          image", "            image"},
		[]string{"workload: Line 12: not valid YAML: it is indented too far, or its value has a colon and needs quotes, or the line above lacks its colon."},
	},
	"a key one space short": {
		"", []string{"  template", " template"},
		[]string{"workload: Line 7: not valid YAML: its indentation does not line up with the lines above, or text follows a closing quote."},
	},
	"a tab": {
		"", []string{"  parallelism", "\tparallelism"},
		[]string{"workload: Line 6: not valid YAML: this line is indented with a tab; use spaces."},
	},
	"a no-break space": {
		"", []string{"  parallelism", "\u00a0\u00a0parallelism"},
		[]string{"workload: Line 6: not valid YAML: this line has a no-break space; use a plain one."},
	},
	"no colon": {
		"", []string{"image:", "image"},
		[]string{"workload: Line 12: not valid YAML: a colon and a space must follow the key."},
	},
	"no space after a colon": {
		"", []string{"memory: ", "memory:"},
		[]string{"workload: Line 17: not valid YAML: a colon and a space must follow the key."},
	},
	"a colon in a value": {
		"", []string{"example.com/train:v1", "train: v1"},
		[]string{"workload: Line 12: not valid YAML: it is indented too far, or its value has a colon and needs quotes, or the line above lacks its colon."},
	},
	"an open quote": {
		"", []string{"image: ", `image: "`},
		[]string{"workload: Line 12: not valid YAML: a quote is opened and not closed."},
	},
	"an open quote at the end": {
		"", []string{"100Gi", "'100Gi"},
		[]string{"workload: Line 17: not valid YAML: a quote is opened and not closed."},
	},
	"an open bracket": {
		"", []string{`"]`, `"`},
		[]string{"workload: Line 13: not valid YAML: a list in [ ] lacks a comma or its closing bracket."},
	},
	"a backslash in quotes": {
		"", []string{"train.py", "src\\main.py"},
		[]string{"workload: Line 13: not valid YAML: a backslash in double quotes starts an escape; use single quotes."},
	},
	"a star": {
		"", []string{"name: main", "name: *main"},
		[]string{"workload: Line 11: not valid YAML: unknown anchor 'main' referenced."},
	},
	"a template": {
		"", []string{"parallelism: 1", "parallelism: {{ .Values.nodes }}"},
		[]string{"workload: Line 6: a key must be plain text; is this a template that was not filled in?"},
	},
	"a Markdown fence": {
		"", []string{"apiVersion", "```yaml\napiVersion"},
		[]string{"workload: Line 1: not valid YAML: this line is a Markdown fence; remove it."},
	},
	"a fault in a second document": {
		"", []string{"apiVersion", "\n# The service\napiVersion: v1\nkind: Service\nmetadata: {name: a}\n---\napiVersion", "          resources", "         resources"},
		[]string{"workload: Line 20: not valid YAML: its indentation does not line up with the lines above, or text follows a closing quote."},
	},
	"the prompt above it": {
		"", []string{"apiVersion", "$ kubectl get job train -o yaml\napiVersion"},
		[]string{"workload: Line 1: not valid YAML: this line is a shell's prompt; remove it."},
	},
}

// jargon is what the form does not show: flags, the API's names, patterns and Go's types.
var jargon = regexp.MustCompile(`--\w|\b(shape|checkpoint|workload)\.\w|kubernetes\.\w{3}|anyOf|largestPod|notBefore|machine[TF]|vcpus|allowedPaths|within:|\[\d\]|\^|int(32|64)|float64|\bv1\.\w|json:`)

// faultsOf sends a good form with some changes, which must come back as it was sent.
func (v visitor) faultsOf(typed, workload string) (faults []string) {
	v.t.Helper()
	form := jobForm(home)
	changes, err := url.ParseQuery(typed)
	if err != nil {
		v.t.Fatal(err)
	}
	maps.Copy(form, changes)
	form.Set("workload", strings.ReplaceAll(workload, "\n", "\r\n"))
	p := v.do(http.MethodPost, "/plans", form)
	for _, d := range p.find("#request .field") {
		field := page{root: d}
		control := slices.Concat(field.find("input"), field.find("textarea"), field.find("select"))[0]
		name := attribute(control, "name")
		if attribute(control, "type") == "text" && attribute(control, "value") != form.Get(name) {
			v.t.Errorf("%s came back as %q", name, attribute(control, "value"))
		}
		for _, fault := range field.find(".fault") {
			text := page{root: fault}.text(".mark")
			if word := jargon.FindString(text); word != "" {
				v.t.Errorf("%q has %q in it", text, word)
			}
			faults = append(faults, name+": "+text)
		}
	}
	if p.Status != http.StatusBadRequest || len(p.find(".faults a")) != len(faults) || p.typed("#request").Get("workload") != workload {
		v.t.Errorf("%s has status %d, or lost its workload, or lists other faults: %s", typed, p.Status, p.text(".faults"))
	}
	return faults
}

func TestEachFaultIsBesideItsCauseInTheFormsWords(t *testing.T) {
	t.Parallel()
	v := as(t, testserver.Start(t, testserver.Options{}), "")
	for name, test := range fieldFaults {
		got := v.faultsOf(test.typed, "")
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
	for name, test := range pasteFaults {
		got := v.faultsOf(test.typed, strings.NewReplacer(test.edits...).Replace(pastedJob))
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Errorf("a Job with %s (-want +got):\n%s", name, diff)
		}
	}
}
