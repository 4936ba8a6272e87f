package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"time"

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

// endpoints says where each part is listed, and how to forget the pages that
// arrived before a failure: counts over half of the pods would look like counts over all.
var endpoints = map[Part]struct {
	path   string
	forget func(*Snapshot)
}{
	Classes:     {"/apis/cloud.google.com/v1/computeclasses", func(s *Snapshot) { clear(s.Classes) }},
	Nodes:       {"/api/v1/nodes", func(s *Snapshot) { clear(s.Nodes) }},
	Pods:        {"/api/v1/pods", func(s *Snapshot) { clear(s.Pods) }},
	Events:      {"/api/v1/events", func(s *Snapshot) { clear(s.Events) }},
	Budgets:     {"/apis/policy/v1/poddisruptionbudgets", func(s *Snapshot) { clear(s.Budgets) }},
	NodeMetrics: {"/apis/metrics.k8s.io/v1beta1/nodes", func(s *Snapshot) { clear(s.NodeMetrics) }},
	PodMetrics:  {"/apis/metrics.k8s.io/v1beta1/pods", func(s *Snapshot) { clear(s.PodMetrics) }},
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
	client, err := newClient(config)
	if err != nil {
		return nil, err
	}
	s := New()
	s.Live = true
	failures := make([]error, len(parts))
	var lists sync.WaitGroup
	for i, part := range parts {
		lists.Go(func() { failures[i] = s.list(ctx, client, part) })
	}
	lists.Wait()
	for i, part := range parts {
		if failures[i] == nil {
			s.has[part] = true
		} else {
			endpoints[part].forget(s)
			s.Failures[part] = cause(part, failures[i])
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

func (s *Snapshot) list(ctx context.Context, client *rest.RESTClient, part Part) error {
	for token := ""; ; {
		request := client.Get().AbsPath(endpoints[part].path).Param("limit", strconv.Itoa(pageSize)).Param("continue", token)
		if part == Events {
			request.Param("fieldSelector", "source=cluster-autoscaler")
		}
		result := request.Do(ctx)
		if err := result.Error(); err != nil {
			return err
		}
		body, _ := result.Raw() // Its error is the one above, with less detail.
		page := kubefile.Of(body)
		if !json.Valid(body) || !page.Get("metadata").Exists() {
			return errors.New("the reply is not a Kubernetes list")
		}
		for _, item := range page.Get("items").Items() {
			if err := s.add(part, item); err != nil {
				return fmt.Errorf("%s: %w", item.Get("metadata", "name").Text(), err)
			}
		}
		if token = page.Get("metadata", "continue").Text(); token == "" {
			return nil
		}
	}
}

func cause(part Part, err error) string {
	switch {
	case apierrors.IsForbidden(err):
		return fmt.Sprintf("forbidden; grant list on %s in a ClusterRole", part)
	case apierrors.IsNotFound(err):
		return "the cluster does not serve this API"
	}
	return err.Error()
}
