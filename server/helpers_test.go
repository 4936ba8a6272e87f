package server_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"example.com/obtain/evidence"
	"example.com/obtain/internal/simulator"
	"example.com/obtain/internal/testing/testserver"
	"example.com/obtain/openapi"
)

// job is a small request that every probe can serve, with some fields added.
func job(project string, fields ...string) string {
	return fmt.Sprintf("{project: %s, shape: {accelerator: h100, nodes: 1}, locations: [us-central1-a], duration: 12h, within: 7d, %s}",
		project, strings.Join(fields, ", "))
}

// tokens configures API tokens whose secret is their name.
func tokens(names ...string) string {
	var entries []string
	for _, name := range names {
		entries = append(entries, fmt.Sprintf("{name: %s, sha256: %q}", name, evidence.Digest([]byte(name))))
	}
	return "[" + strings.Join(entries, ", ") + "]"
}

// twoPortals lets the tokens "north" and "south" do everything.
func twoPortals() string {
	return fmt.Sprintf("signIn: {tokens: %s}\ngrants: [{role: admin, projects: ['*'], members: ['token:north', 'token:south']}]\n", tokens("north", "south"))
}

// stored counts the plans and the records, up to a page of each.
func stored(t *testing.T, c testserver.Client) (plans, records int) {
	t.Helper()
	return len(testserver.JSON[openapi.PlanList](t, c.Get(t, "/v1/plans?pageSize=200").Want(t, http.StatusOK)).Items),
		len(testserver.JSON[openapi.EvidenceList](t, c.Get(t, "/v1/evidence?pageSize=200").Want(t, http.StatusOK)).Items)
}

// atOnce sends n requests in parallel.
func atOnce(n int, send func() testserver.Reply) []testserver.Reply {
	replies := make([]testserver.Reply, n)
	var group sync.WaitGroup
	for i := range replies {
		group.Go(func() { replies[i] = send() })
	}
	group.Wait()
	return replies
}

// heldCloud holds back its calendar advice until release is called. asked
// closes when the first such call arrives.
func heldCloud() (scenario *simulator.Scenario, asked <-chan struct{}, release func()) {
	arrived, released := make(chan struct{}), make(chan struct{})
	arrive := sync.OnceFunc(func() { close(arrived) })
	scenario = simulator.Demo()
	scenario.OnCall = func(call simulator.Call) {
		if call.Method == simulator.CalendarMode {
			arrive()
			<-released
		}
	}
	return scenario, arrived, sync.OnceFunc(func() { close(released) })
}
