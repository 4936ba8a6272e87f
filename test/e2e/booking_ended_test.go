package e2e

import (
	"net/http"
	"strings"
	"testing"

	sim "example.com/obtain/internal/simulator"
)

func TestAJobIsNotBookedAgainOnceItsBookingHasEnded(t *testing.T) {
	t.Parallel()
	s := newStory(t, onlyWindows())
	patient := strings.Replace(paper, "14d", "40d", 1)
	first, neverBooked := s.ask(t, patient), s.ask(t, patient+", team: vision")
	s.then(anHour, withStatus(booked(t, first.Plan, ""), "APPROVED"))
	second := s.recheck(first.ID)

	s.then(11*aDay, func(c *sim.Scenario) { c.FutureReservations = nil })
	for _, id := range []string{first.ID, second.ID} {
		says(t, s.refusal(id, "/recheck", http.StatusBadRequest), second.Booking.Name+", ended at 2027-03-11T09:00:00Z")
	}
	says(t, s.recheck(neverBooked.ID).report, "Yes: book")
	says(t, s.ask(t, patient).report, "Yes: book")
}
