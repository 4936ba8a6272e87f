package server

import (
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"time"

	"github.com/go-chi/chi/v5/middleware"
	"golang.org/x/sync/semaphore"

	"example.com/obtain/internal/access"
	"example.com/obtain/internal/app"
	"example.com/obtain/openapi"
)

// call is one request on its way through the server.
type call struct {
	w middleware.WrapResponseWriter
	r *http.Request
	// ctx is r's, with its turn to ask Google once it has one.
	ctx     context.Context
	id      string
	started time.Time
	room    room
	// held has a function for each share of the server's limits that the request
	// has taken. They give the shares back when it ends.
	held []func()

	operation openapi.Operation
	caller    access.Caller
	// cause is a failure that is for the log, not for the caller.
	cause error
}

type callKey struct{}

func callOf(r *http.Request) *call {
	c, _ := r.Context().Value(callKey{}).(*call)
	return c
}

// hold waits for a share of a limit.
func (c *call) hold(ctx context.Context, limit *semaphore.Weighted, size int64) error {
	err := limit.Acquire(ctx, size)
	if err == nil {
		c.held = append(c.held, func() { limit.Release(size) })
	}
	return err
}

func (c *call) release() {
	for _, giveBack := range c.held {
		giveBack()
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

// created answers with a new object and its address, or else with the error.
func created[T any](c *call, collection string, made app.Made[T], err error) {
	c.markReplay(made.Replayed)
	if err == nil {
		c.w.Header().Set("Location", collection+made.ID)
	}
	status := http.StatusCreated
	if made.Existed {
		status = http.StatusOK
	}
	c.replyWith(status, made.Object, err)
}

func (c *call) markReplay(replayed bool) {
	if replayed {
		c.w.Header().Set("Idempotent-Replayed", "true")
	}
}

// send answers with bytes, or else with the error.
func (c *call) send(status int, contentType string, data []byte, err error) {
	if err != nil {
		c.fail(err)
		return
	}
	c.write(status, contentType, data)
}

func (c *call) write(status int, contentType string, data []byte) {
	c.w.Header().Set("Content-Type", contentType)
	c.w.Header().Set("Content-Length", strconv.Itoa(len(data)))
	c.w.WriteHeader(status)
	_, _ = c.w.Write(data) // It fails only when there is nobody left to tell.
}
