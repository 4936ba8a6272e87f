package fix

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/computeclass/lint"
)

// fallbacksAdded is how many families a class that has one gains, at most.
const fallbacksAdded = 2

// generalPurpose are tried when a family's own fallbacks do not suit.
var generalPurpose = []string{"n4", "c3", "c3d", "n2", "n2d", "c4", "e2", "n4a", "c4a", "t2a"}

// isPlainCPU reports whether the rule is known to create nodes with no accelerator.
func isPlainCPU(p computeclass.Priority) bool {
	family, _ := catalog.LookupFamily(p.Family())
	return len(family.Series) > 0 && p.GPU == nil && p.TPU == nil
}

// isPortable reports whether another machine type could do the rule's job: it
// asks for nothing that only some have.
func isPortable(o object, p computeclass.Priority) bool {
	return isPlainCPU(p) && len(p.Machines()) > 0 && !strings.Contains(p.Machines()[0].MachineType, "lssd") &&
		(p.Storage == nil || p.Storage.LocalSSDCount == 0) && p.Placement == nil && p.MinCPUPlatform == "" && o.index("enableNestedVirtualization") < 0
}

// asFamily returns the rule for any machine of a family that has at least a size.
func asFamily(o object, family string, least catalog.Floor) object {
	head := object{}.with("machineFamily", family)
	if least.VCPUs > 0 {
		head = head.with("minCores", least.VCPUs)
	}
	if least.MemoryGB > 0 {
		head = head.with("minMemoryGb", least.MemoryGB)
	}
	return slices.Concat(head, o.without("machineFamily", "machineType", "minCores", "minMemoryGb"))
}

// sizeOf returns the least that a rule's nodes have, as its author wrote it.
func sizeOf(p computeclass.Priority) catalog.Floor {
	if m, ok := catalog.LookupMachine(p.MachineType); ok {
		return catalog.Floor{VCPUs: m.VCPUsPerNode, MemoryGB: m.MemoryGBPerNode}
	}
	return catalog.Floor{VCPUs: p.MinCores, MemoryGB: p.MinMemoryGB}
}

// smallestHolding returns the family's smallest machine that has at least a size and holds the pods.
func (d *draft) smallestHolding(family string, least catalog.Floor) (catalog.Machine, bool) {
	machines := computeclass.Priority{MachineFamily: family, MinCores: least.VCPUs, MinMemoryGB: least.MemoryGB}.Machines()
	if i := slices.IndexFunc(machines, d.Demand.Floor.Holds); i >= 0 {
		return machines[i], true
	}
	return catalog.Machine{}, false
}

// relatives lists the families that can stand in for one, nearest first. With
// no workloads to go by, the pods may have any volume that the family takes,
// so only those that take the same everyday disks are listed.
func (d *draft) relatives(name string) []string {
	own, _ := catalog.LookupFamily(name)
	var names []string
	for _, other := range slices.Concat(own.Fallbacks, generalPurpose) {
		family, _ := catalog.LookupFamily(other)
		lacks := func(disk string) bool {
			return slices.Contains(own.Disks, disk) && !slices.Contains(family.Disks, disk)
		}
		unsafe := len(d.Demand.Workloads) == 0 && (lacks("pd-balanced") || lacks("hyperdisk-balanced"))
		if other != name && family.Arm == own.Arm && !unsafe && !slices.Contains(names, other) {
			names = append(names, other)
		}
	}
	return names
}

// substitutes yields the rule for each relative of its family that has its size.
func (d *draft) substitutes(o object, p computeclass.Priority) iter.Seq2[string, object] {
	return func(yield func(string, object) bool) {
		if !isPortable(o, p) {
			return
		}
		for _, family := range d.relatives(p.Family()) {
			if _, ok := d.smallestHolding(family, sizeOf(p)); ok && !yield(family, asFamily(copied(o), family, sizeOf(p)).with("spot", p.IsSpot())) {
				return
			}
		}
	}
}

func addFamilies(d *draft, _ []lint.Finding, try attempt) {
	o, p, ok := d.model()
	if !ok {
		return
	}
	best := d
	for family, fallback := range d.substitutes(o, p) {
		if next := best.withLast(fallback, lint.NoFallback, "added "+family+" as a fallback"); next.noWorseThan(best) {
			best = next
		}
		if len(best.rules) == len(d.rules)+fallbacksAdded {
			break
		}
	}
	if try(best) {
		return
	}
	// A large family leaves few of the configurations that GKE checks. Without
	// its smallest sizes, a fallback takes fewer.
	for vcpus := 4; vcpus <= catalog.LargeNodeVCPUs; vcpus *= 2 {
		larger := p
		larger.MinCores = max(p.MinCores, vcpus)
		for family, fallback := range d.substitutes(o, larger) {
			if try(d.withLast(fallback, lint.NoFallback, "added "+family+" as a fallback")) {
				return
			}
		}
	}
}

// addSmaller acts only when the input has the workloads, and they fit.
func addSmaller(d *draft, _ []lint.Finding, try attempt) {
	o, p, ok := d.model()
	if !ok || len(d.Demand.Workloads) == 0 || !isPortable(o, p) {
		return
	}
	for _, family := range slices.Concat([]string{p.Family()}, d.relatives(p.Family())) {
		m, ok := d.smallestHolding(family, catalog.Floor{})
		if ok && m.VCPUsPerNode <= catalog.LargeNodeVCPUs &&
			try(d.withLast(asFamily(o, family, catalog.Floor{VCPUs: m.VCPUsPerNode}), lint.LargeShape, "added smaller "+family+" nodes, which the pods fit")) {
			return
		}
	}
}

// run is a group of machineType rules of one family that differ only in size.
type run struct {
	family string
	// members are indexes of rules, most preferred first.
	members []int
	least   catalog.Floor
	// width is how many configurations a rule for the whole family would have.
	width int
}

func (d *draft) runs() []*run {
	var runs []*run
	byKind := map[string]*run{}
	for _, i := range d.Spec.Order() {
		o, p := d.rules[i].object, d.Spec.Priorities[i]
		if p.MachineType == "" || !isPortable(o, p) || isHeld(p) {
			continue
		}
		kind, size := p.Family()+lint.Canonical(o.value(), "machineType"), sizeOf(p)
		if byKind[kind] == nil {
			byKind[kind] = &run{family: p.Family(), least: size}
			runs = append(runs, byKind[kind])
		}
		r := byKind[kind]
		r.members = append(r.members, i)
		r.least = catalog.Floor{VCPUs: min(r.least.VCPUs, size.VCPUs), MemoryGB: min(r.least.MemoryGB, size.MemoryGB)}
	}
	for _, r := range runs {
		r.width = computeclass.Priority{MachineFamily: r.family, MinCores: r.least.VCPUs, MinMemoryGB: r.least.MemoryGB}.Configurations()
	}
	return runs
}

// compress replaces each run by one rule for its family, with the run's least
// size. GKE counts such a rule as all of the family's types, and checks only so
// many. Where that would be too many, the widest runs keep their largest and
// smallest types instead, or failing that only the largest.
func compress(d *draft, open []lint.Finding, try attempt) {
	runs := d.runs()
	if len(runs) == 0 || len(runs) > computeclass.MaxPriorities {
		return
	}
	slices.SortStableFunc(runs, func(a, b *run) int { return cmp.Compare(b.width, a.width) })
	for trimmed := range len(runs) + 1 {
		if try(d.compressed(runs[trimmed:], runs[:trimmed], true, open[0].Rule)) ||
			trimmed > 0 && try(d.compressed(runs[trimmed:], runs[:trimmed], false, open[0].Rule)) {
			return
		}
	}
}

func (d *draft) compressed(merged, trimmed []*run, keepSmallest bool, fixes lint.Rule) *draft {
	rules, gone := slices.Clone(d.rules), map[int]bool{}
	var done []string
	for _, r := range merged {
		first := r.members[0]
		rules[first] = rule{asFamily(d.rules[first].object, r.family, r.least).with("spot", d.Spec.Priorities[first].IsSpot()), added}
		for _, i := range r.members[1:] {
			gone[i] = true
		}
	}
	if len(merged) > 0 {
		done = append(done, "replaced "+catalog.Count(len(gone)+len(merged), "machine types")+" by "+catalog.Count(len(merged), "family rules")+" with the same least size")
	}
	bySize := func(a, b int) int {
		x, y := sizeOf(d.Spec.Priorities[a]), sizeOf(d.Spec.Priorities[b])
		return cmp.Or(cmp.Compare(x.VCPUs, y.VCPUs), cmp.Compare(x.MemoryGB, y.MemoryGB))
	}
	for _, r := range trimmed {
		smallest, largest := slices.MinFunc(r.members, bySize), slices.MaxFunc(r.members, bySize)
		roomiest := slices.MaxFunc(r.members, func(a, b int) int {
			return cmp.Or(cmp.Compare(sizeOf(d.Spec.Priorities[a]).MemoryGB, sizeOf(d.Spec.Priorities[b]).MemoryGB), bySize(a, b))
		})
		var kept []string
		for _, i := range r.members {
			if i == largest || i == roomiest || i == smallest && keepSmallest {
				kept = append(kept, d.Spec.Priorities[i].MachineType)
			} else {
				gone[i] = true
			}
		}
		if len(kept) < len(r.members) {
			done = append(done, "kept only "+strings.Join(kept, " and ")+" of "+r.family+", since the whole family is more than GKE checks")
		}
	}
	return d.withRules(except(rules, gone), fixes, strings.Join(done, "; "))
}
