package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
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
	var data blob
	if err := s.db.QueryRowContext(ctx, "SELECT plan FROM plans WHERE id = $1", text(id)).Scan(&data); err != nil {
		return nil, orNotFound(err, "plan", id)
	}
	p := new(plan.Plan)
	return p, json.Unmarshal(data, p)
}

// PlanInput returns the planner's input that was sealed with a plan, or ErrNotFound.
func (s *Store) PlanInput(ctx context.Context, id string) (json.RawMessage, error) {
	var data blob
	if err := s.db.QueryRowContext(ctx, "SELECT seal FROM plans WHERE id = $1", text(id)).Scan(&data); err != nil {
		return nil, orNotFound(err, "plan", id)
	}
	var seal bundle.Seal
	err := json.Unmarshal(data, &seal)
	return seal.Input, err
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
	page := Page[plan.Summary]{Items: []plan.Summary{}}
	span, err := newSpan(f.Since, f.Until, f.PageSize, f.PageToken)
	if err != nil {
		return page, err
	}
	scopes, err := s.visibleScopes(ctx, f.Visible)
	if err != nil {
		return page, err
	}
	var p params
	where := span.holds(&p, "created_at") + inScope(&p, scopes) + equals(&p,
		[2]string{"project", f.Project}, [2]string{"name", f.Name}, [2]string{"kind", string(f.Kind)},
		[2]string{"verdict", string(f.Verdict)}, [2]string{"machine_type", f.MachineType}, [2]string{"previous_plan_id", f.PreviousPlanID})
	query := fmt.Sprintf("SELECT created_at, id, summary FROM plans WHERE %s ORDER BY created_at DESC, id DESC LIMIT %d", where, span.size+1)
	var last place
	err = each(ctx, s.db, query, p, func(rows *sql.Rows) error {
		if len(page.Items) == span.size {
			page.NextPageToken = last.token()
			return nil
		}
		var data []byte
		if err := rows.Scan(&last.at, &last.id, &data); err != nil {
			return err
		}
		page.Items = append(page.Items, plan.Summary{})
		return json.Unmarshal(data, &page.Items[len(page.Items)-1])
	})
	return page, err
}
