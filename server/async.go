package server

import (
	"errors"
	"net/http"
	"strings"
	"time"

	"example.com/obtain/internal/store"
	"example.com/obtain/openapi"
	"example.com/obtain/plan"
)

const respondAsync = "respond-async"

// prefersAsync reads a Prefer header (RFC 7240), whose other preferences are ignored.
func prefersAsync(header string) bool {
	for preference := range strings.SplitSeq(header, ",") {
		if name, _, _ := strings.Cut(preference, ";"); strings.EqualFold(strings.TrimSpace(name), respondAsync) {
			return true
		}
	}
	return false
}

// planSoFar is s.plan, but gives nil for a plan that is still being made, and
// the error of one that never will be.
func (s *Server) planSoFar(c *call, id string) (*plan.Plan, error) {
	// In this order, a plan that is stored meanwhile is not missed.
	pending, err := s.background.Pending(c.r.Context(), id)
	if errors.Is(err, store.ErrNotFound) {
		return s.plan(c, id)
	}
	if err == nil {
		err = c.see(pending.Projects...)
	}
	switch {
	case err != nil:
		return nil, err
	case len(pending.Faults) > 0:
		return nil, pending.Faults
	case pending.Failure != "":
		return nil, problem(http.StatusInternalServerError, "the plan was accepted and could not be made, so ask for it again: %s", pending.Failure)
	}
	return nil, nil
}

// accepted answers 202, with the place to ask for a plan.
func (c *call) accepted(id string) {
	c.w.Header().Set("Location", "/v1/plans/"+id)
	c.retryAfter(time.Second)
	c.replyWith(http.StatusAccepted, openapi.AcceptedPlan{ID: id}, nil)
}
