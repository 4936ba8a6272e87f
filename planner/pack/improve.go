package pack

import "slices"

const (
	// workPerJob is what each job of a group of fullGroup or more gets in one turn, and mostWork
	// what a problem gets in all. A processor does about 20 million in a second.
	workPerJob = 31_250
	fullGroup  = 30
	mostWork   = 60_000_000

	fewestTurns, mostTurns = 4, 48
	// A search ends spareTurns after patience times the turns that it took to find its best.
	// So an easy problem ends soon, and one that keeps getting better goes on.
	patience, spareTurns = 4, 12
)

// effort is the most turns that a search gets, and the work in each.
type effort struct{ turns, work int64 }

// effortFor is a group's share of the work. A small group has few schedules, and needs much less.
func effortFor(group, jobs int64) effort {
	size := min(group, fullGroup)
	perJob := max(1, min(workPerJob*size*size/fullGroup/fullGroup, mostWork/fewestTurns/jobs))
	return effort{min(mostTurns, mostWork/perJob/jobs), group * perJob}
}

// improve looks for better than the best of a cleared draft, and clears it again. In each turn, an
// auction is good at finding room for one more job, and rebuilding at trimming the cost of what it found.
func improve(d *draft, best *record, e effort) {
	cost := usualCost(d.jobs)
	a, r := newAuction(d, best.seats, cost), rebuilder{draft: d}
	for turn, bestTurn := int64(1), int64(1); turn <= min(e.turns, patience*bestTurn+spareTurns) && !best.score.ideal(); turn++ {
		before := slices.Clone(best.score.merit())
		found := a.run(e.work * 3 / 4)
		found.restore(d)
		best.keep(d)
		r.run(e.work/4, cost*15/100, best)
		d.clear()
		if !slices.Equal(before, best.score.merit()) {
			bestTurn = turn
		}
	}
}

// usualCost is the mean, over the jobs, of the best option that costs anything.
func usualCost(jobs []*contender) int64 {
	var sum, paying int64
	for _, c := range jobs {
		if i := slices.IndexFunc(c.options, func(o option) bool { return o.Cost > 0 }); i >= 0 {
			sum, paying = sum+c.options[i].Cost, paying+1
		}
	}
	return sum / max(1, paying)
}
