package stock

import (
	"cmp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"example.com/obtain/internal/doc"
	"example.com/obtain/inventory"
)

// Summary is the lines with which Text begins.
func Summary(inv *inventory.Inventory) []string {
	lines := []string{"Covers: " + Coverage(inv) + "."}
	if inv.Blank() {
		return append(lines, "Nothing could be read.")
	}
	for _, fact := range (view{Inventory: inv}).summary() {
		lines = append(lines, fact.Label+": "+strings.Join(lo.Map(fact.Value, func(span doc.Span, _ int) string { return span.Text }), ""))
	}
	return lines
}

// Ranked is a copy for a reader who sees only the start of each list, so what matters most
// comes first: projects that were not read, the dearest unused reservations, and quota in
// use. It keeps the rows that have every word of match.
func Ranked(inv *inventory.Inventory, match string) *inventory.Inventory {
	words := strings.Fields(strings.ToLower(strings.ReplaceAll(match, ",", " ")))
	has := func(fields ...string) bool {
		row := strings.ToLower(strings.Join(fields, " "))
		return lo.EveryBy(words, func(word string) bool { return strings.Contains(row, word) })
	}
	held := func(r inventory.Reservation, _ int) bool {
		return has(r.Project, r.Name, r.Zone, r.MachineType, r.AcceleratorType)
	}
	ranked := *inv
	ranked.Projects = slices.SortedStableFunc(slices.Values(inv.Projects), func(a, b inventory.Project) int { return len(b.Unread) - len(a.Unread) })
	ranked.Reservations, ranked.Bookings = lo.Filter(inv.Reservations, held), lo.Filter(inv.Bookings, held)
	slices.SortStableFunc(ranked.Reservations, dearestFirst)
	// A narrowed inventory has no quota and no claims, which is not the same as none.
	if inv.Quotas != nil {
		ranked.Quotas = lo.Filter(inv.Quotas, func(q inventory.Quota, _ int) bool { return has(q.Project, q.Region, q.Metric, q.AcceleratorType) })
		slices.SortStableFunc(ranked.Quotas, func(a, b inventory.Quota) int {
			return cmp.Or(cmp.Compare(lo.FromPtr(b.Usage), lo.FromPtr(a.Usage)), cmp.Compare(lo.FromPtr(b.Limit), lo.FromPtr(a.Limit)))
		})
	}
	if inv.Claims != nil {
		ranked.Claims = lo.Filter(inv.Claims, func(c inventory.Claim, _ int) bool {
			return has(c.Project, c.Name, c.Team, c.Zone, c.Shape.MachineType, c.Shape.AcceleratorType)
		})
	}
	return &ranked
}
