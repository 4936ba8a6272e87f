package stock

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/doc"
	"example.com/obtain/internal/times"
	"example.com/obtain/inventory"
)

// How many rows of a section are shown on a terminal without details, and on a page.
const inView, onPage = 20, 100

type view struct {
	*inventory.Inventory
	details bool
	rows    int
	// elsewhere says where the rows that are cut can be had.
	elsewhere string
}

// Report is an inventory in words, for a terminal or a page to lay out.
type Report struct {
	Title string
	// Summary is empty if nothing could be read.
	Summary  doc.Facts
	Sections []Section
}

// A Section has at least one block.
type Section struct {
	Title  string
	Blocks []doc.Block
}

// ForPage has more rows than a terminal's screen, and leaves the rest to the CSV.
func ForPage(inv *inventory.Inventory) Report {
	return view{Inventory: inv, rows: onPage, elsewhere: "in the CSV"}.report()
}

// Text writes an inventory for a terminal. Without details, a long section is cut short.
func Text(w io.Writer, inv *inventory.Inventory, details bool) error {
	r := view{inv, details, lo.Ternary(details, math.MaxInt32, inView), "with --details or -o csv"}.report()
	blocks := []doc.Block{doc.Heading{Level: 1, Title: r.Title}}
	if inv.Origin == evidence.Simulated {
		blocks = append(blocks, doc.Callout(doc.Strong.Span("SIMULATED.").Then(" %s", simulated)))
	}
	blocks = append(blocks, r.Summary)
	for _, s := range r.Sections {
		blocks = append(blocks, doc.Section(s.Title, s.Blocks...)...)
	}
	return doc.Print(w, blocks)
}

func (v view) report() Report {
	r := Report{Title: "Inventory" + lo.Ternary(v.Parent == "", "", " of "+v.Parent) + ": " + Coverage(v.Inventory)}
	if !v.Blank() {
		r.Summary = v.summary()
	}
	r.Sections = slices.DeleteFunc([]Section{
		{"Not read", v.unread()}, {"Reservations", v.reservations()}, {"Bookings", v.bookings()}, {"Claims", v.claims()},
		{lo.Ternary(v.details, "Quota", "Quota in use"), v.quotas()}, {"Most free quota", v.freeQuota()},
	}, func(s Section) bool { return len(s.Blocks) == 0 })
	return r
}

func (v view) summary() (facts doc.Facts) {
	all := sawAll(v.Projects, v.Unlisted)
	by := cmp.Or(v.EndingBy, v.ObservedAt.Add(Soon))
	within := times.FormatDuration(by.Sub(v.ObservedAt))
	if v.Narrows() {
		only := lo.Compact([]string{lo.Ternary(v.OnlyIdle, "may be idle", ""), lo.Ternary(v.EndingBy.IsZero(), "", "ends within "+within)})
		facts.AddText("Showing", "Only what "+strings.Join(only, " and ")+". The totals are of that alone.")
	}
	// A filter's own question is always answered. "None" to another would seem to speak of what it left out.
	unused := lo.Filter(v.Reservations, func(r inventory.Reservation, _ int) bool { return r.Unused > 0 })
	if !v.Narrows() || len(unused) > 0 {
		facts.AddText("Unused now", spend(unused, unusedCost, all))
	}
	if v.EndingBy.IsZero() || len(inventory.Filter{OnlyIdle: true}.Apply(v.Reservations)) > 0 {
		facts.AddText("Idle for "+idleAfter, idleSummary(v.Reservations, all))
	}
	ending := lo.Map(inventory.ByEnd(inventory.Filter{EndingBy: by}.Apply(slices.Concat(v.Reservations, v.Bookings))), func(r inventory.Reservation, _ int) string {
		return fmt.Sprintf("%s/%s (%s)", r.Project, r.Name, ends(r, v.ObservedAt))
	})
	switch {
	case v.OnlyIdle && !v.EndingBy.IsZero() && len(ending) == 0:
		facts.AddText("Found", none(all))
	case !v.OnlyIdle || len(ending) > 0:
		facts.AddText("Ends within "+within, cmp.Or(some(ending, 3), none(all)))
	}
	if v.Quotas != nil && len(v.Quotas) == 0 {
		facts.AddText("GPU and TPU quota", none(len(v.Unlisted) == 0 && !slices.ContainsFunc(v.Projects, func(p inventory.Project) bool { return lacks(p, inventory.PartQuota) })))
	}
	return facts
}

// cut returns the rows in view, and a line that counts the others.
func cut[Row any](v view, rows []Row) ([]Row, doc.Line) {
	first, rest := doc.Split(rows, v.rows)
	if rest == nil {
		return first, nil
	}
	return first, doc.Line{doc.Faint.Span(fmt.Sprintf("… %d more, %s", len(rest), v.elsewhere))}
}

// withRest is a section's blocks, of which there are none if its table is empty.
func withRest(table doc.Table, rest doc.Line, more ...doc.Block) []doc.Block {
	if len(table.Rows) == 0 {
		return nil
	}
	if rest != nil {
		return append([]doc.Block{table, rest}, more...)
	}
	return append([]doc.Block{table}, more...)
}

// reservations come by project, with the most unused spend first.
func (v view) reservations() []doc.Block {
	shown, rest := cut(v, slices.SortedStableFunc(slices.Values(v.Reservations), dearestFirst))
	table := doc.Table{Head: []string{"Name", "Zone", "Hardware", "In use", "Unused a day", "Idle", "Ends"}}
	var notes []doc.Line
	for _, own := range lo.PartitionBy(shown, func(r inventory.Reservation) string { return r.Project }) {
		table.Add(doc.Line{doc.Strong.Span(own[0].Project)}, nil, nil, nil, nil, nil, nil)
		for _, r := range own {
			idle := "unknown"
			if r.Idle != nil {
				idle = strconv.Itoa(*r.Idle)
			}
			table.AddText("  "+r.Name, r.Zone, hardware(r), fmt.Sprintf("%d/%d", r.InUse, r.Count), amount(r.UnusedCostPerDay), idle, ends(r, v.ObservedAt))
			if said := remarks(r); said != "" {
				notes = append(notes, doc.Textf("%s/%s: %s", r.Project, r.Name, said))
			}
		}
	}
	return withRest(table, rest, doc.Bullets("", notes...), doc.Line{doc.Faint.Span("Costs are list prices. Idle counts what has gone unused for the whole of the last " + idleAfter + ".")})
}

func dearestFirst(a, b inventory.Reservation) int {
	return cmp.Or(cmp.Compare(b.UnusedCostPerDay.Total, a.UnusedCostPerDay.Total), cmp.Compare(b.Unused, a.Unused))
}

// remarks are what a reader should know before acting on a reservation's row.
func remarks(r inventory.Reservation) string {
	said := []string{r.Note, r.UnusedCostPerDay.Unknown, r.IdleUnknown}
	if lost := r.Count - r.InUse - r.Unused; lost > 0 && r.StartTime.IsZero() {
		said = append(said, fmt.Sprintf("Google cannot deliver %s of it.", catalog.Count(lost, r.Unit)))
	}
	if r.Claimed > 0 {
		said = append(said, fmt.Sprintf("Open claims will take up to %s that nothing uses yet.", catalog.Count(r.Claimed, r.Unit)))
	}
	if r.Committed && r.Unused > 0 {
		said = append(said, "It is tied to a commitment, whose discount the cost leaves out, and which is owed in any case.")
	}
	return strings.Join(lo.Compact(said), " ")
}

func (v view) bookings() []doc.Block {
	shown, rest := cut(v, slices.SortedStableFunc(slices.Values(v.Bookings), func(a, b inventory.Reservation) int { return a.StartTime.Compare(b.StartTime) }))
	table := doc.Table{Head: []string{"Name", "Zone", "Hardware", "Starts", "Ends", "Status"}}
	for _, own := range lo.PartitionBy(shown, func(r inventory.Reservation) string { return r.Project }) {
		table.Add(doc.Line{doc.Strong.Span(own[0].Project)}, nil, nil, nil, nil, nil)
		for _, r := range own {
			status := strings.ToLower(strings.ReplaceAll(r.Status, "_", " "))
			table.AddText("  "+r.Name, r.Zone, fmt.Sprintf("%d %s", r.Count, hardware(r)), in(r.StartTime, v.ObservedAt), ends(r, v.ObservedAt), status)
		}
	}
	return withRest(table, rest)
}

func (v view) claims() []doc.Block {
	shown, rest := cut(v, v.Claims)
	table := doc.Table{Head: []string{"Name", "Zone", "Hardware", "Path", "State", "Ends", "Team"}}
	for _, own := range lo.PartitionBy(shown, func(c inventory.Claim) string { return c.Project }) {
		table.Add(doc.Line{doc.Strong.Span(own[0].Project)}, nil, nil, nil, nil, nil, nil)
		for _, c := range own {
			table.AddText("  "+c.Name, c.Zone, c.Shape.Title(), c.Path.Title(), string(c.State), in(c.EndTime, v.ObservedAt), c.Team)
		}
	}
	return withRest(table, rest)
}
