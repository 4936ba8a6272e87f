package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
)

// mostZonesNamed is how many zones are spelled out when all have one status.
const mostZonesNamed = 12

func windows(p *plan.Plan) []block {
	if p.Calendar == nil {
		return nil
	}
	judgement := p.Calendar.Judgement
	if judgement.Verdict == plan.Unknown || len(p.Windows) > 0 {
		// The other reasons follow, zone by zone.
		judgement.Reasons = judgement.Reasons[:min(len(judgement.Reasons), 1)]
	}
	recommended := Line{{Plain, "none ("}, VerdictMark(judgement.Verdict)}.then("). %s", reasons(judgement))
	bookable := len(p.Windows) > 0 && judgement.Verdict == plan.Viable
	var runnersUp []item
	for _, w := range p.Windows {
		switch {
		case !bookable || w.Rank != bestWindow(p).Rank:
			runnersUp = append(runnersUp, item{line: words(window(p, w))})
		case w.Rank == 1:
			recommended = say("%s — %s", window(p, w), WhyFirst(p))
		default:
			recommended = say("%s — the earliest with the CPU quota that a booking needs.", window(p, w))
		}
	}
	blocks := []block{bullets(
		item{line: append(Line{{Strong, "Recommended"}, {Plain, ": "}}, recommended...)},
		sublist("Runners-up", runnersUp, "windows"),
		sublist("No window", noWindow(p), "statuses"),
		item{line: say("The job must start by %s to finish inside the horizon.", When(p, p.MustStartBy))},
	)}
	if bookable {
		blocks = append(blocks, captioned{"Before you book:", bullets(itemsOf(BookingTerms(p))...)})
	}
	return section("Future windows", blocks...)
}

func sublist(label string, items []item, plural string) item {
	switch start := (Line{{Strong, label}}); len(items) {
	case 0:
		return item{line: start.then(": none")}
	case 1:
		return item{line: append(start.then(": "), items[0].line...)}
	default:
		return item{start.then(":"), foldedList(items, plural)}
	}
}

func window(p *plan.Plan, w plan.Window) string {
	return fmt.Sprintf("%s starting %s; book by %s", w.Zone, When(p, w.StartTime), times.Format(w.BookBy))
}

func bestWindow(p *plan.Plan) plan.Window { return plan.BestWindow(p.Shape, p.Windows) }

// WhyFirst says why the rank-one window, which the plan must have, leads.
func WhyFirst(p *plan.Plan) string { return plan.WhyFirst(p.Windows) }

// noWindow gives each zone a line, or where there are many, each status.
func noWindow(p *plan.Plan) []item {
	type story struct {
		status       plan.ZoneStatus
		detail, zone string
	}
	var stories groups[story]
	for _, zone := range slices.Sorted(maps.Keys(p.ZoneStatuses)) {
		s := story{p.ZoneStatuses[zone], p.ZoneDetails[zone], zone}
		if len(p.ZoneStatuses) > 2 {
			s.zone = ""
		}
		stories.add(s, zone)
	}
	var items []item
	for _, s := range stories.keys {
		zones := stories.joined(s)
		if n := len(stories.names[s]); n > mostZonesNamed && n == len(p.ZoneStatuses)+len(p.Windows) {
			zones = fmt.Sprintf("all %d allowed zones", n)
		}
		l := append(say("%s: ", zones), Span{statusStyle(s.status), string(s.status)})
		if s.detail != "" {
			l = l.then(". %s", s.detail)
		}
		items = append(items, item{line: l})
	}
	return items
}

func statusStyle(status plan.ZoneStatus) Style {
	switch status {
	case plan.NoCapacity, plan.ConditionsNotMet, plan.TooSoonToBook:
		return No
	case plan.NotSupported, plan.NotAsked, plan.NoSignal:
		return Absent
	default:
		return Unsure
	}
}

// BookingTerms are what to know before booking the best window, which the
// plan must have. Google's general terms are in the booking set's notes.
func BookingTerms(p *plan.Plan) []string {
	w := bestWindow(p)
	billed := fmt.Sprintf("The window is paid for in full, until %s: %s billed against %s used.",
		times.Format(w.EndTime), hours(w.EndTime.Sub(w.StartTime).Hours()), hours(w.DurationHours))
	terms := []string{"Nothing is held until it is booked.", billed}
	if r := p.Recommendation; p.Viable() && r.Path == catalog.Reservation {
		terms = slices.Insert(terms, 0, fmt.Sprintf("You need not book: the reservation in %s already covers the job.", r.Zone))
	}
	if w.StartTime.Sub(p.CreatedAt) < 4*times.Day {
		terms = append(terms, "It starts within 4 days, so once booked it cannot be cancelled.")
	}
	if w.Quota.Status == plan.Short && p.Shape.AcceleratorType != "" {
		terms = append(terms, fmt.Sprintf("A booking needs no GPU or TPU quota, so it stands although quota in %s is %s.", w.Region, Quota(w.Quota)))
	}
	if cheaper := cheaperPaths(p, w.Cost); len(cheaper) > 0 {
		terms = append(terms, fmt.Sprintf("Cheaper than its %s, and viable too: %s.", w.Cost.Total, strings.Join(cheaper, "; ")))
	}
	return terms
}

// cheaperPaths names, for each path, the cheapest viable region that beats a cost.
func cheaperPaths(p *plan.Plan, than *plan.Cost) []string {
	if !than.Known() {
		return nil
	}
	var cheaper []string
	for _, path := range plan.Provisioning {
		least, text := than.Total, ""
		for _, r := range p.Paths.Of(path).Regions {
			if r.Verdict == plan.Viable && r.Cost.Known() && r.Cost.Total < least {
				least, text = r.Cost.Total, fmt.Sprintf("%s in %s at %s", path.Title(), r.Region, r.Cost.Total)
			}
		}
		if text != "" && path == catalog.Spot {
			text += ", if the job survives preemption"
		}
		if text != "" {
			cheaper = append(cheaper, text)
		}
	}
	return cheaper
}
