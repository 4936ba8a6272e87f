package jobs

import (
	"context"
	"errors"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
)

// Handle says how one kind of job is worked. Attempts count from 1, and an
// error brings another, up to MaxAttempts. Each kind has workers of its own, so
// that none waits behind another.
func Handle[T river.JobArgs](q *Queue, work func(ctx context.Context, job T, attempt int) error) {
	q.kinds[(*new(T)).Kind()] = river.QueueConfig{MaxWorkers: workersPerKind}
	river.AddWorker(q.workers, river.WorkFunc(func(_ context.Context, job *river.Job[T]) error {
		ctx, cancel := context.WithTimeout(q.serving, timeLimit)
		defer cancel()
		go q.showLife(ctx, job.ID)

		started := time.Now()
		err := work(ctx, job.Args, job.Attempt)
		if err != nil && q.serving.Err() != nil {
			err = PutOff(0)
		}
		outcome := "done"
		if _, ok := errors.AsType[*river.JobSnoozeError](err); ok {
			outcome = "put_off"
		} else if err != nil {
			outcome = "failed"
			q.options.Log.WarnContext(ctx, "job failed", "kind", job.Kind, "job", job.ID, "attempt", job.Attempt, "error", err.Error())
		}
		if q.options.Observe != nil {
			q.options.Observe(job.Kind, outcome, max(started.Sub(job.ScheduledAt), 0), time.Since(started))
		}
		return err
	}))
}

// PutOff is the error that has a job worked later, at no cost in attempts.
func PutOff(wait time.Duration) error { return river.JobSnooze(wait) }

// Abandon marks an error after which a job is not attempted again.
func Abandon(err error) error { return river.JobCancel(err) }

// showLife keeps moving up the time at which a job began, by which River tells
// an abandoned one. A job may then wait minutes for the call budget, and still
// be taken up soon after its server dies.
func (q *Queue) showLife(ctx context.Context, id int64) {
	ticker := time.NewTicker(q.options.RescueAfter / 3)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case now := <-ticker.C:
			_, err := q.driver.GetExecutor().JobUpdateFull(ctx, &riverdriver.JobUpdateFullParams{ID: id, AttemptedAtDoUpdate: true, AttemptedAt: new(now.UTC())})
			if err != nil && ctx.Err() == nil {
				q.options.Log.WarnContext(ctx, "a running job could not be marked as alive, so it may be worked twice", "job", id, "error", err.Error())
			}
		}
	}
}
