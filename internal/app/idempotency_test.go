package app_test

import (
	"database/sql"
	"testing"
	"time"

	"example.com/obtain/evidence"
	"example.com/obtain/internal/access"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/store"
	"example.com/obtain/internal/testing/harness"
	"example.com/obtain/internal/testing/watchtest"
	"example.com/obtain/plan"
	"example.com/obtain/planner"
	"example.com/obtain/watch"
)

// The texts are what the first release took its digests of.
func TestAKeyThatAnEarlierVersionStoredIsStillHonoured(t *testing.T) {
	t.Parallel()
	h, ctx, who := harness.New(t, watchtest.Cloud(watchtest.NewClock())), t.Context(), access.Operator
	p := sealPlan(t, h.App, watchtest.Job)
	w, err := h.App.CreateWatch(ctx, who, app.WatchSubmission{Request: watch.Request{PlanID: p.ID}})
	mustSucceed(t, err)
	remember := func(key, asked, objectID string) {
		attempt := store.Attempt{Key: key, Request: evidence.Digest([]byte(asked)), ObjectID: objectID, At: time.Now()}
		mustSucceed(t, h.Store.Transact(ctx, func(tx *sql.Tx) error { return attempt.Remember(ctx, tx) }))
	}
	replayed := func(what, got, want string, err error) {
		t.Helper()
		if err != nil || got != want {
			t.Errorf("%s: got %q and %v, want %q", what, got, err, want)
		}
	}
	request := plan.Request{Project: "acme-ml"}

	remember("plan", `["/v1/plans",[{"project":"acme-ml"},null]]`, p.ID)
	made, err := h.App.MakePlan(ctx, who, app.Submission{Request: request, IdempotencyKey: "plan"})
	replayed("a plan", made.ID, p.ID, err)

	remember("probe", `["/v1/probes/quota",[{"project":"acme-ml"},null]]`, p.Evidence[0].ID)
	probe, err := h.App.Probe(ctx, who, planner.QuotaProbe, app.Submission{Request: request, IdempotencyKey: "probe"})
	replayed("a probe", probe.ID, p.Evidence[0].ID, err)

	remember("recheck", `["/v1/plans/`+p.ID+`/recheck",null]`, p.ID)
	again, err := h.App.Recheck(ctx, who, app.Followup{PlanID: p.ID, IdempotencyKey: "recheck"})
	replayed("a re-check", again.ID, p.ID, err)

	remember("stockout", `["/v1/plans/`+p.ID+`/stockouts",["us-central1-a",null]]`, p.ID)
	again, err = h.App.ReportStockout(ctx, who, app.Followup{PlanID: p.ID, IdempotencyKey: "stockout"}, "US-central1-a")
	replayed("a stockout", again.ID, p.ID, err)

	remember("watch", `["/v1/watches",[{"planId":"`+p.ID+`"},null]]`, w.ID)
	repeat, err := h.App.CreateWatch(ctx, who, app.WatchSubmission{Request: watch.Request{PlanID: p.ID}, IdempotencyKey: "watch"})
	replayed("a watch", repeat.ID, w.ID, err)
}
