package explain

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
)

func (p *page) floors(floors []Floor) {
	if len(floors) > 0 {
		p.heading("Minimum capacity")
	}
	for _, f := range floors {
		name, ready := "the class", "an unknown number"
		if f.Priority != nil {
			name = fmt.Sprintf("priority %d", *f.Priority)
		}
		if f.Ready != nil {
			ready = fmt.Sprint(*f.Ready)
		}
		text := fmt.Sprintf("%-7s  %s has %s of %s ready", f.Status, name, ready, catalog.Count(f.Target, "nodes"))
		if f.Status != Met && f.Reason != "" {
			text += " (" + f.Reason + ")"
		}
		p.line("    %s", text)
	}
}

func (p *page) migrations(migrations []Migration) {
	if len(migrations) > 0 {
		p.heading("Moves to a preferred rule that are held up")
	}
	for _, m := range migrations[:min(len(migrations), maxListed)] {
		b, text := m.Blockers[0], "its scale-down is disabled"
		switch b.Kind {
		case DisruptionBudget:
			text = fmt.Sprintf("budget %s allows no disruption of %s", b.Budget, b.Pod)
		case NotSafeToEvict:
			text = b.Pod + " has safe-to-evict: false"
		case ScaleDownDisabled:
		}
		if len(m.Blockers) > 1 {
			text += fmt.Sprintf(", and %d more", len(m.Blockers)-1)
		}
		if m.AwaitsCapacity {
			text += "; the preferred rules are out too"
		}
		p.line("    %s, from %s: %s", m.Node, shortSource(m.Attribution), text)
	}
	if more := len(migrations) - maxListed; more > 0 {
		p.line("    and %d more; -o json lists them all", more)
	}
}

func (p *page) usage(u *plan.Usage) {
	p.heading("Usage of %s", catalog.Count(u.Nodes, "nodes"))
	p.line("    %-15s %12s %12s %12s", "", "allocatable", "requested", "used")
	for _, r := range u.Resources {
		requested, used := amount(r.Requested, r.Unit), "unknown"
		if u.RequestsUnknown {
			requested = "unknown"
		}
		if r.Used != nil {
			used = amount(*r.Used, r.Unit)
		}
		p.line("    %-15s %12s %12s %12s", r.Resource, amount(r.Allocatable, r.Unit), requested, used)
	}
	const named = 3
	for _, w := range u.Workloads[:min(len(u.Workloads), named)] {
		p.line("    %s in %s uses %s of its %s CPUs, and %s of its %s.", w.Name, w.Namespace,
			amount(w.UsedMillicores, "millicores"), amount(w.RequestedMillicores, "millicores"), amount(w.UsedBytes, "bytes"), amount(w.RequestedBytes, "bytes"))
	}
	if u.UnmeasuredNodes > 0 {
		p.line("    Left out for lack of metrics: %s.", catalog.Count(u.UnmeasuredNodes, "nodes"))
	}
	if !u.ObservedAt.IsZero() {
		p.line("    Use is one sample, from %s, and not a peak.", p.clock(u.ObservedAt))
	}
}

func amount(n int64, unit string) string {
	switch unit {
	case "millicores":
		return fmt.Sprintf("%.1f", float64(n)/1000)
	case "bytes":
		return fmt.Sprintf("%.1f GiB", float64(n)/(1<<30))
	}
	return fmt.Sprint(n)
}

// moment is a line of a timeline. Node lines that follow each other are
// counted together.
type moment struct {
	at    time.Time
	text  string
	nodes bool
}

func (t *Timeline) moments() []moment {
	var moments []moment
	for _, change := range t.Changes {
		text := fmt.Sprintf("%s: %s", shortSource(change.Rule), change.State)
		if change.Owner != "" {
			text += fmt.Sprintf(", %s (%s)", change.Reason, change.Owner)
		}
		if !change.Until.IsZero() {
			text += ", until " + change.Until.Format(time.TimeOnly)
		}
		moments = append(moments, moment{at: change.Time, text: text})
	}
	for _, outage := range t.Outages {
		moments = append(moments, moment{at: outage.Start, text: "EVERY RULE HAS FAILED"})
		if !outage.End.IsZero() {
			moments = append(moments, moment{at: outage.End, text: "the outage ends, after " + times.FormatDuration(outage.End.Sub(outage.Start))})
		}
	}
	for _, node := range t.Nodes {
		moments = append(moments, moment{node.FirstSeen, "first seen, from " + shortSource(node.Attribution), true})
		if !node.DeletedAt.IsZero() {
			moments = append(moments, moment{node.DeletedAt, "deleted, from " + shortSource(node.Attribution), true})
		}
	}
	slices.SortStableFunc(moments, func(a, b moment) int { return a.at.Compare(b.at) })
	return moments
}

func (p *page) timeline(t *Timeline) {
	p.heading("Timeline from the audit log")
	for moments := t.moments(); len(moments) > 0; {
		first, n := moments[0], 1
		if first.nodes {
			for n < len(moments) && moments[n].text == first.text {
				n++
			}
			first.text = catalog.Count(n, "nodes") + " " + first.text
		}
		p.line("    %s  %s", p.clock(first.at), first.text)
		moments = moments[n:]
	}
	all, deleted := map[string]int{}, map[string]int{}
	for _, node := range t.Nodes {
		if all[node.Attribution]++; !node.DeletedAt.IsZero() {
			deleted[node.Attribution]++
		}
	}
	for _, attribution := range slices.SortedFunc(maps.Keys(all), byAttribution) {
		p.line("    In all, from %s: %s, %d since deleted.", shortSource(attribution), catalog.Count(all[attribution], "nodes"), deleted[attribution])
	}
}

func (p *page) remedy(r *Remedy) {
	p.heading("Remedy: %s", r.Summary)
	if r.Origin == evidence.Simulated {
		p.line("    These answers come from a simulated cloud, and say nothing about a real project.")
	}
	rest := slices.DeleteFunc(slices.Clone(r.Options), func(o Option) bool { return o.Proposed })
	proposed := slices.DeleteFunc(slices.Clone(r.Options), func(o Option) bool { return !o.Proposed })
	for _, o := range slices.Concat(proposed, rest) {
		mark, place := " ", ""
		if o.Proposed {
			mark = "+"
		}
		if o.Zones != nil {
			place = ", in " + strings.Join(o.Zones, " ")
		}
		p.line("  %s %-10s  %d × %s, %s%s. %s", mark, o.Outlook, o.Shape.Nodes, o.Shape.MachineType, o.Path.Title(), place, o.Reason)
		if o.Withheld != "" {
			p.line("%16sNot proposed: %s.", "", o.Withheld)
		} else if o.Caveats != nil {
			p.line("%16s%s", "", strings.Join(o.Caveats, " "))
		}
	}
	const named = 3
	for _, other := range r.Elsewhere[:min(len(r.Elsewhere), named)] {
		p.line("    With a cluster elsewhere: %s", other.Summary)
	}
	if r.Diff != "" {
		p.line("")
		p.WriteString(r.Diff)
		p.heading("To apply it:")
		p.line("%s", r.Command)
	}
	p.notes(r.Notes)
}
