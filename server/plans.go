package server

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"example.com/obtain/evidence"
	"example.com/obtain/internal/app"
	"example.com/obtain/openapi"
)

// CreatePlan makes and stores a plan, or accepts it to be made in the background.
func (s *Server) CreatePlan(_ http.ResponseWriter, r *http.Request, params openapi.CreatePlanParams) {
	c := callOf(r)
	submission := app.Submission{IdempotencyKey: params.IdempotencyKey}
	var err error
	if submission.Faults, err = c.decode(&submission.Request); err != nil {
		c.fail(err)
		return
	}
	submit, background := s.app.MakePlan, prefersAsync(params.Prefer)
	if background {
		submit = s.app.QueuePlan
	}
	made, err := submit(c.ctx, c.caller, submission)
	queued := background && err == nil
	if queued {
		c.w.Header().Set("Preference-Applied", respondAsync)
	}
	if queued || errors.Is(err, app.ErrPending) {
		c.markReplay(made.Replayed)
		c.accepted(made.ID)
	} else {
		created(c, "/v1/plans/", made, err)
	}
}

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

// accepted answers 202, with the place to ask for a plan.
func (c *call) accepted(id string) {
	c.w.Header().Set("Location", "/v1/plans/"+id)
	c.retryAfter(time.Second)
	c.replyWith(http.StatusAccepted, openapi.AcceptedPlan{ID: id}, nil)
}

// ListPlans lists the plans that the caller may read.
func (s *Server) ListPlans(_ http.ResponseWriter, r *http.Request, params openapi.ListPlansParams) {
	c := callOf(r)
	c.reply(s.app.Plans(c.ctx, c.caller, params))
}

// GetPlan serves a plan.
func (s *Server) GetPlan(_ http.ResponseWriter, r *http.Request, id string) {
	c := callOf(r)
	if p, err := s.app.PlanSoFar(c.ctx, c.caller, id); errors.Is(err, app.ErrPending) {
		c.accepted(id)
	} else {
		c.reply(p, err)
	}
}

// GetPlanReport serves a plan as Markdown.
func (s *Server) GetPlanReport(_ http.ResponseWriter, r *http.Request, id string) {
	c := callOf(r)
	data, err := s.app.Report(c.ctx, c.caller, id)
	c.send(http.StatusOK, "text/markdown; charset=utf-8", data, err)
}

// GetPlanManifests serves one of a plan's sets as YAML.
func (s *Server) GetPlanManifests(_ http.ResponseWriter, r *http.Request, id string, params openapi.GetPlanManifestsParams) {
	c := callOf(r)
	data, err := s.app.Manifests(c.ctx, c.caller, id, params.PairID)
	c.send(http.StatusOK, "application/yaml", data, err)
}

// GetPlanEvidence serves a plan's records, whole.
func (s *Server) GetPlanEvidence(_ http.ResponseWriter, r *http.Request, id string) {
	c := callOf(r)
	records, err := s.app.PlanRecords(c.ctx, c.caller, id)
	c.reply(app.Page[evidence.Record]{Items: records}, err)
}

// GetPlanBundle serves the file that `obtain verify` checks.
func (s *Server) GetPlanBundle(w http.ResponseWriter, r *http.Request, id string) {
	c := callOf(r)
	data, err := s.app.Bundle(c.ctx, c.caller, id)
	if err == nil {
		w.Header().Set("Content-Disposition", fmt.Sprintf(`attachment; filename="%s.bundle.json"`, id))
	}
	c.send(http.StatusOK, "application/json", data, err)
}

// RecheckPlan makes a plan again, now.
func (s *Server) RecheckPlan(_ http.ResponseWriter, r *http.Request, id string, params openapi.RecheckPlanParams) {
	c := callOf(r)
	made, err := s.app.Recheck(c.ctx, c.caller, app.Followup{PlanID: id, IdempotencyKey: params.IdempotencyKey})
	created(c, "/v1/plans/", made, err)
}

// ReportStockout makes a plan again without one of its zones.
func (s *Server) ReportStockout(_ http.ResponseWriter, r *http.Request, id string, params openapi.ReportStockoutParams) {
	c := callOf(r)
	var stockout openapi.Stockout
	faults, err := c.decode(&stockout)
	if err != nil {
		c.fail(err)
		return
	}
	made, err := s.app.ReportStockout(c.ctx, c.caller, app.Followup{PlanID: id, Faults: faults, IdempotencyKey: params.IdempotencyKey}, stockout.Zone)
	created(c, "/v1/plans/", made, err)
}
