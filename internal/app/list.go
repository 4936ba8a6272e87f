package app

import (
	"context"
	"slices"
	"strings"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/access"
	"example.com/obtain/internal/input"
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
	// ClaimFilter selects claims.
	ClaimFilter = openapi.ListClaimsParams
	// AccuracyFilter selects their outcomes.
	AccuracyFilter = openapi.GetAccuracyParams
	// ScheduleFilter selects schedules.
	ScheduleFilter = openapi.ListSchedulesParams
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

// Plans lists the plans that the caller may read. The filter's name may also be a plan's id.
func (a *App) Plans(ctx context.Context, caller access.Caller, f PlanFilter) (_ Page[plan.Summary], err error) {
	if f.Answer != "" {
		var faults input.Faults
		if f.Answer, faults = oneOf("answer", f.Answer, plan.Answers); len(faults) > 0 {
			return Page[plan.Summary]{}, faults
		}
	}
	if faults := checkLocation(plan.Location(f.Region)); len(faults) > 0 {
		return Page[plan.Summary]{}, faults
	}
	if f.PreviousPlanID, err = a.fullID(ctx, caller, store.ListedPlans, "previousPlanId", f.PreviousPlanID); err != nil {
		return Page[plan.Summary]{}, err
	}
	return list(ctx, caller, access.Read, f, a.store.Plans)
}

// Records searches the evidence that the caller may audit. The records have the
// digests of their bodies, but not the bytes.
func (a *App) Records(ctx context.Context, caller access.Caller, f RecordFilter) (_ Page[evidence.Record], err error) {
	if f.PlanID, err = a.fullID(ctx, caller, store.ListedPlans, "planId", f.PlanID); err != nil {
		return Page[evidence.Record]{}, err
	}
	return list(ctx, caller, access.Audit, f, a.store.Records)
}

// Watches lists the watches that the caller may read.
func (a *App) Watches(ctx context.Context, caller access.Caller, f WatchFilter) (_ Page[watch.Summary], err error) {
	if f.PlanID, err = a.fullID(ctx, caller, store.ListedPlans, "planId", f.PlanID); err != nil {
		return Page[watch.Summary]{}, err
	}
	return list(ctx, caller, access.Read, f, a.store.Watches)
}

// list reads a page of what lies within the projects where the caller has a permission.
func list[F, T any](ctx context.Context, caller access.Caller, p access.Permission, f F, read func(context.Context, F, []string) (Page[T], error)) (Page[T], error) {
	if err := caller.NeedSomewhere(p); err != nil {
		return Page[T]{}, err
	}
	return read(ctx, f, caller.Projects(p))
}

// oneOf reads a field that takes one of some words, in any letter case.
func oneOf[T ~string](field string, given T, words []T) (T, input.Faults) {
	if word := T(lower(string(given))); slices.Contains(words, word) {
		return word, nil
	}
	return "", input.Bad(field, "%s", input.Unknown(field, string(given), lo.Map(words, func(word T, _ int) string { return string(word) })))
}

// checkLocation takes any zone or region, since it may be newer than the catalog, but no prefix of none.
func checkLocation(location string) input.Faults {
	zones := catalog.Zones()
	if location == "" || !plan.IsPrefix(location) || slices.ContainsFunc(zones, func(zone string) bool { return plan.Covers(location, zone) }) {
		return nil
	}
	return input.Bad("region", "%s", input.Unknown("zone or region", location, append(catalog.RegionsOf(zones), zones...)))
}

func lower(text string) string { return strings.ToLower(strings.TrimSpace(text)) }
