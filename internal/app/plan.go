package app

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/gcp"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
	"example.com/obtain/planner"
	"example.com/obtain/planner/snapshot"
)

// Order is a request with all that its caller adds.
type Order struct {
	Request plan.Request
	// Faults were found in reading the request. They are reported together with
	// the others, so that one message names them all.
	Faults input.Faults
	Caller string
	// Received is when the request arrived, if it had to wait its turn. A reply
	// that came since then is fresh enough to share.
	Received time.Time
	// ID is that of the plan or the record to make; empty means a new one.
	ID             string
	PreviousPlanID string
	ExcludedZones  []string
	Usage          *plan.Usage
	// Patient waits for the call budget, up to PatientTimeLimit.
	Patient  bool
	Progress func(done, total int)
	// Also runs in the transaction that stores the result. A probe has no plan.
	Also func(context.Context, *sql.Tx, *plan.Plan) error
}

// Projects lists every project that a request would read, its own first.
func (s *Service) Projects(request plan.Request) []string {
	return request.Projects(plan.Defaults{Project: s.options.DefaultProject})
}

// Check returns the faults of an order that need no call to Google.
func (s *Service) Check(order Order) error { return order.faults(planner.Check(s.input(order))) }

func (o Order) faults(later input.Faults) error {
	faults := slices.Clone(o.Faults)
	if !faults.Unreadable() {
		faults.Merge(later)
	}
	return faults.Err()
}

// Plan answers a request and stores the plan, sealed with its evidence. Bad
// input is an input.Faults. With any error, nothing is stored.
func (s *Service) Plan(ctx context.Context, order Order) (*plan.Plan, error) {
	in := s.input(order)
	if len(order.Faults) > 0 {
		return nil, s.Check(order)
	}
	// The planner gets the input as it is sealed, and so as a replay will.
	sealed, err := json.Marshal(in)
	if err != nil {
		return nil, fmt.Errorf("encoding the request: %w", err)
	}
	in = planner.Input{}
	if err := json.Unmarshal(sealed, &in); err != nil {
		return nil, fmt.Errorf("encoding the request: %w", err)
	}
	var result *planner.Result
	err = s.consult(ctx, order, in, planner.Check(in), func(ctx context.Context, sources planner.Sources) (err error) {
		result, err = planner.Plan(ctx, sources, in)
		return err
	})
	if err != nil {
		return nil, err
	}
	if err := s.Store.SavePlan(ctx, result.Plan, sealed, result.Records, order.also(result.Plan)); err != nil {
		return nil, err
	}
	if s.options.OnPlan != nil {
		s.options.OnPlan(result.Plan)
	}
	return result.Plan, nil
}

// Probe runs one probe and stores its record, with those that it rests on.
func (s *Service) Probe(ctx context.Context, kind planner.ProbeKind, order Order) (evidence.Record, error) {
	in := s.input(order)
	var records []evidence.Record
	err := s.consult(ctx, order, in, planner.CheckProbe(kind, in), func(ctx context.Context, sources planner.Sources) (err error) {
		records, err = planner.Probe(ctx, sources, kind, in)
		return err
	})
	if err != nil {
		return evidence.Record{}, err
	}
	return records[0], s.Store.SaveRecordsWith(ctx, order.also(nil), records...)
}

// Weigh gives live verdicts on some shapes, and stores the evidence for them.
func (s *Service) Weigh(ctx context.Context, project string, locations []string, shapes []catalog.Shape) ([]plan.Weighed, error) {
	order := Order{Request: plan.Request{Project: project, Locations: locations}}
	in := s.input(order)
	var weighed []plan.Weighed
	var records []evidence.Record
	err := s.consult(ctx, order, in, nil, func(ctx context.Context, sources planner.Sources) (err error) {
		weighed, records, err = planner.Weigh(ctx, sources, in, shapes)
		return err
	})
	if err != nil || len(records) == 0 {
		return nil, err
	}
	return weighed, s.Store.SaveRecords(ctx, records...)
}

// Record stamps and stores a record that no call to Google is behind.
func (s *Service) Record(ctx context.Context, record evidence.Record) (evidence.Record, error) {
	record.Stamp(NewID(), s.origin, s.Now())
	return record, s.Store.SaveRecords(ctx, record)
}

func (s *Service) input(order Order) planner.Input {
	defaults := s.options.Defaults[s.Projects(order.Request)[0]]
	if defaults.Project = ""; order.Request.Project == "" {
		defaults.Project = s.options.DefaultProject
	}
	in := planner.Input{
		ID: order.ID, Now: s.Now(), Origin: s.origin, Caller: order.Caller, Request: order.Request, Defaults: defaults,
		PreviousPlanID: order.PreviousPlanID, ExcludedZones: order.ExcludedZones, Usage: order.Usage,
	}
	if in.ID == "" {
		in.ID = NewID()
	}
	return in
}

func (o Order) also(p *plan.Plan) func(context.Context, *sql.Tx) error {
	if o.Also == nil {
		return nil
	}
	return func(ctx context.Context, tx *sql.Tx) error { return o.Also(ctx, tx, p) }
}

// consult runs ask against Google within the time limit, unless the order has
// faults. Bad input is reported before missing credentials.
func (s *Service) consult(ctx context.Context, order Order, in planner.Input, faults input.Faults, ask func(context.Context, planner.Sources) error) error {
	if err := order.faults(faults); err != nil {
		return err
	}
	cloud, err := s.connect(ctx)
	if err != nil {
		return err
	}
	limit := cmp.Or(s.options.TimeLimit, DefaultTimeLimit)
	if order.Patient {
		limit = max(limit, PatientTimeLimit)
	}
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	warm()

	maxAge, _ := times.ParseDuration(in.Request.MaxEvidenceAge)
	session := cloud.Session(gcp.SessionOptions{Now: in.Now, Began: order.Received, MaxAge: maxAge, Progress: order.Progress, Recall: func(project string) []evidence.Exchange {
		return s.recall(limited, project, in.Now.Add(-maxAge))
	}})
	err = ask(limited, planner.Sources{Google: session, Prices: func(ctx context.Context, m catalog.Machine, regions []string) snapshot.Prices {
		return s.selectPrices(ctx, cloud, m, regions)
	}})
	return cmp.Or(ctx.Err(), err)
}

// warm does a process's one-time work beside its first calls, not after them.
var warm = sync.OnceFunc(func() {
	go func() {
		gcp.Prepare()
		evidence.Prepare()
	}()
})

func (s *Service) recall(ctx context.Context, project string, since time.Time) []evidence.Exchange {
	exchanges, err := s.Store.RecentExchanges(ctx, project, s.origin, since)
	if err != nil {
		slog.WarnContext(ctx, "stored evidence could not be read, so Google is asked again", "error", err)
	}
	return exchanges
}
