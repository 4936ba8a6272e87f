// Package notify sends messages as signed Standard Webhooks, or to Slack. Where
// they may go is set in the server's configuration, and nowhere else.
package notify

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"example.com/obtain/internal/access"
	"example.com/obtain/internal/disk"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/loopback"
	"example.com/obtain/plan"
)

// The types of destination.
const (
	Webhook = "webhook"
	Slack   = "slack"
)

// Destination is a place that messages may go to.
type Destination struct {
	Name string `json:"name"`
	Type string `json:"type"`
	// Projects are those whose results it may be sent; "*" is all.
	Projects []string `json:"projects"`
	// The address is given in one of three ways. Slack's is a secret, so never as URL.
	URL     string `json:"url"`
	URLFile string `json:"urlFile"`
	URLEnv  string `json:"urlEnv"`
	// A webhook's signing secret is in a file or a variable. Several, apart by
	// white space, all sign, so that one can be replaced without a gap.
	SecretFile string `json:"secretFile"`
	SecretEnv  string `json:"secretEnv"`
}

// Destinations are all that a server has.
type Destinations []Destination

// For returns those that may be sent the results of all the projects.
func (ds Destinations) For(projects []string) Destinations {
	return slices.DeleteFunc(slices.Clone(ds), func(d Destination) bool {
		return !slices.Contains(d.Projects, access.EveryProject) && slices.ContainsFunc(projects, func(id string) bool { return !slices.Contains(d.Projects, id) })
	})
}

// Names lists their names.
func (ds Destinations) Names() []string {
	names := make([]string, len(ds))
	for i, d := range ds {
		names[i] = d.Name
	}
	return names
}

// Check tidies the spelling of the destinations at a path of the configuration,
// and names their faults. It reads no secret.
func (ds Destinations) Check(path string) (faults input.Faults) {
	for i := range ds {
		at := fmt.Sprintf("%s[%d]", path, i)
		faults = append(faults, ds[i].check(at)...)
		if slices.Contains(ds[:i].Names(), ds[i].Name) {
			faults.Add(at+".name", "given twice")
		}
	}
	return faults
}

func (d *Destination) check(at string) (faults input.Faults) {
	d.Name, d.Type = strings.ToLower(d.Name), strings.ToLower(d.Type)
	if !regexp.MustCompile(`^[a-z0-9][a-z0-9._-]{0,62}$`).MatchString(d.Name) {
		faults.Add(at+".name", "give a name of up to 63 letters, digits, dots, hyphens and underscores")
	}
	if len(d.Projects) == 0 {
		faults.Add(at+".projects", "list the projects whose results may go here, or %q for all", access.EveryProject)
	}
	for i, given := range d.Projects {
		var ok bool
		if d.Projects[i], ok = plan.ProjectID(given); !ok && given != access.EveryProject {
			faults.Add(fmt.Sprintf("%s.projects[%d]", at, i), "%q is not a project id", input.Clip(given))
		}
	}
	switch {
	case d.Type == Slack && d.URL != "":
		faults.Add(at+".url", "Slack's address is a secret; give it by urlFile or urlEnv")
	case count(d.URL, d.URLFile, d.URLEnv) != 1:
		faults.Add(at+".url", "give one of url, urlFile and urlEnv")
	case d.URL != "":
		if _, err := d.address(); err != nil {
			faults.Add(at+".url", "%v", err)
		}
	}
	switch secrets := count(d.SecretFile, d.SecretEnv); {
	case d.Type != Webhook && d.Type != Slack:
		faults.Add(at+".type", "%s", input.Unknown("type", d.Type, []string{Webhook, Slack}))
	case d.Type == Webhook && secrets != 1:
		faults.Add(at+".secretFile", "give one of secretFile and secretEnv")
	case d.Type == Slack && secrets > 0:
		faults.Add(at+".secretFile", "a Slack message is not signed; leave the secret out")
	}
	return faults
}

func count(settings ...string) int {
	return len(slices.DeleteFunc(settings, func(s string) bool { return s == "" }))
}

// CheckSecrets names every address and secret that cannot be read or used.
func (ds Destinations) CheckSecrets(path string) (faults input.Faults) {
	for i, d := range ds {
		_, addressErr := d.address()
		_, secretErr := d.signers()
		for _, err := range []error{addressErr, secretErr} {
			if err != nil {
				faults.Add(fmt.Sprintf("%s[%d]", path, i), "%v", err)
			}
		}
	}
	return faults
}

// read is called for each message, so that a replaced file needs no restart.
func read(file, variable string) (string, error) {
	text, source := os.Getenv(variable), "the variable "+variable
	if file != "" {
		data, err := disk.Text(file)
		if err != nil {
			return "", err
		}
		text, source = data, file
	}
	if text = strings.TrimSpace(text); text == "" {
		return "", fmt.Errorf("%s is empty", source)
	}
	return text, nil
}

// address never quotes the address in an error.
func (d Destination) address() (text string, err error) {
	text = d.URL
	if text == "" {
		if text, err = read(d.URLFile, d.URLEnv); err != nil {
			return "", err
		}
	}
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" {
		return "", errors.New("the address is not a URL")
	}
	if u.Scheme != "https" && (u.Scheme != "http" || !loopback.Is(u.Hostname())) {
		return "", errors.New("the address must be https, unless it is on loopback")
	}
	return text, nil
}

func (d Destination) signers() ([]*standardwebhooks.Webhook, error) {
	if d.Type != Webhook {
		return nil, nil
	}
	text, err := read(d.SecretFile, d.SecretEnv)
	if err != nil {
		return nil, err
	}
	var signers []*standardwebhooks.Webhook
	for secret := range strings.FieldsSeq(text) {
		const shortest = 32 // characters, for the 24 bytes that the standard asks for
		signer, err := standardwebhooks.NewWebhook(secret)
		if err != nil || len(strings.TrimRight(strings.TrimPrefix(secret, "whsec_"), "=")) < shortest {
			return nil, errors.New("the secret must be at least 24 bytes in base64; make one with: echo whsec_$(openssl rand -base64 32)")
		}
		signers = append(signers, signer)
	}
	return signers, nil
}
