package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
)

// Sentences that every form of a plan carries.
const (
	Simulated       = "This plan comes from a simulated cloud, and says nothing about a real project."
	QuotaIsApart    = "Quota is separate from live capacity."
	SetsAreRivals   = "The sets are alternatives: applying two pays twice."
	NothingApplied  = "Obtain has applied nothing."
	AboutQuota      = QuotaIsApart + " It is a limit that you can ask to raise, and does not show that hardware is free."
	AboutScores     = "A score is Google's coarse rating from 0 to 1, not a probability."
	AboutPreemption = "The preemption rate is the time-weighted share of stopped Spot VMs that were preempted, across all customers. It is not an hourly risk."
	AboutCost       = "List prices in US dollars for all the nodes, without disks, network or GKE's fee."
	AboutTiers      = "The ComputeClass tries these in order. Each is sized to stand in for the whole request."
)

// Title restates the question: "pretrain: 256 TPU v5e chips for 12h".
func Title(p *plan.Plan) string {
	if p.Kind == plan.Design {
		return fmt.Sprintf("%s: a cluster design for %s", p.Name, p.Shape.Title())
	}
	return fmt.Sprintf("%s: %s for %s", p.Name, p.Shape.Title(), times.FormatDuration(p.Duration()))
}

// Overall is the verdict on the whole request. Without a recommendation it is
// a no only if no window or reservation can have been missed.
func Overall(p *plan.Plan) plan.Verdict {
	switch {
	case p.Recommendation != nil:
		return p.Recommendation.Verdict
	case partlyChecked(p):
		return plan.Unknown
	}
	return plan.Blocked
}

// partlyChecked reports whether a reservation or a window may have been missed.
func partlyChecked(p *plan.Plan) bool {
	return p.Reservation.Verdict == plan.Unknown || p.Calendar != nil && p.Calendar.Verdict == plan.Unknown
}

// Headline is the answer in one sentence.
func Headline(p *plan.Plan) string {
	r := p.Recommendation
	switch {
	case r == nil && Overall(p) == plan.Unknown:
		return "Unknown: no path is known to work, and not all could be checked."
	case r == nil:
		return "No: no path can serve this request."
	}
	what := r.Path.Title() + " in " + cmp.Or(r.Zone, r.Region)
	switch {
	case r.Verdict == plan.Unknown:
		return "Unknown: no path is known to work. The best lead is " + what + "."
	case r.Verdict != plan.Viable && partlyChecked(p):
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

// Gist is the answer for a row of a list: "viable: Flex-Start in us-east5-a".
func Gist(r *plan.Recommendation) string {
	if r == nil {
		return "no recommendation"
	}
	return fmt.Sprintf("%s: %s in %s", Verdict(r.Verdict), r.Path.Title(), cmp.Or(r.Zone, r.Region))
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

// When writes a time in UTC, with its distance from the plan's own:
// "2027-01-02T09:00:00Z (+6h30m)". Unlike "in 6h30m", that stays true.
func When(p *plan.Plan, t time.Time) string {
	if after := t.Sub(p.CreatedAt).Round(time.Minute); after > 0 {
		return fmt.Sprintf("%s (+%s)", times.Format(t), Roughly(after))
	}
	return times.Format(t)
}

// Roughly writes a duration as exactly as its size calls for: "25m", "6h30m", "3d15h".
func Roughly(d time.Duration) string {
	switch {
	case d < 2*time.Hour:
		return times.FormatDuration(d.Round(time.Minute))
	case d <= 2*times.Day:
		return times.FormatDuration(d.Round(10 * time.Minute))
	}
	if d = d.Round(time.Hour); d%times.Day == 0 {
		return times.FormatDuration(d)
	}
	return fmt.Sprintf("%dd%s", d/times.Day, times.FormatDuration(d%times.Day))
}

// Age says how long before the plan the oldest of some records was observed.
// It is empty when they are all fresh.
func Age(p *plan.Plan, ids ...string) string {
	var oldest time.Duration
	for _, c := range p.Evidence {
		if slices.Contains(ids, c.ID) {
			oldest = max(oldest, p.CreatedAt.Sub(c.ObservedAt))
		}
	}
	if oldest < time.Minute {
		return ""
	}
	return "observed " + Roughly(oldest) + " before this plan"
}

// Verdict is a verdict in prose.
func Verdict(v plan.Verdict) string { return strings.ReplaceAll(string(v), "_", " ") }

// Quota says how a request stands against one quota: "fits: needs 32 of
// NVIDIA_A100_GPUS (limit 64, usage 8)".
func Quota(q plan.Quota) string { return quotaStatus(q) + quotaNumbers(q) }

func quotaStatus(q plan.Quota) string {
	switch {
	case q.Status != plan.Short:
		return string(q.Status)
	case q.Usage == nil:
		return fmt.Sprintf("at least %d short", q.ShortBy)
	}
	return fmt.Sprintf("%d short", q.ShortBy)
}

func quotaNumbers(q plan.Quota) string {
	if q.Metric == "" {
		return ""
	}
	standing := "no limit"
	if !q.Unlimited {
		standing = fmt.Sprintf("limit %s, usage %s", number(q.Limit), number(q.Usage))
	}
	return fmt.Sprintf(": needs %d of %s (%s)", q.Needed, metric(q), standing)
}

func metric(q plan.Quota) string {
	if q.ProjectWide {
		return q.Metric + ", project-wide"
	}
	return q.Metric
}

func number(n *int64) string {
	if n == nil {
		return "unknown"
	}
	return strconv.FormatInt(*n, 10)
}

// Signal is what Google said of one path in one zone: "0.9 high", "wait 2h".
func Signal(z plan.Zone) string {
	var parts []string
	if wait, ok := z.Wait(); ok && wait >= plan.EndlessWait {
		parts = append(parts, "wait unknown or very long")
	} else if ok {
		parts = append(parts, "wait "+times.FormatDuration(wait))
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
	switch {
	case c == nil:
		return "unknown"
	case !c.Known():
		return "unknown: " + c.Unknown
	case c.BilledHours == 0:
		return c.Hourly.String() + " an hour"
	}
	return fmt.Sprintf("%s for %s", c.Total, hours(c.BilledHours))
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

// TradeOff says what a provisioning path gives and takes.
func TradeOff(path catalog.Path) string {
	return "Trade-off: " + path.Traits().TradeOff
}

var verdictStyles = map[plan.Verdict]Style{
	plan.Viable: Yes, plan.Unknown: Unsure, plan.Unlikely: Doubtful, plan.Blocked: No, plan.NotOffered: Absent,
}

// VerdictMark is a verdict with its sign.
func VerdictMark(v plan.Verdict) Span { return Span{verdictStyles[v], Verdict(v)} }

// QuotaMark is a quota's status with its sign.
func QuotaMark(q plan.Quota) Span {
	return Span{map[plan.QuotaStatus]Style{plan.Fits: Yes, plan.Short: No, plan.QuotaUnknown: Unsure}[q.Status], quotaStatus(q)}
}

func reasons(j plan.Judgement) string {
	messages := make([]string, len(j.Reasons))
	for i, reason := range j.Reasons {
		messages[i] = reason.Message
	}
	return strings.Join(messages, " ")
}

// judged opens a list item about one path.
func judged(p *plan.Plan, path catalog.Path, j plan.Judgement) Line {
	l := Line{{Strong, path.Title()}, {Plain, " — "}, VerdictMark(j.Verdict)}.then(". %s", reasons(j))
	if age := Age(p, j.Evidence...); age != "" {
		return l.then(" (Evidence %s.)", age)
	}
	return l
}

// groups collects names by what there is to say of them, in order of first
// appearance, so that forty regions with one story take one line.
type groups[K comparable] struct {
	keys  []K
	names map[K][]string
}

func (g *groups[K]) add(key K, name string) {
	if g.names == nil {
		g.names = map[K][]string{}
	}
	if g.names[key] == nil {
		g.keys = append(g.keys, key)
	}
	if !slices.Contains(g.names[key], name) {
		g.names[key] = append(g.names[key], name)
	}
}

func (g *groups[K]) joined(key K) string { return strings.Join(g.names[key], ", ") }
