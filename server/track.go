package server

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"regexp"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"github.com/go-chi/chi/v5/middleware"
	"github.com/google/uuid"

	"example.com/obtain/internal/input"
)

// plainID is a request id that is safe to take from the caller, or its proxy.
var plainID = regexp.MustCompile(`^[A-Za-z0-9._-]{1,64}$`)

// track gives every request its call, time limit, log line and metrics.
func (s *Server) track(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), s.timeout)
		defer cancel()
		c := &call{Server: s, id: r.Header.Get("X-Request-Id"), w: middleware.NewWrapResponseWriter(w, r.ProtoMajor), started: time.Now()}
		c.ctx = context.WithValue(ctx, callKey{}, c)
		c.r = r.WithContext(c.ctx)
		defer c.release()
		if !plainID.MatchString(c.id) {
			c.id = uuid.NewString()
		}
		w.Header().Set("X-Request-Id", c.id)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'")

		defer func() {
			if cause := recover(); cause != nil {
				c.fail(fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
			}
			s.record(c)
		}()
		if err := s.gate.Screen(r); err != nil {
			c.fail(err)
			return
		}
		next.ServeHTTP(c.w, c.r)
	})
}

// record logs no header, query or body: any of them may hold a secret.
func (s *Server) record(c *call) {
	operation, status, took := cmp.Or(c.operation.ID, "none"), c.w.Status(), time.Since(c.started)
	s.metrics.requests.WithLabelValues(operation, strconv.Itoa(status)).Inc()
	s.metrics.requestTime.WithLabelValues(operation).Observe(took.Seconds())

	attrs := []slog.Attr{
		slog.String("requestId", c.id), slog.String("operation", operation),
		slog.String("method", input.Clip(c.r.Method)), slog.String("path", input.Clip(c.r.URL.Path)),
		slog.Int("status", status), slog.Float64("seconds", took.Seconds()),
	}
	if c.caller.Name != "" {
		attrs = append(attrs, slog.String("caller", c.caller.Name))
	}
	if made, _, _ := strings.Cut(c.w.Header().Get("Location"), "?"); made != "" {
		attrs = append(attrs, slog.String("location", made))
	}
	level := slog.LevelInfo
	switch {
	case c.cause != nil:
		level, attrs = slog.LevelError, append(attrs, slog.String("error", c.cause.Error()))
	case c.operation.Access == public && status == http.StatusOK:
		level = slog.LevelDebug // Health checks would drown the rest.
	}
	s.log.LogAttrs(c.r.Context(), level, "request", attrs...)
}
