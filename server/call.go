package server

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/go-chi/chi/v5/middleware"
	"golang.org/x/sync/semaphore"

	"example.com/obtain/internal/access"
	"example.com/obtain/openapi"
)

// call is one request on its way through the server.
type call struct {
	w       middleware.WrapResponseWriter
	r       *http.Request
	id      string
	started time.Time
	room    room
	// held is what the request has taken of the server's limits, until it ends.
	held []share

	operation openapi.Operation
	caller    access.Caller
	// scoped is set once the projects involved have been checked, or there are none.
	scoped bool
	// cause is a failure that is for the log, not for the caller.
	cause error
}

type callKey struct{}

func callOf(r *http.Request) *call {
	c, _ := r.Context().Value(callKey{}).(*call)
	return c
}

type share struct {
	of   *semaphore.Weighted
	size int64
}

// hold waits for a share of a limit.
func (c *call) hold(ctx context.Context, limit *semaphore.Weighted, size int64) error {
	err := limit.Acquire(ctx, size)
	if err == nil {
		c.held = append(c.held, share{limit, size})
	}
	return err
}

func (c *call) release() {
	for _, s := range c.held {
		s.of.Release(s.size)
	}
}

// reply answers 200 with a value as JSON, or else with the error.
func (c *call) reply(value any, err error) {
	c.replyWith(http.StatusOK, value, err)
}

func (c *call) replyWith(status int, value any, err error) {
	var data []byte
	if err == nil {
		data, err = json.Marshal(value)
	}
	c.send(status, "application/json", append(data, '\n'), err)
}

// send answers with bytes, or else with the error.
func (c *call) send(status int, contentType string, data []byte, err error) {
	if err == nil {
		err = c.checkScoped()
	}
	if err != nil {
		c.fail(err)
		return
	}
	c.write(status, contentType, data)
}

func (c *call) checkScoped() error {
	if !c.scoped {
		return fmt.Errorf("%s did not check the caller's projects", c.operation.ID)
	}
	return nil
}

func (c *call) write(status int, contentType string, data []byte) {
	c.w.Header().Set("Content-Type", contentType)
	c.w.Header().Set("Content-Length", strconv.Itoa(len(data)))
	c.w.WriteHeader(status)
	_, _ = c.w.Write(data) // It fails only when there is nobody left to tell.
}
