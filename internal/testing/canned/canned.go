// Package canned answers Google's client libraries from fixed replies, with no server.
package canned

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"example.com/obtain/evidence"
	"example.com/obtain/internal/gcp"
)

// Now is the clock of every session.
var Now = time.Date(2027, 3, 1, 9, 0, 0, 0, time.UTC)

// Reply answers the requests that have When in their URL or body.
type Reply struct {
	When string
	// Status is 200 unless set.
	Status int
	Body   string
}

// Google answers each request with the first reply that suits it. A request
// that none suits fails.
func Google(replies ...Reply) *gcp.Session {
	return gcp.Offline(Now, func(e evidence.Exchange) (evidence.Exchange, bool) {
		i := slices.IndexFunc(replies, func(r Reply) bool { return strings.Contains(e.URL+string(e.RequestBody.Bytes), r.When) })
		if i < 0 {
			return e, false
		}
		e.Status, e.ResponseBody, e.ObservedAt = cmp.Or(replies[i].Status, http.StatusOK), evidence.NewBody([]byte(replies[i].Body)), Now
		return e, true
	})
}

// Cause is a failure's cause, or empty for no failure.
func Cause(failure *evidence.Failure) evidence.Cause {
	if failure == nil {
		return ""
	}
	return failure.Cause
}
