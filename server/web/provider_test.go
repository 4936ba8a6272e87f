package web_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"golang.org/x/oauth2"

	"example.com/obtain/internal/testing/accesstest"
)

const (
	clientID = "obtain-pages"
	secret   = "a-secret-of-the-usual-length"
	email    = "ml@example.com"
)

// provider is an issuer that lets in whoever comes, and holds clients to the protocol.
type provider struct {
	*httptest.Server
	keys *accesstest.Issuer
	// claims change the next tokens, and answer the next redirects back.
	claims map[string]any
	answer url.Values
	asked  sync.Map // Each authorization request, by its code.
}

func startProvider(t *testing.T) *provider {
	p, mux := &provider{keys: accesstest.StartIssuer(t)}, http.NewServeMux()
	reply := func(w http.ResponseWriter, status int, body map[string]any) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(body)
	}
	mux.HandleFunc("GET /.well-known/openid-configuration", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, map[string]any{
			"issuer": p.URL, "jwks_uri": p.keys.KeysURL, "id_token_signing_alg_values_supported": []string{"ES256"},
			"authorization_endpoint": p.URL + "/authorize", "token_endpoint": p.URL + "/token",
		})
	})
	mux.HandleFunc("GET /authorize", func(w http.ResponseWriter, r *http.Request) {
		query, code := r.URL.Query(), oauth2.GenerateVerifier()
		if query.Get("code_challenge_method") != "S256" || query.Get("nonce") == "" || query.Get("scope") != "openid email groups" {
			t.Errorf("the issuer was asked %v", query)
		}
		p.asked.Store(code, query)
		answer := url.Values{"code": {code}, "state": query["state"]}
		maps.Copy(answer, p.answer)
		http.Redirect(w, r, query.Get("redirect_uri")+"?"+answer.Encode(), http.StatusFound)
	})
	mux.HandleFunc("POST /token", func(w http.ResponseWriter, r *http.Request) {
		stored, _ := p.asked.LoadAndDelete(r.FormValue("code"))
		asked, _ := stored.(url.Values)
		if id, password, _ := r.BasicAuth(); id != clientID || password != secret || r.FormValue("redirect_uri") != asked.Get("redirect_uri") ||
			oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) != asked.Get("code_challenge") {
			reply(w, http.StatusBadRequest, map[string]any{"error": "invalid_grant"})
			return
		}
		claims := map[string]any{"iss": p.URL, "aud": clientID, "nonce": asked.Get("nonce")}
		maps.Copy(claims, p.claims)
		reply(w, http.StatusOK, map[string]any{"access_token": "unused", "token_type": "Bearer", "id_token": p.keys.Token(email, claims)})
	})
	p.Server = httptest.NewServer(mux)
	t.Cleanup(p.Close)
	return p
}

func secretFile(t *testing.T, content string) string {
	name := filepath.Join(t.TempDir(), "secret")
	if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}
