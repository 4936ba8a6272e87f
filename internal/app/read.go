package app

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/access"
	"example.com/obtain/internal/manifest"
	"example.com/obtain/internal/report"
	"example.com/obtain/internal/store"
	"example.com/obtain/plan"
	"example.com/obtain/planner"
)

// planFor is where every use case of a stored plan starts.
func (a *App) planFor(ctx context.Context, caller access.Caller, permission access.Permission, id string) (*plan.Plan, error) {
	return stored[*plan.Plan]{store.ListedPlans, a.store.Plan, (*plan.Plan).Projects}.find(ctx, a, caller, permission, id)
}

// Plan returns a stored plan.
func (a *App) Plan(ctx context.Context, caller access.Caller, id string) (*plan.Plan, error) {
	return a.planFor(ctx, caller, access.Read, id)
}

// Report returns a plan as Markdown.
func (a *App) Report(ctx context.Context, caller access.Caller, planID string) ([]byte, error) {
	p, err := a.Plan(ctx, caller, planID)
	if err != nil {
		return nil, err
	}
	return report.Markdown(p), nil
}

// Manifests returns one of a plan's sets as YAML: with no pairID, the recommended one.
func (a *App) Manifests(ctx context.Context, caller access.Caller, planID, pairID string) ([]byte, error) {
	files, err := a.SetFiles(ctx, caller, planID, pairID)
	if err != nil {
		return nil, err
	}
	return files[0].Data, nil
}

// SetFiles returns the files of a set, its YAML first. It may be that of any ranked window.
func (a *App) SetFiles(ctx context.Context, caller access.Caller, planID, pairID string) ([]manifest.File, error) {
	p, err := a.planWithSet(ctx, caller, planID, pairID)
	if err != nil {
		return nil, err
	}
	if files := manifest.Files(p, pairID); files != nil {
		return files, nil
	}
	return nil, noSuchSet(p, pairID)
}

// planWithSet returns a plan, with the set of a ranked window if pairID names one.
func (a *App) planWithSet(ctx context.Context, caller access.Caller, planID, pairID string) (*plan.Plan, error) {
	p, err := a.Plan(ctx, caller, planID)
	if err != nil {
		return nil, err
	}
	if _, _, ok := p.Set(pairID); ok {
		return p, nil
	}
	in, err := a.sealedInput(ctx, p.ID)
	if err != nil {
		return nil, err
	}
	return planner.WithBooking(in, p, pairID), nil
}

// PairID turns a set's number in the report into its pair id. Any other text stays as it is.
func PairID(p *plan.Plan, set string) string {
	if n, err := strconv.Atoi(set); err == nil && n >= 1 && n <= len(p.Sets) {
		return p.Sets[n-1].PairID
	}
	return set
}

func noSuchSet(p *plan.Plan, pairID string) error {
	cause := "the plan has no set with this pairId"
	if pairID == "" {
		cause = "the plan recommends nothing"
	}
	if len(p.Sets) == 0 {
		return errorf(NotFound, "%s, and has no manifests", cause)
	}
	return errorf(NotFound, "%s; give as pairId %s", cause, catalog.Either(p.Sets, func(s plan.Set) string { return s.PairID }))
}

func (a *App) sealedInput(ctx context.Context, planID string) (in planner.Input, err error) {
	sealed, err := a.store.PlanInput(ctx, planID)
	if err != nil {
		return in, err
	}
	if err := json.Unmarshal(sealed, &in); err != nil {
		return in, fmt.Errorf("reading the input of plan %s: %w", planID, err)
	}
	return in, nil
}

// Bundle returns the file that Verify checks.
func (a *App) Bundle(ctx context.Context, caller access.Caller, planID string) ([]byte, error) {
	p, err := a.Plan(ctx, caller, planID)
	if err != nil {
		return nil, err
	}
	return a.store.Bundle(ctx, p.ID)
}

// PlanRecords returns a plan's records in their sealed order, with their bodies.
func (a *App) PlanRecords(ctx context.Context, caller access.Caller, planID string) ([]evidence.Record, error) {
	p, err := a.Plan(ctx, caller, planID)
	if err != nil {
		return nil, err
	}
	return a.store.PlanRecords(ctx, p.ID)
}

// PlanRecordsWithoutBodies is PlanRecords for a list, which has no need of the bytes.
func (a *App) PlanRecordsWithoutBodies(ctx context.Context, caller access.Caller, planID string) ([]evidence.Record, error) {
	p, err := a.Plan(ctx, caller, planID)
	if err != nil {
		return nil, err
	}
	return a.store.PlanRecordsWithoutBodies(ctx, p.ID)
}

// LoggedRecord is a record with its place in the log.
type LoggedRecord = store.LoggedRecord

// Record returns a record with its bodies.
func (a *App) Record(ctx context.Context, caller access.Caller, id string) (LoggedRecord, error) {
	projects := func(r LoggedRecord) []string { return r.Projects }
	return stored[LoggedRecord]{store.ListedRecords, a.store.Record, projects}.find(ctx, a, caller, access.Read, id)
}
