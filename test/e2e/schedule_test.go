package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/samber/lo/parallel"

	"example.com/obtain/claim"
	"example.com/obtain/internal/app"
	sim "example.com/obtain/internal/simulator"
	"example.com/obtain/internal/testing/testserver"
	"example.com/obtain/plan"
	"example.com/obtain/schedule"
)

func jobsBody(jobs ...string) string {
	return "{jobs: [" + strings.Join(lo.Map(jobs, func(job string, _ int) string {
		return lo.Ternary(strings.HasPrefix(job, "project:"), "{"+job+"}", body(job))
	}), ", ") + "]}"
}

func (s *story) schedule(request string) schedule.Schedule {
	s.t.Helper()
	return testserver.JSON[schedule.Schedule](s.t, s.Post(s.t, "/v1/schedules", request).Want(s.t, http.StatusCreated))
}

func (s *story) acceptSchedule(id string, status int) schedule.Accepted {
	s.t.Helper()
	return testserver.JSON[schedule.Accepted](s.t, s.Post(s.t, "/v1/schedules/"+id+"/accept", "").Want(s.t, status))
}

// places gives each job's path and its start in hours.
func places(s schedule.Schedule) []string {
	return lo.Map(s.Jobs, func(job schedule.Job, _ int) string {
		return lo.Ternary(job.Status == schedule.Placed, fmt.Sprintf("%s %g", job.Path, job.StartTime.Sub(now).Hours()), "unplaced")
	})
}

func poolAndFlex() sim.Scenario {
	scenario := cloud(h100Quota, 32, plenty("h100", "us-central1-a"))
	scenario.Reservations = onePool().Reservations
	return scenario
}

func TestAScheduleMakesRoomForTheUrgentAndSavesWhatTheyWouldBuy(t *testing.T) {
	t.Parallel()
	s := newStory(t, poolAndFlex())
	made := s.schedule(jobsBody(team("patient", 4, "5d"), team("urgent", 4, "30h")))
	equal(t, "the places", places(made), []string{"reservation 24", "reservation 0"})
	equal(t, "the total", made.TotalCost, plan.Cost{})
	equal(t, "the saving", made.OneByOne.Saving, s.ask(t, team("alone", 4, "30h")+", allowedPaths: [flex_start]").Recommendation.Cost.Total)
	equal(t, "the timeline", only(t, made.Reservations).Bars, []schedule.Bar{
		{Name: "urgent", Amount: 4, StartTime: now, EndTime: now.Add(aDay)}, {Name: "patient", Amount: 4, StartTime: now.Add(aDay), EndTime: now.Add(2 * aDay)},
	})
	equal(t, "optimal", made.Optimal, true)
	equal(t, "the urgent job's last moment", made.Jobs[1].ActBy, now)
	says(t, string(s.Get(t, "/v1/plans/"+made.Jobs[0].PlanID+"/manifests").Body), "at 2027-03-02T09:00:00Z or soon after", "name: pool")
	equal(t, "as it is stored", testserver.JSON[schedule.Schedule](t, s.Get(t, "/v1/schedules/"+made.ID)), made)
}

func TestAScheduleOfOneJobIsItsPlan(t *testing.T) {
	t.Parallel()
	s := newStory(t, cloud(h100Quota, 64, withWindow(plenty("h100", "us-central1-a"), 4*sim.Day), withWindow(scarce("h100", "us-east4-a"), 5*sim.Day), plenty("h200", "us-east4-a")))
	for _, job := range []string{
		h100Week, h100Week + ", prefer: surest", h100Week + ", prefer: soonest", h100Week + ", interruptible: true", h100Week + ", locations: [us-east4]",
		h100Week + ", notBefore: 2027-03-06T00:00Z, allowedPaths: [calendar]", "anyOf: [{accelerator: h100, nodes: 4}, {accelerator: h200, nodes: 1}], duration: 12h, within: 3d",
	} {
		r, placed := s.ask(t, job).Recommendation, only(t, s.schedule(jobsBody(job)).Jobs)
		equal(t, job, fmt.Sprint(placed.Path, placed.Zone, placed.StartTime, placed.EndTime, placed.Cost.Total), fmt.Sprint(r.Path, r.Zone, r.StartTime, r.EndTime, r.Cost.Total))
	}
}

func TestAnUnplacedJobSaysWhatIsInItsWayAndWhatWouldPlaceIt(t *testing.T) {
	t.Parallel()
	s := newStory(t, cloud(h100Quota, 32, plenty("h100", "us-central1-a")))
	jobs := []string{team("small", 2, "30h"), team("little", 2, "30h"), team("vital", 4, "30h") + ", priority: 1", team("later", 4, "4d"), team("huge", 8, "4d")}
	made := s.schedule(jobsBody(jobs...))
	equal(t, "the places", places(made), []string{"unplaced", "unplaced", "flex_start 1", "flex_start 26", "unplaced"})
	says(t, made.Jobs[0].Reason, "is 16 short for Flex-Start in us-central1-a", "vital")
	says(t, made.Jobs[4].Reason, "even by itself", "32 short")
	equal(t, "what would place the huge one", made.Jobs[4].Changes[0].Kind, plan.QuotaIncrease)

	deadline, quota := made.Jobs[0].Changes[0], made.Jobs[0].Changes[1]
	says(t, quota.Summary, "in us-central1 to 48")
	for _, change := range []plan.Alternative{deadline, quota} {
		says(t, change.Summary, "It would cost about "+(made.Jobs[2].Cost.Total/2).Rounded())
	}
	says(t, made.Jobs[4].Changes[0].Summary, "It would cost about "+(made.Jobs[2].Cost.Total*2).Rounded())
	jobs[0] = strings.Replace(jobs[0], "within: 30h", "deadline: "+deadline.Deadline.Format(time.RFC3339), 1)
	equal(t, "with that deadline", s.schedule(jobsBody(jobs...)).Placed, 3)
	s.then(0, func(c *sim.Scenario) { c.Quotas[0].Limit = 48 })
	equal(t, "and that quota", s.schedule(jobsBody(jobs...)).Placed, 4)
}

func TestJobsThatOverlapInAZoneAreAskedAboutAsTheirSum(t *testing.T) {
	t.Parallel()
	queues, windows := plenty("h100", "us-central1-a"), scarce("h100", "us-central1-a")
	queues.Flex.Most, windows.Windows = 64, []sim.Window{{Start: 4 * sim.Day, Most: 64}}
	four := func(within string) string {
		return jobsBody(lo.Times(4, func(i int) string { return team(fmt.Sprint("j", i), 4, within) })...)
	}
	made := newStory(t, cloud(h100Quota, 1024, queues)).schedule(four("4d"))
	equal(t, "queued", lo.CountValues(places(made)), map[string]int{"flex_start 1": 2, "flex_start 26": 2})
	equal(t, "the sum and its limit", fmt.Sprint(only(t, made.Sums).Nodes, made.Sums[0].Limit), "8 8")

	made = newStory(t, cloud(h100Quota, 0, windows)).schedule(four("5d12h"))
	equal(t, "booked", lo.CountValues(places(made)), map[string]int{"calendar 96": 2, "unplaced": 2})
	left, _ := lo.Find(made.Jobs, func(job schedule.Job) bool { return job.Status == schedule.Unplaced })
	says(t, left.Reason, "Google does not confirm room")
}

func TestASchedulesCallsDoNotGrowWithItsJobs(t *testing.T) {
	t.Parallel()
	calls := func(jobs int) int {
		s := newStory(t, cloud(h100Quota, 4096, withWindow(plenty("h100", "us-central1", "us-east4"), 4*sim.Day)))
		made := s.schedule(jobsBody(lo.Times(jobs, func(i int) string {
			return fmt.Sprintf("shape: {accelerator: h100, nodes: %d}, duration: %dh, within: %dh", 1+i%2, 5+i*17%150, 400+i)
		})...))
		equal(t, "the unplaced", made.Unplaced, 0)
		return s.Cloud.Count()
	}
	equal(t, "the calls for 60 jobs, against 12", calls(60), calls(12))
}

func TestAScheduleIsAcceptedWholeOrNotAtAll(t *testing.T) {
	t.Parallel()
	s := newStory(t, onePool())
	made := s.schedule(jobsBody(team("one", 4, "2d"), team("two", 4, "2d")))
	rival := accept(t, s.Client, s.ask(t, team("rival", 1, "5d")+", notBefore: 2027-03-02T10:00Z").ID, "")
	says(t, string(s.Post(t, "/v1/schedules/"+made.ID+"/accept", "").Want(t, http.StatusConflict).Body), "nothing was claimed")
	equal(t, "the claims", len(s.claims(claim.Accepted)), 1)

	s.release(rival.ID)
	first := s.acceptSchedule(made.ID, http.StatusCreated)
	equal(t, "accepting again", s.acceptSchedule(made.ID, http.StatusOK), first)
	equal(t, "a plan beside it", s.ask(t, team("next", 1, "5d")).Recommendation.StartTime, now.Add(2*aDay))
}

func TestAStaleScheduleIsMadeAgainBeforeItIsAccepted(t *testing.T) {
	t.Parallel()
	s := newStory(t, poolAndFlex())
	jobs := jobsBody(team("one", 4, "3d"), team("two", 4, "3d"))
	kept, lost := s.schedule(jobs), s.schedule(strings.ReplaceAll(jobs, "name: ", "name: other-"))
	s.then(app.FreshFor+time.Second, nil)
	accepted := s.acceptSchedule(kept.ID, http.StatusCreated)
	equal(t, "a new schedule, with both claims", accepted.ScheduleID != kept.ID && len(accepted.Claims) == 2, true)
	equal(t, "accepting the first again", s.acceptSchedule(kept.ID, http.StatusOK).Claims, accepted.Claims)
	says(t, string(s.Post(t, "/v1/schedules/"+lost.ID+"/accept", "").Want(t, http.StatusConflict).Body), "has lost its place")
}

func TestAScheduleIsMadeAgainRoundItsRunningJobs(t *testing.T) {
	t.Parallel()
	s := newStory(t, onePool())
	running, waiting := team("running", 4, "25h"), team("waiting", 4, "9d")
	first := s.schedule(jobsBody(running, waiting))
	claims := s.acceptSchedule(first.ID, http.StatusCreated).Claims
	tell(t, s.Client, claims[0].ID, claim.Running)
	s.then(2*anHour, func(c *sim.Scenario) { c.Reservations[0].InUse = 4 })

	equal(t, "as it was", places(s.schedule("{previousScheduleId: "+first.ID+"}")), places(first))
	second := s.schedule(strings.Replace(jobsBody(running, waiting, team("new", 4, "47h")+", priority: 9"), "{", "{previousScheduleId: "+first.ID+", ", 1))
	equal(t, "with a new job", places(second), []string{"reservation 0", "reservation 48", "reservation 24"})
	equal(t, "the running one", second.Jobs[0].Fixed, claim.Running)

	equal(t, "the new claims", len(s.acceptSchedule(second.ID, http.StatusCreated).Claims), 2)
	equal(t, "the released", only(t, s.claims(claim.Released)).ID, claims[1].ID)
	equal(t, "the running", only(t, s.claims(claim.Running)).ID, claims[0].ID)
}

func TestAJobThatBeganUnreportedIsNotPlacedAgain(t *testing.T) {
	t.Parallel()
	s := newStory(t, poolAndFlex())
	first := s.schedule(jobsBody(team("running", 4, "3d")))
	s.acceptSchedule(first.ID, http.StatusCreated)
	s.then(2*anHour, func(c *sim.Scenario) { c.Reservations[0].InUse = 4 })
	equal(t, "its state", only(t, s.schedule("{previousScheduleId: "+first.ID+"}").Jobs).Fixed, claim.Running)
}

func TestProjectsShareAReservationButNoQuota(t *testing.T) {
	t.Parallel()
	scenario := poolAndFlex()
	scenario.Reservations[0].Project, scenario.Reservations[0].SharedWith = "owner", []string{"one", "two"}
	s := newStory(t, scenario)
	both := func(more string) []string {
		return places(s.schedule(jobsBody("project: one, "+team("a", 4, "3d")+more, "project: two, "+team("b", 4, "3d")+more)))
	}
	equal(t, "by their own quotas", both(""), []string{"flex_start 1", "flex_start 1"})
	equal(t, "on the owner's nodes", lo.CountValues(both(", reservationProjects: [owner]")), map[string]int{"reservation 0": 1, "reservation 24": 1})
}

func TestEveryFaultOfAScheduleIsNamedWithItsJob(t *testing.T) {
	t.Parallel()
	s := newStory(t, onePool())
	reply := s.Post(t, "/v1/schedules", jobsBody(team("fine", 1, "2d"), team("Fine", 1, "2d"), team("typo", 1, "2d")+", prioirty: 1", team("tight", 1, "2h"), "name: forever, "+h100Design))
	equal(t, "the faults", reply.Faults(t), []string{"jobs[2].prioirty", "jobs[1].name", "jobs[3].duration", "jobs[4].within"})
	says(t, string(reply.Body), `(job \"typo\")`, `(job \"tight\")`, `(job \"forever\")`)
	for _, request := range []string{"{}", jobsBody(lo.Times(schedule.MaxJobs+1, func(int) string { return h100Job })...)} {
		equal(t, "too few or too many", s.Post(t, "/v1/schedules", request).Faults(t), []string{"jobs"})
	}
	equal(t, "the calls", s.Cloud.Count(), 0)
	equal(t, "a zone that Google lacks too", s.Post(t, "/v1/schedules", jobsBody(h100Job, h100Job+", locations: [us-nowhere1-a]")).Faults(t), []string{"jobs[1].locations[0]"})
}

func TestJobsAreDividedBetweenReservationsToFitWhatIsLeft(t *testing.T) {
	type testCase struct {
		pools         int
		claimed, jobs []int
	}
	each(t, map[string]testCase{
		"what two others leave":   {pools: 2, jobs: []int{3, 3, 2}},
		"two that share a third":  {pools: 3, jobs: []int{6, 6}},
		"a chain of them":         {pools: 5, jobs: []int{5, 5, 5, 5}},
		"what open claims leave":  {pools: 2, claimed: []int{3, 3}, jobs: []int{2}},
		"one that is left little": {pools: 4, jobs: []int{3, 3, 3, 3, 4}},
	}, func(t *testing.T, c testCase) {
		scenario := onePool()
		scenario.Reservations = lo.Times(c.pools, func(i int) sim.Reservation {
			pool := scenario.Reservations[0]
			pool.Name = fmt.Sprint("pool-", i)
			return pool
		})
		s := newStory(t, scenario)
		for i, nodes := range c.claimed {
			s.acceptSchedule(s.schedule(jobsBody(team(fmt.Sprint("claimed-", i), nodes, "30h"))).ID, http.StatusCreated)
		}
		made := s.schedule(jobsBody(lo.Map(c.jobs, func(nodes, i int) string { return team(fmt.Sprint("j", i), nodes, "30h") })...))
		equal(t, "the places", lo.CountValues(places(made)), map[string]int{"reservation 0": len(c.jobs)})
		equal(t, "one by one", made.OneByOne.Placed, len(c.jobs))
		s.acceptSchedule(made.ID, http.StatusCreated)
	})
}

func TestAScheduleMayBeABareListOrSeveralDocuments(t *testing.T) {
	t.Parallel()
	s := newStory(t, onePool())
	one, two := body(team("one", 4, "30h")), body(team("two", 4, "5d"))
	for _, file := range []string{
		"[" + one + ", " + two + "]", "- " + one + "\n- " + two, "---\n" + one + "\n---\n" + two + "\n---\n", "Jobs: [" + one + "]\n---\njobs:\n---\n- " + two,
	} {
		equal(t, file, places(s.schedule(file)), []string{"reservation 0", "reservation 24"})
	}
	equal(t, "the faults", s.Post(t, "/v1/schedules", "{jobs: ["+one+"], team: a}\n---\n"+body(team("two", 1, "2h"))).Faults(t), []string{"team", "jobs[1].duration"})
}

func TestAChangeMustFindRoomBesideTheOtherJobs(t *testing.T) {
	t.Parallel()
	vital := team("vital", 4, "30h") + ", priority: 1"
	kinds := func(job schedule.Job) []string {
		return lo.Map(job.Changes, func(a plan.Alternative, _ int) string { return fmt.Sprint(a.Kind, " ", a.Verdict) })
	}
	s := newStory(t, cloud(h100Quota, 32, plenty("h100", "us-central1-a")))
	jobs := jobsBody(vital, team("huge", 8, "30h"), team("patient", 6, "9d"))
	made := s.schedule(jobs)
	says(t, made.Jobs[1].Changes[0].Summary, "in us-central1 to 96")
	says(t, made.Jobs[2].Changes[0].Summary, "in us-central1 to 48")
	s.then(0, func(c *sim.Scenario) { c.Quotas[0].Limit = 96 })
	equal(t, "with that quota", s.schedule(jobs).Unplaced, 0)

	s, vital = newStory(t, poolAndFlex()), vital+", allowedPaths: [reservation]"
	thrifty := s.schedule(jobsBody(vital, team("thrifty", 4, "30h")+", budget: 1, allowedPaths: [reservation, flex_start]")).Jobs[1]
	equal(t, "for one whose reservation is taken", kinds(thrifty), []string{"later_deadline viable", "larger_budget viable"})
	equal(t, "with that budget", s.schedule(jobsBody(vital, team("thrifty", 4, "30h")+fmt.Sprint(", budget: ", int(thrifty.Changes[1].Cost.Total/1e6+1)))).Unplaced, 0)
}

func TestATightScheduleKeepsItsPlacesWhenItIsStale(t *testing.T) {
	t.Parallel()
	scenario := onePool()
	scenario.Reservations[0].Count = 8
	s := newStory(t, scenario)
	made := s.schedule(jobsBody(lo.Times(60, func(i int) string {
		hours := 3 + i*7%23
		return fmt.Sprintf("shape: {accelerator: h100, nodes: %d}, duration: %dh, within: %dh30m%s", 1+i*5%4, hours, hours+i*37%130, central)
	})...))
	equal(t, "some are left out", made.Unplaced > 0, true)
	s.then(app.FreshFor+time.Second, nil)
	equal(t, "the claims", len(s.acceptSchedule(made.ID, http.StatusCreated).Claims), made.Placed)
}

func TestOfSchedulesAcceptedAtOnceOnlyOneGetsTheRoom(t *testing.T) {
	t.Parallel()
	s := newStory(t, onePool())
	ids := lo.Times(3, func(i int) string {
		return s.schedule(jobsBody(team(fmt.Sprint("a", i), 2, "30h"), team(fmt.Sprint("b", i), 2, "30h"))).ID
	})
	statuses := parallel.Map(append(ids, ids...), func(id string, _ int) int { return s.Post(t, "/v1/schedules/"+id+"/accept", "").Status })
	equal(t, "the answers", lo.CountValues(statuses), map[int]int{http.StatusCreated: 1, http.StatusOK: 1, http.StatusConflict: 4})
	equal(t, "the claims", len(s.claims(claim.Accepted)), 2)
}
