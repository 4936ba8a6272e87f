package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/samber/lo"
	"golang.org/x/net/html"

	"example.com/obtain/claim"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/report"
	"example.com/obtain/internal/simulator"
	"example.com/obtain/internal/testing/testserver"
	"example.com/obtain/internal/testing/watchtest"
	"example.com/obtain/plan"
	"example.com/obtain/schedule"
)

// onPool is a job that can run only on the reservation of poolServer.
func onPool(name string, nodes int, within string) string {
	return fmt.Sprintf("- {name: %s, shape: {accelerator: h100, nodes: %d}, locations: [us-central1-a], allowedPaths: [reservation], duration: 1d, within: %s}\n", name, nodes, within)
}

func poolServer(t *testing.T) (*testserver.Server, *watchtest.Clock) {
	t.Helper()
	clock, scenario := watchtest.NewClock(), simulator.Demo()
	scenario.Now, scenario.Reservations = clock.Now, []simulator.Reservation{{Name: "pool", Zone: "us-central1-a", MachineType: "a3-highgpu-8g", Count: 4, NameOnly: true}}
	return testserver.Start(t, testserver.Options{Scenario: scenario, App: func(o *app.Options) { o.Now = clock.Now }}), clock
}

func jobsForm(jobs ...string) url.Values {
	return url.Values{"jobs": {strings.ReplaceAll(strings.Join(jobs, ""), "\n", "\r\n")}, "project": {home}}
}

func (p page) pasted() string { return p.find("textarea")[0].FirstChild.Data }

func TestAScheduleIsMadeReadAcceptedAndMadeAgain(t *testing.T) {
	t.Parallel()
	s, _ := poolServer(t)
	v := as(t, s, "")
	v.open("/schedules").wantText(t, "main", "No schedules yet")
	address := v.submit("/schedules", jobsForm(onPool("later", 4, "7d"), onPool("urgent", 4, "30h"), onPool("too-large", 5, "7d")))
	made := testserver.JSON[*schedule.Schedule](t, s.Get(t, "/v1"+address))
	p := v.open(address)
	p.wantText(t, "#answer", "2 of 3 jobs can be placed, with no new spend.", report.Saving(made), "Accept 2 jobs")
	p.wantText(t, "#unplaced", "too-large: "+made.Jobs[2].Reason)
	p.wantText(t, "#timelines", "Reservation pool in us-central1-a: 4 nodes")
	var bars []string
	for _, bar := range p.find("#timelines rect") {
		bars = append(bars, attribute(bar, "x")+" "+attribute(bar, "width"))
	}
	if got, want := strings.Join(bars, ", "), "0.00% 50.00%, 50.00% 50.00%"; got != want {
		t.Errorf("the bars are at %s, want %s", got, want)
	}
	if got, want := attribute(p.find("#placed a")[0], "href"), "/plans/"+made.Jobs[1].PlanID; got != want {
		t.Errorf("the first job leads to %s, want the urgent one's %s", got, want)
	}
	v.open("/schedules/"+made.ID[len(made.ID)-8:]).wantText(t, "#answer", "2 of 3 jobs")
	v.open("/schedules").wantText(t, "tbody", "2 of 3 placed", "$0")

	accepted := v.open(v.submit(address+"/accept", nil))
	accepted.wantText(t, ".notice", "Accepted.")
	claims := testserver.JSON[app.Page[claim.Claim]](t, s.Get(t, "/v1/claims")).Items
	if len(claims) != 2 || len(accepted.find("#answer button")) > 0 || strings.Count(accepted.text("#placed"), "accepted") != 2 {
		t.Fatalf("there are %d claims, and the page has: %s", len(claims), accepted.text("main"))
	}
	s.Do(t, http.MethodDelete, "/v1/claims/"+claims[0].ID, "").Want(t, http.StatusOK)
	v.open(address).wantText(t, "main", "Accepted, but only 1 of its 2 claims", "released")

	// The new one replaces the old claim, and does not queue behind it.
	again := v.open(attribute(accepted.find("#again")[0], "href")).pasted()
	v.open(v.submit("/schedules", jobsForm(strings.Replace(again, "nodes: 5", "nodes: 3", 1)))).wantText(t, "main", "Yes: all 3 jobs", "the one before")
}

func TestAScheduleThatHasLapsedOrLostItsPlaceSaysSo(t *testing.T) {
	t.Parallel()
	s, clock := poolServer(t)
	v := as(t, s, "")
	first, second := v.submit("/schedules", jobsForm(onPool("a", 4, "30h"))), v.submit("/schedules", jobsForm(onPool("b", 4, "30h")))
	clock.Set(time.Hour)
	third := v.submit("/schedules", jobsForm(onPool("c", 4, "30h")))
	renewed := v.submit(first+"/accept", nil)
	if v.open(renewed).wantText(t, ".notice", "Accepted."); renewed == first {
		t.Error("a stale schedule leads to its old times")
	}
	refused := v.do(http.MethodPost, second+"/accept", nil)
	refused.Want(t, http.StatusConflict)
	refused.wantText(t, "main", "It was not accepted.", "has lost its place", "Make it again")
	if len(refused.find(".lapsed")) == 0 {
		t.Error("a yes that was refused still looks like one")
	}
	v.do(http.MethodPost, third+"/accept", nil).wantText(t, ".notice", "It was not accepted. Another claim has the room")
	clock.Set(7 * time.Hour)
	v.open(second).wantText(t, ".notice", "This answer has lapsed.")
}

func TestAClaimThatBeganBeforeAScheduleEndsWhereTheNextJobStarts(t *testing.T) {
	t.Parallel()
	s, clock := poolServer(t)
	v := as(t, s, "")
	first := v.open(v.submit(v.submit("/schedules", jobsForm(onPool("first", 4, "7d")))+"/accept", nil))
	v.submit(attribute(first.find("#placed td a")[0], "href")+"/events", url.Values{"state": {"running"}})
	clock.Set(16 * time.Hour)
	bars := v.open(v.submit("/schedules", jobsForm(onPool("next", 4, "7d")))).find("#timelines rect")
	if len(bars) != 2 || attribute(bars[0], "width") != "25.00%" || attribute(bars[1], "x") != "25.00%" {
		t.Errorf("the bars are %v", lo.Map(bars, func(bar *html.Node, _ int) any { return bar.Attr }))
	}
}

func TestJobsThatAreRefusedAreStillInTheForm(t *testing.T) {
	t.Parallel()
	s := testserver.Start(t, testserver.Options{Config: rolesConfig()})
	v := as(t, s, "planner")
	for name, test := range map[string]struct {
		jobs, where, want string
		status            int
	}{
		"bad YAML":            {"\n# mine\njobs: [", ".field-jobs .fault", "line 3", 400},
		"a job's field":       {onPool("a", 1, "7d") + onPool("b", 1, "soon"), ".field-jobs .fault", `Line 2: within: `, 400},
		"a nested field":      {"jobs:\n- name: a\n  duration: 1d\n  Shape:\n    accelerator: h101\n", ".field-jobs .fault", "Line 5: shape.accelerator: ", 400},
		"a field left out":    {"# mine\n" + job(home) + "\n---\nname: b\nwithin: 7d\n", ".field-jobs .fault", "Line 4: duration: ", 400},
		"a job's project":     {"- " + job("Acme ML") + "\n", ".field-jobs .fault", "Line 1: project: ", 400},
		"no jobs":             {"# none\n", ".field-jobs .fault", "", 400},
		"another's project":   {"- " + job(foreign) + "\n", ".faults", "role", 403},
		"an unknown schedule": {"previousScheduleId: x\n", ".field-jobs .fault", "no schedule with this id", 400},
	} {
		p := v.do(http.MethodPost, "/schedules", jobsForm(test.jobs))
		if got := p.text(test.where); p.Status != test.status || got == "" || !strings.Contains(got, test.want) || p.pasted() != test.jobs {
			t.Errorf("%s: got %d and %q, with %q in the box", name, p.Status, got, p.pasted())
		}
	}
	form := jobsForm(onPool("a", 1, "7d"), onPool("b", 1, "7d"))
	form.Set("project", "Acme ML")
	if p := as(t, s, "root").do(http.MethodPost, "/schedules", form); len(p.find(".field-project .fault")) != 1 || len(p.find(".fault")) != 1 {
		t.Errorf("the project's fault is not beside it, once: %s", p.text(".faults"))
	}
}

func TestAJobWithNoTimeToSpareLeavesTimeToAcceptIt(t *testing.T) {
	t.Parallel()
	clock, scenario := watchtest.NewClock(), simulator.Demo()
	scenario.Now = clock.Now
	v := as(t, testserver.Start(t, testserver.Options{Scenario: scenario}), "")
	address := v.submit("/schedules", jobsForm(v.open("/schedules/new?example").pasted()))
	v.open(address).wantText(t, "#headline", "Yes: all 2 jobs")
	first := v.open(address).link("#placed")
	for after, want := range map[time.Duration]bool{time.Minute: false, plan.TimeToAct + time.Minute: true} {
		clock.Set(after)
		for path, sign := range map[string]string{address: "has lapsed", first: "has lapsed", "/plans": "was yes", "/": "was yes"} {
			if got := strings.Contains(v.open(path).text("main"), sign); got != want {
				t.Errorf("after %s, %s says %q: %t", after, path, sign, got)
			}
		}
	}
}

func TestNoPageGivesAJobTimeThatItsDeadlineLacks(t *testing.T) {
	t.Parallel()
	for _, within := range []string{"12h", "12h10m"} {
		clock, scenario := watchtest.NewClock(), simulator.Demo()
		scenario.Now = clock.Now
		s := testserver.Start(t, testserver.Options{Scenario: scenario})
		v, job := as(t, s, ""), `{"project": "acme-ml", "shape": {"machineType": "e2-standard-4", "nodes": 2}, "locations": ["us-central1"], "duration": "12h", "within": "`+within+`"}`
		s.Post(t, "/v1/plans", job).Want(t, http.StatusCreated)
		clock.Set(11 * time.Minute)
		if text := v.open("/plans").text("main"); !strings.Contains(text, "the time to act passed") {
			t.Errorf("within %s, the list has not lapsed: %s", within, text)
		}
		address := v.submit("/schedules", jobsForm("- "+job))
		clock.Set(22 * time.Minute)
		if text := v.open(address).text("main"); !strings.Contains(text, "has lapsed") {
			t.Errorf("within %s, the schedule has not lapsed: %s", within, text)
		}
	}
}

func TestSchedulesAreFilteredByAnswerAndProject(t *testing.T) {
	t.Parallel()
	s, _ := poolServer(t)
	v, fits, tooLarge := as(t, s, ""), onPool("a", 1, "7d"), onPool("b", 5, "7d")
	for _, jobs := range []string{fits, fits + tooLarge, tooLarge} {
		v.submit("/schedules", jobsForm(jobs))
	}
	for query, want := range map[string][]string{
		"placed=all": {"1 of 1 placed"}, "placed=Some": {"1 of 2 placed"}, "placed=none&project=ACME-ML": {"0 of 1 placed"}, "project=other": nil,
	} {
		if got := texts(v.open("/schedules?"+query), "tbody .mark"); !slices.Equal(got, want) {
			t.Errorf("%s lists %q, want %q", query, got, want)
		}
	}
	if got := testserver.JSON[app.Page[schedule.Summary]](t, s.Get(t, "/v1/schedules?placed=some")); got.Total != 1 {
		t.Errorf("the API counts %d", got.Total)
	}
}
