package app_test

import (
	"testing"
	"time"

	"example.com/obtain/internal/access"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/store"
	"example.com/obtain/internal/testing/harness"
	"example.com/obtain/internal/testing/testdb"
	"example.com/obtain/internal/testing/watchtest"
	"example.com/obtain/internal/times"
	"example.com/obtain/internal/yamldoc"
)

func submission(text string) (o app.Submission) {
	o.Faults = yamldoc.Decode([]byte(text), &o.Request)
	return o
}

func TestAcceptedPlansAreMadeOrFailedByALaterServerWithTheirFirstDeadline(t *testing.T) {
	t.Parallel()
	testdb.Each(t, func(t *testing.T, o store.Options) {
		clock, ctx := watchtest.NewClock(), t.Context()
		s := harness.New(t, watchtest.Cloud(clock), func(options *app.Options) { options.Store = o }).App
		accept := func(text string) string {
			pending, err := s.QueuePlan(ctx, access.Operator, submission(text))
			if err != nil {
				t.Fatal(err)
			}
			return pending.ID
		}
		good, overtaken := accept(watchtest.Job), accept("{project: acme-ml, shape: {accelerator: h100, nodes: 1}, duration: 1h, within: 2h}")

		clock.Set(3 * time.Hour)
		later := harness.New(t, watchtest.Cloud(clock), func(options *app.Options) { options.Store = o }).App
		stop, err := later.StartJobs(ctx)
		if err != nil {
			t.Fatal(err)
		}
		defer stop()
		watchtest.Await(t, "one to be made and one to fail", func() bool {
			_, unmade := later.PlanSoFar(ctx, access.Operator, good)
			_, failed := later.PlanSoFar(ctx, access.Operator, overtaken)
			return unmade == nil && app.Classify(failed).Kind == app.BadInput
		})
		if p, err := s.Plan(ctx, access.Operator, good); err != nil || !p.Deadline.Equal(clock.At(7*times.Day)) {
			t.Errorf("got %v and %+v", err, p)
		}
	})
}

func TestOnlySoManyPlansOfAProjectMayWait(t *testing.T) {
	t.Parallel()
	s := harness.New(t, watchtest.Cloud(watchtest.NewClock())).App
	for i := range app.MaxPending + 1 {
		if _, err := s.QueuePlan(t.Context(), access.Operator, submission(watchtest.Job)); (err != nil) != (i == app.MaxPending) || err != nil && app.Classify(err).Kind != app.TooMany {
			t.Fatalf("plan %d: %v", i+1, err)
		}
	}
	if _, err := s.QueuePlan(t.Context(), access.Operator, submission("{project: other, shape: {accelerator: h100, nodes: 1}}")); err != nil {
		t.Errorf("another project: %v", err)
	}
}
