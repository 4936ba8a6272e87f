package watcher_test

import (
	"strings"
	"testing"
	"time"

	"example.com/obtain/claim"
	"example.com/obtain/internal/access"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/testing/watchtest"
	"example.com/obtain/plan"
	"example.com/obtain/watch"
)

func TestAClaimsMessagesSayWhatReadingItWouldAndALossIsToldOnce(t *testing.T) {
	t.Parallel()
	stockOut := func(r *rig, p *plan.Plan) {
		_, err := r.App.ReportStockout(r.t.Context(), access.Operator, app.Followup{PlanID: p.ID}, first)
		r.check(err)
	}
	loseWindow := func(r *rig, p *plan.Plan) {
		r.setCloud(watchtest.LoseFirst)
		r.recheck(p)
	}
	for name, c := range map[string]struct {
		job       string
		lose      func(*rig, *plan.Plan)
		want      string
		wantWatch watch.State
	}{
		"a try's zone stocks out":    {watchtest.Try, stockOut, "was reported stocked out. Delete the set", watch.Cancelled},
		"a window's zone stocks out": {watchtest.Job, stockOut, "was reported stocked out. Delete the set", watch.Cancelled},
		"its window is lost":         {watchtest.Job, loseWindow, "Do not book this window", watch.Active},
		"its fallback is lost":       {watchtest.Try, loseWindow, "is lost", watch.Active},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx, receiver := t.Context(), watchtest.NewReceiver(t)
			r := newRig(t, setUp{config: sendsTo(webhook("portal", receiver, "acme-ml"))})
			p := r.plan(c.job)
			accept := func() *claim.Claim {
				made, err := r.App.Accept(ctx, access.Operator, app.Followup{PlanID: p.ID}, claim.Acceptance{})
				r.check(err)
				return made.Object
			}
			id := accept().ID
			look := func() *claim.Claim {
				read, _, err := r.App.LookAtClaim(ctx, access.Operator, id)
				r.check(err)
				return read
			}
			r.clock.Set(time.Minute)
			c.lose(r, p)
			read := look()
			if again := accept(); !strings.Contains(read.Next, c.want) || again.Next != read.Next {
				t.Fatalf("it says %q, and when accepted again, %q", read.Next, again.Next)
			}
			r.clock.Set(2 * time.Minute)
			r.recheck(p)
			look()

			r.start()
			watchtest.Await(t, "the messages", func() bool { return r.openJobs("notification") == 0 })
			got := r.events(receiver)
			if len(got) != 1 || got[0].Type != watch.ClaimChanged || got[0].Data.Claim.Next != read.Next {
				t.Fatalf("want one message that says %q, got %s", read.Next, receiver.Received())
			}
			guard, err := r.App.Watch(ctx, access.Operator, read.WatchID)
			if r.check(err); guard.State != c.wantWatch {
				t.Errorf("its watch is %s", guard.State)
			}
		})
	}
}
