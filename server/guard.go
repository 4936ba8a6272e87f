package server

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/access"
	"example.com/obtain/internal/store"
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

func (s *Server) admit(c *call, operation openapi.Operation) (err error) {
	c.operation, c.scoped = operation, operation.Access == public || operation.Access == signedIn
	if c.operation.Access == public {
		return nil
	}
	if c.caller, err = s.login.Caller(c.r); err != nil {
		return err
	}
	if wait := s.limiter.take(c.caller.Name, time.Now()); wait > 0 {
		c.retryAfter(wait)
		return problem(http.StatusTooManyRequests, "%s is over its rate limit; wait for the seconds in Retry-After", c.caller.Name)
	}
	// No role has a permission that is missing or misspelled.
	if c.operation.Access != signedIn && !c.caller.CanSomewhere(c.permission()) {
		return fmt.Errorf("%w: this takes the role %s, which %s does not have", access.ErrForbidden, either(c.permission().Roles()), c.caller.Name)
	}
	if c.permission() == access.Plan && c.r.Method == http.MethodPost {
		return s.limiter.awaitTurn(c)
	}
	return nil
}

func (c *call) permission() access.Permission { return access.Permission(c.operation.Access) }

// require checks the projects that a request asks to have read. The refusal
// names none of them, since one may be a default that the caller has not seen.
func (c *call) require(projects ...string) error {
	if !c.caller.Can(c.permission(), projects...) {
		return fmt.Errorf("%w: this takes the role %s on every project that it reads, reservationProjects included; %s has it on %s",
			access.ErrForbidden, either(c.permission().Roles()), c.caller.Name, strings.Join(c.caller.Projects(c.permission()), ", "))
	}
	c.scoped = true
	return nil
}

// see checks the projects of a stored object. One that the caller may not read
// looks exactly like one that does not exist.
func (c *call) see(projects ...string) error {
	if !c.caller.Can(access.Read, projects...) {
		return store.ErrNotFound
	}
	return c.require(projects...)
}

// visible returns the projects that a list must be held to.
func (c *call) visible() []string {
	c.scoped = true
	return c.caller.Projects(c.permission())
}

func either[S ~string](choices []S) string {
	return catalog.Either(choices, func(s S) string { return string(s) })
}
