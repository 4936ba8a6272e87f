package convert

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/kube/workload"
)

// gpuResource is what pods ask for, and the key of the taint on GPU nodes.
const gpuResource = string(workload.GPU)

// wantsGPUs reports whether the requirements rule out nodes without GPUs.
func (p *pool) wantsGPUs() bool {
	categories, _ := p.needs[category].listed()
	onlyGPUs := len(categories) > 0 && lo.Every([]string{"g", "p"}, categories)
	counts := p.needs[gpuCount]
	needsLabel := slices.ContainsFunc([]trait{gpuName, gpuMaker, gpuMemoryMiB}, func(t trait) bool { return !p.needs[t].allows("") })
	return onlyGPUs || needsLabel || !counts.allows("") && !counts.allows("0")
}

// keptForGPUs reports whether the pool allows GPUs, and is tainted so that only
// the pods that want them come.
func (p *pool) keptForGPUs() bool {
	return (p.needs[category].allows("g") || p.needs[category].allows("p")) &&
		slices.ContainsFunc(p.spec.Template.Spec.Taints, func(t computeclass.Taint) bool { return t.Key == gpuResource })
}

func (p *pool) accelerated() bool {
	return slices.ContainsFunc(p.hardware, func(r rule) bool { return r.GPU != nil })
}

// anyGPUs returns the rules for the GPUs that the pool's requirements allow.
func (p *pool) anyGPUs() []rule {
	var rules []rule
	for _, g := range gpuFamilies {
		if p.needs[category].allows(g.name[:1]) && p.needs[generation].allowsNumber(g.generation) && p.needs[awsFamily].allows(g.name) {
			rules = append(rules, p.likeGPUFamily(g, 0)...)
		}
	}
	names, listed := p.needs[gpuName].listed()
	for _, name := range names {
		a, known := catalog.LookupAccelerator(name)
		standIn, hasStandIn := lo.Find(gpuFamilies, func(g gpuFamily) bool { return g.gpu == name })
		switch {
		case known && hasStandIn && len(p.needs[instanceSize]) > 0: // Only its families, above, have sizes.
		case known && a.TPU.Label == "":
			rules = append(rules, p.withGPUs(p.sized(rule{}), a.Type, 0)...)
		case hasStandIn:
			p.lose(p.needs[gpuName].path(), "Google has no %s; check that the workload runs on %s", name, standIn.nearest)
		default:
			p.lose(p.needs[gpuName].path(), "Google has nothing like the GPU %q", name)
		}
	}
	if !listed {
		p.note(nodeSpec+"requirements", "no GPU model is named; remove from the class those that the workload cannot run on")
	}
	return rules
}

func (p *pool) likeGPUFamily(g gpuFamily, count int) []rule {
	if !p.needs[gpuName].allows(g.gpu) {
		return nil
	}
	counts := []int{count}
	// A pool that counts GPUs itself, and names no size, need not be for AWS.
	if count == 0 && (len(p.needs[gpuCount]) == 0 || len(p.needs[instanceSize]) > 0) {
		counts = p.gpuCounts(g)
	}
	return lo.FlatMap(counts, func(n, _ int) []rule { return p.withGPUs(p.sized(rule{}), g.nearest, n) })
}

// allowsModel reports whether the pool allows a GPU by any of its names.
func (p *pool) allowsModel(a catalog.Accelerator) bool {
	names := append([]string{a.Type}, a.Aliases...)
	if slices.ContainsFunc(p.needs[gpuName], requirement.isList) {
		return slices.ContainsFunc(names, p.needs[gpuName].allows)
	}
	return lo.EveryBy(names, p.needs[gpuName].allows)
}

// withGPUs returns the rule once for each number of the GPU that a node can
// have and the pool allows. A count above zero asks for that number alone.
func (p *pool) withGPUs(r rule, model string, count int) []rule {
	if a, _ := catalog.LookupAccelerator(model); !p.needs[gpuMaker].allows("nvidia") || a.MemoryGB*1024 < p.needs[gpuMemoryMiB].least() {
		return nil
	}
	r.GPU = &computeclass.GPU{Type: model, Count: count}
	var rules []rule
	for _, m := range lo.UniqBy(r.Machines(), func(m catalog.Machine) int { return m.AcceleratorsPerNode }) {
		// Google's hosts differ from other clouds', so the smallest stands even where it has too many vCPUs.
		tooLarge := count == 0 && len(rules) > 0 && p.mostVCPUs() > 0 && m.VCPUsPerNode > p.mostVCPUs()
		if !tooLarge && p.needs[gpuCount].allowsNumber(m.AcceleratorsPerNode) && p.allowsFamily(m.Family()) {
			r.GPU = &computeclass.GPU{Type: model, Count: m.AcceleratorsPerNode}
			rules = append(rules, r)
		}
	}
	return rules
}

// capGPUMemory drops the models that have more memory than the pool allows, unless all do.
func (p *pool) capGPUMemory() {
	// AWS gives what is usable, such as 22,888 MiB of an L4's 24 GB.
	const usableMiBPerGB = 920
	limit := p.needs[gpuMemoryMiB]
	within, above := lo.FilterReject(p.hardware, func(r rule, _ int) bool {
		a, _ := catalog.LookupAccelerator(kindOf(r))
		return limit.most() == 0 || a.MemoryGB*usableMiBPerGB <= limit.most()
	})
	switch models := firstFew(lo.Uniq(lo.Map(above, func(r rule, _ int) string { return kindOf(r) }))); {
	case len(within) == 0:
		p.lose(limit.path(), "Google's nearest GPUs have more memory than the pool allows: %s", models)
	case len(above) > 0:
		p.hardware = within
		p.note(limit.path(), "these have more memory than the pool allows, and are left out: %s", models)
	}
}

// title names a rule's hardware.
func title(r rule) string {
	host := cmp.Or(r.MachineType, r.MachineFamily)
	if r.GPU == nil {
		return host
	}
	return strings.TrimSuffix(fmt.Sprintf("%d × %s on %s", r.GPU.Count, r.GPU.Type, host), " on ")
}
