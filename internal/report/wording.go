package report

import (
	"fmt"
	"strings"
	"time"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/doc"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
)

// Sentences that every form of a plan carries.
const (
	Simulated       = "This plan comes from a simulated cloud, and says nothing about a real project."
	AboutQuota      = "Quota is separate from live capacity. It is a limit that you can ask to raise, and does not show that hardware is free."
	AboutScores     = "A score is Google's coarse rating from 0 to 1, not a probability."
	AboutPreemption = "The preemption rate is the time-weighted share of stopped Spot VMs that were preempted, across all customers. It is not an hourly risk."
	AboutCost       = "List prices in US dollars for the new nodes, before any interruption, and without disks, network or GKE's fee."
	AboutTiers      = "The ComputeClass tries these in order. Each is sized to stand in for the whole request."
)

// Title restates the question: "pretrain: 256 TPU v5e chips for 12h".
func Title(p *plan.Plan) string {
	title := fmt.Sprintf("%s: %s for %s", p.Name, p.Shape.Title(), times.FormatDuration(p.Duration()))
	if p.Kind == plan.Design {
		title = fmt.Sprintf("%s: a cluster design for %s", p.Name, p.Shape.Title())
	}
	if len(p.Shapes) > 1 {
		title += fmt.Sprintf(", out of %d shapes", len(p.Shapes))
	}
	return title
}

func moment(t time.Time) doc.Span { return doc.Span{Text: times.Format(t), Time: t} }

// when is a moment with its distance from the plan's own: "2027-01-02T09:00:00Z
// (+6h30m)". Unlike "in 6h30m", that stays true. Most are times to act by.
func (v *View) when(t time.Time) doc.Span {
	s := moment(t)
	if after := t.Sub(v.Plan.CreatedAt.Truncate(time.Second)); after >= time.Minute {
		s.Text += " (+" + TimeLeft(after) + ")"
	}
	return s
}

// Roughly writes a duration as exactly as its size calls for: "25m", "6h30m", "3d15h".
func Roughly(d time.Duration) string {
	if d = d.Round(grain(d)); d <= 2*times.Day || d%times.Day == 0 {
		return times.FormatDuration(d)
	}
	return fmt.Sprintf("%dd%s", d/times.Day, times.FormatDuration(d%times.Day))
}

// TimeLeft is Roughly for the time until something is due, which is never rounded up.
func TimeLeft(d time.Duration) string { return Roughly(d.Truncate(grain(d))) }

func grain(d time.Duration) time.Duration {
	switch {
	case d < time.Minute:
		return time.Second
	case d < 2*time.Hour:
		return time.Minute
	case d <= 2*times.Day:
		return 10 * time.Minute
	}
	return time.Hour
}

// Verdict is a verdict in prose.
func Verdict(v plan.Verdict) string { return strings.ReplaceAll(string(v), "_", " ") }

// Signal is what Google said of one path in one zone: "0.9 high", "wait 2h".
func Signal(z plan.Zone) string {
	var parts []string
	if wait, ok := z.Wait(); ok && wait >= plan.EndlessWait {
		parts = append(parts, "wait unknown or very long")
	} else if ok {
		parts = append(parts, "wait "+Roughly(wait))
	}
	if z.Obtainability != nil {
		parts = append(parts, score(*z.Obtainability))
	}
	if len(parts) == 0 {
		return strings.ToLower(strings.ReplaceAll(string(z.Status), "_", " "))
	}
	return strings.Join(parts, ", ")
}

func score(s float64) string { return fmt.Sprintf("%.2g %s", s, plan.Band(s)) }

// Cost writes a price: "$7,372.80 for 24h", "$307.20 an hour", or why there is none.
func Cost(c *plan.Cost) string {
	if !c.Known() {
		return "unknown: " + c.Unknown
	}
	amount, period := Price(c)
	if c.HeldNodes > 0 {
		period += fmt.Sprintf(", beyond %s already reserved", catalog.Count(c.HeldNodes, "nodes"))
	}
	return amount.String() + " " + period
}

// Price gives a known cost as an amount and what it is for: "for 24h", "an hour".
func Price(c *plan.Cost) (amount plan.Money, period string) {
	if c.BilledHours == 0 {
		return c.Hourly, "an hour"
	}
	return c.Total, "for " + hours(c.BilledHours)
}

func hours(h float64) string {
	d := time.Duration(h * float64(time.Hour)).Round(time.Second)
	if d%time.Hour == 0 {
		return fmt.Sprintf("%dh", d/time.Hour)
	}
	return times.FormatDuration(d)
}

// Hardware names a shape's nodes: "64 × ct5lp-hightpu-4t, topology 16x16".
func Hardware(s catalog.Shape) string {
	text := fmt.Sprintf("%d × %s", s.Nodes, s.MachineType)
	switch {
	case s.Attached():
		return text + " with " + s.AcceleratorType
	case s.Slices > 1:
		return fmt.Sprintf("%s, %d slices of %s", text, s.Slices, s.Topology)
	case s.Topology != "":
		return text + ", topology " + s.Topology
	}
	return text
}

var verdictStyles = map[plan.Verdict]doc.Style{
	plan.Viable: doc.Yes, plan.Unknown: doc.Unsure, plan.Unlikely: doc.Doubtful, plan.Blocked: doc.No, plan.NotOffered: doc.Absent,
}

// VerdictStyle is the sign and colour of a verdict.
func VerdictStyle(v plan.Verdict) doc.Style { return verdictStyles[v] }

// VerdictMark is a verdict with its sign.
func VerdictMark(v plan.Verdict) doc.Span { return verdictStyles[v].Span(Verdict(v)) }

// StatusMark is a zone's status with its sign, where there is no signal to judge.
func StatusMark(status plan.ZoneStatus) doc.Span {
	style := doc.Unsure
	switch status {
	case plan.NoCapacity, plan.ConditionsNotMet, plan.TooSoonToBook:
		style = doc.No
	case plan.NotSupported, plan.NotAsked, plan.NoSignal:
		style = doc.Absent
	}
	return style.Span(Signal(plan.Zone{Status: status}))
}

// SeverityMark serves plans and lint, which name their severities alike.
func SeverityMark[S ~string](severity S) doc.Span {
	styles := map[plan.Severity]doc.Style{plan.Error: doc.No, plan.Warning: doc.Doubtful, plan.Info: doc.Absent}
	return styles[plan.Severity(severity)].Span(string(severity))
}
