package discovery_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"example.com/obtain/internal/simulator"
	"example.com/obtain/internal/testing/discovery"
)

const (
	beta      = "/compute/beta/projects/p"
	advice    = beta + "/regions/us-central1/advice/"
	quotaInfo = "/v1/projects/p/locations/global/services/compute.googleapis.com/quotaInfos/X"
)

func call(url, body string) simulator.Call {
	c := simulator.Call{HTTPMethod: http.MethodGet, URL: url, Body: []byte(body), Status: http.StatusOK}
	if strings.Contains(url, "/advice/") {
		c.HTTPMethod = http.MethodPost
	}
	return c
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want %q", err, want)
	}
}

func TestRequest(t *testing.T) {
	const duration = `{"instanceProperties": {"scheduling": {"maxRunDuration": %q}}}`
	alpha := strings.Replace(advice, "beta", "alpha", 1)
	for name, tc := range map[string]struct{ url, body, want string }{
		"a good request passes":           {alpha + "capacity?alt=json", fmt.Sprintf(duration, "600s"), ""},
		"a field of another version":      {advice + "capacity", fmt.Sprintf(duration, "600s"), "maxRunDuration: unknown field"},
		"a duration that is not seconds":  {alpha + "capacity", fmt.Sprintf(duration, "12h"), "google-duration"},
		"a quoted int32":                  {advice + "capacity", `{"size": "4"}`, "size: want a JSON integer"},
		"a fraction for an integer":       {advice + "capacity", `{"size": 1.5}`, "int32"},
		"an unquoted int64":               {advice + "calendarMode", `{"futureResourcesSpecs": {"s": {"targetResources": {"aggregateResources": {"acceleratorCount": 4}}}}}`, "want a JSON string"},
		"a time with no zone":             {advice + "calendarMode", `{"futureResourcesSpecs": {"s": {"timeRangeSpec": {"startTimeNotLaterThan": "2027-01-01"}}}}`, "google-datetime"},
		"a value outside an enum":         {advice + "capacityHistory", `{"types": ["COST"]}`, `types[0]: "COST" is not in the enum`},
		"a body that is not JSON":         {advice + "capacity", `{} x`, "not JSON"},
		"a body on a GET":                 {beta, `{}`, "takes no body"},
		"an unknown path":                 {beta + "/regionz/us-central1", "", "no API has the method"},
		"a malformed path parameter":      {beta + "/regions/US_CENTRAL", "", "path.region"},
		"a parameter that v1 has dropped": {"/compute/v1/projects/p/aggregated/reservations?returnPartialSuccess=true", "", "unknown parameter"},
		"a parameter given twice":         {beta + "/zones?maxResults=1&maxResults=2", "", "more than once"},
		"a parameter of the wrong type":   {beta + "/zones?returnPartialSuccess=maybe", "", "not a boolean"},
		"a parameter outside its enum":    {"/v3/projects/p/timeSeries?aggregation.perSeriesAligner=MAX", "", "not in the enum"},
		"a good field mask passes":        {beta + "/aggregated/machineTypes?fields=items/*/machineTypes(name,accelerators/*),nextPageToken", "", ""},
		"a field mask with a typo":        {beta + "/aggregated/machineTypes?fields=items/*/machineTypes(name,cpus)", "", `no field "cpus"`},
		"a field mask left open":          {beta + "/zones?fields=items(name", "", "not closed"},
		"a field mask closed twice":       {beta + "/zones?fields=items(name))", "", "cannot read"},
		"a Cloud Quotas request passes":   {quotaInfo + "?%24alt=json%3Benum-encoding%3Dint", "", ""},
		"a Cloud Quotas parameter":        {quotaInfo + "?filter=x", "", "unknown parameter"},
	} {
		t.Run(name, func(t *testing.T) { wantError(t, discovery.Request(call(tc.url, tc.body)), tc.want) })
	}
}

func TestReply(t *testing.T) {
	for name, tc := range map[string]struct {
		url, reply, want string
		status           int
	}{
		"a metric outside the enum":            {url: beta + "/regions/r", reply: `{"quotas": [{"metric": "N4_CPUS"}]}`, want: "not in the enum"},
		"a null":                               {url: beta + "/regions/r", reply: `{"quotas": null}`, want: "want a JSON array"},
		"a wait on beta":                       {url: advice + "capacity", reply: `{"recommendations": [{"scores": {"estimatedWaitDuration": "1s"}}]}`, want: "unknown field"},
		"quoted nanos pass in a history":       {url: advice + "capacityHistory", reply: `{"priceHistory": [{"listPrice": {"nanos": "5"}}]}`},
		"quoted nanos fail elsewhere":          {url: "/v1/services/s/skus", reply: `{"skus": [{"pricingInfo": [{"pricingExpression": {"tieredRates": [{"unitPrice": {"nanos": "5"}}]}}]}]}`, want: "want a JSON integer"},
		"an unknown field of Cloud Quotas":     {url: quotaInfo, reply: `{"usage": 1}`, want: "unknown field"},
		"an error with another code":           {url: beta, status: 403, reply: `{"error": {"code": 400, "message": "m"}}`, want: "want the code 403"},
		"an error outside Google's envelope":   {url: beta, status: 403, reply: `{"message": "m"}`, want: "unknown field"},
		"an error in Google's envelope passes": {url: beta, status: 403, reply: `{"error": {"code": 403, "message": "m"}}`},
	} {
		t.Run(name, func(t *testing.T) {
			c := call(tc.url, "")
			c.Reply, c.Status = []byte(tc.reply), max(tc.status, http.StatusOK)
			wantError(t, discovery.Reply(c), tc.want)
		})
	}
}

type recorder struct {
	testing.TB
	failures int
}

func (r *recorder) Error(...any)          { r.failures++ }
func (r *recorder) Errorf(string, ...any) { r.failures++ }

func TestCheckFailsForABadReplyAndForNoCalls(t *testing.T) {
	r := &recorder{TB: t}
	discovery.Check(r, nil)
	discovery.Check(r, []simulator.Call{call(beta, "")})
	if r.failures != 2 {
		t.Errorf("got %d failures, want 2", r.failures)
	}
}
