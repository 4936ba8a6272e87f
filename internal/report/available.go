package report

import (
	"cmp"
	"io"
	"slices"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/doc"
	"example.com/obtain/plan"
)

// Availability writes a plan of many models as one row for each: its best option
// that is not preempted, and its best on Spot. Models are not ranked by price,
// since they do different amounts of work for it.
func Availability(w io.Writer, p *plan.Plan, next ...plan.Step) error {
	v := New(p)
	type row struct {
		shape        catalog.Shape
		steady, spot plan.Option
	}
	var rows []row
	models := lo.UniqBy(lo.CoalesceSliceOrEmpty(p.Shapes, []catalog.Shape{p.Shape}), func(shape catalog.Shape) string { return shape.AcceleratorType })
	surest := slices.SortedStableFunc(slices.Values(p.Options), func(a, b plan.Option) int {
		return cmp.Or(a.Verdict.Compare(b.Verdict), lo.Ternary(a.Unverified, 1, 0)-lo.Ternary(b.Unverified, 1, 0))
	})
	for _, shape := range models {
		own := lo.Filter(surest, func(o plan.Option, _ int) bool { return o.Shape.AcceleratorType == shape.AcceleratorType })
		if spot, steady := lo.FilterReject(own, func(o plan.Option, _ int) bool { return o.Path.Traits().Preempted }); len(own) > 0 {
			none := plan.Option{Verdict: plan.NotOffered}
			noSpot := lo.Ternary(p.Paths.Spot.Has(plan.ReasonNotAllowed), plan.Option{Verdict: plan.Blocked}, none)
			rows = append(rows, row{shape, lo.FirstOr(steady, none), lo.FirstOr(spot, noSpot)})
		}
	}
	slices.SortStableFunc(rows, func(a, b row) int { return a.steady.Verdict.Compare(b.steady.Verdict) })

	table := doc.Table{Head: []string{"Hardware", "Without preemption", "Zone", "An hour", "Spot", "An hour"}}
	for _, r := range rows {
		table.Add(doc.Textf("%d %s", r.shape.AcceleratorCount, r.shape.Accelerator().Title), v.steadyCell(r.steady), doc.Text(r.steady.Zone), hourlyCell(r.steady),
			doc.Line{VerdictStyle(r.spot.Verdict).Span(lo.Ternary(r.spot.Verdict == plan.Viable, r.spot.Zone, Verdict(r.spot.Verdict)))}, hourlyCell(r.spot))
	}
	var facts doc.Facts
	facts.AddText("Partial", unread(p.Gaps))
	facts.AddText("Unverified", "On-Demand has no signal of capacity, so a tick there means only that quota fits.")
	if lacking := len(models) - len(rows); lacking > 0 {
		facts.AddText("Left out", catalog.Count(lacking, "models")+" that no allowed zone offers.")
	}
	title := doc.Heading{Level: 1, Title: "What " + p.Project + " can get now, for " + Roughly(p.Duration()) + lo.Ternary(p.Partial(), ", from a partial search", "")}
	return doc.Print(w, slices.Concat([]doc.Block{title}, simulated(p.Origin), []doc.Block{table, facts, doc.List{Items: stepItems(next)}}))
}

func (v *View) steadyCell(o plan.Option) doc.Line {
	text := o.Path.Title()
	switch {
	case o.Path == "":
		text = Verdict(o.Verdict)
	case o.Verdict != plan.Viable:
		text = reasonWords(o.Obstacle.Code)
	case o.StartTime.After(v.Plan.CreatedAt):
		text += " " + v.starts(o)
	}
	if o.Verdict == plan.Viable && scoresLow(o.Obtainability) {
		text += ", low score"
	}
	return doc.Line{scoredStyle(o.Verdict, o.Obtainability).Span(text)}
}

func hourlyCell(o plan.Option) doc.Line {
	if !o.Cost.Known() || o.Verdict.Compare(plan.Unknown) > 0 {
		return nil
	}
	return doc.Text(o.Cost.Hourly.Rounded())
}
