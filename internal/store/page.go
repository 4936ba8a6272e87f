package store

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/utils/ptr"

	"example.com/obtain/catalog"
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
	// Total counts the whole list, on every page. With MoreThanTotal, counting stopped there.
	Total         int  `json:"total"`
	MoreThanTotal bool `json:"moreThanTotal,omitempty"`
}

// MapPage returns a page with its items in another form.
func MapPage[T, U any](page Page[T], convert func(T) U) Page[U] {
	items := make([]U, len(page.Items))
	for i, item := range page.Items {
		items[i] = convert(item)
	}
	return Page[U]{items, page.NextPageToken, page.Total, page.MoreThanTotal}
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
	// end is where the first page begins.
	end  place
	size int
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
	if sp.end = sp.before; token != "" {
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

// whole is the span of all the list's pages.
func (s span) whole() span {
	s.before = s.end
	return s
}

// labels are columns, each with the values that it may have, or none for any.
type labels []label

type label struct {
	column string
	values []string
}

// is takes the values in any letter case, and leaves out empty ones.
func is[T ~string](column string, values ...T) label {
	l := label{column: column}
	for _, value := range values {
		if value := strings.ToLower(strings.TrimSpace(string(value))); value != "" {
			l.values = append(l.values, value)
		}
	}
	return l
}

// conditions returns one for each column that has values, each after "AND".
func (ls labels) conditions(p *params) string {
	var conditions strings.Builder
	for _, l := range ls {
		if len(l.values) > 0 {
			fmt.Fprintf(&conditions, " AND %s IN (%s)", l.column, p.add(anys(l.values)...))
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

// regionsAt lists the regions of a zone, a region or a prefix of regions.
func regionsAt(text string) []string {
	location := plan.Location(text)
	if location == "" {
		return nil
	}
	covered := slices.DeleteFunc(catalog.Zones(), func(zone string) bool { return !plan.Covers(location, zone) })
	return catalog.RegionsOf(append(covered, location))
}
