package e2e

import (
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/samber/lo"

	"example.com/obtain/claim"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/app"
	sim "example.com/obtain/internal/simulator"
	"example.com/obtain/internal/store"
	"example.com/obtain/internal/testing/testdb"
	"example.com/obtain/internal/testing/testserver"
	"example.com/obtain/plan"
)

// team asks for some of onePool's four nodes, for a day.
func team(name string, nodes int, within string) string {
	return fmt.Sprintf("name: %s, shape: {accelerator: h100, nodes: %d}, duration: 1d, within: %s", name, nodes, within) + central
}

func TestOfManyWhoAcceptAtOnceOnlyThoseThatFitSucceed(t *testing.T) {
	t.Parallel()
	testdb.Each(t, func(t *testing.T, o store.Options) {
		shared := func(options *app.Options) { options.Store = o }
		replicas := []*story{newStory(t, onePool(), shared), newStory(t, onePool(), shared)}
		plans := lo.Times(12, func(i int) answer { return replicas[0].ask(t, team(fmt.Sprint("team", i), 1, "1d2h")) })
		statuses := make([]int, 2*len(plans))
		var all sync.WaitGroup
		for i := range statuses { // Each plan is accepted twice, once on each replica.
			all.Go(func() { statuses[i] = replicas[i%2].Post(t, "/v1/plans/"+plans[i/2].ID+"/accept", "").Status })
		}
		all.Wait()
		equal(t, "the replies", lo.CountValues(statuses), map[int]int{http.StatusCreated: 4, http.StatusOK: 4, http.StatusConflict: 16})
		equal(t, "the claims", len(testserver.JSON[store.Page[claim.Claim]](t, replicas[1].Get(t, "/v1/claims")).Items), 4)
	})
}

func TestLaterPlansWorkRoundAClaimAndStartWhenItEnds(t *testing.T) {
	t.Parallel()
	s := newStory(t, onePool())
	first := accept(t, s.Client, s.ask(t, team("first", 4, "3d")).ID, "")

	hurried := s.ask(t, team("hurried", 4, "30h"))
	equal(t, "a yes for the same nodes", hurried.Viable(), false)
	says(t, hurried.Reservation.Explain(), "Claimed: 4 nodes of pool, by first")

	patient := s.ask(t, team("patient", 4, "3d"))
	equal(t, "the next", patient.gist(), "viable reservation us-central1-a")
	equal(t, "its start", patient.Recommendation.StartTime, first.EndTime)
	says(t, patient.report, "Yes: use the reservation in us-central1-a from 2027-03-02T09:00:00Z")
	set, _, _ := patient.Set("")
	says(t, fmt.Sprint(set.Steps), "2027-03-02T09:00:00Z")
	accept(t, s.Client, patient.ID, "")

	// Google now shows the first job. It is not counted twice, and it still ends.
	s.then(time.Minute, func(c *sim.Scenario) { c.Reservations[0].InUse = 4 })
	equal(t, "a third's start", s.ask(t, team("third", 4, "4d")).Recommendation.StartTime, now.Add(2*aDay))
	says(t, s.recheck(first.PlanID).report, "is running")

	s.release(first.ID)
	equal(t, "use that no claim explains lasts", s.ask(t, team("fourth", 4, "9d")).Viable(), false)
}

func TestAPlanThatFitsBeforeAClaimMustStartInTime(t *testing.T) {
	t.Parallel()
	s := newStory(t, onePool())
	accept(t, s.Client, s.ask(t, team("later", 4, "9d")+", notBefore: 2027-03-02T15:00Z").ID, "")
	equal(t, "the last moment to apply", s.ask(t, team("sooner", 4, "9d")).Recommendation.ActBy, now.Add(6*anHour))
}

func TestClaimsShareAQuotaAndAreCountedOnce(t *testing.T) {
	t.Parallel()
	s := newStory(t, cloud(h100Quota, 64, plenty("h100", "us-central1-a")))
	ask := func(name string) answer { return s.ask(t, team(name, 4, "3d")+", allowedPaths: [flex_start]") }
	one, two, three := ask("one"), ask("two"), ask("three")
	running := accept(t, s.Client, one.ID, "")

	s.then(time.Minute, func(c *sim.Scenario) { c.Quotas[0].Usage = 32 })
	tell(t, s.Client, running.ID, claim.Running)
	equal(t, "beside a job that Google shows", ask("again").gist(), "viable flex_start us-central1-a")
	accept(t, s.Client, two.ID, "")

	says(t, s.refusal(three.ID, "/accept", http.StatusConflict), "another claim has the room")
	says(t, ask("four").Paths.FlexStart.Explain(), "with 32 in use and 32 claimed")
	equal(t, "once both have ended", s.ask(t, team("later", 8, "5d")+", notBefore: 2027-03-03T00:00Z").gist(), "viable flex_start us-central1-a")
}

func TestAStalePlanIsCheckedAgainBeforeItIsAccepted(t *testing.T) {
	t.Parallel()
	s := newStory(t, onePool())
	kept, lost := s.ask(t, team("kept", 1, "3d")), s.ask(t, team("lost", 3, "3d"))
	fresh := s.ask(t, team("fresh", 1, "3d"))
	equal(t, "a fresh claim's plan", accept(t, s.Client, fresh.ID, "").PlanID, fresh.ID)

	s.then(app.FreshFor+time.Second, func(c *sim.Scenario) { c.Reservations[0].Count = 2 })
	c := accept(t, s.Client, kept.ID, "")
	equal(t, "the claim's plan re-checks", testserver.JSON[plan.Plan](t, s.Get(t, "/v1/plans/"+c.PlanID)).PreviousPlanID, kept.ID)
	says(t, s.refusal(lost.ID, "/accept", http.StatusConflict), "nothing was claimed")
}

func TestAClaimThatIsNeverActedOnLapses(t *testing.T) {
	t.Parallel()
	s := newStory(t, onePool())
	c := accept(t, s.Client, s.ask(t, team("idle", 4, "26h")).ID, "")
	s.then(2*anHour, nil)
	c = s.claim(c.ID)
	equal(t, "its state", fmt.Sprint(c.State, " ", c.Source), "released clock")
	says(t, c.Next, "lapsed")
	equal(t, "the next plan's start", s.ask(t, team("next", 4, "3d")).Recommendation.StartTime, now.Add(2*anHour))
}

func TestEachChangeOfAClaimIsEvidence(t *testing.T) {
	t.Parallel()
	s := newStory(t, onePool())
	c := accept(t, s.Client, s.ask(t, team("job", 4, "3d")).ID, "")
	for _, state := range []claim.State{claim.Running, claim.Running, claim.Done} {
		c = tell(t, s.Client, c.ID, state)
	}
	equal(t, "the events", len(c.Events), 3)
	for _, e := range c.Events {
		record := testserver.JSON[evidence.Record](t, s.Get(t, "/v1/evidence/"+e.Evidence))
		holds(t, record.Analysis, fmt.Sprintf(`{"event": {"state": %q, "source": "reported"}}`, e.State))
	}
	events := "/v1/claims/" + c.ID + "/events"
	s.Post(t, events, "{state: requested}").Want(t, http.StatusConflict)
	equal(t, "the faults", s.Post(t, events, "{state: sprinting, at: 2030-01-01T00:00Z}").Faults(t), []string{"state", "at"})
}

func TestAClaimOfAnotherProjectShowsOnlyItsSizeAndTimes(t *testing.T) {
	t.Parallel()
	scenario := onePool()
	scenario.Quotas[0].Limit, scenario.Reservations[0].Project, scenario.Reservations[0].SharedWith = 64, "owner", []string{"acme", "secret-lab"}
	s := newStory(t, scenario)
	const shared = ", reservationProjects: [owner], allowedPaths: [reservation]"
	theirs := accept(t, s.Client, s.send(t, "{project: secret-lab, team: skunkworks, "+team("moonshot", 4, "3d")+shared+"}").ID, "")

	ours := s.ask(t, team("ours", 4, "3d")+shared)
	equal(t, "its start", ours.Recommendation.StartTime, theirs.EndTime)
	says(t, ours.Recommendation.Reason, "by another project")
	neverSays(t, string(ours.get(t, "/bundle").Body)+ours.report, "secret-lab", "skunkworks", "moonshot", theirs.ID, theirs.PlanID)
}

func TestAReportedStockoutRanksItsZoneLastForSixHours(t *testing.T) {
	t.Parallel()
	s := newStory(t, cloud(h100Quota, 64, plenty("h100", "us-central1-a", "us-central1-b")))
	first := s.ask(t, team("first", 4, "3d"))
	equal(t, "at first", first.gist(), "viable flex_start us-central1-a")
	s.Post(t, "/v1/plans/"+first.ID+"/stockouts", "{zone: us-central1-a}").Want(t, http.StatusCreated)

	s.then(plan.StockoutLasts-time.Minute, nil)
	next := s.ask(t, team("next", 4, "3d"))
	equal(t, "the next plan", next.gist(), "viable flex_start us-central1-b")
	says(t, next.findings("recent-stockout"), "Flex-Start in us-central1-a was reported stocked out")
	equal(t, "a smaller job", s.ask(t, team("small", 1, "3d")).Recommendation.Zone, "us-central1-a")
	equal(t, "another project", s.send(t, "{project: other, "+team("next", 4, "3d")+"}").Recommendation.Zone, "us-central1-a")
	s.then(plan.StockoutLasts, nil)
	equal(t, "afterwards", s.ask(t, team("next", 4, "3d")).Recommendation.Zone, "us-central1-a")
}

func TestFromFiveOutcomesOnTheRecordOverrulesABetterEstimate(t *testing.T) {
	t.Parallel()
	s := newStory(t, cloud(h100Quota, 64, withWindow(plenty("h100", "us-central1-a"), 0)))
	// The window can wait 21 hours, which is enough by Google's estimate of one.
	job := team("job", 4, "5d13h")
	for i := range plan.LeastOutcomes {
		began := time.Duration(i) * aDay
		s.then(began, nil)
		p := s.ask(t, job)
		equal(t, fmt.Sprint("after ", i, " outcomes"), p.gist(), "viable flex_start us-central1-a")
		c := accept(t, s.Client, p.ID, "")
		tell(t, s.Client, c.ID, claim.Requested)
		s.then(began+time.Duration(12+i)*anHour, nil)
		if i > 0 {
			tell(t, s.Client, c.ID, claim.Running)
		}
		s.release(c.ID)
	}
	accuracy := testserver.JSON[claim.Accuracy](t, s.Get(t, "/v1/accuracy"))
	record := only(t, accuracy.Records)
	equal(t, "the record", record, plan.Record{Choice: record.Choice, Count: 5, Delivered: 4, Waits: 5, Abandoned: 1, EstimatedWaitSeconds: 3600, RealWaitSeconds: 14 * 3600})
	equal(t, "the band", only(t, accuracy.Bands), claim.Band{Choice: record.Choice, Band: "high", Count: 5, Delivered: 4})
	equal(t, "the origin", accuracy.Origin, evidence.Simulated)

	equal(t, "with the record", s.ask(t, job).gist(), "viable calendar us-central1-a")
	says(t, s.ask(t, team("job", 4, "14d")).report, "In this project it delivered 4 of 5 times, with a median wait of 14")
	equal(t, "another project", s.send(t, "{project: other, "+job+"}").gist(), "viable flex_start us-central1-a")
}
