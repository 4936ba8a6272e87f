package e2e

import (
	"net/http"
	"regexp"
	"testing"
	"time"

	"example.com/obtain/claim"
	"example.com/obtain/internal/app"
	sim "example.com/obtain/internal/simulator"
	"example.com/obtain/internal/store"
	"example.com/obtain/internal/testing/testserver"
	"example.com/obtain/internal/testing/watchtest"
	"example.com/obtain/plan"
)

const (
	paper  = "name: paper, shape: {accelerator: h100, accelerators: 128}, duration: 5d, within: 14d"
	a3     = "a3-highgpu-8g"
	anHour = time.Hour
	aDay   = 24 * time.Hour
)

// story is a server whose clock and cloud change as a test goes on.
type story struct {
	api
	t     *testing.T
	clock *watchtest.Clock
	cloud sim.Scenario
}

func newStory(t *testing.T, scenario sim.Scenario, options ...func(*app.Options)) *story {
	t.Helper()
	clock := &watchtest.Clock{Start: now}
	scenario.Now, scenario.Zones = clock.Now, fewZones
	return &story{serve(t, scenario, append(options, unbudgeted)...), t, clock, scenario}
}

// then moves the clock to an offset from the start, and changes the cloud.
func (s *story) then(offset time.Duration, change func(*sim.Scenario)) {
	s.t.Helper()
	s.clock.Set(offset)
	if change != nil {
		change(&s.cloud)
		if err := s.Cloud.Set(new(s.cloud)); err != nil {
			s.t.Fatal(err)
		}
	}
}

func (s *story) recheck(planID string) answer {
	s.t.Helper()
	a := answer{Plan: testserver.JSON[*plan.Plan](s.t, s.Post(s.t, "/v1/plans/"+planID+"/recheck", "").Want(s.t, http.StatusCreated)), api: s.api}
	a.report = string(a.get(s.t, "/report").Body)
	return a
}

func accept(t *testing.T, c testserver.Client, planID, acceptance string) claim.Claim {
	t.Helper()
	return testserver.JSON[claim.Claim](t, c.Post(t, "/v1/plans/"+planID+"/accept", acceptance).Want(t, http.StatusCreated))
}

func tell(t *testing.T, c testserver.Client, claimID string, state claim.State) claim.Claim {
	t.Helper()
	return testserver.JSON[claim.Claim](t, c.Post(t, "/v1/claims/"+claimID+"/events", "{state: "+string(state)+"}").Want(t, http.StatusOK))
}

// onlyWindows has no path but calendar mode, from day 5 in one zone and day 6 in another.
func onlyWindows() sim.Scenario {
	return cloud(h100Quota, 0, withWindow(scarce("h100", "us-central1-a"), 5*sim.Day), withWindow(scarce("h100", "us-east4-a"), 6*sim.Day))
}

// onePool has no path but one reservation of four nodes.
func onePool() sim.Scenario {
	scenario := cloud(h100Quota, 0, scarce("h100", "us-central1-a"))
	scenario.Reservations = []sim.Reservation{{Project: "acme", Name: "pool", Zone: "us-central1-a", MachineType: a3, Count: 4, NameOnly: true}}
	return scenario
}

var bookingCommand = regexp.MustCompile(`future-reservations create (\S+)`)

// booked is the reservation that a booking set's own command makes.
func booked(t *testing.T, p *plan.Plan, pairID string) sim.Reservation {
	t.Helper()
	set, _, _ := p.Set(pairID)
	for _, step := range set.Steps {
		if match := bookingCommand.FindStringSubmatch(step.Command); match != nil {
			start := sim.Duration(set.Target.StartTime.Sub(now))
			return sim.Reservation{
				Project: "acme", Name: match[1], Zone: set.Target.Zone, MachineType: a3, Count: p.Shape.Nodes, Calendar: true, NameOnly: true,
				Start: start, End: start + sim.Duration(p.Calendar.ReservedHours)*sim.Hour,
			}
		}
	}
	t.Fatalf("set %s books nothing", pairID)
	return sim.Reservation{}
}

// withStatus lists a booking that has yet to be delivered.
func withStatus(r sim.Reservation, status string) func(*sim.Scenario) {
	r.Status = status
	return func(s *sim.Scenario) { s.FutureReservations, s.Reservations = []sim.Reservation{r}, nil }
}

// delivered lists a booking that has begun, with some of its nodes in use.
func delivered(r sim.Reservation, inUse int) func(*sim.Scenario) {
	return func(s *sim.Scenario) {
		withStatus(r, "FULFILLED")(s)
		r.Start, r.InUse = 0, inUse
		s.Reservations = []sim.Reservation{r}
	}
}

func (s *story) refusal(planID, route string, status int) string {
	s.t.Helper()
	return string(s.Post(s.t, "/v1/plans/"+planID+route, "").Want(s.t, status).Body)
}

func (s *story) claim(id string) claim.Claim {
	s.t.Helper()
	return testserver.JSON[claim.Claim](s.t, s.Get(s.t, "/v1/claims/"+id).Want(s.t, http.StatusOK))
}

func (s *story) release(id string) {
	s.t.Helper()
	s.Do(s.t, http.MethodDelete, "/v1/claims/"+id, "").Want(s.t, http.StatusOK)
}

func (s *story) claims(state claim.State) []claim.Claim {
	s.t.Helper()
	return testserver.JSON[store.Page[claim.Claim]](s.t, s.Get(s.t, "/v1/claims?state="+string(state))).Items
}
