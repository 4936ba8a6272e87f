package web

import (
	"net/http"
	"net/url"

	"example.com/obtain/internal/app"
	"example.com/obtain/watch"
)

func showWatchForm(v *visit) error {
	p, destinations, err := v.App.Watchable(v.ctx, v.caller, v.r.PathValue("id"))
	if err != nil {
		return err
	}
	return v.show(http.StatusOK, newWatchPage(p, &form{values: url.Values{"destinations": destinations}}, destinations))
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
	if err == nil {
		v.redirect(watchURL(made.ID))
	} else if err = f.keep(err); err == nil {
		return v.show(f.status(), newWatchPage(p, f, destinations))
	}
	return err
}

func listWatches(v *visit, f *form) error {
	page, err := v.App.Watches(v.ctx, v.caller, app.WatchFilter{
		Project: f.get("project"), State: watch.State(f.get("state")), PlanID: f.get("planId"), PageToken: f.get("pageToken"),
	})
	if err := f.keep(err); err != nil {
		return err
	}
	return v.show(f.status(), watchesPage(f, page))
}

func showWatch(v *visit) error {
	w, err := v.App.Watch(v.ctx, v.caller, v.r.PathValue("id"))
	if err != nil {
		return err
	}
	return v.show(http.StatusOK, watchPage(w))
}

func cancelWatch(v *visit) error {
	w, err := v.App.CancelWatch(v.ctx, v.caller, v.r.PathValue("id"))
	if err == nil {
		v.redirect(watchURL(w.ID))
	}
	return err
}
