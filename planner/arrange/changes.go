package arrange

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
	"example.com/obtain/planner/decide"
	"example.com/obtain/planner/pack"
)

// withBarredWays is the board as it would be if each unplaced job had its barred ways too, after its own.
func (b *Board) withBarredWays() *Board {
	wider := *b
	wider.jobs = lo.Map(b.jobs, func(job Job, i int) Job {
		if b.solution.Placements[i].Mode == pack.Unplaced {
			job.Ways = slices.Concat(job.Ways, lo.Map(job.Barred, func(barred decide.Barred, _ int) decide.Way { return barred.Way }))
		}
		return job
	})
	wider.state()
	return &wider
}

// changes has the least of each kind that would place a job, with every other where it is.
// The board is one with barred ways.
func (b *Board) changes(i int, hindrances []pack.Hindrance) []plan.Alternative {
	job := b.jobs[i]
	own := len(job.Ways) - len(job.Barred)
	allowed := slices.Clone(hindrances[:own])
	var terms []plan.Alternative
	for k, barred := range job.Barred {
		switch h := hindrances[own+k]; {
		case barred.Unless == nil:
			allowed = append(allowed, h)
		case len(h.Lacks) == 0:
			terms = append(terms, *barred.Unless)
		}
	}
	found := slices.Concat(b.laterDeadline(i, hindrances[:own]), b.moreQuota(job, allowed), terms)
	// What would let the job run by itself is still worth knowing, though it may not be enough here.
	for _, alone := range job.Changes {
		if !slices.ContainsFunc(found, func(a plan.Alternative) bool { return a.Kind == alone.Kind }) {
			if alone.Verdict == plan.Viable && len(b.jobs)+len(b.claims) > 1 {
				alone.Verdict, alone.Summary = plan.Unknown, alone.Summary+" It must then find room beside the other jobs."
			}
			found = append(found, alone)
		}
	}
	return found
}

// laterDeadline takes no window, which cannot move, and no reservation that would have ended.
func (b *Board) laterDeadline(i int, hindrances []pack.Hindrance) (least []plan.Alternative) {
	for _, h := range hindrances {
		way, end := b.jobs[i].Ways[h.Mode], b.at(h.FirstStart+b.problem.Jobs[i].Modes[h.Mode].Length)
		movable := h.FirstStart >= 0 && way.Path != catalog.Calendar && (way.Until.IsZero() || !end.After(way.Until))
		// The jobs before it may start with the clock, so there must be time to ask again.
		if deadline := end.Add(plan.TimeToAct); movable && (least == nil || deadline.Before(least[0].Deadline)) {
			later := way.Change(plan.LaterDeadline, fmt.Sprintf("Move the deadline to %s, for %s in %s.", times.Format(deadline), way.Path.Title(), way.Zone))
			later.Deadline = deadline
			least = []plan.Alternative{later}
		}
	}
	return least
}

// moreQuota takes the way that lacks the fewest quotas, and then the least of them.
func (b *Board) moreQuota(job Job, hindrances []pack.Hindrance) []plan.Alternative {
	ofQuota := lo.Filter(hindrances, func(h pack.Hindrance, _ int) bool {
		return len(h.Lacks) > 0 && lo.EveryBy(h.Lacks, func(u pack.Use) bool { return b.resources[u.Resource].Metric != "" })
	})
	if len(ofQuota) == 0 {
		return nil
	}
	least := slices.MinFunc(ofQuota, func(x, y pack.Hindrance) int {
		return cmp.Or(len(x.Lacks)-len(y.Lacks), cmp.Compare(x.Lacks[0].Amount, y.Lacks[0].Amount))
	})
	way := job.Ways[least.Mode]
	raises := lo.Map(least.Lacks, func(u pack.Use, _ int) string {
		r := b.resources[u.Resource]
		use, _ := way.Room.Of(r.Resource)
		return fmt.Sprintf("%s%s to %d", r.Metric, lo.Ternary(r.Location == "", "", " in "+r.Location), use.Unclaimed+use.Capacity+u.Amount)
	})
	increase := way.Change(plan.QuotaIncrease, fmt.Sprintf("Raise %s, for %s in %s.", strings.Join(raises, " and "), way.Path.Title(), way.Zone))
	// Its own size has been asked about, so only company needs confirming.
	crowded := func(s seat) bool { return s.Advised && nameOf(s.Way) == nameOf(way) }
	if way.Advised && slices.ContainsFunc(b.seats(b.solution), crowded) {
		increase.Verdict, increase.Summary = plan.Unknown, increase.Summary+" Google must then confirm the larger sum."
	}
	return []plan.Alternative{increase}
}
