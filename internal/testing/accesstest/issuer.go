// Package accesstest runs an OpenID Connect issuer on loopback, for tests.
package accesstest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
)

// Audience is that of an Issuer's tokens, unless their claims say otherwise.
const Audience = "https://obtain.example.com"

// Issuer serves a discovery document and its keys, and signs tokens.
type Issuer struct {
	URL, KeysURL string
	// Down makes it answer every request with 503.
	Down atomic.Bool

	t   testing.TB
	key atomic.Pointer[jose.JSONWebKey]
}

// StartIssuer runs an issuer until the test ends.
func StartIssuer(t testing.TB) *Issuer {
	i := &Issuer{t: t}
	i.Rotate()
	server := httptest.NewServer(http.HandlerFunc(i.serve))
	t.Cleanup(server.Close)
	i.URL, i.KeysURL = server.URL, server.URL+"/keys"
	return i
}

func (i *Issuer) serve(w http.ResponseWriter, r *http.Request) {
	document, ok := map[string]any{
		"/keys": jose.JSONWebKeySet{Keys: []jose.JSONWebKey{i.key.Load().Public()}},
		"/.well-known/openid-configuration": map[string]any{
			"issuer": i.URL, "jwks_uri": i.KeysURL, "id_token_signing_alg_values_supported": []string{"ES256"},
		},
	}[r.URL.Path]
	switch {
	case i.Down.Load():
		w.WriteHeader(http.StatusServiceUnavailable)
	case !ok:
		http.NotFound(w, r)
	default:
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(document) // A client that left shows in its own test.
	}
}

// Rotate replaces the signing key.
func (i *Issuer) Rotate() {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		i.t.Fatal(err)
	}
	i.key.Store(&jose.JSONWebKey{Key: key, KeyID: rand.Text(), Algorithm: "ES256", Use: "sig"})
}

// Token signs a good ID token for a verified email, after changing some of its
// claims. A nil value drops its claim.
func (i *Issuer) Token(email string, changes map[string]any) string {
	claims := map[string]any{
		"iss": i.URL, "aud": Audience, "sub": "1", "exp": time.Now().Add(time.Hour).Unix(), "email": email, "email_verified": true,
	}
	maps.Copy(claims, changes)
	maps.DeleteFunc(claims, func(_ string, value any) bool { return value == nil })
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: jose.ES256, Key: i.key.Load()}, nil)
	if err != nil {
		i.t.Fatal(err)
	}
	token, err := jwt.Signed(signer).Claims(claims).Serialize()
	if err != nil {
		i.t.Fatal(err)
	}
	return token
}
