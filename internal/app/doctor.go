package app

import (
	"cmp"
	"context"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/input"
	"example.com/obtain/plan"
	"example.com/obtain/planner"
)

// Check is one thing that plans need, and whether it works.
type Check = planner.Access

// Doctor checks the credentials, and then makes each kind of call once. It
// stores nothing. A call proves more than a permission test would: the API is
// on, and the project is enrolled.
func (s *Service) Doctor(ctx context.Context, project, region string) []Check {
	project, region = s.Projects(plan.Request{Project: project})[0], plan.Location(cmp.Or(region, "us-central1"))
	var faults input.Faults
	if _, ok := plan.ProjectID(project); !ok {
		faults.Add("project", "%q is not a project id", input.Clip(project))
	}
	if !catalog.IsRegion(region) {
		faults.Add("region", "%s", input.Unknown("region", region, catalog.RegionsOf(catalog.Zones())))
	}
	checks := []Check{{Name: "Credentials", OK: true, Effect: "Nothing can be planned."}}
	err := s.consult(ctx, Order{}, planner.Input{Now: s.Now()}, faults, func(ctx context.Context, sources planner.Sources) error {
		checks = append(checks, planner.CheckAccess(ctx, sources, project, region)...)
		return nil
	})
	if err != nil {
		checks[0].OK, checks[0].Failure = false, &evidence.Failure{Cause: evidence.CauseCredentials, Message: err.Error()}
		if len(faults) > 0 {
			checks[0].Name, checks[0].Failure.Cause = "Project and region", evidence.CauseRejected
		}
		return checks[:1]
	}
	for _, check := range checks {
		if check.Failure.Has(evidence.CauseCredentials) {
			checks[0].OK, checks[0].Failure = false, check.Failure
			return checks[:1]
		}
	}
	return checks
}
