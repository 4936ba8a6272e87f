package server_test

import (
	"bytes"
	"context"
	"net/http"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"example.com/obtain/internal/app"
	"example.com/obtain/internal/simulator"
	"example.com/obtain/internal/store"
	"example.com/obtain/internal/testing/testdb"
	"example.com/obtain/internal/testing/testserver"
	"example.com/obtain/openapi"
)

const keyHeader = "Idempotency-Key"

func TestAnIdempotencyKeyGivesOneObjectPerCaller(t *testing.T) {
	t.Parallel()
	testdb.Each(t, func(t *testing.T, o store.Options) {
		s := testserver.Start(t, testserver.Options{Config: twoPortals(), Store: o})
		north, south := s.As("north"), s.As("south")
		for _, path := range []string{"/v1/plans", "/v1/probes/quota"} {
			north.Post(t, path, job(home, "volumes: [floppy]"), keyHeader, path).Want(t, http.StatusBadRequest)
			first := north.Post(t, path, job(home), keyHeader, path).Want(t, http.StatusCreated)
			calls := s.Cloud.Count()
			again := north.Post(t, path, "# The same, laid out anew.\n"+job(home), keyHeader, path).Want(t, http.StatusCreated)
			if !bytes.Equal(again.Body, first.Body) || again.Header.Get("Location") != first.Header.Get("Location") || s.Cloud.Count() != calls {
				t.Errorf("%s: the repeat is another object, or called Google", path)
			}
			if first.Header.Get("Idempotent-Replayed") != "" || again.Header.Get("Idempotent-Replayed") != "true" {
				t.Errorf("%s: the headers do not tell the repeat from the first: %v, %v", path, first.Header, again.Header)
			}
			north.Post(t, path, job(home, "name: other"), keyHeader, path).Want(t, http.StatusUnprocessableEntity)
			north.Post(t, path, job(home, "colour: red"), keyHeader, path).Want(t, http.StatusUnprocessableEntity)
			north.Post(t, "/v1/probes/capacity", job(home), keyHeader, path).Want(t, http.StatusUnprocessableEntity)
			if other := south.Post(t, path, job(home), keyHeader, path).Want(t, http.StatusCreated); bytes.Equal(other.Body, first.Body) {
				t.Errorf("%s: another caller got the first one's object", path)
			}
		}
	})
}

func TestRepeatsThatRaceOnTwoServersMakeOneObject(t *testing.T) {
	t.Parallel()
	testdb.Each(t, func(t *testing.T, o store.Options) {
		servers := make(chan testserver.Client, 2)
		for range cap(servers) {
			servers <- testserver.Start(t, testserver.Options{Store: o}).Client
		}
		next := func() testserver.Client {
			c := <-servers
			servers <- c
			return c
		}
		for _, path := range []string{"/v1/probes/reservations", "/v1/plans"} {
			replies := atOnce(12, func() testserver.Reply { return next().Post(t, path, job(home), keyHeader, path) })
			for _, reply := range replies {
				if !bytes.Equal(reply.Want(t, http.StatusCreated).Body, replies[0].Body) {
					t.Fatalf("%s: two repeats got different objects", path)
				}
			}
		}
		probes := testserver.JSON[openapi.EvidenceList](t, next().Get(t, "/v1/evidence?type=reservation_check")).Items
		if plans, _ := stored(t, next()); plans != 1 || len(probes) != 2 {
			t.Errorf("%d plans and %d reservation checks were stored, want one plan, its check and the lone one", plans, len(probes))
		}
	})
}

func TestARepeatAfterARestartGetsItsPlanThoughTheDeadlineHasPassed(t *testing.T) {
	t.Parallel()
	o, deadline := store.Options{DataDir: t.TempDir()}, time.Now().Add(48*time.Hour)
	request := "{project: acme-ml, shape: {accelerator: l4, nodes: 1}, locations: [us-central1-a], duration: 1h, deadline: '" + deadline.Format(time.RFC3339) + "'}"
	at := func(now time.Time) *testserver.Server {
		return testserver.Start(t, testserver.Options{Store: o, App: func(o *app.Options) { o.Now = func() time.Time { return now } }})
	}
	before := at(time.Now())
	first := before.Post(t, "/v1/plans", request, keyHeader, "k").Want(t, http.StatusCreated)
	before.Stop()

	after := at(deadline.Add(time.Hour))
	after.Post(t, "/v1/plans", request).Want(t, http.StatusBadRequest)
	if again := after.Post(t, "/v1/plans", request, keyHeader, "k").Want(t, http.StatusCreated); !bytes.Equal(again.Body, first.Body) {
		t.Error("the repeat got another plan")
	}
}

func TestACallerOverItsRateLimitIsToldWhenToComeBack(t *testing.T) {
	t.Parallel()
	s := testserver.Start(t, testserver.Options{Config: twoPortals() + "rateLimit: {requestsPerMinute: 1, burst: 2}"})
	north := s.As("north")
	north.Get(t, "/v1/plans").Want(t, http.StatusOK)
	north.Get(t, "/v1/plans").Want(t, http.StatusOK)
	refused := north.Post(t, "/v1/plans", job(home)).Want(t, http.StatusTooManyRequests)
	if seconds, _ := strconv.Atoi(refused.Header.Get("Retry-After")); seconds < 1 || seconds > 60 {
		t.Errorf("Retry-After is %q", refused.Header.Get("Retry-After"))
	}
	north.Get(t, "/readyz").Want(t, http.StatusOK)
	if plans, _ := stored(t, s.As("south")); plans != 0 {
		t.Errorf("%d plans were stored", plans)
	}
}

// The rate limit, the budget and the number of turns are the defaults.
func TestAHundredEqualRequestsAtOnceAllGetAWholePlan(t *testing.T) {
	t.Parallel()
	const requests, request = 100, "{project: acme-ml, shape: {machineType: n2-standard-8, nodes: 2}, locations: [us-central1-a]}"
	// No time passes while a request waits for its turn, and Google answers only once all have come.
	var arrivals atomic.Int32
	allCame, release := context.WithCancel(t.Context())
	defer release()
	stoppedClock := func(time.Duration, func()) *time.Timer {
		if arrivals.Add(1) == requests {
			release()
		}
		return time.NewTimer(0)
	}
	cloud := simulator.Demo()
	cloud.OnCall = func(simulator.Call) { <-allCame.Done() }
	s := testserver.Start(t, testserver.Options{Scenario: cloud, App: func(o *app.Options) { o.AfterFunc = stoppedClock }})

	for _, reply := range atOnce(requests, func() testserver.Reply { return s.Post(t, "/v1/plans", request) }) {
		if bytes.Contains(reply.Want(t, http.StatusCreated).Body, []byte(`"status":"failed"`)) {
			t.Fatalf("a probe failed: %s", reply.Body)
		}
	}
	forAll := s.Cloud.Count(simulator.Capacity)
	s.Plan(t, request)
	if forOne := s.Cloud.Count(simulator.Capacity) - forAll; forOne == 0 || forAll != forOne {
		t.Errorf("a hundred plans asked for advice %d times, and one alone %d times", forAll, forOne)
	}
}

func TestTheConfiguredBudgetCapsEachProjectsCalls(t *testing.T) {
	t.Parallel()
	s := testserver.Start(t, testserver.Options{Config: "google: {callsPerMinute: 2, timeLimit: 15s}"})
	for _, project := range []string{home, foreign} {
		p, calls := s.Plan(t, job(project)), 0
		for _, call := range s.Cloud.Calls() {
			if call.Project == project {
				calls++
			}
		}
		if calls != 2 || p.Paths.Spot.Verdict != "unknown" {
			t.Errorf("%s: Google got %d calls, want 2; Spot is %s", project, calls, p.Paths.Spot.Verdict)
		}
	}
}
