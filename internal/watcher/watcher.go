// Package watcher stores watches, runs them, and delivers their messages.
//
// A watch moves in steps, each a job in the queue. One transaction stores a
// step's plan, its run, its messages and the job of the next step, and fails if
// the watch has changed meanwhile. So a step may be attempted twice, by any
// server, and is stored once. Callers check access to a plan's projects first.
package watcher

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"slices"

	"example.com/obtain/internal/app"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/jobs"
	"example.com/obtain/internal/store"
	"example.com/obtain/plan"
	"example.com/obtain/watch"
)

// Watcher keeps the watches of one service. It is safe for concurrent use.
type Watcher struct {
	// MayRun, unless nil, is asked before each run whether the watch's caller
	// still has the access. Set it before the queue is started.
	MayRun func(*watch.Course) bool

	service *app.Service
	queue   *jobs.Queue
	config  Config
}

// New returns a Watcher. Watches run wherever such a queue is started.
func New(svc *app.Service, q *jobs.Queue, config Config) *Watcher {
	w := &Watcher{service: svc, queue: q, config: config}
	jobs.Handle(q, w.step)
	jobs.Handle(q, w.deliver)
	return w
}

// Order is a request with all that its caller adds.
type Order struct {
	Request watch.Request
	// Faults were found in reading the request, and are reported with the others.
	Faults input.Faults
	Caller string
	// Memberships are the caller's, and are kept for MayRun.
	Memberships []string
	// ID is that of the watch to make; empty means a new one.
	ID string
	// Also, unless nil, runs in the transaction that stores the watch.
	Also func(context.Context, *sql.Tx) error
}

// Destinations names those that a watch of the plan may send to.
func (w *Watcher) Destinations(p *plan.Plan) []string {
	return w.config.Destinations.For(p.Projects()).Names()
}

// Create starts watching a plan. Bad input is an input.Faults.
func (w *Watcher) Create(ctx context.Context, p *plan.Plan, order Order) (*watch.Watch, error) {
	faults := slices.Concat(order.Faults, w.service.CanRecheck(p))
	c, more := watch.Begin(p, order.Request, w.Destinations(p), w.service.Now())
	if !w.service.TooLate(p) {
		faults.Merge(more)
	}
	if len(faults) > 0 {
		return nil, faults
	}
	c.ID, c.Caller, c.Memory.Memberships = cmp.Or(order.ID, app.NewID()), order.Caller, order.Memberships
	if err := w.queue.Prepare(ctx); err != nil {
		return nil, err
	}
	limit := cmp.Or(w.config.MaxPerProject, DefaultMaxPerProject)
	err := w.service.Store.Transact(ctx, func(tx *sql.Tx) error {
		row, err := rowOf(c)
		if err == nil && order.Also != nil {
			err = order.Also(ctx, tx)
		}
		if err == nil {
			err = w.addStep(ctx, tx, c)
		}
		if err == nil {
			err = w.service.Store.AddWatch(ctx, tx, row, limit)
		}
		return err
	})
	if errors.Is(err, store.ErrFull) {
		return nil, input.Bad("planId", "its project has reached the limit of %d active watches; cancel some", limit)
	} else if err != nil {
		return nil, err
	}
	return &watch.Watch{Summary: c.Summary, Runs: []watch.Run{}, Deliveries: []watch.Delivery{}}, nil
}

// Get returns a watch with its runs, or store.ErrNotFound.
func (w *Watcher) Get(ctx context.Context, id string) (*watch.Watch, error) {
	c, err := w.load(ctx, id)
	if err != nil {
		return nil, err
	}
	found := &watch.Watch{Summary: c.Summary}
	if found.Runs, err = store.WatchEntries[watch.Run](ctx, w.service.Store, id); err != nil {
		return nil, err
	}
	if found.Deliveries, err = store.WatchEntries[watch.Delivery](ctx, w.service.Store, id); err != nil {
		return nil, err
	}
	// A step may have been stored between the reads.
	found.Runs, found.Deliveries = found.Runs[:c.RunCount], found.Deliveries[:c.Memory.Deliveries]
	return found, nil
}

// List returns one page of watches, newest first.
func (w *Watcher) List(ctx context.Context, filter store.WatchFilter) (store.Page[watch.Summary], error) {
	return store.Watches[watch.Summary](ctx, w.service.Store, filter)
}

// Cancel stops a watch, and a run under way is not stored. A watch that is not
// active is returned as it is.
func (w *Watcher) Cancel(ctx context.Context, id string) (*watch.Watch, error) {
	c, err := w.load(ctx, id)
	if err == nil && c.State == watch.Active {
		c.Cancel()
		err = w.service.Store.Transact(ctx, func(tx *sql.Tx) error { return update(ctx, tx, c) })
	}
	if errors.Is(err, store.ErrChanged) {
		return w.Cancel(ctx, id)
	} else if err != nil {
		return nil, err
	}
	return w.Get(ctx, id)
}

func (w *Watcher) load(ctx context.Context, id string) (*watch.Course, error) {
	document, memory, err := w.service.Store.Watch(ctx, id)
	if err != nil {
		return nil, err
	}
	c := new(watch.Course)
	return c, errors.Join(json.Unmarshal(document, &c.Summary), json.Unmarshal(memory, &c.Memory))
}

func rowOf(c *watch.Course) (row store.WatchRow, err error) {
	row = store.WatchRow{ID: c.ID, CreatedAt: c.CreatedAt, Projects: c.Projects, PlanID: c.PlanID, State: string(c.State), Revision: c.Memory.Revision}
	if row.Document, err = json.Marshal(c.Summary); err == nil {
		row.Memory, err = json.Marshal(c.Memory)
	}
	return row, err
}

// update stores the next revision, or returns store.ErrChanged.
func update(ctx context.Context, tx *sql.Tx, c *watch.Course) error {
	c.Memory.Revision++
	row, err := rowOf(c)
	if err != nil {
		return err
	}
	return row.Update(ctx, tx)
}
