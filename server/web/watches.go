package web

import (
	"context"
	"net/url"
	"slices"

	"github.com/samber/lo"

	"example.com/obtain/internal/app"
	"example.com/obtain/internal/doc"
	"example.com/obtain/internal/report"
	"example.com/obtain/plan"
	"example.com/obtain/watch"
)

func showWatchForm(v *visit) error {
	p, destinations, err := v.App.Watchable(v.ctx, v.caller, v.r.PathValue("id"))
	if err != nil {
		return err
	}
	return v.show(newWatchPage(p, &form{values: url.Values{"destinations": destinations}}, destinations))
}

func makeWatch(v *visit, f *form) error {
	p, destinations, err := v.App.Watchable(v.ctx, v.caller, v.r.PathValue("id"))
	if err != nil {
		return err
	}
	made, err := v.App.CreateWatch(v.ctx, v.caller, app.WatchSubmission{Request: watch.Request{
		PlanID: p.ID, At: f.get("at"), Every: f.get("every"), Until: f.get("until"),
		// With none ticked the list must be empty, since nil means all.
		Destinations: append([]string{}, f.values["destinations"]...),
	}})
	if err != nil {
		return v.showForm(f, err, newWatchPage(p, f, destinations))
	}
	return v.redirect(watchURL(made.ID), nil)
}

func listWatches(v *visit, f *form) error {
	page, err := v.App.Watches(v.ctx, v.caller, app.WatchFilter{
		Project: f.get("project"), State: watch.State(f.get("state")), PlanID: f.get("planId"), PageToken: f.get("pageToken"),
	})
	return v.showForm(f, err, watchesPage(f, page))
}

func showWatch(v *visit, w *watch.Watch) error { return v.show(watchPage(w)) }

func askToCancel(v *visit, w *watch.Watch) error { return v.show(cancelPage(w)) }

func backToWatch(v *visit, w *watch.Watch) error { return v.redirect(watchURL(w.ID), nil) }

// runsShown is how many of a watch's newest runs and messages are on its page. The API has all.
const runsShown = 50

var watchFilters = []field{projectFilter, {name: "state", label: "State", choices: anyOf(watch.States, asItIs)}, {name: "planId", label: "Plan id"}}

func watchURL(id string) string { return "/watches/" + url.PathEscape(id) }

func watchFields(p *plan.Plan, destinations []string) []field {
	fields := []field{
		{name: "every", label: "Every", placeholder: "6h", hint: "At least " + report.Roughly(watch.MinEvery) + "."},
		{name: "until", label: "Until", placeholder: "2027-03-01 17:00 UTC", hint: lo.Ternary(p.Kind == plan.Job, "Optional. It ends by itself.", "Needed with an interval.")},
		{name: "at", label: "Or once, at", placeholder: "2027-02-20 09:00 UTC", hint: "With its time zone."},
	}
	if len(destinations) > 0 {
		fields = append(fields, field{name: "destinations", label: "Send changes to", kind: checksField, choices: anyOf(destinations, asItIs)[1:]})
	}
	return fields
}

func stateMark(state watch.State) doc.Span {
	if state == watch.Active {
		return doc.Yes.Span(string(state))
	}
	return doc.Absent.Span(string(state))
}

// runMark has no sign for an answer that has lapsed, nor for a run without a
// recommendation: that alone does not say whether all its paths could be checked.
func runMark(ctx context.Context, run watch.Run) doc.Span {
	switch r := run.Recommendation; {
	case r == nil:
		return doc.Absent.Span(report.Gist(r))
	case hasLapsed(ctx, plan.Summary{CreatedAt: run.RanAt, Recommendation: r}):
		return doc.Absent.Span("was " + report.Gist(r))
	default:
		return report.VerdictStyle(r.Verdict).Span(report.Gist(r))
	}
}

func deliveryMark(d watch.Delivery) doc.Span {
	styles := map[string]doc.Style{"delivered": doc.Yes, "pending": doc.Unsure, "failed": doc.No}
	return styles[d.State].Span(d.State)
}

// newest returns the last few of a list that is oldest first, newest first.
func newest[T any](list []T, most int) []T {
	list = slices.Clone(list[max(len(list)-most, 0):])
	slices.Reverse(list)
	return list
}
