package lint

import (
	"github.com/samber/lo"

	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/kube/kubefile"
)

// Class is a ComputeClass under review.
type Class struct {
	kubefile.Object
	// Spec holds the fields that have the right type.
	Spec   computeclass.Spec
	Demand *Demand

	review *Review
}

func (r *Review) newClass(o kubefile.Object) *Class {
	c := &Class{Object: o, review: r}
	// A field of the wrong type is the schema check's to report.
	_ = o.Get("spec").Decode(&c.Spec)
	return c
}

// Revised returns the class as it would be with other contents, among the same
// workloads.
func (c *Class) Revised(json []byte) *Class {
	o := c.Object
	o.JSON = json
	revised := c.review.newClass(o)
	revised.Demand = c.Demand
	return revised
}

// Findings runs every rule on the class. Silenced findings are among them.
func (c *Class) Findings() []Finding {
	k, sound := c.check()
	if sound {
		for _, rule := range []func(){
			k.crossFields, k.name, k.scores, k.duplicates, k.autoCreation, k.lastResort, k.spotUnset,
			k.eachPriority, k.locations, k.fallbacks, k.floor, k.largeShapes, k.starvation, k.disks, k.podSize, k.podPlacement, k.arm,
		} {
			rule()
		}
	}
	return k.findings
}

// classCheck is one run of the rules on a class.
type classCheck struct {
	*Class
	*notes
	// spec and list are the places of the spec and of its priorities.
	spec, list place
	// priorities are in order of preference.
	priorities []priority
	// pool is the spec's NodePoolConfig, or an empty one.
	pool computeclass.NodePoolConfig
	// probes are the priorities again, in a live review.
	probes []*probe
}

// priority is one rule of a class, where it stands, and its machines.
type priority struct {
	computeclass.Priority
	*hardware
	index int
	place place
}

// check holds the class to its schema. With a value of the wrong type the
// class is not sound: what it means is unknown, and advice would mislead.
func (c *Class) check() (k *classCheck, sound bool) {
	k = &classCheck{Class: c, notes: c.review.newNotes(c.Object, c.Name), pool: lo.FromPtr(c.Spec.NodePoolConfig)}
	k.spec = k.root.at("spec")
	k.list = k.spec.at("priorities")
	sound = k.conform(k.root, classSchema()) && k.spec.Exists()
	places := k.list.items()
	if !sound || len(places) != len(c.Spec.Priorities) || len(places) > maxListedPriorities {
		return k, false
	}
	k.priorities = make([]priority, len(places))
	for rank, i := range c.Spec.Order() {
		p := c.Spec.Priorities[i]
		k.priorities[rank] = priority{Priority: p, hardware: c.review.hardwareOf(p), index: i, place: places[i]}
	}
	return k, true
}

// onlyInZones reports whether every priority is limited to zones that pass a test.
func (k *classCheck) onlyInZones(passes func(zone string) bool) bool {
	return k.every(func(p priority) bool {
		zones := k.Spec.Zones(p.Priority)
		return !p.usesPools() && len(zones) > 0 && lo.EveryBy(zones, passes)
	})
}

func (k *classCheck) some(is func(priority) bool) bool  { return lo.SomeBy(k.priorities, is) }
func (k *classCheck) every(is func(priority) bool) bool { return lo.EveryBy(k.priorities, is) }
