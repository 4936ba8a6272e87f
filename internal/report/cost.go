package report

import (
	"slices"

	"example.com/obtain/catalog"
	"example.com/obtain/plan"
)

// CostRow is the price of a path in its best region.
type CostRow struct {
	Path   catalog.Path
	Region string
	plan.Judgement
	Cost *plan.Cost
}

// Costs prices each path that is offered.
func Costs(p *plan.Plan) []CostRow {
	var rows []CostRow
	if len(p.Windows) > 0 {
		w := bestWindow(p)
		rows = append(rows, CostRow{catalog.Calendar, w.Region, p.Calendar.Judgement, w.Cost})
	}
	for _, name := range plan.Provisioning {
		if path := p.Paths.Of(name); len(path.Regions) > 0 {
			rows = append(rows, CostRow{name, path.Regions[0].Region, path.Judgement, path.Cost})
		}
	}
	return slices.DeleteFunc(rows, func(r CostRow) bool { return r.Cost == nil || r.Verdict == plan.NotOffered })
}

func costs(p *plan.Plan) []block {
	var rows [][]Line
	var unknown groups[string]
	for _, r := range Costs(p) {
		price := Line{{Unsure, "unknown"}}
		if !r.Cost.Known() {
			unknown.add(r.Cost.Unknown, r.Path.Title())
		} else if price = words(Cost(r.Cost)); r.Cost.BilledHours > 0 {
			price = append(price, Span{Faint, " at " + r.Cost.Hourly.String() + " an hour"})
		}
		rows = append(rows, []Line{words(r.Path.Title()), words(r.Region), {VerdictMark(r.Verdict)}, price})
	}
	if len(rows) == 0 {
		return nil
	}
	var notes []item
	for _, why := range unknown.keys {
		notes = append(notes, item{line: say("%s: %s", unknown.joined(why), why)})
	}
	return section("Cost", slices.Concat([]block{
		words(AboutCost),
		table{[]string{"Path", "Region", "Verdict", "Cost"}, rows},
	}, unfolded(notes))...)
}
