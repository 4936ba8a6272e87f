// Package server is the HTTP API.
//
// To add a route, describe it in openapi/openapi.yaml with its x-access, run
// go generate, and list its handler in handlers. Sign-in, the rate limit and
// the checks of parameters follow from the spec.
package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
	"k8s.io/utils/ptr"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/access"
	"example.com/obtain/internal/apispec"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/input"
	"example.com/obtain/openapi"
	"example.com/obtain/server/web"
	"example.com/obtain/server/web/login"
)

const (
	readTimeout = 30 * time.Second
	// storeTime is what a request may take beyond waiting for Google.
	storeTime = 30 * time.Second
	// idleTimeout outlasts the 600 s for which Google's load balancers keep a
	// connection, so that they never send on one that is being closed.
	idleTimeout    = 620 * time.Second
	maxHeaderBytes = 64 << 10
)

// Server answers the API's requests.
type Server struct {
	app     *app.App
	gate    *access.Gate
	login   *login.Login
	pages   *web.Pages
	limiter *limiter
	metrics *Metrics
	log     *slog.Logger
	timeout time.Duration
	router  *chi.Mux
	room    room
}

// New returns a server for an App that was opened with config.Tune(metrics, log).
func New(a *app.App, config Config, metrics *Metrics, log *slog.Logger) *Server {
	s := &Server{
		app:     a,
		gate:    access.NewGate(config.Config),
		limiter: newLimiter(config.RateLimit),
		metrics: metrics,
		log:     log,
		timeout: ptr.Deref(config.Google.TimeLimit, app.DefaultTimeLimit) + storeTime,
		router:  chi.NewRouter(),
		room:    newRoom(),
	}
	metrics.Registry.MustRegister(overdueJobs(a.OverdueJobs))
	s.login = login.New(config.Login, s.gate)
	explain := func(r *http.Request, err error) *openapi.Problem { return callOf(r).explain(err) }
	s.pages = web.New(web.Options{App: a, Login: s.login, Admit: admitPage, Problem: explain})
	s.router.Use(s.track, middleware.GetHead)
	s.router.NotFound(s.unrouted)
	s.router.MethodNotAllowed(s.unrouted)
	for _, op := range apispec.Read().Operations {
		s.router.Method(op.Method, op.Path, guard(op, handlers[op.ID]))
	}
	s.router.Post("/mcp", guard(mcpOperation, serveMCP(a)))
	return s
}

// unrouted answers a request that matches no operation of the API.
func (s *Server) unrouted(w http.ResponseWriter, r *http.Request) {
	// The pages also answer a browser that asks for one that does not exist.
	if s.pages.Has(r) || r.Method == http.MethodGet && strings.Contains(r.Header.Get("Accept"), "text/html") && !strings.HasPrefix(r.URL.Path, "/v1/") {
		s.pages.ServeHTTP(w, r)
		return
	}
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
		if s.router.Match(chi.NewRouteContext(), method, cmp.Or(r.URL.RawPath, r.URL.Path)) {
			w.Header().Add("Allow", method)
		}
	}
	if allowed := w.Header().Values("Allow"); len(allowed) > 0 {
		callOf(r).fail(problem(http.StatusMethodNotAllowed, "this route takes %s", catalog.Either(allowed, strings.Clone)))
		return
	}
	callOf(r).fail(problem(http.StatusNotFound, "there is no such route; /openapi.yaml lists them"))
}

// Listen opens the address. It refuses one beyond loopback when the
// configuration has no sign-in.
func Listen(address string, config Config) (net.Listener, error) {
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, input.Bad("--listen", "want a host and port, such as 127.0.0.1:8080: %v", err)
	}
	if config.Open() && !resolved.IP.IsLoopback() {
		return nil, input.Bad("--listen", "%q is beyond loopback, and with no sign-in anyone there could use this server's Google credentials; "+
			"listen on 127.0.0.1, or configure signIn in a --config file", address)
	}
	return net.ListenTCP("tcp", resolved)
}

// Serve answers requests and works jobs until ctx ends. It then lets the
// requests under way finish, and hands its jobs back to the queue.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	stopJobs, err := s.app.StartJobs(ctx)
	if err != nil && ctx.Err() != nil {
		return listener.Close() // It was told to stop while it was starting.
	} else if err != nil {
		return errors.Join(err, listener.Close())
	}
	defer stopJobs()
	httpServer := &http.Server{
		Handler:           s.router,
		ReadHeaderTimeout: readTimeout / 3,
		ReadTimeout:       readTimeout,
		WriteTimeout:      s.timeout + readTimeout,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    maxHeaderBytes,
		ErrorLog:          slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- httpServer.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	s.log.Info("shutting down")
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), s.timeout)
	defer cancel()
	if err := httpServer.Shutdown(grace); err != nil {
		return errors.Join(fmt.Errorf("requests were still under way after %s: %w", s.timeout, err), httpServer.Close())
	}
	return nil
}
