package server

import (
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"time"

	"github.com/go-chi/chi/v5/middleware"

	"example.com/obtain/internal/access"
	"example.com/obtain/internal/apispec"
	"example.com/obtain/internal/app"
)

// call is one request on its way through the server.
type call struct {
	*Server
	w middleware.WrapResponseWriter
	r *http.Request
	// ctx is r's, with its turn to ask Google once it has one.
	ctx     context.Context
	id      string
	started time.Time
	// held has a function for each share of the server's limits that the request
	// has taken. They give the shares back when it ends.
	held []func()
	// memory is what it has set aside for its body.
	memory int64

	operation apispec.Operation
	// params are the checked values of its parameters, by name.
	params map[string]any
	caller access.Caller
	// cause is a failure that is for the log, not for the caller.
	cause error
}

type callKey struct{}

func callOf(r *http.Request) *call {
	c, _ := r.Context().Value(callKey{}).(*call)
	return c
}

func (c *call) release() {
	c.keepRoom(0)
	for _, giveBack := range c.held {
		giveBack()
	}
}

func (c *call) param(name string) string {
	text, _ := c.params[name].(string)
	return text
}

// reply answers 200 with a value as JSON, or else returns the error.
func (c *call) reply(value any, err error) error {
	if err != nil {
		return err
	}
	return c.writeJSON(http.StatusOK, "application/json", value)
}

// send does the same with bytes.
func (c *call) send(contentType string, data []byte, err error) error {
	if err == nil {
		c.write(http.StatusOK, contentType, data)
	}
	return err
}

// created does the same with a new object and its address.
func created[T any](c *call, collection string, made app.Made[T], err error) error {
	c.markReplay(made.Replayed)
	if err != nil {
		return err
	}
	c.w.Header().Set("Location", collection+made.ID)
	if made.Existed {
		return c.reply(made.Object, nil)
	}
	return c.writeJSON(http.StatusCreated, "application/json", made.Object)
}

func (c *call) markReplay(replayed bool) {
	if replayed {
		c.w.Header().Set("Idempotent-Replayed", "true")
	}
}

func (c *call) writeJSON(status int, contentType string, value any) error {
	data, err := json.Marshal(value)
	if err == nil {
		c.write(status, contentType, append(data, '\n'))
	}
	return err
}

func (c *call) write(status int, contentType string, data []byte) {
	c.w.Header().Set("Content-Type", contentType)
	c.w.Header().Set("Content-Length", strconv.Itoa(len(data)))
	c.w.WriteHeader(status)
	_, _ = c.w.Write(data) // It fails only when there is nobody left to tell.
}
