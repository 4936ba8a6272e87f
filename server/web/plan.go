package web

import (
	"net/http"

	"example.com/obtain/internal/manifest"
	"example.com/obtain/internal/store"
)

func showPlan(v *visit) error {
	p, err := v.plan(v.r.PathValue("id"))
	if err != nil {
		return err
	}
	newer, err := v.Service.Store.Plans(v.ctx(), store.PlanFilter{Visible: v.Visible(), PreviousPlanID: p.ID, PageSize: 1})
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
