package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"strings"
	"testing"
	"time"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/gcp"
	"example.com/obtain/internal/report"
	sim "example.com/obtain/internal/simulator"
	"example.com/obtain/internal/yamldoc"
	"example.com/obtain/planner"
	"example.com/obtain/planner/snapshot"
)

// record plans on a cloud with every kind of reply in it.
func record(f *testing.F, fields string) recording {
	f.Helper()
	offer := withWindow(plenty(""), 96*sim.Hour)
	offer.Preemption, offer.SpotPrices = []float64{0.1}, []float64{1.5}
	tpus := func(r *sim.Reservation) { r.Name, r.MachineType = "tpus", "ct6e-standard-4t" }
	simulator, err := sim.Start(&sim.Scenario{
		Zones: []string{"us-central1-a", "us-central1-b"}, Offers: []sim.Offer{offer}, Now: func() time.Time { return now },
		Quotas:             []sim.Quota{{Pool: h100Quota, Limit: 64, Usage: 8}, {Pool: gpuCap, Limit: 64}, {Pool: "TPUS_PER_TPU_FAMILY:CT6E", Limit: 64}},
		Reservations:       append(reserved(2, during(0, 30*sim.Day)), reserved(4, tpus, sharedBy("owner", "acme"))...),
		FutureReservations: reserved(2, during(sim.Day, 9*sim.Day), func(r *sim.Reservation) { r.Name = "later" }),
	}, "")
	if err != nil {
		f.Fatal(err)
	}
	defer simulator.Close()
	google, err := gcp.Connect(f.Context(), gcp.Config{Endpoint: simulator.URL}, func() time.Time { return now })
	if err != nil {
		f.Fatal(err)
	}
	defer google.Close()

	in := planner.Input{ID: "0195d3c0-0000-7000-8000-000000000000", Now: now, Origin: evidence.Simulated}
	if faults := yamldoc.Decode([]byte(body(fields+central+", reservationProjects: [owner]")), &in.Request); len(faults) > 0 {
		f.Fatal(faults)
	}
	noPrices := func(context.Context, catalog.Machine, []string) snapshot.Prices {
		return snapshot.Prices{FetchedAt: now}
	}
	result, err := planner.Plan(f.Context(), planner.Sources{Google: google.Session(gcp.SessionOptions{Now: now}), Prices: noPrices}, in)
	if err != nil {
		f.Fatal(err)
	}
	return recording{in, result.Records}
}

// spoil puts a value in place of the nth value of a JSON document, counted in
// a cycle. Changing bytes at random would seldom get past the JSON parser.
func spoil(document []byte, n int, value string) string {
	var spans [][2]int64
	var open []int64
	decoder := json.NewDecoder(bytes.NewReader(document))
	for {
		start := decoder.InputOffset()
		token, err := decoder.Token()
		if err != nil {
			break
		}
		for strings.ContainsRune(",: \n", rune(document[start])) {
			start++
		}
		switch token {
		case json.Delim('{'), json.Delim('['):
			open = append(open, start)
		case json.Delim('}'), json.Delim(']'):
			spans, open = append(spans, [2]int64{open[len(open)-1], decoder.InputOffset()}), open[:len(open)-1]
		default:
			spans = append(spans, [2]int64{start, decoder.InputOffset()})
		}
	}
	span := spans[n%len(spans)]
	return string(document[:span[0]]) + value + string(document[span[1]:])
}

var oddValues = []string{
	`null`, `""`, `0`, `-1`, `1e308`, `"9223372036854775807"`, `"-1"`, `2147483647`, `{}`, `[]`, `[null]`, `[{}]`, `"x"`, `"NaN"`, `true`,
	`"2999-12-31T23:59:59-23:00"`, `"1971-01-01T00:00:00Z"`, `"zones/"`, `"0s"`, `"zones/us-central1-b"`,
}

// FuzzReplies changes one value of one reply. The plan must still be made, keep
// its rules, and have records that can be stored.
func FuzzReplies(f *testing.F) {
	recordings := []recording{record(f, h100Week), record(f, "shape: {accelerator: v6e, nodes: 4}")}
	for i := range 200 {
		f.Add(uint16(i), uint16(7*i), oddValues[i/2%len(oddValues)])
	}
	f.Fuzz(func(t *testing.T, call, place uint16, value string) {
		r := recordings[int(call)%len(recordings)]
		exchanges := r.exchanges()
		exchange := exchanges[int(call)/len(recordings)%len(exchanges)]
		spoiled := spoil(exchange.ResponseBody.Bytes, int(place), value)
		t.Logf("%s answers %s", exchange.URL, spoiled)
		result := r.replay(t, exchange.Question, reply(exchange.Status, spoiled))
		for _, fault := range brokenRules(result.Plan, result.Records, string(report.Markdown(result.Plan))) {
			t.Error(fault)
		}
	})
}
