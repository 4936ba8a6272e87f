package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// rowsPerStatement takes a usual plan in one statement. SQLite's time to bind
// numbered parameters grows with the square of their count.
const rowsPerStatement = 64

// querier is a pool or a transaction.
type querier interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// params are the values of a statement that is being put together. Only their
// placeholders go into its text.
type params []any

// add returns placeholders for values, separated by commas.
func (p *params) add(values ...any) string {
	holders := make([]string, len(values))
	for i, value := range values {
		if s, ok := value.(string); ok {
			value = text(s)
		}
		*p = append(*p, value)
		holders[i] = "$" + strconv.Itoa(len(*p))
	}
	return strings.Join(holders, ", ")
}

// text replaces what Postgres refuses in a string, so that looking for such a
// string finds nothing instead of failing.
func text(s string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(s, "\ufffd"), "\x00", "\ufffd")
}

func anys[T any](values []T) []any {
	boxed := make([]any, len(values))
	for i, value := range values {
		boxed[i] = value
	}
	return boxed
}

// each calls scan on every row of a query.
func each(ctx context.Context, q querier, query string, args []any, scan func(*sql.Rows) error) error {
	rows, err := q.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// scanAny reads a row of any shape.
func scanAny(rows *sql.Rows) (columns []string, row []any, err error) {
	if columns, err = rows.Columns(); err != nil {
		return nil, nil, err
	}
	row = make([]any, len(columns))
	targets := make([]any, len(columns))
	for i := range row {
		targets[i] = &row[i]
	}
	return columns, row, rows.Scan(targets...)
}

// collect returns the rows of a query, each scanned into the fields of a T.
func collect[T any](ctx context.Context, q querier, query string, args []any, fields func(*T) []any) ([]T, error) {
	values := []T{}
	err := each(ctx, q, query, args, func(rows *sql.Rows) error {
		var value T
		err := rows.Scan(fields(&value)...)
		values = append(values, value)
		return err
	})
	return values, err
}

// column returns the rows of a query of one column.
func column[T any](ctx context.Context, q querier, query string, args ...any) ([]T, error) {
	return collect(ctx, q, query, args, func(value *T) []any { return []any{value} })
}

// lookUp runs a query of two columns that ends in "IN" for some keys, and maps
// the first column to the second.
func lookUp[K comparable, V any](ctx context.Context, q querier, query string, keys []K) (map[K]V, error) {
	found := make(map[K]V, len(keys))
	for chunk := range slices.Chunk(keys, 4*rowsPerStatement) {
		var p params
		list := p.add(anys(chunk)...)
		err := each(ctx, q, query+" ("+list+")", p, func(rows *sql.Rows) error {
			var key K
			var value V
			err := rows.Scan(&key, &value)
			found[key] = value
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

// insert adds the rows whose keys are new to a table, and counts them. Rows that
// other transactions may add too must be sorted by key: then none can deadlock.
func insert(ctx context.Context, q querier, table string, rows [][]any) (added int, err error) {
	for chunk := range slices.Chunk(rows, rowsPerStatement) {
		var p params
		values := make([]string, len(chunk))
		for i, row := range chunk {
			values[i] = "(" + p.add(row...) + ")"
		}
		count, err := affected(q.ExecContext(ctx, "INSERT INTO "+table+" VALUES "+strings.Join(values, ", ")+" ON CONFLICT DO NOTHING", p...))
		if err != nil {
			return 0, err
		}
		added += int(count)
	}
	return added, nil
}

// insertNew is insert for rows that must all be new.
func insertNew(ctx context.Context, q querier, table string, rows [][]any) error {
	added, err := insert(ctx, q, table, rows)
	if err == nil && added < len(rows) {
		return ErrExists
	}
	return err
}

// affected takes the result of a statement, and counts its rows.
func affected(result sql.Result, err error) (int64, error) {
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// changeOne takes the result of a statement, and returns ErrChanged if it found no row.
func changeOne(result sql.Result, err error) error {
	if n, err := affected(result, err); err != nil || n > 0 {
		return err
	}
	return ErrChanged
}

// holdTo returns ErrFull if a count is above a limit. It takes the log's lock
// first, so that racing transactions count each other's rows.
func (s *Store) holdTo(ctx context.Context, tx *sql.Tx, limit int, count string, args ...any) error {
	if _, err := readHead(ctx, tx, s.lockHead); err != nil {
		return err
	}
	var n int
	if err := tx.QueryRowContext(ctx, count, args...).Scan(&n); err != nil || n <= limit {
		return err
	}
	return ErrFull
}

// orNotFound turns the error of a query with no rows into ErrNotFound.
func orNotFound(err error, what, id string) error {
	if errors.Is(err, sql.ErrNoRows) {
		return fmt.Errorf("%s %.80q: %w", what, id, ErrNotFound)
	}
	return err
}
