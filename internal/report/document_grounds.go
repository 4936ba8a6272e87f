package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/doc"
	"example.com/obtain/plan"
)

func (v *View) windowsSection() []doc.Block {
	c := v.Calendar
	if c == nil {
		return nil
	}
	recommended := doc.Text("none (").With(c.Mark.Span).Then("). %s", c.Why)
	var runnersUp []doc.Item
	for _, w := range v.Plan.Windows {
		line := doc.Textf("%s starting ", w.Zone).With(v.when(w.StartTime)).Then("; book by ").With(moment(w.BookBy))
		if c.Best != nil && w.Rank == c.Best.Rank {
			recommended = line.Then(" — %s", c.Why)
		} else {
			runnersUp = append(runnersUp, doc.Item{Line: line})
		}
	}
	blocks := []doc.Block{doc.List{Items: []doc.Item{
		{Line: doc.Strong.Span("Recommended").Then(": ").With(recommended...)},
		sublist("Runners-up", runnersUp, "windows"),
		sublist("No window", v.windowlessItems(), "statuses"),
		{Line: doc.Text("The job must start by ").With(v.when(v.Plan.MustStartBy)).Then(" to finish inside the horizon.")},
	}}}
	if c.Best != nil {
		blocks = append(blocks, doc.Bullets("Before you book:", c.Terms...))
	}
	return doc.Section("Future windows", blocks...)
}

func sublist(label string, items []doc.Item, plural string) doc.Item {
	start := doc.Strong.Span(label)
	switch len(items) {
	case 0:
		return doc.Item{Line: start.Then(": none")}
	case 1:
		return doc.Item{Line: start.Then(": ").With(items[0].Line...)}
	}
	return doc.Item{Line: start.Then(":"), Below: doc.FoldedList(items, plural)}
}

// mostZonesNamed is how many zones are spelled out when all have one status.
const mostZonesNamed = 12

// windowlessItems gives each zone a line, or where there are many, each status.
func (v *View) windowlessItems() (items []doc.Item) {
	without := len(v.Plan.ZoneStatuses)
	for _, w := range v.Calendar.Windowless {
		subjects := []string{strings.Join(w.Zones, ", ")}
		if without <= 2 {
			subjects = w.Zones
		} else if n := len(w.Zones); n > mostZonesNamed && n == without+len(v.Plan.Windows) {
			subjects = []string{fmt.Sprintf("all %d allowed zones", n)}
		}
		for _, subject := range subjects {
			line := doc.Textf("%s: ", subject).With(w.Mark.Style.Span(string(w.Status)))
			if w.Detail != "" {
				line = line.Then(". %s", w.Detail)
			}
			items = append(items, doc.Item{Line: line})
		}
	}
	return items
}

func (v *View) pathLine(p Path) doc.Line {
	line := doc.Strong.Span(p.Path.Title()).Then(" — ").With(p.Mark.Span).Then(". %s", p.Explain())
	if p.Age != "" {
		line = line.Then(" (Evidence %s.)", p.Age)
	}
	if regions := v.Plan.Paths.OnDemand.Regions; p.Path == catalog.OnDemand && p.Verdict != plan.NotOffered && len(regions) > 0 {
		line = line.Then(" %s", heldIn(v.Plan, regions[0].Region))
	}
	return line.With(doc.Faint.Span(" " + p.TradeOff))
}

func (v *View) pathsSection() []doc.Block {
	var lines []doc.Line
	for _, name := range plan.Provisioning {
		lines = append(lines, v.pathLine(v.path(name)))
	}
	blocks := []doc.Block{doc.Bullets("", lines...)}
	if len(v.Grid.Regions) > 1 {
		blocks = append(blocks, v.placesTable("Region", "regions", v.Grid.Regions)...)
	}
	return doc.Section("Provisioning paths", blocks...)
}

func (v *View) capacitySection() []doc.Block {
	var zones []*Place
	for _, r := range v.Grid.Regions {
		zones = append(zones, r.Zones...)
	}
	blocks := v.placesTable("Zone", "zones", zones)
	if len(blocks) > 0 {
		about := doc.Text(v.Grid.About)
		if v.Grid.scored {
			about = about.Then(" %s", AboutScores)
		}
		blocks = append([]doc.Block{about}, blocks...)
	}
	var spreads []doc.Item
	for _, s := range v.Grid.Spreads {
		spreads = append(spreads, doc.Item{Line: doc.Text(s.Text)})
	}
	blocks = append(blocks, doc.FoldedList(spreads, "placements")...)
	history := doc.Table{Head: []string{"Region", "Preemption rate", "Price of a node-hour"}}
	for _, h := range v.Histories {
		history.Add(doc.Text(h.Region), h.Rate, h.PriceRange)
	}
	if len(history.Rows) > 0 {
		blocks = append(blocks, doc.Text("Spot history. "+AboutPreemption))
	}
	return doc.Section("Live capacity", append(blocks, doc.FoldedTable(history, "regions")...)...)
}

// placesTable shows places against the provisioning paths. It leaves out a path
// that has nothing to show anywhere.
func (v *View) placesTable(heading, plural string, places []*Place) []doc.Block {
	table := doc.Table{Head: []string{heading}}
	var columns []catalog.Path
	for _, path := range plan.Provisioning {
		if slices.ContainsFunc(places, func(p *Place) bool { return p.Mark(path).Style != doc.Absent }) {
			columns, table.Head = append(columns, path), append(table.Head, path.Title())
		}
	}
	if len(columns) == 0 {
		return nil
	}
	for _, place := range v.bestFirst(places) {
		row := []doc.Line{doc.Text(place.Name)}
		for _, path := range columns {
			row = append(row, doc.Line{place.Mark(path).Span})
		}
		table.Add(row...)
	}
	return doc.FoldedTable(table, plural)
}

// bestFirst ranks the places that a provisioning path has: the recommendation's,
// then by their best marks, then by their scores.
func (v *View) bestFirst(places []*Place) []*Place {
	r := cmp.Or(v.Plan.Recommendation, &plan.Recommendation{})
	recommended := []string{r.Region, r.Zone}
	marks := map[*Place][]doc.Style{}
	for _, place := range places {
		if _, calendar := place.Marks[catalog.Calendar]; calendar && len(place.Marks) == 1 {
			continue
		}
		for _, path := range plan.Provisioning {
			marks[place] = append(marks[place], place.Mark(path).Style)
		}
		slices.Sort(marks[place])
	}
	return slices.SortedFunc(maps.Keys(marks), func(a, b *Place) int {
		return cmp.Or(
			slices.Index(recommended, b.Name)-slices.Index(recommended, a.Name),
			slices.Compare(marks[a], marks[b]), cmp.Compare(b.score, a.score), cmp.Compare(a.Name, b.Name))
	})
}

func (v *View) quotaSection() []doc.Block {
	table := doc.Table{Head: []string{"Where", "Status", "Needed", "Unused", "Quota"}}
	for _, r := range v.Quotas {
		table.Add(doc.Text(r.Where), doc.Line{r.Mark.Span}, doc.Textf("%d", r.Quota.Needed), doc.Text(r.Unused()), doc.Textf("%s (%s)", r.Metric(), r.Paths()))
	}
	return doc.Section("Quota", slices.Concat(
		[]doc.Block{doc.Text(AboutQuota)}, doc.FoldedTable(table, "quotas"), doc.FoldedList(stepItems(v.QuotaSteps), "notes on quota"))...)
}

func (v *View) reservationsSection() []doc.Block {
	path := v.path(catalog.Reservation)
	summary := doc.Text(path.Explain())
	if path.Verdict == plan.Viable || path.Verdict == plan.Unknown {
		summary = v.pathLine(path)
	}
	var items []doc.Item
	for _, r := range v.Reservations {
		items = append(items, doc.Item{Line: r.Mark.Then(": ").With(r.Line...)})
	}
	return doc.Section("Reservations", append([]doc.Block{summary}, doc.FoldedList(items, "reservations")...)...)
}

func (v *View) costSection() []doc.Block {
	if len(v.Costs) == 0 {
		return nil
	}
	table := doc.Table{Head: []string{"Path", "Region", "Verdict", "Cost"}}
	var unknown groups[string]
	for _, r := range v.Costs {
		price := doc.Text(Cost(r.Cost))
		if !r.Cost.Known() {
			price = doc.Line{VerdictMark(plan.Unknown)}
			unknown.add(r.Cost.Unknown, r.Path.Title())
		} else if r.Cost.BilledHours > 0 {
			price = price.With(doc.Faint.Span(" at " + r.Cost.Hourly.String() + " an hour"))
		}
		table.Add(doc.Text(r.Path.Title()), doc.Text(r.Region), doc.Line{r.Mark.Span}, price)
	}
	var notes []doc.Line
	for _, g := range unknown {
		notes = append(notes, doc.Textf("%s: %s", g.joined(), g.key))
	}
	return doc.Section("Cost", doc.Text(AboutCost), table, doc.Bullets("", notes...))
}

func (v *View) tiersSection() []doc.Block {
	if len(v.Plan.Tiers) == 0 {
		return nil
	}
	list := doc.List{Numbered: true}
	for _, t := range v.Plan.Tiers {
		list.Items = append(list.Items, doc.Item{
			Line:  doc.Strong.Span(t.Path.Title()).Then(": %s as %s. %s", t.Shape.Title(), Hardware(t.Shape), t.Note),
			Below: []doc.Block{doc.Facts{{Label: "Quota", Value: QuotaLine(t.Quota)}}},
		})
	}
	return doc.Section("Fallback tiers", doc.Text(AboutTiers), list)
}
