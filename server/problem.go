package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"time"

	"example.com/obtain/internal/access"
	"example.com/obtain/internal/async"
	"example.com/obtain/internal/gcp"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/store"
	"example.com/obtain/internal/yamldoc"
	"example.com/obtain/openapi"
)

const (
	// statusHungUp is nginx's status for a caller that left. Only the log and the metrics see it.
	statusHungUp = 499
	outageRetry  = 5 * time.Second
)

// problem returns an error that is sent to the caller as it is.
func problem(status int, format string, args ...any) *openapi.Problem {
	return &openapi.Problem{Type: "about:blank", Title: http.StatusText(status), Status: status, Detail: fmt.Sprintf(format, args...)}
}

func notFound() *openapi.Problem {
	return problem(http.StatusNotFound, "there is nothing with this id in the projects that you may read")
}

// fail answers with the problem document for an error.
func (c *call) fail(err error) {
	p := c.explain(err)
	data, _ := json.Marshal(p) //nolint:errchkjson // It holds only text and numbers.
	c.write(p.Status, "application/problem+json", append(data, '\n'))
}

// explain words an error for the caller, sets the headers that go with it, and
// keeps its cause for the log.
func (c *call) explain(err error) *openapi.Problem {
	p := problemFor(err)
	if errors.Is(c.r.Context().Err(), context.Canceled) && p.Status >= http.StatusInternalServerError {
		p = problem(statusHungUp, "the caller hung up")
	}
	if p.Status >= http.StatusInternalServerError {
		c.cause = err
	}
	switch p.Status {
	case http.StatusUnauthorized:
		c.w.Header().Set("WWW-Authenticate", `Bearer realm="obtain"`)
	case http.StatusServiceUnavailable:
		c.retryAfter(outageRetry)
	}
	if errors.Is(err, async.ErrBusy) {
		c.retryAfter(outageRetry)
	}
	p.RequestID = c.id
	return p
}

func (c *call) retryAfter(wait time.Duration) {
	c.w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(wait.Seconds()))))
}

// problemFor passes on an error's own text only where it was written for the
// caller. Any other may name the database, a file or another project.
func problemFor(err error) *openapi.Problem {
	if p, ok := errors.AsType[*openapi.Problem](err); ok {
		return p
	}
	if faults, ok := errors.AsType[input.Faults](err); ok {
		p := problem(http.StatusBadRequest, "%v", faults)
		p.Errors = faults
		return p
	}
	if tooMany, ok := errors.AsType[yamldoc.TooManyValuesError](err); ok {
		return problem(http.StatusRequestEntityTooLarge, "%v; send fewer, or use the command line", tooMany)
	}
	switch {
	case errors.Is(err, access.ErrUnauthenticated):
		return problem(http.StatusUnauthorized, "%v", err)
	case errors.Is(err, access.ErrForbidden):
		return problem(http.StatusForbidden, "%v", err)
	case errors.Is(err, async.ErrBusy):
		return problem(http.StatusTooManyRequests, "%v; wait for the seconds in Retry-After", err)
	case errors.Is(err, store.ErrNotFound):
		return notFound()
	case errors.Is(err, access.ErrIssuerUnavailable):
		return problem(http.StatusServiceUnavailable, "%v", access.ErrIssuerUnavailable)
	case errors.Is(err, gcp.ErrNoCredentials):
		return problem(http.StatusServiceUnavailable, "on the server: %v; its log has the cause", gcp.ErrNoCredentials)
	case errors.Is(err, context.DeadlineExceeded):
		return problem(http.StatusServiceUnavailable, "the server could not answer in time")
	case store.IsUnavailable(err):
		return problem(http.StatusServiceUnavailable, "the database is unavailable")
	}
	return problem(http.StatusInternalServerError, "the server failed; its log has the cause, under the request id")
}
