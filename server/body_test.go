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
	for body, waits := range map[string]bool{large: true, "a: &a [1]\nb: *a": true, "run: ls *.txt 2>&1 && true": false} {
		if err := waiting.makeRoom([]byte(body), manifestLimit); errors.Is(err, context.Canceled) != waits {
			t.Errorf("with no room to be worked on, %.30q: got %v", body, err)
		}
	}
}
