package computeclass_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/computeclass"
)

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := yaml.UnmarshalStrict([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestMachines(t *testing.T) {
	for rule, want := range map[string][]string{
		"{machineType: n2-standard-8}":                             {"n2-standard-8/0"},
		"{machineFamily: e2, minCores: 16, minMemoryGb: 100}":      {"e2-highmem-16/0", "e2-standard-32/0"},
		"{gpu: {type: nvidia-l4, count: 2}}":                       {"g2-standard-24/2"},
		"{gpu: {type: nvidia-h100-80gb, count: 8}}":                {"a3-highgpu-8g/8", "a3-edgegpu-8g/8"},
		"{machineType: n1-standard-64, gpu: {type: t4}}":           {"n1-standard-64/4"},
		"{tpu: {type: tpu-v5-lite-podslice, count: 8}}":            {"ct5lp-hightpu-8t/8"},
		"{machineFamily: n2, gpu: {type: nvidia-l4}}":              nil,
		"{gpu: {type: tpu-v5p-slice}}":                             nil,
		"{machineType: g2-standard-8, gpu: {type: nvidia-future}}": nil,
		"{nodepools: [a]}":                                         nil,
	} {
		var got []string
		for _, m := range decode[computeclass.Priority](t, rule).Machines() {
			got = append(got, fmt.Sprintf("%s/%d", m.MachineType, m.AcceleratorsPerNode))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", rule, diff)
		}
	}
}

func TestEachPriorityHasItsPathZonesAndRank(t *testing.T) {
	spec := decode[computeclass.Spec](t, `
priorityDefaults: {location: {zones: [d]}}
priorities:
- {priorityScore: 1, spot: true}
- {priorityScore: 9, flexStart: {enabled: true}, location: {zones: [own]}}
- {priorityScore: 5, reservations: {affinity: Specific, specific: [{name: r, zones: [b, a]}, {name: s, zones: [a]}]}}
- {priorityScore: 5, reservations: {affinity: AnyBestEffort}}`)
	type meaning struct {
		Path  catalog.Path
		Zones []string
	}
	var got []meaning
	for _, i := range spec.Order() {
		got = append(got, meaning{spec.Priorities[i].Path(), spec.Zones(spec.Priorities[i])})
	}
	want := []meaning{{catalog.FlexStart, []string{"own"}}, {catalog.Reservation, []string{"a", "b"}}, {catalog.OnDemand, []string{"d"}}, {catalog.Spot, []string{"d"}}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestSpotFalseIsWrittenOut(t *testing.T) {
	got, err := json.Marshal([]computeclass.Priority{{MachineFamily: "n2", Spot: new(false)}, {NodePools: []string{"a"}}})
	if want := `[{"machineFamily":"n2","spot":false},{"nodepools":["a"]}]`; err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestAVersionIsBeforeAnotherOnlyWhenThatIsCertain(t *testing.T) {
	for text, want := range map[string]bool{
		"1.34": true, "1.9.9": true, "1.35.2": true, "V1.35.3-GKE.999999": true,
		"": false, "1.35": false, "1.35.3": false, "1.35.3-gke.1290000": false, "1.35.10": false, "1.36": false,
	} {
		version, err := computeclass.ParseVersion(text)
		if got := version.Before(computeclass.SinceDynamicDisks); err != nil || got != want {
			t.Errorf("%q: got %t, %v", text, got, err)
		}
	}
	for _, text := range []string{"latest", "1", "1.35-gke.1"} {
		if _, err := computeclass.ParseVersion(text); err == nil {
			t.Errorf("%q was taken for a version", text)
		}
	}
}
