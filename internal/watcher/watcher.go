// Package watcher stores watches and claims, follows them, and delivers their messages.
//
// Either moves in steps, each a job in the queue. One transaction stores a
// step's evidence, its run, its messages and the job of the next step, and fails if
// the watch has changed meanwhile. So a step may be attempted twice, by any
// server, and is stored once. Package app checks access, and makes the plans.
package watcher

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"example.com/obtain/internal/access"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/jobs"
	"example.com/obtain/internal/store"
	"example.com/obtain/plan"
	"example.com/obtain/planner"
	"example.com/obtain/watch"
)

// Watcher keeps the watches of one store. It is safe for concurrent use.
type Watcher struct {
	store   *store.Store
	queue   *jobs.Queue
	config  Config
	now     func() time.Time
	recheck func(context.Context, Recheck) error
	look    looker
}

// A looker reads how a claim is faring. What it returns counts even with an error.
type looker func(context.Context, *Followed) (Sighting, error)

// Recheck asks for the plan of one run.
type Recheck struct {
	Plan  *plan.Plan
	Owner access.Identity
	// NewID is for the new plan. It is the same at each attempt.
	NewID string
	// Since is when it fell due, by the process's clock. A reply that came later may be shared.
	Since time.Time
	// Urgent is set when a reminder waits for it, so that it cannot wait long for the call budget.
	Urgent bool
	// Keep is shown the new plan, and says whether to store it. If so, WithPlan must run in that transaction.
	Keep     func(*planner.Result) bool
	WithPlan store.Write
}

// New returns a Watcher. Watches run wherever the queue is started. When recheck
// returns an input.Faults, the run fails with those words and is not tried again.
func New(db *store.Store, q *jobs.Queue, config Config, now func() time.Time, recheck func(context.Context, Recheck) error, look looker) *Watcher {
	w := &Watcher{store: db, queue: q, config: config, now: now, recheck: recheck, look: look}
	jobs.Handle(q, jobs.Unattended(w.step))
	jobs.Handle(q, jobs.Unattended(w.stepClaim))
	jobs.Handle(q, w.deliver)
	return w
}

// TooLate reports whether a plan's job can no longer meet its deadline.
func TooLate(p *plan.Plan, now time.Time) bool { return p.Kind == plan.Job && now.After(p.MustStartBy) }

// Draft is a watch that is yet to be checked and stored.
type Draft struct {
	ID      string
	Plan    *plan.Plan
	Owner   access.Identity
	Request watch.Request
	// Faults were found earlier, and are reported with those of the schedule.
	Faults input.Faults
}

// Destinations names those that a watch of the plan may send to.
func (w *Watcher) Destinations(p *plan.Plan) []string {
	return w.config.Destinations.For(p.Projects()).Names()
}

// Create starts watching a plan, and runs keepKey in the same transaction. Bad
// input is an input.Faults.
func (w *Watcher) Create(ctx context.Context, d Draft, keepKey store.Write) (*watch.Watch, error) {
	now := w.now()
	c, faults := newWatch(d.Plan, d.Request, w.Destinations(d.Plan), now)
	// Where the latest start has passed, that is named, and not the schedule's faults that follow from it.
	if len(d.Faults) == 0 || !TooLate(d.Plan, now) {
		d.Faults.Merge(faults)
	}
	if len(d.Faults) > 0 {
		return nil, d.Faults
	}
	c.ID, c.Caller, c.Memory.Memberships = d.ID, d.Owner.Name, d.Owner.Memberships
	if err := w.queue.Prepare(ctx); err != nil {
		return nil, err
	}
	limit := cmp.Or(w.config.MaxPerProject, defaultMaxPerProject)
	err := w.store.Transact(ctx, func(tx *sql.Tx) error {
		if err := keepKey.Run(ctx, tx); err != nil {
			return err
		}
		return w.add(ctx, tx, c, limit)
	})
	if errors.Is(err, store.ErrFull) {
		return nil, input.Bad("planId", "its project has reached the limit of %d active watches; cancel some", limit)
	} else if err != nil {
		return nil, err
	}
	return &watch.Watch{Summary: c.Summary, Runs: []watch.Run{}, Deliveries: []watch.Delivery{}}, nil
}

// add stores a new watch and its first step, unless its project has so many already.
func (w *Watcher) add(ctx context.Context, tx *sql.Tx, c *storedWatch, limit int) error {
	if err := w.addStep(ctx, tx, c); err != nil {
		return err
	}
	return w.store.AddWatch(ctx, tx, c.Summary, c.Memory, limit)
}

// Get returns a watch with its runs, or store.ErrNotFound.
func (w *Watcher) Get(ctx context.Context, id string) (*watch.Watch, error) {
	c, err := w.load(ctx, id)
	if err != nil {
		return nil, err
	}
	runs, deliveries, err := w.store.WatchHistory(ctx, id)
	if err != nil {
		return nil, err
	}
	for i, d := range deliveries {
		if c.State == watch.Cancelled && isPending(d) {
			deliveries[i].State, deliveries[i].Error = "failed", "the watch was cancelled"
		}
	}
	// A step may have been stored between the reads.
	return &watch.Watch{Summary: c.Summary, Runs: runs[:c.RunCount], Deliveries: deliveries[:c.Memory.Deliveries]}, nil
}

// Cancel stops a watch and its messages, and a run under way is not stored. A watch
// that has nothing left to do or to send is returned as it is.
func (w *Watcher) Cancel(ctx context.Context, id, by string) (*watch.Watch, error) {
	c, err := w.load(ctx, id)
	if err != nil {
		return nil, err
	}
	found, err := w.Get(ctx, id)
	if err != nil || found.State != watch.Active && !slices.ContainsFunc(found.Deliveries, isPending) {
		return found, err
	}
	err = w.store.Transact(ctx, func(tx *sql.Tx) error { return c.cancel(ctx, tx, by, w.now()) })
	if errors.Is(err, store.ErrChanged) {
		return w.Cancel(ctx, id, by)
	} else if err != nil {
		return nil, err
	}
	return w.Get(ctx, id)
}

func (c *storedWatch) cancel(ctx context.Context, tx *sql.Tx, by string, now time.Time) error {
	c.CancelledBy, c.CancelledAt = by, now
	c.State, c.NextRunAt, c.RemindAt = watch.Cancelled, time.Time{}, time.Time{}
	return update(ctx, tx, c)
}

func (w *Watcher) load(ctx context.Context, id string) (*storedWatch, error) {
	c := new(storedWatch)
	return c, w.store.Watch(ctx, id, &c.Summary, &c.Memory)
}

// update stores the next revision, or returns store.ErrChanged.
func update(ctx context.Context, tx *sql.Tx, c *storedWatch) error {
	c.Memory.Revision++
	return store.UpdateWatch(ctx, tx, c.Summary, c.Memory, c.Memory.Revision)
}
