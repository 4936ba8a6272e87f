package server

import (
	"context"
	"database/sql"
	"fmt"
	"net/http"
	"strings"
	"time"

	"example.com/obtain/evidence"
	"example.com/obtain/internal/manifest"
	"example.com/obtain/internal/report"
	"example.com/obtain/internal/store"
	"example.com/obtain/openapi"
	"example.com/obtain/plan"
)

// CreatePlan makes and stores a plan, or accepts it to be made in the background.
func (s *Server) CreatePlan(_ http.ResponseWriter, r *http.Request, params openapi.CreatePlanParams) {
	c := callOf(r)
	var request plan.Request
	faults, err := c.decode(&request)
	if err != nil {
		c.fail(err)
		return
	}
	order, err := s.order(c, request, faults)
	if err != nil {
		c.fail(err)
		return
	}
	background := prefersAsync(params.Prefer)
	var made *plan.Plan
	id, _, err := s.makeOnce(c, creation{
		key: params.IdempotencyKey, request: []any{request, faults},
		make: func(id string, also func(context.Context, *sql.Tx) error) (_ any, err error) {
			if order.ID, order.Also = id, inPlan(also); background {
				return s.background.Accept(r.Context(), order)
			}
			made, err = s.service.Plan(r.Context(), order)
			return made, err
		},
		read: func(id string) (_ any, err error) {
			made, err = s.planSoFar(c, id)
			return made, err
		},
	})
	switch {
	case err != nil:
		c.fail(err)
	case background:
		c.w.Header().Set("Preference-Applied", respondAsync)
		c.accepted(id)
	case made == nil:
		c.accepted(id)
	default:
		c.w.Header().Set("Location", "/v1/plans/"+id)
		c.replyWith(http.StatusCreated, made, nil)
	}
}

// ListPlans lists the plans that the caller may read.
func (s *Server) ListPlans(_ http.ResponseWriter, r *http.Request, params openapi.ListPlansParams) {
	c := callOf(r)
	c.reply(s.service.Store.Plans(r.Context(), store.PlanFilter{
		Visible:        c.visible(),
		Project:        projectFilter(params.Project),
		Name:           strings.ToLower(params.Name),
		Kind:           params.Kind,
		Verdict:        params.Verdict,
		MachineType:    strings.ToLower(params.MachineType),
		PreviousPlanID: params.PreviousPlanID,
		Since:          valueOr(params.Since, time.Time{}),
		Until:          valueOr(params.Until, time.Time{}),
		PageSize:       valueOr(params.PageSize, store.DefaultPageSize),
		PageToken:      params.PageToken,
	}))
}

// projectFilter reads a project in the spellings that a request may use.
func projectFilter(text string) string {
	if id, ok := plan.ProjectID(text); ok {
		return id
	}
	return text
}

// plan reads a plan for the caller. Every route under a plan starts here.
func (s *Server) plan(c *call, id string) (*plan.Plan, error) {
	p, err := s.service.Store.Plan(c.r.Context(), id)
	if err != nil {
		return nil, err
	}
	return p, c.see(p.Projects()...)
}

// sendPlan answers with the bytes that render makes of a plan.
func (s *Server) sendPlan(c *call, id, contentType string, render func(*plan.Plan) ([]byte, error)) {
	var data []byte
	p, err := s.plan(c, id)
	if err == nil {
		data, err = render(p)
	}
	c.send(http.StatusOK, contentType, data, err)
}

// GetPlan serves a plan.
func (s *Server) GetPlan(_ http.ResponseWriter, r *http.Request, id string) {
	c := callOf(r)
	if p, err := s.planSoFar(c, id); p == nil && err == nil {
		c.accepted(id)
	} else {
		c.reply(p, err)
	}
}

// GetPlanReport serves a plan as Markdown.
func (s *Server) GetPlanReport(_ http.ResponseWriter, r *http.Request, id string) {
	s.sendPlan(callOf(r), id, "text/markdown; charset=utf-8", func(p *plan.Plan) ([]byte, error) { return report.Markdown(p), nil })
}

// GetPlanManifests serves one of a plan's sets as YAML.
func (s *Server) GetPlanManifests(_ http.ResponseWriter, r *http.Request, id string, params openapi.GetPlanManifestsParams) {
	s.sendPlan(callOf(r), id, "application/yaml", func(p *plan.Plan) ([]byte, error) {
		if data, ok := manifest.YAML(p, params.PairID); ok {
			return data, nil
		}
		cause := "the plan has no set with this pairId"
		if params.PairID == "" {
			cause = "the plan recommends nothing"
		}
		if len(p.Sets) == 0 {
			return nil, problem(http.StatusNotFound, "%s, and has no manifests", cause)
		}
		var pairIDs []string
		for _, set := range p.Sets {
			pairIDs = append(pairIDs, set.PairID)
		}
		return nil, problem(http.StatusNotFound, "%s; give as pairId %s", cause, either(pairIDs))
	})
}

// GetPlanEvidence serves a plan's records, whole.
func (s *Server) GetPlanEvidence(_ http.ResponseWriter, r *http.Request, id string) {
	c := callOf(r)
	var page store.Page[evidence.Record]
	_, err := s.plan(c, id)
	if err == nil {
		page.Items, err = s.service.Store.PlanRecords(r.Context(), id)
	}
	c.reply(page, err)
}

// GetPlanBundle serves the file that `obtain verify` checks.
func (s *Server) GetPlanBundle(w http.ResponseWriter, r *http.Request, id string) {
	s.sendPlan(callOf(r), id, "application/json", func(p *plan.Plan) ([]byte, error) {
		data, err := s.service.Store.Bundle(r.Context(), p.ID)
		if err == nil {
			w.Header().Set("Content-Disposition", fmt.Sprintf(`attachment; filename="%s.bundle.json"`, p.ID))
		}
		return data, err
	})
}
