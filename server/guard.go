package server

import (
	"net/http"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"

	"example.com/obtain/internal/access"
	"example.com/obtain/openapi"
)

// The values of x-access that involve no project. Every other is an access.Permission.
const (
	public   = "public"
	signedIn = "signedIn"
)

// guard holds a request to what the spec says of its operation.
func (s *Server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c := callOf(r)
		method := strings.Replace(r.Method, http.MethodHead, http.MethodGet, 1)
		// A list may come as several lines, of which the generated code takes only one.
		if lines := r.Header.Values("Prefer"); len(lines) > 1 {
			r.Header.Set("Prefer", strings.Join(lines, ","))
		}
		err := s.admit(c, s.operations[method+" "+chi.RouteContext(r.Context()).RoutePattern()])
		if err == nil {
			err = checkParameters(r, c.operation.Parameters)
		}
		if err != nil {
			c.fail(err)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// admit refuses a request as early as it can, before its body is read. The use
// case then checks the caller against the projects involved.
func (s *Server) admit(c *call, operation openapi.Operation) (err error) {
	c.operation = operation
	if operation.Access == public {
		return nil
	}
	if c.caller, err = s.login.Caller(c.r); err != nil {
		return err
	}
	if wait := s.limiter.take(c.caller.Name, time.Now()); wait > 0 {
		c.retryAfter(wait)
		return problem(http.StatusTooManyRequests, "%s is over its rate limit; wait for the seconds in Retry-After", c.caller.Name)
	}
	switch permission := access.Permission(operation.Access); {
	case operation.Access == signedIn:
		return nil
	case permission == access.Plan && c.r.Method == http.MethodPost:
		return s.awaitTurn(c)
	default:
		// No role has a permission that is missing or misspelled.
		return c.caller.NeedSomewhere(permission)
	}
}

// awaitTurn has the request wait for its turn to ask Google, and keep it until it ends.
func (s *Server) awaitTurn(c *call, projects ...string) error {
	ctx, done, err := s.app.Admit(c.ctx, c.caller, projects...)
	if err == nil {
		c.ctx, c.held = ctx, append(c.held, done)
	}
	return err
}
