package web

import (
	"cmp"

	"example.com/obtain/evidence"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/store"
)

func showCapacity(v *visit) error {
	f, err := v.form()
	if err != nil {
		return err
	}
	view := &trendView{}
	if view.machines, err = v.machinesProbed(); err != nil {
		return err
	}
	if f.get("machineType") == "" && len(view.machines) > 0 {
		f.values.Set("machineType", view.machines[0])
	}
	filter := app.TrendFilter{Visible: v.Visible(), MachineType: f.get("machineType"), Project: f.project(), Region: f.get("region")}
	filter.Since, filter.Until = f.days()
	if filter.MachineType != "" {
		view.Trend, err = v.Service.Trend(v.ctx(), filter)
	}
	if err := f.keep(err); err != nil {
		return err
	}
	if view.Trend != nil {
		view.choose(f.get("ask"))
	}
	return v.show(f.status(), view.page(f))
}

// machinesProbed lists the machine types of the newest records, those with the
// most history first. A plan counts once, however many regions it read.
func (v *visit) machinesProbed() ([]string, error) {
	latest, err := v.Service.Store.Records(v.ctx(), store.RecordFilter{
		Visible: v.Visible(), Type: evidence.Capacity, Origin: v.Service.Origin(), PageSize: store.MaxPageSize,
	})
	counts, seen := map[string]int{}, map[[2]string]bool{}
	for _, r := range latest.Items {
		if look := [2]string{r.MachineType, cmp.Or(r.PlanID, r.ID)}; !seen[look] {
			seen[look] = true
			counts[r.MachineType]++
		}
	}
	return commonest(counts, asItIs), err
}
