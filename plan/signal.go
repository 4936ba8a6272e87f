package plan

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/times"
)

// Timing is what a zone's signal is weighed against: the shape, and when it
// must start. MustStartBy is zero for a design.
type Timing struct {
	Shape                 catalog.Shape
	Earliest, MustStartBy time.Time
}

// Timing returns the request's timing.
func (s *Spec) Timing() Timing { return Timing{s.Shape, s.Earliest(), s.MustStartBy()} }

// Timing returns the timing that the plan was judged by.
func (p *Plan) Timing() Timing { return Timing{p.Shape, p.Earliest(), p.MustStartBy} }

// JudgeZone judges a zone by Google's advice for Spot or Flex-Start alone,
// whatever the quota.
func (t Timing) JudgeZone(path catalog.Path, zone Zone) Judgement {
	wait, hasWait := zone.Wait()
	uptime, hasUptime := zone.Uptime()
	switch {
	case zone.Status == NotSupported:
		return Judge(NotOffered, ReasonNotOffered, "%s does not offer %s on %s.", zone.Zone, t.Shape.MachineType, path.Title())
	case zone.Status != Scored:
		return Judge(Unknown, ReasonNoScore, "%s is unknown in %s. %s", path.Title(), zone.Zone, zone.Detail)
	case path == catalog.FlexStart && hasWait:
		return t.judgeWait(zone, wait)
	case zone.Obtainability == nil:
		return Judge(Unknown, ReasonNoScore, "Google gave no %s score for %s.", path.Title(), zone.Zone)
	case IsLow(*zone.Obtainability):
		return Judge(Unlikely, ReasonLowScore, "%s scores only %s in %s.", path.Title(), DescribeScore(*zone.Obtainability), zone.Zone)
	case path == catalog.FlexStart && !t.MustStartBy.IsZero():
		return JudgeWithoutWait(zone, "Google gave no estimate of the wait")
	case hasUptime && uptime <= LowestUptime && !t.MustStartBy.IsZero():
		return Judge(Unlikely, ReasonShortUptime, "%s scores %s in %s, but its VMs are expected to last only %s, Google's lowest estimate.",
			path.Title(), DescribeScore(*zone.Obtainability), zone.Zone, times.FormatDuration(uptime))
	case hasUptime:
		return Judge(Viable, ReasonScore, "%s scores %s in %s, where most of its VMs should last at least %s.",
			path.Title(), DescribeScore(*zone.Obtainability), zone.Zone, times.FormatDuration(uptime))
	}
	return Judge(Viable, ReasonScore, "%s scores %s in %s.", path.Title(), DescribeScore(*zone.Obtainability), zone.Zone)
}

// JudgeWithoutWait judges Flex-Start for a job in a zone that has only a score.
func JudgeWithoutWait(zone Zone, why string) Judgement {
	return Judge(Unknown, ReasonNoWaitEstimate, "Flex-Start scores %s in %s, but %s, so a start in time cannot be confirmed.",
		DescribeScore(*zone.Obtainability), zone.Zone, why)
}

func (t Timing) judgeWait(zone Zone, wait time.Duration) Judgement {
	estimate := fmt.Sprintf("Flex-Start's estimated wait in %s is %s", zone.Zone, times.FormatDuration(wait))
	var caveat string
	if score := zone.Obtainability; score != nil && IsLow(*score) {
		caveat = fmt.Sprintf(" Its score there is only %s.", DescribeScore(*score))
	}
	switch {
	case wait >= EndlessWait:
		return Judge(Unlikely, ReasonLongWait, "Google calls the Flex-Start wait in %s unknown or very long.", zone.Zone)
	case neverServed(t.Shape, wait):
		return Judge(Unlikely, ReasonLongWait, "%s, and GKE gives up after %s.", estimate, times.FormatDuration(catalog.FlexMaxWait))
	case t.MustStartBy.IsZero():
		return Judge(Viable, ReasonWait, "%s.%s", estimate, caveat)
	case t.Earliest.Add(wait).After(t.MustStartBy):
		return Judge(Unlikely, ReasonLongWait, "%s, which ends after the latest start, %s.", estimate, times.Format(t.MustStartBy))
	}
	return Judge(Viable, ReasonWait, "%s, which ends before the latest start.%s", estimate, caveat)
}

// The least and the greatest of the three estimates that Google gives for Spot.
const (
	LowestUptime  = time.Minute
	HighestUptime = time.Hour
)

// EndlessWait is the estimate that stands for "unknown or very long".
const EndlessWait = 999999999 * time.Second

// neverServed reports whether a Flex-Start wait is endless, or longer than GKE
// keeps a request for the shape in its queue.
func neverServed(shape catalog.Shape, wait time.Duration) bool {
	return wait >= EndlessWait || wait > catalog.FlexMaxWait && !shape.IsTPU()
}

// Band names Google's band for a score: "low", "medium" or "high". Google
// leaves gaps between its bands; a score in one counts as the lower.
func Band(score float64) string {
	switch {
	case IsLow(score):
		return "low"
	case score < 0.7:
		return "medium"
	default:
		return "high"
	}
}

// IsLow reports whether a score is in Google's low band.
func IsLow(score float64) bool { return score < 0.4 }

// DescribeScore writes a score with its band, as in "0.9 (high)".
func DescribeScore(score float64) string { return fmt.Sprintf("%g (%s)", score, Band(score)) }

// CompareZones orders zones by their signal, the better first: those with a
// signal by shorter wait, higher score and longer uptime, and unsupported ones last.
func CompareZones(a, b Zone) int {
	order := []ZoneStatus{Scored, NoSignal, StatusUnknown, NotAsked, NotSupported}
	wait := func(z Zone) time.Duration {
		if wait, ok := z.Wait(); ok {
			return wait
		}
		return EndlessWait - 1
	}
	score := func(z Zone) float64 { return lo.FromPtrOr(z.Obtainability, -1) }
	uptime := func(z Zone) time.Duration { uptime, _ := z.Uptime(); return uptime }
	return cmp.Or(
		cmp.Compare(slices.Index(order, a.Status), slices.Index(order, b.Status)),
		cmp.Compare(wait(a), wait(b)),
		cmp.Compare(score(b), score(a)),
		cmp.Compare(uptime(b), uptime(a)),
	)
}
