package workload

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"sigs.k8s.io/yaml"

	"example.com/obtain/internal/testing/testshared"
)

// A field that a controller has and a schema lacks would refuse a good workload.
func TestSchemasKnowEveryFieldOfTheUpstreamDefinitions(t *testing.T) {
	var compare func(path string, upstream any, own schema)
	compare = func(path string, upstream any, own schema) {
		switch own := own.(type) {
		case listOf:
			compare(path, get(upstream, "items"), own[0])
		case oneOf:
			for _, value := range as[[]any](get(upstream, "enum")) {
				if !slices.Contains(own, as[string](value)) {
					t.Errorf("%s lacks the value %v", path, value)
				}
			}
		case object:
			for name, field := range as[fields](get(upstream, "properties")) {
				if _, known := own[name]; !known {
					t.Errorf("%s lacks %s", path, name)
				}
				compare(path+"."+name, field, own[name])
			}
		}
	}
	for kind, file := range map[string]string{
		JobSet: "jobset.x-k8s.io_jobsets", LeaderWorkerSet: "leaderworkerset.x-k8s.io_leaderworkersets",
		RayCluster: "ray.io_rayclusters", RayJob: "ray.io_rayjobs", TrainJob: "trainer.kubeflow.org_trainjobs",
	} {
		var definition fields
		text, err := os.ReadFile(filepath.Join(testshared.Dir(t), "crds", "workloads", file+".yaml"))
		if err != nil || yaml.Unmarshal(text, &definition) != nil {
			t.Fatalf("reading %s: %v", file, err)
		}
		traits, _ := TraitsOf(kind)
		if name := get(definition, "metadata.name"); name != traits.CRD {
			t.Errorf("the definition of %s is %s, not %s", kind, name, traits.CRD)
		}
		for _, version := range objectsAt(definition, "spec.versions") {
			compare(kind, get(version, "schema.openAPIV3Schema.properties.spec"), traits.spec)
		}
	}
}
