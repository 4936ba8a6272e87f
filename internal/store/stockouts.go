package store

import (
	"context"
	"database/sql"
)

// AddStockout notes that a zone of a plan was reported stocked out, in the
// transaction of the plan that leaves it out. A second report is ErrExists.
func AddStockout(ctx context.Context, tx *sql.Tx, planID, zone, nextPlanID string) error {
	return insertNew(ctx, tx, "stockouts (plan_id, zone, next_plan_id)", [][]any{{planID, zone, nextPlanID}})
}

// Stockouts maps each zone that was reported for a plan to the plan that followed.
func (s *Store) Stockouts(ctx context.Context, planID string) (map[string]string, error) {
	return lookUp[string, string](ctx, s.db, "SELECT zone, next_plan_id FROM stockouts WHERE plan_id IN", []string{planID})
}
