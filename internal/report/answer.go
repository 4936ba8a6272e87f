package report

import (
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/doc"
	"example.com/obtain/plan"
)

// Answer is all that a reader in a hurry needs.
type Answer struct {
	// Verdict is that on the whole request.
	Verdict  plan.Verdict
	Headline string
	// WayOut is the fallback, if there is one.
	WayOut    doc.Line
	Why       string
	Obstacles []Obstacle
	Dates     []Date
	// Cost and Evidence are the recommendation's.
	Cost     *plan.Cost
	Evidence []string
	Remarks  doc.Facts
}

// Labels that the one screen treats apart.
const (
	insteadLabel = "Instead"
	costLabel    = "Cost"
	cheaperLabel = "Cheaper"
	startsLabel  = "Starts"
)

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
	a.Headline = headline(p)
	a.Remarks.AddText("Spot", onSpot(p))
	a.Remarks.AddText("Partial", unread(p.Gaps))
	a.Remarks.AddText("Not checked", p.NotChecked...)
	if i := slices.IndexFunc(p.Alternatives, func(a plan.Alternative) bool { return a.Verdict == plan.Viable }); i >= 0 && !p.Viable() {
		a.Remarks.AddText(insteadLabel, p.Alternatives[i].Summary)
	}
	return a
}

// refusal gives each path's deciding reason, when none can be recommended.
func refusal(p *plan.Plan) Answer {
	a := Answer{Verdict: lo.Ternary(p.InDoubt(), plan.Unknown, plan.Blocked)}
	// Having no reservation is worth saying only where nothing else is sold.
	if p.Reservation.Verdict == plan.Unknown || len(p.Reservations) > 0 || !slices.ContainsFunc(plan.Provisioning, p.Shape.Offers) {
		a.addObstacle(p, catalog.Reservation)
	}
	a.addObstacle(p, catalog.Calendar)
	for _, path := range plan.Provisioning {
		a.addObstacle(p, path)
	}
	return a
}

func (a *Answer) addObstacle(p *plan.Plan, path catalog.Path) {
	j, shape, weighed := outlook(p, path)
	if !weighed {
		return
	}
	tail := ". " + j.Deciding().Message
	// Spot's own verdict is worth knowing, where it is only the job that cannot take it.
	if own, _ := p.Judgement(path); own.Verdict.Compare(plan.Blocked) < 0 && path.Traits().Preempted && plan.SameShape(shape, p.Shape) &&
		(j.Has(plan.ReasonNotInterruptible) || len(p.Options) == 0) {
		j, tail = own, ", but recommended only for a job that is marked interruptible."
	}
	a.Obstacles = append(a.Obstacles, Obstacle{path, judgementMark(j), forShape(p, shape) + tail})
}

// outlook is how a path stands, and for which shape. That is as its best option does, which is
// held to the request's own terms too. With none, it is as the plan's own shape does.
func outlook(p *plan.Plan, path catalog.Path) (j plan.Judgement, shape catalog.Shape, weighed bool) {
	j, weighed = p.Judgement(path)
	best, listed := lo.Find(p.Options, func(o plan.Option) bool { return o.Path == path })
	same := plan.SameShape(best.Shape, p.Shape)
	if !listed || same && best.Verdict == j.Verdict {
		return j, p.Shape, weighed
	}
	// The plan has the evidence of its own shape's paths alone.
	return plan.Judgement{Verdict: best.Verdict, Reasons: []plan.Reason{lo.FromPtr(best.Obstacle)}, Evidence: lo.Ternary(same, j.Evidence, nil)}, best.Shape, weighed
}

func (v *View) recommendation() Answer {
	p, r := v.Plan, v.Plan.Recommendation
	a := Answer{Verdict: r.Verdict, WayOut: v.wayOut(), Why: r.Basis, Dates: dates(p), Cost: r.Cost, Evidence: r.Evidence}
	if p.Settled() {
		a.Why, a.Cost, a.Dates = r.Reason, nil, lo.Ternary(p.OnOwnBooking() && p.Viable(), a.Dates, nil)
		a.Remarks.AddText("Risk", noSlack(p))
		return a
	}
	if r.Path != catalog.Calendar || !p.Viable() { // A booking's dates say the rest.
		a.Why = strings.TrimSpace(r.Basis + " " + reason(p))
	}
	a.Remarks.AddText("Risk", strings.TrimSpace(risk(p)+" "+noSlack(p)))
	a.Remarks.AddText("Record", trackRecord(lo.FirstOrEmpty(p.Options)))
	if p.Viable() && p.Kind == plan.Job {
		a.Remarks.AddText(cheaperLabel, strings.Join(cheaper(p, r.Cost), "; "))
	}
	if !p.Viable() {
		for _, path := range partlyChecked(p) {
			if path != r.Path {
				a.addObstacle(p, path)
			}
		}
		if p.Paths.Spot.Verdict == plan.Viable && r.Path != catalog.Spot {
			a.addObstacle(p, catalog.Spot)
		}
	}
	a.Remarks.AddText("Evidence", v.age(r.Evidence...))
	return a
}

// reason is the recommendation's, less what the headline has just said.
func reason(p *plan.Plan) string {
	r := p.Recommendation
	region := regionOf(p, plan.Option{Path: r.Path, Zone: r.Region})
	if canOnlyQueue(lo.FirstOrEmpty(p.Options)) && region.Quota.Status == plan.Fits && region.Has(plan.ReasonCode(evidence.CauseNotEnrolled)) {
		return "Quota " + Quota(region.Quota) + "."
	}
	if !p.Viable() || !p.Unverified() || region.Zones[0].Zone != r.Zone {
		return r.Reason
	}
	region.Reasons = lo.Reject(region.Reasons, func(reason plan.Reason, _ int) bool { return reason.Code == plan.ReasonNoSignal })
	return r.Path.Traits().Unscored + ". " + region.Explain()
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
	start := Date{startsLabel, r.StartTime, ""}
	if r.Path == catalog.FlexStart {
		start.Tail = ", by Google's estimate"
	} else if p.Unverified() {
		start.Tail = ", if there is capacity"
	}
	if p.OnOwnBooking() && !r.StartTime.After(p.CreatedAt) {
		start.Time = time.Time{}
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
		facts.AddText(costLabel, Cost(a.Cost))
	}
	return append(facts, a.Remarks...)
}
