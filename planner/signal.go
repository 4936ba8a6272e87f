package planner

import (
	"fmt"
	"slices"
	"time"

	"example.com/obtain/advice"
	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
)

// model returns the capacity advice for a path, or nil if it has none.
func (r *region) model(path catalog.Path) *advice.Model {
	switch {
	case r.capacity == nil:
		return nil
	case path == catalog.Spot:
		return r.capacity.Found.Models.Spot
	case path == catalog.FlexStart:
		return r.capacity.Found.Models.FlexStart
	}
	return nil
}

// advised returns what a path's advice says of a zone.
func (r *region) advised(path catalog.Path, zone string) (plan.Zone, bool) {
	if model := r.model(path); model != nil {
		if i := slices.IndexFunc(model.Zones, func(z plan.Zone) bool { return z.Zone == zone }); i >= 0 {
			return model.Zones[i], true
		}
	}
	return plan.Zone{}, false
}

// zonesOf lists a path's signal in each allowed zone of a region, best first.
func (o *option) zonesOf(r *region, path catalog.Path) []plan.Zone {
	zones := make([]plan.Zone, len(r.zones))
	for i, name := range r.zones {
		var advised bool
		if zones[i], advised = r.advised(path, name); !advised {
			zones[i] = plan.Zone{Zone: name, Status: o.presence(r, name)}
		}
	}
	if _, credited := o.credit(r, path); len(credited) > 0 {
		// The quota verdict holds only in the zone of the reservations.
		i := slices.Index(r.zones, credited[0].Zone)
		first := plan.Zone{Zone: r.zones[i], Status: plan.NoSignal}
		zones = slices.Insert(slices.Delete(zones, i, i+1), 0, first)
	}
	slices.SortStableFunc(zones, advice.CompareZones)
	if model := r.model(path); model != nil {
		// A zone that could not be asked leaves more hope than one that said no.
		slices.SortStableFunc(zones, func(a, b plan.Zone) int {
			return o.judgeZone(path, a, model).Verdict.Compare(o.judgeZone(path, b, model).Verdict)
		})
	}
	return zones
}

// presence says whether a zone has the shape at all, for a path with no advice
// of its own. Other paths' answers prove that it exists, never that it is free.
func (o *option) presence(r *region, zone string) plan.ZoneStatus {
	m := o.spec.Shape.Machine
	spot, _ := r.advised(catalog.Spot, zone)
	flex, _ := r.advised(catalog.FlexStart, zone)
	var calendar advice.Offer
	if r.calendar != nil {
		calendar = r.calendar.Found.Zones[zone]
	}
	switch {
	case o.lacks(m, zone):
		return plan.NotSupported
	case o.lists(m, zone) && !m.Attached(), spot.Status == plan.Scored, flex.Status == plan.Scored, calendar.Zone() == zone:
		return plan.NoSignal
	case m.Attached() && spot.Status == plan.NotSupported:
		return plan.NotSupported
	}
	return plan.StatusUnknown
}

// judgeSignal judges a path by its own signal in the region's best zone.
func (o *option) judgeSignal(r *region, path catalog.Path, judged plan.Region) plan.Judgement {
	var j plan.Judgement
	best, model := judged.Zones[0], r.model(path)
	switch {
	case best.Status == plan.NotSupported:
		j = judgement(plan.NotOffered, "not_offered", "No allowed zone of %s offers %s on %s.", r.name, o.spec.Shape.MachineType, path.Title())
	case model == nil:
		j = o.judgeUnscored(path, best)
	default:
		j = o.judgeZone(path, best, model)
		if spread := judged.Spread; j.Verdict != plan.Viable && spread != nil && !isLow(spread.Obtainability) {
			j = judgement(plan.Viable, "spread_score", "Spot scores %s with the nodes spread over the zones of %s.", describeScore(spread.Obtainability), r.name)
		}
	}
	if listing := o.listing(o.spec.Shape.Machine); model != nil {
		j.Evidence = []string{r.capacity.ID}
	} else if listing != nil {
		j.Evidence = []string{listing.ID}
	}
	return j
}

func (o *option) judgeUnscored(path catalog.Path, best plan.Zone) plan.Judgement {
	shape, signal := o.spec.Shape, "Google gives no advance signal for On-Demand"
	if path == catalog.Spot {
		signal = "Google's Spot scores do not cover TPUs"
	}
	switch {
	case best.Status == plan.StatusUnknown:
		j := judgement(plan.Unknown, "offer_unknown", "Whether %s has %s could not be confirmed.", best.Zone, shape.Title())
		if listing := o.listing(shape.Machine); listing != nil && listing.Failure != nil {
			j.Reasons[0].Message += " " + listing.Failure.Error()
		}
		return j
	case o.spec.IsJob() && shape.Offers(catalog.Calendar):
		return judgement(plan.Unknown, "no_signal", "%s, and this hardware is scarce enough for calendar mode to sell it.", signal)
	}
	return judgement(plan.Viable, "no_signal", "%s, so capacity is unverified.", signal)
}

// judgeZone judges one zone by the advice for Spot or Flex-Start.
func (o *option) judgeZone(path catalog.Path, zone plan.Zone, model *advice.Model) plan.Judgement {
	wait, hasWait := zone.Wait()
	switch {
	case zone.Status == plan.NotSupported:
		return judgement(plan.NotOffered, "not_offered", "%s does not offer %s on %s.", zone.Zone, o.spec.Shape.MachineType, path.Title())
	case zone.Status != plan.Scored:
		return unanswered(path, zone, model.Failure)
	case path == catalog.FlexStart && hasWait:
		j := o.judgeWait(zone.Zone, wait)
		if score := zone.Obtainability; j.Verdict == plan.Viable && score != nil && isLow(*score) {
			j.Reasons[0].Message += fmt.Sprintf(" Its score there is only %s.", describeScore(*score))
		}
		return j
	case zone.Obtainability == nil:
		return judgement(plan.Unknown, "no_score", "Google gave no %s score for %s.", path.Title(), zone.Zone)
	case isLow(*zone.Obtainability):
		return judgement(plan.Unlikely, "low_score", "%s scores only %s in %s.", path.Title(), describeScore(*zone.Obtainability), zone.Zone)
	case path == catalog.FlexStart && o.spec.IsJob():
		lack := "Google gave no estimate of the wait"
		if model.WithoutDuration {
			lack = "without alpha access it was asked on beta, which takes no run duration and estimates no wait"
		}
		return judgement(plan.Unknown, "no_wait_estimate", "Flex-Start scores %s in %s, but %s, so a start in time cannot be confirmed.",
			describeScore(*zone.Obtainability), zone.Zone, lack)
	}
	return judgement(plan.Viable, "score", "%s scores %s in %s.", path.Title(), describeScore(*zone.Obtainability), zone.Zone)
}

func unanswered(path catalog.Path, zone plan.Zone, failure *evidence.Failure) plan.Judgement {
	if failure == nil {
		return judgement(plan.Unknown, "no_score", "%s is unknown in %s. %s", path.Title(), zone.Zone, zone.Detail)
	}
	return judgement(plan.Unknown, plan.ReasonFailed(failure), "%s could not be checked in %s. %s", path.Title(), zone.Zone, failure.Error())
}

func (o *option) judgeWait(zone string, wait time.Duration) plan.Judgement {
	estimate := fmt.Sprintf("Flex-Start's estimated wait in %s is %s", zone, times.FormatDuration(wait))
	switch {
	case wait >= plan.EndlessWait:
		return judgement(plan.Unlikely, "long_wait", "Google calls the Flex-Start wait in %s unknown or very long.", zone)
	case plan.NeverServed(o.spec.Shape, wait):
		return judgement(plan.Unlikely, "long_wait", "%s, and GKE gives up after %s.", estimate, times.FormatDuration(catalog.FlexMaxWait))
	case !o.spec.IsJob():
		return judgement(plan.Viable, "wait", "%s.", estimate)
	case o.spec.Earliest().Add(wait).After(o.spec.MustStartBy()):
		return judgement(plan.Unlikely, "long_wait", "%s, which ends after the latest start, %s.", estimate, times.Format(o.spec.MustStartBy()))
	}
	return judgement(plan.Viable, "wait", "%s, which ends before the latest start.", estimate)
}

func isLow(score float64) bool { return plan.Band(score) == "low" }

func describeScore(score float64) string { return fmt.Sprintf("%g (%s)", score, plan.Band(score)) }
