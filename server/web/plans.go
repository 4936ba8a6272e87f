package web

import (
	"context"

	"example.com/obtain/internal/app"
	"example.com/obtain/internal/doc"
	"example.com/obtain/internal/report"
	"example.com/obtain/plan"
)

var (
	projectFilter = field{name: "project", label: "Project"}
	machineFilter = field{name: "machineType", label: "Hardware", suggestions: "hardware"}
	regionFilter  = field{name: "region", label: "Zone or region"}
	sinceFilter   = field{name: "since", label: "From (UTC)", kind: dateField}
	untilFilter   = field{name: "until", label: "To (UTC)", kind: dateField}

	planFilters = []field{
		{name: "name", label: "Name or id"}, projectFilter, machineFilter, regionFilter,
		{name: "kind", label: "Kind", choices: anyOf([]plan.Kind{plan.Job, plan.Design}, asItIs)},
		{name: "answer", label: "Answer", choices: anyOf(plan.Answers, asItIs)},
		sinceFilter, untilFilter,
	}
)

func listPlans(v *visit, f *form) error {
	filter := app.PlanFilter{
		Project: f.get("project"), Name: f.get("name"), MachineType: f.get("machineType"), Region: f.get("region"),
		Kind: plan.Kind(f.get("kind")), Answer: plan.Answer(f.get("answer")), PageToken: f.get("pageToken"),
	}
	filter.Since, filter.Until = f.days()
	page, err := v.App.Plans(v.ctx, v.caller, filter)
	return v.showForm(f, err, plansPage(f, page))
}

// hasLapsed reports whether a plan's yes is too old to act on.
func hasLapsed(ctx context.Context, p plan.Summary) bool {
	r := p.Recommendation
	return r != nil && r.Verdict == plan.Viable && plan.Lapsed(p.CreatedAt, r.ActBy, visitOf(ctx).now, p.Deadline.Sub(r.EndTime))
}

// answerMark is a plan's answer in a list.
func answerMark(ctx context.Context, p plan.Summary) doc.Span {
	words := report.Outline(p)
	if hasLapsed(ctx, p) {
		return doc.Absent.Span("was " + words)
	}
	return map[plan.Answer]doc.Style{
		plan.AnswerYes: doc.Yes, plan.AnswerUnverified: doc.Yes, plan.AnswerUnknown: doc.Unsure, plan.AnswerUnlikely: doc.Doubtful, plan.AnswerNo: doc.No,
	}[p.Answer].Span(words)
}
