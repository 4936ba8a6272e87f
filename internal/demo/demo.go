// Package demo fills a store with a few plans and two weeks of observations, so
// that the pages of a demo have something to show. All of it is made by the
// real planner, against the simulated cloud.
package demo

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"example.com/obtain/internal/access"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/gcp"
	"example.com/obtain/internal/simulator"
	"example.com/obtain/internal/store"
	"example.com/obtain/planner"
)

// A step is one plan or probe, made some time ago in a cloud that differed a little.
type step struct {
	// key gives the step its id, so that no start makes it a second time.
	key string
	ago time.Duration
	// probe is empty for a plan.
	probe  planner.ProbeKind
	order  app.Submission
	offers []simulator.Offer
	faults []simulator.Fault
}

var author = access.Unrestricted("demo")

func idOf(key string) string {
	return uuid.NewSHA1(uuid.NameSpaceURL, []byte("obtain:demo:"+key)).String()
}

// Seed makes whatever part of the demo a store lacks, in one project. Its
// history leads up to now.
func Seed(ctx context.Context, options store.Options, project string, now time.Time) (err error) {
	var ago atomic.Int64
	base := simulator.Demo()
	base.Now = func() time.Time { return now.Add(-time.Duration(ago.Load())) }
	cloud, err := simulator.Start(base, "")
	if err != nil {
		return err
	}
	defer cloud.Close()
	cloud.StopLogging()
	svc, err := app.Open(ctx, app.Options{
		Store: options, Google: gcp.Config{Endpoint: cloud.URL}, DefaultProject: project, Now: base.Now,
		// A slow machine must tell the same stories, so no plan gives up waiting for prices.
		TimeLimit: app.PatientTimeLimit, AfterFunc: func(time.Duration, func()) *time.Timer { return time.NewTimer(0) },
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, svc.Close()) }()

	for _, s := range slices.Concat(history(), stories(now)) {
		s.order.ID = idOf(s.key)
		switch err := s.find(ctx, svc); {
		case err == nil:
			continue
		case !errors.Is(err, store.ErrNotFound):
			return err
		}
		ago.Store(int64(s.ago))
		then := *base
		then.Offers, then.Faults = slices.Concat(base.Offers, s.offers), s.faults
		if err := cloud.Set(&then); err != nil {
			return err
		}
		// Another server on the same database may get there first.
		if err := s.make(ctx, svc); err != nil && !errors.Is(err, store.ErrExists) {
			return fmt.Errorf("making the demo's %s: %w", s.key, err)
		}
	}
	return nil
}

func (s step) find(ctx context.Context, svc *app.App) (err error) {
	if s.probe == "" {
		_, err = svc.Plan(ctx, author, s.order.ID)
	} else {
		_, err = svc.Record(ctx, author, s.order.ID)
	}
	return err
}

func (s step) make(ctx context.Context, svc *app.App) (err error) {
	if s.probe == "" {
		_, err = svc.MakePlan(ctx, author, s.order)
	} else {
		_, err = svc.Probe(ctx, author, s.probe, s.order)
	}
	return err
}
