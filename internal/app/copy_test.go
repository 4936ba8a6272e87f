package app_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/obtain/claim"
	"example.com/obtain/internal/access"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/simulator"
	"example.com/obtain/internal/store"
	"example.com/obtain/internal/testing/harness"
	"example.com/obtain/internal/testing/testdb"
	"example.com/obtain/internal/testing/watchtest"
	"example.com/obtain/internal/times"
	"example.com/obtain/schedule"
	"example.com/obtain/watch"
)

func TestAMovedStoreHasEveryRowAndWorksItsWaitingJobs(t *testing.T) {
	testdb.Each(t, func(t *testing.T, source store.Options) {
		ctx, caller := t.Context(), access.Operator
		cloud := simulator.Demo()
		cloud.Latency, cloud.Jitter = 0, 0
		h := harness.New(t, cloud, func(o *app.Options) { o.Store = source })
		request := trendRequest(1)
		request.Locations = []string{"us-central1"}
		first, err := h.App.MakePlan(ctx, caller, app.Submission{Request: request, IdempotencyKey: "once"})
		mustSucceed(t, err)
		next, err := h.App.ReportStockout(ctx, caller, app.Followup{PlanID: first.ID}, "us-central1-a")
		mustSucceed(t, err)
		_, err = h.App.Accept(ctx, caller, app.Followup{PlanID: next.ID}, claim.Acceptance{})
		mustSucceed(t, err)
		_, err = h.App.MakeSchedule(ctx, caller, app.ScheduleSubmission{Request: schedule.Request{Jobs: []schedule.JobRequest{{Request: request}}}})
		mustSucceed(t, err)
		due, err := h.App.CreateWatch(ctx, caller, app.WatchSubmission{Request: watch.Request{PlanID: first.ID, At: times.Format(h.App.Now())}})
		mustSucceed(t, err)
		queued, err := h.App.QueuePlan(ctx, caller, app.Submission{Request: request})
		mustSucceed(t, err)
		_, err = h.Store.DB().ExecContext(ctx, "UPDATE river_job SET state = 'running', attempt = 1 WHERE kind = 'plan'") // Its server died.
		mustSucceed(t, err)

		target := store.Options{DataDir: t.TempDir(), KeyFile: source.KeyPath()}
		if source.Database == "" {
			target.Database = testdb.Postgres(t)
		}
		copied, err := app.Copy(ctx, source, target)
		if err != nil || len(copied.Audit.Problems) > 0 || copied.Claims != 1 || copied.Lessons != 1 || copied.Schedules != 1 || copied.WaitingJobs != copied.Watches+2 {
			t.Fatalf("copied %+v, %v", copied, err)
		}
		moved := harness.New(t, cloud, func(o *app.Options) { o.Store = target })
		renewed := func(row string) bool { return strings.HasPrefix(row, "cache ") } // Prices may still be on their way.
		if diff := cmp.Diff(slices.DeleteFunc(dump(t, h.Store), renewed), slices.DeleteFunc(dump(t, moved.Store), renewed)); diff != "" {
			t.Errorf("rows (-source +copy):\n%s", diff)
		}

		stop, err := moved.App.StartJobs(ctx)
		mustSucceed(t, err)
		defer stop()
		watchtest.Await(t, "the watch's run and the queued plan", func() bool {
			w, err := moved.App.Watch(ctx, caller, due.ID)
			mustSucceed(t, err)
			_, err = moved.App.Plan(ctx, caller, queued.ID)
			return err == nil && len(w.Runs) == 1
		})

		// With all of it old, the claim and the schedule still have what they need.
		now := time.Now().Add(time.Minute)
		pruned, err := app.Prune(ctx, target, now, now)
		if err != nil || pruned.Plans == 0 || pruned.Spared < 3 {
			t.Fatalf("pruned %+v, %v", pruned, err)
		}
		_, err = moved.App.Recheck(ctx, caller, app.Followup{PlanID: first.ID})
		mustSucceed(t, err)
	})
}
