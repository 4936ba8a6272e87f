package web

import (
	"cmp"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"example.com/obtain/internal/report"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
	"example.com/obtain/watch"
)

func compareURL(before, after string) string {
	return "/compare?" + url.Values{"plan": {before, after}}.Encode()
}

// sameQuestion reports whether a difference in the answers is a change in the
// cloud. A window in a zone that the later plan did not ask about is not lost.
func sameQuestion(before, after *plan.Plan) bool {
	question := func(p *plan.Plan) []any {
		return []any{
			p.Origin, p.Project, p.Shape, p.Kind, p.DurationHours, p.Request.NotBefore, p.Request.Interruptible,
			slices.Sorted(slices.Values(p.Request.AllowedPaths)), slices.Sorted(slices.Values(p.Request.Locations)),
			cmp.Or(p.Request.Within, times.Format(p.Deadline)),
		}
	}
	return after.PreviousPlanID == before.ID || reflect.DeepEqual(question(before), question(after))
}

// comparedRow is one thing as each of two plans has it.
type comparedRow struct {
	label string
	sides [2]report.Line
}

func (r comparedRow) differs() bool {
	words := func(l report.Line) (found []piece) {
		for _, s := range l {
			found = append(found, pieces(s.Text)...)
		}
		return found
	}
	return !slices.Equal(words(r.sides[0]), words(r.sides[1]))
}

func sideBySide(plans ...*plan.Plan) (rows []comparedRow) {
	verdicts := func(p *plan.Plan) (list []report.Fact) {
		for _, j := range judgedPaths(p) {
			list = append(list, report.Fact{Label: j.path.Title(), Value: report.Line{j.mark()}})
		}
		return list
	}
	for _, factsOf := range []func(*plan.Plan) []report.Fact{outcome, verdicts, report.Request} {
		for side, p := range plans {
			for _, f := range factsOf(p) {
				i := slices.IndexFunc(rows, func(r comparedRow) bool { return r.label == f.Label })
				if i < 0 {
					i, rows = len(rows), append(rows, comparedRow{label: f.Label})
				}
				rows[i].sides[side] = f.Value
			}
		}
	}
	return rows
}

func outcome(p *plan.Plan) []report.Fact {
	headline := report.Span{Style: report.VerdictMark(report.Overall(p)).Style, Text: report.Headline(p)}
	list := []report.Fact{{Label: "Answer", Value: report.Line{headline}}}
	if p.Recommendation != nil {
		list = append(list, report.Answer(p)...)
	}
	return list
}

func changeMark(kind watch.ChangeKind) report.Span {
	styles := map[watch.ChangeKind]report.Style{
		watch.WindowFound: report.Yes, watch.WindowLost: report.No, watch.StartPassed: report.No, watch.CouldNotCheck: report.Unsure,
	}
	return report.Span{Style: cmp.Or(styles[kind], report.Doubtful), Text: strings.ReplaceAll(string(kind), "_", " ")}
}
