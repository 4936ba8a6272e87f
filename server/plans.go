package server

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/evidence"
	"example.com/obtain/internal/app"
	"example.com/obtain/openapi"
)

func createPlan(c *call, params openapi.CreatePlanParams) (err error) {
	submission := app.Submission{IdempotencyKey: params.IdempotencyKey}
	if submission.Faults, err = c.decode(&submission.Request); err != nil {
		return err
	}
	submit, background := c.app.MakePlan, prefersAsync(params.Prefer)
	if background {
		submit = c.app.QueuePlan
	}
	made, err := submit(c.ctx, c.caller, submission)
	queued := background && err == nil
	if queued {
		c.w.Header().Set("Preference-Applied", respondAsync)
	}
	if queued || errors.Is(err, app.ErrPending) {
		c.markReplay(made.Replayed)
		return c.accepted(made.ID)
	}
	return createdPlan(c, made, err, firstBrief)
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
func (c *call) accepted(id string) error {
	c.w.Header().Set("Location", "/v1/plans/"+id+lo.Ternary(c.wantsBrief(), "?view=brief", ""))
	c.retryAfter(time.Second)
	return c.writeJSON(http.StatusAccepted, "application/json", openapi.AcceptedPlan{ID: id})
}

func getPlan(c *call) error {
	p, err := c.app.PlanSoFar(c.ctx, c.caller, c.param("id"))
	if errors.Is(err, app.ErrPending) {
		return c.accepted(c.param("id"))
	}
	if err == nil && c.wantsBrief() {
		return c.reply(firstBrief(p), nil)
	}
	return c.reply(p, err)
}

func getPlanReport(c *call) error {
	data, err := c.app.Report(c.ctx, c.caller, c.param("id"))
	return c.send("text/markdown; charset=utf-8", data, err)
}

func getPlanManifests(c *call, params openapi.GetPlanManifestsParams) error {
	data, err := c.app.Manifests(c.ctx, c.caller, c.param("id"), params.PairID)
	return c.send("application/yaml", data, err)
}

func getPlanTerraform(c *call, params openapi.GetPlanTerraformParams) error {
	file, err := c.app.Terraform(c.ctx, c.caller, c.param("id"), params)
	return c.send(plainText, file.Data, err)
}

func getPlanEvidence(c *call) error {
	records, err := c.app.PlanRecords(c.ctx, c.caller, c.param("id"))
	return c.reply(app.Page[evidence.Record]{Items: records, Total: len(records)}, err)
}

func getPlanBundle(c *call) error {
	data, err := c.app.Bundle(c.ctx, c.caller, c.param("id"))
	if err == nil {
		c.w.Header().Set("Content-Disposition", fmt.Sprintf(`attachment; filename="%s.bundle.json"`, c.param("id")))
	}
	return c.send("application/json", data, err)
}

func recheckPlan(c *call, params openapi.RecheckPlanParams) error {
	made, err := c.app.Recheck(c.ctx, c.caller, app.Followup{PlanID: c.param("id"), IdempotencyKey: params.IdempotencyKey})
	return createdPlan(c, made, err, brief)
}

func reportStockout(c *call, params openapi.ReportStockoutParams) error {
	var stockout openapi.Stockout
	faults, err := c.decode(&stockout)
	if err != nil {
		return err
	}
	made, err := c.app.ReportStockout(c.ctx, c.caller, app.Followup{PlanID: c.param("id"), Faults: faults, IdempotencyKey: params.IdempotencyKey}, stockout.Zone)
	return createdPlan(c, made, err, brief)
}
