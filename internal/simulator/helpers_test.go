package simulator_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	sim "example.com/obtain/internal/simulator"
	"example.com/obtain/internal/testing/discovery"
)

// now is 16:00 on the 14th in California, just after daylight saving began.
var now = time.Date(2027, 3, 14, 23, 0, 0, 0, time.UTC)

const (
	v1         = "/compute/v1/projects/p"
	beta       = "/compute/beta/projects/p"
	alpha      = "/compute/alpha/projects/p"
	central    = "/regions/us-central1"
	quotaInfos = "/v1/projects/p/locations/global/services/compute.googleapis.com/quotaInfos/"
)

var abc = []string{"us-central1-a", "us-central1-b", "us-central1-c"}

// cloud is a simulator whose replies are all checked against Google's
// description when the test ends, as are the requests that it accepted.
type cloud struct {
	*sim.Server
	t testing.TB
}

func start(t testing.TB, s *sim.Scenario) cloud {
	t.Helper()
	if s.Now == nil {
		s.Now = func() time.Time { return now }
	}
	server, err := sim.Start(s, "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		server.Close()
		for _, call := range server.Calls() {
			if call.Status == http.StatusOK {
				discovery.Check(t, []sim.Call{call})
			} else if err := discovery.Reply(call); err != nil {
				t.Error(call.URL, err)
			}
		}
	})
	return cloud{server, t}
}

// try makes a GET, or with a body a POST.
func (c cloud) try(path, body string) (int, []byte, error) {
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.URL+path, strings.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	return response.StatusCode, data, err
}

// reply is decoded JSON.
type reply struct {
	t     testing.TB
	value any
}

func (c cloud) call(path, body string) reply {
	c.t.Helper()
	_, data, err := c.try(path, body)
	r := reply{t: c.t}
	if err == nil {
		err = json.Unmarshal(data, &r.value)
	}
	if err != nil {
		c.t.Fatal(err)
	}
	return r
}

func (c cloud) get(path string) reply { return c.call(path, "") }

// at follows a path of fields, indexes and "field=value" searches, divided by
// spaces. "*" maps the rest of the path over a list.
func (r reply) at(path string) any {
	step, rest, _ := strings.Cut(path, " ")
	if step == "" {
		return r.value
	}
	list, isList := r.value.([]any)
	if !isList {
		object, _ := r.value.(map[string]any)
		return reply{value: object[step]}.at(rest)
	}
	field, want, _ := strings.Cut(step, "=")
	var all []any
	for i, value := range list {
		item := reply{value: value}
		if step == strconv.Itoa(i) || item.at(field) == want {
			return item.at(rest)
		}
		all = append(all, item.at(rest))
	}
	if step == "*" {
		return all
	}
	return nil
}

// has compares the value at a path with some JSON, where null means absent.
func (r reply) has(path, want string) reply {
	r.t.Helper()
	var value any
	if err := json.Unmarshal([]byte(want), &value); err != nil {
		r.t.Fatal(err)
	}
	if diff := cmp.Diff(value, r.at(path)); diff != "" {
		r.t.Errorf("%s (-want +got):\n%s\nerror: %v", path, diff, r.at("error message"))
	}
	return r
}

func (r reply) refused(status int, text string) reply {
	r.t.Helper()
	if got := fmt.Sprint(r.at("error message")); !strings.Contains(got, text) {
		r.t.Errorf("got the message %q, want %q in it", got, text)
	}
	return r.has("error code", strconv.Itoa(status))
}

// capacity is the body of a capacity request. A run is given only on alpha.
type capacity struct {
	machine, model, shape, run, gpu string
	size                            int
	zones                           []string
}

func (q capacity) String() string {
	var zones []string
	for _, zone := range q.zones {
		zones = append(zones, fmt.Sprintf(`{"zone": %q}`, zone))
	}
	if q.run != "" {
		q.run = fmt.Sprintf(`, "maxRunDuration": %q`, q.run)
	}
	if q.gpu != "" {
		q.gpu = fmt.Sprintf(`, "guestAccelerators": [{"acceleratorType": %q, "acceleratorCount": 1}]`, q.gpu)
	}
	return fmt.Sprintf(`{"size": %d, "instanceProperties": {"scheduling": {"provisioningModel": %q%s}},
		"instanceFlexibilityPolicy": {"instanceSelections": {"s": {"machineTypes": ["%s"]%s}}},
		"distributionPolicy": {"targetShape": %q, "zones": [%s]}}`,
		q.size, q.model, q.run, strings.ReplaceAll(q.machine, ",", `","`), q.gpu, q.shape, strings.Join(zones, ","))
}

func history(machine, location string) string {
	return fmt.Sprintf(`{"types": ["PREEMPTION", "PRICE"], "locationPolicy": {"location": %q},
		"instanceProperties": {"machineType": %q, "scheduling": {"provisioningModel": "SPOT"}}}`, location, machine)
}

func chips(count int) string {
	return fmt.Sprintf(`{"aggregateResources": {"vmFamily": "VM_FAMILY_CLOUD_TPU_LITE_POD_SLICE_CT5LP", "acceleratorCount": "%d"}}`, count)
}

func vms(machine string, count int) string {
	return fmt.Sprintf(`{"specificSkuResources": {"machineType": %q, "instanceCount": "%d"}}`, machine, count)
}

// at is a time some hours from now, as JSON.
func at(hours float64) string {
	return strconv.Quote(now.Add(time.Duration(hours * float64(time.Hour))).Format(time.RFC3339))
}

// calendar asks for some hours that start between two others.
func calendar(resources string, hours int, from, to float64, locations string) string {
	return fmt.Sprintf(`{"futureResourcesSpecs": {"k": {"targetResources": %s, "locationPolicy": {"locations": {%s}},
		"timeRangeSpec": {"minDuration": "%[3]ds", "maxDuration": "%[3]ds", "startTimeNotEarlierThan": %s, "startTimeNotLaterThan": %s}}}}`,
		resources, locations, hours*3600, at(from), at(to))
}

const (
	scores = "recommendations 0 scores"
	shards = "recommendations 0 shards"
	window = "recommendations 0 recommendationsPerSpec k "
)
