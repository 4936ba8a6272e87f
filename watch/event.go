package watch

import (
	"time"

	"example.com/obtain/evidence"
)

// EventType is what a message is about.
type EventType string

// The types of event.
const (
	Changed    EventType = "watch.changed"
	BookByNear EventType = "watch.book_by_near"
)

// Event is the body of a webhook.
type Event struct {
	Type      EventType `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Data      EventData `json:"data"`
}

// EventData has a Run when something changed, and a Booking when its time is near.
type EventData struct {
	WatchID string          `json:"watchId"`
	Project string          `json:"project"`
	Name    string          `json:"name"`
	Origin  evidence.Origin `json:"origin"`
	// PlanID is the watch's newest plan, and URL is its page.
	PlanID  string   `json:"planId"`
	URL     string   `json:"url,omitempty"`
	Run     *Run     `json:"run,omitempty"`
	Booking *Booking `json:"booking,omitempty"`
}
