package web

import (
	"net/http"
	"net/url"
	"slices"

	"example.com/obtain/internal/report"
	"example.com/obtain/internal/store"
	"example.com/obtain/internal/watcher"
	"example.com/obtain/plan"
	"example.com/obtain/watch"
)

// runsShown is how many of a watch's newest runs and messages are on its page. The API has all.
const runsShown = 50

var watchFilters = []field{projectFilter, {name: "state", label: "State", choices: anyOf(watch.States, asItIs)}, {name: "planId", label: "Plan id"}}

func watchURL(id string) string { return "/watches/" + url.PathEscape(id) }

func watchFields(destinations []string) []field {
	fields := []field{
		{name: "every", label: "Every", placeholder: "6h", hint: "At least " + report.Roughly(watch.MinEvery) + "."},
		{name: "until", label: "Until", placeholder: "2027-03-01 17:00 UTC", hint: "A job's watch ends by itself."},
		{name: "at", label: "Or once, at", placeholder: "2027-02-20 09:00 UTC", hint: "With its time zone."},
	}
	if len(destinations) > 0 {
		fields = append(fields, field{name: "destinations", label: "Send changes to", kind: checksField, choices: anyOf(destinations, asItIs)[1:]})
	}
	return fields
}

func showWatchForm(v *visit) error {
	p, err := v.plan(v.r.PathValue("id"))
	if err != nil {
		return err
	}
	return v.showWatchForm(p, &form{values: url.Values{"destinations": v.Watcher.Destinations(p)}})
}

func (v *visit) showWatchForm(p *plan.Plan, f *form) error {
	return v.show(f.status(), newWatchPage(p, f, v.Watcher.Destinations(p)))
}

func makeWatch(v *visit) error {
	p, err := v.plan(v.r.PathValue("id"))
	if err != nil {
		return err
	}
	f, err := v.form()
	if err != nil {
		return err
	}
	w, err := v.Watcher.Create(v.ctx(), p, watcher.Order{Caller: v.caller.Name, Memberships: v.caller.Memberships, Request: watch.Request{
		PlanID: p.ID, At: f.get("at"), Every: f.get("every"), Until: f.get("until"),
		// With none ticked the list must be empty, since nil means all.
		Destinations: append([]string{}, f.values["destinations"]...),
	}})
	if err == nil {
		v.redirect(watchURL(w.ID))
	} else if err = f.keep(err); err == nil {
		return v.showWatchForm(p, f)
	}
	return err
}

func listWatches(v *visit) error {
	f, err := v.form()
	if err != nil {
		return err
	}
	page, err := v.Watcher.List(v.ctx(), store.WatchFilter{
		Visible: v.Visible(), Project: f.project(), State: f.lower("state"), PlanID: f.lower("planId"), PageToken: f.get("pageToken"),
	})
	if err := f.keep(err); err != nil {
		return err
	}
	return v.show(f.status(), watchesPage(f, page))
}

// watch reads the watch in the path for the caller.
func (v *visit) watch() (*watch.Watch, error) {
	w, err := v.Watcher.Get(v.ctx(), v.r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	return w, v.See(w.Projects...)
}

func showWatch(v *visit) error {
	w, err := v.watch()
	if err != nil {
		return err
	}
	return v.show(http.StatusOK, watchPage(w))
}

func cancelWatch(v *visit) error {
	w, err := v.watch()
	if err != nil {
		return err
	}
	if _, err = v.Watcher.Cancel(v.ctx(), w.ID); err == nil {
		v.redirect(watchURL(w.ID))
	}
	return err
}

func stateMark(state watch.State) report.Span {
	if state == watch.Active {
		return report.Span{Style: report.Yes, Text: string(state)}
	}
	return report.Span{Style: report.Absent, Text: string(state)}
}

func deliveryMark(d watch.Delivery) report.Span {
	styles := map[string]report.Style{"delivered": report.Yes, "pending": report.Unsure, "failed": report.No}
	return report.Span{Style: styles[d.State], Text: d.State}
}

// newest returns the last few of a list that is oldest first, newest first.
func newest[T any](list []T, most int) []T {
	list = slices.Clone(list[max(len(list)-most, 0):])
	slices.Reverse(list)
	return list
}
