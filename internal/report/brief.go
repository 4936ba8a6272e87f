package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/doc"
	"example.com/obtain/plan"
)

// BriefBytes is the size to which a brief is shortened, as JSON.
const BriefBytes = 3 << 10

// Calls are how an interface takes each next step on one plan.
type Calls map[plan.Action]string

// Brief gives what Screen writes as a value, with any changes since an earlier plan.
// Like Screen, it shortens its lists and its sentences until they fit.
func Brief(p *plan.Plan, changes []string, calls Calls) plan.Brief {
	v := New(p)
	const roomiest = 8
	for room := roomiest; ; room-- {
		b := v.brief(changes, calls, room)
		if data, _ := json.Marshal(b); len(data) <= BriefBytes || room == 0 {
			return b
		}
	}
}

func (v *View) brief(changes []string, calls Calls, room int) plan.Brief {
	p := v.Plan
	b := plan.Brief{
		ID: p.ID, CreatedAt: p.CreatedAt, Origin: p.Origin, Project: p.Project, Title: Title(p), Deadline: p.Deadline, PreviousPlanID: p.PreviousPlanID,
		Answer:       p.Answer(),
		Complete:     lo.FromPtrOr(p.Complete, len(failures(p)) == 0),
		Headline:     words(v.Answer.WayOut, v.Answer.Headline),
		Why:          cut(v.Answer.Why, room),
		Changes:      firstTexts(changes, room+1, room),
		Remarks:      firstTexts(v.briefRemarks(), room+2, room),
		Options:      lo.Map(v.BestOptions(room), func(o plan.Option, _ int) plan.BriefOption { return v.briefRow(o) }),
		Obstacles:    v.briefObstacles(room),
		Alternatives: v.briefAlternatives(room),
		Gaps:         firstTexts(p.Gaps, len(p.Gaps), room),
		NotChecked:   firstTexts(p.NotChecked, len(p.NotChecked), room),
		Next:         v.nextSteps(calls),
	}
	if !b.Complete || b.Answer == plan.AnswerUnknown {
		b.Failures = failures(p)
	}
	if p.Recommendation != nil {
		b.Recommendation, b.Fallback, b.QueueFirst = v.briefChoices()
		b.Firm = p.Viable() && b.Recommendation.Firm
	}
	if room == 0 {
		// The choices and the obstacles have said it of every path.
		b.Options = lo.Slice(b.Options, 0, 1)
	}
	return b
}

// failures are the causes of the calls that failed.
func failures(p *plan.Plan) []evidence.Cause {
	return lo.Uniq(lo.FilterMap(p.Evidence, func(c plan.Citation, _ int) (evidence.Cause, bool) {
		return lo.FromPtr(c.Failure).Cause, c.Failure != nil
	}))
}

func (v *View) briefChoices() (first, fallback, queueFirst *plan.BriefOption) {
	p, r := v.Plan, v.Plan.Recommendation
	choice := func(o plan.Option, pairID string) *plan.BriefOption {
		o.Firm = o.Path.Firm()
		row := v.briefRow(o)
		row.Hardware = fmt.Sprintf("%d × %s", o.Shape.Nodes, o.Shape.MachineType)
		row.ActBy, row.Set = o.ActBy, SetNumber(p, pairID)
		return &row
	}
	first = choice(plan.Option{
		Shape: p.Shape, Path: r.Path, Zone: cmp.Or(r.Zone, r.Region), Verdict: r.Verdict, StartTime: r.StartTime, ActBy: r.ActBy, Cost: r.Cost,
		Unverified: p.Answer() == plan.AnswerUnverified,
	}, r.PairID)
	if f := r.Fallback; f != nil {
		listed, _ := lo.Find(p.Options, v.isFallback)
		fallback = choice(plan.Option{
			Shape: f.Shape, Path: f.Path, Zone: f.Zone, Verdict: plan.Viable, StartTime: f.StartTime, ActBy: f.ActBy, Cost: f.Cost, Unverified: listed.Unverified,
		}, f.PairID)
	}
	if q := r.QueueFirst; q != nil {
		queueFirst = choice(plan.Option{Shape: p.Shape, Path: catalog.FlexStart, Zone: q.Zone, Verdict: plan.Unknown, ActBy: q.ActBy, Cost: q.Cost}, q.PairID)
	}
	return first, fallback, queueFirst
}

func (v *View) briefRow(o plan.Option) plan.BriefOption {
	row := plan.BriefOption{
		Rank: o.Rank, Path: o.Path, Zone: o.Zone, Verdict: o.Verdict, Firm: o.Firm, Unverified: o.Unverified, Obstacle: lo.FromPtr(o.Obstacle).Code, StartTime: o.StartTime,
	}
	if len(v.Plan.Shapes) > 0 {
		row.Hardware = compactName(v.Plan.Shapes, o.Shape)
	}
	row.CostUSD, row.HourlyUSD = inDollars(o.Cost)
	return row
}

// inDollars gives a known cost to the cent: by the hour where it has no duration, and else in all.
func inDollars(cost *plan.Cost) (total, hourly *float64) {
	dollars := func(m plan.Money) *float64 { return new(math.Round(float64(m)/1e4) / 100) }
	switch {
	case !cost.Known():
		return nil, nil
	case cost.BilledHours == 0 && cost.Hourly > 0:
		return nil, dollars(cost.Hourly)
	}
	return dollars(cost.Total), nil
}

// briefObstacles has the deciding reason of each path that has no viable option.
func (v *View) briefObstacles(room int) []plan.BriefObstacle {
	p := v.Plan
	return lo.FilterMap(catalog.Paths, func(path catalog.Path, _ int) (plan.BriefObstacle, bool) {
		j, shape, weighed := outlook(p, path)
		verdict, reason := j.Verdict, j.Deciding()
		if len(p.Shapes) > 0 {
			reason.Message = compactName(p.Shapes, shape) + ": " + reason.Message
		}
		// After a yes, the codes say enough when room is short.
		message := lo.Ternary(p.Viable() && room < 4 || room == 0 && verdict == plan.NotOffered, "", cut(reason.Message, room))
		return plan.BriefObstacle{Path: path, Verdict: verdict, Code: reason.Code, Message: message}, weighed && verdict != plan.Viable
	})
}

func (v *View) briefAlternatives(room int) []plan.BriefAlternative {
	kept := lo.Slice(v.Plan.Alternatives, 0, room/2+1)
	return lo.Map(kept, func(a plan.Alternative, i int) plan.BriefAlternative {
		brief := plan.BriefAlternative{Kind: a.Kind, Path: a.Path, Verdict: a.Verdict, Summary: cut(a.Summary, room), Set: SetNumber(v.Plan, a.PairID)}
		if room > 0 && i == slices.IndexFunc(kept, func(a plan.Alternative) bool { return a.Kind == plan.QuotaIncrease }) {
			brief.Commands = QuotaCommands(a)
		}
		return brief
	})
}

// briefRemarks are the pressing findings, and the remarks that have no field of their own.
func (v *View) briefRemarks() (remarks []string) {
	for _, f := range pressing(v.Plan) {
		remarks = append(remarks, lo.Capitalize(string(f.Severity))+": "+f.Message)
	}
	for _, f := range v.Answer.Remarks {
		if text := words(f.Value, ""); f.Label != insteadLabel && text != unread(v.Plan.Gaps) && !slices.Contains(v.Plan.NotChecked, text) {
			remarks = append(remarks, strings.TrimPrefix(f.Label+": "+text, ": "))
		}
	}
	return remarks
}

func (v *View) nextSteps(calls Calls) (steps []plan.NextStep) {
	p := v.Plan
	add := func(action plan.Action, text string) {
		steps = append(steps, plan.NextStep{Action: action, Text: text, Call: calls[action]})
	}
	if text := GiveUp(p); text != "" {
		add(plan.ActionRelease, text)
	}
	if Acceptable(p) {
		add(plan.ActionAccept, TakeIt(p)+".")
	}
	if _, _, ok := p.Set(""); ok && !Started(p) {
		add(plan.ActionManifests, lo.Ternary(p.Viable(), "Read", "To try it all the same, read")+" the steps and manifests. Obtain applies nothing.")
	}
	if p.Partial() {
		add(plan.ActionRecheck, "Ask again, once the failures are mended or have passed.")
	}
	if !p.Viable() || len(steps) == 0 {
		add(plan.ActionReport, "Read the grounds and every alternative.")
	}
	return steps
}

// firstTexts keeps the first few texts, and counts the rest.
func firstTexts(texts []string, most, room int) []string {
	kept := lo.Map(lo.Slice(texts, 0, most), func(text string, _ int) string { return cut(text, room) })
	if more := len(texts) - len(kept); more > 0 {
		kept = append(kept, fmt.Sprintf("And %d more.", more))
	}
	return kept
}

func cut(text string, room int) string { return words(shortened(doc.Text(text), room), "") }

// words is a line's text, after any lead-in.
func words(line doc.Line, leadIn string) string {
	if leadIn != "" && len(line) > 0 {
		leadIn += " "
	}
	return lo.Reduce(line, func(text string, span doc.Span, _ int) string { return text + span.Text }, leadIn)
}
