package server

import (
	"net/http"

	"example.com/obtain/internal/app"
	"example.com/obtain/openapi"
	"example.com/obtain/watch"
)

// CreateWatch starts re-checking a plan on a schedule.
func (s *Server) CreateWatch(_ http.ResponseWriter, r *http.Request, params openapi.CreateWatchParams) {
	c := callOf(r)
	var request watch.Request
	faults, err := c.decode(&request)
	if err != nil {
		c.fail(err)
		return
	}
	made, err := s.app.CreateWatch(c.ctx, c.caller, app.WatchSubmission{Request: request, Faults: faults, IdempotencyKey: params.IdempotencyKey})
	created(c, "/v1/watches/", made, err)
}

// ListWatches lists the watches that the caller may read.
func (s *Server) ListWatches(_ http.ResponseWriter, r *http.Request, params openapi.ListWatchesParams) {
	c := callOf(r)
	c.reply(s.app.Watches(c.ctx, c.caller, params))
}

// GetWatch serves a watch with its runs.
func (s *Server) GetWatch(_ http.ResponseWriter, r *http.Request, id string) {
	c := callOf(r)
	c.reply(s.app.Watch(c.ctx, c.caller, id))
}

// CancelWatch stops a watch.
func (s *Server) CancelWatch(_ http.ResponseWriter, r *http.Request, id string) {
	c := callOf(r)
	c.reply(s.app.CancelWatch(c.ctx, c.caller, id))
}
