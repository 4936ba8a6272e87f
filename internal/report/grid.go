package report

import (
	"cmp"
	"maps"
	"slices"

	"example.com/obtain/catalog"
	"example.com/obtain/plan"
)

// A grid has a row for each region or zone, and a column for each provisioning path.
type grid struct {
	cells map[string]map[catalog.Path]Span
	// merit orders the places whose marks are the same.
	merit map[string]float64
	// first are the places of the recommendation.
	first []string
}

func newGrid(p *plan.Plan) grid {
	g := grid{cells: map[string]map[catalog.Path]Span{}, merit: map[string]float64{}}
	if r := p.Recommendation; r != nil {
		g.first = []string{r.Region, r.Zone}
	}
	return g
}

func (g grid) set(place string, path catalog.Path, cell Span, merit float64) {
	if g.cells[place] == nil {
		g.cells[place] = map[catalog.Path]Span{}
	}
	g.cells[place][path] = cell
	g.merit[place] += merit
}

func (g grid) cell(place string, path catalog.Path) Span {
	return cmp.Or(g.cells[place][path], VerdictMark(plan.NotOffered))
}

// places lists the rows, the best first.
func (g grid) places() []string {
	marks := map[string][]Style{}
	for place := range g.cells {
		for _, path := range plan.Provisioning {
			marks[place] = append(marks[place], g.cell(place, path).Style)
		}
		slices.Sort(marks[place])
	}
	return slices.SortedFunc(maps.Keys(g.cells), func(a, b string) int {
		return cmp.Or(
			cmp.Compare(slices.Index(g.first, b), slices.Index(g.first, a)),
			slices.Compare(marks[a], marks[b]), cmp.Compare(g.merit[b], g.merit[a]), cmp.Compare(a, b))
	})
}

// table leaves out a path that has nothing to show anywhere.
func (g grid) table(heading, plural string) []block {
	places := g.places()
	head, rows := []string{heading}, make([][]Line, len(places))
	for i, place := range places {
		rows[i] = []Line{words(place)}
	}
	for _, path := range plan.Provisioning {
		if !slices.ContainsFunc(places, func(place string) bool { return g.cell(place, path).Style != Absent }) {
			continue
		}
		head = append(head, path.Title())
		for i, place := range places {
			rows[i] = append(rows[i], Line{g.cell(place, path)})
		}
	}
	if len(head) == 1 {
		return nil
	}
	return foldedTable(head, rows, plural)
}
