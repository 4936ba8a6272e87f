package app

import (
	"context"
	"database/sql"
	"slices"

	"example.com/obtain/internal/access"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/store"
	"example.com/obtain/internal/watcher"
	"example.com/obtain/plan"
	"example.com/obtain/watch"
)

// WatchSubmission is a request for a watch, as a caller sent it.
type WatchSubmission struct {
	Request watch.Request
	// Faults and IdempotencyKey are as in a Submission.
	Faults         input.Faults
	IdempotencyKey string
}

// CreateWatch starts re-checking a plan on a schedule.
func (a *App) CreateWatch(ctx context.Context, caller access.Caller, s WatchSubmission) (Made[*watch.Watch], error) {
	if s.Request.PlanID == "" {
		s.Faults.Merge(input.Bad("planId", "give the id of the plan to watch"))
		return Made[*watch.Watch]{}, s.Faults
	}
	p, err := a.planFor(ctx, caller, access.Plan, s.Request.PlanID)
	if err != nil {
		return Made[*watch.Watch]{}, err
	}
	return creation[*watch.Watch]{
		caller: caller, key: s.IdempotencyKey, route: "/v1/watches", request: []any{s.Request, s.Faults}, read: a.Watch,
		make: func(id string, keepKey store.Write) (*watch.Watch, error) {
			faults := slices.Concat(s.Faults, a.whyNoRecheck(p))
			return a.watcher.Create(ctx, watcher.Draft{ID: id, Plan: p, Owner: caller.Identity, Request: s.Request, Faults: faults}, keepKey)
		},
	}.once(ctx, a.store)
}

// Watchable returns a plan that the caller may watch, and names the
// destinations that its watches may send to.
func (a *App) Watchable(ctx context.Context, caller access.Caller, planID string) (p *plan.Plan, destinations []string, err error) {
	if p, err = a.planFor(ctx, caller, access.Plan, planID); err != nil {
		return nil, nil, err
	}
	return p, a.watcher.Destinations(p), nil
}

// Watch returns a watch with its runs.
func (a *App) Watch(ctx context.Context, caller access.Caller, id string) (*watch.Watch, error) {
	return a.watchFor(ctx, caller, access.Read, id)
}

// CancelWatch stops a watch and its messages. One with nothing left to do is returned as it is.
func (a *App) CancelWatch(ctx context.Context, caller access.Caller, id string) (*watch.Watch, error) {
	w, err := a.watchFor(ctx, caller, access.Plan, id)
	if err != nil {
		return nil, err
	}
	return a.watcher.Cancel(ctx, w.ID, caller.Name)
}

func (a *App) watchFor(ctx context.Context, caller access.Caller, permission access.Permission, id string) (*watch.Watch, error) {
	projects := func(w *watch.Watch) []string { return w.Projects }
	return stored[*watch.Watch]{store.ListedWatches, a.watcher.Get, projects}.find(ctx, a, caller, permission, id)
}

// OverdueJobs counts the jobs of each kind that are unfinished long after their time.
func (a *App) OverdueJobs(ctx context.Context) (map[string]int, error) {
	return a.queue.Overdue(ctx, a.Now())
}

// runWatch holds each run to the grants as they are today. A refusal fails only
// the run, since a grant may have been dropped by mistake.
func (a *App) runWatch(ctx context.Context, r watcher.Recheck) error {
	if !a.options.Access.StillAllows(r.Owner, access.Plan, r.Plan.Projects()...) {
		return input.Bad("", "%s, who made this watch, may no longer plan in its projects; restore the role, or make a new watch", r.Owner.Name)
	}
	_, err := a.planAgain(ctx, r.Plan, task{
		Submission: Submission{ID: r.NewID, Patient: !r.Urgent}, caller: r.Owner.Name, arrived: r.Since, worthKeeping: r.Keep,
		withPlan: func(ctx context.Context, tx *sql.Tx, _ *plan.Plan) error { return r.WithPlan(ctx, tx) },
	})
	return err
}
