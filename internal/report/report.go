// Package report words a plan for people: as Markdown, and as terminal text.
// Its exported sentences let other views of a plan say the same things.
package report

import (
	"fmt"
	"slices"
	"strings"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
)

func document(p *plan.Plan) []block {
	// After a no, the way forward matters more than the grounds.
	first, later := alternatives(p), []block(nil)
	if p.Viable() {
		first, later = later, first
	}
	return slices.Concat(
		answer(p), first, findings(p, "Findings", plan.Error, plan.Warning), request(p),
		windows(p), paths(p), capacity(p), quotas(p), reservations(p), costs(p), tiers(p), later,
		sets(p), findings(p, "Notes", plan.Info), section("Assumptions", unfolded(itemsOf(p.Assumptions))...), calls(p),
	)
}

func unfolded(items []item) []block {
	if len(items) == 0 {
		return nil
	}
	return []block{bullets(items...)}
}

// Request restates what was asked.
func Request(p *plan.Plan) []Fact {
	fs := facts{
		{"Hardware", words(Hardware(p.Shape))},
		{"Size", words(p.Shape.Arithmetic())},
		{"Project", words(p.Project)},
	}
	if len(p.Request.Locations) > 0 {
		fs = append(fs, Fact{"Locations", words(strings.Join(p.Request.Locations, ", "))})
	}
	if len(p.ExcludedZones) > 0 {
		fs = append(fs, Fact{"Left out", say("%s, reported stocked out", strings.Join(p.ExcludedZones, ", "))})
	}
	if p.DurationHours > 0 {
		duration := words(times.FormatDuration(p.Duration()))
		if p.Shape.Offers(catalog.FlexStart) {
			duration = duration.then(". Flex-Start nodes are deleted when it ends, so it must include start-up.")
		} else {
			duration = duration.then(", which must include start-up.")
		}
		fs = append(fs, Fact{"Duration", duration})
	}
	if earliest := p.Earliest(); earliest.After(p.CreatedAt) {
		fs = append(fs, Fact{"Not before", words(When(p, earliest))})
	}
	if p.Kind == plan.Job {
		fs = append(fs, Fact{"Deadline", words(When(p, p.Deadline))})
	}
	return fs
}

func request(p *plan.Plan) []block {
	fs := append(Request(p), Fact{"Planned", say("%s. Offsets in brackets count from then.", times.Format(p.CreatedAt))}, Fact{"Plan", words(p.ID)})
	if p.PreviousPlanID != "" {
		fs = append(fs, Fact{"Re-checks", words(p.PreviousPlanID)})
	}
	return section("Request", facts(fs))
}

func alternatives(p *plan.Plan) []block {
	var items []item
	given := map[string]bool{"": true}
	for _, a := range p.Alternatives {
		outcome := Span{verdictStyles[a.Verdict], fmt.Sprintf("%s would be %s:", a.Path.Title(), Verdict(a.Verdict))}
		it := item{line: Line{outcome}.then(" %s", a.Summary)}
		if a.Kind == plan.QuotaIncrease && a.Quota != nil {
			for _, q := range a.Quota.All() {
				if !given[q.Command] {
					given[q.Command] = true
					it.below = append(it.below, commands{q.Command})
				}
			}
		}
		if n := SetNumber(p, a.PairID); n > 0 {
			it.line = it.line.then(" See set %d.", n)
		}
		items = append(items, it)
	}
	return section("Alternatives", foldedList(items, "alternatives")...)
}

// findings lists those of some severities, in that order.
func findings(p *plan.Plan, title string, severities ...plan.Severity) []block {
	var items []item
	for _, severity := range severities {
		for _, f := range p.Findings {
			switch {
			case f.Severity != severity:
			case severity == plan.Error:
				items = append(items, item{line: Line{{No, "Error:"}}.then(" %s", f.Message)})
			case severity == plan.Warning:
				items = append(items, item{line: Line{{Doubtful, "Warning:"}}.then(" %s", f.Message)})
			default:
				items = append(items, item{line: words(f.Message)})
			}
		}
	}
	return section(title, foldedList(items, "findings")...)
}
