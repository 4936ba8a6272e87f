package testserver

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/go-chi/chi/v5"
	"github.com/santhosh-tekuri/jsonschema/v5"
	"sigs.k8s.io/yaml"

	"example.com/obtain/internal/apispec"
	"example.com/obtain/openapi"
)

// checked is a transport that fails the test on a reply that breaks the spec.
type checked struct {
	t    testing.TB
	next http.RoundTripper
}

func (c checked) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := c.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(response.Body)
	if err = errors.Join(err, response.Body.Close()); err != nil {
		return nil, err
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	spec, err := loadContract()
	if err == nil {
		err = spec.check(request, response, body)
	}
	if err != nil {
		c.t.Errorf("the %d for %s %.100s breaks the spec: %.2000s", response.StatusCode, request.Method, request.URL.Path, err.Error())
	}
	return response, nil
}

// contract is what the spec says of replies.
type contract struct {
	Paths      map[string]map[string]struct{ Responses map[string]declared }
	Components struct {
		Responses map[string]declared
		Headers   map[string]header
	}

	routes   *chi.Mux
	mu       sync.Mutex
	compiler *jsonschema.Compiler
}

// declared is one response of the spec.
type declared struct {
	Ref     string `json:"$ref"`
	Headers map[string]header
	Content map[string]any
}

type header struct {
	Ref      string `json:"$ref"`
	Required bool
}

const (
	specURL    = "urn:obtain:openapi"
	problemRef = "#/components/responses/Problem"
)

var loadContract = sync.OnceValues(func() (*contract, error) {
	data, err := yaml.YAMLToJSON(openapi.Spec)
	if err != nil {
		return nil, err
	}
	c := &contract{routes: chi.NewRouter(), compiler: jsonschema.NewCompiler()}
	for _, op := range apispec.Read().Operations {
		c.routes.Method(op.Method, op.Path, http.NotFoundHandler())
	}
	c.compiler.Draft, c.compiler.AssertFormat = jsonschema.Draft2020, true
	return c, errors.Join(json.Unmarshal(data, c), c.compiler.AddResource(specURL, bytes.NewReader(data)))
})

var escapePointer = strings.NewReplacer("/", "~1", "{", "%7B", "}", "%7D").Replace

// find returns the response that the spec declares, and a pointer to it.
func (c *contract) find(request *http.Request, status int) (declared, string) {
	method := strings.Replace(request.Method, http.MethodHead, http.MethodGet, 1)
	route := c.routes.Find(chi.NewRouteContext(), method, request.URL.EscapedPath())
	response, ok := c.Paths[route][strings.ToLower(method)].Responses[strconv.Itoa(status)]
	if !ok && status >= http.StatusBadRequest {
		response.Ref = problemRef
	}
	if response.Ref != "" {
		return c.Components.Responses[path.Base(response.Ref)], response.Ref
	}
	if !ok {
		return response, ""
	}
	return response, fmt.Sprintf("#/paths/%s/%s/responses/%d", escapePointer(route), strings.ToLower(method), status)
}

func (c *contract) check(request *http.Request, response *http.Response, body []byte) error {
	want, pointer := c.find(request, response.StatusCode)
	if pointer == "" {
		return errors.New("no such status is declared")
	}
	for name, h := range want.Headers {
		if cmp.Or(c.Components.Headers[path.Base(h.Ref)], h).Required && response.Header.Get(name) == "" {
			return fmt.Errorf("the header %s is missing", name)
		}
	}
	if response.Header.Get("X-Content-Type-Options") != "nosniff" || response.Header.Get("Cache-Control") != "no-store" {
		return errors.New("a browser may sniff or keep it")
	}
	mediaType, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	if want.Content[mediaType] == nil && len(want.Content)+len(body) > 0 {
		return fmt.Errorf("the content type %q is not declared", mediaType)
	}
	if !strings.HasSuffix(mediaType, "json") || request.Method == http.MethodHead {
		return nil
	}
	var value any
	if err := json.Unmarshal(body, &value); err != nil {
		return err
	}
	c.mu.Lock()
	schema, err := c.compiler.Compile(specURL + pointer + "/content/" + escapePointer(mediaType) + "/schema")
	c.mu.Unlock()
	if err != nil {
		return err
	}
	return schema.Validate(value)
}
