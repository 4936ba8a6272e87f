package server

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"runtime/debug"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/samber/lo"
	"github.com/tidwall/gjson"

	"example.com/obtain/internal/apispec"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/input"
	"example.com/obtain/server/agent"
)

const maxEnvelopeBytes = 32 << 10

// mcpOperation signs a message in and counts it. Each tool then has its own operation's access.
var mcpOperation = apispec.Operation{ID: "mcp", Access: signedIn}

// serveMCP keeps no sessions, so any replica can answer, and every message is signed in anew.
func serveMCP(a *app.App) handler {
	tools := sync.OnceValue(func() *mcp.Server { return agent.New(agent.Options{UseCases: a, Guard: guardTool}) })
	protocol := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return tools() }, &mcp.StreamableHTTPOptions{
		Stateless: true, JSONResponse: true,
		// The gate has checked the host and the origin. The SDK would also refuse a proxy on this machine.
		DisableLocalhostProtection: true,
	})
	return func(c *call) error {
		message, err := c.receive(requestLimit)
		if err != nil {
			return err
		}
		if bytes.HasPrefix(bytes.TrimSpace(message), []byte("[")) {
			return input.Bad("", "send one message in each request: a batch would pass the rate limit")
		}
		// A tool makes room for its arguments. The SDK decodes the rest with none.
		if len(message)-len(gjson.GetBytes(message, "params.arguments").Raw) > maxEnvelopeBytes {
			return problem(http.StatusRequestEntityTooLarge, "apart from a tool's arguments, a message is limited to %d KiB", maxEnvelopeBytes>>10)
		}
		c.r.Body = io.NopCloser(bytes.NewReader(message))
		protocol.ServeHTTP(c.w, c.r)
		return nil
	}
}

// guardTool implements agent.Guard. The work runs apart from the request's goroutine, so it
// has a call of its own, and its own recovery.
func guardTool(ctx context.Context, operationID string, text []byte, work agent.Work) (err error) {
	outer := ctx.Value(callKey{}).(*call)
	operation := lo.Must(apispec.Read().Operation(operationID))
	c := &call{Server: outer.Server, ctx: outer.ctx, id: outer.id, caller: outer.caller, r: outer.r.Clone(outer.ctx)}
	c.r.Method, c.r.URL.Path = operation.Method, operation.Path
	defer c.release()
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
		err = c.toolEnded(operationID, err)
	}()
	if err := c.authorize(operation); err != nil {
		return err
	}
	// Like a page's form, a tool's arguments may hold a file of objects to review and correct.
	if err := c.makeRoom(text, formLimit); err != nil {
		return err
	}
	return work(c.ctx, c.caller)
}

// toolEnded logs a tool's work, whose request is a 200 however it ends. It returns the error as the caller may see it.
func (c *call) toolEnded(operationID string, err error) error {
	log := c.log.With("requestId", c.id, "operation", operationID, "caller", c.caller.Name)
	if err == nil {
		log.InfoContext(c.ctx, "tool", "status", http.StatusOK)
		return nil
	}
	p := problemFor(err)
	if p.Status >= http.StatusInternalServerError && !errors.Is(c.ctx.Err(), context.Canceled) {
		log.ErrorContext(c.ctx, "tool", "status", p.Status, "error", err.Error())
		p.Detail += " (request " + c.id + ")"
	} else {
		log.InfoContext(c.ctx, "tool", "status", p.Status)
	}
	kind, _ := lo.FindKey(statusOf, p.Status)
	return &app.Error{Kind: kind, Message: p.Detail, Faults: p.Errors}
}
