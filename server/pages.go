package server

import (
	"context"
	"net/http"
	"strings"

	"example.com/obtain/internal/access"
	"example.com/obtain/openapi"
)

// isForPages also takes a browser's request for a page that does not exist.
func (s *Server) isForPages(r *http.Request) bool {
	return s.pages.Has(r) || r.Method == http.MethodGet && strings.Contains(r.Header.Get("Accept"), "text/html") && !strings.HasPrefix(r.URL.Path, "/v1/")
}

// admitPage implements web.Options.Admit.
func (s *Server) admitPage(r *http.Request, operation openapi.Operation) (context.Context, access.Caller, error) {
	c := callOf(r)
	err := s.admit(c, operation)
	if err == nil && r.Method == http.MethodPost && operation.Access != public {
		err = c.bufferForm()
	}
	return c.ctx, c.caller, err
}

// pageProblem implements web.Options.Problem.
func pageProblem(r *http.Request, err error) *openapi.Problem { return callOf(r).explain(err) }
