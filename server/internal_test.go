package server

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"example.com/obtain/internal/access"
	"example.com/obtain/internal/apispec"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/gcp"
	"example.com/obtain/internal/simulator"
	"example.com/obtain/internal/testing/harness"
)

func TestTheHandlersAreThoseOfTheSpecsOperations(t *testing.T) {
	t.Parallel()
	operations := apispec.Read().Operations
	for _, op := range operations {
		if handlers[op.ID] == nil {
			t.Errorf("%s has no handler", op.ID)
		}
	}
	if len(handlers) != len(operations) {
		t.Errorf("%d handlers for %d operations", len(handlers), len(operations))
	}
}

func TestARouteThatForgetsItsAccessRuleSendsNothing(t *testing.T) {
	t.Parallel()
	leak := func(c *call) error { return c.reply("secret", nil) }
	for name, test := range map[string]struct {
		access  string
		handler handler
		want    int
	}{
		"no x-access": {"", leak, http.StatusForbidden},
		"a panic":     {public, func(*call) error { panic("secret") }, http.StatusInternalServerError},
	} {
		s := New(new(app.App), Config{}, NewMetrics(), slog.New(slog.DiscardHandler))
		s.router.Get("/new", guard(apispec.Operation{Access: test.access}, test.handler))
		w := httptest.NewRecorder()
		s.router.ServeHTTP(w, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "http://localhost/new", nil))
		if w.Code != test.want || strings.Contains(w.Body.String(), "secret") {
			t.Errorf("%s: got %s, want %d", name, w.Body, test.want)
		}
	}
}

func TestARefusedRequestDoesNotLengthenTheWait(t *testing.T) {
	t.Parallel()
	l, now := newLimiter(RateLimit{RequestsPerMinute: new(60), Burst: new(2)}), time.Now()
	for i, want := range []time.Duration{0, 0, time.Second, time.Second, time.Second} {
		if got := l.take("portal", now); got != want {
			t.Errorf("request %d waits %s, want %s", i, got, want)
		}
	}
	if wait := l.take("portal", now.Add(time.Second)); wait != 0 {
		t.Errorf("after the wait, it waits %s more", wait)
	}
}

func TestTheLimiterKeepsABoundedNumberOfCallers(t *testing.T) {
	t.Parallel()
	l, now := newLimiter(RateLimit{Burst: new(1)}), time.Now()
	l.take("busy", now)
	for i := range 3 * mostCallers {
		l.take(strconv.Itoa(i), now)
		if l.take("busy", now) == 0 {
			t.Fatal("other callers pushed out one that is over its limit")
		}
	}
	if kept := l.callers.Len(); kept != mostCallers {
		t.Errorf("%d callers are kept, want %d", kept, mostCallers)
	}
}

func TestTheLogLeavesOutTheQueryOfARedirect(t *testing.T) {
	t.Parallel()
	var log strings.Builder
	s := New(new(app.App), Config{}, NewMetrics(), slog.New(slog.NewJSONHandler(&log, nil)))
	s.router.Get("/away", http.RedirectHandler("/issuer?nonce=secret", http.StatusSeeOther).ServeHTTP)
	s.router.ServeHTTP(httptest.NewRecorder(), httptest.NewRequestWithContext(t.Context(), http.MethodGet, "http://localhost/away", nil))
	if !strings.Contains(log.String(), `"location":"/issuer"`) {
		t.Errorf("got %s", &log)
	}
}

func TestARequestThatMayAskGoogleTakesItsTurnBeforeItsBodyIsReadAndGivesItBack(t *testing.T) {
	t.Parallel()
	a := harness.New(t, simulator.Demo()).App
	s := New(a, Config{}, NewMetrics(), slog.New(slog.DiscardHandler))
	post := func(path string, patience time.Duration) *httptest.ResponseRecorder {
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		defer cancel()
		w := httptest.NewRecorder()
		s.router.ServeHTTP(w, httptest.NewRequestWithContext(ctx, http.MethodPost, "http://localhost"+path, iotest.ErrReader(io.ErrUnexpectedEOF)))
		return w
	}
	takeTurn := func() {
		if _, _, err := a.Admit(t.Context(), access.Unrestricted(access.Local)); err != nil {
			t.Fatal(err)
		}
	}
	const turns = 32
	for range turns - 1 {
		takeTurn()
	}
	paths := []string{"/v1/plans", "/plans", "/v1/computeclasses/lint?project=acme-ml"}
	for _, path := range paths {
		if w := post(path, time.Hour); w.Code != http.StatusBadRequest {
			t.Fatalf("%s with one turn left: got %d", path, w.Code)
		}
	}
	takeTurn()
	for _, path := range paths {
		if w := post(path, 50*time.Millisecond); w.Code != http.StatusTooManyRequests || w.Header().Get("Retry-After") != "5" {
			t.Errorf("%s with no turn left: got %d and %v", path, w.Code, w.Header())
		}
	}
}

func TestACallerIsNotToldWhereTheServerLookedForCredentials(t *testing.T) {
	t.Parallel()
	p := problemFor(fmt.Errorf("%w (open /run/secrets/google.json: no such file)", gcp.ErrNoCredentials))
	if p.Status != http.StatusServiceUnavailable || !strings.Contains(p.Detail, "credentials") || strings.Contains(p.Detail, "/run") {
		t.Errorf("got %+v", p)
	}
}
