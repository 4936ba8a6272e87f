package gcp_test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/obtain/evidence"
	"example.com/obtain/internal/gcp"
)

// signIn gives a cloud a service account whose tokens come from issue, on loopback.
func signIn(t *testing.T, f *fixture, issue http.HandlerFunc) {
	t.Helper()
	issuer := httptest.NewServer(issue)
	t.Cleanup(issuer.Close)
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	account, _ := json.Marshal(map[string]string{
		"type": "service_account", "client_email": "obtain@acme-ml.example", "token_uri": issuer.URL,
		"private_key": string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})),
	})
	file := filepath.Join(t.TempDir(), "account.json")
	if err := os.WriteFile(file, account, 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GOOGLE_APPLICATION_CREDENTIALS", file)
	t.Setenv("GOOGLE_CLOUD_QUOTA_PROJECT", "acme-billing")
	t.Setenv("GOOGLE_AUTH_TRUST_BOUNDARY_ENABLED", "false")
	if err := f.Authorize(); err != nil {
		t.Fatal(err)
	}
}

func TestATokenIsSentAndNeverRecorded(t *testing.T) {
	const token = "a-secret-token"
	f := connect(t, 0, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+token || r.Header.Get("X-Goog-User-Project") != "acme-billing" {
			t.Errorf("the headers are %v", r.Header)
		}
		region(w, r)
	})
	signIn(t, f, answer(http.StatusOK, `{"access_token":"`+token+`","token_type":"Bearer","expires_in":3600}`))
	record := getRegion(t.Context(), f.Session(gcp.SessionOptions{Now: start}), "acme-ml")
	if kept, _ := json.Marshal(record); record.Failure != nil || strings.Contains(string(kept), token) {
		t.Errorf("the record is %s", kept)
	}
}

func TestRevokedCredentialsAreNamedAndNotRetried(t *testing.T) {
	f := connect(t, 0, region)
	signIn(t, f, answer(http.StatusBadRequest, `{"error":"invalid_grant"}`))
	record := getRegion(t.Context(), f.Session(gcp.SessionOptions{Now: start}), "acme-ml")
	if !record.Failure.Has(evidence.CauseCredentials) || record.Exchanges[0].Attempts != 1 || f.calls.Load() != 0 {
		t.Errorf("got %+v after %d attempts", record.Failure, record.Exchanges[0].Attempts)
	}
}
