package web

import "example.com/obtain/internal/app"

func showCapacity(v *visit, f *form) error {
	probed, err := v.App.MachinesProbed(v.ctx, v.caller)
	if err != nil {
		return err
	}
	view := &trendView{machines: commonest(probed, asItIs)}
	if f.get("machineType") == "" && len(view.machines) > 0 {
		f.values.Set("machineType", view.machines[0])
	}
	filter := app.TrendFilter{MachineType: f.get("machineType"), Project: f.get("project"), Region: f.get("region")}
	filter.Since, filter.Until = f.days()
	if filter.MachineType != "" {
		view.Trend, err = v.App.Trend(v.ctx, v.caller, filter)
	}
	if err := f.keep(err); err != nil {
		return err
	}
	if view.Trend != nil {
		view.choose(f.get("ask"))
	}
	return v.show(f.status(), view.page(f))
}
