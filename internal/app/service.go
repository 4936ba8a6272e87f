// Package app holds the use cases that the CLI, the API, the pages and the
// watches share: plan, probe, verify, audit, and live lint and explain.
package app

import (
	"context"
	"sync"
	"time"

	"github.com/google/uuid"

	"example.com/obtain/evidence"
	"example.com/obtain/internal/gcp"
	"example.com/obtain/internal/store"
	"example.com/obtain/plan"
)

// Limits on the time that a plan's calls may take. What has not answered by
// then is unknown.
const (
	DefaultTimeLimit = 30 * time.Second
	// PatientTimeLimit is for a plan that waits for the call budget.
	PatientTimeLimit = 5 * time.Minute
)

// Options configure a Service. Only Store is needed.
type Options struct {
	Store     store.Options
	Google    gcp.Config
	TimeLimit time.Duration
	// Defaults fill requests, by project. DefaultProject is for those that name none.
	Defaults       map[string]plan.Defaults
	DefaultProject string
	Now            func() time.Time
	// OnPlan is told of each plan once it is stored.
	OnPlan func(*plan.Plan)
}

// Service is safe for concurrent use. Reads go straight to its Store.
type Service struct {
	Store   *store.Store
	options Options
	origin  evidence.Origin
	prices  priceTable

	mu    sync.Mutex
	cloud *gcp.Cloud
}

// Open opens the store. Credentials are not looked up until they are needed.
func Open(ctx context.Context, options Options) (*Service, error) {
	origin, err := options.Google.Origin()
	if err != nil {
		return nil, err
	}
	if options.Now == nil {
		options.Now = time.Now
	}
	db, err := store.Open(ctx, options.Store)
	if err != nil {
		return nil, err
	}
	return &Service{Store: db, options: options, origin: origin}, nil
}

// Close ends the calls in flight and closes the store.
func (s *Service) Close() error {
	s.prices.stop()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.cloud != nil {
		s.cloud.Close()
	}
	return s.Store.Close()
}

// Origin says whether the service's answers come from Google or a simulator.
func (s *Service) Origin() evidence.Origin { return s.origin }

// Now is the service's clock, in the whole seconds that plans use.
func (s *Service) Now() time.Time { return s.options.Now().UTC().Truncate(time.Second) }

// Connect looks up credentials now. Without any, the error is gcp.ErrNoCredentials.
func (s *Service) Connect(ctx context.Context) error {
	_, err := s.connect(ctx)
	return err
}

func (s *Service) connect(ctx context.Context) (cloud *gcp.Cloud, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.cloud == nil {
		s.cloud, err = gcp.Connect(ctx, s.options.Google, s.options.Now)
	}
	return s.cloud, err
}

// NewID returns an id for a plan or a record. Ids sort by time.
func NewID() string { return uuid.Must(uuid.NewV7()).String() }
