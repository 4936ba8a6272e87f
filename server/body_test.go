package server

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/go-chi/chi/v5/middleware"

	"example.com/obtain/internal/app"
)

func TestOnlyLargeBodiesWaitForRoomAndEachGivesItBack(t *testing.T) {
	t.Parallel()
	s := New(new(app.App), Config{}, NewMetrics(), slog.New(slog.DiscardHandler))
	small := "kind: Namespace\n"
	large := small + "# " + strings.Repeat("x", smallBody)
	lint := func(body io.Reader) *httptest.ResponseRecorder {
		w := httptest.NewRecorder()
		s.router.ServeHTTP(w, httptest.NewRequestWithContext(t.Context(), http.MethodPost, "http://localhost/v1/computeclasses/lint", body))
		return w
	}
	unsized := io.MultiReader(strings.NewReader(large))
	if a, b := lint(strings.NewReader(large)), lint(unsized); a.Code != http.StatusOK || b.Code != http.StatusOK {
		t.Fatalf("with room: got %s and %s", a.Body, b.Body)
	}
	if !s.room.bytes.TryAcquire(bytesAtOnce) || !s.room.memory.TryAcquire(memoryAtOnce) {
		t.Fatal("a request that ended still holds room")
	}

	if w := lint(strings.NewReader(small)); w.Code != http.StatusOK {
		t.Errorf("a small body: got %s", w.Body)
	}
	if w := lint(strings.NewReader(large)); w.Code != http.StatusServiceUnavailable || w.Header().Get("Retry-After") == "" {
		t.Errorf("a large body with no room to arrive in: got %s", w.Body)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	waiting := &call{Server: s, r: httptest.NewRequestWithContext(ended, http.MethodPost, "/", nil)}
	for body, waits := range map[string]bool{large: true, "a: &a [1]\nb: *a": true, "{a: &a [1],b: *a}": true, "run: ls 2>&1 &&rm *-old": false} {
		if err := waiting.makeRoom([]byte(body), manifestLimit); errors.Is(err, context.Canceled) != waits {
			t.Errorf("with no room to be worked on, %.30q: got %v", body, err)
		}
	}
}

func TestAParsedBodyKeepsOnlyTheRoomThatItNeeds(t *testing.T) {
	t.Parallel()
	s := New(new(app.App), Config{}, NewMetrics(), slog.New(slog.DiscardHandler))
	body := strings.Repeat("kind: Namespace\nmetadata: {name: one-of-many-namespaces-of-an-ordinary-cluster}\n---\n", 7000)
	r := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/", strings.NewReader(body))
	c := &call{Server: s, r: r, w: middleware.NewWrapResponseWriter(httptest.NewRecorder(), 1)}
	if _, err := c.objects(manifestLimit, nil); err != nil || int64(len(body))*manifestLimit.perByte < memoryAtOnce {
		t.Fatalf("reading %d bytes, which should need all the room at first: %v", len(body), err)
	}
	if c.memory == 0 || !s.room.memory.TryAcquire(memoryAtOnce*3/4) {
		t.Errorf("it keeps %d MiB", c.memory>>20)
	}
}
