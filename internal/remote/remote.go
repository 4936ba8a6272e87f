// Package remote sets up the generated client for the command line: it guards
// the token, repeats calls safely, and turns problem documents into the errors
// that the same work gives locally.
package remote

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"example.com/obtain/internal/input"
	"example.com/obtain/internal/loopback"
	"example.com/obtain/openapi"
)

const (
	connectLimit = 15 * time.Second
	// timeLimit is longer than any server can be set to spend on a plan.
	timeLimit = 11 * time.Minute
)

// Options say which server to call, and as whom.
type Options struct {
	URL string
	// Token is sent as a bearer token, unless it is empty.
	Token string
	// OnRetry is told why a call failed, and how soon it is repeated.
	OnRetry func(cause error, wait time.Duration)
}

// New returns a client whose calls give an error for any reply but a success.
// Bad input is an input.Faults, and a missing object is store.ErrNotFound.
func New(o Options) (*openapi.Client, error) {
	// The URL is not quoted back, since it may hold a password.
	u, err := url.Parse(o.URL)
	if err != nil || u.Hostname() == "" || u.User != nil || strings.ContainsAny(o.URL, "?#") || u.Scheme != "https" && u.Scheme != "http" {
		return nil, input.Bad("--server", "want a URL with no user and no query, such as https://obtain.example.com")
	}
	transport := &http.Transport{
		Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true,
		DialContext: (&net.Dialer{Timeout: connectLimit}).DialContext, TLSHandshakeTimeout: connectLimit,
	}
	switch {
	case loopback.Is(u.Hostname()):
		transport.Proxy = nil
	case u.Scheme == "http" && o.Token != "":
		return nil, input.Bad("--server", "a token is not sent over plain http beyond loopback; use https")
	}
	return openapi.NewClient(u.String(), openapi.WithHTTPClient(sender{o, &http.Client{
		Transport:     transport,
		Timeout:       timeLimit,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}))
}

// Bytes returns the body of a call's reply.
func Bytes(response *http.Response, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	return io.ReadAll(response.Body)
}

// JSON decodes a call's reply: JSON[*plan.Plan](client.GetPlan(ctx, id)).
func JSON[T any](response *http.Response, err error) (value T, _ error) {
	data, err := Bytes(response, err)
	if err != nil {
		return value, err
	}
	if err := json.Unmarshal(data, &value); err != nil {
		return value, fmt.Errorf("cannot read the server's reply; is it a newer Obtain? %w", err)
	}
	return value, nil
}
