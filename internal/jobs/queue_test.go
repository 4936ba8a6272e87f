package jobs

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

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

func find(t *testing.T, q *Queue, name string) *rivertype.JobRow {
	t.Helper()
	list, err := q.client.JobList(t.Context(), river.NewJobListParams())
	if err != nil {
		t.Fatal(err)
	}
	for _, job := range list.Jobs {
		if bytes.Contains(job.EncodedArgs, []byte(name)) {
			return job
		}
	}
	t.Fatalf("there is no job %q", name)
	return nil
}

// untilStopped is work that lasts as long as it is allowed to.
func untilStopped(began chan<- string) func(context.Context, chore, int) error {
	return func(ctx context.Context, c chore, _ int) error {
		began <- c.Name
		<-ctx.Done()
		return ctx.Err()
	}
}

func TestAJobIsHandedBackOnceAtShutdownAtNoCostInAttempts(t *testing.T) {
	t.Parallel()
	testdb.Each(t, func(t *testing.T, o store.Options) {
		s, events := open(t, o), make(chan string, 10)
		// No job is rescued in this test, so only a hand-back can pass one on.
		options := Options{RescueAfter: 24 * time.Hour, Observe: func(_, outcome string, _, _ time.Duration) { events <- outcome }}
		q, stop := start(t, s, options, untilStopped(events))
		add(t, q, "rolled back", errors.New("the transaction fails"))
		add(t, q, "long", nil)
		got := []string{<-events}
		stop()
		if job := find(t, q, "long"); job.State != rivertype.JobStateAvailable || job.Attempt != 0 {
			t.Fatalf("after the stop the job is %s, with %d attempts used", job.State, job.Attempt)
		}

		start(t, s, options, func(_ context.Context, c chore, attempt int) error {
			events <- fmt.Sprintf("%s, attempt %d", c.Name, attempt)
			return nil
		})
		got = append(got, <-events, <-events, <-events)
		if diff := cmp.Diff([]string{"long", "put_off", "long, attempt 1", "done"}, got); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	})
}

func TestAStoppingServerDoesNotBeginAJobThatItStillFetches(t *testing.T) {
	t.Parallel()
	events := make(chan string, 10)
	options := Options{Observe: func(_, outcome string, _, _ time.Duration) { events <- outcome }}
	q, stop := start(t, open(t, store.Options{DataDir: t.TempDir()}), options, untilStopped(events))
	stop()
	err := worker[chore]{Queue: q, work: untilStopped(events)}.Work(t.Context(), &river.Job[chore]{JobRow: &rivertype.JobRow{}})
	if _, putOff := errors.AsType[*river.JobSnoozeError](err); !putOff || len(events) > 0 {
		t.Errorf("the job ended with %v after %d events, want it put off untouched", err, len(events))
	}
}

func TestALongJobIsRescuedOnlyOnceItShowsNoLife(t *testing.T) {
	t.Parallel()
	testdb.Each(t, func(t *testing.T, o store.Options) {
		// This server's client is not started, so it rescues nothing. The test hands it a job.
		s := open(t, o)
		busy := New(s, Options{RescueAfter: 60 * time.Millisecond})
		Handle(busy, untilStopped(nil))
		if err := busy.Prepare(t.Context()); err != nil {
			t.Fatal(err)
		}
		for _, name := range []string{"alive", "never showed life", "fell silent"} {
			add(t, busy, name, nil)
		}
		const begunLongAgo = "UPDATE river_job SET state = 'running', attempt = 1, attempted_at = '2020-01-01 00:00:00.000'"
		if _, err := s.DB().ExecContext(t.Context(), begunLongAgo); err != nil {
			t.Fatal(err)
		}
		lastSign := &river.JobUpdateParams{Output: time.Now().Add(-61 * time.Minute)}
		if _, err := busy.client.JobUpdate(t.Context(), find(t, busy, "fell silent").ID, lastSign); err != nil {
			t.Fatal(err)
		}

		var working sync.WaitGroup
		t.Cleanup(working.Wait)
		busy.serving = t.Context()
		timedOut, cancel := context.WithCancel(t.Context())
		cancel()
		alive := &river.Job[chore]{JobRow: find(t, busy, "alive")}
		working.Go(func() { _ = worker[chore]{Queue: busy, work: untilStopped(make(chan string, 1))}.Work(timedOut, alive) })
		var sign []byte
		for range 3 {
			watchtest.Await(t, "a new sign of life past River's time-out", func() bool { return !bytes.Equal(find(t, busy, "alive").Output(), sign) })
			sign = find(t, busy, "alive").Output()
		}

		// A new leader looks at all three jobs at once.
		start(t, s, Options{RescueAfter: time.Hour}, func(context.Context, chore, int) error { return nil })
		rescued := func(name string) bool { return len(find(t, busy, name).Errors) > 0 }
		watchtest.Await(t, "the dead jobs' rescue", func() bool { return rescued("never showed life") && rescued("fell silent") })
		if rescued("alive") {
			t.Error("the job that shows life was rescued too")
		}
	})
}
