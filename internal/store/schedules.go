package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"slices"
	"strings"

	"example.com/obtain/openapi"
	"example.com/obtain/schedule"
)

// AddSchedule stores a schedule with the requests that it can be made again from.
func AddSchedule(ctx context.Context, tx *sql.Tx, s *schedule.Schedule, jobs []schedule.JobRequest) error {
	scope := strings.Join(s.Projects, scopeSeparator)
	summary, err := json.Marshal(s.Summary)
	if err == nil && isJoint(scope) {
		_, err = insert(ctx, tx, "joint_scopes (scope)", [][]any{{scope}})
	}
	if err != nil {
		return err
	}
	return insertNew(ctx, tx, "schedules (id, created_at, scope, summary, document, jobs)", [][]any{{s.ID, s.CreatedAt.UnixMicro(), scope, summary, document{s}, document{jobs}}})
}

// Schedule returns one with its requests, or ErrNotFound.
func (s *Store) Schedule(ctx context.Context, id string) (found *schedule.Schedule, jobs []schedule.JobRequest, err error) {
	err = s.db.QueryRowContext(ctx, "SELECT document, jobs FROM schedules WHERE id = $1", text(id)).Scan(document{&found}, document{&jobs})
	return found, jobs, orNotFound(err, "schedule", id)
}

// Schedules returns one page of those within the visible projects; nil is all.
func (s *Store) Schedules(ctx context.Context, f openapi.ListSchedulesParams, visible []string) (Page[schedule.Summary], error) {
	span, err := s.newSpan(ctx, visible, nil, nil, f.PageSize, f.PageToken)
	if err != nil {
		return Page[schedule.Summary]{}, err
	}
	schedules := listTable[schedule.Summary, []byte](s.db, "summary FROM schedules", nil)
	if project := projectID(f.Project); project != "" {
		schedules.sieves = append(schedules.sieves, func(s *schedule.Summary) (bool, error) { return slices.Contains(s.Projects, project), nil })
	}
	if f.Placed != "" {
		schedules.sieves = append(schedules.sieves, func(s *schedule.Summary) (bool, error) { return s.Extent() == f.Placed, nil })
	}
	return schedules.counted(ctx, span)
}
