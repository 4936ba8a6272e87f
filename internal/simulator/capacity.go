package simulator

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
)

const (
	maxMachineTypes = 5
	scarceScore     = 0.1
)

// shard is some nodes of one machine type in one zone.
type shard struct {
	machine catalog.Machine
	zone    string
	supply  Supply
	nodes   int
}

func adviseCapacity(r *request) (object, *refusal) {
	if refused := r.checkCapacity(); refused != nil {
		return nil, refused
	}
	choices, refused := r.choices()
	if refused != nil {
		return nil, refused
	}
	shards := place(choices, int(r.advice.Size), r.advice.DistributionPolicy.TargetShape)
	worst := slices.MaxFunc(shards, compareShards).signal()
	flex := r.Model == "FLEX_START"
	scores := object{}.
		with(worst.Score > 0, "obtainability", worst.Score).
		with(worst.Uptime > 0 && !flex, "estimatedUptime", wireDuration(worst.Uptime)).
		with(worst.Wait > 0 && flex && r.Version == "alpha", "estimatedWaitDuration", wireDuration(worst.Wait))
	placed := lo.Map(shards, func(s shard, _ int) object {
		return object{"zone": r.link("/zones/" + s.zone), "machineType": s.machine.MachineType, "instanceCount": s.nodes, "provisioningModel": r.Model}
	})
	return object{"recommendations": []object{{"scores": scores, "shards": placed}}}, nil
}

func (r *request) checkCapacity() *refusal {
	const scheduling = "resource.instanceProperties.scheduling."
	run := time.Duration(r.advice.InstanceProperties.Scheduling.MaxRunDuration)
	policy := r.advice.DistributionPolicy
	switch {
	case r.Model == "STANDARD" || r.Model == "RESERVATION_BOUND":
		return NotEnrolled.refusal(r)
	case r.Model != "SPOT" && r.Model != "FLEX_START":
		return invalidField(scheduling+"provisioningModel", r.Model, "A provisioning model is required.")
	case r.Model == "FLEX_START" && r.Version == "alpha" && (run < catalog.FlexMinRun || run > catalog.FlexMaxRun):
		return invalidField(scheduling+"maxRunDuration", run, "Must be between 600s and 604800s for FLEX_START.")
	case r.advice.Size < 1:
		return invalidField("resource.size", r.advice.Size, "Must be greater than or equal to 1.")
	case !slices.Contains([]string{"ANY", "ANY_SINGLE_ZONE", "BALANCED"}, policy.TargetShape):
		return invalidField("resource.distributionPolicy.targetShape", policy.TargetShape, "A target shape is required.")
	}
	for _, zone := range policy.Zones {
		if _, ok := zoneOf(zone.Zone); !ok {
			return malformed("distributionPolicy.zones.zone", zone.Zone)
		}
	}
	return nil
}

// choices lists, for each zone that could serve, its best machine type with
// the whole request on it. One named zone that cannot serve fails the call.
func (r *request) choices() ([]shard, *refusal) {
	machines, refused := r.selectedMachines()
	if refused != nil {
		return nil, refused
	}
	var choices []shard
	var lacking []string
	for _, zone := range r.zonesAsked() {
		var here []shard
		for _, m := range machines {
			if supply, ok := r.supply(m, zone); ok {
				here = append(here, shard{m, zone, supply, int(r.advice.Size)})
			}
		}
		if here == nil {
			lacking = append(lacking, zone)
		} else {
			choices = append(choices, slices.MinFunc(here, compareShards))
		}
	}
	if choices == nil || lacking != nil && len(r.Zones) > 0 {
		return nil, unsupported(lacking...)
	}
	return choices, nil
}

func (r *request) selectedMachines() ([]catalog.Machine, *refusal) {
	var machines []catalog.Machine
	selections := r.advice.InstanceFlexibilityPolicy.InstanceSelections
	for _, name := range slices.Sorted(maps.Keys(selections)) {
		for _, machineType := range selections[name].MachineTypes {
			m, refused := r.world.selected(machineType, selections[name])
			if refused != nil {
				return nil, refused
			}
			machines = append(machines, m)
		}
	}
	if len(machines) == 0 || len(machines) > maxMachineTypes {
		return nil, invalidField("resource.instanceFlexibilityPolicy.instanceSelections", len(machines), "Must name 1 to 5 machine types.")
	}
	return machines, nil
}

// place spreads nodes over the choices as a target shape asks.
func place(choices []shard, nodes int, targetShape string) []shard {
	switch targetShape {
	case "ANY_SINGLE_ZONE":
		return []shard{slices.MinFunc(choices, compareShards)}
	case "BALANCED":
		for i := range choices {
			choices[i].nodes = (nodes + len(choices) - 1 - i) / len(choices)
		}
	default:
		for i := range choices {
			choices[i].nodes = 0
		}
		slices.SortStableFunc(choices, compareShards)
		for i := range choices {
			choices[i].nodes = min(nodes, choices[i].room())
			nodes -= choices[i].nodes
		}
		choices[0].nodes += nodes
	}
	return slices.DeleteFunc(choices, func(s shard) bool { return s.nodes == 0 })
}

func (s shard) room() int {
	if s.supply.Most == 0 {
		return math.MaxInt
	}
	return s.supply.Most / s.machine.UnitsPerNode()
}

// signal is the supply as it looks to a request of the shard's size.
func (s shard) signal() Supply {
	if s.nodes > s.room() {
		return Supply{Score: scarceScore, Wait: UnknownWait, Uptime: Minute}
	}
	return s.supply
}

// compareShards puts the more obtainable first.
func compareShards(a, b shard) int {
	return cmp.Or(cmp.Compare(b.signal().Score, a.signal().Score), cmp.Compare(a.signal().Wait, b.signal().Wait))
}
