package quota

import (
	"encoding/json"
	"testing"

	"github.com/tidwall/gjson"

	"example.com/obtain/catalog"
)

func trim(reply string) string {
	return string(trimRegions([]byte(reply), []catalog.Pool{{Metric: "GPUS"}, {Metric: "NEWER", ID: "NEWER-per-project-region"}}))
}

func TestTrimmingDropsOnlyTheEntriesThatAreKnownToBeUnwanted(t *testing.T) {
	for reply, want := range map[string]string{
		` {"items": [{"quotas": [{"metric": "CPUS"}, {"metric": "GPUS"}, {"metric": "GPUS"}], "name": "a"}, {"quotas": [ {"metric": "CPUS"} ]}], "nextPageToken": "n"}`: ` {"items": [{"quotas": [{"metric": "GPUS"},{"metric": "GPUS"}], "name": "a"}, {"quotas": []}], "nextPageToken": "n"}`,

		`{"items": [{"quotas": [7, {"metric": 7}]}, {"quotas": "none"}, {}, null]}`: `{"items": [{"quotas": [7,{"metric": 7}]}, {"quotas": "none"}, {}, null]}`,

		// A zero in the region's list wins over Cloud Quotas, so it has to be seen.
		`{"items": [{"quotas": [{"metric": "GPUS", "limit": 0.0, "usage": 0}, {"metric": "NEWER", "limit": 0, "usage": 0}]}]}`: `{"items": [{"quotas": [{"metric": "NEWER", "limit": 0, "usage": 0}]}]}`,

		`{"items": [{"quotas": [{"metric": "GPUS", "limit": 0, "usage": 8}, {"metric": "GPUS", "usage": 0}]}]}`: `{"items": [{"quotas": [{"metric": "GPUS", "limit": 0, "usage": 8},{"metric": "GPUS", "usage": 0}]}]}`,
	} {
		if got := trim(reply); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func FuzzATrimmedReplyIsStillJSON(f *testing.F) {
	f.Add(`{"items": [{"quotas": [{"metric": "CPUS"}, {"metric": "GPUS"}]}, {"quotas": []}]}`)
	f.Add(`{"items": {"quotas": [{"metric": "CPUS"}]}}`)
	f.Fuzz(func(t *testing.T, reply string) {
		if json.Valid([]byte(reply)) && gjson.Parse(reply).IsObject() && !json.Valid([]byte(trim(reply))) {
			t.Errorf("got %s", trim(reply))
		}
	})
}
