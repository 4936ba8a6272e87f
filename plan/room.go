package plan

import (
	"cmp"
	"slices"
	"time"

	"github.com/samber/lo"
)

// Room is what a job takes of reservations and quotas, from its start to its end.
type Room struct {
	StartTime time.Time `json:"startTime"`
	// EndTime is zero for a design, which takes it until it is released.
	EndTime time.Time `json:"endTime,omitzero"`
	Uses    []Use     `json:"uses"`
}

// Resource is one reservation, or one quota.
type Resource struct {
	Project string `json:"project"`
	// Location is a reservation's zone or a quota's region. A project-wide quota has none.
	Location    string `json:"location,omitempty"`
	Reservation string `json:"reservation,omitempty"`
	Metric      string `json:"metric,omitempty"`
}

// Use is an amount of a resource, in the resource's own unit.
type Use struct {
	Resource
	Amount int64 `json:"amount"`
	// Unclaimed is the use that no claim explained when the plan was made, which is
	// taken to last. Capacity is the rest, which claims share.
	Unclaimed int64 `json:"unclaimed"`
	Capacity  int64 `json:"capacity"`
}

func (r Room) holdsAt(t time.Time) bool {
	return !r.StartTime.After(t) && (r.EndTime.IsZero() || r.EndTime.After(t))
}

// Of returns the room's use of a resource, if it has one.
func (r Room) Of(resource Resource) (Use, bool) {
	return lo.Find(r.Uses, func(u Use) bool { return u.Resource == resource })
}

// Claimed is an open claim, as a plan takes it into account. One of another
// project has only its room.
type Claimed struct {
	Room
	ID   string `json:"id,omitempty"`
	Name string `json:"name,omitempty"`
	// Settled is set once its job has run for long enough that Google shows its use.
	Settled bool `json:"settled,omitempty"`
	// Own marks that of the plan itself, which takes no room from it.
	Own bool `json:"own,omitempty"`
}

// Claims is the arithmetic of some open claims.
type Claims []Claimed

// On lists the claims of other plans that use a resource.
func (cs Claims) On(resource Resource) Claims {
	return lo.Filter(cs, func(c Claimed, _ int) bool {
		_, uses := c.Of(resource)
		return uses && !c.Own
	})
}

// Peak is the most that other plans claim of a resource at any instant of a
// period. An end that is not after the start stands for none.
func (cs Claims) Peak(resource Resource, start, end time.Time) (peak int64) {
	period := Room{StartTime: start}
	if end.After(start) {
		period.EndTime = end
	}
	type step struct {
		at time.Time
		by int64
	}
	var steps []step
	for _, c := range cs {
		use, uses := c.Of(resource)
		if at := Later(start, c.StartTime); uses && !c.Own && c.holdsAt(at) && period.holdsAt(at) {
			if steps = append(steps, step{at, use.Amount}); !c.EndTime.IsZero() {
				steps = append(steps, step{c.EndTime, -use.Amount})
			}
		}
	}
	// What ends at an instant makes room for what starts at it.
	slices.SortFunc(steps, func(a, b step) int { return cmp.Or(a.at.Compare(b.at), cmp.Compare(a.by, b.by)) })
	var sum int64
	for _, s := range steps {
		sum += s.by
		peak = max(peak, sum)
	}
	return peak
}

// Explained is how much of what Google shows as used is that of claims, and so
// must not be counted again. Google does not say whose a use is. What was added
// since a claim was made is taken to be its own, as is all that a settled one takes.
func (cs Claims) Explained(resource Resource, used int64, now time.Time) int64 {
	var begun, settled int64
	before := used
	for _, c := range cs {
		if use, ok := c.Of(resource); ok && c.holdsAt(now) {
			begun, before = begun+use.Amount, min(before, use.Unclaimed)
			settled += lo.Ternary(c.Settled, use.Amount, 0)
		}
	}
	return max(min(used-before, begun), min(used, settled))
}

// Lacks returns a use of a room that does not fit beside the claims, if there is one.
func (cs Claims) Lacks(room Room) (Use, bool) {
	return lo.Find(room.Uses, func(u Use) bool { return cs.Peak(u.Resource, room.StartTime, room.EndTime)+u.Amount > u.Capacity })
}
