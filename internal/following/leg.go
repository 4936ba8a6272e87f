// Package following has the rules of a claim: what it takes, how its state moves,
// what to do next, and what its outcome says of the prediction. It does no I/O.
package following

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/claim"
	"example.com/obtain/plan"
)

// usageLag is how long Google's metrics may take to show a job that has started.
const usageLag = 15 * time.Minute

// New returns the claim on a plan's recommendation, which must have its room, or on the
// try that it has queue first. It lacks an id and a caller. PairID is the set that carries it out.
func New(p *plan.Plan, pairID string, now time.Time) claim.Claim {
	r := p.Recommendation
	c := claim.Claim{CreatedAt: now, Origin: p.Origin, Projects: p.Projects(), Name: p.Name, Team: p.Request.Team, PlanID: p.ID, Fallback: FallbackOf(p)}
	first := lo.FromPtr(r.QueueFirst)
	c.Leg = newLeg(p, plan.Choice{Path: r.Path, Zone: r.Zone, Shape: p.Shape}, lo.Ternary(pairID == first.PairID, r.PairID, pairID), *r.Room, max(r.EndTime.Sub(r.StartTime), p.Duration()))
	if c.ActBy, c.Cost = r.ActBy, r.Cost; pairID == first.PairID {
		c.Fallback, c.Leg = new(c.Leg), newLeg(p, plan.Choice{Path: catalog.FlexStart, Zone: first.Zone, Shape: p.Shape}, pairID, *first.Room, p.Duration())
		c.ActBy, c.Cost, c.Fallback.ActBy = first.ActBy.Add(-plan.TimeToAct), first.Cost, first.ActBy
	}
	if c.Booking == "" && !c.ActBy.IsZero() {
		c.ActBy = plan.Later(c.ActBy, plan.Later(c.StartTime, now).Add(plan.TimeToAct)) // Even a plan with no time to spare takes a moment to apply.
	}
	note(&c, claim.Event{State: claim.Accepted, At: now, Source: claim.Reported})
	if b := p.Booking; p.OnOwnBooking() {
		c.Path, c.Booking, c.EndTime = catalog.Calendar, b.Name, cmp.Or(b.EndTime, c.EndTime)
		note(&c, claim.Event{State: bookingStates[b.State], At: now, Source: claim.Google, Detail: describeBooking(b.Name, b.Status, b.State)})
	}
	return c
}

// FallbackOf returns a plan's fallback as a leg, or nil.
func FallbackOf(p *plan.Plan) *claim.Leg {
	f := lo.FromPtr(p.Recommendation).Fallback
	if f == nil || f.Room == nil {
		return nil
	}
	leg := newLeg(p, plan.Choice{Path: f.Path, Zone: f.Zone, Shape: f.Shape}, f.PairID, *f.Room, f.EndTime.Sub(f.StartTime))
	leg.ActBy, leg.Cost = f.ActBy, f.Cost
	return &leg
}

func newLeg(p *plan.Plan, choice plan.Choice, pairID string, room plan.Room, run time.Duration) claim.Leg {
	leg := claim.Leg{Choice: choice, Room: room, PairID: pairID, RunSeconds: int64(run / time.Second), Booking: BookingOf(p, pairID)}
	o, _ := lo.Find(p.Options, func(o plan.Option) bool { return o.Choice().Is(choice) })
	if wait, ok := o.Signal().Wait(); ok {
		leg.EstimatedWaitSeconds = new(int64(wait / time.Second))
	}
	leg.Obtainability = o.Obtainability
	return leg
}

// BookingOf is the name under which a set books its window, if it books one.
func BookingOf(p *plan.Plan, pairID string) string {
	var booking struct{ Name string }
	_, artifacts, _ := p.Set(pairID)
	if body, books := lo.Find(artifacts, func(a plan.Artifact) bool { return a.Type == plan.FutureReservation }); books {
		lo.Must0(json.Unmarshal(body.Manifest, &booking)) // The planner wrote it.
	}
	return booking.Name
}

// legs are the one that a claim is on, and any fallback.
func legs(c *claim.Claim) []*claim.Leg { return lo.Compact([]*claim.Leg{&c.Leg, c.Fallback}) }

// slots are a leg's uses of reservations.
func slots(leg claim.Leg) []plan.Use {
	return lo.Filter(leg.Uses, func(u plan.Use, _ int) bool { return u.Reservation != "" })
}

func run(leg claim.Leg) time.Duration { return time.Duration(leg.RunSeconds) * time.Second }

func isTry(leg claim.Leg) bool { return !leg.Path.Firm() }

// reached returns when a leg first came to any of some states.
func reached(c *claim.Claim, leg claim.Leg, states ...claim.State) (claim.Event, bool) {
	return lo.Find(c.Events, func(e claim.Event) bool { return e.PairID == leg.PairID && slices.Contains(states, e.State) })
}

// Holds returns the room that a claim takes at a time. It takes none once the clock
// has closed it, whether or not a server has run to say so.
func Holds(c claim.Claim, now time.Time) (plan.Claimed, bool) {
	if _, due := byClock(&c, now); due || !c.State.Open() {
		return plan.Claimed{}, false
	}
	held := plan.Claimed{Room: c.Room, ID: c.ID, Name: c.Name}
	if started, ok := reached(&c, c.Leg, claim.Running); ok {
		held.Settled = now.Sub(started.At) >= usageLag
	} else if !hasNodes(c.State) && c.Booking == "" && !held.EndTime.IsZero() {
		// It may start at any moment, and then runs in full.
		held.EndTime = plan.Later(held.EndTime, now.Add(run(c.Leg)))
	}
	return held, true
}

// SeenBy returns what a plan may know of the open claims. Projects are those that
// it reads, its own first. Of a claim that others alone may see, it has only the
// size and times, and those only where the plan could use the same room.
func SeenBy(projects []string, open []claim.Claim, ownID string, now time.Time) (claims plan.Claims) {
	for _, c := range open {
		held, ok := Holds(c, now)
		held.Uses = lo.Filter(held.Uses, func(u plan.Use, _ int) bool {
			// The name of a booking is made from that of its plan.
			return u.Project == projects[0] || u.Reservation != "" && u.Reservation != c.Booking && slices.Contains(projects, u.Project)
		})
		if c.Projects[0] != projects[0] || !lo.Every(projects, c.Projects) {
			held.ID, held.Name = "", ""
		}
		if held.Own = c.ID == ownID; ok && len(held.Uses) > 0 {
			claims = append(claims, held)
		}
	}
	return claims
}

// Taken is a claim as the re-checks of its plan know it. Its advice goes in their headlines, so it has no commands.
func Taken(c claim.Claim, now time.Time) *plan.Taken {
	bound := hasNodes(c.State) || c.State == claim.Requested && c.Booking != ""
	return &plan.Taken{
		Choice: c.Choice, WindowStart: lo.Ternary(c.Booking == "", time.Time{}, c.StartTime),
		ClaimID: c.ID, State: string(c.State), Next: Advise(&c, now).Text, Bound: bound, GiveUpAt: lo.FromPtr(c.Fallback).ActBy,
	}
}
