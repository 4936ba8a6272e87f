package server

import (
	"context"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"

	"example.com/obtain/openapi"
)

const (
	plainText = "text/plain; charset=utf-8"
	// pingTimeout makes a database that hangs count as one that is down.
	pingTimeout = 2 * time.Second
)

// GetHealth answers while the process runs.
func (*Server) GetHealth(_ http.ResponseWriter, r *http.Request) {
	callOf(r).send(http.StatusOK, plainText, []byte("ok\n"), nil)
}

// GetReadiness follows the database.
func (s *Server) GetReadiness(_ http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), pingTimeout)
	defer cancel()
	callOf(r).send(http.StatusOK, plainText, []byte("ok\n"), s.app.Ping(ctx))
}

// GetMetrics serves the registry.
func (s *Server) GetMetrics(w http.ResponseWriter, r *http.Request) {
	promhttp.HandlerFor(s.metrics.Registry, promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError}).ServeHTTP(w, r)
}

// GetSpec serves openapi.yaml.
func (*Server) GetSpec(_ http.ResponseWriter, r *http.Request) {
	callOf(r).send(http.StatusOK, "application/yaml", openapi.Spec, nil)
}
