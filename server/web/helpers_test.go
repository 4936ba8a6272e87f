package web_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/net/html"

	"example.com/obtain/evidence"
	"example.com/obtain/internal/demo"
	"example.com/obtain/internal/store"
	"example.com/obtain/internal/testing/testserver"
	"example.com/obtain/openapi"
)

const (
	home    = "acme-ml"
	foreign = "secret-lab"
)

func job(project string, fields ...string) string {
	return fmt.Sprintf("{project: %s, shape: {accelerator: h100, nodes: 1}, locations: [us-central1-a], duration: 12h, within: 7d, %s}",
		project, strings.Join(fields, ", "))
}

func jobForm(project string) url.Values {
	return url.Values{"project": {project}, "hardware": {"h100"}, "count": {"8"}, "locations": {"us-central1-a"}, "duration": {"12h"}, "within": {"7d"}}
}

// rolesConfig has a token for each role on the home project, named after it.
func rolesConfig() string {
	var tokens []string
	for _, name := range []string{"no-role", "planner", "reviewer", "root"} {
		tokens = append(tokens, fmt.Sprintf("{name: %s, sha256: %q}", name, evidence.Digest([]byte(name))))
	}
	return fmt.Sprintf(`
signIn: {tokens: [%s]}
defaultProject: %s
grants:
  - {role: planner, projects: [%[3]s, spare], members: ["token:planner"]}
  - {role: reviewer, projects: [%[3]s], members: ["token:reviewer"]}
  - {role: admin, projects: ["*"], members: ["token:root"]}
`, strings.Join(tokens, ", "), foreign, home)
}

// demoFiles are the data folder of a demo, which is slow to make and so is made once.
var demoFiles = sync.OnceValues(func() (map[string][]byte, error) {
	dir, err := os.MkdirTemp("", "obtain-demo-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := demo.Seed(context.Background(), store.Options{DataDir: dir}, home, time.Now()); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	files := map[string][]byte{}
	for _, entry := range entries {
		data, readErr := os.ReadFile(filepath.Join(dir, entry.Name()))
		files[entry.Name()], err = data, errors.Join(err, readErr)
	}
	return files, err
})

// startDemo returns a server with the demo's plans, and the address of each by its name.
func startDemo(t *testing.T) (*testserver.Server, map[string]string) {
	t.Helper()
	options := store.Options{DataDir: t.TempDir()}
	files, err := demoFiles()
	for name, data := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(options.DataDir, name), data, 0o600))
	}
	if err != nil {
		t.Fatal(err)
	}
	s := testserver.Start(t, testserver.Options{Store: options})
	plans, err := s.Store.Plans(t.Context(), openapi.ListPlansParams{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	addresses := map[string]string{}
	for _, p := range slices.Backward(plans.Items) {
		addresses[p.Name] = "/plans/" + p.ID
	}
	return s, addresses
}

// visitor asks for pages without a browser, and follows no redirect.
type visitor struct {
	t          *testing.T
	url, token string
}

func as(t *testing.T, s *testserver.Server, token string) visitor { return visitor{t, s.URL, token} }

// page is a reply, with its HTML parsed.
type page struct {
	testserver.Reply
	root *html.Node
}

func (v visitor) do(method, path string, form url.Values, headers ...string) page {
	v.t.Helper()
	request, err := http.NewRequestWithContext(v.t.Context(), method, v.url+path, strings.NewReader(form.Encode()))
	if err != nil {
		v.t.Fatal(err)
	}
	request.Header.Set("Accept", "text/html")
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	if v.token != "" {
		request.Header.Set("Authorization", "Bearer "+v.token)
	}
	for pair := range slices.Chunk(headers, 2) {
		if request.Header.Set(pair[0], pair[1]); pair[0] == "Host" {
			request.Host = pair[1]
		}
	}
	request.Close = true
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		v.t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		v.t.Fatal(err)
	}
	root, _ := html.Parse(strings.NewReader(string(body)))
	return page{testserver.Reply{Status: response.StatusCode, Header: response.Header, Body: body}, root}
}

// open returns a page that must be there.
func (v visitor) open(path string) page {
	v.t.Helper()
	p := v.do(http.MethodGet, path, nil)
	p.Want(v.t, http.StatusOK)
	return p
}

// submit sends a form that must succeed, and returns where it leads.
func (v visitor) submit(path string, form url.Values) string {
	v.t.Helper()
	return v.do(http.MethodPost, path, form).Want(v.t, http.StatusSeeOther).Header.Get("Location")
}

func attribute(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

// find returns the elements that match a chain of "#id", ".class" and "tag".
func (p page) find(selector string) []*html.Node {
	found := []*html.Node{p.root}
	for step := range strings.FieldsSeq(selector) {
		var below []*html.Node
		for _, parent := range found {
			for n := range parent.Descendants() {
				if n.Type == html.ElementNode && (n.Data == step || "#"+attribute(n, "id") == step ||
					step[0] == '.' && slices.Contains(strings.Fields(attribute(n, "class")), step[1:])) {
					below = append(below, n)
				}
			}
		}
		found = below
	}
	return found
}

// text is that of all the elements that match.
func (p page) text(selector string) string {
	var b strings.Builder
	for _, parent := range p.find(selector) {
		for n := range parent.Descendants() {
			if n.Type == html.TextNode {
				b.WriteString(n.Data)
			}
		}
		b.WriteString(" ")
	}
	return strings.Join(strings.Fields(b.String()), " ")
}

func (p page) wantText(t *testing.T, selector string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if got := p.text(selector); !strings.Contains(got, phrase) {
			t.Errorf("%s lacks %q: %.700s", selector, phrase, got)
		}
	}
}
