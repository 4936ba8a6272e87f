package server_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"example.com/obtain/evidence"
	"example.com/obtain/internal/simulator"
	"example.com/obtain/internal/store"
	"example.com/obtain/internal/testing/testdb"
	"example.com/obtain/internal/testing/testserver"
	"example.com/obtain/internal/testing/watchtest"
	"example.com/obtain/openapi"
	"example.com/obtain/plan"
)

func TestAPostgresRestartUnderLoadGivesClean503sAndThenRecovery(t *testing.T) {
	t.Parallel()
	postgres := testdb.NewServer(t)
	s := testserver.Start(t, testserver.Options{
		Config: "rateLimit: {requestsPerMinute: 10000000}", Store: store.Options{Database: postgres.URL, DataDir: t.TempDir()},
	})
	const workers = 4
	var done atomic.Bool
	var group sync.WaitGroup
	replies := make(chan testserver.Reply)
	for range workers {
		group.Go(func() {
			for !done.Load() {
				replies <- s.Post(t, "/v1/plans", job(home))
			}
		})
	}
	// The load goes on while the database stops and starts.
	var acknowledged []string
	statuses, drained := make(chan int), make(chan struct{})
	go func() {
		defer close(drained)
		for reply := range replies {
			if reply.Status == http.StatusCreated {
				acknowledged = append(acknowledged, reply.Header.Get("Location"))
			} else if reply.Header.Get("Retry-After") == "" || !bytes.Contains(reply.Body, []byte(`"the database is unavailable"`)) {
				t.Errorf("neither a plan nor a clean 503: %s", reply.Body)
			}
			select {
			case statuses <- reply.Status:
			default:
			}
		}
	}()
	finish := sync.OnceFunc(func() { done.Store(true); group.Wait(); close(replies); <-drained })
	defer finish()
	await := func(status int) {
		for seen := 0; seen < 2*workers && !t.Failed(); {
			if <-statuses == status {
				seen++
			}
		}
	}

	await(http.StatusCreated)
	postgres.Stop(t)
	await(http.StatusServiceUnavailable)
	for _, path := range []string{"/readyz", "/v1/plans", "/v1/plans/any", "/v1/evidence", "/v1/log/checkpoint"} {
		s.Get(t, path).Want(t, http.StatusServiceUnavailable)
	}
	s.Get(t, "/healthz").Want(t, http.StatusOK)
	postgres.Start(t)
	await(http.StatusCreated)
	finish()

	s.Get(t, "/readyz").Want(t, http.StatusOK)
	for _, location := range acknowledged {
		s.Get(t, location).Want(t, http.StatusOK)
	}
}

func TestWhenGoogleFailsThePlanFinishesWithUnknowns(t *testing.T) {
	t.Parallel()
	for kind, cause := range map[simulator.Kind]evidence.Cause{
		simulator.Hang: evidence.CauseTimedOut, simulator.Throttled: evidence.CauseThrottled, simulator.Garbage: evidence.CauseUnreadable,
	} {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			cloud := simulator.Demo()
			cloud.Faults = []simulator.Fault{{Kind: kind}}
			o := testserver.Options{Scenario: cloud}
			if kind == simulator.Hang {
				o.Config = "google: {timeLimit: 500ms}"
			}
			p := testserver.Start(t, o).Plan(t, job(home))
			for _, j := range []plan.Judgement{p.Paths.OnDemand.Judgement, p.Paths.Spot.Judgement, p.Paths.FlexStart.Judgement, p.Calendar.Judgement} {
				if j.Verdict != plan.Unknown {
					t.Errorf("got %s: %v", j.Verdict, j.Reasons)
				}
			}
			if p.Viable() || !slices.ContainsFunc(p.Evidence, func(c plan.Citation) bool { return c.Failure.Has(cause) }) {
				t.Errorf("the plan is a yes, or no record has the cause %s: %+v", cause, p.Evidence)
			}
		})
	}
}

func TestACallerThatHangsUpLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	cloud, asked, release := heldCloud()
	defer release()
	s := testserver.Start(t, testserver.Options{Scenario: cloud})
	ctx, hangUp := context.WithCancel(t.Context())
	go func() { <-asked; hangUp() }()
	api, _ := openapi.NewClientWithResponses(s.URL, openapi.WithHTTPClient(s.HTTP))
	_, err := api.CreatePlanWithBodyWithResponse(ctx, &openapi.CreatePlanParams{IdempotencyKey: "k"}, "application/yaml", strings.NewReader(job(home)))
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want the call cancelled", err)
	}
	watchtest.Await(t, "the request's end", func() bool { return strings.Contains(s.Log(), "createPlan") })
	release()
	if plans, records := stored(t, s.Client); plans+records != 0 || !strings.Contains(s.Log(), `"status":499`) {
		t.Errorf("%d plans and %d records were stored; the log says %s", plans, records, s.Log())
	}
	if retry := s.Post(t, "/v1/plans", job(home), keyHeader, "k").Want(t, http.StatusCreated); retry.Header.Get("Idempotent-Replayed") != "" {
		t.Error("the key was kept without its plan")
	}
}

func TestShutdownLetsAPlanUnderWayFinish(t *testing.T) {
	t.Parallel()
	cloud, asked, release := heldCloud()
	defer release()
	s := testserver.Start(t, testserver.Options{Scenario: cloud})
	reply := make(chan testserver.Reply, 1)
	go func() { reply <- s.Post(t, "/v1/plans", job(home)) }()
	<-asked
	go s.Stop()
	watchtest.Await(t, "the shutdown to begin", func() bool { return strings.Contains(s.Log(), "shutting down") })
	release()
	if p := testserver.JSON[plan.Plan](t, (<-reply).Want(t, http.StatusCreated)); len(p.Windows) == 0 {
		t.Errorf("the plan was cut short: %+v", p.Calendar)
	}
}

func TestTheLogTiesARequestToItsCallerAndHoldsNoSecret(t *testing.T) {
	t.Parallel()
	const secret = "obtain_HUSH"
	s := testserver.Start(t, testserver.Options{Config: strings.Replace(twoPortals(), evidence.Digest([]byte("north")), evidence.Digest([]byte(secret)), 1)})
	made := s.As(secret).Post(t, "/v1/plans", job(home), "X-Request-Id", "trace-1", keyHeader, secret).Want(t, http.StatusCreated)
	bundle := s.As(secret).Get(t, made.Header.Get("Location")+"/bundle").Want(t, http.StatusOK)
	refusal := s.As(secret+"X").Get(t, "/v1/plans/a%0Ab?access_token="+secret, "Cookie", secret).Want(t, http.StatusUnauthorized)
	s.Stop()

	if all := s.Log() + string(bundle.Body) + string(refusal.Body); strings.Contains(all, secret) {
		t.Errorf("the token is in the log, the bundle or the problem; the log:\n%s", s.Log())
	}
	type entry struct {
		RequestID, Operation, Caller, Location string
		Status                                 int
	}
	var entries []entry
	for line := range strings.Lines(s.Log()) {
		entries = append(entries, entry{})
		if err := json.Unmarshal([]byte(line), &entries[len(entries)-1]); err != nil {
			t.Errorf("%v in %q", err, line)
		}
	}
	for _, want := range []entry{
		{"trace-1", "createPlan", "token:north", made.Header.Get("Location"), 201},
		{testserver.JSON[openapi.Problem](t, refusal).RequestID, "getPlan", "", "", 401},
	} {
		if !slices.Contains(entries, want) {
			t.Errorf("no line has %+v:\n%s", want, s.Log())
		}
	}
}

func TestMetricsCountRequestsProbesAndVerdicts(t *testing.T) {
	t.Parallel()
	s := testserver.Start(t, testserver.Options{})
	p := s.Plan(t, job(home))
	s.Do(t, "BREW", "/"+home, "")
	watchtest.Await(t, "both requests' ends", func() bool { return strings.Count(s.Log(), "\n") >= 2 })
	metrics := string(s.Get(t, "/metrics").Want(t, http.StatusOK).Body)
	for _, want := range []string{
		`obtain_http_requests_total{code="201",operation="createPlan"} 1`,
		`obtain_http_requests_total{code="404",operation="none"} 1`,
		`obtain_http_request_duration_seconds_count{operation="createPlan"} 1`,
		`obtain_google_calls_total{method="compute.v1.Regions.Get",outcome="ok"} 1`,
		`obtain_probes_total{status="completed",type="quota_check"} 1`,
		`obtain_plans_total{kind="job",path="` + string(p.Recommendation.Path) + `",verdict="viable"} 1`,
		`obtain_verdicts_total{path="spot",verdict="` + string(p.Paths.Spot.Verdict) + `"} 1`,
	} {
		if !strings.Contains(metrics, want+"\n") {
			t.Errorf("the metrics lack %s", want)
		}
	}
	if strings.Contains(metrics, home) || strings.Contains(metrics, "BREW") {
		t.Error("a label took its value from a request")
	}
}
