package testserver

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestTheCheckCatchesRepliesThatBreakTheSpec(t *testing.T) {
	spec, err := loadContract()
	if err != nil {
		t.Fatal(err)
	}
	for name, test := range map[string]struct {
		method, path      string
		status            int
		contentType, body string
		want              string
	}{
		"a good list":           {"GET", "/v1/plans", 200, "application/json", `{"items": []}`, ""},
		"null for a list":       {"GET", "/v1/plans", 200, "application/json", `{"items": null}`, "expected array"},
		"a plan with no fields": {"GET", "/v1/plans/1", 200, "application/json", `{}`, "missing properties"},
		"another status":        {"GET", "/v1/plans", 202, "application/json", `{"items": []}`, "no such status"},
		"a plain-text error":    {"GET", "/nowhere", 404, "text/plain", "not found", "content type"},
		"no Location":           {"POST", "/v1/plans", 201, "application/json", `{}`, "Location"},
	} {
		response := &http.Response{StatusCode: test.status, Header: http.Header{
			"Content-Type": {test.contentType}, "X-Content-Type-Options": {"nosniff"}, "Cache-Control": {"no-store"},
		}}
		err := spec.check(httptest.NewRequestWithContext(t.Context(), test.method, test.path, nil), response, []byte(test.body))
		if (err == nil) != (test.want == "") || err != nil && !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", name, err, test.want)
		}
	}
}
