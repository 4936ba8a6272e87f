package main

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"example.com/obtain/internal/testing/testkube"
)

func TestCommandsReadARealClusterThatHasNoMetricsAPI(t *testing.T) {
	server := testkube.Start(t)
	classes, err := os.ReadFile("../../examples/incident/classes.yaml")
	if err != nil {
		t.Fatal(err)
	}
	server.Create(t, classes)
	if out, err := server.Kubectl(t, nil, "patch", "computeclass", "web", "--subresource=status", "--type=merge", "--patch",
		`{"status":{"priorityStatuses":[{"identifier":"0","conditions":[{"type":"RuleMisconfigured","status":"True",
"reason":"MachineFamilyNotFound","message":"m","lastTransitionTime":"2027-03-01T00:00:00Z"}]}]}}`); err != nil {
		t.Fatal(out, err)
	}
	for command, wants := range map[string][]string{
		"class explain": {"web: MISCONFIGURED", "train: UNKNOWN (inferred)", "it has no nodes", "pods.metrics.k8s.io (the cluster does not serve this API)"},
		"plan --demo --accelerator h100 --accelerators 32 --duration 12h --within 7d -o json": {"obtain: usage was not checked", "usage-not-checked"},
	} {
		var out bytes.Buffer
		root := newRootCommand(&cli{})
		root.SetOut(&out)
		root.SetErr(&out)
		root.SetArgs(append(strings.Fields(command), "--kubeconfig", server.Kubeconfig, "--data-dir", t.TempDir()))
		if err := root.ExecuteContext(t.Context()); err != nil {
			t.Fatal(err)
		}
		for _, want := range wants {
			if !strings.Contains(out.String(), want) {
				t.Errorf("%s does not say %q:\n%s", command, want, &out)
			}
		}
	}
}
