// Package jobs runs durable jobs on River, in the store's database. A job is
// added in the transaction that calls for it, and is worked at least once, so
// each kind must make a second attempt harmless.
package jobs

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivermigrate"

	"example.com/obtain/internal/store"
)

const (
	// defaultRescueAfter is how long a running job may go without a sign of life.
	// River looks for such jobs every 30 seconds.
	defaultRescueAfter = 15 * time.Second
	// MaxAttempts span 11 hours, since River waits n⁴ seconds after attempt n.
	MaxAttempts = 12

	// workersPerKind are shared out by lanes.
	workersPerKind = 32
	pollInterval   = 250 * time.Millisecond
	// timeLimit ends an attempt. It is longer than any plan may wait for the call budget.
	timeLimit = 15 * time.Minute
)

// Options may all be left zero.
type Options struct {
	RescueAfter time.Duration
	Log         *slog.Logger
	// Observe is told of each attempt: how it ended ("done", "failed" or
	// "put_off"), how long after its time it began, and how long it took. A wait
	// for a turn is no attempt.
	Observe func(kind, outcome string, delay, took time.Duration)
}

// Queue adds jobs and, once started, works them. It is safe for concurrent use
// once every kind has its handler.
type Queue struct {
	store   *store.Store
	options Options
	workers *river.Workers
	kinds   map[string]river.QueueConfig
	// serving ends when the process stops working jobs.
	serving context.Context

	preparing sync.Mutex
	client    *river.Client[*sql.Tx]
}

// New returns a queue without touching the database.
func New(s *store.Store, o Options) *Queue {
	o.RescueAfter, o.Log = cmp.Or(o.RescueAfter, defaultRescueAfter), cmp.Or(o.Log, slog.Default())
	return &Queue{store: s, options: o, workers: river.NewWorkers(), kinds: map[string]river.QueueConfig{}}
}

// Prepare sets up River's tables, unless that is done. It must come before Add,
// and outside any transaction. Any number of processes may race to do it.
func (q *Queue) Prepare(ctx context.Context) error {
	q.preparing.Lock()
	defer q.preparing.Unlock()
	if q.client != nil {
		return nil
	}
	driver := driverOf(q.store)
	log := slog.New(warnings{q.options.Log.Handler()})
	migrator, err := rivermigrate.New(driver, &rivermigrate.Config{Logger: log})
	if err == nil {
		err = q.store.Exclusively(ctx, func() error {
			_, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
			return err
		})
	}
	if err != nil {
		return fmt.Errorf("setting up the job queue: %w", err)
	}
	q.client, err = river.NewClient(driver, &river.Config{
		Queues: q.kinds, Workers: q.workers, Logger: log, MaxAttempts: MaxAttempts,
		// Polling needs no connection of its own, and works through PgBouncer.
		PollOnly: true, FetchPollInterval: pollInterval, FetchCooldown: pollInterval / 25,
		// River rescues a job once it is past both of these and its worker's Timeout.
		JobTimeout: q.options.RescueAfter, RescueStuckJobsAfter: q.options.RescueAfter, JobStuckThreshold: timeLimit,
	})
	return err
}

// Add inserts a job, which exists only if the transaction commits. A zero time
// means now.
func (q *Queue) Add(ctx context.Context, tx *sql.Tx, job river.JobArgs, at time.Time) error {
	_, err := q.client.InsertTx(ctx, tx, job, insertion(job, at))
	return err
}

// Start works jobs until ctx ends or stop is called. Jobs under way are then
// handed back, for another server or the next start, and stop waits for that.
func (q *Queue) Start(ctx context.Context) (stop func(), err error) {
	if err := q.Prepare(ctx); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	q.serving = ctx
	if err := q.client.Start(ctx); err != nil {
		cancel()
		return nil, fmt.Errorf("starting the job queue: %w", err)
	}
	stopped := q.client.Stopped()
	return func() {
		cancel()
		<-stopped
	}, nil
}

// warnings keeps River's routine reports out of the log.
type warnings struct{ slog.Handler }

func (w warnings) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && w.Handler.Enabled(ctx, level)
}
