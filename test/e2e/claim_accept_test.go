package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/claim"
	"example.com/obtain/internal/app"
	sim "example.com/obtain/internal/simulator"
	"example.com/obtain/internal/testing/testserver"
	"example.com/obtain/plan"
)

const stale = 10 * time.Minute

func noEstimate() sim.Scenario {
	scenario := tryCloud()
	scenario.Offers[0].Flex = sim.Supply{Score: 0.9}
	return scenario
}

func TestEverySetCanBeAcceptedFreshOrStale(t *testing.T) {
	type testCase struct {
		cloud   sim.Scenario
		request string
	}
	slowTry := tryCloud()
	slowTry.Offers[0].Flex.Wait = 20 * sim.Hour
	twoModels := tryCloud()
	twoModels.Offers = []sim.Offer{plenty("h100", "us-central1-a"), withWindow(scarce("h200", "us-central1-a"), 4*sim.Day)}
	each(t, map[string]testCase{
		"a try":                     {tryCloud(), tryFirst + ", interruptible: true"},
		"a late window as fallback": {slowTry, tryFirst},
		"a try to queue for first":  {noEstimate(), tryFirst},
		"several shapes":            {twoModels, "anyOf: [{accelerator: h100, nodes: 4}, {accelerator: h200, nodes: 2}], duration: 12h, within: 7d"},
		"TPUs":                      {cloud(v5eQuota, 512, withWindow(plenty("tpu-v5e", "us-central1-a"), 20*sim.Hour)), v5eJob},
		"a design":                  {tryCloud(), h100Design},
		"a design on a reservation": {onePool(), h100Design},
	}, func(t *testing.T, tc testCase) {
		s := newStory(t, tc.cloud)
		p := s.ask(t, tc.request)
		for _, age := range []time.Duration{0, stale} {
			s.then(age, nil)
			for i, set := range p.Sets {
				c := accept(t, s.Client, p.ID, fmt.Sprintf("{set: '%d'}", i+1))
				what := fmt.Sprint("set ", i+1, " after ", age)
				equal(t, what, fmt.Sprint(c.State, " ", c.Path, " ", c.Zone), fmt.Sprint("accepted ", set.Path, " ", set.Target.Zone))
				if set.Path == catalog.Calendar {
					equal(t, what+": its booking", c.Booking, booked(t, p.Plan, set.PairID).Name)
				}
				equal(t, what+": it takes room", len(c.Uses) > 0, true)
				again := s.recheck(p.ID)
				says(t, again.report, c.Next)
				equal(t, what+": its re-check", again.Recommendation.Path, c.Path)
				s.release(c.ID)
			}
		}
	})
}

func TestAPlanThatQueuesFirstIsFollowedAsATryWithItsWindowAsFallback(t *testing.T) {
	t.Parallel()
	s := newStory(t, noEstimate())
	p := s.ask(t, tryFirst)
	c := accept(t, s.Client, p.ID, "")
	equal(t, "its set", c.PairID, p.Recommendation.QueueFirst.PairID)
	says(t, tell(t, s.Client, c.ID, claim.Requested).Next, "If it has not started by "+p.Recommendation.QueueFirst.ActBy.Format(time.RFC3339), "book the window")
	tell(t, s.Client, c.ID, claim.Running)
	neverSays(t, s.recheck(p.ID).report, "Yes: book", "future-reservations create")
}

func TestAWindowThatSlidesIsTheClaimsUnderAnyOfItsNames(t *testing.T) {
	for name, bookFrom := range map[string]func(first, later answer) answer{
		"the accepted plan's": func(first, _ answer) answer { return first },
		"a re-check's":        func(_, later answer) answer { return later },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newStory(t, cloud(h100Quota, 0, withWindow(scarce("h100", "us-central1-a"), 0)))
			first := s.ask(t, paper)
			s.then(stale, nil)
			c := accept(t, s.Client, first.ID, "")
			s.then(2*stale, nil)
			booking := booked(t, bookFrom(first, s.recheck(first.ID)).Plan, "")
			s.then(aDay, withStatus(booking, "APPROVED")) // No server has looked, and the clock has let it lapse.
			s.recheck(first.ID)
			c = s.claim(c.ID)
			equal(t, "the claim", fmt.Sprint(c.State, c.Booking, c.StartTime), fmt.Sprint(claim.Secured, booking.Name, after(booking.Start)))
		})
	}
}

func TestAStalePlanThatIsLessSureOrLaterIsNotClaimed(t *testing.T) {
	t.Parallel()
	s := newStory(t, cloud(h100Quota, 64, withWindow(plenty("h100", "us-central1-a"), 0)))
	try, window := s.ask(t, tryFirst+", allowedPaths: [flex_start]"), s.ask(t, paper)
	s.then(stale, func(c *sim.Scenario) { c.Offers = []sim.Offer{withWindow(scarce("h100", "us-central1-a"), 6*sim.Day)} })
	for _, p := range []answer{try, window} {
		says(t, s.refusal(p.ID, "/accept", http.StatusConflict), "nothing was claimed")
	}
	holds(t, s.Get(t, "/v1/accuracy").Body, `{"records": [{"path": "calendar", "count": 1, "delivered": 0}]}`)
}

func TestAcceptingWhatIsBookedNeverSaysToBook(t *testing.T) {
	t.Parallel()
	s := newStory(t, onlyWindows())
	p := s.ask(t, paper)
	booking := booked(t, p.Plan, "")
	s.then(anHour, withStatus(booking, "APPROVED"))
	c := accept(t, s.Client, p.ID, "")
	equal(t, "the claim", []string{string(c.State), c.Next, c.WatchID}, []string{"secured", "Booked: apply the manifests at 2027-03-06T09:00:00Z.", ""})

	s.then(2*anHour, withStatus(booking, "CANCELLED"))
	next := s.recheck(p.ID)
	says(t, next.report, "is CANCELLED, so here is the next best")
	equal(t, "its state", s.claim(c.ID).State, claim.Failed)
	equal(t, "the next claim", accept(t, s.Client, next.ID, "").Zone, "us-east4-a")
}

func TestALapsedClaimOpensAgainOnlyWhereItIsNotCountedTwice(t *testing.T) {
	t.Parallel()
	s := newStory(t, onePool())
	s.then(0, func(c *sim.Scenario) { c.Reservations[0].Count = 8 })
	listed := func(state string) []string {
		page := testserver.JSON[struct{ Items []claim.Claim }](t, s.Get(t, "/v1/claims?pageSize=1&state="+state))
		return lo.Map(page.Items, func(c claim.Claim, _ int) string { return c.Name })
	}
	idle := accept(t, s.Client, s.ask(t, team("idle", 8, "26h")).ID, "")
	s.then(2*anHour, nil)
	accept(t, s.Client, s.ask(t, team("next", 8, "3d")).ID, "")
	equal(t, "by state", [][]string{listed("released"), listed("accepted"), listed("done")}, [][]string{{"idle"}, {"next"}, {}})
	says(t, string(s.Post(t, "/v1/claims/"+idle.ID+"/events", "{state: requested}").Want(t, http.StatusConflict).Body), "another claim has the room")

	// That it runs cannot be refused. The other claim makes way.
	running := tell(t, s.Client, idle.ID, claim.Running)
	next := s.claims(claim.Accepted)[0]
	says(t, s.recheck(next.PlanID).report, "Wait until "+running.EndTime.Format(time.RFC3339))
}

func TestAClaimThatWasReplacedStaysClosed(t *testing.T) {
	t.Parallel()
	s := newStory(t, tryCloud())
	p := s.ask(t, tryFirst)
	first := accept(t, s.Client, p.ID, "")
	s.then(first.ActBy.Sub(now), nil)
	second := accept(t, s.Client, p.ID, "")
	says(t, string(s.Post(t, "/v1/claims/"+first.ID+"/events", "{state: running}").Want(t, http.StatusConflict).Body), "accepted again")
	s.release(first.ID)
	equal(t, "the second", s.claim(second.ID).State, claim.Accepted)
}

func TestAJobThatIsDoneIsNotBoughtAgain(t *testing.T) {
	t.Parallel()
	s := newStory(t, tryCloud())
	p := s.ask(t, tryFirst)
	tell(t, s.Client, accept(t, s.Client, p.ID, "").ID, claim.Done)
	says(t, s.refusal(p.ID, "/recheck", http.StatusBadRequest), "is done", "make a new plan")
	says(t, s.refusal(p.ID, "/accept", http.StatusConflict), "is done")
}

func TestAQueuedTryIsNotGivenUpBecauseACallFailed(t *testing.T) {
	t.Parallel()
	s := newStory(t, tryCloud())
	p := s.ask(t, tryFirst)
	tell(t, s.Client, accept(t, s.Client, p.ID, "").ID, claim.Requested)
	s.then(anHour, func(c *sim.Scenario) { c.Faults = []sim.Fault{{Model: "FLEX_START", Kind: sim.Permission}} })
	again := s.recheck(p.ID)
	equal(t, "the answer", again.Recommendation.Verdict, plan.Unknown)
	says(t, again.report, "Flex-Start in us-central1-a is requested")
}

func TestAPlanThatALaterOneOverrulesIsNotClaimedHoweverFresh(t *testing.T) {
	t.Parallel()
	s := newStory(t, cloud(h100Quota, 64, plenty("h100", "us-central1-a", "us-central1-b")))
	reported, rechecked := s.ask(t, team("reported", 4, "3d")), s.ask(t, team("rechecked", 1, "3d"))
	s.Post(t, "/v1/plans/"+reported.ID+"/stockouts", "{zone: us-central1-a}").Want(t, http.StatusCreated)
	says(t, s.refusal(reported.ID, "/accept", http.StatusConflict), "us-central1-a was reported stocked out")

	s.then(time.Minute, func(c *sim.Scenario) { c.Offers = []sim.Offer{scarce("h100", "us-central1-a", "us-central1-b")} })
	s.recheck(rechecked.ID)
	says(t, s.refusal(rechecked.ID, "/accept", http.StatusConflict), "nothing was claimed")
}

func TestAClaimStopsAdvisingWhatALaterPlanHasLost(t *testing.T) {
	t.Parallel()
	for want, lose := range map[string]func(*testing.T, *story, claim.Claim){
		"us-central1-a was reported stocked out. Delete the set": func(t *testing.T, s *story, c claim.Claim) {
			s.Post(t, "/v1/plans/"+c.PlanID+"/stockouts", "{zone: us-central1-a}").Want(t, http.StatusCreated)
		},
		"is lost": func(_ *testing.T, s *story, c claim.Claim) {
			s.then(time.Minute, func(c *sim.Scenario) { c.Offers[0].Windows = nil })
			s.recheck(c.PlanID)
		},
	} {
		s := newStory(t, cloud(h100Quota, 64, withWindow(plenty("h100", "us-central1-a"), 0), plenty("h100", "us-central1-b")))
		c := tell(t, s.Client, accept(t, s.Client, s.ask(t, tryFirst).ID, "").ID, claim.Requested)
		says(t, c.Next, "book the window")
		lose(t, s, c)
		listed := testserver.JSON[app.Page[claim.Claim]](t, s.Get(t, "/v1/claims")).Items[0]
		for _, c := range []claim.Claim{s.claim(c.ID), listed} {
			if says(t, c.Next, want); strings.Contains(c.Next, "book the window") {
				t.Errorf("the claim still says: %s", c.Next)
			}
		}
	}
}
