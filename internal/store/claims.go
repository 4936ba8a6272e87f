package store

import (
	"context"
	"database/sql"
	"strings"

	"github.com/samber/lo"

	"example.com/obtain/claim"
	"example.com/obtain/evidence"
	"example.com/obtain/openapi"
	"example.com/obtain/plan"
)

// AddClaim inserts a claim at revision 0. Memory is what its follower keeps between steps.
func AddClaim(ctx context.Context, tx *sql.Tx, c claim.Claim, firstPlanID string, memory any) error {
	row := []any{
		c.ID, c.CreatedAt.UnixMicro(), strings.Join(c.Projects, scopeSeparator), c.Projects[0], string(c.Origin),
		firstPlanID, string(c.State), 0, document{c}, document{memory},
	}
	const table = "claims (id, created_at, scope, project, origin, first_plan_id, state, revision, document, memory)"
	if err := insertNew(ctx, tx, table, [][]any{row}); err != nil {
		return err
	}
	if err := refusePruned(ctx, tx, c.PlanID); err != nil {
		return err
	}
	return setOpen(ctx, tx, c)
}

// UpdateClaim stores a revision of a claim. The error is ErrChanged unless the one before it is stored.
func UpdateClaim(ctx context.Context, tx *sql.Tx, c claim.Claim, memory any, revision int) error {
	err := changeOne(tx.ExecContext(ctx, "UPDATE claims SET state = $1, document = $2, memory = $3, revision = $4 WHERE id = $5 AND revision = $6",
		string(c.State), document{c}, document{memory}, revision, c.ID, revision-1))
	if err != nil {
		return err
	}
	return setOpen(ctx, tx, c)
}

func setOpen(ctx context.Context, tx *sql.Tx, c claim.Claim) error {
	if _, err := tx.ExecContext(ctx, "DELETE FROM open_claims WHERE claim_id = $1", c.ID); err != nil || !c.State.Open() {
		return err
	}
	projects := append(lo.Map(c.Uses, func(u plan.Use, _ int) string { return u.Project }), c.Projects[0])
	_, err := insert(ctx, tx, "open_claims (project, claim_id)", lo.Map(lo.Uniq(projects), func(project string, _ int) []any { return []any{project, c.ID} }))
	return err
}

// Claim decodes a claim and its memory, or returns ErrNotFound.
func (s *Store) Claim(ctx context.Context, id string, c *claim.Claim, memory any) error {
	err := s.db.QueryRowContext(ctx, "SELECT document, memory FROM claims WHERE id = $1", text(id)).Scan(document{c}, document{memory})
	return orNotFound(err, "claim", id)
}

// Claims returns one page of the claims within the visible projects; nil is all. Asked for a
// state that closes a claim, it adds the open ones, which asOfNow may close.
func (s *Store) Claims(ctx context.Context, f openapi.ListClaimsParams, visible []string, asOfNow func(*claim.Claim) *claim.Claim) (Page[claim.Claim], error) {
	span, err := s.newSpan(ctx, visible, nil, nil, f.PageSize, f.PageToken)
	if err != nil {
		return Page[claim.Claim]{}, err
	}
	source, state := "document FROM claims", string(f.State)
	if !f.State.Open() { // So it is one of three known words.
		source, state = "document FROM (SELECT * FROM claims WHERE state = '"+state+"' OR id IN (SELECT claim_id FROM open_claims)) AS candidates", ""
	}
	claims := listTable[claim.Claim, blob](s.db, source, labels{is("project", projectID(f.Project)), is("state", state)})
	if f.State != "" {
		claims.sieves = append(claims.sieves, func(c *claim.Claim) (bool, error) { return asOfNow(c).State == f.State, nil })
	}
	return claims.counted(ctx, span)
}

// FirstPlanID returns the id of the plan that a plan's line of re-checks began with.
func (s *Store) FirstPlanID(ctx context.Context, planID string) (id string, err error) {
	err = s.db.QueryRowContext(ctx, `WITH RECURSIVE line (id, previous) AS (
			SELECT id, previous_plan_id FROM plans WHERE id = $1
			UNION ALL SELECT p.id, p.previous_plan_id FROM plans p JOIN line ON p.id = line.previous)
		SELECT id FROM line WHERE previous = ''`, text(planID)).Scan(&id)
	return id, orNotFound(err, "plan", planID)
}

// LastClaimOn returns the newest claim on a plan or any of its re-checks, or ErrNotFound.
func (s *Store) LastClaimOn(ctx context.Context, firstPlanID string) (c claim.Claim, err error) {
	const query = "SELECT document FROM claims WHERE first_plan_id = $1 ORDER BY created_at DESC, id DESC LIMIT 1"
	return c, orNotFound(s.db.QueryRowContext(ctx, query, firstPlanID).Scan(document{&c}), "a claim on plan", firstPlanID)
}

// OpenClaim is one that no step has closed, though its time may have passed.
type OpenClaim struct {
	claim.Claim
	FirstPlanID string
}

// OpenClaims lists those that take room in any of some projects, oldest first.
func (s *Store) OpenClaims(ctx context.Context, origin evidence.Origin, projects []string) ([]OpenClaim, error) {
	return openClaims(ctx, s.db, origin, projects)
}

// OpenClaimsAlone is OpenClaims for a transaction that has written a claim. It takes the
// log's lock first, so that of two racing transactions the later sees the earlier's.
func (s *Store) OpenClaimsAlone(ctx context.Context, tx *sql.Tx, origin evidence.Origin, projects []string) ([]OpenClaim, error) {
	if _, err := readHead(ctx, tx, s.lockHead); err != nil {
		return nil, err
	}
	return openClaims(ctx, tx, origin, projects)
}

func openClaims(ctx context.Context, q querier, origin evidence.Origin, projects []string) ([]OpenClaim, error) {
	var p params
	query := "SELECT document, first_plan_id FROM claims WHERE id IN (SELECT claim_id FROM open_claims WHERE project IN (" + p.add(anys(projects)...) + ")) AND origin = " +
		p.add(string(origin)) + " ORDER BY created_at, id"
	return collect(ctx, q, query, p, func(c *OpenClaim) []any { return []any{document{&c.Claim}, &c.FirstPlanID} })
}
