// Package async makes plans in the background, for callers that will not hold a
// connection open. A plan that was accepted survives a restart or a crash.
package async

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"example.com/obtain/internal/app"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/jobs"
	"example.com/obtain/internal/store"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
)

// MaxPending is how many plans of one project may wait at once.
const MaxPending = 100

// ErrBusy is the error for one more than that.
var ErrBusy = fmt.Errorf("the project already has %d plans waiting to be made", MaxPending)

// Pending is a plan that was accepted and has not been made.
type Pending struct {
	ID         string       `json:"id"`
	AcceptedAt time.Time    `json:"acceptedAt"`
	Caller     string       `json:"caller"`
	Request    plan.Request `json:"request"`
	// Projects are all that the plan will read, its own first.
	Projects []string `json:"projects"`
	// Failure says why it never will be, with Faults if the request is the cause.
	Failure string       `json:"failure,omitempty"`
	Faults  input.Faults `json:"faults,omitempty"`
}

type job struct {
	PlanID string `json:"planId"`
}

func (job) Kind() string { return "plan" }

// Planner accepts plans. They are made wherever its queue is started.
type Planner struct {
	service *app.Service
	queue   *jobs.Queue
}

// New returns a Planner.
func New(svc *app.Service, q *jobs.Queue) *Planner {
	p := &Planner{svc, q}
	jobs.Handle(q, p.work)
	return p
}

// Accept queues an order, unless it has faults that need no call to Google. The
// order's Also runs in the transaction that queues it, with no plan.
func (p *Planner) Accept(ctx context.Context, order app.Order) (*Pending, error) {
	if err := p.service.Check(order); err != nil {
		return nil, err
	}
	pending := &Pending{
		ID: cmp.Or(order.ID, app.NewID()), AcceptedAt: p.service.Now(), Caller: order.Caller,
		Request: order.Request, Projects: p.service.Projects(order.Request),
	}
	document, err := json.Marshal(pending)
	if err = cmp.Or(err, p.queue.Prepare(ctx)); err != nil {
		return nil, err
	}
	err = p.service.Store.Transact(ctx, func(tx *sql.Tx) error {
		if order.Also != nil {
			if err := order.Also(ctx, tx, nil); err != nil {
				return err
			}
		}
		if err := p.queue.Add(ctx, tx, job{pending.ID}, time.Time{}); err != nil {
			return err
		}
		return p.service.Store.AddPending(ctx, tx, pending.ID, pending.Projects[0], document, MaxPending)
	})
	if errors.Is(err, store.ErrFull) {
		return nil, ErrBusy
	}
	return pending, err
}

// Pending returns a plan that is waiting or has failed. From the moment that
// the plan is stored, the error is store.ErrNotFound.
func (p *Planner) Pending(ctx context.Context, id string) (*Pending, error) {
	document, err := p.service.Store.Pending(ctx, id)
	if err != nil {
		return nil, err
	}
	pending := new(Pending)
	return pending, json.Unmarshal(document, pending)
}

func (p *Planner) work(ctx context.Context, j job, attempt int) error {
	pending, err := p.Pending(ctx, j.PlanID)
	if err == nil && pending.Failure == "" {
		err = jobs.TryPlanning(attempt, func() error {
			_, err := p.service.Plan(ctx, app.Order{
				ID: pending.ID, Request: p.asAccepted(pending), Caller: pending.Caller, Patient: true,
				Also: func(ctx context.Context, tx *sql.Tx, _ *plan.Plan) error {
					return store.FinishPending(ctx, tx, pending.ID)
				},
			})
			return err
		})
	}
	if gaveUp, ok := errors.AsType[*jobs.GaveUpError](err); ok {
		pending.Failure, pending.Faults = gaveUp.Error(), gaveUp.Faults
		document, err := json.Marshal(pending)
		if err != nil {
			return err
		}
		return p.service.Store.FailPending(ctx, pending.ID, document, p.service.Now())
	}
	if errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrExists) || errors.Is(err, store.ErrChanged) {
		return nil // Another attempt came first.
	}
	return err
}

// asAccepted keeps a wait in the queue from changing the question: the project
// is the one that the caller was checked for, and "within" counts from then.
func (p *Planner) asAccepted(pending *Pending) plan.Request {
	request := pending.Request
	if p.service.Projects(request)[0] != pending.Projects[0] {
		request.Project = pending.Projects[0]
	}
	if within, err := times.ParseDuration(request.Within); err == nil && p.service.Now().Sub(pending.AcceptedAt) > time.Minute {
		request.Within, request.Deadline = "", times.Format(pending.AcceptedAt.Add(within))
	}
	return request
}
