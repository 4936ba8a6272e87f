package server_test

import (
	"net/http"
	"slices"
	"testing"

	"example.com/obtain/internal/store"
	"example.com/obtain/internal/testing/testdb"
	"example.com/obtain/internal/testing/testserver"
	"example.com/obtain/internal/testing/watchtest"
	"example.com/obtain/plan"
)

func poll(t *testing.T, c testserver.Client, location string) (reply testserver.Reply) {
	t.Helper()
	watchtest.Await(t, location, func() bool {
		reply = c.Get(t, location)
		return reply.Status != http.StatusAccepted
	})
	return reply
}

func TestAnAsyncPlanIsAcceptedOnceAndOutlivesItsServer(t *testing.T) {
	t.Parallel()
	testdb.Each(t, func(t *testing.T, o store.Options) {
		cloud, asked, release := heldCloud()
		defer release()
		s := testserver.Start(t, testserver.Options{Scenario: cloud, Store: o, Config: rolesConfig()})
		post := func(s *testserver.Server, headers ...string) testserver.Reply {
			return s.As("root").Post(t, "/v1/plans", job(foreign), append(headers, "Idempotency-Key", "wide")...)
		}
		replies := atOnce(4, func() testserver.Reply { return post(s, "Prefer", "return=minimal", "Prefer", "wait=1, Respond-Async") })
		location := replies[0].Header.Get("Location")
		for _, reply := range replies {
			if reply.Want(t, http.StatusAccepted); reply.Header.Get("Location") != location || reply.Header.Get("Preference-Applied") != "respond-async" {
				t.Errorf("got the headers %v", reply.Header)
			}
		}
		<-asked
		post(s).Want(t, http.StatusAccepted)
		s.As("root").Get(t, location).Want(t, http.StatusAccepted)
		s.As("admin").Get(t, location).Want(t, http.StatusNotFound)
		s.Stop()

		next := testserver.Start(t, testserver.Options{Store: o, Config: rolesConfig()})
		p := testserver.JSON[plan.Plan](t, poll(t, next.As("root"), location).Want(t, http.StatusOK))
		if plans, _ := stored(t, next.As("root")); plans != 1 || p.Caller != "token:root" || !p.Viable() {
			t.Errorf("got %d plans, and one by %q that recommends %+v", plans, p.Caller, p.Recommendation)
		}
		for _, repeat := range []testserver.Reply{post(next).Want(t, http.StatusCreated), post(next, "Prefer", "respond-async").Want(t, http.StatusAccepted)} {
			if got := repeat.Header.Get("Location"); got != location {
				t.Errorf("a repeat leads to %s", got)
			}
		}
	})
}

func TestBadInputToAnAsyncPlanIsRefusedAtOnceUnlessOnlyGoogleCanTell(t *testing.T) {
	t.Parallel()
	s := testserver.Start(t, testserver.Options{})
	if got := s.Post(t, "/v1/plans", job(home, "notBefore: soon"), "Prefer", "respond-async").Faults(t); !slices.Equal(got, []string{"notBefore"}) {
		t.Errorf("faults at %q", got)
	}
	accepted := s.Post(t, "/v1/plans", "{project: acme-ml, shape: {accelerator: h100, nodes: 1}, locations: [us-central9-a]}", "Prefer", "respond-async")
	if got := poll(t, s.Client, accepted.Want(t, http.StatusAccepted).Header.Get("Location")).Faults(t); !slices.Equal(got, []string{"locations[0]"}) {
		t.Errorf("faults at %q", got)
	}
}
