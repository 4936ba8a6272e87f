package lint

import (
	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/input"
)

// This file has the rules on where a class's nodes go.

func (k *classCheck) locations() {
	defaults := lo.FromPtr(lo.FromPtr(k.Spec.PriorityDefaults).Location)
	k.location(defaults, k.spec.at("priorityDefaults", "location"))
	for _, p := range k.priorities {
		own := lo.FromPtr(p.Location)
		if p.Location != nil {
			k.location(own, p.place.at("location"))
		}
		zones, types := len(own.Zones)+len(defaults.Zones) > 0, len(own.ZoneTypes)+len(defaults.ZoneTypes) > 0
		switch {
		case p.Affinity() == computeclass.AffinitySpecific && (zones || types):
			key := "zones"
			if !zones {
				key = "zoneTypes"
			}
			k.add(ReservationLocation, Error, k.locationField(p, key),
				"GKE refuses location.%s for %s, which has a specific reservation; put its zones in reservations.specific[].zones", key, p.ref())
		case len(own.Zones) > 0 && len(defaults.ZoneTypes) > 0, len(own.ZoneTypes) > 0 && len(defaults.Zones) > 0:
			k.add(LocationConflict, Error, p.place.at("location"),
				"priorityDefaults is merged into this, and GKE refuses zones together with zoneTypes; set the location on each priority instead")
		}
	}
	k.oneRegion()
}

// location checks only the form of a zone's name, since Google keeps opening zones.
func (k *classCheck) location(l computeclass.Location, at place) {
	if zone, ok := lo.Find(l.Zones, func(zone string) bool { return !catalog.IsZone(zone) && !isPlaceholder(zone) }); ok {
		k.add(UnknownHardware, Warning, at.at("zones"), "%q is not a zone such as us-central1-a", input.Clip(zone))
	}
	if len(l.ZoneTypes) > 0 && len(l.Zones) > 0 {
		k.add(LocationConflict, Error, at.at("zoneTypes"), "GKE refuses zones together with zoneTypes; give each a priority of its own")
	}
	if len(l.ZoneTypes) > 0 {
		k.needVersion(computeclass.SinceZoneTypes, "zoneTypes", at.at("zoneTypes"))
	}
}

func (k *classCheck) oneRegion() {
	first := ""
	for _, p := range k.priorities {
		for _, zone := range k.Spec.Zones(p.Priority) {
			switch {
			case !catalog.IsZone(zone):
			case first == "":
				first = zone
			case catalog.RegionOf(zone) != catalog.RegionOf(first):
				k.add(LocationConflict, Warning, k.zonesField(p), "a cluster is in one region, so it cannot have nodes in both %s and %s", input.Clip(first), input.Clip(zone))
				return
			}
		}
	}
}

// locationField is a field of a priority's location: its own, or else the default.
func (k *classCheck) locationField(p priority, key string) place {
	if own := p.place.at("location", key); own.Exists() {
		return own
	}
	return k.spec.at("priorityDefaults", "location", key)
}

// zonesField is where a priority's zones are set.
func (k *classCheck) zonesField(p priority) place {
	if zones := k.locationField(p, "zones"); zones.Exists() {
		return zones
	}
	return p.place.at("reservations", "specific")
}
