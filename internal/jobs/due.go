package jobs

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"
)

// overdueAfter is how long past its time a job may be unfinished. It allows for a
// plan's attempts, and for a wait on the call budget.
const overdueAfter = 10 * time.Minute

// insertion keeps a job's time in its metadata too, since River moves its own with
// each retry and each wait for a turn.
func insertion(job river.JobArgs, at time.Time) *river.InsertOpts {
	due := time.Now()
	if at.After(due) {
		due = at
	}
	return &river.InsertOpts{Queue: job.Kind(), ScheduledAt: at, Metadata: fmt.Appendf(nil, `{"due": %d}`, due.UnixMicro())}
}

// dueAt is when an attempt should have begun.
func dueAt(job *rivertype.JobRow) time.Time {
	var kept struct{ Due int64 }
	if json.Unmarshal(job.Metadata, &kept) != nil || kept.Due == 0 || job.Attempt > 1 {
		return job.ScheduledAt
	}
	return time.UnixMicro(kept.Due)
}

// Waited is how long ago the attempt that ctx belongs to should have begun.
func Waited(ctx context.Context) time.Duration { return max(time.Since(attemptOf(ctx).due), 0) }

// Overdue counts the jobs of each kind, on any server, that are unfinished overdueAfter past their time.
func (q *Queue) Overdue(ctx context.Context, now time.Time) (map[string]int, error) {
	if err := q.Prepare(ctx); err != nil {
		return nil, err
	}
	const query = `SELECT count(*) FROM river_job WHERE state IN ('available', 'retryable', 'running', 'scheduled')
		AND queue = $1 AND CAST(metadata ->> 'due' AS BIGINT) < $2`
	counts := map[string]int{}
	for kind := range q.kinds {
		var n int
		if err := q.store.DB().QueryRowContext(ctx, query, kind, now.Add(-overdueAfter).UnixMicro()).Scan(&n); err != nil {
			return nil, fmt.Errorf("counting overdue jobs: %w", err)
		}
		counts[kind] = n
	}
	return counts, nil
}
