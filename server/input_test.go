package server_test

import (
	"bytes"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/samber/lo"

	"example.com/obtain/internal/store"
	"example.com/obtain/internal/testing/testdb"
	"example.com/obtain/internal/testing/testserver"
	"example.com/obtain/internal/yamldoc"
	"example.com/obtain/openapi"
	"example.com/obtain/plan"
)

func TestABodyIsReadWhateverItsContentType(t *testing.T) {
	t.Parallel()
	s := testserver.Start(t, testserver.Options{})
	const asJSON = `{"project": "acme-ml", "shape": {"machineType": "n2-standard-8", "nodes": 2}, "locations": ["us-central1-a"]}`
	const asYAML = "\ufeffProject: acme-ml\r\nshape:\r\n  machineType: n2-standard-8\r\n  nodes: 2\r\nlocations: us-central1-a\r\n---\r\n"
	want := s.Plan(t, asJSON).Request
	for _, contentType := range []string{"application/json", "application/yaml", "application/x-www-form-urlencoded"} {
		for _, body := range []string{asJSON, asYAML} {
			got := testserver.JSON[plan.Plan](t, s.Post(t, "/v1/plans", body, "Content-Type", contentType).Want(t, http.StatusCreated))
			if diff := cmp.Diff(want, got.Request); diff != "" {
				t.Errorf("%q as %s (-want +got):\n%s", body, contentType, diff)
			}
		}
	}
}

func TestBadInputGetsOneProblemThatNamesEveryFault(t *testing.T) {
	t.Parallel()
	s := testserver.Start(t, testserver.Options{})
	const shape = "shape: {accelerator: h100, nodes: 1}"
	var laughs strings.Builder
	laughs.WriteString("a: &a [x, x, x, x, x, x, x, x, x]\n")
	for name := 'b'; name < 'm'; name++ {
		laughs.WriteString(string(name) + ": &" + string(name) + " [" + strings.Repeat("*"+string(name-1)+", ", 9) + "]\n")
	}
	for name, test := range map[string]struct {
		path, body string
		headers    []string
		want       []string
	}{
		"faults of reading and of meaning together": {
			path: "/v1/plans", body: "{project: acme-ml, nme: x, shape: {accelerator: h100, nodes: 0}, interruptible: perhaps, duration: soon}",
			want: []string{"nme", "shape.nodes", "interruptible", "duration"},
		},
		"no project":                 {path: "/v1/plans", body: "{" + shape + ", duration: soon}", want: []string{"project", "duration"}},
		"an unknown location":        {path: "/v1/plans", body: "{project: a, " + shape + ", locations: [us-central1, mars]}", want: []string{"locations[1]"}},
		"no document":                {path: "/v1/plans", body: " ", want: []string{""}},
		"a cut document":             {path: "/v1/plans", body: `{"project": "acme`, want: []string{""}},
		"a list":                     {path: "/v1/plans", body: "[1]", want: []string{""}},
		"deep JSON":                  {path: "/v1/plans", body: strings.Repeat("[", 50_000) + strings.Repeat("]", 50_000), want: []string{""}},
		"a deep workload":            {path: "/v1/plans", body: "workload: " + strings.Repeat("{a: ", 100) + "1" + strings.Repeat("}", 100), want: []string{""}},
		"aliases that multiply":      {path: "/v1/plans", body: laughs.String(), want: []string{""}},
		"a long idempotency key":     {path: "/v1/plans", body: job(home), headers: []string{"Idempotency-Key", strings.Repeat("k", 256)}, want: []string{"Idempotency-Key"}},
		"two idempotency keys":       {path: "/v1/plans", body: job(home), headers: []string{"Idempotency-Key", "a", "Idempotency-Key", "b"}, want: []string{"Idempotency-Key"}},
		"a region in a plan":         {path: "/v1/plans", body: job(home, "region: us-central1"), want: []string{"region"}},
		"a region beside locations":  {path: "/v1/probes/quota", body: job(home, "region: us-central1"), want: []string{"region"}},
		"an unknown region":          {path: "/v1/probes/quota", body: "{project: a, region: mars, " + shape + "}", want: []string{"region"}},
		"a probe of two regions":     {path: "/v1/probes/quota", body: "{project: a, locations: [us-east1, us-west1], " + shape + "}", want: []string{"locations"}},
		"only what the probe needs":  {path: "/v1/probes/reservations", body: "{project: a, colour: red}", want: []string{"colour"}},
		"every bad query parameter":  {path: "/v1/evidence?projct=a&type=quota&pageSize=0&since=2027-01-01&region=a&region=b&planId=%00", want: []string{"projct", "type", "pageSize", "since", "region", "planId"}},
		"numbers out of range":       {path: "/v1/plans?pageSize=201", want: []string{"pageSize"}},
		"a missing parameter":        {path: "/v1/log/consistency?to=ten", want: []string{"from", "to"}},
		"a made-up page token":       {path: "/v1/plans?pageToken=abc", want: []string{"pageToken"}},
		"a parameter where none is":  {path: "/v1/log/key?format=pem", want: []string{"format"}},
		"a query that is not a form": {path: "/v1/plans?project=%zz", want: []string{""}},
	} {
		t.Run(name, func(t *testing.T) {
			method := map[bool]string{true: http.MethodGet, false: http.MethodPost}[test.body == ""]
			reply := s.Do(t, method, test.path, test.body, test.headers...)
			if diff := cmp.Diff(test.want, reply.Faults(t), cmpopts.SortSlices(strings.Compare)); diff != "" {
				t.Errorf("%s(-want +got):\n%s", reply.Body, diff)
			}
		})
	}
	if plans, records := stored(t, s.Client); plans+records != 0 {
		t.Errorf("%d plans and %d records were stored", plans, records)
	}
}

func TestABodyIsTakenUpToItsLimitAndNoFurther(t *testing.T) {
	t.Parallel()
	s := testserver.Start(t, testserver.Options{})
	full := job(home) + strings.Repeat(" ", yamldoc.MaxBytes-len(job(home)))
	s.Post(t, "/v1/plans", full).Want(t, http.StatusCreated)
	s.Post(t, "/v1/plans", full+" ").Want(t, http.StatusRequestEntityTooLarge)

	// Neither body ever ends. A client that reads as it sends has the refusal before net/http closes on the rest.
	for declared, sent := range map[int64]string{-1: full + " ", 1 << 30: " "} {
		body, feed := io.Pipe()
		defer feed.Close()
		go io.WriteString(feed, sent) //nolint:errcheck // The reply shows whether it arrived.
		request := lo.Must(http.NewRequestWithContext(t.Context(), http.MethodPost, s.URL+"/v1/plans", body))
		request.ContentLength = declared
		response, err := s.HTTP.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		if response.Body.Close(); response.StatusCode != http.StatusRequestEntityTooLarge {
			t.Errorf("a body of the length %d got %s", declared, response.Status)
		}
	}
}

func TestWrongRoutesGetProblemsToo(t *testing.T) {
	t.Parallel()
	s := testserver.Start(t, testserver.Options{})
	for _, test := range []struct {
		method, path string
		status       int
		detail       string
	}{
		{"GET", "/v2/plans", 404, "no such route"},
		{"DELETE", "/v1/plans", 405, "GET or POST"},
		{"GET", "/v1/probes/quota", 405, "takes POST"},
		{"BREW", "/healthz", 405, "takes GET"},
		{"POST", "/v1/probes/capacity_history", 404, `did you mean "capacity-history"`},
		{"GET", "/v1/schemas/quota-check", 404, `did you mean "quota_check"`},
		{"GET", "/v1/plans//report", 404, "nothing with this id"},
	} {
		reply := s.Do(t, test.method, test.path, "")
		if p := testserver.JSON[openapi.Problem](t, reply); p.Status != test.status || reply.Status != test.status || !strings.Contains(p.Detail, test.detail) {
			t.Errorf("%s %s: got %d %s", test.method, test.path, reply.Status, reply.Body)
		}
		if allow := reply.Header.Get("Allow"); (allow != "") != (test.status == 405) {
			t.Errorf("%s %s: Allow is %q", test.method, test.path, allow)
		}
	}
	s.Do(t, http.MethodHead, "/v1/plans", "").Want(t, http.StatusOK)
}

func TestHostileTextStaysText(t *testing.T) {
	t.Parallel()
	testdb.Each(t, func(t *testing.T, o store.Options) {
		s := testserver.Start(t, testserver.Options{Store: o})
		const name = `"<script>x</script>\r\nSet-Cookie: a=b\0\e[2J $(touch x)'; DROP TABLE plans; --"`
		made := s.Post(t, "/v1/plans", job(home, "name: "+name), "X-Request-Id", `"}{<b>`, "Idempotency-Key", `'; DROP TABLE plans; -- ☃ %zz`).Want(t, http.StatusCreated)
		if id := made.Header.Get("X-Request-Id"); strings.ContainsAny(id, `"<`) {
			t.Errorf("the request id is %q", id)
		}
		if got := testserver.JSON[plan.Plan](t, made).Request.Name; !strings.HasPrefix(got, "<script>") || !strings.HasSuffix(got, "--") {
			t.Errorf("the request's name became %q", got)
		}
		for _, part := range []string{"", "/report", "/manifests", "/evidence", "/bundle"} {
			reply := s.Get(t, made.Header.Get("Location")+part).Want(t, http.StatusOK)
			if bytes.Contains(reply.Body, []byte("<script>")) || bytes.ContainsAny(reply.Body, "\x00\x1b") || reply.Header.Get("Set-Cookie") != "" {
				t.Errorf("%q passes the name on as it came", part)
			}
		}
		for _, id := range []string{"%00", "%ff", "..%2f..%2fmetrics", "'%20OR%201=1--", "%0d%0aSet-Cookie:a", "%25zz", strings.Repeat("a", 5000)} {
			s.Get(t, "/v1/plans/"+id).Want(t, http.StatusNotFound)
			s.Get(t, "/v1/evidence/"+id).Want(t, http.StatusNotFound)
		}
		if list := testserver.JSON[openapi.PlanList](t, s.Get(t, "/v1/plans?name='%20OR%20''='").Want(t, http.StatusOK)); len(list.Items) != 0 {
			t.Errorf("a filter was read as SQL: %+v", list.Items)
		}
	})
}
