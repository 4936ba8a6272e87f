//nolint:bodyclose // remote.JSON closes the bodies.
package main

import (
	"context"
	"net/http"

	"github.com/spf13/cobra"

	"example.com/obtain/internal/app"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/jobs"
	"example.com/obtain/internal/remote"
	"example.com/obtain/internal/store"
	"example.com/obtain/internal/watcher"
	"example.com/obtain/openapi"
	"example.com/obtain/plan"
	"example.com/obtain/watch"
)

// watchBackend adds what the watches, recheck and stockout commands need.
type watchBackend interface {
	backend
	Recheck(ctx context.Context, p *plan.Plan) (*plan.Plan, error)
	Stockout(ctx context.Context, p *plan.Plan, zone string) (next *plan.Plan, made bool, err error)
	Create(ctx context.Context, p *plan.Plan, order watcher.Order) (*watch.Watch, error)
	Get(ctx context.Context, id string) (*watch.Watch, error)
	List(ctx context.Context, filter store.WatchFilter) (store.Page[watch.Summary], error)
	Cancel(ctx context.Context, id string) (*watch.Watch, error)
}

// withWatches is withBackend for a watchBackend. A command's --config, if it
// has one, supplies the server's destinations.
func (a *cli) withWatches(work func(*cobra.Command, watchBackend, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		var file string
		if cmd.Flags().Changed("config") {
			file = cmd.Flag("config").Value.String()
		}
		if a.server != "" {
			client, err := a.client(cmd)
			if err != nil {
				return err
			} else if file != "" {
				return input.Bad("--config", "a server has its own; give this or --server, not both")
			}
			return work(cmd, served{client}, args)
		}
		config, err := readServerConfig(cmd, file)
		if err != nil {
			return err
		}
		s, err := a.openService(cmd.Context())
		if err != nil {
			return err
		}
		defer s.Close()
		return work(cmd, localWatches{local{s.Store, s}, watcher.New(s, jobs.New(s.Store, jobs.Options{}), config.Watches)}, args)
	}
}

// localWatches re-checks in this process. Its watches are run by a server on
// the same database.
type localWatches struct {
	local
	*watcher.Watcher
}

func (l localWatches) Recheck(ctx context.Context, p *plan.Plan) (*plan.Plan, error) {
	return l.service.Recheck(ctx, p, app.Order{Patient: true})
}

func (l localWatches) Stockout(ctx context.Context, p *plan.Plan, zone string) (*plan.Plan, bool, error) {
	return l.service.Stockout(ctx, p, zone, app.Order{Patient: true})
}

func (s served) Recheck(ctx context.Context, p *plan.Plan) (*plan.Plan, error) {
	return remote.JSON[*plan.Plan](s.client.RecheckPlan(ctx, p.ID, nil))
}

func (s served) Stockout(ctx context.Context, p *plan.Plan, zone string) (*plan.Plan, bool, error) {
	response, err := s.client.ReportStockout(ctx, p.ID, nil, openapi.Stockout{Zone: zone})
	next, err := remote.JSON[*plan.Plan](response, err)
	return next, err == nil && response.StatusCode == http.StatusCreated, err
}

func (s served) Create(ctx context.Context, _ *plan.Plan, order watcher.Order) (*watch.Watch, error) {
	return remote.JSON[*watch.Watch](s.client.CreateWatch(ctx, nil, order.Request))
}

func (s served) Get(ctx context.Context, id string) (*watch.Watch, error) {
	return remote.JSON[*watch.Watch](s.client.GetWatch(ctx, id))
}

func (s served) List(ctx context.Context, f store.WatchFilter) (store.Page[watch.Summary], error) {
	return remote.JSON[store.Page[watch.Summary]](s.client.ListWatches(ctx, &openapi.ListWatchesParams{
		Project: f.Project, PlanID: f.PlanID, State: watch.State(f.State), PageSize: unlessZero(f.PageSize), PageToken: f.PageToken,
	}))
}

func (s served) Cancel(ctx context.Context, id string) (*watch.Watch, error) {
	return remote.JSON[*watch.Watch](s.client.CancelWatch(ctx, id))
}
