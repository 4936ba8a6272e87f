package e2e

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	sim "example.com/obtain/internal/simulator"
	"example.com/obtain/plan"
	"example.com/obtain/watch"
)

func TestARecheckKnowsItsOwnBookingThroughEveryStatus(t *testing.T) {
	t.Parallel()
	s := newStory(t, onlyWindows())
	first := s.ask(t, paper)
	says(t, first.report, "Yes: book", "The window leaves no slack")
	booking := booked(t, first.Plan, "")

	const apply = "Booked in us-central1-a: apply the manifests at 2027-03-06T09:00:00Z"
	for _, step := range []struct {
		at       time.Duration
		cloud    func(*sim.Scenario)
		headline string
		verdict  plan.Verdict
	}{
		{anHour, withStatus(booking, "DRAFTING"), "Requested: your booking", plan.Unknown},
		{anHour, withStatus(booking, "PENDING_APPROVAL"), "Requested: your booking", plan.Unknown},
		{anHour, withStatus(booking, "PENDING_AMENDMENT_APPROVAL"), "Requested: your booking", plan.Unknown},
		{anHour, withStatus(booking, "APPROVED"), apply, plan.Viable},
		{aDay, withStatus(booking, "COMMITTED"), apply, plan.Viable},
		{4 * aDay, withStatus(booking, "PROCURING"), apply, plan.Viable},
		{5*aDay + time.Minute, withStatus(booking, "PROVISIONING"), "not known to be able to start", plan.Unknown},
		{5*aDay + 5*time.Minute, delivered(booking, 0), "the window has begun, so apply the manifests now", plan.Viable},
		{6 * aDay, delivered(booking, 0), "unlikely to run in full", plan.Unlikely},
		{6 * aDay, delivered(booking, 16), "Running: your booking in us-central1-a", plan.Viable},
		{9*aDay + anHour, nil, "Running: your booking in us-central1-a", plan.Viable}, // Past the latest start.
	} {
		s.then(step.at, step.cloud)
		again := s.recheck(first.ID)
		says(t, again.report, step.headline)
		neverSays(t, again.report, "Yes: book", "future-reservations create")
		equal(t, step.headline, again.gist(), string(step.verdict)+" reservation us-central1-a")
		equal(t, "the booking", again.Booking.Name, booking.Name)
		equal(t, "the sets", len(again.Sets), 1)
	}

	// With the booking gone, a late re-check has nothing to follow.
	s.then(9*aDay+anHour, func(c *sim.Scenario) { c.Reservations, c.FutureReservations = nil, nil })
	says(t, s.refusal(first.ID, "/recheck", http.StatusBadRequest), "has passed")
}

func TestADeclinedBookingGivesWayToTheNextBest(t *testing.T) {
	t.Parallel()
	s := newStory(t, onlyWindows())
	first := s.ask(t, paper)
	for _, status := range []string{"DECLINED", "CANCELLED", "FAILED"} {
		s.then(anHour, withStatus(booked(t, first.Plan, ""), status))
		again := s.recheck(first.ID)
		says(t, again.report, "The booking in us-central1-a is "+status+", so here is the next best. Yes: book")
		equal(t, status, again.gist(), "viable calendar us-east4-a")
	}
}

func TestABookingThatCannotBeReadIsNotMadeTwice(t *testing.T) {
	t.Parallel()
	s := newStory(t, onlyWindows())
	first := s.ask(t, paper)
	s.then(anHour, withStatus(booked(t, first.Plan, ""), "APPROVED"))
	second := s.recheck(first.ID)
	s.then(2*anHour, func(c *sim.Scenario) {
		c.Faults = []sim.Fault{{Method: sim.FutureReservationsList, Kind: sim.Permission}}
	})
	third := s.recheck(second.ID)
	equal(t, "a yes", third.Viable(), false)
	says(t, third.Recommendation.Reason, "This plan may have booked "+second.Booking.Name)
}

func TestABookingServesAnotherRequestOnlyByName(t *testing.T) {
	t.Parallel()
	s := newStory(t, onlyWindows())
	booking := booked(t, s.ask(t, paper).Plan, "")
	s.then(anHour, withStatus(booking, "APPROVED"))

	const other = "name: other, shape: {accelerator: h100, accelerators: 64}, duration: 2d, within: 14d"
	stranger := s.ask(t, other)
	equal(t, "another team's path", stranger.Recommendation.Path, catalog.Calendar)
	says(t, only(t, stranger.Reservations).Mismatch, "Another plan booked it")
	equal(t, "the same job of another team", s.ask(t, paper+", team: vision").Recommendation.Path, catalog.Calendar)

	equal(t, "naming it", s.ask(t, other+", booking: "+booking.Name).gist(), "viable reservation us-central1-a")
	says(t, s.ask(t, other+", booking: paper-20270101-0000").findings("named-booking"), "Google lists none of that name")
	equal(t, "a name that no plan gives", s.Post(t, "/v1/plans", body(other+", booking: pool")).Faults(t), []string{"booking"})
	equal(t, "the same request, asked afresh", s.ask(t, paper).OnOwnBooking(), true)
}

func TestTwoNamelessRequestsDoNotShareABooking(t *testing.T) {
	t.Parallel()
	const nameless = "shape: {accelerator: h100, accelerators: 128}, duration: 5d, within: 14d"
	s := newStory(t, onlyWindows())
	first := s.ask(t, nameless)
	s.then(0, withStatus(booked(t, first.Plan, ""), "APPROVED"))
	second := s.ask(t, nameless)
	says(t, second.findings("booked-before"), "An equal request has booked")
	equal(t, "the second", second.gist(), "viable calendar us-east4-a")
	equal(t, "its re-check", s.recheck(second.ID).gist(), "viable calendar us-east4-a")
	equal(t, "the first's re-check", s.recheck(first.ID).OnOwnBooking(), true)
}

func TestAReCheckOwnsTheBookingOfAnyOfItsShapes(t *testing.T) {
	t.Parallel()
	scenario := onlyWindows()
	scenario.Offers = append(scenario.Offers, scarce("h200", "us-central1-a"))
	s := newStory(t, scenario)
	first := s.ask(t, "anyOf: [{accelerator: h200, accelerators: 64}, {accelerator: h100, accelerators: 128}], duration: 5d, within: 14d")
	booking := booked(t, first.Plan, "")
	s.then(anHour, func(c *sim.Scenario) {
		withStatus(booking, "APPROVED")(c)
		c.Offers = []sim.Offer{scarce("h100", "us-central1-a"), withWindow(scarce("h200", "us-central1-a"), 4*sim.Day)}
	})
	again := s.recheck(first.ID)
	equal(t, "its own booking", again.OnOwnBooking(), true)
	equal(t, "the shape", again.Shape.MachineType, a3)
}

func TestNoSecondWindowIsAdvisedWhileTheFirstMayStand(t *testing.T) {
	t.Parallel()
	s := newStory(t, onlyWindows())
	first := s.ask(t, paper)
	s.then(anHour, withStatus(booked(t, first.Plan, ""), "APPROVED"))
	viable := lo.Filter(s.recheck(first.ID).Options, func(o plan.Option, _ int) bool { return o.Verdict == plan.Viable })
	equal(t, "the one viable option", only(t, viable).Path, catalog.Reservation)

	elsewhere := answer{Plan: s.Plan(t, body(paper+", locations: [us-east4]")), api: s.api}
	says(t, string(elsewhere.get(t, "/report").Body), "Booked in us-central1-a, a zone that is now left out")
	equal(t, "a yes elsewhere", elsewhere.Viable(), false)
	equal(t, "a deadline that it would miss", s.ask(t, strings.Replace(paper, "14d", "9d", 1)).Viable(), false)
	equal(t, "a later run of the same job", s.ask(t, paper+", notBefore: 2027-03-08T00:00Z").Recommendation.Path, catalog.Calendar)

	// The booking has taken its window, and now cannot be read.
	s.then(2*anHour, func(c *sim.Scenario) {
		c.Offers, c.Faults = c.Offers[1:], []sim.Fault{{Method: sim.FutureReservationsList, Kind: sim.Permission}}
	})
	for id, i := first.ID, 0; i < 3; i++ {
		again := s.recheck(id)
		equal(t, "a yes", again.Viable(), false)
		id = again.ID
	}
}

func TestTheChangesOfABookedPlanAreOnlyItsProgress(t *testing.T) {
	t.Parallel()
	s := newStory(t, onlyWindows())
	first := s.ask(t, paper)
	booking, known := booked(t, first.Plan, ""), watch.NewBaseline(first.Plan)
	s.then(anHour, func(c *sim.Scenario) { c.Offers[0].Windows = nil })
	for _, step := range []struct {
		cloud func(*sim.Scenario)
		want  []string
	}{
		{withStatus(booking, "PENDING_APPROVAL"), []string{"Requested: your booking in us-central1-a awaits Google's approval. Do not book another."}},
		{withStatus(booking, "APPROVED"), []string{"Booked in us-central1-a: apply the manifests at 2027-03-06T09:00:00Z."}},
		{func(c *sim.Scenario) { c.Offers[1].Windows[0].Start += sim.Day }, []string{}},
		{withStatus(booking, "CANCELLED"), []string{"The booking in us-central1-a is CANCELLED. The answer is now “viable: Calendar mode in us-east4-a”."}},
		{nil, []string{}},
	} {
		s.then(anHour, step.cloud)
		again := s.recheck(first.ID)
		equal(t, "the changes", lo.Map(known.Learn(again.Plan), func(c watch.Change, _ int) string { return c.Message }), step.want)
		equal(t, "a reminder to book", known.Booking(again.Plan, nil) != nil, !again.Settled())
	}
}
