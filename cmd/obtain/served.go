//nolint:bodyclose // remote.JSON and remote.Bytes close the bodies.
package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/claim"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/access"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/computeclass/explain"
	"example.com/obtain/internal/computeclass/lint"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/kube/cluster"
	"example.com/obtain/internal/kube/kubefile"
	"example.com/obtain/internal/manifest"
	"example.com/obtain/internal/remote"
	"example.com/obtain/inventory"
	"example.com/obtain/openapi"
	"example.com/obtain/plan"
	"example.com/obtain/planner"
	"example.com/obtain/schedule"
	"example.com/obtain/watch"
)

// backend is an *app.App or, with --server, served.
type backend = app.UseCases

// served has a server do the work. The caller is whoever the client's token names.
type served struct{ client *openapi.Client }

func (s served) MakePlan(ctx context.Context, _ access.Caller, submission app.Submission) (app.Made[*plan.Plan], error) {
	if faults := slices.Clone(submission.Faults); len(faults) > 0 {
		// The server would plan what is left of the request, so its other faults are
		// found here. Whether a project is missing, only the server's defaults can say.
		faults.Merge(planner.Check(planner.Input{Now: time.Now(), Request: submission.Request, Defaults: plan.Defaults{Project: demoProject}}))
		return app.Made[*plan.Plan]{}, faults
	}
	return madeBy[*plan.Plan](s.client.CreatePlan(ctx, nil, submission.Request))
}

// madeBy reads the reply to a call that stores an object.
func madeBy[T any](response *http.Response, err error) (app.Made[T], error) {
	object, err := remote.JSON[T](response, err)
	if err != nil {
		return app.Made[T]{}, err
	}
	return app.Made[T]{ID: path.Base(response.Header.Get("Location")), Object: object, Existed: response.StatusCode == http.StatusOK}, nil
}

func (s served) Recheck(ctx context.Context, _ access.Caller, f app.Followup) (rechecked, error) {
	return madeBy[watch.Recheck](s.client.RecheckPlan(ctx, f.PlanID, nil))
}

func (s served) ReportStockout(ctx context.Context, _ access.Caller, f app.Followup, zone string) (rechecked, error) {
	return madeBy[watch.Recheck](s.client.ReportStockout(ctx, f.PlanID, nil, openapi.Stockout{Zone: zone}))
}

func (s served) Plan(ctx context.Context, _ access.Caller, id string) (*plan.Plan, error) {
	return remote.JSON[*plan.Plan](s.client.GetPlan(ctx, id))
}

func (s served) Plans(ctx context.Context, _ access.Caller, f app.PlanFilter) (app.Page[plan.Summary], error) {
	return remote.JSON[app.Page[plan.Summary]](s.client.ListPlans(ctx, &f))
}

func (s served) Manifests(ctx context.Context, _ access.Caller, planID, pairID string) ([]byte, error) {
	return remote.Bytes(s.client.GetPlanManifests(ctx, planID, &openapi.GetPlanManifestsParams{PairID: pairID}))
}

func (s served) Terraform(ctx context.Context, _ access.Caller, planID string, choice app.TerraformChoice) (manifest.File, error) {
	data, err := remote.Bytes(s.client.GetPlanTerraform(ctx, planID, &choice))
	if missing, ok := errors.AsType[remote.MissingError](err); ok { // It is the file that is missing, not the plan.
		err = &app.Error{Kind: app.NotFound, Message: missing.Detail}
	}
	return manifest.File{Data: data}, err
}

func (s served) Bundle(ctx context.Context, _ access.Caller, planID string) ([]byte, error) {
	return remote.Bytes(s.client.GetPlanBundle(ctx, planID))
}

func (s served) Record(ctx context.Context, _ access.Caller, id string) (app.LoggedRecord, error) {
	return remote.JSON[app.LoggedRecord](s.client.GetEvidence(ctx, id))
}

func (s served) Records(ctx context.Context, _ access.Caller, f app.RecordFilter) (app.Page[evidence.Record], error) {
	return remote.JSON[app.Page[evidence.Record]](s.client.ListEvidence(ctx, &f))
}

func (s served) CreateWatch(ctx context.Context, _ access.Caller, submission app.WatchSubmission) (app.Made[*watch.Watch], error) {
	return madeBy[*watch.Watch](s.client.CreateWatch(ctx, nil, submission.Request))
}

func (s served) Watch(ctx context.Context, _ access.Caller, id string) (*watch.Watch, error) {
	return remote.JSON[*watch.Watch](s.client.GetWatch(ctx, id))
}

func (s served) Watches(ctx context.Context, _ access.Caller, f app.WatchFilter) (app.Page[watch.Summary], error) {
	return remote.JSON[app.Page[watch.Summary]](s.client.ListWatches(ctx, &f))
}

func (s served) CancelWatch(ctx context.Context, _ access.Caller, id string) (*watch.Watch, error) {
	return remote.JSON[*watch.Watch](s.client.CancelWatch(ctx, id))
}

func (s served) Accept(ctx context.Context, _ access.Caller, f app.Followup, acceptance claim.Acceptance) (app.Made[*claim.Claim], error) {
	return madeBy[*claim.Claim](s.client.AcceptPlan(ctx, f.PlanID, nil, acceptance))
}

func (s served) Claim(ctx context.Context, _ access.Caller, id string) (*claim.Claim, error) {
	return remote.JSON[*claim.Claim](s.client.GetClaim(ctx, id))
}

func (s served) Claims(ctx context.Context, _ access.Caller, f app.ClaimFilter) (app.Page[claim.Claim], error) {
	return remote.JSON[app.Page[claim.Claim]](s.client.ListClaims(ctx, &f))
}

func (s served) ReleaseClaim(ctx context.Context, _ access.Caller, id string) (*claim.Claim, error) {
	return remote.JSON[*claim.Claim](s.client.ReleaseClaim(ctx, id))
}

func (s served) ReportClaim(ctx context.Context, _ access.Caller, id string, r claim.Report, _ input.Faults) (*claim.Claim, error) {
	return remote.JSON[*claim.Claim](s.client.ReportClaim(ctx, id, r))
}

func (s served) MakeSchedule(ctx context.Context, _ access.Caller, submission app.ScheduleSubmission) (app.Made[*schedule.Schedule], error) {
	faults := slices.Clone(submission.Faults)
	for i, job := range submission.Request.Jobs { // No Secret leaves this machine.
		request, unfit := job.Storable()
		submission.Request.Jobs[i].Request = request
		for _, fault := range unfit {
			faults.Add(fmt.Sprintf("jobs[%d].%s", i, fault.Path), "%s", fault.Message)
		}
	}
	if len(faults) > 0 {
		return app.Made[*schedule.Schedule]{}, faults
	}
	return madeBy[*schedule.Schedule](s.client.CreateSchedule(ctx, nil, submission.Request))
}

func (s served) Schedule(ctx context.Context, _ access.Caller, id string) (*schedule.Schedule, error) {
	return remote.JSON[*schedule.Schedule](s.client.GetSchedule(ctx, id))
}

func (s served) Schedules(ctx context.Context, _ access.Caller, f app.ScheduleFilter) (app.Page[schedule.Summary], error) {
	return remote.JSON[app.Page[schedule.Summary]](s.client.ListSchedules(ctx, &f))
}

func (s served) AcceptSchedule(ctx context.Context, _ access.Caller, id string, _ bool) (app.Made[schedule.Accepted], error) {
	return madeBy[schedule.Accepted](s.client.AcceptSchedule(ctx, id))
}

func (s served) Accuracy(ctx context.Context, _ access.Caller, f app.AccuracyFilter) (claim.Accuracy, error) {
	return remote.JSON[claim.Accuracy](s.client.GetAccuracy(ctx, &f))
}

// maxQueryBytes leaves room for a token within the server's limit on a request's headers.
const maxQueryBytes = 56 << 10

func (s served) Inventory(ctx context.Context, _ access.Caller, request app.InventoryRequest) (*inventory.Inventory, error) {
	request, faults := request.Tidy()
	if len(faults) > 0 {
		return nil, faults
	}
	params := openapi.GetInventoryParams{Parent: request.Parent, Idle: request.Idle, Expiring: request.Expiring}
	if list := strings.Join(request.Projects, ","); len(url.QueryEscape(list)) > maxQueryBytes {
		return nil, input.Bad("project", "%d ids are too long a list for one call to a server; give their parent, or fewer at a time", len(request.Projects))
	} else if list != "" {
		params.Project = []string{list}
	}
	return remote.JSON[*inventory.Inventory](s.client.GetInventory(ctx, &params))
}

// Lint takes an input of one file.
func (s served) Lint(ctx context.Context, _ access.Caller, in *kubefile.Input, options lint.Options, project, region string) (lint.Result, error) {
	file := in.Files[0]
	params := &openapi.LintClassesParams{File: file.Name, GkeVersion: string(options.GKEVersion), Mode: string(options.Mode), Project: project, Region: region}
	return remote.JSON[lint.Result](s.client.LintClassesWithBody(ctx, params, "application/yaml", bytes.NewReader(file.Text)))
}

func (s served) Explain(ctx context.Context, _ access.Caller, snapshot *cluster.Snapshot, r app.ExplainRequest) (*explain.Diagnosis, error) {
	body, err := snapshot.Encode()
	if err != nil {
		return nil, err
	}
	params := &openapi.ExplainClassesParams{
		Class: r.Class, Pod: r.Pod, Now: &r.Now, Project: r.Project, Location: r.Locations, Nodes: lo.EmptyableToPtr(r.Nodes), Interruptible: &r.Interruptible,
	}
	return remote.JSON[*explain.Diagnosis](s.client.ExplainClassesWithBody(ctx, params, "application/json", bytes.NewReader(body)))
}

func (s served) Why(ctx context.Context, _ access.Caller, snapshot *cluster.Snapshot, r app.WhyRequest) (*explain.Answer, error) {
	body, err := snapshot.Encode()
	if err != nil {
		return nil, err
	}
	params := &openapi.WhyParams{
		Name: r.Name, Now: &r.Now, Project: r.Project, Location: r.Locations, Nodes: lo.EmptyableToPtr(r.Nodes), Interruptible: &r.Interruptible,
	}
	return remote.JSON[*explain.Answer](s.client.WhyWithBody(ctx, params, "application/json", bytes.NewReader(body)))
}
