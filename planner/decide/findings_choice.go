package decide

import (
	"fmt"
	"slices"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
)

// aboutTheChoice says what the reader would expect the answer to have used, and why it has not.
func (f *finder) aboutTheChoice(c *contest) {
	for _, text := range c.spec.LeftOut {
		f.press("shape-left-out", plan.Info, nil, text)
	}
	if c.chosen != nil && len(c.spec.Kubernetes.Clusters) > 0 {
		if _, ok := c.spec.Kubernetes.ClusterIn(c.chosen.region()); !ok {
			f.press("no-cluster", plan.Warning, nil, "None of the request's clusters is in "+c.chosen.region()+". Leave the locations out to keep to their regions.")
		}
	}
	if c.chosen != nil && c.chosen.heldNodes > 0 || !c.spec.Allows(catalog.Reservation) {
		return
	}
	for _, a := range c.asked {
		nodes, zone := a.mostHeld()
		ending := slices.IndexFunc(a.held, a.endsTooSoon)
		switch {
		case nodes > 0 && nodes < a.spec.Shape.Nodes:
			f.press("idle-reservation", plan.Info, a.reservation.Evidence, fmt.Sprintf("Reservations in %s, already paid for, have room for %d of the %d %s nodes.",
				zone, nodes, a.spec.Shape.Nodes, a.spec.Shape.MachineType))
		case ending >= 0:
			held := a.held[ending]
			f.press("idle-reservation", plan.Info, held.Evidence, fmt.Sprintf("Reservation %s in %s, already paid for, has room for the job, but only until %s.", held.Name, held.Zone, times.Format(held.EndTime)))
		default:
			continue
		}
		break
	}
}

// endsTooSoon reports whether only its end keeps a reservation from holding the whole job.
func (a *assessment) endsTooSoon(held plan.Held) bool {
	start := plan.Later(a.spec.Earliest(), held.StartTime)
	return a.spec.IsJob() && held.Hardware == a.spec.Shape.MachineType && !held.OthersBooking && slices.Contains(a.zones, held.Zone) &&
		held.EndTime.After(start) && held.EndTime.Before(start.Add(a.spec.Duration)) && a.slots(held) >= a.spec.Shape.Nodes
}
