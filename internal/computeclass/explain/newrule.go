package explain

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/computeclass/design"
)

// What a new rule does with each field of the failed one. A field in neither
// list may suit only some hardware, so it is copied only to the same machine.
var (
	replacedFields = []string{
		"machineFamily", "machineType", "minCores", "minMemoryGb", "nodepools", "tpu", "spot", "flexStart",
		"reservations", "location", "priorityScore", "minimumCapacity", "capacityCheckWaitTimeSeconds",
	}
	portableFields = []string{"nodeLabels", "taints", "maxPodsPerNode"}
)

// priorities returns the rules that buy the option, without scores. There is
// one, but for another project's open reservation.
func (s *Search) priorities(o *Option) []computeclass.Priority {
	rules := []computeclass.Priority{design.Rule(o.Shape, o.Path, o.Zones)}
	switch o.Path {
	case catalog.Reservation:
		rules = design.Consuming(o.Shape, s.project, o.reservations...)
	case catalog.FlexStart:
		// Without it, GKE moves on at the first failure and does not sit out the wait.
		rules[0].CapacityCheckWaitTimeSeconds = int(soon / time.Second)
	}
	if len(s.class.defaultLocation().ZoneTypes) > 0 {
		for i := range rules {
			rules[i].Location = nil // GKE refuses zones together with zone types.
		}
	}
	return rules
}

func (c *Class) defaultLocation() computeclass.Location {
	if d := c.object.Spec.PriorityDefaults; d != nil && d.Location != nil {
		return *d.Location
	}
	return computeclass.Location{}
}

// completed returns one of the option's rules with what it can keep of the
// failed one. It is a map, since that includes fields that Obtain does not know.
func (s *Search) completed(o *Option, rule computeclass.Priority) (map[string]any, error) {
	failed := s.class.object.Spec.Priorities[o.For]
	if rule.GPU != nil && failed.GPU != nil {
		rule.GPU.DriverVersion = failed.GPU.DriverVersion
	}
	var fields map[string]any
	var spec struct{ Priorities []map[string]any }
	text, err := json.Marshal(rule)
	if err := errors.Join(err, json.Unmarshal(text, &fields), json.Unmarshal(s.class.object.SpecJSON, &spec)); err != nil {
		return nil, err
	}
	same, old := sameMachine(o.Shape.Machine, o.candidate.base), spec.Priorities[o.For]
	var left []string
	for _, key := range slices.Sorted(maps.Keys(old)) {
		// Some kubelet settings are allowed only on Spot.
		spotOnly := key == "nodeSystemConfig" && failed.IsSpot() && !rule.IsSpot()
		switch gpu, _ := old[key].(map[string]any); {
		case slices.Contains(replacedFields, key):
		case slices.Contains(portableFields, key), same && !spotOnly:
			fields[key] = old[key]
		case key != "gpu":
			left = append(left, key)
		case gpu["gpuSharing"] != nil:
			left = append(left, "gpu.gpuSharing")
		}
	}
	caveat := fmt.Sprintf("Not copied from priority %d, so add if needed: %s.", o.For, strings.Join(left, ", "))
	if left != nil && !slices.Contains(o.Caveats, caveat) {
		o.Caveats = append(o.Caveats, caveat)
	}
	return fields, nil
}
