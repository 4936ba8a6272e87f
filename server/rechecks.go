package server

import (
	"context"
	"database/sql"
	"net/http"

	"example.com/obtain/internal/app"
	"example.com/obtain/openapi"
	"example.com/obtain/plan"
	"example.com/obtain/watch"
)

// RecheckPlan makes a plan again, now.
func (s *Server) RecheckPlan(_ http.ResponseWriter, r *http.Request, id string, params openapi.RecheckPlanParams) {
	c := callOf(r)
	s.replan(c, id, params.IdempotencyKey, nil, func(before *plan.Plan, order app.Order) (*plan.Plan, bool, error) {
		after, err := s.service.Recheck(r.Context(), before, order)
		return after, true, err
	})
}

// ReportStockout makes a plan again without one of its zones.
func (s *Server) ReportStockout(_ http.ResponseWriter, r *http.Request, id string, params openapi.ReportStockoutParams) {
	c := callOf(r)
	var report openapi.Stockout
	faults, err := c.decode(&report)
	if err != nil {
		c.fail(err)
		return
	}
	s.replan(c, id, params.IdempotencyKey, []any{plan.Location(report.Zone), faults}, func(before *plan.Plan, order app.Order) (*plan.Plan, bool, error) {
		order.Faults = faults
		return s.service.Stockout(r.Context(), before, report.Zone, order)
	})
}

// replan answers with the plan that follows a stored one, and what changed. It
// is a 200 where again found that plan already made.
func (s *Server) replan(c *call, id, key string, request any, again func(*plan.Plan, app.Order) (after *plan.Plan, made bool, err error)) {
	before, err := s.plan(c, id)
	if err != nil {
		c.fail(err)
		return
	}
	var after *plan.Plan
	made := true
	_, _, err = s.makeOnce(c, creation{
		key: key, request: request,
		make: func(id string, also func(context.Context, *sql.Tx) error) (_ any, err error) {
			after, made, err = again(before, app.Order{ID: id, Caller: c.caller.Name, Also: inPlan(also)})
			return after, err
		},
		read: func(id string) (_ any, err error) {
			made = true
			after, err = s.plan(c, id)
			return after, err
		},
	})
	if err != nil {
		c.fail(err)
		return
	}
	status := http.StatusOK
	if made {
		status = http.StatusCreated
	}
	c.w.Header().Set("Location", "/v1/plans/"+after.ID)
	c.replyWith(status, watch.Rechecked(before, after), nil)
}
