package report

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/doc"
	"example.com/obtain/plan"
)

// Answer is all that a reader in a hurry needs.
type Answer struct {
	// Verdict is that on the whole request.
	Verdict  plan.Verdict
	Headline string
	// Why is empty for a booking, whose dates say it.
	Why       string
	Obstacles []Obstacle
	Dates     []Date
	// Cost and Evidence are the recommendation's.
	Cost     *plan.Cost
	Evidence []string
	Remarks  doc.Facts
}

// Obstacle says why a path is not the answer. Tail follows the mark.
type Obstacle struct {
	Path catalog.Path
	Mark Mark
	Tail string
}

// Date is a moment that the answer names. Tail ends its sentence.
type Date struct {
	Label string
	Time  time.Time
	Tail  string
}

// partlyChecked lists the paths on which a reservation or a window may have been missed.
func partlyChecked(p *plan.Plan) []catalog.Path {
	return slices.DeleteFunc([]catalog.Path{catalog.Reservation, catalog.Calendar}, func(path catalog.Path) bool {
		j, _ := p.Judgement(path)
		return j.Verdict != plan.Unknown
	})
}

func (v *View) answer() (a Answer) {
	p := v.Plan
	if p.Recommendation == nil {
		a = refusal(p)
	} else {
		a = v.recommendation()
	}
	if i := slices.IndexFunc(p.Alternatives, func(a plan.Alternative) bool { return a.Verdict == plan.Viable }); i >= 0 && !p.Viable() {
		a.Remarks.AddText("Instead", p.Alternatives[i].Summary)
	}
	return a
}

// refusal gives each path's deciding reason, when none can be recommended.
func refusal(p *plan.Plan) Answer {
	a := Answer{Verdict: plan.Blocked, Headline: "No: no path can serve this request."}
	if len(partlyChecked(p)) > 0 {
		a = Answer{Verdict: plan.Unknown, Headline: "Unknown: no path is known to work, and not all could be checked."}
	}
	// Having no reservation is worth saying only where nothing else is sold.
	if p.Reservation.Verdict == plan.Unknown || len(p.Reservations) > 0 || len(p.Shape.Paths) == 0 {
		a.addObstacle(p, catalog.Reservation)
	}
	a.addObstacle(p, catalog.Calendar)
	for _, path := range plan.Provisioning {
		a.addObstacle(p, path)
	}
	return a
}

func (a *Answer) addObstacle(p *plan.Plan, path catalog.Path) {
	j, weighed := p.Judgement(path)
	if !weighed {
		return
	}
	tail := ". " + j.Deciding().Message
	if path.Traits().Preempted && j.Verdict.Compare(plan.Blocked) < 0 {
		tail = ", but recommended only for a job that is marked interruptible."
	}
	a.Obstacles = append(a.Obstacles, Obstacle{path, judgementMark(j), tail})
}

func (v *View) recommendation() Answer {
	p, r := v.Plan, v.Plan.Recommendation
	a := Answer{Verdict: r.Verdict, Headline: headline(p), Dates: dates(p), Cost: r.Cost, Evidence: r.Evidence}
	if r.Path == catalog.Calendar {
		a.Remarks.AddText("Cheaper", strings.Join(cheaperPaths(p, r.Cost), "; "))
	} else {
		a.Why = why(p)
	}
	if !p.Viable() {
		for _, path := range partlyChecked(p) {
			if path != r.Path {
				a.addObstacle(p, path)
			}
		}
		if p.Paths.Spot.Verdict == plan.Viable {
			a.addObstacle(p, catalog.Spot)
		}
	}
	a.Remarks.AddText("Evidence", v.age(r.Evidence...))
	return a
}

// headline is a recommendation in one sentence.
func headline(p *plan.Plan) string {
	r := p.Recommendation
	what := r.Path.Title() + " in " + cmp.Or(r.Zone, r.Region)
	switch {
	case r.Verdict == plan.Unknown:
		return "Unknown: no path is known to work. The best lead is " + what + "."
	case r.Verdict != plan.Viable && len(partlyChecked(p)) > 0:
		return "Unlikely, but not every path could be checked. The best known chance is " + what + "."
	case r.Verdict != plan.Viable:
		return "Unlikely: no path looks obtainable. The best chance is " + what + "."
	case r.Path == catalog.Calendar:
		return "Yes: book a calendar-mode window in " + r.Zone + "."
	case r.Path == catalog.Reservation:
		return "Yes: use the reservation in " + r.Zone + "."
	case r.Path == catalog.Spot && p.Paths.Spot.Has(plan.ReasonSpreadScore):
		return "Yes: Spot, spread over the zones of " + r.Region + "."
	case unverified(p):
		return what + ": quota fits, capacity unverified."
	}
	return "Yes: " + what + "."
}

// unverified reports whether the recommendation rests on quota alone.
func unverified(p *plan.Plan) bool {
	r := p.Recommendation
	path := p.Paths.Of(r.Path)
	return path != nil && slices.ContainsFunc(path.Regions, func(region plan.Region) bool {
		return slices.ContainsFunc(region.Zones, func(z plan.Zone) bool {
			return z.Status == plan.NoSignal && (z.Zone == r.Zone || r.Zone == "" && region.Region == r.Region)
		})
	})
}

func dates(p *plan.Plan) (all []Date) {
	r := p.Recommendation
	if r.Path == catalog.Calendar {
		all = append(all, Date{"Book by", r.ActBy, ". Nothing is held until it is booked."})
	} else if p.Viable() {
		// Without a start to count on, no last moment to apply is safe to name.
		all = append(all, Date{"Apply by", r.ActBy, ", at the latest"})
	}
	if !p.Viable() {
		all = append(all, Date{"Must start by", p.MustStartBy, ""})
	}
	start := Date{"Starts", r.StartTime, ""}
	if r.Path == catalog.FlexStart {
		start.Tail = ", by Google's estimate"
	} else if unverified(p) {
		start.Tail = ", if there is capacity"
	}
	return slices.DeleteFunc(append(all, start), func(d Date) bool { return d.Time.IsZero() })
}

// AnswerFacts is what stands under the headline, with every part as a line.
func (v *View) AnswerFacts() (facts doc.Facts) {
	a := v.Answer
	facts.AddText("Why", a.Why)
	for _, o := range a.Obstacles {
		facts.Add(o.Path.Title(), o.Mark.Then("%s", o.Tail))
	}
	for _, d := range a.Dates {
		facts.Add(d.Label, v.when(d.Time).Then("%s", d.Tail))
	}
	if a.Cost != nil {
		facts.AddText("Cost", Cost(a.Cost))
	}
	return append(facts, a.Remarks...)
}

// why is the recommendation's reason, less what the headline has just said.
func why(p *plan.Plan) string {
	r := p.Recommendation
	j, _ := p.Judgement(r.Path)
	if !p.Viable() || !j.Has(plan.ReasonNoSignal) {
		return r.Reason
	}
	j.Reasons = slices.DeleteFunc(slices.Clone(j.Reasons), func(reason plan.Reason) bool { return reason.Code == plan.ReasonNoSignal })
	return r.Path.Traits().Unscored + ". " + j.Explain()
}
