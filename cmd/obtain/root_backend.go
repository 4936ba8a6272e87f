package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"example.com/obtain/evidence"
	"example.com/obtain/internal/access"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/input"
	"example.com/obtain/plan"
	"example.com/obtain/watch"
)

// backend is the use cases that also work through --server. It is an *app.App,
// or else served.
type backend interface {
	MakePlan(context.Context, access.Caller, app.Submission) (app.Made[*plan.Plan], error)
	Recheck(context.Context, access.Caller, app.Followup) (app.Made[watch.Recheck], error)
	ReportStockout(ctx context.Context, caller access.Caller, f app.Followup, zone string) (app.Made[watch.Recheck], error)
	Plan(ctx context.Context, caller access.Caller, id string) (*plan.Plan, error)
	Plans(context.Context, access.Caller, app.PlanFilter) (app.Page[plan.Summary], error)
	Bundle(ctx context.Context, caller access.Caller, planID string) ([]byte, error)
	Record(ctx context.Context, caller access.Caller, id string) (app.LoggedRecord, error)
	Records(context.Context, access.Caller, app.RecordFilter) (app.Page[evidence.Record], error)
	CreateWatch(context.Context, access.Caller, app.WatchSubmission) (app.Made[*watch.Watch], error)
	Watch(ctx context.Context, caller access.Caller, id string) (*watch.Watch, error)
	Watches(context.Context, access.Caller, app.WatchFilter) (app.Page[watch.Summary], error)
	CancelWatch(ctx context.Context, caller access.Caller, id string) (*watch.Watch, error)
}

type runner = func(cmd *cobra.Command, args []string) error

// withBackend turns work that needs a backend into a command's RunE. A command's
// --config, if it has one, supplies the server's destinations.
func (a *cli) withBackend(work func(*cobra.Command, backend, []string) error) runner {
	return func(cmd *cobra.Command, args []string) error {
		if a.server != "" {
			client, err := a.client(cmd)
			if err != nil {
				return err
			}
			if file, _ := cmd.Flags().GetString("config"); file != "" {
				return input.Bad("--config", "a server has its own; give this or --server, not both")
			}
			return work(cmd, served{client}, args)
		}
		config, err := readServerConfig(cmd)
		if err != nil {
			return err
		}
		local, err := a.openApp(cmd.Context(), func(o *app.Options) { o.Watches = config.Watches })
		if err != nil {
			return err
		}
		defer local.Close()
		return work(cmd, local, args)
	}
}

// listedBy names the group of commands that lists each kind of stored object.
var listedBy = map[string]string{"plan": "plans", "record": "evidence", "watch": "watches"}

// withStored is withBackend for a command whose first argument is the id of a
// plan, a record or a watch. An id that is not stored is bad input.
func (a *cli) withStored(what string, work func(*cobra.Command, backend, []string) error) runner {
	return a.withBackend(func(cmd *cobra.Command, b backend, args []string) error {
		err := work(cmd, b, args)
		if errors.Is(err, app.ErrNotFound) {
			return input.Bad("", "no %s has the id %q; 'obtain %s list' shows what is stored, and a demo's are seen only with --demo",
				what, input.Clip(args[0]), listedBy[what])
		}
		return err
	})
}
