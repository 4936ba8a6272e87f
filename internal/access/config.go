package access

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"example.com/obtain/internal/input"
	"example.com/obtain/internal/loopback"
	"example.com/obtain/plan"
)

// Config is the part of the server's configuration that is about access.
type Config struct {
	SignIn SignIn  `json:"signIn"`
	Grants []Grant `json:"grants"`
}

// SignIn lists the ways in which callers prove who they are.
type SignIn struct {
	OIDC   []Issuer `json:"oidc"`
	IAP    *IAP     `json:"iap"`
	Tokens []Token  `json:"tokens"`
}

// Issuer is an OpenID Connect provider whose ID tokens are taken as bearer tokens.
type Issuer struct {
	Issuer string `json:"issuer"`
	// Audience lists the values of which a token's aud must hold one.
	Audience []string `json:"audience"`
	// GroupsClaim names the claim that lists the caller's groups. Without it,
	// groups are ignored.
	GroupsClaim string `json:"groupsClaim"`
	// Domains are those whose emails it may vouch for, or "*". Left out they are all,
	// which only a lone issuer and Google may do.
	Domains []string `json:"domains"`
}

const everyDomain = "*"

func (i Issuer) vouchesFor(domain string) bool {
	return len(i.Domains) == 0 || slices.Contains(i.Domains, everyDomain) || slices.Contains(i.Domains, domain)
}

// IAP is Google's Identity-Aware Proxy, in front of the server.
type IAP struct {
	Audience []string `json:"audience"`
	// KeysURL replaces Google's address for the proxy's public keys.
	KeysURL string `json:"keysUrl"`
}

// Token is an API token, known only by its digest.
type Token struct {
	Name   string `json:"name"`
	SHA256 string `json:"sha256"`
}

// Grant gives a role on some projects to some members: emails, "token:NAME",
// "group:NAME" or "domain:NAME".
type Grant struct {
	Role     Role     `json:"role"`
	Projects []string `json:"projects"`
	Members  []string `json:"members"`
}

// Open reports whether no sign-in is configured, so that whoever reaches the
// server may do everything.
func (c Config) Open() bool {
	return len(c.SignIn.OIDC) == 0 && c.SignIn.IAP == nil && len(c.SignIn.Tokens) == 0
}

// Check names every fault, and puts what it can into its usual spelling.
func (c *Config) Check() input.Faults {
	var faults input.Faults
	c.checkIssuers(&faults)
	c.checkTokens(&faults)
	for i := range c.Grants {
		c.checkGrant(&c.Grants[i], fmt.Sprintf("grants[%d]", i), &faults)
	}
	switch {
	case c.Open() && len(c.Grants) > 0:
		faults.Add("signIn", "there are grants but no way to sign in, so they would hold nobody back; add oidc, iap or tokens")
	case !c.Open() && len(c.Grants) == 0:
		faults.Add("grants", "there are none, so nobody could use the server")
	}
	return faults
}

func (c *Config) checkIssuers(faults *input.Faults) {
	audience := func(path string, values []string) {
		if len(values) == 0 || slices.Contains(values, "") {
			faults.Add(path+".audience", "give the audience that tokens must be made for; without one, a token for any other service would do")
		}
	}
	secure := func(path, address string) {
		u, err := url.Parse(address)
		if err != nil || u.Host == "" || u.Scheme != "https" && (u.Scheme != "http" || !loopback.Is(u.Hostname())) {
			faults.Add(path, "want an https URL, such as %s", googleIssuer)
		}
	}
	for i, issuer := range c.SignIn.OIDC {
		path := fmt.Sprintf("signIn.oidc[%d]", i)
		secure(path+".issuer", issuer.Issuer)
		audience(path, issuer.Audience)
		// Google signs only for whoever holds a mailbox. Any other signs for what its administrator says.
		if len(issuer.Domains) == 0 && len(c.SignIn.OIDC) > 1 && issuer.Issuer != googleIssuer {
			faults.Add(path+".domains", `list the domains of its users' emails, or %q for any; otherwise it could sign for another issuer's users, and take their roles`, everyDomain)
		}
		for j, name := range issuer.Domains {
			if issuer.Domains[j] = strings.ToLower(name); name != everyDomain && !domain.MatchString(issuer.Domains[j]) {
				faults.Add(fmt.Sprintf("%s.domains[%d]", path, j), "%q is not a domain, such as example.com", input.Clip(name))
			}
		}
		if slices.ContainsFunc(c.SignIn.OIDC[:i], func(earlier Issuer) bool { return earlier.Issuer == issuer.Issuer }) {
			faults.Add(path+".issuer", "given twice; list all its audiences in one entry")
		}
	}
	if iap := c.SignIn.IAP; iap != nil {
		audience("signIn.iap", iap.Audience)
		if iap.KeysURL != "" {
			secure("signIn.iap.keysUrl", iap.KeysURL)
		}
	}
}

var (
	tokenName = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]{0,62}$`)
	sha256Hex = regexp.MustCompile(`^[0-9a-f]{64}$`)
	domain    = regexp.MustCompile(`^[a-z0-9-]+(\.[a-z0-9-]+)+$`)
	// An email is ASCII without a colon, so that none can pass for another in
	// lower case, or for another kind of member.
	email = regexp.MustCompile(`^[!-9;-?A-~]{1,128}@[A-Za-z0-9.-]{1,253}$`)
)

const tokenNameRule = "want a name of up to 63 letters, digits, dots, hyphens and underscores"

func (c *Config) checkTokens(faults *input.Faults) {
	for i := range c.SignIn.Tokens {
		token, path := &c.SignIn.Tokens[i], fmt.Sprintf("signIn.tokens[%d]", i)
		token.Name, token.SHA256 = strings.ToLower(token.Name), strings.ToLower(token.SHA256)
		if !tokenName.MatchString(token.Name) {
			faults.Add(path+".name", tokenNameRule)
		}
		// The value is not quoted back: it may be the token itself.
		if !sha256Hex.MatchString(token.SHA256) {
			faults.Add(path+".sha256", "want the 64 hexadecimal digits that `obtain token` prints, not the token")
		} else if slices.ContainsFunc(c.SignIn.Tokens[:i], func(earlier Token) bool { return earlier.SHA256 == token.SHA256 }) {
			faults.Add(path+".sha256", "the same token is listed twice")
		}
	}
}

func (c *Config) checkGrant(grant *Grant, path string, faults *input.Faults) {
	grant.Role = Role(strings.ToLower(string(grant.Role)))
	if allows[grant.Role] == nil {
		faults.Add(path+".role", "%s", input.Unknown("role", string(grant.Role), []string{string(Planner), string(Reviewer), string(Admin)}))
	}
	if len(grant.Projects) == 0 {
		faults.Add(path+".projects", `list the project ids, or "*" for every project`)
	}
	for i, text := range grant.Projects {
		var ok bool
		if grant.Projects[i], ok = plan.ProjectID(text); !ok && text != EveryProject {
			faults.Add(fmt.Sprintf("%s.projects[%d]", path, i), `%q is neither a project id nor "*"`, input.Clip(text))
		}
	}
	if len(grant.Members) == 0 {
		faults.Add(path+".members", "list who gets the role")
	}
	for i, text := range grant.Members {
		var fault string
		if grant.Members[i], fault = c.member(text); fault != "" {
			faults.Add(fmt.Sprintf("%s.members[%d]", path, i), "%s", fault)
		}
	}
}

// member returns a grant's member as identities spell it, or what is wrong with it.
func (c *Config) member(text string) (member, fault string) {
	kind, name, prefixed := strings.Cut(text, ":")
	kind = strings.ToLower(kind)
	if !prefixed {
		kind, name = "user", text
	}
	name = strings.TrimSpace(name)
	lower := strings.ToLower(name)
	switch {
	case kind == "token":
		if !slices.ContainsFunc(c.SignIn.Tokens, func(t Token) bool { return t.Name == lower }) {
			return "", fmt.Sprintf("signIn.tokens has no token named %q", input.Clip(name))
		}
		return "token:" + lower, ""
	case kind == "group" && name != "":
		if !slices.ContainsFunc(c.SignIn.OIDC, func(i Issuer) bool { return i.GroupsClaim != "" }) {
			return "", "no issuer has a groupsClaim, so nobody is in any group"
		}
		return "group:" + name, ""
	case kind == "domain" && domain.MatchString(lower):
		return "domain:" + lower, ""
	case (kind == "user" || kind == "serviceaccount") && email.MatchString(name):
		return lower, ""
	}
	return "", fmt.Sprintf("%q is not an email, token:NAME, group:NAME or domain:NAME", input.Clip(text))
}
