package simulator

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"hash/fnv"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // Google's days and timestamps are Pacific on every machine.

	"github.com/samber/lo"
)

// object is part of a reply. Replies are spelled out field by field, so that
// they do not share a mistake with the client types that read them.
type object map[string]any

// and adds fields.
func (o object) and(fields object) object {
	maps.Copy(o, fields)
	return o
}

// with adds a field only if it is present, since Google leaves out empty ones.
func (o object) with(present bool, name string, value any) object {
	if present {
		o[name] = value
	}
	return o
}

// refusal is an error reply.
type refusal struct {
	status          int
	reason, message string
	info            object
}

func refuse(status int, reason, format string, args ...any) *refusal {
	return &refusal{status: status, reason: reason, message: fmt.Sprintf(format, args...)}
}

func invalid(format string, args ...any) *refusal {
	return refuse(http.StatusBadRequest, "invalid", format, args...)
}

func invalidField(field string, value any, why string) *refusal {
	return invalid("Invalid value for field '%s': '%v'. %s", field, value, why)
}

func notFound(resource string) *refusal {
	return refuse(http.StatusNotFound, "notFound", "The resource '%s' was not found", resource)
}

func (e *refusal) because(reason string, metadata object) *refusal {
	e.info = object{"@type": "type.googleapis.com/google.rpc.ErrorInfo", "domain": "googleapis.com", "reason": reason, "metadata": metadata}
	return e
}

// body gives Compute's errors a list of reasons, and those of newer APIs a status.
func (e *refusal) body(method Method) object {
	domain := lo.Ternary(e.info != nil, "usageLimits", "global")
	return object{"error": object{"code": e.status, "message": e.message}.
		with(method.isCompute(), "errors", []object{{"domain": domain, "reason": e.reason, "message": e.message}}).
		with(!method.isCompute() || e.info != nil, "status", statusNames[e.status]).
		with(e.info != nil, "details", []object{e.info})}
}

var statusNames = map[int]string{
	http.StatusBadRequest: "INVALID_ARGUMENT", http.StatusUnauthorized: "UNAUTHENTICATED", http.StatusForbidden: "PERMISSION_DENIED",
	http.StatusNotFound: "NOT_FOUND", http.StatusTooManyRequests: "RESOURCE_EXHAUSTED",
	http.StatusInternalServerError: "INTERNAL", http.StatusServiceUnavailable: "UNAVAILABLE",
}

// page cuts the requested page out of a list. The request's sizeParameter and
// the scenario may each shorten it. The token is empty on the last page.
func page[T any](r *request, all []T, sizeParameter string, most int) (items []T, token string, _ *refusal) {
	asked, err := strconv.Atoi(cmp.Or(r.query.Get(sizeParameter), "0"))
	if err != nil || asked < 0 {
		return nil, "", invalidField(sizeParameter, r.query.Get(sizeParameter), "Must be a number that is not negative.")
	}
	from := 0
	if given := r.query.Get("pageToken"); given != "" {
		offset, _ := base64.RawURLEncoding.DecodeString(given) // A token that does not decode fails below.
		from, err = strconv.Atoi(string(offset))
		if err != nil || from < 0 || from > len(all) {
			return nil, "", invalidField("pageToken", given, "Supplied page token is invalid.")
		}
	}
	to := from + min(most, cmp.Or(asked, most), cmp.Or(r.world.PageSize, most))
	if to >= len(all) {
		return all[from:], "", nil
	}
	return all[from:to], base64.RawURLEncoding.EncodeToString([]byte(strconv.Itoa(to))), nil
}

// ProjectNumber is the number that the simulator gives a project id.
func ProjectNumber(project string) string {
	const smallest = 100_000_000_000
	if _, err := strconv.ParseUint(project, 10, 64); err == nil {
		return project
	}
	return strconv.FormatUint(smallest+hash(project)%(9*smallest), 10)
}

// hash takes the place of random numbers, so that replies are repeatable.
func hash(parts ...string) uint64 {
	h := fnv.New64a()
	_, _ = h.Write([]byte(strings.Join(parts, "\x00") + "\x00")) // A hash never fails to write.
	return h.Sum64() >> 8                                        // FNV mixes its low bits poorly.
}

// The zone data is linked in.
var pacific = sync.OnceValue(func() *time.Location { return lo.Must(time.LoadLocation("America/Los_Angeles")) })

func pacificTime(t time.Time) string { return t.In(pacific()).Format("2006-01-02T15:04:05.000-07:00") }

// link is the URL of something in the request's project.
func (r *request) link(path string) string {
	return "https://www.googleapis.com/compute/" + r.Version + "/projects/" + r.Project + path
}

// resource starts a Compute resource with the fields that all of them have.
func (r *request) resource(kind, name, path string) object {
	return object{
		"kind": "compute#" + kind, "name": name, "selfLink": r.link(path),
		"id": strconv.FormatUint(hash(path, name), 10), "creationTimestamp": "1969-12-31T16:00:00.000-08:00",
	}
}
