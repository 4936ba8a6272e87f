package manifest_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/util/yaml"
	"pgregory.net/rapid"

	"example.com/obtain/evidence"
	"example.com/obtain/internal/manifest"
	"example.com/obtain/plan"
)

var update = flag.Bool("update", false, "rewrite the files in testdata")

func TestFilesAreAsReviewed(t *testing.T) {
	const cluster = ", kubernetes: {namespace: ml, clusterQueue: tpu}"
	for fields, suffixes := range map[string][]string{
		tpuJob + cluster: {"queued", "booking"},
		gpuJob:           {"kueue", "booking", "flex_start"},
		"name: a100, shape: {accelerator: a100, accelerators: 32}":  {"design"},
		"name: web, shape: {machineType: n2-standard-8, nodes: 25}": {"design"},
	} {
		spec := resolve(t, fields, "")
		kits := allKits(spec)
		for _, suffix := range suffixes {
			for _, file := range manifest.Files(planOf(spec, kits[suffix]), "") {
				path := filepath.Join("testdata", file.Name)
				if *update {
					if err := os.WriteFile(path, file.Data, 0o644); err != nil {
						t.Fatal(err)
					}
				}
				if diff := cmp.Diff(readFile(t, path), string(file.Data)); diff != "" {
					t.Errorf("%s differs; if that is meant, run with -update:\n%s", path, diff)
				}
			}
		}
	}
}

func TestStepsNameTheFilesThatAreWritten(t *testing.T) {
	spec := resolve(t, gpuJob, "")
	var names []string
	for suffix, kit := range allKits(spec) {
		set, _ := json.Marshal(kit.Set)
		for _, file := range manifest.Files(planOf(spec, kit), kit.Set.PairID) {
			if !bytes.Contains(set, []byte(" "+file.Name)) && !bytes.Contains(set, []byte(`"`+file.Name)) || slices.Contains(names, file.Name) {
				t.Errorf("%s: %s is never mentioned, or is another set's too", suffix, file.Name)
			}
			names = append(names, file.Name)
		}
	}
}

func TestAnUnknownPairHasNothing(t *testing.T) {
	spec := resolve(t, gpuJob, "")
	p := planOf(spec, manifest.Queued(order(spec, "queued")))
	if text, ok := manifest.YAML(p, "other"); ok || text != nil || manifest.Files(p, "other") != nil {
		t.Errorf("YAML() = %s, %v", text, ok)
	}
}

func TestASimulatedPlanSaysSoFirst(t *testing.T) {
	spec := resolve(t, gpuJob, "")
	p := planOf(spec, manifest.Booking(order(spec, "booking"), window))
	p.Origin = evidence.Simulated
	if text, _ := manifest.YAML(p, ""); !bytes.HasPrefix(text, []byte("# SIMULATED")) {
		t.Errorf("the YAML starts %.80s", text)
	}
}

// asKubectlReads returns the objects of a YAML stream.
func asKubectlReads(text []byte) ([]any, error) {
	var objects []any
	documents := yaml.NewYAMLReader(bufio.NewReader(bytes.NewReader(text)))
	for document, end := documents.Read(); end == nil; document, end = documents.Read() {
		raw, err := yaml.ToJSON(document)
		if err != nil {
			return nil, err
		}
		var object any
		if err := json.Unmarshal(raw, &object); err != nil {
			return nil, err
		}
		if object != nil {
			objects = append(objects, object)
		}
	}
	return objects, nil
}

func TestTextCannotChangeTheObjects(t *testing.T) {
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		"\n---\nkind: Secret\n", "\r", "\u2028", "\u2029", "\u0085", "\x1b[2J", "\x00", "\x7f", "\ufeff", "\u202e", " ", "\n", "\t",
		"yes", "on", "0755", "1e3", "null", "~", "2027-01-01", "1:30", "<<", "=", "#", "&a", "*a", "!!binary", "...",
	}))
	base := resolve(t, "shape: {accelerator: h100}", gpuJobFile(8, "parallelism: 2", ""))
	rapid.Check(t, func(rt *rapid.T) {
		text := strings.Join(rapid.SliceOfN(piece, 1, 4).Draw(rt, "text"), "")
		spec := *base
		spec.Workload = base.Workload.Clone()
		spec.Workload.Name, spec.Workload.Annotations = text, map[string]string{"note": text}
		pod := &spec.Workload.Groups[0].Template.Spec
		pod.NodeSelector, pod.Containers[0].Args = map[string]string{text: text}, []string{text}
		o, reservation := order(&spec, "reserved"), held
		o.Notes, reservation.Name, reservation.Project = []string{text}, text, text
		kit := manifest.Reserved(o, []plan.Held{reservation})

		want := make([]any, len(kit.Artifacts))
		for i, artifact := range kit.Artifacts {
			if err := json.Unmarshal(artifact.Manifest, &want[i]); err != nil {
				rt.Fatal(err)
			}
		}
		stream := yamlOf(&spec, kit)
		got, err := asKubectlReads(stream)
		if diff := cmp.Diff(want, got); err != nil || diff != "" || bytes.ContainsAny(stream, "\x1b\x00\r") {
			rt.Fatalf("%v\n%s\n%q", err, diff, stream)
		}
	})
}
