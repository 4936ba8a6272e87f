package app

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"example.com/obtain/internal/access"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/store"
	"example.com/obtain/plan"
	"example.com/obtain/planner"
)

// Submission is a request for a plan or a probe, as a caller sent it.
type Submission struct {
	Request plan.Request
	// Faults were found in reading the request. They are reported together with
	// the others, so that one message names them all.
	Faults input.Faults
	// IdempotencyKey, unless empty, makes a repeat return what the first call made.
	IdempotencyKey string
	// Usage and Queue are what was read of the caller's cluster.
	Usage *plan.Usage
	Queue *plan.Queue
	// Patient waits for the call budget, up to PatientTimeLimit.
	Patient  bool
	Progress func(done, total int)
	// ID is that of the plan or the record to make; empty means a new one. It
	// and PreviousPlanID are not checked, so never take them from a remote caller.
	ID, PreviousPlanID string
}

// Storable returns the submission with nothing in it that may not be kept: see plan.Request.Storable.
func (s Submission) Storable() Submission {
	request, faults := s.Request.Storable()
	s.Request, s.Faults = request, slices.Clone(s.Faults)
	s.Faults.Merge(faults)
	return s
}

// task is a submission that has been let in, with what its use case adds.
type task struct {
	Submission
	caller string
	// arrived is when it began to wait for its turn. A reply that came since then
	// is fresh enough to share.
	arrived       time.Time
	excludedZones []string
	// before is the plan that it re-checks, and taking an option of that which is being accepted.
	before *plan.Plan
	taking *plan.Taken
	// booked names the booking that its team may have made.
	booked string
	// late lets it re-check a plan whose latest start has passed.
	late bool
	// workloadFault is why its request lacks the workload of the plan that it re-checks.
	workloadFault string
	// worthKeeping, unless nil, says whether the plan is to be stored.
	worthKeeping func(*planner.Result) bool
	// withPlan and then keepKey, unless nil, run in the transaction that stores the plan.
	withPlan func(context.Context, *sql.Tx, *plan.Plan) error
	keepKey  store.Write
}

// MakePlan answers a request and stores the plan, sealed with its evidence.
// With any error, nothing is stored. It is ErrPending for the idempotency key of
// a plan that is being made in the background.
func (a *App) MakePlan(ctx context.Context, caller access.Caller, s Submission) (Made[*plan.Plan], error) {
	s.Request = a.withConfiguredOwners(caller, s.Request)
	return submit(ctx, a, caller, s, plansRoute, a.plan, a.PlanSoFar)
}

const plansRoute = "/v1/plans"

// submit admits a submission, and has work make its object. For an idempotency
// key that has made one already, read returns that.
func submit[T any](ctx context.Context, a *App, caller access.Caller, s Submission, route string,
	work func(context.Context, task) (T, error), read func(context.Context, access.Caller, string) (T, error),
) (Made[T], error) {
	s = s.Storable()
	ctx, done, err := a.admitRequest(ctx, caller, s.Request)
	if err != nil {
		return Made[T]{}, err
	}
	defer done()
	return creation[T]{
		caller: caller, id: s.ID, key: s.IdempotencyKey, route: route, request: []any{s.Request, s.Faults}, read: read,
		make: func(id string, keepKey store.Write) (T, error) {
			s.ID = id
			return work(ctx, task{Submission: s, caller: caller.Name, arrived: arrival(ctx), keepKey: keepKey})
		},
	}.once(ctx, a.store)
}

func (a *App) plan(ctx context.Context, t task) (*plan.Plan, error) {
	in := a.input(t)
	if len(t.Faults) > 0 {
		return nil, t.faultsWith(planner.Check(in))
	}
	if err := a.remember(ctx, t, &in); err != nil {
		return nil, err
	}
	var p *plan.Plan
	err := a.consult(ctx, t, in, planner.Check(in), func(limited context.Context, sources planner.Sources) (err error) {
		p, err = a.planOn(ctx, limited, sources, in, t)
		return err
	})
	return p, err
}

// planOn makes a plan, with limited for its calls, and stores it as the task says.
func (a *App) planOn(ctx, limited context.Context, sources planner.Sources, in planner.Input, t task) (*plan.Plan, error) {
	// The planner gets the input as it is sealed, and so as a replay will.
	sealed, err := json.Marshal(in)
	in = planner.Input{}
	if err := cmp.Or(err, json.Unmarshal(sealed, &in)); err != nil {
		return nil, fmt.Errorf("encoding the request: %w", err)
	}
	result, err := planner.Plan(limited, sources, in)
	if err := cmp.Or(ctx.Err(), err, crowdedOut(limited)); err != nil {
		return nil, err
	}
	if t.worthKeeping != nil && !t.worthKeeping(result) {
		return result.Plan, nil
	}
	var withPlan store.Write
	if t.withPlan != nil {
		withPlan = func(ctx context.Context, tx *sql.Tx) error { return t.withPlan(ctx, tx, result.Plan) }
	}
	if err := a.store.SavePlan(ctx, result.Plan, sealed, result.Records, store.InOrder(withPlan, t.keepKey)); err != nil {
		return nil, err
	}
	if a.options.OnPlan != nil {
		a.options.OnPlan(result.Plan)
	}
	return result.Plan, nil
}
