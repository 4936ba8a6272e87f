package testserver

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"example.com/obtain/openapi"
	"example.com/obtain/plan"
)

// Client sends requests as one caller.
type Client struct {
	URL string
	// HTTP checks every reply against the spec. It suits openapi.WithHTTPClient.
	HTTP  *http.Client
	token string
}

// As returns a client that sends a bearer token.
func (c Client) As(token string) Client {
	c.token = token
	return c
}

// Reply is a whole response.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
}

// Do sends a request, with headers as names and values in turn. It is safe in
// any goroutine: if no reply comes, the test fails and the Reply is zero.
func (c Client) Do(t testing.TB, method, path, body string, headers ...string) Reply {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, c.URL+path, strings.NewReader(body))
	if err != nil {
		t.Error(err)
		return Reply{}
	}
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Add(headers[i], headers[i+1])
	}
	request.Host = cmp.Or(request.Header.Get("Host"), request.Host)
	response, err := c.HTTP.Do(request)
	if err != nil {
		t.Error(err)
		return Reply{}
	}
	defer response.Body.Close()
	data, _ := io.ReadAll(response.Body) // The check has it in memory.
	return Reply{Status: response.StatusCode, Header: response.Header, Body: data}
}

// Get sends a GET.
func (c Client) Get(t testing.TB, path string, headers ...string) Reply {
	t.Helper()
	return c.Do(t, http.MethodGet, path, "", headers...)
}

// Post sends JSON or YAML.
func (c Client) Post(t testing.TB, path, body string, headers ...string) Reply {
	t.Helper()
	return c.Do(t, http.MethodPost, path, body, headers...)
}

// Plan makes a plan from a request in JSON or YAML, or ends the test.
func (c Client) Plan(t testing.TB, request string) *plan.Plan {
	t.Helper()
	return JSON[*plan.Plan](t, c.Post(t, "/v1/plans", request).Want(t, http.StatusCreated))
}

// Want ends the test unless the reply has this status.
func (r Reply) Want(t testing.TB, status int) Reply {
	t.Helper()
	if r.Status != status {
		t.Fatalf("got status %d, want %d: %.600s", r.Status, status, r.Body)
	}
	return r
}

// Faults returns the paths that a 400 names, or ends the test.
func (r Reply) Faults(t testing.TB) []string {
	t.Helper()
	var paths []string
	for _, fault := range JSON[openapi.Problem](t, r.Want(t, http.StatusBadRequest)).Errors {
		paths = append(paths, fault.Path)
	}
	return paths
}

// JSON decodes a reply's body, or ends the test.
func JSON[T any](t testing.TB, r Reply) T {
	t.Helper()
	var value T
	if err := json.Unmarshal(r.Body, &value); err != nil {
		t.Fatalf("%v in the reply %.600s", err, r.Body)
	}
	return value
}
