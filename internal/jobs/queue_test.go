package jobs

import (
	"context"
	"database/sql"
	"errors"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/riverqueue/river"

	"example.com/obtain/internal/store"
	"example.com/obtain/internal/testing/testdb"
	"example.com/obtain/internal/testing/watchtest"
)

type chore struct {
	Name string `json:"name"`
}

func (chore) Kind() string { return "chore" }

func open(t *testing.T, o store.Options) *store.Store {
	t.Helper()
	s, err := store.Open(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

func start(t *testing.T, s *store.Store, o Options, work func(context.Context, chore, int) error) (*Queue, func()) {
	t.Helper()
	q := New(s, o)
	Handle(q, work)
	stop, err := q.Start(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	return q, stop
}

// add ends its transaction with outcome.
func add(t *testing.T, q *Queue, name string, outcome error) {
	t.Helper()
	err := q.store.Transact(t.Context(), func(tx *sql.Tx) error { return errors.Join(q.Add(t.Context(), tx, chore{name}, time.Time{}), outcome) })
	if !errors.Is(err, outcome) {
		t.Fatal(err)
	}
}

func TestALongJobShowsLifeAndIsHandedOverAtShutdown(t *testing.T) {
	t.Parallel()
	testdb.Each(t, func(t *testing.T, o store.Options) {
		const rescueAfter = 900 * time.Millisecond
		s, outcomes := open(t, o), make(chan string, 10)
		options := Options{RescueAfter: rescueAfter, Observe: func(_, outcome string, _, _ time.Duration) { outcomes <- outcome }}
		began := make(chan time.Time, 10)
		q, stop := start(t, s, options, func(ctx context.Context, _ chore, _ int) error {
			began <- time.Now()
			<-ctx.Done()
			return ctx.Err()
		})
		add(t, q, "rolled back", errors.New("the transaction fails"))
		add(t, q, "long", nil)
		wellPast := (<-began).Add(rescueAfter)
		watchtest.Await(t, "a sign of life past River's time-out", func() bool {
			jobs, err := q.client.JobList(t.Context(), river.NewJobListParams())
			return err == nil && jobs.Jobs[0].AttemptedAt.After(wellPast)
		})
		stop()
		// A stopping server may take the job up once more, and hand it back again.
		for len(outcomes) > 1 {
			if outcome := <-outcomes; outcome != "put_off" {
				t.Errorf("at shutdown the job was %s", outcome)
			}
		}

		type attempt struct {
			Name   string
			Number int
		}
		worked := make(chan attempt, 10)
		start(t, s, options, func(_ context.Context, c chore, n int) error {
			worked <- attempt{c.Name, n}
			return nil
		})
		if diff := cmp.Diff([]any{attempt{"long", 1}, "put_off", "done"}, []any{<-worked, <-outcomes, <-outcomes}); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	})
}
