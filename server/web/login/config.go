package login

import (
	"net/url"
	"slices"
	"strings"

	"example.com/obtain/internal/access"
	"example.com/obtain/internal/disk"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/loopback"
)

// minSecretLength keeps the cookies' key, which derives from the secret, from being guessed.
const minSecretLength = 20

// Config registers the server with an issuer as an OAuth client.
type Config struct {
	// URL is where browsers reach the server.
	URL string `json:"url"`
	// ClientID is an audience of one of signIn.oidc, which makes that the issuer.
	ClientID         string `json:"clientId"`
	ClientSecretFile string `json:"clientSecretFile"`
	// Scopes are asked for besides openid and email. Some issuers want one for groups.
	Scopes []string `json:"scopes"`

	issuer, secret string
}

// Check reads the secret and names every fault. A nil Config has none.
func (c *Config) Check(signIn access.SignIn) (faults input.Faults) {
	if c == nil {
		return nil
	}
	u, err := url.Parse(strings.TrimSuffix(c.URL, "/"))
	if err != nil || u.Host == "" || u.String() != u.Scheme+"://"+u.Host || u.Scheme != "https" && (u.Scheme != "http" || !loopback.Is(u.Hostname())) {
		faults.Add("login.url", "want the https address at which browsers reach this server, with no path, such as https://obtain.example.com")
	} else {
		c.URL = strings.ToLower(u.String())
	}

	issuers := slices.DeleteFunc(slices.Clone(signIn.OIDC), func(i access.Issuer) bool { return !slices.Contains(i.Audience, c.ClientID) })
	if len(issuers) != 1 {
		faults.Add("login.clientId", "give the OAuth client's id, and list it in the audience of its issuer, and no other, under signIn.oidc")
	} else {
		c.issuer = issuers[0].Issuer
	}

	// Neither the name nor the error is quoted back: the name may be the secret itself.
	secret, err := disk.Text(c.ClientSecretFile)
	c.secret = strings.TrimSpace(secret)
	if err != nil {
		faults.Add("login.clientSecretFile", "want the path of a readable text file that holds the OAuth client's secret")
	} else if len(c.secret) < minSecretLength {
		faults.Add("login.clientSecretFile", "the secret also protects the cookies, so it needs at least %d characters", minSecretLength)
	}
	return faults
}
