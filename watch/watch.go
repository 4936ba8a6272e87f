// Package watch decides when a plan is re-checked, what changed, and what to
// announce. It is pure: package watcher stores watches and runs them.
package watch

import (
	"time"

	"example.com/obtain/evidence"
	"example.com/obtain/plan"
)

// State is where a watch is in its life.
type State string

// The states.
const (
	Active    State = "active"
	Ended     State = "ended"
	Cancelled State = "cancelled"
)

// States lists the states.
var States = []State{Active, Ended, Cancelled}

// Summary is a watch without what it has done.
type Summary struct {
	ID        string    `json:"id"`
	CreatedAt time.Time `json:"createdAt"`
	Caller    string    `json:"caller,omitempty"`
	State     State     `json:"state"`

	PlanID string          `json:"planId"`
	Name   string          `json:"name"`
	Origin evidence.Origin `json:"origin"`
	// Projects are all that the plan reads, its own first.
	Projects []string `json:"projects"`

	// Times are those of all its runs. Nothing happens after Until.
	Times []time.Time `json:"times"`
	Every string      `json:"every,omitempty"`
	Until time.Time   `json:"until"`
	// NextRunAt and RemindAt are zero when no run, or no reminder, is to come.
	NextRunAt time.Time `json:"nextRunAt,omitzero"`
	RemindAt  time.Time `json:"remindAt,omitzero"`
	// Destinations name where its messages go.
	Destinations []string `json:"destinations"`
	// Notes explain the times, and say where results go.
	Notes []string `json:"notes"`

	RunCount int `json:"runCount"`
	// LatestPlanID is that of the newest run that made a plan, or else PlanID.
	LatestPlanID string `json:"latestPlanId"`
}

// Watch is a schedule of re-checks for one plan.
type Watch struct {
	Summary
	Runs       []Run      `json:"runs"`
	Deliveries []Delivery `json:"deliveries"`
}

// Run is one re-check.
type Run struct {
	Number int       `json:"number"`
	DueAt  time.Time `json:"dueAt"`
	RanAt  time.Time `json:"ranAt"`
	// Late is set when it began more than LateAfter past DueAt. Skipped counts
	// the later times that had also passed, for which it stands in.
	Late    bool `json:"late"`
	Skipped int  `json:"skipped,omitempty"`
	// PlanID is empty when no plan could be made; Changes then says why.
	PlanID         string               `json:"planId,omitempty"`
	Recommendation *plan.Recommendation `json:"recommendation,omitempty"`
	Assumptions    []string             `json:"assumptions"`
	// Changes are from the last that was known of each thing.
	Changes []Change `json:"changes"`
}

// Delivery is one message on its way to one destination.
type Delivery struct {
	Number      int       `json:"number"`
	Type        EventType `json:"type"`
	Destination string    `json:"destination"`
	CreatedAt   time.Time `json:"createdAt"`
	// State is "pending", "delivered" or "failed".
	State    string `json:"state"`
	Attempts int    `json:"attempts"`
	// Error says why the last attempt failed.
	Error string `json:"error,omitempty"`
}

// Recheck is a plan made again, with what changed since the plan before it.
type Recheck struct {
	*plan.Plan
	Changes []Change `json:"changes"`
}

// Rechecked pairs a plan with its changes since an earlier one.
func Rechecked(before, after *plan.Plan) Recheck { return Recheck{after, Compare(before, after)} }
