package e2e

import (
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	sim "example.com/obtain/internal/simulator"
	"example.com/obtain/internal/testing/testshared"
)

// sent is a request as gcloud sent it.
type sent struct {
	Command, Method, Path string
	Body                  json.RawMessage
}

func sentByGcloud(t *testing.T) []sent {
	t.Helper()
	var recorded struct{ Requests []sent }
	if err := json.Unmarshal([]byte(read(t, testshared.Dir(t), "reference", "gcloud-requests.json")), &recorded); err != nil {
		t.Fatal(err)
	}
	return recorded.Requests
}

func TestRequestsAreThoseThatGcloudSends(t *testing.T) {
	const (
		dueIn48h = ", duration: 12h, deadline: 2027-01-04T00:00:00Z"
		a100s    = "shape: {machineType: a2-highgpu-8g, nodes: 4}, duration: 12h" + oneZone
		zoneLink = "https://compute.googleapis.com/compute/beta/projects/demo-project/zones/"
	)
	policy := func(b, c string) string {
		return `"zones/us-central1-a":{"preference":"ALLOW"},"zones/us-central1-b":{"preference":"` + b + `"},"zones/us-central1-c":{"preference":"` + c + `"}`
	}
	type testCase struct {
		command, probe, request string
		// differences are pairs of gcloud's text and Obtain's, in compact JSON with sorted keys.
		differences []string
	}
	each(t, map[string]testCase{
		"TPU windows, with the other zones denied": {"--tpu-version=V5E", "calendar", "shape: {accelerator: v5e, nodes: 64}" + dueIn48h + oneZone, []string{
			`"zones/us-central1-a":{"preference":"ALLOW"}`, policy("DENY", "DENY"),
		}},
		"GPU windows, with the zones spelled out and built-in disks left out": {"--machine-type=a3-megagpu-8g", "calendar", "shape: {accelerator: h100-mega, nodes: 8}" + dueIn48h + central, []string{
			`"localSsdPartitions":[{"diskInterface":"NVME","diskSizeGb":"375"}],`, ``,
			`"deploymentType":"DENSE",`, `"deploymentType":"DENSE","locationPolicy":{"locations":{` + policy("ALLOW", "ALLOW") + `}},`,
		}},
		"Flex-Start on alpha, for one zone": {"FLEX_START", "capacity", a100s, []string{
			`"targetShape":"ANY"`, `"targetShape":"ANY_SINGLE_ZONE","zones":[{"zone":"zones/us-central1-a"}]`,
		}},
		"Spot, for one zone": {"--zones=us-central1-a", "capacity", a100s, []string{`"ANY"`, `"ANY_SINGLE_ZONE"`, zoneLink, "zones/"}},
		"history":            {"PRICE --region", "capacity-history", "shape: {machineType: g2-standard-4, nodes: 1}" + central, nil},
		"regional quota":     {"regions describe", "quota", a100s, nil},
		"reservations":       {"reservations list", "reservations", a100s, nil},
	}, func(t *testing.T, c testCase) {
		want := only(t, slices.DeleteFunc(sentByGcloud(t), func(r sent) bool { return !strings.Contains(r.Command, c.command) }))
		wantBody := strings.NewReplacer(append(c.differences, ".000Z", "Z")...).Replace(compact(t, want.Body))

		s := serve(t, sim.Scenario{Offers: []sim.Offer{plenty("")}, Now: func() time.Time { return time.Date(2027, 1, 2, 0, 0, 0, 0, time.UTC) }})
		s.Post(t, "/v1/probes/"+c.probe, "{project: demo-project, "+c.request+"}").Want(t, http.StatusCreated)
		var differences []string
		for _, call := range s.Cloud.Calls() {
			if call.HTTPMethod == want.Method && target(t, call.URL) == target(t, want.Path) {
				differences = append(differences, cmp.Diff(wantBody, compact(t, call.Body)))
			}
		}
		if !slices.Contains(differences, "") {
			t.Errorf("no call is %s %s with gcloud's body (-want +got):\n%s", want.Method, want.Path, strings.Join(differences, "\n"))
		}
	})
}

func compact(t *testing.T, data []byte) string {
	t.Helper()
	if len(data) == 0 {
		return "null"
	}
	text, err := json.Marshal(decode(t, data))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// target is a URL without the parameters that only choose the reply's format.
func target(t *testing.T, link string) string {
	t.Helper()
	u, err := url.Parse(strings.ReplaceAll(link, "=True", "=true"))
	if err != nil {
		t.Fatal(err)
	}
	query := u.Query()
	query.Del("alt")
	query.Del("prettyPrint")
	return u.Path + "?" + query.Encode()
}
