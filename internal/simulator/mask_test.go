package simulator_test

import (
	"net/http"
	"net/url"
	"testing"

	sim "example.com/obtain/internal/simulator"
)

func TestAReplyHasOnlyTheFieldsAskedFor(t *testing.T) {
	c := start(t, &sim.Scenario{Zones: abc[:1]})
	c.get(v1+"/zones?fields=items(name,status),kind,nextPageToken").has("", `{"kind": "compute#zoneList", "items": [{"name": "us-central1-a", "status": "UP"}]}`)
	c.get(v1+"/regions/nowhere?fields=name").has("error code", `400`)
}

func FuzzAnyMaskLeavesAReply(f *testing.F) {
	server, err := sim.Start(&sim.Scenario{Zones: abc}, "")
	if err != nil {
		f.Fatal(err)
	}
	defer server.Close()
	f.Add("items(name)),(kind")
	f.Fuzz(func(t *testing.T, mask string) {
		if status, _, err := (cloud{server, t}).try(v1+"/zones?fields="+url.QueryEscape(mask[:min(len(mask), 1000)]), ""); status != http.StatusOK {
			t.Errorf("got %d, %v", status, err)
		}
	})
}
