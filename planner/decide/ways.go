package decide

import (
	"fmt"
	"slices"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
	"example.com/obtain/planner/snapshot"
)

// Prospects is all that a schedule needs to know of one job.
type Prospects struct {
	Spec *plan.Spec
	// Ways are in the job's own order of preference.
	Ways []Way
	// Obstacle and Changes say, for a job with no way, why, and what would give it one.
	Obstacle string
	Changes  []plan.Alternative
	Barred   []Barred
	// Gaps names what could not be read, and might have given it more.
	Gaps []string
	// Analyse covers the records that the ways rest on.
	Analyse func() []Analysis
}

// Way is a viable option, as a schedule may take it: now, or put off.
type Way struct {
	plan.Choice
	// Room is at its earliest start. It can start as late as Latest.
	Room   plan.Room
	Latest time.Time
	// LastStart is the last at which the job itself may start, and Until is when its reservations end, if they do.
	LastStart, Until time.Time
	FlexRun          time.Duration
	Cost             *plan.Cost
	// Weight is its cost. Without a price, it is just above that of the option before it.
	Weight plan.Money
	// Reluctance is how much the job's own rules and preference have against it, whatever its cost.
	Reluctance int
	Held       []plan.Held
	// Advised is set where it rests on Google's advice, which covers one request.
	Advised bool

	asked plan.Candidate
	zones []string
	// divisible is its option, if the zone has several reservations for it.
	divisible *option
}

// Narrow returns the request for the job's own plan, when it takes this way at some start.
func (w Way) Narrow(request plan.Request, start time.Time) plan.Request {
	request = request.For(w.asked)
	request.Locations, request.Alternatives = w.zones, false
	if start.After(w.Room.StartTime) {
		request.NotBefore = times.Format(start)
	}
	return request
}

// Change offers the way to a job that makes some change.
func (w Way) Change(kind plan.AlternativeKind, change string) plan.Alternative {
	return plan.Alternative{
		Kind: kind, Summary: withCost(change, w.Cost), Verdict: plan.Viable, Path: w.Path, Region: catalog.RegionOf(w.Zone), Zone: w.Zone, Cost: w.Cost, Evidence: []string{},
	}
}

// Prospect judges a job against the use that lasts. Claims end, so a schedule fits it round them by itself.
func Prospect(in Input, spec *plan.Spec, snap *snapshot.Snapshot) (Prospects, snapshot.Needs) {
	in.Memory.Claims = lo.Map(in.Memory.Claims, func(c plan.Claimed, _ int) plan.Claimed {
		c.Own = true
		return c
	})
	c, needs := knowledge{&in, snap}.contest(spec)
	if !needs.None() {
		return Prospects{}, needs
	}
	p := Prospects{Spec: spec, Ways: c.ways(), Barred: c.barred(), Gaps: c.unread(func([]*option) bool { return true }), Analyse: func() []Analysis { return analyses(c.asked) }}
	if len(p.Ways) == 0 {
		p.Obstacle, p.Changes = c.obstacle(), slices.Concat(c.quotaIncreases(), c.looserTerms(nil), c.laterDeadline(nil))
		slices.SortStableFunc(p.Changes, func(x, y plan.Alternative) int { return x.Verdict.Compare(y.Verdict) })
	}
	return p, snapshot.Needs{}
}

func (c *contest) obstacle() string {
	if len(c.ranked) == 0 {
		return c.lead.paths.FlexStart.Deciding().Message
	}
	// A reason of quota or of the request's own terms can be acted on, and so says more than a missing signal.
	o := lo.FindOrElse(c.ranked, c.ranked[0], func(o *option) bool {
		return o.own || o.supply.Verdict == plan.Viable && !o.standing.Has(plan.ReasonNotInterruptible)
	})
	where := o.zone
	if len(c.asked) > 1 {
		where += ", for " + o.shape().Title() + ","
	}
	return fmt.Sprintf("No option is viable, even by itself. %s in %s is %s: %s", o.path.Title(), where, o.standing.Verdict, o.standing.Deciding().Message)
}

func (c *contest) ways() (ways []Way) {
	options := []*option{c.chosen}
	if !c.settled() {
		options = slices.Concat(c.ranked, lo.FlatMap(c.asked, func(a *assessment, _ int) []*option { return a.otherHoldings() }))
	}
	options = lo.Filter(options, func(o *option, _ int) bool { return o.viable() })
	// Another job may get a reservation, so only a window is a way back to count on.
	windows := lo.Filter(options, func(o *option, _ int) bool { return o.window != nil })
	weights, before := map[*option]plan.Money{}, plan.Money(0)
	for _, o := range byCost(options) {
		before = lo.Ternary(o.cost.Known(), lo.FromPtr(o.cost).Total, before+1)
		weights[o] = before
	}
	for _, o := range options {
		ways = append(ways, o.ways(windows, weights[o], c.dislike(o, options))...)
	}
	return ways
}

// mostAnchors bounds the reservations that a job is offered one by one.
const mostAnchors = 32

// otherHoldings are the options that a job by itself has no use for: on each other
// reservation, and On-Demand with none.
func (a *assessment) otherHoldings() (options []*option) {
	usable := lo.Filter(a.held, func(h plan.Held, _ int) bool { return h.Usable && a.open(catalog.Reservation) })
	for i, anchor := range lo.Slice(usable, 0, mostAnchors) {
		start := plan.Later(a.spec.Earliest(), anchor.StartTime)
		nodes, held := a.fill(slices.Concat(usable[i:], usable[:i]), anchor.Zone, start)
		known := func(o *option) bool {
			return slices.EqualFunc(o.held, held, func(x, y plan.Held) bool { return x.Resource() == y.Resource() })
		}
		if nodes == a.spec.Shape.Nodes && !slices.ContainsFunc(a.options[catalog.Reservation], known) {
			options = append(options, a.judgeCover(anchor.Zone, start, held))
		}
	}
	bare := *a
	bare.held = nil
	for _, o := range a.options[catalog.OnDemand] {
		if o.heldNodes > 0 && !a.heldOnly {
			options = append(options, bare.judgeTry(a.regionOf(o.zone), o.path, o.signal, false))
		}
	}
	return options
}

// Reluctances. A risk outweighs any preference.
const (
	forDelay = 500
	forRisk  = 1000
)

// dislike is how far down the request's preference an option is, apart from its cost.
func (c *contest) dislike(o *option, all []*option) int {
	switch c.spec.Prefer {
	case plan.Surest:
		return slices.Index(catalog.Paths, o.path)
	case plan.Soonest:
		return min(lo.CountBy(all, func(other *option) bool { return other.start.Before(o.start) }), forDelay-1)
	}
	return 0
}

// way is the option with all of its starts.
func (o *option) way() Way {
	a := o.of
	start, end := o.period()
	way := Way{
		Choice: o.choice(), Room: *o.room(start, end), Latest: lo.Ternary(o.window != nil || o.own, start, o.actBy), LastStart: o.lastStart(),
		FlexRun: a.spec.FlexRun(), Cost: o.cost, Held: o.held, Advised: o.window != nil || o.signal.Status == plan.Scored,
		asked: a.spec.Asked, zones: a.regionOf(o.zone).zones,
	}
	if len(o.beside()) > 1 {
		way.divisible = o
	}
	way.Until = lo.Earliest(lo.Compact(lo.Map(o.held, func(h plan.Held, _ int) time.Time { return h.EndTime }))...)
	if !way.Until.IsZero() && !o.own {
		way.Latest = lo.Earliest(way.Latest, way.Until.Add(-end.Sub(start)))
	}
	return way
}

// ways gives the option once for each stretch of starts that the job likes less than the one before.
func (o *option) ways(windows []*option, weight plan.Money, dislike int) (ways []Way) {
	a, way := o.of, o.way()
	way.Weight, way.Reluctance = weight, dislike
	start, last := way.Room.StartTime, way.Latest
	upTo := func(latest time.Time, more int) {
		if way.Latest = lo.Earliest(latest, last); !way.Latest.Before(start) && (len(ways) == 0 || way.Latest.After(ways[len(ways)-1].Latest)) {
			ways = append(ways, way)
		}
		way.Reluctance += more
	}
	safe := last
	if !o.firm() && a.spec.Prefer != plan.Surest {
		safe = o.safeUntil(windows)
	}
	if o.stockedOut() {
		safe = time.Time{}
	}
	if a.spec.Prefer == plan.Soonest {
		upTo(lo.Earliest(start, safe), forDelay)
	}
	upTo(safe, forRisk)
	upTo(last, 0)
	return ways
}
