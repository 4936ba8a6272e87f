package web

import (
	"cmp"
	"net/http"
	"slices"

	"example.com/obtain/internal/app"
	"example.com/obtain/internal/input"
)

func recheck(v *visit) error {
	before := v.r.PathValue("id")
	after, err := v.App.Recheck(v.ctx, v.caller, app.Followup{PlanID: before})
	if err == nil {
		v.redirect(compareURL(before, after.ID))
	}
	return err
}

func compare(v *visit) error {
	ids := v.r.URL.Query()["plan"]
	if len(ids) != 2 {
		return input.Bad("", "a comparison takes two plans, not %d; go back and tick two", len(ids))
	}
	var plans []*planView
	for _, id := range ids {
		p, err := v.plan(id)
		if err != nil {
			return err
		}
		plans = append(plans, newPlanView(p))
	}
	slices.SortFunc(plans, func(a, b *planView) int {
		return cmp.Or(a.Plan.CreatedAt.Compare(b.Plan.CreatedAt), cmp.Compare(a.Plan.ID, b.Plan.ID))
	})
	return v.show(http.StatusOK, comparePage(plans[0], plans[1]))
}
