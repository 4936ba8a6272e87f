package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"

	"example.com/obtain/internal/testing/testkube"
	"example.com/obtain/plan"
)

func TestAPlanSaysWhetherTheTeamsQueueHasRoom(t *testing.T) {
	server := testkube.Start(t)
	server.Namespace(t, "vision")
	object := func(kind, metadata, spec string) {
		server.Create(t, fmt.Appendf(nil, "{apiVersion: kueue.x-k8s.io/v1beta2, kind: %s, metadata: {%s}, spec: {%s}}", kind, metadata, spec))
	}
	object("ResourceFlavor", "name: h100", "nodeLabels: {cloud.google.com/gke-accelerator: nvidia-h100-80gb}")
	object("ResourceFlavor", "name: l4", "nodeLabels: {cloud.google.com/gke-accelerator: nvidia-l4}")
	object("ResourceFlavor", "name: arm", "nodeLabels: {kubernetes.io/arch: arm64}")
	object("ResourceFlavor", "name: x86", "nodeLabels: {kubernetes.io/arch: amd64}")
	flavor := func(name string, gpus int) string {
		return fmt.Sprintf("{name: %s, resources: [{name: nvidia.com/gpu, nominalQuota: %d}]}", name, gpus)
	}
	const cpu = "{coveredResources: [cpu, memory], flavors: [{name: h100, resources: [{name: cpu, nominalQuota: 1k}, {name: memory, nominalQuota: %s}]}]}, "
	for name, groups := range map[string][2]string{
		"roomy": {fmt.Sprintf(cpu, "9Ti"), flavor("h100", 16)}, "busy": {fmt.Sprintf(cpu, "9Ti"), flavor("h100", 16)},
		"small": {fmt.Sprintf(cpu, "9Ti"), flavor("l4", 64) + ", " + flavor("h100", 8)}, "lean": {fmt.Sprintf(cpu, "1Ti"), flavor("h100", 16)},
		"for-l4": {fmt.Sprintf(cpu, "9Ti"), flavor("l4", 64)}, "no-cpu": {"", flavor("h100", 16)},
		"for-arm": {fmt.Sprintf(cpu, "9Ti"), flavor("arm", 16)}, "for-x86": {fmt.Sprintf(cpu, "9Ti"), flavor("x86", 16)},
	} {
		object("LocalQueue", "namespace: vision, name: "+name, "clusterQueue: "+name)
		object("ClusterQueue", "name: "+name, "namespaceSelector: {}, resourceGroups: ["+groups[0]+"{coveredResources: [nvidia.com/gpu], flavors: ["+groups[1]+"]}]")
	}
	if out, err := server.Kubectl(t, nil, "patch", "clusterqueue", "busy", "--subresource=status", "--type=merge", "--patch",
		"status: {flavorsReservation: [{name: h100, resources: [{name: nvidia.com/gpu, total: 8}]}]}"); err != nil {
		t.Fatal(out, err)
	}

	dir := t.TempDir()
	run := func(command string) []byte {
		var out, warnings bytes.Buffer
		root := newRootCommand(&cli{})
		root.SetOut(&out)
		root.SetErr(&warnings)
		root.SetArgs(append(strings.Fields(command), "--data-dir", dir))
		if err := root.ExecuteContext(t.Context()); err != nil && out.Len() == 0 {
			t.Fatal(err, &warnings)
		}
		return out.Bytes()
	}
	ask := func(command string) (p plan.Plan) {
		if err := json.Unmarshal(run(command+" --demo -o json"), &p); err != nil {
			t.Fatal(err)
		}
		return p
	}
	const (
		design = "plan --workload ../../examples/workloads/job.yaml --namespace vision --locations us-central1 "
		job    = design + "--duration 12h --within 7d "
	)
	for _, tc := range []struct {
		request, queue string
		yes            bool
		want           string
	}{
		{job, "roomy", true, "has room for the job"},
		{job, "busy", false, "has no room now: the job needs 16 of nvidia.com/gpu, and flavor h100 has 8 free"},
		{design, "busy", true, "has no room now"},
		{design, "small", false, "can never admit the job: it needs 16 of nvidia.com/gpu, and flavor h100 allows at most 8"},
		{job, "lean", false, "it needs 3000Gi of memory, and flavor h100 allows at most 1Ti"},
		{job, "for-l4", false, "has no flavor whose node labels suit a3-highgpu-8g"},
		{job, "for-arm", false, "has no flavor whose node labels suit a3-highgpu-8g"},
		{job, "for-x86", true, "has room for the job"},
		{job, "no-cpu", false, "has no quota of cpu"},
		{job, "absent", false, "admits nothing: namespace vision has no such LocalQueue"},
	} {
		p := ask(tc.request + "--local-queue " + tc.queue + " --kubeconfig " + server.Kubeconfig)
		found, _ := lo.Find(p.Findings, func(f plan.Finding) bool { return f.Rule == "team-queue" })
		if p.Viable() != tc.yes || !strings.Contains(found.Message, tc.want) || !found.Pressing {
			t.Errorf("%s: viable is %t, with %+v; want %t, with %q", tc.queue, p.Viable(), found, tc.yes, tc.want)
		}
		if tc.queue != "small" {
			continue
		}
		// The queue is sealed with the input, so it binds a re-check too.
		if again := ask("recheck " + p.ID); again.ID == "" || again.Viable() {
			t.Errorf("the re-check recommends %+v", again.Recommendation)
		}
	}
	if p := ask(job + "--local-queue small"); !slices.ContainsFunc(p.NotChecked, func(text string) bool { return strings.Contains(text, "LocalQueue small") }) {
		t.Errorf("without the cluster, what was not checked is %q", p.NotChecked)
	}
}
