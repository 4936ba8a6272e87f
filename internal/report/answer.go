package report

import (
	"slices"
	"strings"
	"time"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/plan"
)

// answer is the top of a report: all that a reader in a hurry needs.
func answer(p *plan.Plan) []block {
	blocks := []block{heading{1, Title(p)}}
	if p.Origin == evidence.Simulated {
		blocks = append(blocks, callout{{Strong, "SIMULATED."}, {Plain, " " + Simulated}})
	}
	return append(blocks, headline(p), facts(Answer(p)))
}

// Answer is what stands under the headline.
func Answer(p *plan.Plan) []Fact {
	var details facts
	if p.Recommendation != nil {
		details = recommendation(p)
	} else {
		details = obstacles(p)
	}
	if i := slices.IndexFunc(p.Alternatives, func(a plan.Alternative) bool { return a.Verdict == plan.Viable }); i >= 0 && !p.Viable() {
		details = append(details, Fact{"Instead", words(p.Alternatives[i].Summary)})
	}
	return details
}

func headline(p *plan.Plan) Line {
	return Line{{verdictStyles[Overall(p)], ""}, {Strong, Headline(p)}}
}

const onlyInterruptible = ", but recommended only for a job that is marked interruptible."

func books(p *plan.Plan) bool { return p.Recommendation.Path == catalog.Calendar && len(p.Windows) > 0 }

// Date is a moment that the answer names. Tail ends its sentence.
type Date struct {
	Label string
	Time  time.Time
	Tail  string
}

// Dates are those of Answer's facts that are times.
func Dates(p *plan.Plan) []Date {
	r := p.Recommendation
	if r == nil {
		return nil
	}
	var dates []Date
	add := func(present bool, d Date) {
		if present && !d.Time.IsZero() {
			dates = append(dates, d)
		}
	}
	add(books(p), Date{"Book by", r.ActBy, ". Nothing is held until it is booked."})
	// Without a start to count on, no last moment to apply is safe to name.
	add(!books(p) && p.Viable(), Date{"Apply by", r.ActBy, ", at the latest"})
	add(!p.Viable(), Date{"Must start by", p.MustStartBy, ""})
	add(r.Path == catalog.FlexStart, Date{"Starts", r.StartTime, ", by Google's estimate"})
	add(unverified(p), Date{"Starts", r.StartTime, ", if there is capacity"})
	add(r.Path != catalog.FlexStart && !unverified(p), Date{"Starts", r.StartTime, ""})
	return dates
}

func recommendation(p *plan.Plan) facts {
	r := p.Recommendation
	var fs facts
	add := func(label string, present bool, text string) {
		if present {
			fs = append(fs, Fact{label, words(text)})
		}
	}
	booking := books(p)
	add("Why", !booking, why(p))
	if !p.Viable() {
		fs = append(fs, unchecked(p)...)
	}
	for _, d := range Dates(p) {
		add(d.Label, true, When(p, d.Time)+d.Tail)
	}
	add("Cost", r.Cost != nil, Cost(r.Cost))
	if booking {
		cheaper := cheaperPaths(p, r.Cost)
		add("Cheaper", len(cheaper) > 0, strings.Join(cheaper, "; "))
	}
	add("Spot", !p.Viable() && p.Paths.Spot.Verdict == plan.Viable, "viable"+onlyInterruptible)
	age := Age(p, r.Evidence...)
	add("Evidence", age != "", age)
	return fs
}

// why is the recommendation's reason, less what the headline has just said.
func why(p *plan.Plan) string {
	if p.Viable() && unverified(p) {
		return strings.Replace(p.Recommendation.Reason, ", so capacity is unverified.", ".", 1)
	}
	return p.Recommendation.Reason
}

// unchecked gives the paths that may serve, but have no zone to point to.
func unchecked(p *plan.Plan) facts {
	var fs facts
	if p.Reservation.Verdict == plan.Unknown && p.Recommendation.Path != catalog.Reservation {
		fs = append(fs, obstacle(catalog.Reservation, p.Reservation))
	}
	if p.Calendar != nil && p.Calendar.Verdict == plan.Unknown && p.Recommendation.Path != catalog.Calendar {
		fs = append(fs, obstacle(catalog.Calendar, p.Calendar.Judgement))
	}
	return fs
}

// obstacles gives each path's deciding reason, when none can be recommended.
func obstacles(p *plan.Plan) facts {
	var fs facts
	// Having no reservation is worth saying only where nothing else is sold.
	if p.Reservation.Verdict == plan.Unknown || len(p.Reservations) > 0 || len(p.Shape.Paths) == 0 {
		fs = append(fs, obstacle(catalog.Reservation, p.Reservation))
	}
	if p.Calendar != nil {
		fs = append(fs, obstacle(catalog.Calendar, p.Calendar.Judgement))
	}
	for _, path := range plan.Provisioning {
		fs = append(fs, obstacle(path, p.Paths.Of(path).Judgement))
	}
	return fs
}

func obstacle(path catalog.Path, j plan.Judgement) Fact {
	l := Line{VerdictMark(j.Verdict)}
	if path == catalog.Spot && j.Verdict.Compare(plan.Blocked) < 0 {
		l = l.then(onlyInterruptible)
	} else if len(j.Reasons) > 0 {
		l = l.then(". %s", j.Reasons[0].Message)
	}
	return Fact{path.Title(), l}
}
