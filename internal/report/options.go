package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/doc"
	"example.com/obtain/plan"
)

// AboutOptions explains the table of options.
const AboutOptions = "Costs are new spend at list prices, and starts count from the plan. A reservation or a window is firm; the rest are tries."

// Options is a table of some options, with a row for each provisioning path that has none.
func (v *View) Options(options []plan.Option) doc.Table {
	p := v.Plan
	var table doc.Table
	add := func(rank, hardware string, path catalog.Path, zone, start, cost string, verdict doc.Line) {
		row := append(doc.Lines([]string{rank, hardware, path.Title(), zone, start, cost}), verdict)
		table.Add(relevant(p, row)...)
	}
	table.Head = relevant(p, []string{"#", "Hardware", "Path", "Zone", "Starts", "Cost", "Verdict"})
	for _, o := range options {
		add(fmt.Sprint(o.Rank), compactName(p.Shapes, o.Shape), o.Path, o.Zone, v.starts(o), costCell(o.Cost), v.standing(o))
	}
	for _, path := range plan.Provisioning {
		if !slices.ContainsFunc(p.Options, func(o plan.Option) bool { return o.Path == path }) {
			j, _ := p.Judgement(path)
			add("", compactName(p.Shapes, p.Shape), path, "", "", "", noted(j.Verdict, reasonWords(j.Deciding().Code)))
		}
	}
	return table
}

// relevant drops the hardware where there is one shape, and the start of a design or of a job that has started.
func relevant[Cell any](p *plan.Plan, row []Cell) []Cell {
	const hardware, start = 1, 4
	return lo.Reject(row, func(_ Cell, i int) bool {
		return i == hardware && len(p.Shapes) == 0 || i == start && (p.Kind == plan.Design || Started(p))
	})
}

// compactName fits a table: "128 H100", or "16 × g2-standard-8" where that does not tell it from the others.
func compactName(among []catalog.Shape, shape catalog.Shape) string {
	if shapeName(among, shape) != shape.Title() || shape.AcceleratorType == "" {
		return fmt.Sprintf("%d × %s", shape.Nodes, shape.MachineType)
	}
	return fmt.Sprint(shape.AcceleratorCount, " ", shape.Accelerator().Title)
}

// BestOptions picks the recommendation, its fallback and each path's best. Then
// come each shape's best and the next in rank, up to so many more.
func (v *View) BestOptions(more int) []plan.Option {
	options := v.Plan.Options
	picked := lo.UniqBy(options, func(o plan.Option) catalog.Path { return o.Path })
	picked = append(picked, lo.Filter(options, func(o plan.Option, _ int) bool { return v.isFallback(o) })...)
	rank := func(o plan.Option) int { return o.Rank }
	picked = lo.UniqBy(picked, rank)
	ofShapes := lo.UniqBy(options, func(o plan.Option) string { return Hardware(o.Shape) })
	// Zones of one region mostly repeat each other.
	viable := lo.Filter(options, func(o plan.Option, _ int) bool { return o.Verdict == plan.Viable })
	next := lo.UniqBy(viable, func(o plan.Option) string { return Hardware(o.Shape) + string(o.Path) + o.Region() })
	const mostNext = 4
	picked = lo.Slice(lo.UniqBy(slices.Concat(picked, ofShapes, lo.Slice(next, 0, mostNext)), rank), 0, len(picked)+more)
	slices.SortFunc(picked, func(a, b plan.Option) int { return a.Rank - b.Rank })
	return picked
}

func (v *View) isFallback(o plan.Option) bool {
	f := lo.FromPtr(v.Plan.Recommendation).Fallback
	return f != nil && f.Path == o.Path && f.Zone == o.Zone && plan.SameShape(f.Shape, o.Shape) && (o.Path != catalog.Calendar || f.StartTime.Equal(o.StartTime))
}

func (v *View) starts(o plan.Option) string {
	switch after := o.StartTime.Sub(v.Plan.CreatedAt); {
	case o.StartTime.IsZero():
		return ""
	case after < time.Minute:
		return "at once"
	default:
		return "+" + TimeLeft(after)
	}
}

func costCell(cost *plan.Cost) string {
	if !cost.Known() {
		return "unknown"
	}
	return cost.Amount()
}

// standing is an option's verdict, with the few words that matter most about it.
func (v *View) standing(o plan.Option) doc.Line {
	var notes []string
	switch {
	case o.Obstacle != nil:
		notes = append(notes, reasonWords(o.Obstacle.Code))
	case v.isFallback(o):
		notes = append(notes, string(Fallback))
	case o.Unverified:
		notes = append(notes, "unverified")
	case o.Firm:
		notes = append(notes, "firm")
	}
	if o.Verdict == plan.Viable && scoresLow(o.Obtainability) {
		notes = append(notes, "low score")
	}
	if uptime, ok := o.Signal().Uptime(); ok {
		notes = append(notes, "uptime "+Roughly(uptime))
	}
	if o.Runs > 1 {
		notes = append(notes, catalog.Count(o.Runs, "runs"))
	}
	if o.Cost != nil && o.Cost.HeldNodes > 0 && !o.Firm {
		notes = append(notes, fmt.Sprint(o.Cost.HeldNodes, " held"))
	}
	line := noted(o.Verdict, notes...)
	line[0].Style = scoredStyle(o.Verdict, o.Obtainability)
	return line
}

func noted(verdict plan.Verdict, notes ...string) doc.Line {
	line := doc.Line{VerdictMark(verdict)}
	if notes = lo.Without(notes, Verdict(verdict), ""); len(notes) > 0 {
		line = line.Then(": %s", strings.Join(notes, ", "))
	}
	return line
}

func reasonWords(code plan.ReasonCode) string {
	words := map[plan.ReasonCode]string{
		plan.ReasonNoWaitEstimate: "no estimate", plan.ReasonShortUptime: "preempted too soon",
		plan.ReasonCode(evidence.CauseNotEnrolled): "no estimate",
		plan.ReasonFlexStartZone:                   "not a GKE Flex-Start zone",
	}
	return cmp.Or(words[code], strings.ReplaceAll(string(code), "_", " "))
}

func (v *View) optionsSection() []doc.Block {
	if len(v.Plan.Options) == 0 {
		return nil
	}
	best := v.BestOptions(len(v.Plan.Options))
	blocks := []doc.Block{doc.Text(AboutOptions), v.Options(best)}
	if all := v.Plan.Options; len(all) > len(best) {
		blocks = append(blocks, doc.Fold{Summary: fmt.Sprintf("All %d options", len(all)), Blocks: func() []doc.Block { return []doc.Block{v.Options(all)} }})
	}
	return doc.Section("Options", blocks...)
}
