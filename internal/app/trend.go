package app

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	"k8s.io/utils/ptr"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/access"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/times"
	"example.com/obtain/internal/trend"
	"example.com/obtain/plan"
	"example.com/obtain/planner/snapshot"
)

const (
	// defaultTrendSpan is how far back a trend looks unless told.
	defaultTrendSpan = 30 * times.Day
	// trendPages is how many pages of each type of record a trend reads. After wholePages,
	// the rest are spread over the time that is left.
	trendPages = 100
	wholePages = 20
	// MaxTrendRecords is how many records of each type that makes.
	MaxTrendRecords = trendPages * MaxPageSize
)

// Trend reads the stored evidence that the caller may, and asks Google nothing.
func (a *App) Trend(ctx context.Context, caller access.Caller, f TrendFilter) (*trend.Trend, error) {
	return a.trend(ctx, caller, f, MaxPageSize)
}

func (a *App) trend(ctx context.Context, caller access.Caller, f TrendFilter, pageSize int) (*trend.Trend, error) {
	if err := caller.NeedSomewhere(access.Read); err != nil {
		return nil, err
	}
	t := &trend.Trend{MachineType: lower(f.MachineType), Origin: a.origin, Series: []trend.Series{}}
	t.Until = cmp.Or(ptr.Deref(f.Until, time.Time{}), a.Now().Add(time.Second))
	t.Since = cmp.Or(ptr.Deref(f.Since, time.Time{}), t.Until.Add(-defaultTrendSpan))
	location := plan.Location(f.Region)
	if err := checkTrend(t.MachineType, location); err != nil {
		return nil, err
	}
	oldest, err := a.store.OldestRecord(ctx)
	if err != nil {
		return nil, err
	}
	points := pointsByQuestion{}
	for _, kind := range []evidence.Type{evidence.Capacity, evidence.Calendar} {
		filter := RecordFilter{
			Type: kind, Origin: a.origin, MachineType: t.MachineType, Project: f.Project, Region: f.Region,
			Since: &t.Since, Until: &t.Until, PageSize: &pageSize,
		}
		passedOver, err := a.readSpan(ctx, caller, filter, plan.Later(t.Since, oldest), points)
		if err != nil {
			return nil, err
		}
		t.Truncated = t.Truncated || passedOver
	}
	for _, q := range slices.SortedFunc(maps.Keys(points), trend.Question.Compare) {
		if location == "" || plan.Covers(location, q.Zone) {
			t.Series = append(t.Series, trend.Series{Question: q, Points: tidy(points[q])})
		}
	}
	t.Rankings = trend.Rank(t.Series)
	return t, nil
}

// MachinesProbed counts how often each machine type is in the newest records that
// the caller may read. A plan counts once, however many regions it read.
func (a *App) MachinesProbed(ctx context.Context, caller access.Caller) (map[string]int, error) {
	latest, err := a.store.RecordsUncounted(ctx, RecordFilter{Type: evidence.Capacity, Origin: a.origin, PageSize: new(MaxPageSize)}, caller.Projects(access.Read))
	counts, seen := map[string]int{}, map[[2]string]bool{}
	for _, r := range latest.Items {
		if look := [2]string{r.MachineType, cmp.Or(r.PlanID, r.ID)}; !seen[look] {
			seen[look] = true
			counts[r.MachineType]++
		}
	}
	return counts, err
}

func checkTrend(hardware, location string) error {
	var faults input.Faults
	if _, ok := catalog.LookupHardware(hardware); !ok {
		faults.Add("machineType", "%s", input.Unknown("hardware", hardware, catalog.HardwareNames()))
	}
	return append(faults, checkLocation(location)...).Err()
}

// readSpan adds records to points, newest first, back to a time. Where there are more than
// it may read, it passes over some in each stretch of time, and says so.
func (a *App) readSpan(ctx context.Context, caller access.Caller, filter RecordFilter, oldest time.Time, points pointsByQuestion) (passedOver bool, err error) {
	reached := *filter.Until
	for read := 1; read <= trendPages; read++ {
		page, err := a.store.RecordsUncounted(ctx, filter, caller.Projects(access.Read))
		share := reached.Add(-reached.Sub(oldest) / time.Duration(trendPages-read+1))
		for _, r := range page.Items {
			if err := points.add(r); err != nil {
				return false, fmt.Errorf("record %s: %w", r.ID, err)
			}
			reached = r.ObservedAt
		}
		if err != nil || page.NextPageToken == "" {
			return passedOver, err
		}
		if filter.PageToken = page.NextPageToken; read > wholePages && reached.After(share) {
			reached, filter.Until, passedOver = share, &share, true
		}
	}
	return true, nil
}

// tidy puts points oldest first, and drops repeats: every plan that reused an
// observation has a record of it.
func tidy(points []trend.Point) []trend.Point {
	slices.Reverse(points)
	return slices.CompactFunc(points, func(a, b trend.Point) bool {
		a.EvidenceID, a.SearchedUntil = b.EvidenceID, b.SearchedUntil
		return reflect.DeepEqual(a, b)
	})
}

type pointsByQuestion map[trend.Question][]trend.Point

// asked is the part of a capacity or calendar record's request that a trend needs.
type asked struct {
	NodeCount        int
	AcceleratorType  string
	AcceleratorCount int
	MaxRunDuration   string
	Specs            struct {
		Spec struct {
			TimeRangeSpec struct {
				MinDuration                                    string
				StartTimeNotEarlierThan, StartTimeNotLaterThan time.Time
			}
		}
	} `json:"futureResourcesSpecs"`
}

func (points pointsByQuestion) add(r evidence.Record) error {
	var request asked
	if err := json.Unmarshal(r.Request, &request); err != nil {
		return err
	}
	ask := trend.Ask{Project: r.Project, MachineType: r.MachineType, Nodes: request.NodeCount}
	// Built-in accelerators follow from the machine type.
	if (catalog.Machine{MachineFamily: catalog.FamilyOf(r.MachineType), AcceleratorType: request.AcceleratorType}).Attached() {
		ask.AcceleratorType, ask.AcceleratorCount = request.AcceleratorType, request.AcceleratorCount
	}
	if r.Type == evidence.Calendar {
		return points.addWindows(r, request, ask)
	}
	var found snapshot.Signals
	err := json.Unmarshal(r.Analysis, &found)
	for path, model := range map[catalog.Path]*snapshot.Model{catalog.Spot: found.Models.Spot, catalog.FlexStart: found.Models.FlexStart} {
		if model == nil {
			continue
		}
		q := trend.Question{Ask: ask, Path: path}
		if path == catalog.FlexStart && !model.WithoutDuration {
			q.DurationHours = hoursIn(request.MaxRunDuration)
		}
		for _, z := range model.Zones {
			q.Zone = z.Zone
			points[q] = append(points[q], trend.Point{
				ObservedAt: r.ObservedAt, EvidenceID: r.ID, Status: z.Status, Obtainability: z.Obtainability, EstimatedWait: z.EstimatedWait,
			})
		}
	}
	return err
}

func (points pointsByQuestion) addWindows(r evidence.Record, request asked, ask trend.Ask) error {
	var found snapshot.CalendarOffers
	err := json.Unmarshal(r.Analysis, &found)
	span := request.Specs.Spec.TimeRangeSpec
	if span.StartTimeNotEarlierThan.Sub(r.ObservedAt) > time.Hour {
		return err // A search that began later says nothing of the earliest window.
	}
	for zone, offer := range found.Zones {
		p := trend.Point{ObservedAt: r.ObservedAt, EvidenceID: r.ID, Status: plan.StatusUnknown, SearchedUntil: span.StartTimeNotLaterThan}
		switch status := offer.Of(zone).Status; {
		case offer.Zone() == zone:
			p.Status, p.StartTime = plan.Recommended, offer.StartTime
		case status == plan.NoCapacity, status == plan.ConditionsNotMet, status == plan.NotSupported:
			p.Status = status
		}
		q := trend.Question{Ask: ask, Zone: zone, Path: catalog.Calendar, DurationHours: hoursIn(span.MinDuration)}
		points[q] = append(points[q], p)
	}
	return err
}

// hoursIn reads a duration that a record's schema has already checked.
func hoursIn(seconds string) float64 {
	d, _ := time.ParseDuration(seconds)
	return d.Hours()
}
