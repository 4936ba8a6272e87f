package access

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
	"golang.org/x/sync/singleflight"
	"golang.org/x/time/rate"
)

const (
	googleIssuer = "https://accounts.google.com"
	iapIssuer    = "https://cloud.google.com/iap"
	iapKeysURL   = "https://www.gstatic.com/iap/verify/public_key-jwk"

	// keysLifetime is how long a key that its issuer has withdrawn stays trusted.
	keysLifetime = time.Hour
	fetchTimeout = 10 * time.Second
)

// issuer checks the tokens of one provider.
type issuer struct {
	Issuer
	// keysURL is set for IAP alone, which has no discovery document.
	keysURL string
	client  *http.Client
	loading singleflight.Group
	loaded  atomic.Pointer[datedVerifier]
}

type datedVerifier struct {
	*oidc.IDTokenVerifier
	since time.Time
}

func newIssuer(settings Issuer) *issuer {
	return &issuer{Issuer: settings, client: &http.Client{Timeout: fetchTimeout, Transport: paced{rate.NewLimiter(1, 10)}}}
}

func newIAP(settings IAP) *issuer {
	i := newIssuer(Issuer{Issuer: iapIssuer, Audience: settings.Audience})
	i.keysURL = cmp.Or(settings.KeysURL, iapKeysURL)
	return i
}

// paced keeps a stream of bad tokens, each of which has the keys fetched
// again, from being passed on to the issuer.
type paced struct{ *rate.Limiter }

func (p paced) RoundTrip(r *http.Request) (*http.Response, error) {
	if err := p.Wait(r.Context()); err != nil {
		return nil, err
	}
	return http.DefaultTransport.RoundTrip(r)
}

// claimedIssuer reads who a token says it is from, only to choose who checks it.
func claimedIssuer(token string) string {
	parsed, err := jwt.ParseSigned(token, []jose.SignatureAlgorithm{
		jose.RS256, jose.RS384, jose.RS512, jose.ES256, jose.ES384, jose.ES512, jose.PS256, jose.PS384, jose.PS512, jose.EdDSA,
	})
	var claims jwt.Claims
	if err != nil || parsed.UnsafeClaimsWithoutVerification(&claims) != nil {
		return ""
	}
	if "https://"+claims.Issuer == googleIssuer { // Google writes its name both ways.
		return googleIssuer
	}
	return claims.Issuer
}

func (i *issuer) verifier(ctx context.Context) (*oidc.IDTokenVerifier, error) {
	if v := i.loaded.Load(); v != nil && time.Since(v.since) < keysLifetime {
		return v.IDTokenVerifier, nil
	}
	_, err, _ := i.loading.Do("", func() (any, error) {
		// Other requests wait for this answer, so it outlives the one that asked.
		provider, err := i.discover(oidc.ClientContext(context.WithoutCancel(ctx), i.client))
		if err == nil {
			// identify checks the audience, as there may be several.
			i.loaded.Store(&datedVerifier{provider.Verifier(&oidc.Config{SkipClientIDCheck: true}), time.Now()})
		}
		return provider, err
	})
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrIssuerUnavailable, err)
	}
	return i.loaded.Load().IDTokenVerifier, nil
}

func (i *issuer) discover(ctx context.Context) (*oidc.Provider, error) {
	if i.keysURL == "" {
		return oidc.NewProvider(ctx, i.Issuer.Issuer)
	}
	return (&oidc.ProviderConfig{IssuerURL: i.Issuer.Issuer, JWKSURL: i.keysURL, Algorithms: []string{oidc.ES256}}).NewProvider(ctx), nil
}

func (i *issuer) identify(ctx context.Context, raw string) (Identity, error) {
	verifier, err := i.verifier(ctx)
	if err != nil {
		return Identity{}, err
	}
	token, err := verifier.Verify(ctx, raw)
	var claims map[string]any
	switch _, expired := errors.AsType[*oidc.TokenExpiredError](err); {
	case expired:
		return Identity{}, fmt.Errorf("%w: the token has expired", ErrUnauthenticated)
	case err != nil && strings.HasPrefix(err.Error(), "failed to verify signature: fetching keys"): // go-oidc has no type for it.
		return Identity{}, fmt.Errorf("%w: %w", ErrIssuerUnavailable, err)
	case err != nil || token.Claims(&claims) != nil:
		return Identity{}, fmt.Errorf("%w: the token is not signed by its issuer, or is not valid yet", ErrUnauthenticated)
	case !slices.ContainsFunc(token.Audience, func(audience string) bool { return slices.Contains(i.Audience, audience) }):
		return Identity{}, fmt.Errorf("%w: the token was made for another audience", ErrUnauthenticated)
	}
	return i.identity(claims)
}

func (i *issuer) identity(claims map[string]any) (Identity, error) {
	isIAP := i.keysURL != ""
	address, _ := claims["email"].(string)
	// IAP vouches for the email without the claim, and some issuers quote its value.
	if verified := isIAP || fmt.Sprint(claims["email_verified"]) == "true"; !verified || !email.MatchString(address) {
		return Identity{}, fmt.Errorf("%w: the token has no verified email", ErrUnauthenticated)
	}
	identity := Identity{Name: strings.ToLower(address)}

	_, domain, _ := strings.Cut(identity.Name, "@")
	if !i.vouchesFor(domain) {
		return Identity{}, fmt.Errorf("%w: the token's issuer is not trusted for emails at %s", ErrUnauthenticated, domain)
	}
	if isIAP || i.Issuer.Issuer == googleIssuer {
		// A personal Google account can have a company's address, and keep it
		// after leaving. Only hd shows that the company manages the account.
		domain, _ = claims["hd"].(string)
	}
	if domain != "" {
		identity.Memberships = append(identity.Memberships, "domain:"+strings.ToLower(domain))
	}
	if groups, ok := claims[i.GroupsClaim].([]any); ok && i.GroupsClaim != "" {
		for _, group := range groups {
			identity.Memberships = append(identity.Memberships, fmt.Sprint("group:", group))
		}
	}
	return identity, nil
}
