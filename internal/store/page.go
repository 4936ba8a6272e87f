package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"k8s.io/utils/ptr"

	"example.com/obtain/internal/input"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
)

// The sizes of a page.
const (
	DefaultPageSize = 50
	MaxPageSize     = 200
)

// Page is part of a list, newest first. Its token names the last row and not an
// offset, so rows that are added between two pages cause no repeat and no gap.
type Page[T any] struct {
	Items         []T    `json:"items"`
	NextPageToken string `json:"nextPageToken,omitempty"`
}

// place is a row's place in a list: its time in microseconds, then its id.
type place struct {
	at int64
	id string
}

func (p place) token() string {
	return base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, "%d/%s", p.at, p.id))
}

func (p place) compare(other place) int {
	return cmp.Or(cmp.Compare(p.at, other.at), cmp.Compare(p.id, other.id))
}

// span is the stretch of a list from which one page is taken.
type span struct {
	// from is included and before is not.
	from, before place
	size         int
	// scopes, unless nil, are the only ones that may be shown.
	scopes []string
}

// newSpan reads the parameters that all lists have. visible, unless nil, hides
// each row whose plan read a project outside it. Bad parameters are input.Faults.
func (s *Store) newSpan(ctx context.Context, visible []string, since, until *time.Time, size *int, token string) (_ span, err error) {
	sp := span{from: place{at: math.MinInt64}, before: place{at: math.MaxInt64}, size: cmp.Or(ptr.Deref(size, 0), DefaultPageSize)}
	var faults input.Faults
	if sp.size < 0 || sp.size > MaxPageSize {
		faults.Add("pageSize", "%d is not a size from 1 to %d", sp.size, MaxPageSize)
	}
	if since != nil && !since.IsZero() {
		sp.from.at = since.UnixMicro()
	}
	if until != nil && !until.IsZero() {
		sp.before.at = until.UnixMicro()
	}
	if sp.before.at < sp.from.at {
		faults.Add("until", "%s is before since, %s", times.Format(*until), times.Format(*since))
	}
	if token != "" {
		decoded, _ := base64.RawURLEncoding.DecodeString(token)
		micros, id, _ := strings.Cut(string(decoded), "/")
		at, _ := strconv.ParseInt(micros, 10, 64)
		if last := (place{at, id}); id == "" || last.token() != token {
			faults.Add("pageToken", "not a token from an earlier page; pass nextPageToken unchanged, or leave it out")
		} else if last.compare(sp.before) < 0 {
			sp.before = last
		}
	}
	sp.scopes, err = s.visibleScopes(ctx, visible)
	return sp, cmp.Or(faults.Err(), err)
}

// holds returns the condition that a row is in the span.
func (s span) holds(p *params, timeColumn string) string {
	return fmt.Sprintf("(%[1]s, id) >= (%[2]s) AND (%[1]s, id) < (%[3]s)", timeColumn, p.add(s.from.at, s.from.id), p.add(s.before.at, s.before.id))
}

// labels are columns, each with the value that it must have, or "" for any.
// A value may be in any spelling that a request takes.
type labels []struct{ column, value string }

// conditions returns one for each value, each after "AND".
func (ls labels) conditions(p *params) string {
	var conditions strings.Builder
	for _, l := range ls {
		if value := strings.ToLower(strings.TrimSpace(l.value)); value != "" {
			fmt.Fprintf(&conditions, " AND %s = %s", l.column, p.add(value))
		}
	}
	return conditions.String()
}

// projectID leaves what is no project id as it is, so that it matches nothing.
func projectID(text string) string {
	if id, ok := plan.ProjectID(text); ok {
		return id
	}
	return strings.TrimSpace(text)
}

// readPage decodes a page of a table that has the columns created_at, id and
// scope. source is "COLUMN FROM TABLE", and that column is JSON, read as a Column.
func readPage[T any, Column blob | []byte](ctx context.Context, q querier, source string, span span, match labels) (Page[T], error) {
	page := Page[T]{Items: []T{}}
	var p params
	where := span.holds(&p, "created_at") + inScope(&p, span.scopes) + match.conditions(&p)
	query := fmt.Sprintf("SELECT created_at, id, %s WHERE %s ORDER BY created_at DESC, id DESC LIMIT %d", source, where, span.size+1)
	var last place
	err := each(ctx, q, query, p, func(rows *sql.Rows) error {
		if len(page.Items) == span.size {
			page.NextPageToken = last.token()
			return nil
		}
		var data Column
		if err := rows.Scan(&last.at, &last.id, &data); err != nil {
			return err
		}
		var item T
		err := json.Unmarshal(data, &item)
		page.Items = append(page.Items, item)
		return err
	})
	return page, err
}
