package govern_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"example.com/obtain/internal/computeclass/emit"
	"example.com/obtain/internal/computeclass/govern"
	"example.com/obtain/internal/kube/kubefile"
	"example.com/obtain/internal/testing/testkube"
	"example.com/obtain/internal/testing/testshared"
)

func class(name string) string {
	return fmt.Sprintf("---\n{apiVersion: cloud.google.com/v1, kind: ComputeClass, metadata: {name: %q}, "+
		"spec: {priorities: [{machineFamily: n4}, {machineType: c4-standard-8}]}}\n", name)
}

func layers(t *testing.T, classes string, options govern.Options) []byte {
	t.Helper()
	result, err := govern.Classes(kubefile.Parse("class.yaml", []byte(classes)), options)
	if err != nil {
		t.Fatal(err)
	}
	text, err := emit.YAML(result.Summary(), result.Objects)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// workload returns an object of a kind, whose pods have these fields.
func workload(kind, namespace, fields string) []byte {
	restart := "Always"
	if strings.HasSuffix(kind, "Job") {
		restart = "Never"
	}
	pod := fmt.Sprintf("{restartPolicy: %s, containers: [{name: c, image: x}], %s}", restart, fields)
	template := "template: {metadata: {labels: {a: b}}, spec: " + pod + "}"
	version, body := "apps/v1", "spec: {selector: {matchLabels: {a: b}}, "+template+"}"
	switch kind {
	case "Pod":
		version, body = "v1", "spec: "+pod
	case "PodTemplate":
		version, body = "v1", template
	case "ReplicationController":
		version, body = "v1", "spec: {"+template+"}"
	case "Job":
		version, body = "batch/v1", "spec: {"+template+"}"
	case "CronJob":
		version, body = "batch/v1", "spec: {schedule: '@daily', jobTemplate: {spec: {"+template+"}}}"
	}
	return fmt.Appendf(nil, "apiVersion: %s\nkind: %s\nmetadata: {name: w, namespace: %s}\n%s\n", version, kind, namespace, body)
}

const label = "cloud.google.com/compute-class"

func selecting(class string) string { return "nodeSelector: {" + label + ": " + class + "}" }

func denied(err error) bool {
	return err != nil && strings.Contains(err.Error(), "denied request: this namespace may not use ComputeClass gold")
}

func eventually(t *testing.T, holds func() bool) {
	t.Helper()
	if err := wait.ExponentialBackoff(wait.Backoff{Duration: 20 * time.Millisecond, Factor: 1.3, Steps: 25}, func() (bool, error) { return holds(), nil }); err != nil {
		t.Fatal(err)
	}
}

var installed sync.Once

// guarded returns a server that enforces the policy of gold and audits that of
// silver, with a workload on gold from before either.
func guarded(t *testing.T) *testkube.Server {
	t.Helper()
	server := testkube.Start(t)
	installed.Do(func() {
		server.Namespace(t, "ml")
		server.Namespace(t, "legacy")
		server.Create(t, workload("Deployment", "legacy", selecting("gold")))
		server.Create(t, layers(t, class("silver"), govern.Options{}))
		server.Create(t, layers(t, class("gold"), govern.Options{Namespaces: []string{"ML"}, Enforce: true}))
		eventually(t, func() bool { return denied(server.DryRun(t, workload("Pod", "default", selecting("gold")))) })
	})
	return server
}

func TestThePolicyJudgesTheAdmissionCases(t *testing.T) {
	server := guarded(t)
	var cases []struct {
		Case, Want string
		Object     json.RawMessage
	}
	raw, err := os.ReadFile(filepath.Join(testshared.Dir(t), "reference", "admission-cases.json"))
	if err != nil || json.Unmarshal(raw, &cases) != nil || len(cases) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, c := range cases {
		if err := server.DryRun(t, c.Object); c.Want == "ACCEPT" && err != nil || c.Want != "ACCEPT" && !denied(err) {
			t.Errorf("%s: got %v, want %s", c.Case, err, c.Want)
		}
	}
}

func TestThePolicyClosesEveryRouteOnEveryKind(t *testing.T) {
	server := guarded(t)
	required := func(expression string) string {
		return "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [" +
			"{matchFields: [{key: metadata.name, operator: In, values: [node]}]}, {matchExpressions: [{key: " + label + ", " + expression + "}]}]}}}"
	}
	for fields, closed := range map[string]bool{
		selecting("gold"): true,
		required("operator: In, values: [a, gold]"):             true,
		required("operator: Exists"):                            true,
		"tolerations: [{operator: Exists}]":                     true,
		"tolerations: [{key: " + label + ", operator: Exists}]": true,
		"tolerations: [{key: " + label + ", value: gold}]":      true,
		"affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [" +
			"{weight: 1, preference: {matchExpressions: [{key: " + label + ", operator: In, values: [gold]}]}}]}}": true,
		"":                             false,
		"affinity: {nodeAffinity: {}}": false,
		selecting("silver"):            false, // Its policy only audits.
		required("operator: NotIn, values: [gold]"):            false,
		"tolerations: [{operator: Exists, effect: NoExecute}]": false,
		"tolerations: [{key: " + label + ", value: golden}]":   false,
	} {
		for _, kind := range []string{"Pod", "PodTemplate", "ReplicationController", "Deployment", "ReplicaSet", "StatefulSet", "DaemonSet", "Job", "CronJob"} {
			if err := server.DryRun(t, workload(kind, "default", fields)); closed && !denied(err) || !closed && err != nil {
				t.Errorf("%s with %s: got %v", kind, fields, err)
			}
		}
	}
}

func TestThePolicySparesAllowedNamespacesAndGKEsOwn(t *testing.T) {
	server := guarded(t)
	for _, namespace := range []string{"ml", "kube-system"} {
		if err := server.DryRun(t, workload("DaemonSet", namespace, selecting("gold")+", tolerations: [{operator: Exists}]")); err != nil {
			t.Error(err)
		}
	}
}

func TestAnOlderWorkloadCanBeWoundDownButGainsNoRoute(t *testing.T) {
	server := guarded(t)
	for patch, allowed := range map[string]bool{
		`{"spec": {"replicas": 0}}`: true,
		`{"spec": {"template": {"spec": {"tolerations": [{"operator": "Exists"}]}}}}`: false,
	} {
		out, err := server.Kubectl(t, nil, "patch", "deployment", "w", "-n", "legacy", "--dry-run=server", "-p", patch)
		if allowed && err != nil || !allowed && !strings.Contains(out, "denied request") {
			t.Errorf("%s: got %s", patch, out)
		}
	}
}

func TestEditorsMayChangeTheirClassAndNoOther(t *testing.T) {
	server := testkube.Start(t)
	server.Namespace(t, "ml")
	server.Create(t, layers(t, class("bronze"), govern.Options{
		Editors: []string{"platform@example.com"}, Committed: map[string]int{"N4": 100},
		Limits: map[string]string{"CPU": "1k", "memory": "100Ti", "nodes": "10", "nvidia.com/gpu": "8"},
	}))
	apply := func(name, group string) error {
		_, err := server.Kubectl(t, []byte(strings.ReplaceAll(class(name), "---\n", "# A class.\n")), "apply", "--server-side", "--dry-run=server", "--validate=false", "-f", "-", "--as=someone", "--as-group="+group)
		return err
	}
	eventually(t, func() bool { return apply("bronze", "platform@example.com") == nil })
	if apply("tin", "platform@example.com") == nil || apply("bronze", "others@example.com") == nil {
		t.Error("the role reaches too far")
	}
}

func TestACommitmentCapsOnlyItsFamily(t *testing.T) {
	text := layers(t, class("gold"), govern.Options{Committed: map[string]int{"c4": 100}})
	want := `
  name: gold-committed-c4
spec:
  limits:
    resources:
      cpu: "100"
  selector:
    matchLabels:
      cloud.google.com/compute-class: gold
      cloud.google.com/machine-family: c4
`
	if !strings.HasSuffix(string(text), want) || !strings.Contains(string(text), "the class prefers n4 to a committed family") {
		t.Errorf("got\n%s", text)
	}
}

func TestSpotNodesDoNotUseUpACommitment(t *testing.T) {
	withSpot := strings.Replace(class("lead"), "[", "[{machineFamily: n4, spot: true}, ", 1)
	text := layers(t, withSpot, govern.Options{Committed: map[string]int{"n4": 100}})
	if !strings.Contains(string(text), "- key: cloud.google.com/gke-spot\n      operator: NotIn\n") {
		t.Errorf("got\n%s", text)
	}
	if err := testkube.Start(t).DryRun(t, text); err != nil {
		t.Error(err)
	}
}

func TestWithNoLimitTheQuotaOnlyCounts(t *testing.T) {
	if text := string(layers(t, class("gold"), govern.Options{})); !strings.Contains(text, "name: gold-usage\nspec:\n  limits:\n    resources:\n      nodes: \"65000\"") {
		t.Errorf("got\n%s", text)
	}
	if text := string(layers(t, class("gold"), govern.Options{GKEVersion: "1.35"})); strings.Contains(text, "kind: CapacityQuota") {
		t.Errorf("GKE 1.35 has no such kind, but got\n%s", text)
	}
}

func TestTheDefaultClassIsSaidToBeOpen(t *testing.T) {
	if text := string(layers(t, class("default"), govern.Options{Enforce: true})); !strings.Contains(text, "the policy cannot stop them") {
		t.Errorf("got\n%s", text)
	}
}

func TestTheRouteByNodeNameIsSaidToBeOpen(t *testing.T) {
	if err := guarded(t).DryRun(t, workload("Pod", "default", "nodeName: any")); err != nil {
		t.Errorf("a pod on a node of any class is refused: %v", err)
	}
	if text := string(layers(t, class("gold"), govern.Options{Enforce: true})); !strings.Contains(text, "sets nodeName skips") {
		t.Errorf("got\n%s", text)
	}
}

func TestBadInputIsNamed(t *testing.T) {
	gold := class("gold")
	n4 := map[string]int{"n4": 1}
	both := map[string]int{"n4": 1, "c4": 1}
	for want, tc := range map[string]struct {
		input   string
		options govern.Options
	}{
		"the input has no ComputeClass":      {"{apiVersion: v1, kind: Pod}", govern.Options{}},
		"class.yaml":                         {gold + "---\na: [", govern.Options{}},
		"no pod can select a class named":    {class("a' || true || '"), govern.Options{}},
		`did you mean "gold"?`:               {gold, govern.Options{Class: "golf"}},
		"editors[0]: name a group":           {gold, govern.Options{Editors: []string{" "}}},
		`unknown resource "gpu"`:             {gold, govern.Options{Limits: map[string]string{"gpu": "1"}}},
		"limits.cpu: want a whole amount":    {gold, govern.Options{Limits: map[string]string{"cpu": "-1"}}},
		"limits.memory: cannot read":         {gold, govern.Options{Limits: map[string]string{"memory": "1 TB"}}},
		"512 bytes is less than any node":    {gold, govern.Options{Limits: map[string]string{"memory": "512"}}},
		"at least 1 vCPU":                    {gold, govern.Options{Committed: map[string]int{"n4": 0}}},
		`no priority in the family "n2"`:     {gold, govern.Options{Committed: map[string]int{"n2": 1}}},
		"no other family to spill over to":   {gold, govern.Options{Committed: both}},
		"cannot be counted for each of 2":    {gold + class("silver"), govern.Options{Committed: n4}},
		"CapacityQuota, which GKE has from":  {gold, govern.Options{Committed: n4, GKEVersion: "1.35"}},
		"is not a GKE version":               {gold, govern.Options{GKEVersion: "latest"}},
		"more than the limit of 500 entries": {gold, govern.Options{Editors: make([]string, 501)}},
	} {
		if result, err := govern.Classes(kubefile.Parse("class.yaml", []byte(tc.input)), tc.options); err == nil || !strings.Contains(err.Error(), want) || result.Objects != nil {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
