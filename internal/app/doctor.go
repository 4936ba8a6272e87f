package app

import (
	"cmp"
	"context"
	"slices"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/access"
	"example.com/obtain/internal/input"
	"example.com/obtain/plan"
	"example.com/obtain/planner"
)

// Check is one thing that plans need, and whether it works.
type Check = planner.Access

// Checkup is what Doctor found.
type Checkup struct {
	Project string          `json:"project"`
	Region  string          `json:"region"`
	Origin  evidence.Origin `json:"origin"`
	// OK is whether every check passed that is not optional.
	OK     bool    `json:"ok"`
	Checks []Check `json:"checks"`
}

// Doctor checks the credentials, and then makes each kind of call once. It
// stores nothing. A call proves more than a permission test would: the API is
// on, and the project is enrolled.
func (a *App) Doctor(ctx context.Context, caller access.Caller, project, region string) (Checkup, error) {
	request := plan.Request{Project: project}
	ctx, done, err := a.admitRequest(ctx, caller, request)
	if err != nil {
		return Checkup{}, err
	}
	defer done()
	c := Checkup{Project: a.projects(request)[0], Region: region, Origin: a.origin}
	region = plan.Location(cmp.Or(region, "us-central1"))
	var faults input.Faults
	if _, ok := plan.ProjectID(c.Project); !ok {
		faults.Add("project", "%q is not a project id", input.Clip(c.Project))
	}
	if !catalog.IsRegion(region) {
		faults.Add("region", "%s", input.Unknown("region", region, catalog.RegionsOf(catalog.Zones())))
	}
	if len(faults) > 0 {
		return c, faults
	}
	c.Checks = a.checkAccess(ctx, c.Project, region)
	c.OK = !slices.ContainsFunc(c.Checks, func(check Check) bool { return !check.OK && !check.Optional })
	return c, ctx.Err()
}

// checkAccess lists the credentials first, and alone if they are at fault.
func (a *App) checkAccess(ctx context.Context, project, region string) []Check {
	credentials := Check{Name: "Credentials", Effect: "Nothing can be planned."}
	var calls []Check
	err := a.consult(ctx, task{}, planner.Input{Now: a.Now()}, nil, func(ctx context.Context, sources planner.Sources) error {
		calls = planner.CheckAccess(ctx, sources, project, region)
		return nil
	})
	if err != nil {
		credentials.Failure = &evidence.Failure{Cause: evidence.CauseCredentials, Message: err.Error()}
		return []Check{credentials}
	}
	for _, call := range calls {
		if call.Failure.Has(evidence.CauseCredentials) {
			credentials.Failure = call.Failure
			return []Check{credentials}
		}
	}
	credentials.OK = true
	return append([]Check{credentials}, calls...)
}
