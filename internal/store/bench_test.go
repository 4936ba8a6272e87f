package store_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"example.com/obtain/evidence"
	"example.com/obtain/internal/store"
	"example.com/obtain/internal/testing/testdb"
	"example.com/obtain/openapi"
	"example.com/obtain/plan"
)

func eachEngine(b *testing.B, bench func(*testing.B, store.Options)) {
	b.Run("sqlite", func(b *testing.B) { bench(b, store.Options{DataDir: b.TempDir()}) })
	b.Run("postgres", func(b *testing.B) { bench(b, store.Options{DataDir: b.TempDir(), Database: testdb.NewServer(b).URL}) })
}

func BenchmarkOpen(b *testing.B) {
	reopen := func(b *testing.B, o store.Options) {
		s, err := store.Open(b.Context(), o)
		check(b, err)
		check(b, s.Close())
	}
	b.Run("new/sqlite", func(b *testing.B) {
		for b.Loop() {
			reopen(b, store.Options{DataDir: b.TempDir()})
		}
	})
	b.Run("existing", func(b *testing.B) {
		eachEngine(b, func(b *testing.B, o store.Options) {
			reopen(b, o)
			for b.Loop() {
				reopen(b, o)
			}
		})
	})
}

// fill stores 10,000 records in 500 plans. An even region has only even machine
// types, so that some common values never meet.
func fill(b *testing.B, s *store.Store) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 500 {
		p, _ := samplePlan(fmt.Sprint("p", i))
		p.CreatedAt, p.Project = noon.Add(time.Duration(i)*time.Second), fmt.Sprint("project", random.IntN(25))
		p.Complete = new(i%50 > 0)
		machine := random.IntN(8)
		p.ZoneStatuses = map[string]plan.ZoneStatus{fmt.Sprint("region", machine, "-a"): plan.NoCapacity}
		var records []evidence.Record
		for j := range 20 {
			r := sampleRecord(fmt.Sprint(p.ID, "/", j), "a", "b", "c", "d")
			r.PlanID, r.Project, r.ObservedAt = p.ID, p.Project, p.CreatedAt
			r.Region, r.MachineType = fmt.Sprint("region", j/2*2+machine%2), fmt.Sprint("machine", machine)
			if j%2 == 0 {
				r.Type, r.Request, r.Analysis = evidence.Prices, json.RawMessage(`{"machineType":"a3","regions":[]}`), json.RawMessage(`{"rows":[]}`)
			}
			if random.IntN(100) == 0 {
				r.Status, r.Failure = evidence.Failed, &evidence.Failure{Cause: evidence.CauseTimedOut, Message: "late"}
			}
			records = append(records, r)
		}
		check(b, s.SavePlan(b.Context(), p, sampleInput, records, nil))
	}
}

// multiply adds 99 earlier copies of the rows that reads go through.
func multiply(b *testing.B, s *store.Store) {
	const copies = "WITH RECURSIVE copies (n) AS (SELECT CAST(1 AS BIGINT) UNION ALL SELECT n + 1 FROM copies WHERE n < 99) "
	execute(b, s, copies+`INSERT INTO evidence SELECT n || id, n || plan_id, series_id, observed_at - n * 500000000, record FROM copies CROSS JOIN evidence`)
	execute(b, s, copies+`INSERT INTO plans SELECT n || id, created_at - n * 500000000, scope, project, name, kind, verdict, machine_type,
		previous_plan_id, summary, seal, plan FROM copies CROSS JOIN plans`)
}

func BenchmarkRead(b *testing.B) {
	searches := map[string]openapi.ListEvidenceParams{
		"all":        {},
		"plan":       {PlanID: "p7"},
		"project":    {Project: "project3"},
		"type":       {Type: evidence.Prices},
		"failed":     {Status: evidence.Failed},
		"region":     {Region: "region2"},
		"machine":    {MachineType: "machine2"},
		"time":       {Since: &noon, Until: new(noon.Add(time.Minute))},
		"visible":    {},
		"three":      {Project: "project3", Type: evidence.Prices, MachineType: "machine2"},
		"hardware":   {MachineType: "h100", Region: "us"},
		"never-meet": {Region: "region2", MachineType: "machine1"},
	}
	visible := map[string][]string{"visible": {"project3", "project4"}}
	eachEngine(b, func(b *testing.B, o store.Options) {
		s := open(b, o)
		for i, grow := range []func(*testing.B, *store.Store){fill, multiply} {
			grow(b, s)
			if s.IsPostgres() {
				execute(b, s, "VACUUM ANALYZE") // As autovacuum would have by now.
			}
			run := func(name string, read func() (any, error)) {
				b.Run([]string{"10k/", "1M/"}[i]+name, func(b *testing.B) {
					for b.Loop() {
						_, err := read()
						check(b, err)
					}
				})
			}
			run("one-plan", func() (any, error) { return s.Plan(b.Context(), "p7") })
			run("plans", func() (any, error) { return s.Plans(b.Context(), openapi.ListPlansParams{}, nil) })
			run("visible-plans", func() (any, error) {
				return s.Plans(b.Context(), openapi.ListPlansParams{}, []string{"project3", "project4", "project5", "project6"})
			})
			run("plans-by-answer", func() (any, error) { return s.Plans(b.Context(), openapi.ListPlansParams{Answer: plan.AnswerNo}, nil) })
			run("plans-by-region", func() (any, error) { return s.Plans(b.Context(), openapi.ListPlansParams{Region: "region2"}, nil) })
			run("plans-by-rare-region", func() (any, error) { return s.Plans(b.Context(), openapi.ListPlansParams{Region: "asia"}, nil) })
			run("short-id", func() (any, error) { return s.FullIDs(b.Context(), store.ListedRecords, "0123abcd-e1", nil) })
			for _, name := range slices.Sorted(maps.Keys(searches)) {
				run("search-"+name, func() (any, error) { return s.Records(b.Context(), searches[name], visible[name]) })
			}
		}
	})
}
