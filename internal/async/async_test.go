package async_test

import (
	"errors"
	"testing"
	"time"

	"example.com/obtain/internal/app"
	"example.com/obtain/internal/async"
	"example.com/obtain/internal/jobs"
	"example.com/obtain/internal/store"
	"example.com/obtain/internal/testing/harness"
	"example.com/obtain/internal/testing/testdb"
	"example.com/obtain/internal/testing/watchtest"
	"example.com/obtain/internal/times"
	"example.com/obtain/internal/yamldoc"
)

func order(text string) (o app.Order) {
	o.Faults = yamldoc.Decode([]byte(text), &o.Request)
	return o
}

func TestAcceptedPlansAreMadeOrFailedByALaterServerWithTheirFirstDeadline(t *testing.T) {
	t.Parallel()
	testdb.Each(t, func(t *testing.T, o store.Options) {
		clock, ctx := watchtest.NewClock(), t.Context()
		s := harness.New(t, watchtest.Cloud(clock), func(options *app.Options) { options.Store = o }).Service
		accept := func(text string) string {
			pending, err := async.New(s, jobs.New(s.Store, jobs.Options{})).Accept(ctx, order(text))
			if err != nil {
				t.Fatal(err)
			}
			return pending.ID
		}
		good, overtaken := accept(watchtest.Job), accept("{project: acme-ml, shape: {accelerator: h100, nodes: 1}, duration: 1h, within: 2h}")

		clock.Set(3 * time.Hour)
		q := jobs.New(s.Store, jobs.Options{})
		later := async.New(s, q)
		stop, err := q.Start(ctx)
		if err != nil {
			t.Fatal(err)
		}
		defer stop()
		watchtest.Await(t, "one to be made and one to fail", func() bool {
			_, gone := later.Pending(ctx, good)
			failed, err := later.Pending(ctx, overtaken)
			return errors.Is(gone, store.ErrNotFound) && err == nil && len(failed.Faults) > 0
		})
		if p, err := s.Store.Plan(ctx, good); err != nil || !p.Deadline.Equal(clock.At(7*times.Day)) {
			t.Errorf("got %v and %+v", err, p)
		}
	})
}

func TestOnlySoManyPlansOfAProjectMayWait(t *testing.T) {
	t.Parallel()
	s := harness.New(t, watchtest.Cloud(watchtest.NewClock())).Service
	idle := async.New(s, jobs.New(s.Store, jobs.Options{}))
	for i := range async.MaxPending + 1 {
		if _, err := idle.Accept(t.Context(), order(watchtest.Job)); (err != nil) != (i == async.MaxPending) || err != nil && !errors.Is(err, async.ErrBusy) {
			t.Fatalf("plan %d: %v", i+1, err)
		}
	}
	if _, err := idle.Accept(t.Context(), order("{project: other, shape: {accelerator: h100, nodes: 1}}")); err != nil {
		t.Errorf("another project: %v", err)
	}
}
