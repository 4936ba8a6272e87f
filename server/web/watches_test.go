package web_test

import (
	"bytes"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"example.com/obtain/internal/simulator"
	"example.com/obtain/internal/testing/testserver"
	"example.com/obtain/internal/testing/watchtest"
	"example.com/obtain/internal/times"
)

func TestARecheckShowsWhatChangedAndAnOldAnswerLapses(t *testing.T) {
	t.Parallel()
	clock := watchtest.NewClock()
	cloud := watchtest.Cloud(clock)
	s := testserver.Start(t, testserver.Options{Scenario: cloud})
	v, address := as(t, s, ""), "/plans/"+s.Plan(t, watchtest.Job).ID
	v.open(v.submit(address+"/recheck", nil)).wantText(t, "#changes", "Nothing changed.")

	watchtest.LoseFirst(cloud)
	if err := s.Cloud.Set(cloud); err != nil {
		t.Fatal(err)
	}
	changed := v.open(v.submit(address+"/recheck", nil))
	changed.wantText(t, "#changes", "window lost", watchtest.First)
	changed.wantText(t, ".differs", "window in "+watchtest.Second)
	v.open(address).wantText(t, "#superseded", "This plan is superseded", watchtest.Second)

	other := s.Plan(t, job(home))
	unlike := v.open("/compare?plan=" + other.ID + "&plan=" + strings.TrimPrefix(address, "/plans/"))
	if unlike.wantText(t, ".notice", "different questions"); len(unlike.find("#changes")) > 0 {
		t.Error("plans of different questions have changes")
	}

	for offset, want := range map[time.Duration]string{10 * time.Hour: "The time to act passed", 7 * 24 * time.Hour: "can no longer finish"} {
		clock.Set(offset)
		if p := v.open(address); len(p.find(".lapsed")) != 1 || !strings.Contains(p.text(".notice"), want) {
			t.Errorf("after %s: %s", offset, p.text(".notice"))
		}
	}
}

func slackConfig(to *watchtest.Receiver) string {
	return fmt.Sprintf("watches: {destinations: [{name: team, type: slack, urlFile: %q, projects: ['*']}]}", to.URLFile)
}

func TestAWatchIsMadeListedAndCancelled(t *testing.T) {
	t.Parallel()
	receiver := watchtest.NewReceiver(t)
	s := testserver.Start(t, testserver.Options{Config: slackConfig(receiver)})
	v, address := as(t, s, ""), "/plans/"+s.Plan(t, job(home)).ID+"/watch"
	v.open("/watches").wantText(t, "main", "No watches yet")
	if !bytes.Contains(v.open(address).Body, []byte(`value="team" checked`)) {
		t.Error("the destination is not offered")
	}
	design := "/plans/" + s.Plan(t, "{project: acme-ml, shape: {accelerator: l4, nodes: 1}, locations: [us-central1]}").ID + "/watch"
	v.open(design).wantText(t, "main", "Say how often to look", "Needed with an interval")
	v.do(http.MethodPost, address, url.Values{"every": {"1s"}}).wantText(t, ".field-every .fault", "Shorter than the minimum")

	silent := v.submit(address, url.Values{"every": {"1d"}})
	v.submit(address, url.Values{"every": {"2d"}, "destinations": {"team"}})
	v.open(v.submit(silent+"/cancel", nil)).wantText(t, ".figures", "cancelled")
	for state, wantTeam := range map[string]bool{"active": true, "cancelled": false} {
		list := v.open("/watches?state=" + state)
		if len(list.find("tbody tr")) != 1 || strings.Contains(list.text("tbody"), "team") != wantTeam {
			t.Errorf("the %s watches: %s", state, list.text("tbody"))
		}
	}
}

func TestAWatchsPageShowsWhatEachRunFound(t *testing.T) {
	t.Parallel()
	clock, receiver := watchtest.NewClock(), watchtest.NewReceiver(t)
	cloud := watchtest.Cloud(clock)
	s := testserver.Start(t, testserver.Options{Scenario: cloud, Config: slackConfig(receiver)})
	v := as(t, s, "")
	address := v.submit("/plans/"+s.Plan(t, watchtest.Job).ID+"/watch", url.Values{"every": {"1h"}, "destinations": {"team"}})
	for i, change := range []func(*simulator.Scenario){watchtest.LoseFirst, watchtest.Refuse(simulator.Fault{Method: simulator.CalendarMode})} {
		if change(cloud); s.Cloud.Set(cloud) != nil {
			t.Fatal("the scenario is refused")
		}
		clock.Set(time.Duration(i+1) * time.Hour)
		watchtest.Await(t, "a run", func() bool {
			watchtest.Hurry(t, s.Store)
			return len(v.open(address).find("#runs .caption")) > i
		})
	}
	p := v.open(address)
	p.wantText(t, "#runs .changes .no", "window lost")
	p.wantText(t, "#runs .changes .unsure", "could not check")
	p.wantText(t, "#messages", "watch.changed to team")
}

func TestAWatchSaysWhenItReallyEndsHowOftenItRunsAndWhoCancelledIt(t *testing.T) {
	t.Parallel()
	clock := watchtest.NewClock()
	s := testserver.Start(t, testserver.Options{Scenario: watchtest.Cloud(clock), Config: rolesConfig()})
	v, address := as(t, s, "planner"), "/plans/"+s.As("root").Plan(t, watchtest.Job).ID
	once := v.submit(address+"/watch", url.Values{"at": {times.Format(clock.At(5 * time.Hour))}})
	p := v.open(once)
	p.wantText(t, ".figures", "once")
	if got, want := p.momentOf("Ends"), clock.At(5*time.Hour); !got.Equal(want) {
		t.Errorf("a watch that runs once ends at %s, want %s", got, want)
	}
	// Runs stop at the latest start, twelve hours before the deadline.
	p = v.open(v.submit(address+"/watch", url.Values{"every": {"2d"}}))
	p.wantText(t, ".figures", "every 48h")
	if got, want := p.momentOf("Ends"), clock.At(6*times.Day); !got.Equal(want) {
		t.Errorf("a watch that repeats ends at %s, want %s", got, want)
	}
	v.open(address).wantText(t, "#watched", "This plan is watched", "1 other watch.")

	v.open(attribute(v.open(once).find(".head a")[0], "href")).wantText(t, "h1", "Cancel the watch of train?")
	v.open(once).wantText(t, ".figures", "active")
	clock.Set(time.Hour)
	p = v.open(v.submit(once+"/cancel", nil))
	p.wantText(t, ".figures", "cancelled", "by token:planner")
	if got := p.momentOf("Ended"); !got.Equal(clock.Now()) {
		t.Errorf("it was cancelled at %s, want %s", got, clock.Now())
	}
}

// momentOf returns the time of the fact with a label, or zero.
func (p page) momentOf(label string) (at time.Time) {
	for _, term := range p.find("dt") {
		if found := (page{root: term.Parent}).find("time"); term.FirstChild.Data == label && len(found) > 0 {
			at, _ = time.Parse(time.RFC3339, attribute(found[0], "datetime"))
		}
	}
	return at
}
