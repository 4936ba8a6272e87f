package access_test

import (
	"encoding/base64"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/obtain/internal/access"
	"example.com/obtain/internal/testing/accesstest"
)

const (
	iapHeader   = "X-Goog-IAP-JWT-Assertion"
	iapAudience = "/projects/1/global/backendServices/2"
	ml          = "ml@example.com"
)

func newGate(t *testing.T, config access.Config) *access.Gate {
	t.Helper()
	if faults := config.Check(); len(faults) > 0 {
		t.Fatal(faults)
	}
	return access.NewGate(config)
}

func request(t *testing.T, method string, headers ...string) *http.Request {
	r := httptest.NewRequestWithContext(t.Context(), method, "http://127.0.0.1:8080/v1/plans", nil)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	return r
}

func bearer(token string) []string { return []string{"Authorization", "Bearer " + token} }

func planners(project string, members ...string) access.Grant {
	return access.Grant{Role: access.Planner, Projects: []string{project}, Members: members}
}

func TestWhoIsLetIn(t *testing.T) {
	t.Parallel()
	issuer, proxy, stranger := accesstest.StartIssuer(t), accesstest.StartIssuer(t), accesstest.StartIssuer(t)
	secret, portal, _ := access.NewToken("Portal")
	scraper, prometheus, _ := access.NewToken("prometheus")
	gate := newGate(t, access.Config{
		SignIn: access.SignIn{
			OIDC:   []access.Issuer{{Issuer: issuer.URL, Audience: []string{"first", accesstest.Audience}, GroupsClaim: "groups"}},
			IAP:    &access.IAP{Audience: []string{iapAudience}, KeysURL: proxy.KeysURL},
			Tokens: []access.Token{portal, prometheus},
		},
		Grants: []access.Grant{
			planners("by-email", "user:ML@example.com", "serviceAccount:kueue@example.com"), planners("by-token", "token:portal"),
			planners("by-group", "group:ml@example.org"), planners("by-domain", "domain:example.net"),
		},
	})
	type claims = map[string]any
	viaIAP := func(email, domain string) []string {
		return []string{iapHeader, proxy.Token(email, claims{"iss": "https://cloud.google.com/iap", "aud": iapAudience, "email_verified": nil, "hd": domain})}
	}
	payload := strings.Split(issuer.Token(ml, nil), ".")[1]
	unsigned := base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"none"}`)) + "." + payload + "."

	for name, test := range map[string]struct {
		headers  []string
		wantName string
		wantOn   []string
		// wantRefusal is how the error ends.
		wantRefusal string
		forbidden   bool
	}{
		"an API token":                   {headers: bearer(secret), wantName: "token:portal", wantOn: []string{"by-token"}},
		"a scheme in lower case":         {headers: []string{"Authorization", "bearer  " + secret}, wantName: "token:portal", wantOn: []string{"by-token"}},
		"an API token with no grant":     {headers: bearer(scraper), wantName: "token:prometheus", wantOn: []string{}},
		"an email in any letter case":    {headers: bearer(issuer.Token("Ml@Example.com", nil)), wantName: ml, wantOn: []string{"by-email"}},
		"a quoted email_verified":        {headers: bearer(issuer.Token(ml, claims{"email_verified": "true"})), wantName: ml, wantOn: []string{"by-email"}},
		"one audience among several":     {headers: bearer(issuer.Token(ml, claims{"aud": []string{"other", "first"}})), wantName: ml, wantOn: []string{"by-email"}},
		"a group adds to an email":       {headers: bearer(issuer.Token(ml, claims{"groups": []string{"ml@example.org"}})), wantName: ml, wantOn: []string{"by-email", "by-group"}},
		"a domain":                       {headers: bearer(issuer.Token("ops@example.net", nil)), wantName: "ops@example.net", wantOn: []string{"by-domain"}},
		"IAP's header":                   {headers: viaIAP(ml, ""), wantName: ml, wantOn: []string{"by-email"}},
		"an account that a domain runs":  {headers: viaIAP("ops@example.net", "example.net"), wantName: "ops@example.net", wantOn: []string{"by-domain"}},
		"a token sent through the proxy": {headers: append(viaIAP(ml, ""), bearer(secret)...), wantName: "token:portal", wantOn: []string{"by-token"}},

		"no credentials":                      {wantRefusal: "Bearer TOKEN"},
		"IAP's unsigned header":               {headers: []string{"X-Goog-Authenticated-User-Email", "accounts.google.com:" + ml}, wantRefusal: "Bearer TOKEN"},
		"an empty token":                      {headers: bearer(""), wantRefusal: "that it trusts"},
		"a token's digest":                    {headers: bearer(portal.SHA256), wantRefusal: "that it trusts"},
		"an unsigned token":                   {headers: bearer(unsigned), wantRefusal: "that it trusts"},
		"another issuer":                      {headers: bearer(stranger.Token(ml, nil)), wantRefusal: "that it trusts"},
		"IAP's token as a bearer token":       {headers: bearer(viaIAP(ml, "")[1]), wantRefusal: "that it trusts"},
		"another issuer's signature":          {headers: bearer(stranger.Token(ml, claims{"iss": issuer.URL})), wantRefusal: "not valid yet"},
		"an issuer's token in IAP's header":   {headers: []string{iapHeader, issuer.Token(ml, claims{"aud": iapAudience})}, wantRefusal: "not valid yet"},
		"a token for later":                   {headers: bearer(issuer.Token(ml, claims{"nbf": time.Now().Add(time.Hour).Unix()})), wantRefusal: "not valid yet"},
		"an expired token":                    {headers: bearer(issuer.Token(ml, claims{"exp": 1})), wantRefusal: "has expired"},
		"a token that never expires":          {headers: bearer(issuer.Token(ml, claims{"exp": nil})), wantRefusal: "has expired"},
		"another audience":                    {headers: bearer(issuer.Token(ml, claims{"aud": "other"})), wantRefusal: "another audience"},
		"no audience":                         {headers: bearer(issuer.Token(ml, claims{"aud": nil})), wantRefusal: "another audience"},
		"an unverified email":                 {headers: bearer(issuer.Token(ml, claims{"email_verified": false})), wantRefusal: "no verified email"},
		"no word on whether it is verified":   {headers: bearer(issuer.Token(ml, claims{"email_verified": nil})), wantRefusal: "no verified email"},
		"an email that reads as a token":      {headers: bearer(issuer.Token("token:portal", nil)), wantRefusal: "no verified email"},
		"an email that reads as a group":      {headers: bearer(issuer.Token("group:ml@example.org", nil)), wantRefusal: "no verified email"},
		"an email that folds into another":    {headers: bearer(issuer.Token("\u212aueue@example.com", nil)), wantRefusal: "no verified email"},
		"an email with no grant":              {headers: bearer(issuer.Token("ops@example.com", nil)), wantRefusal: "no role on any project", forbidden: true},
		"a domain that only ends the same":    {headers: bearer(issuer.Token("ops@sub.example.net", nil)), wantRefusal: "no role on any project", forbidden: true},
		"a personal account at a firm's name": {headers: viaIAP("ops@example.net", ""), wantRefusal: "no role on any project", forbidden: true},
	} {
		t.Run(name, func(t *testing.T) {
			caller, err := gate.Caller(request(t, http.MethodGet, test.headers...))
			if test.wantRefusal != "" {
				want := map[bool]error{false: access.ErrUnauthenticated, true: access.ErrForbidden}[test.forbidden]
				if !errors.Is(err, want) || !strings.HasSuffix(err.Error(), test.wantRefusal) {
					t.Errorf("got %q, %v; want %v: ...%s", caller.Name, err, want, test.wantRefusal)
				}
				return
			}
			if diff := cmp.Diff(test.wantOn, caller.Projects(access.Plan)); diff != "" || caller.Name != test.wantName {
				t.Errorf("got %q, %v; want %q. Projects (-want +got):\n%s", caller.Name, err, test.wantName, diff)
			}
		})
	}
}

func TestAnIssuersOutageIsNoRefusalAndIsNotRemembered(t *testing.T) {
	t.Parallel()
	issuer := accesstest.StartIssuer(t)
	gate := newGate(t, access.Config{
		SignIn: access.SignIn{OIDC: []access.Issuer{{Issuer: issuer.URL, Audience: []string{accesstest.Audience}}}},
		Grants: []access.Grant{planners("acme-ml", ml)},
	})
	check := func(when string, down bool, want error) {
		t.Helper()
		issuer.Down.Store(down)
		if _, err := gate.Identify(t.Context(), issuer.Token(ml, nil)); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", when, err, want)
		}
	}
	check("down from the start", true, access.ErrIssuerUnavailable)
	check("up", false, nil)
	check("down, with its keys at hand", true, nil)
	issuer.Rotate()
	check("down, with a new key", true, access.ErrIssuerUnavailable)
	check("up, with a new key", false, nil)
}

func TestRequestsThatAnotherSiteCanCauseAreScreenedOut(t *testing.T) {
	t.Parallel()
	_, token, _ := access.NewToken("portal")
	open := newGate(t, access.Config{})
	closed := newGate(t, access.Config{SignIn: access.SignIn{Tokens: []access.Token{token}}, Grants: []access.Grant{planners("*", "token:portal")}})
	for name, test := range map[string]struct {
		gate         *access.Gate
		method, host string
		headers      []string
		refused      bool
	}{
		"curl":                             {gate: open, method: "POST", host: "127.0.0.1:8080"},
		"localhost":                        {gate: open, method: "POST", host: "LocalHost"},
		"IPv6 loopback":                    {gate: open, method: "GET", host: "[::1]:8080"},
		"the server's own page":            {gate: open, method: "POST", host: "localhost:8080", headers: []string{"Origin", "http://localhost:8080"}},
		"a link from another site":         {gate: open, method: "GET", host: "localhost", headers: []string{"Sec-Fetch-Site", "cross-site"}},
		"any name, once there is sign-in":  {gate: closed, method: "POST", host: "obtain.example.com"},
		"a foreign name":                   {gate: open, method: "GET", host: "example.com:8080", refused: true},
		"a name that starts like loopback": {gate: open, method: "GET", host: "127.0.0.1.example.com", refused: true},
		"no name":                          {gate: open, method: "GET", refused: true},
		"a form on another site":           {gate: open, method: "POST", host: "localhost", headers: []string{"Sec-Fetch-Site", "cross-site"}, refused: true},
		"a page on another local port":     {gate: open, method: "POST", host: "localhost:8080", headers: []string{"Origin", "http://localhost:3000"}, refused: true},
		"a sandboxed frame":                {gate: open, method: "POST", host: "localhost", headers: []string{"Origin", "null"}, refused: true},
		"another site, with sign-in too":   {gate: closed, method: "POST", host: "obtain.example.com", headers: []string{"Sec-Fetch-Site", "same-site"}, refused: true},
	} {
		r := request(t, test.method, test.headers...)
		r.Host = test.host
		if err := test.gate.Screen(r); errors.Is(err, access.ErrForbidden) != test.refused {
			t.Errorf("%s: got %v; want refused: %t", name, err, test.refused)
		}
	}
}

func TestRolesHoldOnlyOnTheirOwnProjects(t *testing.T) {
	t.Parallel()
	gate := access.NewGate(access.Config{Grants: []access.Grant{
		planners("a", ml), planners("b", ml), {Role: access.Reviewer, Projects: []string{"c"}, Members: []string{ml}},
	}})
	caller, err := gate.Admit(access.Identity{Name: ml})
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]bool{
		"plan a and b": caller.Can(access.Plan, "a", "b"), "plan a and c": caller.Can(access.Plan, "a", "c"),
		"read a and c": caller.Can(access.Read, "a", "c"), "audit a": caller.Can(access.Audit, "a"),
		"read what has no project": caller.Can(access.Read), "an unknown permission": caller.CanSomewhere("erase"),
		"the zero caller": access.Caller{}.CanSomewhere(access.Read),
	}
	for question, can := range got {
		if want := question == "plan a and b" || question == "read a and c"; can != want {
			t.Errorf("%s: got %t, want %t", question, can, want)
		}
	}
}

func TestAKeptIdentityFollowsTheGrantsUnlessNoneEverAppliedToIt(t *testing.T) {
	t.Parallel()
	gate := access.NewGate(access.Config{
		SignIn: access.SignIn{Tokens: []access.Token{{Name: "portal"}}},
		Grants: []access.Grant{{Role: access.Planner, Projects: []string{"acme-ml"}, Members: []string{"token:portal"}}},
	})
	for name, want := range map[string]bool{"token:portal": true, "token:removed": false, "gone@example.com": false, access.Local: true, "": true} {
		if got := gate.StillAllows(access.Identity{Name: name}, access.Plan, "acme-ml"); got != want {
			t.Errorf("%q: got %t", name, got)
		}
	}
}

func TestAnIssuerVouchesOnlyForItsOwnDomains(t *testing.T) {
	t.Parallel()
	own, partner := accesstest.StartIssuer(t), accesstest.StartIssuer(t)
	gate := newGate(t, access.Config{
		SignIn: access.SignIn{OIDC: []access.Issuer{
			{Issuer: own.URL, Audience: []string{accesstest.Audience}, Domains: []string{"*"}},
			{Issuer: partner.URL, Audience: []string{accesstest.Audience}, Domains: []string{"Partner.example"}},
		}},
		Grants: []access.Grant{planners("acme-ml", ml)},
	})
	for email, want := range map[string]error{"Ops@partner.EXAMPLE": nil, ml: access.ErrUnauthenticated, "ops@sub.partner.example": access.ErrUnauthenticated} {
		if _, err := gate.Identify(t.Context(), partner.Token(email, nil)); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", email, err, want)
		}
		if _, err := gate.Identify(t.Context(), own.Token(email, nil)); err != nil {
			t.Errorf("%s, from the issuer for any: %v", email, err)
		}
	}
}
