package explain

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/kube/cluster"
	"example.com/obtain/internal/times"
)

// maxListed is how many of a long list the text names. The JSON has them all.
const maxListed = 10

// page is text in which every line is one that Obtain began.
type page struct {
	strings.Builder
	now time.Time
}

var lineBreaks = strings.NewReplacer("\n", " ", "\r", " ", "\t", " ")

func (p *page) line(format string, args ...any) {
	p.WriteString(strings.TrimRight(lineBreaks.Replace(fmt.Sprintf(format, args...)), " ") + "\n")
}

func (p *page) heading(format string, args ...any) {
	p.line("")
	p.line("  "+format, args...)
}

// answer writes a question with the lines of its answer beside it.
func (p *page) answer(question string, lines ...string) {
	for _, line := range lines {
		p.line("  %-19s %s", question, line)
		question = ""
	}
}

// clock writes a time, with its date unless that is today's.
func (p *page) clock(t time.Time) string {
	if t.Format(time.DateOnly) == p.now.Format(time.DateOnly) {
		return t.Format("15:04:05 UTC")
	}
	return t.Format("2006-01-02 15:04:05 UTC")
}

func (p *page) due(t time.Time) string {
	switch wait := t.Sub(p.now); {
	case wait > 0:
		return fmt.Sprintf("%s (in %s)", p.clock(t), times.FormatDuration(wait))
	case wait >= -statusLag:
		return p.clock(t) + " (due now)"
	}
	return p.clock(t)
}

// Text words the diagnosis, with the answers first. Names and messages are as
// the cluster has them but for line breaks, so make it inert for a terminal.
func (d *Diagnosis) Text() string {
	p := &page{now: d.Now}
	if d.Pod != nil {
		p.trace(d.Pod)
		p.line("")
	} else if len(d.Classes) == 0 {
		p.line("No ComputeClass was found, and no node or pod names one.")
	}
	for _, class := range d.Classes {
		p.class(class)
		p.line("")
	}
	p.line("As of %s.", times.Format(d.Now))
	causes := map[string][]string{}
	for _, unread := range d.Unread {
		causes[unread.Cause] = append(causes[unread.Cause], string(unread.Part))
	}
	for _, cause := range slices.Sorted(maps.Keys(causes)) {
		p.line("Unknown: %s (%s).", strings.Join(causes[cause], ", "), cause)
	}
	for _, note := range d.Notes {
		p.line("%s", note)
	}
	if d.Evidence != nil {
		p.line("Stored as evidence: %s", strings.Join(d.Evidence, " "))
	}
	return p.String()
}

func (p *page) class(c *Class) {
	state := strings.ToUpper(strings.ReplaceAll(string(c.State), "_", " "))
	if c.Inferred {
		state += " (inferred)"
	}
	p.line("%s: %s. %s", c.Name, state, c.Summary)
	p.answer("Nodes came from", nodeSources(c)...)
	if !c.Missing {
		p.answer("Backed off", p.backoffs(c)...)
		p.answer("Every rule failed?", p.verdict(c))
		p.rules(c)
	}
	if c.Remedy != nil {
		p.remedy(c.Remedy)
	}
	if len(c.Failures) > 0 {
		p.heading("Recent failures in events and logs")
		p.signals(c.Failures)
	}
	p.floors(c.Floors)
	p.migrations(c.Migrations)
	if c.Usage != nil {
		p.usage(c.Usage)
	}
	if c.Timeline != nil {
		p.timeline(c.Timeline)
	}
	p.notes(c.Notes)
}

func (p *page) notes(notes []string) {
	if len(notes) > 0 {
		p.line("")
	}
	for _, note := range notes {
		p.line("  Note: %s", note)
	}
}

func nodeSources(c *Class) []string {
	counts := map[string]int{}
	for _, node := range c.Nodes {
		counts[node.Attribution]++
	}
	var lines []string
	for _, attribution := range slices.SortedFunc(maps.Keys(counts), byAttribution) {
		lines = append(lines, fmt.Sprintf("%s: %s", c.source(attribution), catalog.Count(counts[attribution], "nodes")))
	}
	switch {
	case lines != nil:
		return lines
	case c.nodesRead:
		return []string{"it has no nodes"}
	}
	return []string{"unknown: nodes were not read"}
}

// byAttribution puts indexes in numeric order, and before the words.
func byAttribution(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) }

func (p *page) backoffs(c *Class) []string {
	var lines []string
	for i, s := range c.standings() {
		name := "the fallback"
		if i < len(c.Priorities) {
			name = fmt.Sprintf("priority %d", i)
		}
		if s.State.failed() {
			lines = append(lines, name+" "+p.failure(s.Condition))
		}
	}
	switch {
	case lines != nil:
		return lines
	case c.rulesIn(RuleUnknown, Expired) > 0:
		return []string{"not known"}
	}
	return []string{"none"}
}

// failure words when a failure ends, why, and whose it is.
func (p *page) failure(c Condition) string {
	end := "until " + p.due(c.Until)
	switch {
	case c.Owner == Config:
		return fmt.Sprintf("for good: %s. The class's fault: edit it.", c.Reason)
	case c.Until.IsZero():
		end = "with no end given"
	}
	if c.Reason == inBackoff {
		return end + ", for a reason that is not in the logs."
	}
	whose := map[Owner]string{Google: "Google's", You: "Yours", OwnerUnknown: "Owner unknown"}[c.Owner]
	return fmt.Sprintf("%s: %s. %s: %s.", end, c.Reason, whose, causeOf(c.Reason).advice)
}

func (p *page) verdict(c *Class) string {
	text := "Not known."
	if c.EveryRuleFailed != nil {
		text = map[bool]string{true: "Yes.", false: "No."}[*c.EveryRuleFailed]
	}
	if !c.EarliestRetry.IsZero() {
		text += " The first retry is at " + p.due(c.EarliestRetry) + "."
	}
	if c.WaitingPods != nil && *c.WaitingPods > 0 {
		text += " Waiting: " + catalog.Count(*c.WaitingPods, "pods") + "."
	}
	return text
}

func (p *page) rules(c *Class) {
	scored := len(c.Priorities) > 0 && c.Priorities[0].Score > 0
	if len(c.standings()) > 0 {
		p.heading("Priorities, most preferred first")
	}
	for _, rule := range c.byRank() {
		if scored {
			rule.Rule += fmt.Sprintf(", score %d", rule.Score)
		}
		p.standing(fmt.Sprint(rule.Index), rule.Rule, rule.Standing)
	}
	if c.Fallback != nil {
		p.standing("-", "ScaleUpAnyway: the cluster's default machines", *c.Fallback)
	}
}

func (p *page) standing(label, rule string, s Standing) {
	p.line("  %3s  %-13s  %s", label, s.State, rule)
	detail := func(format string, args ...any) { p.line(strings.Repeat(" ", 22)+format, args...) }
	for _, c := range append([]Condition{s.Condition}, s.Also...) {
		if c.Message != "" {
			detail("%s", c.Message)
		}
	}
	var usage []string
	for _, r := range s.Usage {
		if text := resourceText(r); text != "" {
			usage = append(usage, text)
		}
	}
	if usage != nil {
		detail("Has %s.", strings.Join(usage, "; "))
	}
	if h := s.History; h != nil && h.Provisioned+h.Consolidated+h.Migrated > 0 {
		text := fmt.Sprintf("Nodes added: %d, consolidated: %d", h.Provisioned, h.Consolidated)
		if h.Migrated > 0 {
			text += fmt.Sprintf(", migrated: %d", h.Migrated)
		}
		if !h.MeasuredSince.IsZero() {
			text += ", since " + p.clock(h.MeasuredSince.UTC())
		}
		detail("%s.", text)
	}
}

// resourceText is empty for a resource that the rule neither has nor awaits.
func resourceText(r cluster.ResourceInfo) string {
	current := *cmp.Or(r.Current, new(0))
	target := *cmp.Or(r.Target, &current)
	if current == 0 && target == 0 {
		return ""
	}
	text := fmt.Sprintf("%s %d %s", r.Name, current, r.Unit)
	if target != current {
		text += fmt.Sprintf(", going to %d", target)
	}
	if r.Utilization != nil && current > 0 {
		text += fmt.Sprintf(", %d%% utilized", *r.Utilization)
	}
	return text
}

func (p *page) signals(signals []Signal) {
	for _, s := range signals {
		place := strings.TrimSpace(s.NodePool + " " + strings.Join(s.Zones, " "))
		p.line("    %s  %s  %s", p.clock(s.Time), s.Reason, cmp.Or(place, s.Message))
	}
}

func (p *page) trace(t *Trace) {
	p.line("Pod %s: %s", t.Ref, t.Summary)
	if t.Class != "" {
		p.answer("Class", t.Class)
	}
	for _, skip := range t.Skipped {
		why := fmt.Sprintf("%s %s", skip.State, p.failure(skip.Condition))
		switch skip.Basis {
		case DoesNotFit:
			why = "the pod's requests or selectors fit none of its machines."
		case NotKnown:
			why = "nothing records why; an audit log export may."
		case Afterwards:
			why = "why at the time is not known; now " + why
		case AtTheTime:
		}
		p.answer(fmt.Sprintf("Skipped priority %d", skip.Index), skip.Rule, why)
	}
	if n := t.Node; n != nil {
		p.answer("Won", shortSource(n.Attribution))
		p.answer("Node", strings.Join(strings.Fields(n.Name+" "+n.MachineType+" "+n.Zone), ", "))
	}
	if len(t.Events) > 0 {
		p.heading("Its events")
		p.signals(t.Events)
	}
	p.notes(t.Notes)
}
