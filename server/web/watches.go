package web

import (
	"net/http"
	"net/url"

	"example.com/obtain/internal/store"
	"example.com/obtain/internal/watcher"
	"example.com/obtain/plan"
	"example.com/obtain/watch"
)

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
