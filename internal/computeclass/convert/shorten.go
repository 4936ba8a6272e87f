package convert

import (
	"reflect"
	"slices"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/computeclass"
)

// shorten keeps the class within MaxPriorities. It keeps it within
// MaxConfigurations too where it can, by dropping families that Obtain chose.
func (c class) shorten() {
	slots := lo.SumBy(c, func(p *pool) int { return len(p.purchases()) })
	for _, p := range c {
		p.shorten(max(computeclass.MaxPriorities/slots, 1))
	}
	if slots > computeclass.MaxPriorities {
		c[0].lose("spec.weight", "the pools come to %d priorities, and GKE starves the end of a list of more than %d; merge or drop some", slots, computeclass.MaxPriorities)
	}
	for _, p := range slices.Backward(c) {
		for c.configurations() > computeclass.MaxConfigurations {
			if !p.dropSpareFamily() {
				break
			}
		}
	}
	if n := c.configurations(); n > computeclass.MaxConfigurations {
		c[0].note(nodeSpec+"requirements", "the families expand to about %d configurations, and GKE checks the availability of only the first %d; raise minCores where the pods allow",
			n, computeclass.MaxConfigurations)
	}
}

func (c class) configurations() (total int) {
	for _, p := range c {
		for _, path := range p.purchases() {
			total += computeclass.Configurations(p.rulesFor(path, p.hardware...)...)
		}
	}
	return total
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

// shorten brings the pool's hardware down to a number of rules: first by putting
// each family's sizes into one rule, and then by leaving the last out.
func (p *pool) shorten(most int) {
	exact := byFamily(p.hardware, false)
	p.hardware = exact
	if len(exact) > most {
		p.hardware = byFamily(exact, true)
	}
	if !reflect.DeepEqual(p.hardware, exact) {
		p.lose(p.needs[instanceType].path(), "there are too many machine types to list, so each family has one priority, from its least size up")
	}
	if len(p.hardware) <= most {
		return
	}
	titles := lo.Map(p.hardware[most:], func(r rule, _ int) string { return title(r) })
	p.hardware = p.hardware[:most]
	p.lose(nodeSpec+"requirements", "GKE starves the end of a list of more than %d priorities, so these are left out: %s", computeclass.MaxPriorities, firstFew(titles))
}

// byFamily keeps one CPU rule for each family, with the least of its sizes.
// Machine types stay as they are unless widen is set.
func byFamily(rules []rule, widen bool) []rule {
	var merged []rule
	for _, r := range rules {
		if m, ok := catalog.LookupMachine(r.MachineType); ok && widen && r.GPU == nil {
			r = rule{MachineFamily: m.MachineFamily, MinCores: m.VCPUsPerNode, MinMemoryGB: m.MemoryGBPerNode}
		}
		i := slices.IndexFunc(merged, func(other rule) bool { return title(other) == title(r) })
		if i < 0 {
			merged = append(merged, r)
			continue
		}
		merged[i].MinCores, merged[i].MinMemoryGB = min(merged[i].MinCores, r.MinCores), min(merged[i].MinMemoryGB, r.MinMemoryGB)
	}
	return merged
}
