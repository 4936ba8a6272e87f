package app_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/evidence/bundle"
	"example.com/obtain/internal/access"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/simulator"
	"example.com/obtain/internal/store"
	"example.com/obtain/internal/testing/harness"
	"example.com/obtain/plan"
)

const twoZoneJob = `{project: acme-ml, name: pretrain, shape: {accelerator: tpu-v5e, nodes: 64},
locations: [us-central1-a, europe-west4-b], duration: 12h, within: 7d}`

func mustSucceed(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func sealPlan(t testing.TB, s *app.App, request string) *plan.Plan {
	t.Helper()
	p, err := s.MakePlan(t.Context(), access.Operator, submission(request))
	mustSucceed(t, err)
	return p.Object
}

func exportBundle(t testing.TB, s *store.Store, planID string) (file, keys []byte) {
	t.Helper()
	file, err := s.Bundle(t.Context(), planID)
	mustSucceed(t, err)
	keys, err = s.VerifierKeys(t.Context())
	mustSucceed(t, err)
	return file, keys
}

// forgery is a stored plan in the hands of someone who holds the key.
type forgery struct {
	plan    *plan.Plan
	input   json.RawMessage
	records []evidence.Record
}

func (f *forgery) record(t evidence.Type) *evidence.Record {
	return &f.records[slices.IndexFunc(f.records, func(r evidence.Record) bool { return r.Type == t })]
}

// verifyForged edits a plan, signs it into a new log, and verifies its bundle.
func verifyForged(t *testing.T, from *store.Store, planID string, edit func(*forgery)) (app.Verification, error) {
	t.Helper()
	var f forgery
	var errs [3]error
	f.plan, errs[0] = from.Plan(t.Context(), planID)
	f.input, errs[1] = from.PlanInput(t.Context(), planID)
	f.records, errs[2] = from.PlanRecords(t.Context(), planID)
	mustSucceed(t, errors.Join(errs[:]...))
	edit(&f)
	s, err := store.Open(t.Context(), store.Options{DataDir: t.TempDir()})
	mustSucceed(t, err)
	defer s.Close()
	mustSucceed(t, s.SavePlan(t.Context(), f.plan, f.input, f.records, nil))
	file, keys := exportBundle(t, s, planID)
	return app.Verify(t.Context(), file, keys)
}

func TestAResignedBundleFailsOnReplay(t *testing.T) {
	s := harness.New(t, simulator.Demo()).App
	p := sealPlan(t, s, twoZoneJob)
	if len(p.Windows) < 2 {
		t.Fatalf("the plan has %d windows to rank, want 2", len(p.Windows))
	}
	if v, err := verifyForged(t, app.StoreOf(s), p.ID, func(*forgery) {}); err != nil || !v.Replayed || v.Records != len(p.Evidence) {
		t.Fatalf("signed again unchanged: %+v, %v", v, err)
	}
	inInput := func(from, to string) func(*forgery) {
		return func(f *forgery) { f.input = []byte(strings.Replace(string(f.input), from, to, 1)) }
	}
	for name, test := range map[string]struct {
		edit   func(*forgery)
		want   bundle.Reason
		naming string
	}{
		"the ranking edited": {func(f *forgery) {
			w := f.plan.Windows
			w[0], w[1] = w[1], w[0]
			w[0].Rank, w[1].Rank = 1, 2
		}, bundle.ReplayPlanDiffers, "plan.windows[0]."},
		"the path edited":               {func(f *forgery) { f.plan.Recommendation.Path = catalog.Spot }, bundle.ReplayPlanDiffers, `plan.recommendation.path is "spot"`},
		"the end of a long text edited": {func(f *forgery) { f.plan.Recommendation.Reason += " Approved." }, bundle.ReplayPlanDiffers, ` Approved."`},
		"a manifest lost":               {func(f *forgery) { f.plan.Artifacts = f.plan.Artifacts[1:] }, bundle.ReplayPlanDiffers, "plan.artifacts[0]."},
		"the caller edited":             {inInput(`"request"`, `"caller":"someone","request"`), bundle.ReplayPlanDiffers, "plan.caller is null"},
		"an analysis edited": {func(f *forgery) {
			f.record(evidence.Locations).Analysis = []byte(`{"zones":["moon-a"]}`)
		}, bundle.ReplayRecordDiffers, "].analysis."},
		"a reply replaced": {func(f *forgery) {
			f.record(evidence.Calendar).Exchanges[0].ResponseBody = evidence.NewBody([]byte(`{}`))
		}, bundle.ReplayRecordDiffers, ""},
		"a record left out": {func(f *forgery) {
			f.records, f.plan.Evidence = f.records[:len(f.records)-1], f.plan.Evidence[:len(f.records)-1]
		}, bundle.ReplayRecordDiffers, ""},
		"the request edited":        {inInput(`"nodes":64`, `"nodes":32`), bundle.ReplayRecordDiffers, ""},
		"a request that is refused": {inInput(`"nodes":64`, `"nodes":-1`), bundle.ReplayFailed, "shape.nodes"},
		"an input with a stowaway":  {inInput(`"request"`, `"approved":true,"request"`), bundle.ReplayFailed, ""},
	} {
		_, err := verifyForged(t, app.StoreOf(s), p.ID, test.edit)
		if fault, ok := errors.AsType[*bundle.Fault](err); !ok || fault.Reason != test.want || !strings.Contains(fault.Message, test.naming) {
			t.Errorf("%s: got %v, want %s naming %q", name, err, test.want, test.naming)
		}
	}
}

func TestAnotherPlannerVersionIsReplayedToo(t *testing.T) {
	s := harness.New(t, simulator.Demo()).App
	id := sealPlan(t, s, twoZoneJob).ID
	another := func(f *forgery) { f.plan.PlannerVersion, f.plan.PlannerBuild = "another", "5ca1ab1e" }

	if v, err := verifyForged(t, app.StoreOf(s), id, another); err != nil || !v.Replayed || v.Difference != "" {
		t.Errorf("with the same result: got %+v, %v", v, err)
	}
	v, err := verifyForged(t, app.StoreOf(s), id, func(f *forgery) { another(f); f.plan.Recommendation.Path = catalog.Spot })
	if err != nil || v.Replayed || v.Plan.PlannerBuild != "5ca1ab1e" || !strings.HasPrefix(v.Difference, "plan.recommendation.path") {
		t.Errorf("with another result: got %+v, %v", v, err)
	}
	if v, err := verifyForged(t, app.StoreOf(s), id, func(f *forgery) { f.plan.PlannerBuild = "5ca1ab1e" }); err != nil || !v.Replayed {
		t.Errorf("from another build of this version: got %+v, %v", v, err)
	}
}

// eachChange calls try with a JSON value changed, dropped, repeated or swapped
// at every place in turn. Of a list it visits the two ends.
func eachChange(path string, value any, try func(change string, value any)) {
	try(path+" set to null", nil)
	switch v := value.(type) {
	case string:
		try(path+" lengthened", v+" ")
		try(path+" shortened", v[1:])
	case float64:
		try(path+" raised", v+1)
	case map[string]any:
		for key, child := range v {
			changed := maps.Clone(v)
			delete(changed, key)
			try(path+"."+key+" dropped", changed)
			eachChange(path+"."+key, child, func(change string, child any) {
				changed[key] = child
				try(change, changed)
			})
		}
	case []any:
		for _, i := range []int{0, len(v) - 1} {
			at := fmt.Sprintf("%s[%d]", path, i)
			try(at+" dropped", slices.Delete(slices.Clone(v), i, i+1))
			try(at+" repeated", slices.Insert(slices.Clone(v), i, v[i]))
			eachChange(at, v[i], func(change string, child any) { try(change, slices.Replace(slices.Clone(v), i, i+1, child)) })
		}
		if len(v) > 1 {
			try(path+" swapped", slices.Concat(v[1:2], v[:1], v[2:]))
		}
	}
}

func TestNoFieldOfARealBundleGoesUnchecked(t *testing.T) {
	s := harness.New(t, simulator.Demo()).App
	file, keys := exportBundle(t, app.StoreOf(s), sealPlan(t, s, twoZoneJob).ID)
	var whole any
	mustSucceed(t, json.Unmarshal(file, &whole))
	verify := func(value any) error {
		file, err := json.Marshal(value)
		mustSucceed(t, err)
		_, err = app.Verify(t.Context(), file, keys)
		return err
	}
	mustSucceed(t, verify(whole))
	eachChange("bundle", whole, func(change string, value any) {
		if _, ok := errors.AsType[*bundle.Fault](verify(value)); !ok {
			t.Errorf("%s: no fault", change)
		}
	})
}

func BenchmarkVerifyEightRegions(b *testing.B) {
	s := harness.New(b, simulator.Demo()).App
	file, keys := exportBundle(b, app.StoreOf(s), sealPlan(b, s, `{project: acme-ml, shape: {accelerator: h100, accelerators: 32}, duration: 12h, within: 7d,
locations: [us-central1, us-east4, us-east5, us-west1, us-west4, europe-west1, europe-west4, asia-southeast1]}`).ID)
	var v app.Verification
	for b.Loop() {
		var err error
		v, err = app.Verify(b.Context(), file, keys)
		mustSucceed(b, err)
	}
	b.ReportMetric(float64(v.Records), "records")
	b.ReportMetric(float64(v.Exchanges), "exchanges")
	b.ReportMetric(float64(len(file)), "bytes")
}
