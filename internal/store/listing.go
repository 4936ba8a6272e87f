package store

import (
	"context"
	"encoding/json"
	"fmt"
)

const (
	// MostCounted is where a list's count stops, so that it takes the same time however long the list is.
	MostCounted = 1000
	// mostSifted is how many rows one page reads at most, for a filter that no column answers.
	mostSifted = 5000
)

// row is an item with its place in its list.
type row[T any] struct {
	place
	item T
}

// listing is a list under some filters.
type listing[T any] struct {
	// read returns the first rows of a span whose columns match, and one more than its size if there is one.
	read func(context.Context, span) ([]row[T], error)
	// count counts those rows, up to one more than MostCounted.
	count func(context.Context, span) (int, error)
	// sieves are the rest of the filter.
	sieves []func(*T) (bool, error)
}

func (l listing[T]) keeps(item *T) (bool, error) {
	for _, sieve := range l.sieves {
		if kept, err := sieve(item); !kept || err != nil {
			return false, err
		}
	}
	return true, nil
}

// counted is page with the total of the whole list.
func (l listing[T]) counted(ctx context.Context, sp span) (Page[T], error) {
	page, err := l.page(ctx, sp, mostSifted)
	switch whole := sp.whole(); {
	case err != nil:
	case sp.before == whole.before && page.NextPageToken == "":
		page.Total = len(page.Items)
	case l.sieves == nil:
		page.Total, err = l.count(ctx, whole)
		page.Total, page.MoreThanTotal = min(page.Total, MostCounted), page.Total > MostCounted
	default:
		whole.size = MostCounted
		var kept Page[T]
		kept, err = l.page(ctx, whole, MostCounted)
		page.Total, page.MoreThanTotal = max(len(kept.Items), len(page.Items)), kept.NextPageToken != ""
	}
	return page, err
}

// page fills a page from a span. One that has sifted its most rows is short, and has a token.
func (l listing[T]) page(ctx context.Context, sp span, most int) (Page[T], error) {
	page, size := Page[T]{Items: []T{}}, sp.size
	if l.sieves != nil {
		sp.size = MaxPageSize
	}
	for sifted := 0; ; {
		rows, err := l.read(ctx, sp)
		if err != nil {
			return page, err
		}
		for _, r := range rows {
			kept, err := l.keeps(&r.item)
			if err != nil {
				return page, fmt.Errorf("%s: %w", r.id, err)
			}
			if kept && len(page.Items) == size || sifted == most {
				page.NextPageToken = sp.before.token()
				return page, nil
			} else if kept {
				page.Items = append(page.Items, r.item)
			}
			sp.before, sifted = r.place, sifted+1
		}
		if len(rows) <= sp.size {
			return page, nil
		}
	}
}

// listTable lists a table that has the columns created_at, id and scope. source
// is "COLUMN FROM TABLE", and that column is JSON, read as a Column.
func listTable[T any, Column blob | []byte](q querier, source string, match labels) listing[T] {
	matching := func(sp span, limit int) (string, params) {
		var p params
		where := sp.holds(&p, "created_at") + inScope(&p, sp.scopes) + match.conditions(&p)
		return fmt.Sprintf("SELECT created_at, id, %s WHERE %s ORDER BY created_at DESC, id DESC LIMIT %d", source, where, limit), p
	}
	return listing[T]{
		read: func(ctx context.Context, sp span) ([]row[T], error) {
			query, p := matching(sp, sp.size+1)
			stored, err := collect(ctx, q, query, p, func(r *row[Column]) []any { return []any{&r.at, &r.id, &r.item} })
			if err != nil {
				return nil, err
			}
			return decodeRows[T](stored)
		},
		count: func(ctx context.Context, sp span) (int, error) {
			query, p := matching(sp, MostCounted+1)
			return countRows(ctx, q, query, p)
		},
	}
}

func decodeRows[T any, Column blob | []byte](stored []row[Column]) ([]row[T], error) {
	rows := make([]row[T], len(stored))
	for i, r := range stored {
		rows[i].place = r.place
		if err := json.Unmarshal(r.item, &rows[i].item); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

func countRows(ctx context.Context, q querier, query string, p params) (n int, err error) {
	err = q.QueryRowContext(ctx, "SELECT count(*) FROM ("+query+") AS counted", p...).Scan(&n)
	return n, err
}
