package store

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"example.com/obtain/internal/input"
	"example.com/obtain/internal/times"
)

// The sizes of a page.
const (
	DefaultPageSize = 50
	MaxPageSize     = 200
)

// Page is part of a list, newest first. A token is a place in that order, so
// rows that arrive between two pages make none repeat or go missing.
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
}

func newSpan(since, until time.Time, size int, token string) (span, error) {
	s := span{from: place{at: math.MinInt64}, before: place{at: math.MaxInt64}, size: cmp.Or(size, DefaultPageSize)}
	var faults input.Faults
	if size < 0 || size > MaxPageSize {
		faults.Add("pageSize", "%d is not a size from 1 to %d", size, MaxPageSize)
	}
	if !since.IsZero() {
		s.from.at = since.UnixMicro()
	}
	if !until.IsZero() {
		s.before.at = until.UnixMicro()
	}
	if s.before.at < s.from.at {
		faults.Add("until", "%s is before since, %s", times.Format(until), times.Format(since))
	}
	if token != "" {
		decoded, _ := base64.RawURLEncoding.DecodeString(token)
		micros, id, _ := strings.Cut(string(decoded), "/")
		at, _ := strconv.ParseInt(micros, 10, 64)
		if last := (place{at, id}); id == "" || last.token() != token {
			faults.Add("pageToken", "not a token from an earlier page; pass nextPageToken unchanged, or leave it out")
		} else if last.compare(s.before) < 0 {
			s.before = last
		}
	}
	return s, faults.Err()
}

// holds returns the condition that a row is in the span.
func (s span) holds(p *params, timeColumn string) string {
	return fmt.Sprintf("(%[1]s, id) >= (%[2]s) AND (%[1]s, id) < (%[3]s)", timeColumn, p.add(s.from.at, s.from.id), p.add(s.before.at, s.before.id))
}

// equals returns a condition, after "AND", for each column that has a value.
func equals(p *params, columnsAndValues ...[2]string) string {
	var conditions strings.Builder
	for _, c := range columnsAndValues {
		if c[1] != "" {
			fmt.Fprintf(&conditions, " AND %s = %s", c[0], p.add(c[1]))
		}
	}
	return conditions.String()
}
