package watch

import (
	"fmt"
	"strings"
	"time"

	"example.com/obtain/evidence"
	"example.com/obtain/internal/doc"
	"example.com/obtain/internal/report"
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

// Text words an event for a person.
func (e Event) Text() string {
	const mostChanges = 10
	var lines []string
	say := func(format string, args ...any) {
		// Google's words start no line of their own.
		lines = append(lines, doc.Inert(strings.Join(strings.Fields(fmt.Sprintf(format, args...)), " ")))
	}
	d := e.Data
	switch b := d.Booking; {
	case b == nil:
		say("Re-check of %s in %s:", d.Name, d.Project)
		for _, change := range d.Run.Changes[:min(len(d.Run.Changes), mostChanges)] {
			say("• %.500s", change.Message)
		}
		if more := len(d.Run.Changes) - mostChanges; more > 0 {
			say("• And %d more, in watch %s.", more, d.WatchID)
		}
	case b.Slides:
		say("%s in %s: %s is the last moment to book a window that meets the deadline.", d.Name, d.Project, timeText(b.BookBy))
		say("As of %s, %s had one from the earliest start. Re-check before booking.", timeText(b.SeenAt), b.Zone)
	default:
		say("%s in %s: book by %s for the window in %s from %s.", d.Name, d.Project, timeText(b.BookBy), b.Zone, timeText(b.StartTime))
		say("Google last offered it at %s. Nothing holds it until it is booked.", timeText(b.SeenAt))
	}
	if d.Origin == evidence.Simulated {
		say("%s", report.Simulated)
	}
	if d.URL == "" {
		say("Plan %s", d.PlanID)
	} else {
		say("%s", d.URL)
	}
	return strings.Join(lines, "\n")
}
