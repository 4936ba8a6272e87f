package watcher_test

import (
	"errors"
	"log/slog"
	"slices"
	"testing"
	"time"

	"example.com/obtain/internal/access"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/notify"
	"example.com/obtain/internal/simulator"
	"example.com/obtain/internal/store"
	"example.com/obtain/internal/testing/harness"
	"example.com/obtain/internal/testing/watchtest"
	"example.com/obtain/internal/times"
	"example.com/obtain/internal/watcher"
	"example.com/obtain/internal/yamldoc"
	"example.com/obtain/plan"
	"example.com/obtain/watch"
)

const (
	first, second = watchtest.First, watchtest.Second
	design        = "{project: acme-ml, shape: {accelerator: h100, nodes: 1}, locations: [us-central1-a]}"
)

// rig is an app with a watcher, on a clock that the test moves.
type rig struct {
	*harness.Harness
	t       *testing.T
	clock   *watchtest.Clock
	options app.Options
}

type setUp struct {
	cloud  func(*simulator.Scenario)
	config watcher.Config
	store  store.Options
	app    func(*app.Options)
}

func newRig(t *testing.T, s setUp) *rig {
	t.Helper()
	r := &rig{t: t, clock: watchtest.NewClock()}
	r.Harness = harness.New(t, r.scenario(s.cloud), func(o *app.Options) {
		if s.store != (store.Options{}) {
			o.Store = s.store
		}
		if s.app != nil {
			s.app(o)
		}
		o.Watches, o.Jobs.Log = s.config, slog.New(slog.NewTextHandler(t.Output(), nil))
		r.options = *o
	})
	return r
}

// another opens the same database with a queue of its own, as another process would.
func (r *rig) another() *app.App {
	a, err := app.Open(r.t.Context(), r.options)
	r.check(err)
	r.t.Cleanup(func() { r.check(a.Close()) })
	return a
}

func (r *rig) scenario(change func(*simulator.Scenario)) *simulator.Scenario {
	scenario := watchtest.Cloud(r.clock)
	if change != nil {
		change(scenario)
	}
	return scenario
}

// setCloud serves the usual cloud with one change, or none.
func (r *rig) setCloud(change func(*simulator.Scenario)) {
	r.t.Helper()
	r.check(r.Cloud.Set(r.scenario(change)))
}

func (r *rig) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) start() (stop func()) {
	r.t.Helper()
	stop, err := r.App.StartJobs(r.t.Context())
	r.check(err)
	r.t.Cleanup(stop)
	return stop
}

func (r *rig) plan(text string) *plan.Plan {
	r.t.Helper()
	var request plan.Request
	r.check(yamldoc.Decode([]byte(text), &request).Err())
	p, err := r.App.MakePlan(r.t.Context(), access.Operator, app.Submission{Request: request})
	r.check(err)
	return p.Object
}

func (r *rig) recheck(p *plan.Plan) {
	r.t.Helper()
	_, err := r.App.Recheck(r.t.Context(), access.Operator, app.Followup{PlanID: p.ID})
	r.check(err)
}

func create(t *testing.T, a *app.App, p *plan.Plan, request watch.Request) (*watch.Watch, error) {
	request.PlanID = p.ID
	made, err := a.CreateWatch(t.Context(), access.Unrestricted("ml@example.com"), app.WatchSubmission{Request: request})
	return made.Object, err
}

func (r *rig) watch(p *plan.Plan, request watch.Request) *watch.Watch {
	r.t.Helper()
	w, err := create(r.t, r.App, p, request)
	r.check(err)
	return w
}

func (r *rig) at(offset time.Duration) string { return times.Format(r.clock.At(offset)) }

// await hurries the queue until the watch is as wanted.
func (r *rig) await(id string, wanted func(*watch.Watch) bool) (w *watch.Watch) {
	r.t.Helper()
	watchtest.Await(r.t, "the watch", func() bool {
		var err error
		w, err = r.App.Watch(r.t.Context(), access.Operator, id)
		r.check(err)
		if wanted(w) {
			return true
		}
		watchtest.Hurry(r.t, r.Store)
		return false
	})
	return w
}

// runAt moves the clock, and returns the watch once it has run and sent all that it will.
func (r *rig) runAt(offset time.Duration, id string) *watch.Watch {
	r.t.Helper()
	r.clock.Set(offset)
	return r.await(id, func(w *watch.Watch) bool {
		return len(w.Runs) > 0 && w.Runs[len(w.Runs)-1].RanAt.Equal(r.clock.Now()) && allSent(w)
	})
}

func allSent(w *watch.Watch) bool {
	return !slices.ContainsFunc(w.Deliveries, func(d watch.Delivery) bool { return d.State == "pending" })
}

func faultPaths(err error) (paths []string) {
	faults, _ := errors.AsType[input.Faults](err)
	for _, fault := range faults {
		paths = append(paths, fault.Path)
	}
	return paths
}

func webhook(name string, r *watchtest.Receiver, projects ...string) notify.Destination {
	return notify.Destination{Name: name, Type: notify.Webhook, Projects: projects, URL: r.URL, SecretFile: r.SecretFile}
}

func sendsTo(destinations ...notify.Destination) watcher.Config {
	return watcher.Config{Destinations: destinations}
}
