package convert

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/computeclass"
)

// shorten keeps the class within MaxPriorities, unless that would cost it a GPU
// model. It keeps it within MaxConfigurations too where it can, by dropping families that Obtain chose.
func (c class) shorten() {
	slots := lo.SumBy(c, func(p *pool) int { return len(p.purchases()) })
	for _, p := range c {
		p.shorten(max(computeclass.MaxPriorities/slots, 1))
	}
	if n := lo.SumBy(c, func(p *pool) int { return len(p.rules()) }); n > computeclass.MaxPriorities && len(c) > 1 {
		c[0].lose("spec.weight", "the pools come to %d priorities, and GKE starves the end of a list of more than %d; merge or drop some", n, computeclass.MaxPriorities)
	} else if n > computeclass.MaxPriorities {
		c[0].lose(nodeSpec+"requirements", "its GPU models come to %d priorities, and GKE starves the end of a list of more than %d; drop those that the workload does not need", n, computeclass.MaxPriorities)
	}
	n := c.configurations()
	for _, p := range slices.Backward(c) {
		for n > computeclass.MaxConfigurations && p.dropSpareFamily() {
			n = c.configurations()
		}
	}
	if n > computeclass.MaxConfigurations {
		c[0].note(nodeSpec+"requirements", "the families expand to about %d configurations, and GKE checks the availability of only the first %d; raise minCores where the pods allow",
			n, computeclass.MaxConfigurations)
	}
}

func (p *pool) rules() []rule {
	return lo.FlatMap(p.purchases(), func(path catalog.Path, _ int) []rule { return p.rulesFor(path, p.hardware...) })
}

func (c class) configurations() int {
	return lo.SumBy(c, func(p *pool) int { return computeclass.Configurations(p.rules()...) })
}

// dropSpareFamily takes out the last family that Obtain chose and that is not
// its architecture's only one. Two always stay, so that there is a fallback.
func (p *pool) dropSpareFamily() bool {
	isArm := func(r rule) bool { return r.Machines()[0].Family().Arm }
	for i := len(p.hardware) - 1; i > 0 && p.familiesAreOurs && len(p.hardware) > 2; i-- {
		if isArm(p.hardware[i]) == isArm(p.hardware[i-1]) {
			p.hardware = slices.Delete(p.hardware, i, i+1)
			return true
		}
	}
	return false
}

// shorten brings the pool's hardware down to a number of rules. Every model or
// family gets one before any gets a second, and no GPU model is left out.
func (p *pool) shorten(most int) {
	p.hardware = byFamily(p.hardware)
	kinds := lo.PartitionBy(p.hardware, kindOf)
	if p.accelerated() {
		most = max(most, len(kinds))
	}
	if len(p.hardware) <= most {
		return
	}
	turns := lo.Interleave(lo.Map(kinds, func(sizes []rule, _ int) []rule { return byWorth(sizes) })...)
	kept := lo.Map(turns[:most], func(r rule, _ int) string { return title(r) })
	var left []rule
	p.hardware, left = lo.FilterReject(p.hardware, func(r rule, _ int) bool { return slices.Contains(kept, title(r)) })
	p.lose(nodeSpec+"requirements", "GKE starves the end of a list of more than %d priorities, so these are left out: %s",
		computeclass.MaxPriorities, firstFew(lo.Map(left, func(r rule, _ int) string { return title(r) })))
}

// kindOf names a rule's GPU model, or else its family.
func kindOf(r rule) string {
	model, _ := r.Accelerator()
	return cmp.Or(model, r.Family())
}

// byWorth orders the sizes of one kind. The largest comes first, since it holds
// every pod that the pool did, and then the smallest, which wastes least.
func byWorth(sizes []rule) []rule {
	sizes = slices.SortedStableFunc(slices.Values(sizes), func(a, b rule) int { return computeclass.BySize(a.Machines()[0], b.Machines()[0]) })
	return slices.Concat(sizes[len(sizes)-1:], sizes[:len(sizes)-1])
}

// byFamily keeps one rule for each family or number of GPUs, with the least of
// its sizes. Machine types stay as they are: a family would allow more than the pool did.
func byFamily(rules []rule) []rule {
	var merged []rule
	for _, r := range rules {
		i := slices.IndexFunc(merged, func(other rule) bool { return title(other) == title(r) })
		if i < 0 {
			merged = append(merged, r)
			continue
		}
		merged[i].MinCores, merged[i].MinMemoryGB = min(merged[i].MinCores, r.MinCores), min(merged[i].MinMemoryGB, r.MinMemoryGB)
	}
	return merged
}
