package web

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/doc"
	"example.com/obtain/internal/report"
	"example.com/obtain/internal/times"
	"example.com/obtain/internal/trend"
	"example.com/obtain/plan"
)

func showCapacity(v *visit, f *form) error {
	probed, err := v.App.MachinesProbed(v.ctx, v.caller)
	if err != nil {
		return err
	}
	view := &trendView{machines: commonest(probed, asItIs)}
	if f.get("machineType") == "" && len(view.machines) > 0 {
		f.values.Set("machineType", view.machines[0])
	}
	filter := app.TrendFilter{MachineType: f.get("machineType"), Project: f.get("project"), Region: f.get("region")}
	filter.Since, filter.Until = f.days()
	if filter.MachineType != "" {
		view.Trend, err = v.App.Trend(v.ctx, v.caller, filter)
	}
	if view.Trend != nil {
		view.choose(f.get("ask"))
	}
	return v.showForm(f, err, view.page(f))
}

// pointsListed is how many of a series' newest points are in its table. The API has all.
const pointsListed = 20

var trendPaths = []catalog.Path{catalog.Spot, catalog.FlexStart, catalog.Calendar}

// trendView is the part of a trend that is for one ask.
type trendView struct {
	*trend.Trend
	axis
	// machines were probed lately, and asks are those of the trend: the commonest first.
	machines []string
	asks     []trend.Ask
	ask      trend.Ask
	// zones holds each zone's series for the ask.
	zones map[string][]trend.Series
	// longest has each path's longest wait, which tops the scale of all its charts.
	longest map[catalog.Path]time.Duration
}

// filters offers the sizes that were asked about. One that matches nothing now is kept, for the next search.
func (t *trendView) filters(f *form) []field {
	size := field{name: "ask", label: "Size", choices: []choice{{"", "The commonest"}}}
	keys := lo.Map(t.asks, func(a trend.Ask, _ int) string { return askKey(a) })
	for _, key := range lo.Uniq(lo.Compact(append(keys, f.get("ask")))) {
		size.choices = append(size.choices, choice{key, key})
	}
	return []field{machineFilter, size, regionFilter, projectFilter, sinceFilter, untilFilter}
}

func commonest[K comparable](counts map[K]int, name func(K) string) []K {
	return slices.SortedFunc(maps.Keys(counts), func(a, b K) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(name(a), name(b))) })
}

func askOf(p *plan.Plan) trend.Ask {
	ask := trend.Ask{Project: p.Project, MachineType: p.Shape.MachineType, Nodes: p.Shape.Nodes}
	if p.Shape.Attached() {
		ask.AcceleratorType, ask.AcceleratorCount = p.Shape.AcceleratorType, p.Shape.AcceleratorCount
	}
	return ask
}

// askKey names an ask, in an address and on the page.
func askKey(a trend.Ask) string {
	size := fmt.Sprintf("%d × %s", a.Nodes, a.MachineType)
	if a.AcceleratorType != "" {
		size += fmt.Sprintf(" with %d × %s", a.AcceleratorCount, a.AcceleratorType)
	}
	return size + " for " + a.Project
}

// choose narrows the view to the ask of this key, or else to the commonest.
func (t *trendView) choose(key string) {
	counts := map[trend.Ask]int{}
	for _, s := range t.Series {
		counts[s.Ask] += len(s.Points)
	}
	t.asks = commonest(counts, askKey)
	if len(t.asks) == 0 {
		return
	}
	t.ask = t.asks[max(slices.IndexFunc(t.asks, func(a trend.Ask) bool { return askKey(a) == key }), 0)]
	// The axis starts inside out, and each point widens it.
	t.zones, t.axis = map[string][]trend.Series{}, axis{t.Until, t.Since}
	t.longest = map[catalog.Path]time.Duration{}
	for _, s := range t.Series {
		if s.Ask != t.ask {
			continue
		}
		t.zones[s.Zone] = append(t.zones[s.Zone], s)
		for _, p := range s.Points {
			t.to = plan.Later(t.to, p.ObservedAt)
			if p.ObservedAt.Before(t.from) {
				t.from = p.ObservedAt
			}
			if wait, offered, _ := p.Reading(true); offered && len(s.Points) > 1 { // One point is not drawn.
				t.longest[s.Path] = max(t.longest[s.Path], time.Duration(wait))
			}
		}
	}
}

func (t *trendView) seriesOf(zone string, path catalog.Path) []trend.Series {
	return slices.DeleteFunc(slices.Clone(t.zones[zone]), func(s trend.Series) bool { return s.Path != path })
}

func zoneOf(p trend.Point) plan.Zone {
	return plan.Zone{Status: p.Status, Obtainability: p.Obtainability, EstimatedWait: p.EstimatedWait}
}

// chart draws a series' waits, or where it has none, its scores.
func (t *trendView) chart(s trend.Series) chart {
	c := chart{axis: t.axis, name: s.Path.Title() + " score in " + s.Zone, top: 1, format: func(score float64) string { return fmt.Sprintf("%.2g", score) }}
	waits := s.HasWaits()
	if waits {
		c.name, c.top = s.Path.Title()+" wait in "+s.Zone, float64(roundUp(t.longest[s.Path]))
		c.format = func(wait float64) string { return report.Roughly(time.Duration(wait)) }
	}
	for _, p := range s.Points {
		v := value{time: p.ObservedAt}
		if amount, offered, known := p.Reading(waits); offered {
			v.amount = amount
		} else {
			v.gap = lo.Ternary(known, noneGap, unknownGap)
		}
		c.values = append(c.values, v)
	}
	return c
}

// roundUp gives a scale's top: a whole number of hours, or of days.
func roundUp(d time.Duration) time.Duration {
	unit := time.Hour
	if d > times.Day {
		unit = times.Day
	}
	return max((d + unit - 1).Truncate(unit), unit)
}

// pointMark words a point. With no deadline to judge it by, a value gets no sign.
func pointMark(p trend.Point) doc.Span {
	switch {
	case !p.StartTime.IsZero():
		return doc.Span{Text: fmt.Sprintf("%s, %s ahead", dayAndTime(p.StartTime), report.Roughly(p.StartTime.Sub(p.ObservedAt)))}
	case p.Status == plan.Scored:
		return doc.Span{Text: report.Signal(zoneOf(p))}
	}
	m := report.StatusMark(p.Status)
	if p.Status == plan.NoCapacity && !p.SearchedUntil.IsZero() {
		m.Text += " up to " + day(p.SearchedUntil)
	}
	return m
}

func seriesCaption(s trend.Series) string {
	return catalog.Count(len(s.Points), "answers") + forRun(s.DurationHours)
}

// apiURL is where the API serves the same trend.
func (t *trendView) apiURL(f *form) string {
	return "/v1/capacity?" + url.Values{
		"machineType": {t.MachineType}, "project": {f.get("project")}, "region": {f.get("region")},
		"since": {times.Format(t.Since)}, "until": {times.Format(t.Until)},
	}.Encode()
}
