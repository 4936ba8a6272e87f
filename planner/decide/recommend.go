package decide

import (
	"fmt"
	"slices"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/plan"
)

// leastOptions is how long the list is made, with options that are not viable.
const leastOptions = 20

// recommendation lacks the ids of its sets.
func (c *contest) recommendation(partial bool) *plan.Recommendation {
	o := c.chosen
	r := &plan.Recommendation{
		Path: o.path, Verdict: o.standing.Verdict, Region: o.region(), Zone: o.zone, StartTime: o.start, EndTime: o.end(), ActBy: o.actBy,
		Reason: o.standing.Explain(), Basis: c.basis(partial), Cost: o.cost, Room: o.room(o.period()), Evidence: o.Evidence,
	}
	if !o.viable() && !o.firm() {
		r.StartTime, r.EndTime = time.Time{}, time.Time{}
	}
	if next := c.fallback; next != nil {
		start := plan.Later(next.start, c.giveUpAt.Add(next.wait))
		r.ActBy = o.applyBy(c.giveUpAt)
		r.Fallback = &plan.Fallback{
			Path: next.path, Zone: next.zone, Shape: next.shape(), Firm: next.firm(),
			StartTime: start, EndTime: start.Add(next.run), ActBy: c.giveUpAt, Cost: next.cost, Evidence: next.Evidence,
			Room: next.room(lo.Ternary(next.firm(), start, c.giveUpAt), start.Add(next.run)),
		}
		if next.window != nil {
			r.Fallback.Room = next.room(next.period())
		}
	}
	if first := c.first; first != nil {
		r.QueueFirst = &plan.QueueFirst{Zone: first.zone, ActBy: c.giveUpAt, Cost: first.cost, Room: first.room(first.period())}
	}
	return r
}

// basis says why a job's viable choice comes first, and claims no more than is known.
func (c *contest) basis(partial bool) string {
	viable := lo.Filter(c.ranked, func(o *option, _ int) bool { return o.viable() })
	safe, among := lo.Reject(viable, func(o *option, _ int) bool { return o != c.chosen && lo.HasKey(c.setbacks, o) }), catalog.Count(len(viable), "viable options")
	if len(viable) > 0 && !slices.Contains(safe, rank(c.spec, viable)[0]) {
		among = "the viable options that do not risk the deadline"
	}
	switch {
	case !c.spec.IsJob() || !c.chosen.viable() || c.settled():
		return ""
	case c.chosen.leads() && c.slot() != nil:
		return "It is the job's place in its schedule."
	case c.chosen.leads():
		return "It is the option that was accepted."
	case partial:
		return "The best of what could be checked."
	case len(viable) == 1:
		return "The only viable option."
	case slices.ContainsFunc(viable, (*option).stockedOut) && !c.chosen.stockedOut():
		return "First of " + among + ", with those that were reported stocked out last."
	case c.spec.Prefer == plan.Surest:
		return "The surest of " + among + "."
	case c.spec.Prefer == plan.Soonest:
		return "The soonest of " + among + "."
	case c.chosen.heldNodes < c.chosen.shape().Nodes && slices.ContainsFunc(safe, func(o *option) bool { return !o.cost.Known() }):
		return "First of " + among + ". Those without a price rank as Google usually prices their paths."
	case slices.ContainsFunc(safe, func(o *option) bool { return spend(o.cost) < spend(c.chosen.cost) }):
		return fmt.Sprintf("Within %d%% of the lowest cost of %s, and sooner or surer.", tiePercent, among)
	}
	return "The cheapest of " + among + "."
}

// listOptions has every viable option, and each shape's best on each path.
func (c *contest) listOptions() []plan.Option {
	type kind struct {
		of   *assessment
		path catalog.Path
	}
	listed, seen := []plan.Option{}, map[kind]bool{}
	for _, o := range c.ranked {
		k := kind{o.of, o.path}
		if o.viable() || !seen[k] || len(listed) < leastOptions {
			listed, seen[k] = append(listed, c.listed(o, len(listed)+1)), true
		}
	}
	return listed
}

func (c *contest) listed(o *option, rank int) plan.Option {
	listed := plan.Option{
		Rank: rank, Shape: o.shape(), Path: o.path, Zone: o.zone, Verdict: o.standing.Verdict, Firm: o.firm(),
		StartTime: o.start, EndTime: o.end(), ActBy: o.actBy, Cost: o.cost, EstimatedUptime: o.signal.EstimatedUptime, Unverified: o.unverified(),
		EstimatedWait: o.signal.EstimatedWait, Obtainability: o.signal.Obtainability, Record: o.record(),
	}
	if runs := o.of.spec.FlexRuns(); o.path == catalog.FlexStart && runs > 1 {
		listed.Runs = runs
	}
	switch setback, has := c.setbacks[o]; {
	case o == c.chosen && c.fallback != nil:
		listed.ActBy = o.applyBy(c.giveUpAt)
	case has && o != c.chosen:
		listed.Obstacle = &setback
	case !o.viable():
		listed.Obstacle = new(o.standing.Deciding())
	}
	return listed
}
