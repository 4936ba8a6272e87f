package e2e

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/rogpeppe/go-internal/txtar"

	"example.com/obtain/internal/app"
	sim "example.com/obtain/internal/simulator"
	"example.com/obtain/planner"
)

// The golden bundles are one archive, named for the planner version that made
// them. Each bundle in it follows its public key.
const (
	goldenDir    = "../../testdata/golden"
	goldenFile   = goldenDir + "/planner-" + planner.Version + ".txtar.zst"
	goldenClouds = 40
)

var writeGolden = flag.Bool("write-golden", false, "write the golden bundles of a new planner version")

func TestGoldenBundlesReplay(t *testing.T) {
	packed, err := os.ReadFile(goldenFile)
	if errors.Is(err, fs.ErrNotExist) && *writeGolden {
		packed, err = makeGolden(t), nil
		replaceGolden(t, packed)
	}
	if err != nil {
		t.Fatalf("%v\nAfter raising planner.Version, run this test with -write-golden.", err)
	}
	archive, err := zstd.DecodeTo(nil, packed)
	if err != nil {
		t.Fatal(err)
	}
	files := txtar.Parse(archive).Files
	if len(files) < 2*goldenClouds {
		t.Fatalf("the archive has only %d files", len(files))
	}
	for i := 0; i < len(files); i += 2 {
		key, bundle := files[i], files[i+1]
		if v, err := app.Verify(t.Context(), bundle.Data, key.Data); err != nil || !v.Replayed || v.Plan.PlannerVersion != planner.Version {
			t.Errorf("%s: %v %s\nIf the change is meant, raise planner.Version, and run this test with -write-golden.", bundle.Name, err, v.Difference)
		}
	}
}

// makeGolden plans the examples, a day on which calls fail, and some random clouds.
func makeGolden(t *testing.T) []byte {
	var archive txtar.Archive
	add := func(name string, scenario sim.Scenario, request string) {
		s := serve(t, scenario)
		bundle := answer{Plan: s.Plan(t, request), api: s}.get(t, "/bundle").Body
		archive.Files = append(archive.Files, txtar.File{Name: name + ".pub", Data: s.Get(t, "/v1/log/key").Body}, txtar.File{Name: name + ".json", Data: bundle})
	}
	for _, name := range []string{"a100-design", "cpu-design", "h100-job", "tpu-window"} {
		request, err := os.ReadFile("../../examples/" + name + ".yaml")
		if err != nil {
			t.Fatal(err)
		}
		add(name, demo(), string(request))
	}
	for _, kind := range []sim.Kind{sim.Permission, sim.APIOff, sim.NotEnrolled, sim.QuotaWarning, sim.Garbage} {
		scenario := cloud(h100Quota, 64, plenty("h100", "us-central1"))
		scenario.Faults = []sim.Fault{{Kind: kind}}
		add(string(kind), scenario, body(h100Week+central))
	}
	for seed := range uint64(goldenClouds) {
		scenario, fields := randomWorld(seed)
		add(fmt.Sprint("cloud-", seed), scenario, body(fields))
	}
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedBestCompression))
	if err != nil {
		t.Fatal(err)
	}
	return encoder.EncodeAll(txtar.Format(&archive), nil)
}

func replaceGolden(t *testing.T, packed []byte) {
	if err := errors.Join(os.RemoveAll(goldenDir), os.Mkdir(goldenDir, 0o755), os.WriteFile(goldenFile, packed, 0o644)); err != nil {
		t.Fatal(err)
	}
}
