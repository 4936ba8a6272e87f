package store

import (
	"context"
	"encoding/json"
	"time"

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

// summarize returns what lists show of a plan. It is stored apart, so that a
// page need not expand fifty plans with their manifests.
func summarize(p *plan.Plan) plan.Summary {
	return plan.Summary{
		ID: p.ID, CreatedAt: p.CreatedAt, Origin: p.Origin, Caller: p.Caller, PreviousPlanID: p.PreviousPlanID, Kind: p.Kind,
		Project: p.Project, Name: p.Name, Shape: p.Shape, Deadline: p.Deadline, Recommendation: p.Recommendation,
	}
}

// Plan returns a plan, or ErrNotFound.
func (s *Store) Plan(ctx context.Context, id string) (*plan.Plan, error) {
	p := new(plan.Plan)
	if err := s.db.QueryRowContext(ctx, "SELECT plan FROM plans WHERE id = $1", text(id)).Scan(document{p}); err != nil {
		return nil, orNotFound(err, "plan", id)
	}
	return p, nil
}

// PlanInput returns the planner's input that was sealed with a plan, or ErrNotFound.
func (s *Store) PlanInput(ctx context.Context, id string) (json.RawMessage, error) {
	var seal bundle.Seal
	err := s.db.QueryRowContext(ctx, "SELECT seal FROM plans WHERE id = $1", text(id)).Scan(document{&seal})
	return seal.Input, orNotFound(err, "plan", id)
}

// PlanFilter selects plans. A zero field selects all.
type PlanFilter struct {
	Project string
	Name    string
	Kind    plan.Kind
	// Verdict is that of the recommendation.
	Verdict        plan.Verdict
	MachineType    string
	PreviousPlanID string
	// Since is included and Until is not.
	Since, Until time.Time
	// Visible, unless nil, hides each plan that read a project outside it.
	Visible   []string
	PageSize  int
	PageToken string
}

// Plans returns one page of plans. A bad size or token is an input.Faults.
func (s *Store) Plans(ctx context.Context, f PlanFilter) (Page[plan.Summary], error) {
	span, err := newSpan(f.Since, f.Until, f.PageSize, f.PageToken)
	if err != nil {
		return Page[plan.Summary]{}, err
	}
	return readPage[plan.Summary, []byte](ctx, s, "summary FROM plans", span, f.Visible, labels{
		{"project", f.Project}, {"name", f.Name}, {"kind", string(f.Kind)},
		{"verdict", string(f.Verdict)}, {"machine_type", f.MachineType}, {"previous_plan_id", f.PreviousPlanID},
	})
}
