package server

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"net/http"
	"slices"

	"example.com/obtain/evidence"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/store"
	"example.com/obtain/plan"
)

// order checks that the caller may have a request planned. That comes before
// the search for faults, whose wording can show a project's defaults.
func (s *Server) order(c *call, request plan.Request, faults input.Faults) (app.Order, error) {
	order := app.Order{Request: request, Faults: faults, Caller: c.caller.Name, Received: c.started}
	// The service refuses what is no project id, as a fault among the others.
	named := slices.DeleteFunc(s.service.Projects(request), func(id string) bool {
		_, ok := plan.ProjectID(id)
		return !ok
	})
	if len(named) == 0 {
		return order, nil
	}
	return order, c.require(named...)
}

// creation is a call that stores a new object.
type creation struct {
	// key is the Idempotency-Key, if any, and request is what it is a key for.
	key     string
	request any
	// collection is the path under which the object is then found.
	collection string
	// make stores the object under an id, and runs also in its transaction.
	make func(id string, also func(context.Context, *sql.Tx) error) (any, error)
	read func(id string) (any, error)
}

// inPlan fits a creation's also to app.Order.
func inPlan(also func(context.Context, *sql.Tx) error) func(context.Context, *sql.Tx, *plan.Plan) error {
	return func(ctx context.Context, tx *sql.Tx, _ *plan.Plan) error { return also(ctx, tx) }
}

// create answers 201 with the new object, or with the one that an earlier call
// with the same key made.
func (s *Server) create(c *call, what creation) {
	id, object, err := s.makeOnce(c, what)
	if err == nil {
		c.w.Header().Set("Location", what.collection+"/"+id)
	}
	c.replyWith(http.StatusCreated, object, err)
}

// makeOnce takes no lock. Calls that race, on any server, all do the work; the
// database lets one commit, and the others answer with its object.
func (s *Server) makeOnce(c *call, what creation) (id string, object any, err error) {
	id = app.NewID()
	if what.key == "" {
		object, err = what.make(id, func(context.Context, *sql.Tx) error { return nil })
		return id, object, err
	}
	// The request is compared as it was understood, whatever its format and layout.
	request, err := json.Marshal([]any{c.r.URL.Path, what.request})
	if err != nil {
		return "", nil, err
	}
	attempt := store.Attempt{Caller: c.caller.Name, Key: what.key, Request: evidence.Digest(request), ObjectID: id, At: c.started}

	first, err := s.service.Store.FirstAttempt(c.r.Context(), attempt)
	if errors.Is(err, store.ErrNotFound) {
		if object, err = what.make(id, attempt.Remember); !errors.Is(err, store.ErrExists) {
			return id, object, err
		}
		first, err = s.service.Store.FirstAttempt(c.r.Context(), attempt)
	}
	switch {
	case err != nil:
		return "", nil, err
	case first.Request != attempt.Request:
		return "", nil, problem(http.StatusUnprocessableEntity, "this Idempotency-Key was used for another request; send a new key with each new request")
	}
	c.w.Header().Set("Idempotent-Replayed", "true")
	object, err = what.read(first.ObjectID)
	return first.ObjectID, object, err
}
