package pack

import (
	"cmp"
	"slices"
)

// Solve places the most jobs of the highest priority, then of the next, then has the least
// reluctance, and then the least cost. In what it returns, no job could move to a better or an
// earlier mode, or to an earlier start, unless another moved too.
//
// It is never worse than InOrder. It counts its work and reads no clock, so a problem has the
// same solution on every run and processor.
func Solve(p Problem) Solution {
	t, options := newTimetable(p.Resources), rankedOptions(p.Jobs)
	reduce(t, options)
	rivals := rivalsOf(len(p.Resources), options)
	jobs := make([]contender, len(p.Jobs))
	for j := range jobs {
		jobs[j].priority, jobs[j].options = p.Jobs[j].Priority, options[j]
		for _, rival := range rivals[j] {
			jobs[j].rivals = append(jobs[j].rivals, &jobs[rival])
		}
	}
	s := Solution{Placements: make([]Placement, len(jobs)), Optimal: true}
	for _, group := range groupsOf(rivals) {
		var members []*contender
		for _, j := range group {
			members = append(members, &jobs[j])
		}
		d := newDraft(t, members)
		s.Optimal = d.solve(effortFor(int64(len(group)), int64(len(jobs)))) && s.Optimal
	}
	for j, c := range jobs {
		s.Placements[j] = Placement{c.option().index, c.start}
	}
	return s
}

// solve seats a group's jobs, and says whether it has shown that there is no better way.
func (d *draft) solve(e effort) (optimal bool) {
	byPriority := slices.Clone(d.jobs)
	slices.SortStableFunc(byPriority, func(a, b *contender) int { return cmp.Compare(a.level, b.level) })
	var best record
	for _, order := range [][]*contender{byPriority, d.jobs} {
		d.fill(order)
		best.keep(d)
		d.clear()
	}
	if len(d.jobs) > 1 {
		improve(d, &best, e)
	}
	optimal = best.score.ideal() || len(d.jobs) <= provableJobs && prove(d, &best)
	best.restore(d)
	d.settle()
	return optimal
}

// InOrder is what planning the jobs one by one gives. Each in the order given, whatever its
// priority, takes its best mode that fits, at its first start that fits.
func InOrder(p Problem) Solution {
	t := newTimetable(p.Resources)
	placements := make([]Placement, len(p.Jobs))
	for j, options := range rankedOptions(p.Jobs) {
		s := t.firstChoice(options, 0)
		t.hold(&options[s.rank], s.start)
		placements[j] = Placement{options[s.rank].index, s.start}
	}
	return Solution{Placements: placements}
}
