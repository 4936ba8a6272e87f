package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/obtain/evidence"
	sim "example.com/obtain/internal/simulator"
	"example.com/obtain/plan"
	"example.com/obtain/planner"
)

var clouds = flag.Int("clouds", 30, "how many random clouds to plan on")

func cloudSeeds() map[string]uint64 {
	seeds := map[string]uint64{}
	for seed := range uint64(*clouds) {
		seeds[fmt.Sprint("seed ", seed)] = seed
	}
	return seeds
}

// recording is a plan's input and records, from which it can be made again.
type recording struct {
	input   planner.Input
	records []evidence.Record
}

// replay plans again, with each exchange of one question changed.
func (r recording) replay(t *testing.T, question string, change func(*evidence.Exchange)) *planner.Result {
	t.Helper()
	records := slices.Clone(r.records)
	for i := range records {
		records[i].Exchanges = slices.Clone(records[i].Exchanges)
		for j := range records[i].Exchanges {
			if exchange := &records[i].Exchanges[j]; exchange.Question == question {
				change(exchange)
			}
		}
	}
	result, err := planner.Replay(t.Context(), r.input, records)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func (r recording) exchanges() (all []evidence.Exchange) {
	for _, record := range r.records {
		for _, exchange := range record.Exchanges {
			if !slices.ContainsFunc(all, func(e evidence.Exchange) bool { return e.Question == exchange.Question }) {
				all = append(all, exchange)
			}
		}
	}
	return all
}

func reply(status int, text string) func(*evidence.Exchange) {
	return func(e *evidence.Exchange) { e.Status, e.ResponseBody = status, evidence.NewBody([]byte(text)) }
}

func refusal(status int, message string) func(*evidence.Exchange) {
	return reply(status, fmt.Sprintf(`{"error": {"code": %d, "message": %q}}`, status, message))
}

func noReply(cause evidence.Cause) func(*evidence.Exchange) {
	return func(e *evidence.Exchange) { e.Failure = &evidence.Failure{Cause: cause, Message: "No reply came."} }
}

var failures = []func(*evidence.Exchange){
	refusal(403, "Required permission"), refusal(403, "rateLimitExceeded"), refusal(403, "SERVICE_DISABLED"),
	refusal(403, "Required 'Alpha Access' permission for 'Compute API'"),
	refusal(400, "The service is not available for this project."), refusal(400, "Machine specification is not supported in locations: []."),
	refusal(401, "Invalid credentials."), refusal(404, "Not found."), refusal(503, "Unavailable."),
	reply(200, "<html>"), reply(200, `{"kind":`), noReply(evidence.CauseTimedOut), noReply(evidence.CauseOversized),
}

// viable lists the paths that are, in all and in each region.
func viable(p *plan.Plan) (all []string) {
	for path, verdict := range judgements(p) {
		if verdict == plan.Viable {
			all = append(all, string(path))
		}
	}
	for _, path := range plan.Provisioning {
		for _, r := range p.Paths.Of(path).Regions {
			if r.Verdict == plan.Viable {
				all = append(all, string(path)+" in "+r.Region)
			}
		}
	}
	return all
}

// Every plan is also held to the rules in brokenRules, and must replay.
func TestOnRandomCloudsNoFailureMakesAYesAndNoOrderOfRepliesMatters(t *testing.T) {
	each(t, cloudSeeds(), func(t *testing.T, seed uint64) {
		scenario, request := randomWorld(seed)
		t.Log(request)
		s := serve(t, scenario)
		a := s.ask(t, request)

		scenario.Zones, scenario.Jitter, scenario.Seed = fewZones, 10*sim.Millisecond, int(seed)
		if err := s.Cloud.Set(&scenario); err != nil {
			t.Fatal(err)
		}
		shuffled := s.ask(t, request)
		equal(t, "with replies in another order", strings.ReplaceAll(string(shuffled.get(t, "").Body), shuffled.ID, a.ID), string(a.get(t, "").Body))

		sealed, err := s.Store.PlanInput(t.Context(), a.ID)
		r := recording{records: a.records}
		if err != nil || json.Unmarshal(sealed, &r.input) != nil {
			t.Fatalf("reading the input %s: %v", sealed, err)
		}
		// The calls of the search for alternatives change no verdict, so it is left out.
		r.input.Request.Alternatives = false
		r.records = r.records[:1+slices.IndexFunc(r.records, func(record evidence.Record) bool { return record.Type == evidence.Prices })]
		for i, exchange := range r.exchanges() {
			failed := r.replay(t, exchange.Question, failures[(int(seed)+i)%len(failures)]).Plan
			for _, fault := range wrongDecisions(failed) {
				t.Errorf("%s when this fails: %s", fault, exchange.Command)
			}
			for _, path := range viable(failed) {
				if !slices.Contains(viable(a.Plan), path) {
					t.Errorf("%s turns viable when this fails: %s", path, exchange.Command)
				}
			}
		}
	})
}
