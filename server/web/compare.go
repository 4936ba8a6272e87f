package web

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/internal/app"
	"example.com/obtain/internal/doc"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/report"
	"example.com/obtain/plan"
	"example.com/obtain/watch"
)

func recheck(v *visit) error {
	before := v.r.PathValue("id")
	after, err := v.App.Recheck(v.ctx, v.caller, app.Followup{PlanID: before})
	return v.redirect(compareURL(before, after.ID), err)
}

func compare(v *visit) error {
	ids := v.r.URL.Query()["plan"]
	if len(ids) != 2 {
		return input.Bad("", "a comparison takes two plans, not %d; go back and tick two", len(ids))
	}
	var plans []*report.View
	for _, id := range ids {
		p, err := v.App.Plan(v.ctx, v.caller, id)
		if err != nil {
			return err
		}
		plans = append(plans, report.New(p))
	}
	slices.SortFunc(plans, func(a, b *report.View) int {
		return cmp.Or(a.Plan.CreatedAt.Compare(b.Plan.CreatedAt), cmp.Compare(a.Plan.ID, b.Plan.ID))
	})
	return v.show(comparePage(plans[0], plans[1]))
}

func compareURL(before, after string) string {
	return "/compare?" + url.Values{"plan": {before, after}}.Encode()
}

// differences splits what changed from what differs for a cause of the plans' own.
func differences(before, after *plan.Plan) (changes, others []watch.Change) {
	return lo.FilterReject(watch.Compare(before, after), func(c watch.Change, _ int) bool { return c.Cause == "" && c.Kind != watch.CouldNotCheck })
}

// comparedRow is one thing as each of two plans has it.
type comparedRow struct {
	label string
	sides [2]doc.Line
}

// differs compares times as the minutes that the page shows, since their text counts from each plan's own.
func (r comparedRow) differs() bool {
	return !slices.EqualFunc(r.sides[0], r.sides[1], func(a, b doc.Span) bool {
		return a.Time.Truncate(time.Minute).Equal(b.Time.Truncate(time.Minute)) && (a.Text == b.Text || !a.Time.IsZero())
	})
}

func sideBySide(plans ...*report.View) (rows []comparedRow) {
	request := func(p *report.View) doc.Facts { return p.Request }
	for _, factsOf := range []func(*report.View) doc.Facts{outcome, verdicts, request} {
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

func outcome(p *report.View) (facts doc.Facts) {
	facts.Add("Answer", doc.Line{report.VerdictStyle(p.Answer.Verdict).Span(p.Answer.Headline)})
	if p.Plan.Recommendation != nil {
		facts = append(facts, p.AnswerFacts()...)
	}
	return facts
}

func verdicts(p *report.View) (facts doc.Facts) {
	for _, path := range p.Paths {
		facts.Add(path.Path.Title(), doc.Line{path.Mark.Span})
	}
	return facts
}

var causeTitles = map[watch.Cause]string{
	watch.LeftOut: "zone left out", watch.Stockout: "stockout", watch.NotSearched: "other search",
	watch.Claims: "claims", watch.NotChecked: "failed before", watch.Planner: "other planner",
}

func changeMark(c watch.Change) doc.Span {
	if c.Cause != "" {
		return doc.Absent.Span(causeTitles[c.Cause])
	}
	styles := map[watch.ChangeKind]doc.Style{
		watch.WindowFound: doc.Yes, watch.WindowLost: doc.No, watch.StartPassed: doc.No, watch.CouldNotCheck: doc.Unsure,
	}
	return cmp.Or(styles[c.Kind], doc.Doubtful).Span(strings.ReplaceAll(string(c.Kind), "_", " "))
}
