package convert

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/computeclass"
)

// gpuResource is what pods ask for, and the key of the taint on GPU nodes.
const gpuResource = "nvidia.com/gpu"

// wantsGPUs reports whether the requirements rule out nodes without GPUs.
func (p *pool) wantsGPUs() bool {
	categories, listed := p.needs[category].listed()
	onlyGPUs := listed && len(categories) > 0 && !slices.ContainsFunc(categories, func(c string) bool { return c != "g" && c != "p" })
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
		if p.needs[category].allows(g.name[:1]) && p.needs[generation].allows(strconv.Itoa(g.generation)) && p.needs[awsFamily].allows(g.name) {
			rules = append(rules, p.likeGPUFamily(g, 0)...)
		}
	}
	names, listed := p.needs[gpuName].listed()
	for _, name := range names {
		a, known := catalog.LookupAccelerator(name)
		standIn := slices.IndexFunc(gpuFamilies, func(g gpuFamily) bool { return g.gpu == name })
		switch {
		case known && a.TPU.Label == "":
			rules = append(rules, p.withGPUs(p.sized(rule{}), a.Type, 0)...)
		case standIn >= 0:
			p.lose(p.needs[gpuName].path(), "Google has no %s; check that the workload runs on %s", name, gpuFamilies[standIn].nearest)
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
	return p.withGPUs(p.sized(rule{}), g.nearest, count)
}

// allowsModel reports whether the pool allows a GPU by any of its names.
func (p *pool) allowsModel(a catalog.Accelerator) bool {
	names := append([]string{a.Type}, a.Aliases...)
	if slices.ContainsFunc(p.needs[gpuName], requirement.isList) {
		return slices.ContainsFunc(names, p.needs[gpuName].allows)
	}
	return !slices.ContainsFunc(names, func(name string) bool { return !p.needs[gpuName].allows(name) })
}

// withGPUs returns the rule once for each number of the GPU that a node can
// have and the pool allows. A count above zero asks for that number alone.
func (p *pool) withGPUs(r rule, model string, count int) []rule {
	if a, _ := catalog.LookupAccelerator(model); !p.needs[gpuMaker].allows("nvidia") || a.MemoryGB*1024 < p.needs[gpuMemoryMiB].least() {
		return nil
	}
	r.GPU = &computeclass.GPU{Type: model, Count: count}
	var rules []rule
	for _, m := range distinct(r.Machines(), func(m catalog.Machine) string { return strconv.Itoa(m.AcceleratorsPerNode) }) {
		if p.needs[gpuCount].allows(strconv.Itoa(m.AcceleratorsPerNode)) && p.allowsFamily(m.Family()) {
			r.GPU = &computeclass.GPU{Type: model, Count: m.AcceleratorsPerNode}
			rules = append(rules, r)
		}
	}
	return rules
}

// title names a rule's hardware.
func title(r rule) string {
	host := cmp.Or(r.MachineType, r.MachineFamily)
	if r.GPU == nil {
		return host
	}
	return strings.TrimSuffix(fmt.Sprintf("%d × %s on %s", r.GPU.Count, r.GPU.Type, host), " on ")
}
