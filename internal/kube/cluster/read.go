package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/samber/lo"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"example.com/obtain/internal/input"
	"example.com/obtain/internal/kube/kubefile"
)

const (
	// pageSize is how many objects are asked for, and held as text, at a time.
	pageSize = 500
	// pageTimeout is how long the API server itself allows a request.
	pageTimeout = time.Minute
)

// APIParts lists the parts that an API server has.
var APIParts = []Part{Classes, Nodes, Pods, Events, Budgets, NodeMetrics, PodMetrics}

// notServed is the cause of a part whose API the cluster lacks.
const notServed = "the cluster does not serve this API"

// source says where a part is listed.
type source struct {
	part   Part
	plural string
	// apiVersions are tried in turn, until the cluster serves one.
	apiVersions []string
	// namespace is empty for all.
	namespace, selector string
	add                 func(kubefile.Value) error
	// forget drops the pages that arrived before a failure: counts over half of
	// the pods would look like counts over all.
	forget func()
}

func (s *Snapshot) source(part Part, namespace string) source {
	at := func(apiVersion, plural, namespace string, forget func()) source {
		return source{part, plural, []string{apiVersion}, namespace, "", func(v kubefile.Value) error { return s.add(part, v) }, forget}
	}
	switch part {
	case Classes:
		return at("cloud.google.com/v1", "computeclasses", "", func() { clear(s.Classes) })
	case Nodes:
		return at("v1", "nodes", "", func() { clear(s.Nodes) })
	case Pods:
		return at("v1", "pods", namespace, func() { clear(s.Pods) })
	case Budgets:
		return at("policy/v1", "poddisruptionbudgets", namespace, func() { clear(s.Budgets) })
	case NodeMetrics:
		return at("metrics.k8s.io/v1beta1", "nodes", "", func() { clear(s.NodeMetrics) })
	case PodMetrics:
		return at("metrics.k8s.io/v1beta1", "pods", namespace, func() { clear(s.PodMetrics) })
	default:
		events := at("v1", "events", namespace, func() { clear(s.Events); clear(s.Warnings) })
		if namespace == "" {
			events.selector = "source=cluster-autoscaler"
		}
		return events
	}
}

func (s *Snapshot) trackedSource(k trackedKind, namespace string) source {
	return source{
		part: k.part, plural: k.plural, apiVersions: k.apiVersions, namespace: namespace,
		add:    func(v kubefile.Value) error { return s.addTracked(k, v) },
		forget: func() { maps.DeleteFunc(s.Objects, func(key Key, _ *Object) bool { return key.Kind == k.kind }) },
	}
}

// Config loads a context of a kubeconfig. An empty path means the files that
// kubectl would use, and an empty name their current context. Unlike kubectl,
// it never falls back to localhost or to the cluster that it runs in.
func Config(path, contextName string) (*rest.Config, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath, rules.MigrationRules = path, nil
	loaded, err := rules.Load()
	if err != nil {
		return nil, input.Bad("--kubeconfig", "%v", err)
	}
	config, err := clientcmd.NewNonInteractiveClientConfig(*loaded, contextName, &clientcmd.ConfigOverrides{}, nil).ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, input.Bad("--kubeconfig", "it has no current context with a server; name one with --context")
	} else if err != nil {
		return nil, input.Bad("--context", "%v", err)
	}
	return config, nil
}

// Read lists some parts of a cluster, at once and page by page. A part that
// cannot be read in full is left out, with the cause in Failures; it is an
// error only when that is true of all.
func Read(ctx context.Context, config *rest.Config, parts ...Part) (*Snapshot, error) {
	s := New()
	return s.read(ctx, config, lo.Map(parts, func(part Part, _ int) source { return s.source(part, "") }))
}

// ReadNamespace is Read for all that bears on whether one namespace's workloads run.
func ReadNamespace(ctx context.Context, config *rest.Config, namespace string) (*Snapshot, error) {
	s := New()
	sources := lo.Map([]Part{Pods, Events, Nodes, Classes}, func(part Part, _ int) source { return s.source(part, namespace) })
	for _, k := range trackedKinds {
		sources = append(sources, s.trackedSource(k, namespace))
	}
	return s.read(ctx, config, sources)
}

func (s *Snapshot) read(ctx context.Context, config *rest.Config, sources []source) (*Snapshot, error) {
	client, err := newClient(config)
	if err != nil {
		return nil, err
	}
	s.Live = true
	failures := make([]error, len(sources))
	var lists sync.WaitGroup
	for i, from := range sources {
		lists.Go(func() { failures[i] = from.read(ctx, client) })
	}
	lists.Wait()
	for i, from := range sources {
		if failures[i] == nil {
			s.has[from.part] = true
		} else {
			from.forget()
			s.Failures[from.part] = from.cause(failures[i])
		}
	}
	if len(s.has) == 0 {
		return nil, fmt.Errorf("cannot read the cluster at %s: %w", config.Host, failures[0])
	}
	return s, ctx.Err()
}

func newClient(config *rest.Config) (*rest.RESTClient, error) {
	// The scheme has only Status, with which a server says why it refuses.
	scheme := runtime.NewScheme()
	metav1.AddToGroupVersion(scheme, schema.GroupVersion{Version: "v1"})
	config = rest.CopyConfig(config)
	config.NegotiatedSerializer = serializer.NewCodecFactory(scheme).WithoutConversion()
	config.ContentType, config.AcceptContentTypes = runtime.ContentTypeJSON, runtime.ContentTypeJSON
	config.UserAgent, config.Timeout, config.WarningHandler = "obtain", pageTimeout, rest.NoWarnings{}
	config.QPS = -1 // Each part has one request in flight, and the server sets the pace.
	return rest.UnversionedRESTClientFor(config)
}

// read lists the first version that the cluster serves.
func (from source) read(ctx context.Context, client *rest.RESTClient) (err error) {
	for _, apiVersion := range from.apiVersions {
		if err = from.list(ctx, client, apiVersion); !apierrors.IsNotFound(err) {
			break
		}
	}
	return err
}

func (from source) request(client *rest.RESTClient, apiVersion string) *rest.Request {
	root := lo.Ternary(strings.Contains(apiVersion, "/"), "/apis", "/api")
	return client.Get().AbsPath(root, apiVersion).NamespaceIfScoped(from.namespace, from.namespace != "").Resource(from.plural)
}

// fetch returns a reply's body, or the cause that the server gives for refusing.
func fetch(ctx context.Context, request *rest.Request) ([]byte, error) {
	result := request.Do(ctx)
	body, _ := result.Raw() // Its error is the one below, with less detail.
	return body, result.Error()
}

func (from source) list(ctx context.Context, client *rest.RESTClient, apiVersion string) error {
	for token := ""; ; {
		request := from.request(client, apiVersion).Param("limit", strconv.Itoa(pageSize)).Param("continue", token)
		if from.selector != "" {
			request.Param("fieldSelector", from.selector)
		}
		body, err := fetch(ctx, request)
		if err != nil {
			return err
		}
		page := kubefile.Of(body)
		if !json.Valid(body) || !page.Get("metadata").Exists() {
			return errors.New("the reply is not a Kubernetes list")
		}
		for _, item := range page.Get("items").Items() {
			if err := from.add(item); err != nil {
				return fmt.Errorf("%s: %w", item.Get("metadata", "name").Text(), err)
			}
		}
		if token = page.Get("metadata", "continue").Text(); token == "" {
			return nil
		}
	}
}

func (from source) cause(err error) string {
	switch {
	case apierrors.IsForbidden(err) && from.namespace != "":
		return "forbidden; grant list in the namespace"
	case apierrors.IsForbidden(err):
		return fmt.Sprintf("forbidden; grant list on %s in a ClusterRole", from.part)
	case apierrors.IsNotFound(err):
		return notServed
	}
	return err.Error()
}
