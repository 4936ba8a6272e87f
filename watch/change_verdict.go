package watch

import (
	"fmt"
	"slices"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/report"
	"example.com/obtain/plan"
)

func judgementOf(p *plan.Plan, path catalog.Path) *plan.Judgement {
	switch {
	case path == catalog.Reservation:
		return &p.Reservation
	case path != catalog.Calendar:
		return &p.Paths.Of(path).Judgement
	case p.Calendar != nil:
		return &p.Calendar.Judgement
	}
	return nil
}

// doubt returns the reason for which a judgement is unknown, unless that
// unknown is itself the answer and no probe would settle it.
func doubt(j plan.Judgement) (string, bool) {
	settled := []plan.ReasonCode{plan.ReasonNoSignal, plan.ReasonBeyondHorizon, plan.ReasonReservationInDoubt, plan.ReasonQuotaFits, plan.ReasonReservationCredit}
	i := slices.IndexFunc(j.Reasons, func(r plan.Reason) bool { return !slices.Contains(settled, r.Code) })
	if j.Verdict != plan.Unknown || i < 0 {
		return "", false
	}
	return j.Reasons[i].Message, true
}

// gap returns what a region's verdict had to do without. That may be what
// would have made it worse.
func gap(r plan.Region) (string, bool) {
	switch {
	case r.Verdict == plan.Viable:
	case r.Quota.Status == plan.QuotaUnknown:
		return r.Quota.Failure.Error(), true
	case r.Zones[0].Status == plan.StatusUnknown:
		return noAnswer, true
	}
	return "", false
}

const noAnswer = "Google gave no usable answer for the zone."

// pathDoubt is doubt for a whole path. Any region in doubt might be viable, and
// a verdict with a gap in it is no improvement.
func pathDoubt(p *plan.Plan, path catalog.Path, was plan.Verdict) (string, bool) {
	j, judged := judgementOf(p, path), p.Paths.Of(path)
	switch {
	case judged == nil || len(judged.Regions) == 0:
		return doubt(*j)
	case j.Verdict == plan.Unknown:
		for _, region := range judged.Regions {
			if why, ok := doubt(region.Judgement); ok {
				return why, true
			}
		}
	case j.Verdict.Compare(was) < 0:
		return gap(judged.Regions[0])
	}
	return "", false
}

func (k *known) learnVerdicts(p *plan.Plan) (changes []Change) {
	for _, path := range catalog.Paths {
		j := judgementOf(p, path)
		if j == nil {
			continue
		}
		was, wasKnown := k.Verdicts[path]
		if why, ok := pathDoubt(p, path, was); ok {
			if wasKnown {
				changes = append(changes, Change{Kind: CouldNotCheck, Path: path, From: string(was),
					Message: fmt.Sprintf("Could not check %s, which was %s. %s", path.Title(), report.Verdict(was), why)})
			}
			continue
		}
		if !wasKnown {
			was = plan.Unknown
		}
		if k.Verdicts[path] = j.Verdict; j.Verdict != was {
			changes = append(changes, Change{Kind: VerdictChanged, Path: path, From: string(was), To: string(j.Verdict),
				Message: fmt.Sprintf("%s went from %s to %s. %s", path.Title(), report.Verdict(was), report.Verdict(j.Verdict), j.Reasons[0].Message)})
		}
	}
	return changes
}

func (k *known) learnRecommendation(p *plan.Plan, others []Change) []Change {
	was, now := k.Recommendation, p.Recommendation
	from, to := report.Gist(was), report.Gist(now)
	if from == to {
		return nil
	}
	if why, ok := unconfirmed(p, was); ok && was.Path == catalog.Calendar {
		return nil // The change for its window says so.
	} else if ok && was.Verdict != plan.Unknown {
		return []Change{{Kind: CouldNotCheck, Path: was.Path, Region: was.Region, Zone: was.Zone, From: from,
			Message: fmt.Sprintf("Could not check the recommendation, %s in %s. %s", was.Path.Title(), was.Zone, why)}}
	}
	// A lead that exists only because a probe failed is no new answer.
	news := slices.ContainsFunc(others, Change.isNews)
	if _, ok := unconfirmed(p, now); ok && !news && (was == nil || was.Verdict != plan.Viable) {
		return nil
	}
	k.Recommendation = now
	// Windows that slide come level with each other, and may then swap ranks.
	if was != nil && now != nil && was.Path == catalog.Calendar && now.Path == catalog.Calendar && !news {
		return nil
	}
	return []Change{{Kind: RecommendationChanged, From: from, To: to, Message: fmt.Sprintf("The recommendation went from “%s” to “%s”.", from, to)}}
}

// unconfirmed says why a plan cannot tell whether a recommendation holds.
func unconfirmed(p *plan.Plan, r *plan.Recommendation) (string, bool) {
	if r == nil || slices.Contains(p.ExcludedZones, r.Zone) || judgementOf(p, r.Path) == nil {
		return "", false
	}
	if r.Path == catalog.Calendar {
		return windowDoubt(p, r.Zone)
	}
	judged := p.Paths.Of(r.Path)
	if judged == nil {
		return doubt(p.Reservation)
	}
	for _, region := range judged.Regions {
		for _, zone := range region.Zones {
			switch {
			case zone.Zone != r.Zone || region.Verdict == plan.Blocked:
			case zone.Status == plan.StatusUnknown:
				return noAnswer, true
			case region.Verdict == plan.Unlikely && r.Verdict != plan.Viable:
				return gap(region)
			default:
				return doubt(region.Judgement)
			}
		}
	}
	return "", false
}
