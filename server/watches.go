package server

import (
	"context"
	"database/sql"
	"net/http"

	"example.com/obtain/internal/access"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/store"
	"example.com/obtain/internal/watcher"
	"example.com/obtain/openapi"
	"example.com/obtain/watch"
)

// CreateWatch starts re-checking a plan on a schedule.
func (s *Server) CreateWatch(_ http.ResponseWriter, r *http.Request, params openapi.CreateWatchParams) {
	c := callOf(r)
	var request watch.Request
	faults, err := c.decode(&request)
	if err == nil && request.PlanID == "" {
		faults.Merge(input.Bad("planId", "give the id of the plan to watch"))
		err = faults
	}
	if err != nil {
		c.fail(err)
		return
	}
	p, err := s.plan(c, request.PlanID)
	if err != nil {
		c.fail(err)
		return
	}
	s.create(c, creation{
		key: params.IdempotencyKey, request: []any{request, faults}, collection: "/v1/watches",
		make: func(id string, also func(context.Context, *sql.Tx) error) (any, error) {
			return s.watcher.Create(r.Context(), p, watcher.Order{
				Request: request, Faults: faults, Caller: c.caller.Name, Memberships: c.caller.Memberships, ID: id, Also: also,
			})
		},
		read: func(id string) (any, error) { return s.watch(c, id) },
	})
}

// ownerMayPlan holds each run of a watch to the grants as they are today.
func (s *Server) ownerMayPlan(c *watch.Course) bool {
	return s.gate.StillAllows(access.Identity{Name: c.Caller, Memberships: c.Memory.Memberships}, access.Plan, c.Projects...)
}

// ListWatches lists the watches that the caller may read.
func (s *Server) ListWatches(_ http.ResponseWriter, r *http.Request, params openapi.ListWatchesParams) {
	c := callOf(r)
	c.reply(s.watcher.List(r.Context(), store.WatchFilter{
		Visible:   c.visible(),
		Project:   projectFilter(params.Project),
		PlanID:    params.PlanID,
		State:     string(params.State),
		PageSize:  valueOr(params.PageSize, store.DefaultPageSize),
		PageToken: params.PageToken,
	}))
}

// watch reads a watch for the caller.
func (s *Server) watch(c *call, id string) (*watch.Watch, error) {
	found, err := s.watcher.Get(c.r.Context(), id)
	if err != nil {
		return nil, err
	}
	return found, c.see(found.Projects...)
}

// GetWatch serves a watch with its runs.
func (s *Server) GetWatch(_ http.ResponseWriter, r *http.Request, id string) {
	c := callOf(r)
	c.reply(s.watch(c, id))
}

// CancelWatch stops a watch.
func (s *Server) CancelWatch(_ http.ResponseWriter, r *http.Request, id string) {
	c := callOf(r)
	if _, err := s.watch(c, id); err != nil {
		c.fail(err)
		return
	}
	c.reply(s.watcher.Cancel(r.Context(), id))
}
