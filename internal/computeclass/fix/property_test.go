package fix_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/computeclass/fix"
)

func pick[T any](t *rapid.T, choices ...T) T { return rapid.SampledFrom(choices).Draw(t, "choice") }

// randomClass draws a class that the API server accepts.
func randomClass(t *rapid.T) computeclass.Class {
	spec := computeclass.Spec{NodePoolAutoCreation: pick(t, &computeclass.Switch{Enabled: true}, nil)}
	zone := &computeclass.Location{Zones: []string{"us-east1-b"}}
	if pick(t, false, false, true) {
		spec.PriorityDefaults = &computeclass.PriorityDefaults{Location: zone}
	}
	families := rapid.SliceOfN(rapid.SampledFrom([]string{"n2", "n4", "c3", "e2", "c4", "n2d", "c4a", "g2", "a3"}), 1, 4).Draw(t, "families")
	scored, long := pick(t, false, true), pick(t, false, false, true)
	for i := range pick(t, 1, 2, 3) + map[bool]int{true: 10}[long] {
		family, _ := catalog.LookupFamily(pick(t, families...))
		p := computeclass.Priority{MachineType: pick(t, family.Machines()...).MachineType, Spot: pick(t, nil, new(false), new(true))}
		if !long && pick(t, false, true) {
			p.MachineType, p.MachineFamily, p.MinCores = "", family.Name, pick(t, 0, 8, 64)
		}
		if !long {
			p.Location = pick(t, nil, zone)
			p.NodeLabels = pick(t, nil, map[string]string{"on": "1.0", "é": "it's: #1"})
			p.Storage = pick(t, nil, nil, &computeclass.Storage{BootDiskType: "pd-balanced"})
		}
		if scored {
			p.PriorityScore = 1 + (i*7)%5*pick(t, 1, 100)
		}
		spec.Priorities = append(spec.Priorities, p)
	}
	return computeclass.New("example", spec)
}

func randomText(t *rapid.T) string {
	class := randomClass(t)
	text, err := pick(t, yaml.Marshal, json.Marshal, func(v any) ([]byte, error) { return json.MarshalIndent(v, "", "\t") })(class)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	for i, line := range strings.Split(string(text), "\n") {
		if text[0] != '{' {
			line += strings.ReplaceAll(pick(t, "", "", "", " # remark N.", "\n\n    # note N."), "N", fmt.Sprint(i))
		}
		out.WriteString(line + "\n")
	}
	if pick(t, false, true) {
		fmt.Fprintf(&out, `---
{kind: StorageClass, metadata: {name: s}, provisioner: pd.csi.storage.gke.io, parameters: {type: %s}}
---
{kind: StatefulSet, spec: {volumeClaimTemplates: [{spec: {storageClassName: s}}], template: {spec: {
  nodeSelector: {cloud.google.com/compute-class: example}, containers: [{resources: {requests: {cpu: %d}}}]}}}}
`, pick(t, catalog.DiskTypes...), pick(t, 1, 12, 60))
	}
	return strings.ReplaceAll(out.String(), "\n", pick(t, "\n", "\r\n"))
}

func TestRandomClassesAreCorrectedSafely(t *testing.T) {
	var results []fix.Result
	rapid.Check(t, func(t *rapid.T) {
		text := randomText(t)
		after, result := fixed(t, text)
		keepsComments(t, text, after)
		for _, change := range result.Changes {
			if change.NotMade != "" {
				t.Fatalf("%+v in:\n%s", change, text)
			}
		}
		results = append(results, result)
	})
	for _, result := range results {
		acceptedAfter(t, result)
	}
}
