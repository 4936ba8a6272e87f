//nolint:bodyclose // JSON closes the bodies.
package remote

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/obtain/internal/store"
	"example.com/obtain/openapi"
	"example.com/obtain/plan"
)

// transport answers without a network, which would stop synctest's clock.
type transport func(*http.Request) *http.Response

func (f transport) RoundTrip(r *http.Request) (*http.Response, error) { return f(r), nil }

func TestOnlyWhatMayPassIsRepeated(t *testing.T) {
	const problem, second = "application/problem+json", time.Second
	for name, tc := range map[string]struct {
		status                        int
		contentType, retryAfter, body string
		want                          string
		wantWaits                     []time.Duration
	}{
		"an outage":            {503, problem, "", `{"detail": "down", "requestId": "r1"}`, "down (status 503, request r1)", []time.Duration{second / 2, second, 2 * second}},
		"a rate limit":         {429, problem, "7", `{"detail": "slow down"}`, "slow down", []time.Duration{7 * second, 7 * second, 7 * second}},
		"a short Retry-After":  {429, problem, "1", `{"detail": "slow down"}`, "slow down", []time.Duration{second, second, 2 * second}},
		"too long a wait":      {429, problem, "3600", `{"detail": "slow down"}`, "slow down", nil},
		"a fault in a server":  {500, problem, "", `{"detail": "failed"}`, "failed", nil},
		"another site's 404":   {404, "text/html", "", "<html>", "404 Not Found, is not from Obtain", nil},
		"a sign-in page":       {200, "text/html", "", "<html>", "200 OK, is not from Obtain", nil},
		"JSON of another kind": {200, "application/json", "", "[]", "cannot read the server's reply", nil},
	} {
		synctest.Test(t, func(t *testing.T) {
			var waits []time.Duration
			var last time.Time
			server := transport(func(r *http.Request) *http.Response {
				if !last.IsZero() {
					waits = append(waits, time.Since(last))
				}
				last = time.Now()
				return &http.Response{
					Request: r, StatusCode: tc.status, Status: fmt.Sprint(tc.status, " ", http.StatusText(tc.status)),
					Header: http.Header{"Content-Type": {tc.contentType}, "Retry-After": {tc.retryAfter}},
					Body:   io.NopCloser(strings.NewReader(tc.body)),
				}
			})
			client := openapi.Client{Server: "http://127.0.0.1/", Client: sender{client: &http.Client{Transport: server}}}
			_, err := JSON[*plan.Plan](client.GetPlan(t.Context(), "1"))
			if diff := cmp.Diff(tc.wantWaits, waits); err == nil || !strings.Contains(err.Error(), tc.want) || errors.Is(err, store.ErrNotFound) || diff != "" {
				t.Errorf("%s: got %v, want %q\n%s", name, err, tc.want, diff)
			}
		})
	}
}
