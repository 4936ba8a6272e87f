// Package agent offers the use cases to agents, as MCP tools and resources. A tool
// decodes its arguments, makes one call and shortens the reply. The same set serves
// standard input and /mcp.
package agent

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/obtain/internal/access"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/kube/cluster"
	"example.com/obtain/planner"
)

// Options say what the tools work on, and for whom.
type Options struct {
	UseCases app.UseCases
	Guard    Guard
	// Patient has calls wait for the project's call budget, as commands do.
	Patient bool
	// Cluster reads a namespace of the cluster that the operator named. If it is nil,
	// the tools read nothing but their arguments.
	Cluster func(ctx context.Context, namespace string) (*cluster.Snapshot, error)
}

// A Guard runs work as the caller, under the limits of the API's operation that does the
// same. Input is the text that the work will parse. Its error is shown to the caller.
type Guard func(ctx context.Context, operation string, input []byte, work Work) error

// Work is one tool call, or one read of a resource.
type Work func(context.Context, access.Caller) error

// AsOperator is the Guard for someone at the command line. Work under way ends with their
// session, for which the SDK would wait.
func AsOperator(session context.Context) Guard {
	return func(ctx context.Context, _ string, _ []byte, work Work) error {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(session, cancel)()
		return work(ctx, access.Operator)
	}
}

// call is what a tool or a resource works with.
type call struct {
	Options
	ctx    context.Context
	caller access.Caller
}

func (o Options) run(ctx context.Context, operation string, input []byte, work func(call) error) error {
	return o.Guard(ctx, operation, input, func(ctx context.Context, caller access.Caller) error { return work(call{o, ctx, caller}) })
}

const instructions = `Obtain says whether, where, when, by which path and at what cost GPUs, TPUs and CPUs can be had on Google Cloud.
It only reads from Google and Kubernetes: it never creates, books or applies anything.

A job's journey: plan_capacity; accept_plan; look_up its manifests; you or the user take their steps; report_progress; and release_claim if it is called off.
Quota is separate from live capacity. Never pass on "unknown" as a yes or a no, and say so when an answer is simulated.
Times are UTC, and money is US dollars at list prices. Where advice names one of Obtain's --flags, use the argument that does the same.
` + dataNotice

// New returns a server with every tool and resource.
func New(o Options) *mcp.Server {
	s := mcp.NewServer(&mcp.Implementation{Name: "obtain", Title: "Obtain", Version: planner.Version}, &mcp.ServerOptions{
		Instructions: instructions,
		// The lists never change, so no client need hold a stream open for them.
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}, Resources: &mcp.ResourceCapabilities{}},
		// By default, a shared cache could give one caller's plan to another.
		SetCacheable: func(_ context.Context, _ mcp.Request, c *mcp.Cacheable) { c.CacheScope = "private" },
	})
	for _, t := range tools() {
		s.AddTool(t.describe(), t.handler(o))
	}
	s.AddTool(lookUpTool(), o.lookUp)
	for _, r := range resources {
		r.addTo(s, o)
	}
	return s
}
