package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"example.com/obtain/catalog"
	"example.com/obtain/plan"
)

func paths(p *plan.Plan) []block {
	var items []item
	regions := newGrid(p)
	for _, name := range plan.Provisioning {
		path := p.Paths.Of(name)
		l := judged(p, name, path.Judgement)
		if name == catalog.OnDemand && path.Verdict != plan.NotOffered && len(path.Regions) > 0 {
			l = l.then(" %s", heldIn(p, path.Regions[0].Region))
		}
		if path.Verdict != plan.NotOffered {
			l = append(l, Span{Faint, " " + TradeOff(name)})
		}
		items = append(items, item{line: l})
		for _, r := range path.Regions {
			regions.set(r.Region, name, VerdictMark(r.Verdict), 0)
		}
	}
	blocks := []block{bullets(items...)}
	if len(regions.cells) > 1 {
		blocks = append(blocks, regions.table("Region", "regions")...)
	}
	return section("Provisioning paths", blocks...)
}

// heldIn counts a region's usable reservations, which On-Demand can draw on.
func heldIn(p *plan.Plan, region string) string {
	usable := 0
	for _, h := range p.Reservations {
		if h.Usable && catalog.RegionOf(h.Zone) == region {
			usable++
		}
	}
	switch {
	case usable > 0:
		return fmt.Sprintf("The region has %s.", catalog.Count(usable, "usable reservations"))
	case p.Reservation.Verdict == plan.Unknown:
		return "Its reservations are unknown."
	}
	return "The region has no usable reservation."
}

func capacity(p *plan.Plan) []block {
	zones := newGrid(p)
	var spreads []item
	scored := false
	for _, name := range plan.Provisioning {
		for _, r := range p.Paths.Of(name).Regions {
			for _, z := range r.Zones {
				var merit float64
				if z.Obtainability != nil {
					merit, scored = *z.Obtainability, true
				}
				zones.set(z.Zone, name, SignalMark(p, name, z), merit)
			}
			if r.Spread != nil && len(r.Spread.Nodes) > 1 {
				spreads = append(spreads, item{line: words(Spread(name, r.Spread))})
			}
		}
	}
	signals := zones.table("Zone", "zones")
	if len(signals) > 0 {
		intro := words(AboutSignals(p))
		if scored {
			intro = intro.then(" %s", AboutScores)
		}
		signals = append([]block{intro}, signals...)
	}
	return section("Live capacity", slices.Concat(signals, foldedList(spreads, "placements"), spotHistory(p))...)
}

// AboutSignals says what the signals of a plan's zones are for.
func AboutSignals(p *plan.Plan) string {
	return fmt.Sprintf("Each signal is for all %s in that one zone.", catalog.Count(p.Shape.Nodes, "nodes"))
}

// SignalMark judges a zone's signal alone, whatever the quota.
func SignalMark(p *plan.Plan, path catalog.Path, z plan.Zone) Span {
	style := statusStyle(z.Status)
	wait, hasWait := z.Wait()
	switch {
	case hasWait && (plan.NeverServed(p.Shape, wait) || p.Kind == plan.Job && p.Earliest().Add(wait).After(p.MustStartBy)):
		style = Doubtful
	case hasWait:
		style = Yes
	case z.Obtainability != nil && plan.Band(*z.Obtainability) == "low":
		style = Doubtful
	case z.Obtainability != nil && path == catalog.FlexStart && p.Kind == plan.Job:
		// A score does not say whether the wait ends in time.
		style = Unsure
	case z.Obtainability != nil:
		style = Yes
	}
	return Span{style, Signal(z)}
}

// Spread words the score of a placement over several zones.
func Spread(path catalog.Path, s *plan.Spread) string {
	var shares []string
	for _, zone := range slices.Sorted(maps.Keys(s.Nodes)) {
		shares = append(shares, fmt.Sprintf("%s (%s)", zone, catalog.Count(s.Nodes[zone], "nodes")))
	}
	return fmt.Sprintf("%s spread over %s scores %s.", path.Title(), strings.Join(shares, ", "), score(s.Obtainability))
}

func spotHistory(p *plan.Plan) []block {
	var rows [][]Line
	for _, r := range p.Paths.Spot.Regions {
		if r.History == nil {
			continue
		}
		rows = append(rows, []Line{words(r.Region), PreemptionRate(r.History), PriceRange(r.History.Prices)})
	}
	if len(rows) == 0 {
		return nil
	}
	return append(
		[]block{words("Spot history. " + AboutPreemption)},
		foldedTable([]string{"Region", "Preemption rate", "Price of a node-hour"}, rows, "regions")...)
}

// PreemptionRate is a region's rate over its whole history.
func PreemptionRate(h *plan.History) Line {
	if h.PreemptionRate == nil {
		return Line{{Unsure, "unknown"}}
	}
	return say("%.0f%%", *h.PreemptionRate*100)
}

// PriceRange gives the least and the most that a node-hour has cost.
func PriceRange(prices []plan.PricePoint) Line {
	if len(prices) == 0 {
		return Line{{Unsure, "unknown"}}
	}
	byPrice := func(a, b plan.PricePoint) int { return cmp.Compare(a.Hourly, b.Hourly) }
	ends := slices.Compact([]string{slices.MinFunc(prices, byPrice).Hourly.String(), slices.MaxFunc(prices, byPrice).Hourly.String()})
	oldest := slices.MinFunc(prices, func(a, b plan.PricePoint) int { return a.StartTime.Compare(b.StartTime) })
	return say("%s since %s", strings.Join(ends, " to "), oldest.StartTime.UTC().Format(time.DateOnly))
}
