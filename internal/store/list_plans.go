package store

import (
	"context"
	"reflect"
	"slices"
	"strings"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/openapi"
	"example.com/obtain/plan"
)

// verdictsBehind has the verdicts that an answer can come from. A plan that recommends nothing has none.
var verdictsBehind = map[plan.Answer][]string{
	plan.AnswerYes:        {string(plan.Viable)},
	plan.AnswerUnverified: {string(plan.Viable)},
	plan.AnswerUnknown:    {string(plan.Unknown), string(plan.Unlikely), string(plan.Blocked), ""},
	plan.AnswerUnlikely:   {string(plan.Unlikely)},
	plan.AnswerNo:         {string(plan.Blocked), ""},
}

// listedPlan is what lists need of a plan. It is stored apart, so that a page
// need not expand fifty plans with their manifests.
type listedPlan struct {
	plan.Summary
	// Searched are the zones of a plan that recommends none. Where they are missing, the plan has them.
	Searched []string `json:"searched,omitempty"`
}

func summarize(p *plan.Plan) listedPlan {
	listed := listedPlan{Searched: searched(p), Summary: plan.Summary{
		ID: p.ID, CreatedAt: p.CreatedAt, Origin: p.Origin, Caller: p.Caller, PreviousPlanID: p.PreviousPlanID, Kind: p.Kind,
		Project: p.Project, Name: p.Name, Shape: p.Shape, Deadline: p.Deadline, Recommendation: p.Recommendation,
	}}
	if p.Complete != nil { // An audit holds the summaries of planner version 1 to what was stored.
		listed.Answer = p.Answer()
	}
	return listed
}

func searched(p *plan.Plan) []string {
	r := lo.FromPtr(p.Recommendation)
	if r.Zone != "" {
		return nil
	}
	return slices.DeleteFunc(p.Zones(), func(zone string) bool { return r.Region != "" && !plan.Covers(r.Region, zone) })
}

// describes reports whether a stored summary is that of a plan.
func (l listedPlan) describes(p *plan.Plan) bool {
	want := summarize(p)
	return reflect.DeepEqual(l.Summary, want.Summary) && (l.Searched == nil || slices.Equal(l.Searched, want.Searched))
}

// Plans returns one page of the plans within the visible projects; nil is all.
func (s *Store) Plans(ctx context.Context, f openapi.ListPlansParams, visible []string) (page Page[plan.Summary], err error) {
	span, err := s.newSpan(ctx, visible, f.Since, f.Until, f.PageSize, f.PageToken)
	if err != nil {
		return page, err
	}
	named, err := s.plansNamed(ctx, f.Name, visible)
	if err != nil {
		return page, err
	}
	hardware, _ := catalog.LookupHardware(f.MachineType)
	plans := listTable[listedPlan, []byte](s.db, "summary FROM plans", labels{
		named, is("project", projectID(f.Project)), is("kind", f.Kind), is("verdict", f.Verdict), {"verdict", verdictsBehind[f.Answer]},
		is("machine_type", hardware.MachineTypes...), is("previous_plan_id", f.PreviousPlanID),
	})
	if hardware.Attached != "" {
		plans.sieves = append(plans.sieves, func(p *listedPlan) (bool, error) { return p.Shape.AcceleratorType == hardware.Attached, nil })
	}
	if location := plan.Location(f.Region); location != "" {
		plans.sieves = append(plans.sieves, func(p *listedPlan) (bool, error) {
			zones, err := s.zonesOf(ctx, p)
			return slices.ContainsFunc(zones, func(zone string) bool { return plan.Covers(location, zone) }), err
		})
	}
	if f.Answer != "" {
		plans.sieves = append(plans.sieves, func(p *listedPlan) (bool, error) {
			err := s.fillAnswer(ctx, &p.Summary)
			return p.Answer == f.Answer, err
		})
	}
	listed, err := plans.counted(ctx, span)
	page = MapPage(listed, func(p listedPlan) plan.Summary { return p.Summary })
	for i := 0; i < len(page.Items) && err == nil; i++ {
		err = s.fillAnswer(ctx, &page.Items[i])
	}
	return page, err
}

// zonesOf returns the zone that a plan recommends, or else those that it searched.
func (s *Store) zonesOf(ctx context.Context, listed *listedPlan) ([]string, error) {
	if zone := lo.FromPtr(listed.Recommendation).Zone; zone != "" {
		return []string{zone}, nil
	} else if listed.Searched != nil {
		return listed.Searched, nil
	}
	p, err := s.Plan(ctx, listed.ID)
	if err != nil {
		return nil, err
	}
	return searched(p), nil
}

// plansNamed matches the plans that have some text as their id, whole or short, or else as their name.
func (s *Store) plansNamed(ctx context.Context, name string, visible []string) (label, error) {
	if name = strings.TrimSpace(name); name == "" {
		return label{}, nil
	}
	id := strings.ToLower(name)
	ids, err := s.FullIDs(ctx, ListedPlans, ShortID(id), visible)
	if ids = slices.DeleteFunc(ids, func(full string) bool { return !strings.HasSuffix(full, id) }); len(ids) > 0 {
		return label{"id", ids}, err
	}
	return is("name", name, plan.Label(name)), err
}

// fillAnswer completes a summary of planner version 1, which was stored without its answer.
func (s *Store) fillAnswer(ctx context.Context, summary *plan.Summary) error {
	switch r := lo.FromPtr(summary.Recommendation); {
	case summary.Answer != "":
	case r.Verdict == plan.Unknown:
		summary.Answer = plan.AnswerUnknown
	case r.Verdict == plan.Viable && r.Path != catalog.OnDemand && r.Path != catalog.Spot:
		summary.Answer = plan.AnswerYes
	default:
		p, err := s.Plan(ctx, summary.ID)
		if err != nil {
			return err
		}
		summary.Answer = p.Answer()
	}
	return nil
}
