package manifest_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/manifest"
	"example.com/obtain/plan"
)

// The planner hands over shapes that the workload never asked for: smaller
// sizes, and other accelerators.
func TestAnyWorkloadOnAnyShape(t *testing.T) {
	var specs []*plan.Spec
	for _, file := range []string{example(t, "job.yaml"), example(t, "jobset.yaml"), example(t, "rayjob.yaml")} {
		specs = append(specs, resolve(t, "duration: 1h, within: 2d", file))
	}
	specs = append(specs, resolve(t, "shape: {accelerator: h100}", gpuJobFile(1, "parallelism: 11, completions: 500", "")))
	rapid.Check(t, func(rt *rapid.T) {
		spec := *rapid.SampledFrom(specs).Draw(rt, "workload")
		model := rapid.SampledFrom(catalog.Accelerators()).Draw(rt, "model")
		want := catalog.Want{Accelerator: model.Type, Nodes: new(4 << rapid.IntRange(0, 6).Draw(rt, "doublings"))}
		shape, _, faults := catalog.Resolve(want, catalog.Floor{}, nil)
		if faults != nil {
			rt.Fatal(faults)
		}
		spec.Shape = shape
		kit := manifest.Reserved(order(&spec, "reserved"), []plan.Held{held})
		nodes := 0
		for _, job := range jobsOf(t, kit) {
			nodes += job.NodesOf(shape.Machine)
		}
		tooLarge := strings.Contains(fmt.Sprint(kit.Set.Notes), "more CPU or memory")
		if room := (catalog.Floor{VCPUs: spec.Floor.VCPUs, MemoryGB: spec.Floor.MemoryGB}); nodes != shape.Nodes || tooLarge == room.Holds(shape.Machine) {
			rt.Fatalf("the jobs need %d of %d nodes; notes: %q", nodes, shape.Nodes, kit.Set.Notes)
		}
	})
}
