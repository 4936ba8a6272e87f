package testkube_test

import (
	"strings"
	"testing"

	"example.com/obtain/internal/testing/testkube"
)

func TestDryRun(t *testing.T) {
	server := testkube.Start(t)
	const class = "apiVersion: cloud.google.com/v1\nkind: ComputeClass\nmetadata: {name: c}\n"
	for name, tc := range map[string]struct{ manifests, wantRefusal string }{
		"a valid object passes twice, so is not stored": {"# note\n---\n" + class + "spec: {}\n---\n" + class + "spec: {}", ""},
		"an unknown field is refused":                   {class + "spec: {priority: []}", "unknown field"},
		"a cross-field rule applies":                    {class + "spec: {priorities: [{machineFamily: n2, machineType: n2-standard-4}]}", "MachineFamily"},
		"a fault in a later document is found":          {class + "spec: {}\n---\n" + class + "spek: {}", "spek"},
		"an unknown group is refused":                   {"apiVersion: example.com/v1\nkind: Thing", "not served"},
		"a stream of comments is not a pass":            {"# nothing\n", "no object"},
	} {
		t.Run(name, func(t *testing.T) {
			err := server.DryRun(t, []byte(tc.manifests))
			if (err != nil) != (tc.wantRefusal != "") || err != nil && !strings.Contains(err.Error(), tc.wantRefusal) {
				t.Errorf("DryRun() = %v, want refusal %q", err, tc.wantRefusal)
			}
		})
	}
}

func TestCreatedObjectsAreStored(t *testing.T) {
	server := testkube.Start(t)
	server.Namespace(t, "stored")
	server.Namespace(t, "stored")
	server.Create(t, []byte("apiVersion: v1\nkind: ConfigMap\nmetadata: {generateName: c-, namespace: stored}\ndata: {key: kept}"))
	if out, err := server.Kubectl(t, nil, "get", "configmaps", "-n", "stored", "-o", "yaml"); err != nil || !strings.Contains(out, "key: kept") {
		t.Errorf("kubectl get = %q, %v", out, err)
	}
}
