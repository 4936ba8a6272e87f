package decide_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/times"
	"example.com/obtain/internal/yamldoc"
	"example.com/obtain/plan"
	"example.com/obtain/planner/decide"
	"example.com/obtain/planner/snapshot"
)

const (
	day = times.Day

	a100Design = "shape: {accelerator: a100, accelerators: 32}"
	h100Design = "shape: {accelerator: h100, accelerators: 32}"
	h100Days   = h100Design + ", duration: 12h, within: 48h"
	h100Week   = h100Design + ", duration: 12h, within: 7d"

	a100Quota = "NVIDIA_A100_GPUS"
	h100Quota = "GPUS_PER_GPU_FAMILY:NVIDIA_H100"

	centralA, centralB, eastA = "us-central1-a", "us-central1-b", "us-east4-a"
)

var now = time.Date(2027, 3, 1, 9, 0, 0, 0, time.UTC)

// cloud is what Google would say, as plain values.
type cloud struct {
	// zones list every machine type.
	zones zones
	// quota is by pool, or by "region/pool". Standard quota is otherwise ample,
	// and preemptible quota is 0.
	quota        quotas
	reservations []snapshot.Reservation
	// denied are the kinds of probe that fail.
	denied []evidence.Type
	// excluded are the zones reported stocked out.
	excluded []string
}

type (
	zones  map[string]zone
	quotas map[string]snapshot.QuotaRow
)

// zone has a Spot score, a Flex-Start wait, and the start of its window, if any.
type zone struct {
	spot         float64
	wait, window time.Duration
}

var (
	plenty = zone{spot: 0.9, wait: time.Hour}
	scarce = zone{spot: 0.1, wait: plan.EndlessWait}
)

func (z zone) withWindow(start time.Duration) zone {
	z.window = start
	return z
}

// reserved is a reservation of the project's own.
func reserved(name, zone, machineType string, free int, change ...func(*snapshot.Reservation)) snapshot.Reservation {
	r := snapshot.Reservation{Held: plan.Held{Name: name, Project: "acme", Zone: zone, Hardware: machineType, Unit: "nodes", Total: free, Free: free}}
	for _, c := range change {
		c(&r)
	}
	return r
}

// decision is a plan, with how many rounds of calls it took after the first.
type decision struct {
	decide.Decision
	snap   *snapshot.Snapshot
	rounds int
}

// decide plans some fields of a request in YAML's flow style. Deciding must
// leave the snapshot as it was, and give the same result each time.
func (c cloud) decide(t *testing.T, fields string) decision {
	t.Helper()
	in := decide.Input{ID: "p", Now: now, ExcludedZones: c.excluded}
	if faults := yamldoc.Decode([]byte("{project: acme, "+fields+"}"), &in.Request); len(faults) > 0 {
		t.Fatal(faults)
	}
	spec, faults := plan.Resolve(in.Request, in.Defaults, now, plan.Known{Zones: catalog.Zones()})
	if len(faults) > 0 {
		t.Fatal(faults)
	}
	g := gatherer{cloud: c, snap: &snapshot.Snapshot{Surveys: map[string]*snapshot.Survey{}}}
	g.snap.Zones = fact(g, evidence.Locations, "", snapshot.Locations{Zones: slices.Sorted(maps.Keys(c.zones))})
	g.list(snapshot.ListQuery{MachineTypes: decide.MachineTypes(spec)})
	for rounds := range 5 {
		before := text(g.snap)
		d, needs := decide.Plan(in, spec, g.snap)
		if needs.None() {
			again, _ := decide.Plan(in, spec, g.snap)
			equal(t, "deciding again", text(again), text(d))
			equal(t, "the snapshot afterwards", text(g.snap), before)
			return decision{d, g.snap, rounds}
		}
		if needs.Listing != nil {
			g.list(*needs.Listing)
		}
		for _, q := range needs.Surveys {
			g.survey(q)
		}
	}
	t.Fatal("deciding never stops asking")
	return decision{}
}

// text writes a whole value, through its pointers.
func text(value any) string {
	if snap, ok := value.(*snapshot.Snapshot); ok {
		// JSON has no form for the surveys' maps by pool.
		parts := []any{snap.Zones, snap.Listings, snap.Caps, snap.Holdings}
		for _, key := range slices.Sorted(maps.Keys(snap.Surveys)) {
			survey := snap.Surveys[key]
			parts = append(parts, survey.Sources, survey.Regions, survey.Usage, survey.Prices)
		}
		value = parts
	}
	data, err := json.MarshalIndent(value, "", " ")
	if err != nil {
		panic(err)
	}
	return string(data)
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := gocmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func each[C any](t *testing.T, cases map[string]C, run func(*testing.T, C)) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) { run(t, c) })
	}
}

// verdict is a path's verdict with its deciding code.
func (d decision) verdict(path catalog.Path) string {
	j, _ := d.Plan.Judgement(path)
	return fmt.Sprint(j.Verdict, " ", j.Deciding().Code)
}

type gatherer struct {
	cloud
	snap *snapshot.Snapshot
}

func fact[T any](g gatherer, kind evidence.Type, region string, found T) *snapshot.Fact[T] {
	g.snap.Records++
	f := &snapshot.Fact[T]{Source: snapshot.Source{ID: snapshot.RecordID("p", g.snap.Records), Type: kind, Project: "acme", Region: region}}
	if f.Failure = g.failure(kind); f.Failure == nil || kind == evidence.Capacity || kind == evidence.Calendar {
		f.Found = found
	}
	return f
}

func (c cloud) failure(kind evidence.Type) *evidence.Failure {
	if !slices.Contains(c.denied, kind) {
		return nil
	}
	return &evidence.Failure{Cause: evidence.CausePermission, Message: "It was denied.", Remedy: "Grant " + string(kind) + "."}
}

func (g gatherer) list(q snapshot.ListQuery) {
	offers := map[string][]string{}
	for _, name := range q.MachineTypes {
		offers[name] = slices.Sorted(maps.Keys(g.zones))
	}
	g.snap.Listings = append(g.snap.Listings, snapshot.Listing{Key: q.Key, Fact: fact(g, evidence.Locations, "", snapshot.Locations{Offers: offers})})
}

func (c cloud) row(region, pool string) snapshot.QuotaRow {
	for _, key := range []string{region + "/" + pool, pool} {
		if row, ok := c.quota[key]; ok {
			return row
		}
	}
	if strings.HasPrefix(pool, "PREEMPTIBLE") {
		return snapshot.QuotaRow{}
	}
	return snapshot.QuotaRow{Limit: 100_000}
}

func (g gatherer) survey(q snapshot.SurveyQuery) {
	if g.snap.Caps == nil {
		g.snap.Caps = fact(g, evidence.QuotaLimits, "", snapshot.Caps{Rows: map[string]snapshot.QuotaRow{"GPUS_ALL_REGIONS": g.row("", "GPUS_ALL_REGIONS")}})
		g.snap.Holdings = append(g.snap.Holdings, fact(g, evidence.Reservations, "", g.reservations))
	}
	s := &snapshot.Survey{
		Limits: map[catalog.Pool]*snapshot.Fact[snapshot.Limits]{}, Usage: map[string]*snapshot.Fact[snapshot.Usage]{}, Regions: map[string]snapshot.Region{},
	}
	for _, pool := range q.Pools {
		limits, usage := snapshot.Limits{ByRegion: map[string]int64{}}, snapshot.Usage{}
		for _, r := range q.Regions {
			row := g.row(r.Name, pool.Name())
			limits.ByRegion[r.Name] = row.Limit
			usage.Series = append(usage.Series, snapshot.Series{Region: r.Name, Key: cmp.Or(pool.Family, catalog.QuotaService+"/"+pool.QuotaMetric()), Usage: row.Usage})
		}
		s.Limits[pool], s.Usage[pool.UsageMetric()] = fact(g, evidence.QuotaLimits, "", limits), fact(g, evidence.QuotaUsage, "", usage)
		s.Sources = append(s.Sources, &s.Limits[pool].Source, &s.Usage[pool.UsageMetric()].Source)
	}
	for _, r := range q.Regions {
		rows := map[string]snapshot.QuotaRow{}
		for _, metric := range []string{a100Quota, "PREEMPTIBLE_" + a100Quota, "CPUS", "N2_CPUS", "PREEMPTIBLE_CPUS", "TPU_LITE_PODSLICE_V5"} {
			rows[metric] = g.row(r.Name, metric)
		}
		answers := snapshot.Region{Quotas: fact(g, evidence.Quota, r.Name, rows)}
		s.Sources = append(s.Sources, &answers.Quotas.Source)
		if r.Capacity != nil {
			answers.Capacity = fact(g, evidence.Capacity, r.Name, g.signals(*r.Capacity))
			s.Sources = append(s.Sources, &answers.Capacity.Source)
		}
		if r.Calendar != nil {
			answers.Calendar = fact(g, evidence.Calendar, r.Name, g.windows(*r.Calendar))
			s.Sources = append(s.Sources, &answers.Calendar.Source)
		}
		s.Regions[r.Name] = answers
	}
	g.snap.Surveys[q.Key] = s
}

func (c cloud) signals(q snapshot.CapacityQuery) (signals snapshot.Signals) {
	model := func(asked bool, signal func(zone) plan.Zone) *snapshot.Model {
		if !asked {
			return nil
		}
		m := &snapshot.Model{Failure: c.failure(evidence.Capacity)}
		for _, name := range q.Zones {
			z := plan.Zone{Status: plan.StatusUnknown}
			if m.Failure == nil {
				z = signal(c.zones[name])
			}
			z.Zone = name
			m.Zones = append(m.Zones, z)
		}
		return m
	}
	signals.Models.Spot = model(q.Spot, func(z zone) plan.Zone { return plan.Zone{Status: plan.Scored, Obtainability: &z.spot} })
	signals.Models.FlexStart = model(q.FlexStart, func(z zone) plan.Zone { return plan.Zone{Status: plan.Scored, EstimatedWait: z.wait.String()} })
	return signals
}

func (c cloud) windows(q snapshot.CalendarQuery) snapshot.CalendarOffers {
	offers := snapshot.CalendarOffers{Zones: map[string]snapshot.Offer{}}
	if q.Earliest.After(q.Latest) {
		return offers
	}
	for _, name := range q.Zones {
		offer := snapshot.Offer{Failure: c.failure(evidence.Calendar)}
		start := plan.Later(now.Add(c.zones[name].window), q.Earliest)
		if c.zones[name].window > 0 && !start.After(q.Latest) {
			offer.Location, offer.StartTime, offer.EndTime = "zones/"+name, start, start.Add(time.Duration(q.Days)*day)
		} else {
			offer.OtherLocations = map[string]snapshot.OtherLocation{"zones/" + name: {Status: plan.NoCapacity}}
		}
		offers.Zones[name] = offer
	}
	return offers
}
