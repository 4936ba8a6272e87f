package explain

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

var expiries = map[string]string{
	"Backing off the priority until 2027-03-01 20:50:00 UTC.": "2027-03-01T20:50:00Z",
	"In backoff until 2027-03-01T20:50:00Z.":                  "2027-03-01T20:50:00Z",
	"until 2027-03-01T12:50:00.5-08:00":                       "2027-03-01T20:50:00Z",
	"until 2027-03-02 02:20:00 +0530.":                        "2027-03-01T20:50:00Z",
	"until\u00a02027-03-01\n  20:50:00 UTC.":                  "2027-03-01T20:50:00Z",
	"until 2027-03-01 20:50:00 IST.":                          "",
	"until 2027-02-30 20:50:00 UTC.":                          "",
	"No matching configuration is available (0/4 available)":  "",
}

func TestExpiry(t *testing.T) {
	for message, want := range expiries {
		got := ""
		if until := expiry(message); !until.IsZero() {
			got = until.Format(time.RFC3339)
		}
		if got != want {
			t.Errorf("%q ends at %q, want %q", message, got, want)
		}
	}
}

var eventMessages = map[string][2][]string{
	"Node scale up in zones [b, a] associated with this pod failed: GCE out of resources. Pod is at risk": {{"OutOfResources"}, {"a", "b"}},
	"Node scale up in zones a associated with this pod failed: GCE quota exceeded, IP space exhausted.":   {{"QuotaExceeded", "IpSpaceExhausted"}, {"a"}},
	"Node scale up in zones associated with this pod failed: Internal error.":                             {{"InternalError"}, {}},
	"Reservation not found or incorrectly shared, Invalid Reservation":                                    {{"InvalidReservation"}, nil},
}

func TestEventMessages(t *testing.T) {
	for message, want := range eventMessages {
		if diff := cmp.Diff(want, [2][]string{eventReasons(message), eventZones(message)}); diff != "" {
			t.Errorf("%q: %s", message, diff)
		}
	}
}

func FuzzMessages(f *testing.F) {
	for message := range expiries {
		f.Add(message)
	}
	for message := range eventMessages {
		f.Add(message)
	}
	f.Fuzz(func(t *testing.T, message string) {
		if until := expiry(message); !until.IsZero() {
			if _, err := json.Marshal(until); err != nil || !expiry("until "+until.Format("2006-01-02 15:04:05.999999999 MST")).Equal(until) {
				t.Errorf("%v does not survive being written: %v", until, err)
			}
		}
		if len(eventReasons(message)) == 0 {
			t.Error("a failure with no reason")
		}
		for _, zone := range eventZones(message) {
			if zone == "" || strings.ContainsAny(zone, ", ") {
				t.Errorf("zone %q", zone)
			}
		}
	})
}
