package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/computeclass/design"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
)

// soon is the longest Flex-Start wait that counts as capacity now.
const soon = 30 * time.Minute

// Option is one shape on one path, as Google judges it now.
type Option struct {
	Shape catalog.Shape `json:"shape"`
	Path  catalog.Path  `json:"path"`
	// For is the index of the failed rule that it would stand in for.
	For     int      `json:"for"`
	Outlook Outlook  `json:"outlook"`
	Zones   []string `json:"zones,omitempty"`
	// Reason is the ground for the outlook.
	Reason   string   `json:"reason"`
	Evidence []string `json:"evidence,omitempty"`
	// Proposed options are in the diff. Withheld says why a promising one is not.
	Proposed bool   `json:"proposed"`
	Withheld string `json:"withheld,omitempty"`
	// Caveats are what would change for the pods.
	Caveats []string `json:"caveats,omitempty"`

	reservations []plan.Held
	candidate    candidate
}

// Outlook is whether an option would get nodes now.
type Outlook string

// The outlooks, best first.
const (
	// Likely has quota and a signal: a free reservation, a score or a short wait.
	Likely Outlook = "likely"
	// Unverified has quota, on common hardware for which Google gives no signal.
	Unverified     Outlook = "unverified"
	OutlookUnknown Outlook = "unknown"
	No             Outlook = "no"
)

var outlooks = []Outlook{Likely, Unverified, OutlookUnknown, No}

// Add takes Google's answer for one of the Shapes.
func (s *Search) Add(w plan.Weighed) {
	i := slices.IndexFunc(s.candidates, func(c candidate) bool { return sameMachine(c.shape.Machine, w.Shape.Machine) })
	if i < 0 {
		return
	}
	remedy := s.Remedy
	remedy.Elsewhere = append(remedy.Elsewhere, w.Alternatives...)
	blank := Option{Shape: w.Shape, For: s.candidates[i].rule, candidate: s.candidates[i]}
	if option, ok := s.reserved(blank, w.Reservation, w.Reservations); ok {
		remedy.Options = append(remedy.Options, s.vet(option))
	}
	for _, path := range plan.Provisioning {
		if answer := w.Paths.Of(path); answer.Verdict != plan.NotOffered {
			blank.Path = path
			remedy.Options = append(remedy.Options, s.vet(blank.judged(answer)))
		}
	}
}

// reserved offers reservations that are free now, where one rule could consume
// enough of them to cover the shape.
func (s *Search) reserved(o Option, judgement plan.Judgement, held []plan.Held) (Option, bool) {
	type pool struct {
		zone string
		open bool
	}
	free, members := map[pool]int{}, map[pool][]plan.Held{}
	for _, h := range held {
		inLocations := slices.Contains(s.Locations, h.Zone) || slices.Contains(s.Locations, catalog.RegionOf(h.Zone))
		if judgement.Verdict != plan.Viable || !h.Usable || h.Free == 0 || !h.StartTime.IsZero() || !inLocations || s.class.consumes(h, o.Shape) {
			continue
		}
		key, needed := pool{h.Zone, design.IsOpen(h, o.Shape)}, o.Shape.Nodes
		if h.Unit != "nodes" {
			needed = o.Shape.AcceleratorCount
		}
		free[key] += h.Free
		members[key] = append(members[key], h)
		if free[key] >= needed {
			o.Path, o.Outlook, o.Zones, o.reservations = catalog.Reservation, Likely, []string{h.Zone}, members[key]
			o.Reason, o.Evidence = fmt.Sprintf("Reserved and free: %s.", catalog.Count(free[key], h.Unit)), judgement.Evidence
			return o, true
		}
	}
	return o, false
}

// consumes reports whether a rule of the class already draws on a reservation.
func (c *Class) consumes(h plan.Held, shape catalog.Shape) bool {
	for i, rule := range c.object.Spec.Priorities {
		if design.Consumes(rule, h, shape) && c.reaches(i, h.Zone) && hasMachine(c.machinesOf(i), shape.Machine) {
			return true
		}
	}
	return false
}

// judged narrows a path's verdict, which is for a cluster design with time to
// spare, to the zones that would give nodes now.
func (o Option) judged(answer *plan.Path) Option {
	o.Outlook, o.Reason, o.Evidence = No, answer.Deciding().Message, answer.Evidence
	switch {
	case answer.Verdict == plan.Blocked, answer.Verdict == plan.Unlikely:
		return o
	case answer.Verdict != plan.Viable, len(answer.Regions) == 0:
		o.Outlook = OutlookUnknown
		return o
	}
	for i, zone := range answer.Regions[0].Zones {
		outlook, reason := o.judgeZone(zone)
		if better := slices.Index(outlooks, outlook) < slices.Index(outlooks, o.Outlook); better || i == 0 {
			o.Outlook, o.Reason, o.Zones = outlook, reason, nil
		}
		if outlook == o.Outlook && o.promising() {
			o.Zones = append(o.Zones, zone.Zone)
		}
	}
	slices.Sort(o.Zones)
	return o
}

func (o Option) promising() bool { return o.Outlook == Likely || o.Outlook == Unverified }

// judgeZone takes the planner's verdict on a zone, as for a job that must start soon.
func (o Option) judgeZone(zone plan.Zone) (Outlook, string) {
	var now time.Time // Only its distance from the latest start counts.
	viable := plan.Timing{Shape: o.Shape, Earliest: now, MustStartBy: now.Add(soon)}.JudgeZone(o.Path, zone).Verdict == plan.Viable
	wait, hasWait := zone.Wait()
	switch {
	case zone.Status == plan.NoSignal && (o.Shape.Offers(catalog.Calendar) || o.Shape.IsTPU() || o.Path == catalog.FlexStart):
		return OutlookUnknown, "Quota fits, but Google gives no signal for this path, and the hardware is scarce."
	case zone.Status == plan.NoSignal:
		return Unverified, "Quota fits, capacity unverified: Google gives no signal for this path."
	case zone.Status == plan.StatusUnknown:
		return OutlookUnknown, "Google gave no usable answer for the zone."
	case zone.Status != plan.Scored:
		return No, "It is not offered in these zones."
	case o.Path == catalog.FlexStart && !hasWait:
		return OutlookUnknown, "Quota fits, but Google gave no estimate of the wait."
	case o.Path == catalog.FlexStart && !viable:
		return No, "The estimated wait is longer than " + times.FormatDuration(soon) + "."
	case o.Path == catalog.FlexStart:
		return Likely, "Quota fits, and the estimated wait is " + times.FormatDuration(wait) + "."
	case viable:
		return Likely, "Quota fits, and Google's score is " + plan.Band(*zone.Obtainability) + "."
	}
	return No, "Google's score is low."
}

// againstRules checks an option against the rules that the class has. One that
// has just failed is no remedy for itself, whatever Google's advice says.
func (c *Class) againstRules(o Option) Option {
	if o.Outlook == No || o.Path == catalog.Reservation {
		return o
	}
	for i, rule := range c.object.Spec.Priorities {
		if cmp.Or(rule.Path(), catalog.OnDemand) != o.Path || !hasMachine(c.machinesOf(i), o.Shape.Machine) {
			continue
		}
		covered := c.zonesOf(i)
		others := slices.DeleteFunc(slices.Clone(o.Zones), func(zone string) bool { return c.reaches(i, zone) })
		switch state := c.Priorities[i].State; {
		case len(others) > 0, !o.promising() && len(covered) > 0:
			o.Zones = others
		case c.bare:
			// Google's estimate of a Flex-Start wait is still worth knowing.
			o.Reason = "This is what it has asked for, and not got." + lo.Ternary(o.Path == catalog.FlexStart, " "+o.Reason, "")
			o.Outlook, o.Zones = No, nil
			return o
		case state.failed() || state == RuleUnknown && c.State == StockedOut:
			o.Outlook, o.Zones, o.Withheld, o.Reason = No, nil, "", fmt.Sprintf("This is priority %d, which has failed.", i)
			return o
		case o.promising():
			o.Withheld = fmt.Sprintf("it is already priority %d", i)
		}
	}
	return o
}

// againstStockouts doubts Spot wherever its machine has just run out On-Demand.
// Spot is what On-Demand leaves, and the failure may be newer than Google's score.
func (c *Class) againstStockouts(o Option) Option {
	if o.Path != catalog.Spot || !o.promising() {
		return o
	}
	out, left := lo.FilterReject(o.Zones, func(zone string, _ int) bool { return c.ranOutOnDemand(o.Shape.Machine, zone) })
	if o.Zones = left; len(left) == 0 {
		o.Outlook, o.Zones, o.Withheld = OutlookUnknown, nil, ""
		o.Reason += " But it has just run out On-Demand" + inZones(out) + ", and Spot gets only what is spare."
	}
	return o
}

// vet withholds a promising option that would not serve the pods.
func (s *Search) vet(o Option) Option {
	c, pods := s.class, o.candidate.pods
	o = c.againstStockouts(c.againstRules(o))
	if !o.promising() {
		return o
	}
	allowed := slices.DeleteFunc(slices.Clone(o.Zones), func(zone string) bool {
		return slices.ContainsFunc(pods, func(p podGroup) bool { return !acceptsZone(p, zone) })
	})
	failed, defaults := c.Priorities[o.For], c.defaultLocation()
	switch {
	case o.Withheld != "":
	case len(allowed) == 0 || !holdsAll(pods, o.Shape.Machine, o.Path):
		o.Withheld = "the pods' node selectors rule it out"
	case slices.Contains(clusterWide, failed.Reason):
		o.Withheld = "other hardware does not cure " + failed.Reason
	case len(defaults.Zones)+len(defaults.ZoneTypes) > 0 && o.Path == catalog.Reservation && s.priorities(&o)[0].Affinity() == computeclass.AffinitySpecific:
		o.Withheld = "GKE refuses a named reservation beside priorityDefaults.location; move the location into the rules"
	case o.Path == catalog.Spot && !s.Interruptible && !slices.ContainsFunc(c.object.Spec.Priorities, computeclass.Priority.IsSpot):
		o.Withheld = lo.Ternary(c.bare, "it does not ask for Spot; allow that", "the class has no Spot rule; allow one") + " with --interruptible"
	default:
		o.Zones, o.Caveats = allowed, o.caveats()
	}
	return o
}

// clusterWide are the failures that a node of any shape would meet.
var clusterWide = []string{"IpSpaceExhausted", "VmExternalIpAccessPolicyConstraint", "ServiceAccountDeleted"}

func (o Option) caveats() (caveats []string) {
	if from, to := o.candidate.base.Accelerator(), o.Shape.Accelerator(); from.Type != to.Type {
		caveats = append(caveats, fmt.Sprintf("The GPU changes from %s (%d GB) to %s (%d GB).", from.Title, from.MemoryGB, to.Title, to.MemoryGB))
	}
	switch o.Path {
	case catalog.Spot:
		caveats = append(caveats, "Spot nodes can be preempted at any time.")
	case catalog.FlexStart:
		caveats = append(caveats, "Flex-Start nodes are deleted after 7 days at most.")
	}
	if slices.ContainsFunc(o.candidate.pods, podGroup.HasDisks) {
		caveats = append(caveats, "A pod whose zonal disk is not in "+strings.Join(o.Zones, " or ")+" cannot use it.")
	}
	return caveats
}
