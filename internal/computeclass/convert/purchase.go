package convert

import (
	"slices"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/computeclass"
)

func (p *pool) readPaths() {
	types := p.needs[capacityType]
	if len(types) == 0 {
		p.note(types.path(), "no capacity type is named, so the class is On-Demand only; add Spot priorities if its pods can be interrupted")
	}
	if types.names("reserved") {
		p.paths = append(p.paths, catalog.Reservation)
		p.lose(types.path(), "the node class's reservations stay behind; the class uses any open Compute Engine reservation that matches")
	}
	if len(types) > 0 && types.allows("spot") {
		p.paths = append(p.paths, catalog.Spot)
	}
	if types.allows("on-demand") {
		p.paths = append(p.paths, catalog.OnDemand)
	}
	p.hardware = slices.DeleteFunc(p.hardware, func(r rule) bool {
		sold := slices.ContainsFunc(p.paths, func(path catalog.Path) bool { return len(p.rulesFor(path, r)) > 0 })
		if !sold {
			p.lose(types.path(), "Google does not sell %s this way", title(r))
		}
		return !sold
	})
	if len(p.hardware) == 0 {
		p.refuse(types.path(), "of reserved, spot and on-demand, the pool allows none in which Google sells this hardware")
	}
}

// purchases is the paths that need rules of their own. Where On-Demand comes
// straight after reservations, its rules do both.
func (p *pool) purchases() []catalog.Path {
	if p.reservedThenOnDemand() {
		return p.paths[1:]
	}
	return p.paths
}

func (p *pool) reservedThenOnDemand() bool {
	return slices.Equal(p.paths, []catalog.Path{catalog.Reservation, catalog.OnDemand})
}

// rulesFor returns the rules that buy the hardware on a path. It leaves out
// hardware that Google does not sell that way.
func (p *pool) rulesFor(path catalog.Path, hardware ...rule) []rule {
	var rules []rule
	for _, r := range hardware {
		machines := r.Machines()
		offers := func(path catalog.Path) bool {
			return slices.ContainsFunc(machines, func(m catalog.Machine) bool { return m.Offers(path) })
		}
		r.Spot = new(path == catalog.Spot)
		switch {
		case path == catalog.Reservation:
			r.Reservations = &computeclass.Reservations{Affinity: computeclass.AffinityAnyThenFail}
		case path == catalog.OnDemand && p.reservedThenOnDemand():
			r.Reservations = &computeclass.Reservations{Affinity: computeclass.AffinityAnyBestEffort}
		case offers(path):
		case path == catalog.OnDemand && offers(catalog.FlexStart):
			r.FlexStart = &computeclass.FlexStart{Enabled: true}
		default:
			continue
		}
		rules = append(rules, r)
	}
	return rules
}
