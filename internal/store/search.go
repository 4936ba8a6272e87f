package store

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/openapi"
	"example.com/obtain/plan"
)

const (
	// seriesColumns are the columns that seriesOf fills.
	seriesColumns = "id, scope, project, origin, type, status, region, machine_type"
	newestFirst   = "ORDER BY observed_at DESC, id DESC"
	// scanPages is how many pages' worth of the newest records a search reads
	// before it turns to the series.
	scanPages = 10
)

// A series is all the records that agree in every column that can be filtered.
// seriesOf returns the id and the row of a record's. p is the record's plan, or nil.
func seriesOf(r evidence.Record, p *plan.Plan) (id []byte, row []any) {
	scope := strings.Join(append([]string{r.Project}, r.OtherProjects...), scopeSeparator)
	if p != nil {
		scope = scopeOf(p)
	}
	values := []string{scope, r.Project, string(r.Origin), string(r.Type), string(r.Status), r.Region, r.MachineType}
	sum := sha256.Sum256([]byte(strings.Join(values, "\x00")))
	return sum[:16], append([]any{sum[:16]}, anys(values)...)
}

// Records returns one page of the records within the visible projects; nil is all.
// They have the digests of their bodies, but not the bytes.
func (s *Store) Records(ctx context.Context, f openapi.ListEvidenceParams, visible []string) (Page[evidence.Record], error) {
	span, err := s.newSpan(ctx, visible, f.Since, f.Until, f.PageSize, f.PageToken)
	if err != nil {
		return Page[evidence.Record]{}, err
	}
	return s.listRecords(f).counted(ctx, span)
}

// RecordsUncounted is Records without the total, for a reader of many pages.
func (s *Store) RecordsUncounted(ctx context.Context, f openapi.ListEvidenceParams, visible []string) (Page[evidence.Record], error) {
	span, err := s.newSpan(ctx, visible, f.Since, f.Until, f.PageSize, f.PageToken)
	if err != nil {
		return Page[evidence.Record]{}, err
	}
	return s.search(ctx, f, span)
}

func (s *Store) search(ctx context.Context, f openapi.ListEvidenceParams, span span) (Page[evidence.Record], error) {
	return s.listRecords(f).page(ctx, span, mostSifted)
}

func (s *Store) listRecords(f openapi.ListEvidenceParams) (l listing[evidence.Record]) {
	hardware, _ := catalog.LookupHardware(f.MachineType)
	query := func(span span) recordQuery {
		return recordQuery{db: s.db, span: span, want: span.size + 1, ofPlan: labels{is("plan_id", f.PlanID)}, ofSeries: labels{
			is("project", projectID(f.Project)), is("origin", f.Origin), is("type", f.Type), is("status", f.Status),
			is("region", regionsAt(f.Region)...), is("machine_type", hardware.MachineTypes...),
		}}
	}
	l.read = func(ctx context.Context, span span) ([]row[evidence.Record], error) { return query(span).read(ctx) }
	l.count = func(ctx context.Context, span span) (int, error) { return query(span).count(ctx, s.IsPostgres()) }
	if hardware.Attached != "" {
		l.sieves = append(l.sieves, func(r *evidence.Record) (bool, error) {
			var asked struct{ AcceleratorType string }
			err := json.Unmarshal(r.Request, &asked)
			return asked.AcceleratorType == hardware.Attached, err
		})
	}
	return l
}

// recordQuery finds the first want records that match.
type recordQuery struct {
	db               querier
	ofPlan, ofSeries labels
	span             span
	want             int
}

// read takes the same time however many records there are. It first scans the
// newest records, which fills the page if the filter matches many. Otherwise it
// merges the series that match. An index for each filter would not do, since two
// common values can be rare together.
func (q recordQuery) read(ctx context.Context) ([]row[evidence.Record], error) {
	places, whole, err := q.scanNewest(ctx)
	if err == nil && !whole {
		places, err = q.mergeSeries(ctx)
	}
	if err != nil {
		return nil, err
	}
	byID, err := lookUp[string, blob](ctx, q.db, "SELECT id, record FROM evidence WHERE id IN", lo.Map(places, func(p place, _ int) string { return p.id }))
	if err != nil {
		return nil, err
	} else if len(byID) < len(places) {
		return q.read(ctx) // Some were pruned meanwhile.
	}
	return decodeRows[evidence.Record](lo.Map(places, func(p place, _ int) row[blob] { return row[blob]{p, byID[p.id]} }))
}

// count walks one plan's records, the newest of all, or else the index of each series that matches.
// Left to choose, an engine may instead scan every record for a series that has few.
func (q recordQuery) count(ctx context.Context, postgres bool) (int, error) {
	var p params
	records := "SELECT series_id FROM evidence WHERE " + q.span.holds(&p, "observed_at")
	matches := q.matches(&p)
	source := "series s CROSS JOIN (" + records + ") e WHERE e.series_id = s.id"
	switch ofPlan := q.ofPlan.conditions(&p); {
	case ofPlan != "":
		source = "(" + records + ofPlan + ") e CROSS JOIN series s WHERE e.series_id = s.id"
	case matches == "":
		source = fmt.Sprintf("(%s AND id <> '' %s LIMIT %d) e", records, newestFirst, MostCounted+1)
	case postgres:
		source = fmt.Sprintf("series s, LATERAL (%s AND series_id = s.id %s LIMIT %d) e WHERE true", records, newestFirst, MostCounted+1)
	}
	query := fmt.Sprintf("SELECT 1 FROM %s%s LIMIT %d", source, matches, MostCounted+1)
	return countRows(ctx, q.db, query, p)
}

// matches returns the conditions on a series, each after "AND".
func (q recordQuery) matches(p *params) string {
	return inScope(p, q.span.scopes) + q.ofSeries.conditions(p)
}

// scanNewest looks through one plan's records, or else the newest of all. whole
// reports that nothing further back is needed.
func (q recordQuery) scanNewest(ctx context.Context) (places []place, whole bool, err error) {
	var p params
	candidates := "SELECT observed_at, id, series_id FROM evidence WHERE " + q.span.holds(&p, "observed_at")
	ofPlan := q.ofPlan.conditions(&p)
	candidates += ofPlan
	if ofPlan == "" {
		candidates += fmt.Sprintf(" AND id <> '' %s LIMIT %d", newestFirst, scanPages*q.want)
	}
	matches := q.matches(&p)
	places, err = q.places(ctx, p, fmt.Sprintf(
		"SELECT observed_at, id FROM (%s) e WHERE (SELECT true FROM series s WHERE s.id = e.series_id%s)", candidates, matches))
	return places, len(places) == q.want || ofPlan != "" || matches == "", err
}

// mergeSeries ranks the series that match by their newest record. Only the first
// want of them can have a record on the page, so it reads and merges just those.
func (q recordQuery) mergeSeries(ctx context.Context) ([]place, error) {
	var p params
	newest := "SELECT id FROM evidence WHERE series_id = s.id AND " + q.span.holds(&p, "observed_at") + " " + newestFirst + " LIMIT 1"
	query := fmt.Sprintf(`
		WITH heads AS MATERIALIZED (SELECT s.id AS series_id, (%s) AS id FROM series s WHERE true%s)
		SELECT series_id, (SELECT observed_at FROM evidence e WHERE e.id = heads.id) AS observed_at, id
		FROM heads WHERE id IS NOT NULL %s LIMIT %d`, newest, q.matches(&p), newestFirst, q.want)
	var last place
	series, err := collect(ctx, q.db, query, p, func(id *[]byte) []any { return []any{id, &last.at, &last.id} })
	if err != nil || len(series) == 0 {
		return nil, err
	}
	if len(series) == q.want {
		q.span.from = last // Their newest records alone would fill the page.
	}

	p = nil
	inSpan := q.span.holds(&p, "observed_at")
	parts := make([]string, len(series))
	for i, id := range series {
		// Each of the i series before this one has a newer record, which takes a place on the page.
		parts[i] = fmt.Sprintf("SELECT * FROM (SELECT observed_at, id FROM evidence WHERE series_id = %s AND %s %s LIMIT %d) e",
			p.add(id), inSpan, newestFirst, q.want-i)
	}
	return q.places(ctx, p, strings.Join(parts, " UNION ALL "))
}

func (q recordQuery) places(ctx context.Context, p params, query string) ([]place, error) {
	return collect(ctx, q.db, fmt.Sprintf("%s %s LIMIT %d", query, newestFirst, q.want), p, func(found *place) []any { return []any{&found.at, &found.id} })
}
