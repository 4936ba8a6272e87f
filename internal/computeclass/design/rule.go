package design

import (
	"slices"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/computeclass"
	"example.com/obtain/plan"
)

// Rule returns the priority that buys a shape's machine on a path, in some
// zones or, with none, in any.
func Rule(shape catalog.Shape, path catalog.Path, zones []string) computeclass.Priority {
	// Without spot: false, a rule would also claim the nodes of a Spot rule.
	rule := computeclass.Priority{MachineType: shape.MachineType, Spot: new(path == catalog.Spot)}
	switch {
	case shape.IsTPU():
		rule.TPU = &computeclass.TPU{Type: computeclass.NameOf(shape.Accelerator()), Count: shape.AcceleratorsPerNode, Topology: shape.Topology}
	case shape.IsGPU():
		rule.GPU = &computeclass.GPU{Type: shape.AcceleratorType, Count: shape.AcceleratorsPerNode}
	}
	if path == catalog.FlexStart {
		rule.FlexStart = &computeclass.FlexStart{Enabled: true}
	}
	if len(zones) > 0 {
		rule.Location = &computeclass.Location{Zones: slices.Clone(zones)}
	}
	if len(zones) > 1 {
		rule.Location.LocationPolicy = "ANY"
	}
	return rule
}

// IsOpen reports whether a node of the shape consumes the reservation without
// naming it. GKE reaches TPU reservations only by name.
func IsOpen(h plan.Held, shape catalog.Shape) bool {
	return !h.NameOnly && !h.Calendar && !shape.IsTPU()
}

// Consumes reports whether a rule's affinity lets its nodes of a shape draw on a reservation.
func Consumes(rule computeclass.Priority, h plan.Held, shape catalog.Shape) bool {
	if rule.Affinity() != computeclass.AffinitySpecific {
		return rule.UsesReservations() && IsOpen(h, shape)
	}
	return slices.ContainsFunc(rule.Reservations.Specific, func(r computeclass.Reservation) bool {
		return r.Name == h.Name && (r.Project == "" || r.Project == h.Project) && (len(r.Zones) == 0 || slices.Contains(r.Zones, h.Zone))
	})
}

// Consuming returns the priorities by which a project consumes reservations:
// one for those that it names, and one for those that are open. Another
// project's open reservation is in both, since GKE wants a shared one named and
// Compute Engine may not let it be.
func Consuming(shape catalog.Shape, project string, held ...plan.Held) []computeclass.Priority {
	var named []computeclass.Reservation
	var openZones []string
	for _, h := range held {
		reservation := computeclass.Reservation{Name: h.Name, Zones: []string{h.Zone}}
		if h.Project != project {
			reservation.Project = h.Project
		}
		if !IsOpen(h, shape) || reservation.Project != "" {
			named = append(named, reservation)
		}
		if IsOpen(h, shape) && !slices.Contains(openZones, h.Zone) {
			openZones = append(openZones, h.Zone)
		}
	}
	var rules []computeclass.Priority
	if named != nil {
		// The reservations carry the zones: GKE refuses a location beside them.
		rule := Rule(shape, catalog.Reservation, nil)
		rule.Reservations = &computeclass.Reservations{Affinity: computeclass.AffinitySpecific, Specific: named}
		rules = append(rules, rule)
	}
	if openZones != nil {
		rule := Rule(shape, catalog.Reservation, openZones)
		rule.Reservations = &computeclass.Reservations{Affinity: computeclass.AffinityAnyBestEffort}
		rules = append(rules, rule)
	}
	return rules
}
