package web

import (
	"net/http"

	"example.com/obtain/internal/app"
	"example.com/obtain/internal/manifest"
)

func showPlan(v *visit) error {
	p, err := v.plan(v.r.PathValue("id"))
	if err != nil {
		return err
	}
	newer, err := v.App.Plans(v.ctx, v.caller, app.PlanFilter{PreviousPlanID: p.ID, PageSize: new(1)})
	if err != nil {
		return err
	}
	view := newPlanView(p)
	view.newer = newer.Items
	return v.show(http.StatusOK, view.page())
}

func downloadFile(v *visit) error {
	p, err := v.plan(v.r.PathValue("id"))
	if err != nil {
		return err
	}
	for _, file := range manifest.Files(p, v.r.PathValue("pairId")) {
		if file.Name == v.r.PathValue("name") {
			return v.download(file.Name, file.Data)
		}
	}
	return errNoPage
}
