package app

import (
	"context"
	"strings"

	"example.com/obtain/evidence"
	"example.com/obtain/internal/access"
	"example.com/obtain/internal/store"
	"example.com/obtain/openapi"
	"example.com/obtain/plan"
	"example.com/obtain/watch"
)

// A list's filter is the API's parameters, whichever way the call came. Its
// names and ids may be in any spelling that a request takes.
type (
	// PlanFilter selects plans.
	PlanFilter = openapi.ListPlansParams
	// RecordFilter selects evidence records.
	RecordFilter = openapi.ListEvidenceParams
	// WatchFilter selects watches.
	WatchFilter = openapi.ListWatchesParams
	// TrendFilter selects the evidence of a trend. Only MachineType is needed.
	TrendFilter = openapi.GetCapacityParams
)

// Page is part of a list, newest first.
type Page[T any] = store.Page[T]

// The sizes of a page.
const (
	DefaultPageSize = store.DefaultPageSize
	MaxPageSize     = store.MaxPageSize
)

// Plans lists the plans that the caller may read.
func (a *App) Plans(ctx context.Context, caller access.Caller, f PlanFilter) (Page[plan.Summary], error) {
	if err := caller.NeedSomewhere(access.Read); err != nil {
		return Page[plan.Summary]{}, err
	}
	return a.store.Plans(ctx, store.PlanFilter{
		Visible: caller.Projects(access.Read), Project: projectID(f.Project), Name: lower(f.Name), MachineType: lower(f.MachineType),
		Kind: lower(f.Kind), Verdict: lower(f.Verdict), PreviousPlanID: lower(f.PreviousPlanID),
		Since: orZero(f.Since), Until: orZero(f.Until), PageSize: orZero(f.PageSize), PageToken: f.PageToken,
	})
}

// Records searches the evidence that the caller may audit. The records have the
// digests of their bodies, but not the bytes.
func (a *App) Records(ctx context.Context, caller access.Caller, f RecordFilter) (Page[evidence.Record], error) {
	if err := caller.NeedSomewhere(access.Audit); err != nil {
		return Page[evidence.Record]{}, err
	}
	return a.store.Records(ctx, store.RecordFilter{
		Visible: caller.Projects(access.Audit), Project: projectID(f.Project), PlanID: lower(f.PlanID), MachineType: lower(f.MachineType),
		Origin: lower(f.Origin), Type: lower(f.Type), Status: lower(f.Status), Region: plan.Location(f.Region),
		Since: orZero(f.Since), Until: orZero(f.Until), PageSize: orZero(f.PageSize), PageToken: f.PageToken,
	})
}

// Watches lists the watches that the caller may read.
func (a *App) Watches(ctx context.Context, caller access.Caller, f WatchFilter) (Page[watch.Summary], error) {
	if err := caller.NeedSomewhere(access.Read); err != nil {
		return Page[watch.Summary]{}, err
	}
	return a.store.Watches(ctx, store.WatchFilter{
		Visible: caller.Projects(access.Read), Project: projectID(f.Project), PlanID: lower(f.PlanID), State: lower(f.State),
		PageSize: orZero(f.PageSize), PageToken: f.PageToken,
	})
}

// projectID leaves what is no project id as it is, so that it matches nothing.
func projectID(text string) string {
	if id, ok := plan.ProjectID(text); ok {
		return id
	}
	return strings.TrimSpace(text)
}

func lower[S ~string](text S) S { return S(strings.ToLower(strings.TrimSpace(string(text)))) }

func orZero[T any](value *T) (zero T) {
	if value == nil {
		return zero
	}
	return *value
}
