package main

import (
	"context"

	"github.com/spf13/cobra"

	"example.com/obtain/evidence"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/store"
	"example.com/obtain/plan"
)

// backend is all that the plan, plans and evidence commands need of wherever
// plans are made and kept.
type backend interface {
	MakePlan(ctx context.Context, order app.Order) (*plan.Plan, error)
	Plan(ctx context.Context, id string) (*plan.Plan, error)
	Plans(ctx context.Context, filter store.PlanFilter) (store.Page[plan.Summary], error)
	Bundle(ctx context.Context, planID string) ([]byte, error)
	Record(ctx context.Context, id string) (store.LoggedRecord, error)
	Records(ctx context.Context, filter store.RecordFilter) (store.Page[evidence.Record], error)
}

// withBackend turns work that needs a backend into a command's RunE.
func (a *cli) withBackend(work func(*cobra.Command, backend, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		if a.server != "" {
			client, err := a.client(cmd)
			if err != nil {
				return err
			}
			return work(cmd, served{client}, args)
		}
		s, err := a.openService(cmd.Context())
		if err != nil {
			return err
		}
		defer s.Close()
		return work(cmd, local{s.Store, s}, args)
	}
}

// local makes plans in this process.
type local struct {
	*store.Store
	service *app.Service
}

func (l local) MakePlan(ctx context.Context, order app.Order) (*plan.Plan, error) {
	return l.service.Plan(ctx, order)
}
