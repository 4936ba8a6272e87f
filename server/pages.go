package server

import (
	"net/http"
	"strings"

	"example.com/obtain/internal/access"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/input"
	"example.com/obtain/openapi"
	"example.com/obtain/plan"
	"example.com/obtain/server/web"
)

// isForPages also takes a browser's request for a page that does not exist.
func (s *Server) isForPages(r *http.Request) bool {
	return s.pages.Has(r) || r.Method == http.MethodGet && strings.Contains(r.Header.Get("Accept"), "text/html") && !strings.HasPrefix(r.URL.Path, "/v1/")
}

// pageCall implements web.Call with the checks that the API's handlers make.
type pageCall struct {
	*call
	server *Server
}

func (s *Server) pageCall(r *http.Request) web.Call { return pageCall{callOf(r), s} }

func (c pageCall) Admit(operation openapi.Operation) (access.Caller, error) {
	err := c.server.admit(c.call, operation)
	if err == nil && c.r.Method == http.MethodPost && operation.Access != public {
		err = c.bufferForm()
	}
	return c.caller, err
}

func (c pageCall) Order(request plan.Request, faults input.Faults) (app.Order, error) {
	return c.server.order(c.call, request, faults)
}

func (c pageCall) See(projects ...string) error       { return c.see(projects...) }
func (c pageCall) Visible() []string                  { return c.visible() }
func (c pageCall) Scoped() error                      { return c.checkScoped() }
func (c pageCall) Problem(err error) *openapi.Problem { return c.explain(err) }
