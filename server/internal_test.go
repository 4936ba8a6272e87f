package server

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-chi/chi/v5/middleware"

	"example.com/obtain/internal/access"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/gcp"
	"example.com/obtain/openapi"
)

func TestARouteThatForgetsItsAccessRuleSendsNothing(t *testing.T) {
	t.Parallel()
	leak := func(_ http.ResponseWriter, r *http.Request) { callOf(r).reply("secret", nil) }
	for name, test := range map[string]struct {
		access  string
		handler http.HandlerFunc
		want    int
	}{
		"no check of projects": {"read", leak, http.StatusInternalServerError},
		"no x-access":          {"", leak, http.StatusForbidden},
		"a panic":              {public, func(http.ResponseWriter, *http.Request) { panic("secret") }, http.StatusInternalServerError},
	} {
		s := New(new(app.Service), Config{}, NewMetrics(), slog.New(slog.DiscardHandler))
		s.operations["GET /new"] = openapi.Operation{Access: test.access}
		s.router.With(s.guard).Get("/new", test.handler)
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
	s := New(new(app.Service), Config{}, NewMetrics(), slog.New(slog.NewJSONHandler(&log, nil)))
	s.router.Get("/away", http.RedirectHandler("/issuer?nonce=secret", http.StatusSeeOther).ServeHTTP)
	s.router.ServeHTTP(httptest.NewRecorder(), httptest.NewRequestWithContext(t.Context(), http.MethodGet, "http://localhost/away", nil))
	if !strings.Contains(log.String(), `"location":"/issuer"`) {
		t.Errorf("got %s", &log)
	}
}

func TestOneCallerCannotHaveEveryTurnToPlan(t *testing.T) {
	t.Parallel()
	s := New(new(app.Service), Config{}, NewMetrics(), slog.New(slog.DiscardHandler))
	post := func(ctx context.Context) *call {
		return &call{w: middleware.NewWrapResponseWriter(httptest.NewRecorder(), 1), r: httptest.NewRequestWithContext(ctx, http.MethodPost, "/", nil)}
	}
	for range plansPerCaller {
		if err := s.admit(post(t.Context()), openapi.Operation{Access: string(access.Plan)}); err != nil {
			t.Fatal(err)
		}
	}
	if s.limiter.allowanceOf(access.Local).turns.TryAcquire(1) {
		t.Error("the caller has a turn left")
	}
	var last *call
	for i := range plansAtOnce - plansPerCaller {
		last = post(t.Context())
		last.caller.Name = strconv.Itoa(i)
		if err := s.limiter.awaitTurn(last); err != nil {
			t.Fatalf("another caller: %v", err)
		}
	}
	if s.limiter.turns.TryAcquire(1) {
		t.Error("the server has a turn left")
	}
	if last.release(); !s.limiter.turns.TryAcquire(1) {
		t.Error("a request that ended still has its turn")
	}
}

func TestACallerIsNotToldWhereTheServerLookedForCredentials(t *testing.T) {
	t.Parallel()
	p := problemFor(fmt.Errorf("%w (open /run/secrets/google.json: no such file)", gcp.ErrNoCredentials))
	if p.Status != http.StatusServiceUnavailable || !strings.Contains(p.Detail, "credentials") || strings.Contains(p.Detail, "/run") {
		t.Errorf("got %+v", p)
	}
}
