package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"

	"example.com/obtain/evidence/bundle"
	"example.com/obtain/plan"
)

// planColumns are the columns that planLabels fills.
const planColumns = "id, created_at, scope, project, name, kind, verdict, machine_type, previous_plan_id"

func planLabels(p *plan.Plan) []any {
	var verdict plan.Verdict
	if p.Recommendation != nil {
		verdict = p.Recommendation.Verdict
	}
	return []any{p.ID, p.CreatedAt.UnixMicro(), scopeOf(p), p.Project, p.Name, string(p.Kind), string(verdict), p.Shape.MachineType, p.PreviousPlanID}
}

// Plan returns a plan, or ErrNotFound.
func (s *Store) Plan(ctx context.Context, id string) (*plan.Plan, error) {
	p := new(plan.Plan)
	if err := s.db.QueryRowContext(ctx, "SELECT plan FROM plans WHERE id = $1", text(id)).Scan(document{p}); err != nil {
		return nil, cmp.Or(refusePruned(ctx, s.db, id), orNotFound(err, "plan", id))
	}
	return p, nil
}

// PlanInput returns the planner's input that was sealed with a plan, or ErrNotFound.
func (s *Store) PlanInput(ctx context.Context, id string) (json.RawMessage, error) {
	var seal bundle.Seal
	err := s.db.QueryRowContext(ctx, "SELECT seal FROM plans WHERE id = $1", text(id)).Scan(document{&seal})
	return seal.Input, orNotFound(err, "plan", id)
}

// AddStockout notes that a zone of a plan was reported stocked out, in the
// transaction of the plan that leaves it out. A second report is ErrExists.
func AddStockout(ctx context.Context, tx *sql.Tx, planID, zone, nextPlanID string) error {
	return insertNew(ctx, tx, "stockouts (plan_id, zone, next_plan_id)", [][]any{{planID, zone, nextPlanID}})
}

// Stockouts maps each zone that was reported for a plan to the plan that followed.
func (s *Store) Stockouts(ctx context.Context, planID string) (map[string]string, error) {
	return lookUp[string, string](ctx, s.db, "SELECT zone, next_plan_id FROM stockouts WHERE plan_id IN", []string{planID})
}
