package server_test

import (
	"errors"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"example.com/obtain/internal/app"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/testing/testserver"
	"example.com/obtain/server"
)

func exampleConfig(t testing.TB) []byte {
	data, err := os.ReadFile("../examples/server.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestTheExampleConfigurationReachesTheApp(t *testing.T) {
	t.Parallel()
	config, err := server.ReadConfig(exampleConfig(t))
	if err != nil {
		t.Fatal(err)
	}
	var o app.Options
	config.Tune(server.NewMetrics(), nil)(&o)
	got := []any{o.DefaultProject, o.Defaults["acme-ml"].Namespace, o.Google.CallsPerMinute, o.TimeLimit}
	if diff := cmp.Diff([]any{"acme-ml", "ml", 1200, 30 * time.Second}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestEveryFaultInAConfigurationIsNamedAtOnce(t *testing.T) {
	t.Parallel()
	const anyGrant = "\ngrants: [{role: admin, projects: ['*'], members: [ml@example.com]}]"
	for name, test := range map[string]struct {
		config string
		want   []string
	}{
		"an empty file, as a failed mount leaves": {"", []string{""}},
		"a misspelled section":                    {"sign_in: {}\nratelimits: {}", []string{"sign_in", "ratelimits"}},
		"grants with no sign-in":                  {"signIn: {tokens: []}" + anyGrant, []string{"signIn"}},
		"sign-in with no grants":                  {"signIn: {tokens: " + tokens("portal") + "}", []string{"grants"}},
		"issuers": {
			"signIn: {oidc: [{issuer: 'http://example.com', audience: a}, {issuer: 'https://example.com'}, {issuer: 'https://example.com', audience: ''}], iap: {keysUrl: keys}}" + anyGrant,
			[]string{"signIn.oidc[0].issuer", "signIn.oidc[1].audience", "signIn.oidc[2].audience", "signIn.oidc[2].issuer", "signIn.iap.audience", "signIn.iap.keysUrl",
				"signIn.oidc[0].domains", "signIn.oidc[1].domains", "signIn.oidc[2].domains"},
		},
		"an issuer that could sign for another's users": {
			"signIn: {oidc: [{issuer: 'https://accounts.google.com', audience: a}, {issuer: 'https://example.com', audience: a}]}" + anyGrant, []string{"signIn.oidc[1].domains"},
		},
		"a lone issuer": {"signIn: {oidc: [{issuer: 'https://example.com', audience: a}]}" + anyGrant, nil},
		"tokens": {
			"signIn: {tokens: [{name: a b, sha256: obtain_SECRET}]}" + anyGrant, []string{"signIn.tokens[0].name", "signIn.tokens[0].sha256"},
		},
		"one token under two names": {"signIn: {tokens: " + tokens("portal", "portal") + "}" + anyGrant, []string{"signIn.tokens[1].sha256"}},
		"grants": {
			"signIn: {iap: {audience: a}}\ngrants: [{role: owner, projects: ['acme-*'], members: ['token:x', 'group:x', 'domain:', allUsers]}, {role: Planner}]",
			[]string{"grants[0].role", "grants[0].projects[0]", "grants[0].members[0]", "grants[0].members[1]", "grants[0].members[2]", "grants[0].members[3]", "grants[1].projects", "grants[1].members"},
		},
		"defaults": {
			"defaultProject: a b\nprojects: {acme-ml: {locations: [us-centrall], namespace: a_b, project: x}, ACME-ML: {}, 'a b': {}}",
			[]string{"defaultProject", "projects.acme-ml", "projects.acme-ml.locations[0]", "projects.acme-ml.namespace", "projects.acme-ml.project", "projects.a b.project"},
		},
		"limits": {
			"rateLimit: {requestsPerMinute: 0, burst: many}\ngoogle: {callsPerMinute: -1, timeLimit: 30}",
			[]string{"rateLimit.requestsPerMinute", "rateLimit.burst", "google.callsPerMinute", "google.timeLimit"},
		},
		"no time at all": {"google: {timeLimit: 0s}", []string{"google.timeLimit"}},
		"too much time":  {"google: {timeLimit: 1h}", []string{"google.timeLimit"}},
	} {
		_, err := server.ReadConfig([]byte(test.config))
		faults, _ := errors.AsType[input.Faults](err)
		var got []string
		for _, fault := range faults {
			got = append(got, fault.Path)
		}
		if diff := cmp.Diff(test.want, got, cmpopts.SortSlices(strings.Compare)); diff != "" || strings.Contains(faults.Error(), "SECRET") {
			t.Errorf("%s: %v\n(-want +got):\n%s", name, err, diff)
		}
	}
}

func TestAProjectsDefaultsFillARequest(t *testing.T) {
	t.Parallel()
	s := testserver.Start(t, testserver.Options{Config: "defaultProject: Acme-ML\nprojects: {ACME-ML: {locations: us-central1-a, namespace: research}}"})
	p := s.Plan(t, "{shape: {accelerator: h100, nodes: 1}, duration: 12h, within: 7d}")
	if regions := p.Paths.OnDemand.Regions; p.Project != home || len(regions) != 1 || regions[0].Region != "us-central1" {
		t.Errorf("the plan is for %s in %d regions", p.Project, len(regions))
	}
	if manifests := s.Get(t, "/v1/plans/"+p.ID+"/manifests").Want(t, http.StatusOK); !strings.Contains(string(manifests.Body), "namespace: research") {
		t.Errorf("the manifests are not in the project's namespace:\n%s", manifests.Body)
	}
}

func FuzzReadConfig(f *testing.F) {
	f.Add(exampleConfig(f))
	f.Fuzz(func(t *testing.T, data []byte) {
		config, err := server.ReadConfig(data)
		if _, ok := errors.AsType[input.Faults](err); err != nil && !ok {
			t.Errorf("the error is no Faults: %v", err)
		}
		if err == nil && config.Open() && len(config.Grants) > 0 {
			t.Error("grants were accepted that hold nobody back")
		}
	})
}
