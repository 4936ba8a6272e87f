package demo_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"

	"example.com/obtain/internal/app"
	"example.com/obtain/internal/demo"
	"example.com/obtain/internal/report"
	"example.com/obtain/internal/simulator"
	"example.com/obtain/internal/store"
	"example.com/obtain/internal/testing/harness"
)

func TestTheDemoHasEachKindOfAnswerOnceHoweverOftenItStarts(t *testing.T) {
	ctx, options := t.Context(), store.Options{DataDir: t.TempDir()}
	var servers errgroup.Group
	for range 2 {
		servers.Go(func() error { return demo.Seed(ctx, options, "demo-project") })
	}
	if err := servers.Wait(); err != nil {
		t.Fatal(err)
	}
	// The harness replays every plan when the test ends.
	db := harness.New(t, simulator.Demo(), func(o *app.Options) { o.Store = options }).Service.Store
	before, _ := db.Checkpoint(ctx)
	if err := demo.Seed(ctx, options, "demo-project"); err != nil {
		t.Fatal(err)
	}
	if after, err := db.Checkpoint(ctx); err != nil || string(after) != string(before) {
		t.Errorf("another start added to the log: %v", err)
	}

	plans, err := db.Plans(ctx, store.PlanFilter{})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, p := range plans.Items {
		answer, _, _ := strings.Cut(report.Gist(p.Recommendation), " in ")
		got = append(got, p.Name+" is "+answer)
	}
	want := []string{
		"pretrain is viable: Calendar mode",
		"finetune is viable: Calendar mode",
		"distill is unknown: Flex-Start",
		"ablation is no recommendation",
		"research is viable: On-Demand",
		"finetune is viable: Calendar mode",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
