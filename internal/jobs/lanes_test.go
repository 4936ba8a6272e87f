package jobs

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"example.com/obtain/internal/store"
	"example.com/obtain/internal/testing/testdb"
	"example.com/obtain/internal/testing/watchtest"
)

func TestABacklogHoldsUpOnlyItsOwnLaneAndIsOverdueWhileItWaits(t *testing.T) {
	t.Parallel()
	testdb.Each(t, func(t *testing.T, o store.Options) {
		const backlog = workersPerKind + 8
		var began, attempts, observed atomic.Int32
		release, other := make(chan struct{}), make(chan struct{})
		options := Options{Observe: func(string, string, time.Duration, time.Duration) { observed.Add(1) }}
		q, _ := start(t, open(t, o), options, func(ctx context.Context, job chore, attempt int) error {
			project, _, _ := strings.Cut(job.Name, "/")
			if err := TakeTurn(ctx, ProjectLane(project)); err != nil {
				return err
			}
			if project == "other" {
				close(other)
				return nil
			}
			began.Add(1)
			attempts.Add(int32(attempt))
			select {
			case <-release:
			case <-ctx.Done():
			}
			return nil
		})
		overdue := func(after time.Duration) int {
			counts, err := q.Overdue(t.Context(), time.Now().Add(after))
			if err != nil {
				t.Fatal(err)
			}
			return counts["chore"]
		}
		for i := range backlog {
			add(t, q, fmt.Sprint("busy/", i), nil)
		}
		added := time.Now()
		add(t, q, "other/1", nil)
		<-other
		watchtest.Await(t, "a full lane", func() bool { return began.Load() >= 4 })
		if soon, late := overdue(0), overdue(overdueAfter-time.Since(added)); began.Load() != 4 || soon != 0 || late < backlog {
			t.Errorf("%d began; %d are overdue now, and %d will be", began.Load(), soon, late)
		}

		close(release)
		watchtest.Await(t, "the backlog", func() bool { return overdue(time.Hour) == 0 })
		if attempts.Load() != backlog || observed.Load() != backlog+1 {
			t.Errorf("waits for a turn were counted: %d attempts, and %d observed", attempts.Load(), observed.Load())
		}
	})
}

func TestBusyLanesLeaveWorkersForTheRest(t *testing.T) {
	t.Parallel()
	l, entered := newLanes(), 0
	for project := range 10 {
		for try := range 10 {
			if l.enter([]Lane{ProjectLane(fmt.Sprint(project))}) == 0 {
				entered++
			} else if try == 0 {
				t.Errorf("project %d got no turn", project)
			}
		}
	}
	if want := 4*4 + 6; entered != want {
		t.Errorf("%d have a turn, want %d", entered, want)
	}
}
