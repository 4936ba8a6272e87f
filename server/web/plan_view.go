package web

import (
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/manifest"
	"example.com/obtain/internal/report"
	"example.com/obtain/plan"
)

// planView is a plan with what its page needs besides.
type planView struct {
	*plan.Plan
	// newer is the latest plan that re-checks this one, if any.
	newer []plan.Summary
	// places gives each record's index in Evidence, by its id.
	places map[string]int
}

func newPlanView(p *plan.Plan) *planView {
	view := &planView{Plan: p, places: map[string]int{}}
	for i, c := range p.Evidence {
		view.places[c.ID] = i
	}
	return view
}

func planURL(id string) string { return "/plans/" + url.PathEscape(id) }

func recordURL(id string) string { return "/evidence/" + url.PathEscape(id) }

func (p *planView) fileURL(s plan.Set, file manifest.File) string {
	return planURL(p.ID) + "/sets/" + url.PathEscape(s.PairID) + "/" + url.PathEscape(file.Name)
}

// grounds is the address of some records: the record if there is one, or else
// the plan's list, narrowed to them.
func (p *planView) grounds(ids []string) string {
	if len(ids) == 1 {
		return recordURL(ids[0])
	}
	var indexes []string
	for _, id := range ids {
		indexes = append(indexes, strconv.Itoa(p.places[id]))
	}
	if len(indexes) == 0 {
		return planURL(p.ID) + "/evidence"
	}
	return planURL(p.ID) + "/evidence?only=" + strings.Join(indexes, ",")
}

// only narrows some records to those of certain types, if it has any.
func (p *planView) only(ids []string, types ...evidence.Type) []string {
	kept := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !slices.Contains(types, p.Evidence[p.places[id]].Type) })
	if len(kept) == 0 {
		return ids
	}
	return kept
}

func (p *planView) answerGrounds() string {
	if p.Recommendation == nil {
		return p.grounds(nil)
	}
	return p.grounds(p.Recommendation.Evidence)
}

// lapsed reports whether it is too late to act on the answer.
func (p *planView) lapsed(ctx context.Context) bool {
	return isPast(ctx, p.MustStartBy) || p.Viable() && isPast(ctx, p.Recommendation.ActBy)
}

// cost is the recommendation's, where it is known.
func (p *planView) cost() *plan.Cost {
	if r := p.Recommendation; r != nil && r.Cost.Known() {
		return r.Cost
	}
	return nil
}

// remarks are the facts of the answer that are not set as figures.
func (p *planView) remarks() []report.Fact {
	dates := report.Dates(p.Plan)
	return slices.DeleteFunc(report.Answer(p.Plan), func(f report.Fact) bool {
		return f.Label == "Cost" && p.cost() != nil || slices.ContainsFunc(dates, func(d report.Date) bool { return d.Label == f.Label })
	})
}

// judgedPath is one of the five paths with its verdict.
type judgedPath struct {
	path catalog.Path
	plan.Judgement
}

func judgedPaths(p *plan.Plan) (paths []judgedPath) {
	for _, path := range catalog.Paths {
		switch {
		case path == catalog.Reservation:
			paths = append(paths, judgedPath{path, p.Reservation})
		case path != catalog.Calendar:
			paths = append(paths, judgedPath{path, p.Paths.Of(path).Judgement})
		case p.Calendar != nil:
			paths = append(paths, judgedPath{path, p.Calendar.Judgement})
		}
	}
	return paths
}

// mark shows no alarm for having no reservation, as most projects do not.
func (j judgedPath) mark() report.Span {
	if j.path == catalog.Reservation && j.Verdict == plan.Blocked {
		return report.Span{Style: report.Absent, Text: "none fits"}
	}
	return report.VerdictMark(j.Verdict)
}

func (p *planView) pathTitled(title string) (judgedPath, bool) {
	for _, j := range judgedPaths(p.Plan) {
		if j.path.Title() == title {
			return j, true
		}
	}
	return judgedPath{}, false
}

func (p *planView) findings(severities ...plan.Severity) (found []plan.Finding) {
	for _, severity := range severities {
		for _, f := range p.Findings {
			if f.Severity == severity {
				found = append(found, f)
			}
		}
	}
	return found
}

// severityMark serves plans and lint, which name their severities alike.
func severityMark[S ~string](severity S) report.Span {
	styles := map[plan.Severity]report.Style{plan.Error: report.No, plan.Warning: report.Doubtful, plan.Info: report.Absent}
	return report.Span{Style: styles[plan.Severity(severity)], Text: string(severity)}
}

func (p *planView) histories() []plan.Region {
	return slices.DeleteFunc(slices.Clone(p.Paths.Spot.Regions), func(r plan.Region) bool { return r.History == nil })
}

func (p *planView) recommends(s plan.Set) bool {
	return p.Recommendation != nil && p.Recommendation.PairID == s.PairID
}

func (p *planView) setAnchor(pairID string) string {
	return "set-" + strconv.Itoa(report.SetNumber(p.Plan, pairID))
}

func failedCount(citations []plan.Citation) (n int) {
	for _, c := range citations {
		if c.Status == evidence.Failed {
			n++
		}
	}
	return n
}

// A part is one section of the page.
type part struct {
	id, title, about string
	present          bool
	content          templ.Component
}

func (p *planView) parts() []part {
	alternatives := part{"alternatives", "Alternatives", "Changed requests, each with the verdict that it would get.", len(p.Alternatives) > 0, p.alternatives()}
	findings := p.findings(plan.Error, plan.Warning)
	regions, costs, histories := p.regions(), report.Costs(p.Plan), p.histories()
	aboutWindows, aboutSets := "", report.NothingApplied
	if len(p.Windows) > 0 {
		aboutWindows = p.Windows[0].Zone + " ranks first: " + report.WhyFirst(p.Plan)
	}
	if len(p.Sets) > 1 {
		aboutSets += " " + report.SetsAreRivals
	}
	parts := []part{
		{"findings", "Findings", "", len(findings) > 0, p.findingList(findings)},
		{"windows", "Future windows", aboutWindows, p.Calendar != nil, p.windows()},
		{"paths", "Provisioning paths", "Each verdict weighs quota and capacity, and leads to its evidence.", true, p.paths()},
		{"capacity", "Live capacity", report.AboutSignals(p.Plan) + " " + report.AboutScores, len(regions) > 0, p.grid(regions)},
		{"quota", "Quota", report.AboutQuota, len(regions) > 0, p.quotas()},
		{"reservations", "Reservations", "", len(p.Reservations) > 0, p.reservations()},
		{"cost", "Cost", report.AboutCost, len(costs) > 0, p.costs(costs)},
		{"history", "Spot history", report.AboutPreemption, len(histories) > 0, p.history(histories)},
		{"tiers", "Fallback tiers", report.AboutTiers, len(p.Tiers) > 0, p.tiers()},
	}
	// After a no, the way forward matters more than the grounds.
	if p.Viable() {
		parts = append(parts, alternatives)
	} else {
		parts = slices.Insert(parts, 0, alternatives)
	}
	parts = append(parts,
		part{"sets", "Manifest sets", aboutSets, len(p.Sets) > 0, p.sets()},
		part{"request", "Request", "", true, p.request()},
		part{"evidence", "Evidence", "", true, p.evidence()})
	return slices.DeleteFunc(parts, func(s part) bool { return !s.present })
}
