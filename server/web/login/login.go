// Package login signs browsers in, through OpenID Connect's authorization-code
// flow. It only establishes an identity: the access.Gate checks the ID token and
// gives the roles, as it does for the API.
package login

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"example.com/obtain/internal/access"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/times"
)

const (
	// CallbackPath is where the issuer sends browsers back.
	CallbackPath = "/login/callback"

	sessionCookie   = "obtain-session"
	sessionLifetime = 8 * time.Hour
	// Each attempt has a cookie of its own, so that several tabs can sign in at once.
	attemptCookie   = "obtain-login-"
	attemptLifetime = 10 * time.Minute

	issuerTimeout  = 10 * time.Second
	maxReturnBytes = 1024
)

// Login knows callers by their session, where they send no other credentials.
type Login struct {
	gate *access.Gate
	// config is nil where there is no log-in.
	config   *Config
	jar      jar
	provider atomic.Pointer[oidc.Provider]
}

// New takes a Config that has passed Check, or nil for none.
func New(config *Config, gate *access.Gate) *Login {
	l := &Login{gate: gate, config: config}
	if config != nil {
		l.jar = newJar(*config)
	}
	return l
}

// Offered reports whether browsers can log in.
func (l *Login) Offered() bool { return l.config != nil }

// Caller is the Gate's, with a session as one more way in.
func (l *Login) Caller(r *http.Request) (access.Caller, error) {
	if identity, ok := l.Session(r); ok {
		return l.gate.Admit(identity)
	}
	return l.gate.Caller(r)
}

// Session returns who the browser has logged in as. A token in the request comes first.
func (l *Login) Session(r *http.Request) (identity access.Identity, ok bool) {
	ok = l.Offered() && r.Header.Get("Authorization") == "" && l.jar.get(r, sessionCookie, &identity)
	return identity, ok
}

// attempt is what a browser carries while it is away at the issuer.
type attempt struct{ Nonce, Verifier, Return string }

// Begin returns the issuer's address for a log-in that ends at a page of this server.
func (l *Login) Begin(w http.ResponseWriter, r *http.Request, page string) (string, error) {
	client, _, err := l.client(issuerContext(r))
	if err != nil {
		return "", err
	}
	state, a := rand.Text(), attempt{Nonce: rand.Text(), Verifier: oauth2.GenerateVerifier(), Return: local(page)}
	return client.AuthCodeURL(state, oidc.Nonce(a.Nonce), oauth2.S256ChallengeOption(a.Verifier)), l.jar.put(w, attemptCookie+state, a, attemptLifetime)
}

// local returns a path on this server. Browsers read a backslash as a slash,
// and two slashes as the start of another host.
func local(page string) string {
	_, err := url.Parse(page)
	if err != nil || len(page) > maxReturnBytes || !strings.HasPrefix(page, "/") || strings.HasPrefix(page, "//") || strings.Contains(page, `\`) {
		return "/"
	}
	return page
}

// Finish starts a session from the issuer's answer, and returns the page to go to.
func (l *Login) Finish(w http.ResponseWriter, r *http.Request) (string, error) {
	query := r.URL.Query()
	var a attempt
	if !l.jar.get(r, attemptCookie+query.Get("state"), &a) {
		return "", fmt.Errorf("%w: this log-in was not begun in this browser at %s, or took more than %s",
			access.ErrUnauthenticated, l.config.URL, times.FormatDuration(attemptLifetime))
	}
	l.jar.remove(w, attemptCookie+query.Get("state"))
	if refusal := query.Get("error"); refusal != "" {
		return "", fmt.Errorf("%w: the issuer answered %q", access.ErrUnauthenticated, input.Clip(refusal))
	}
	identity, err := l.redeem(issuerContext(r), query.Get("code"), a)
	if err != nil {
		return "", err
	}
	if _, err := l.gate.Admit(identity); err != nil {
		return "", err
	}
	// People are in more groups than a cookie holds.
	identity.Memberships = slices.DeleteFunc(identity.Memberships, func(membership string) bool {
		return !slices.ContainsFunc(l.gate.Grants, func(g access.Grant) bool { return slices.Contains(g.Members, membership) })
	})
	return a.Return, l.jar.put(w, sessionCookie, identity, sessionLifetime)
}

// End has the browser forget its session.
func (l *Login) End(w http.ResponseWriter) { l.jar.remove(w, sessionCookie) }

func (l *Login) redeem(ctx context.Context, code string, a attempt) (access.Identity, error) {
	client, provider, err := l.client(ctx)
	if err != nil {
		return access.Identity{}, err
	}
	tokens, err := client.Exchange(ctx, code, oauth2.VerifierOption(a.Verifier))
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok && refusal.Response.StatusCode < http.StatusInternalServerError {
		return access.Identity{}, fmt.Errorf("%w: the issuer refused the log-in with %q", access.ErrUnauthenticated, input.Clip(refusal.ErrorCode))
	} else if err != nil {
		return access.Identity{}, fmt.Errorf("%w: %w", access.ErrIssuerUnavailable, err)
	}
	raw, _ := tokens.Extra("id_token").(string)
	identity, err := l.gate.Identify(ctx, raw)
	if err != nil {
		return identity, err
	}
	// The gate has checked the signature, but takes tokens for other audiences too.
	token, err := provider.Verifier(&oidc.Config{ClientID: client.ClientID, InsecureSkipSignatureCheck: true}).Verify(ctx, raw)
	if err != nil || token.Nonce != a.Nonce {
		return access.Identity{}, fmt.Errorf("%w: the issuer's token was not made for this log-in", access.ErrUnauthenticated)
	}
	return identity, nil
}

func issuerContext(r *http.Request) context.Context {
	return oidc.ClientContext(r.Context(), &http.Client{Timeout: issuerTimeout})
}

// client finds the issuer's addresses at the first log-in, so that its outage
// cannot stop the server starting.
func (l *Login) client(ctx context.Context) (_ *oauth2.Config, provider *oidc.Provider, err error) {
	if provider = l.provider.Load(); provider == nil {
		if provider, err = oidc.NewProvider(ctx, l.config.issuer); err != nil {
			return nil, nil, fmt.Errorf("%w: %w", access.ErrIssuerUnavailable, err)
		}
		l.provider.Store(provider)
	}
	return &oauth2.Config{
		ClientID: l.config.ClientID, ClientSecret: l.config.secret, Endpoint: provider.Endpoint(),
		RedirectURL: l.config.URL + CallbackPath, Scopes: append([]string{oidc.ScopeOpenID, "email"}, l.config.Scopes...),
	}, provider, nil
}
