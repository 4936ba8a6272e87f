package cluster

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/samber/lo"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/rest"

	"example.com/obtain/internal/input"
	"example.com/obtain/internal/kube/workload"
	"example.com/obtain/plan"
)

// kueueObject has what is read of a LocalQueue, a ClusterQueue or a
// ResourceFlavor, in either of Kueue's versions.
type kueueObject struct {
	Metadata struct{ Name string }
	Spec     struct {
		ClusterQueue, StopPolicy, QueueingStrategy string
		// Cohort is what v1beta1 calls CohortName.
		Cohort, CohortName string
		NamespaceSelector  *metav1.LabelSelector
		ResourceGroups     []struct{ Flavors []flavorAmounts }
		NodeLabels         map[string]string
	}
	Status struct {
		Conditions         []metav1.Condition
		PendingWorkloads   int
		FlavorsReservation []flavorAmounts
	}
}

// closedError says why a queue admits nothing.
type closedError string

func (e closedError) Error() string { return string(e) }

func closed(format string, args ...any) error { return closedError(fmt.Sprintf(format, args...)) }

// ReadQueue reads a LocalQueue and the quota behind it. What the cluster refuses
// to show is in the result. The error is for a cluster that does not answer.
func ReadQueue(ctx context.Context, config *rest.Config, namespace, name string, now time.Time) (*plan.Queue, error) {
	client, err := newClient(config)
	if err != nil {
		return nil, err
	}
	r := queueReader{client: client, Queue: plan.Queue{ObservedAt: now, Namespace: namespace, Name: name}}
	err = r.read(ctx)
	why, isClosed := errors.AsType[closedError](err)
	switch {
	case isClosed:
		r.Closed = string(why)
	case apierrors.IsForbidden(err):
		r.Unread = "forbidden; grant get on localqueues and namespaces, and list on clusterqueues and resourceflavors"
	case err != nil:
		return nil, fmt.Errorf("cannot read the queue from the cluster at %s: %w", config.Host, err)
	}
	return &r.Queue, nil
}

type queueReader struct {
	plan.Queue
	client *rest.RESTClient
}

func (r *queueReader) get(ctx context.Context, into any, path ...string) error {
	body, err := fetch(ctx, r.client.Get().AbsPath(path...))
	if err != nil {
		return err
	}
	return json.Unmarshal(body, into)
}

func (r *queueReader) read(ctx context.Context) error {
	var group metav1.APIGroup
	if err := r.get(ctx, &group, "/apis", workload.KueueGroup); apierrors.IsNotFound(err) {
		return closed("Kueue is not installed")
	} else if err != nil {
		return err
	}
	api := "/apis/" + group.PreferredVersion.GroupVersion
	var local kueueObject
	if err := r.get(ctx, &local, api, "namespaces", r.Namespace, "localqueues", r.Name); apierrors.IsNotFound(err) {
		return closed("namespace %s has no such LocalQueue", r.Namespace)
	} else if err := cmp.Or(err, local.stopped("it")); err != nil {
		return err
	}
	r.ClusterQueue = local.Spec.ClusterQueue

	var queues, flavors struct{ Items []kueueObject }
	if err := cmp.Or(r.get(ctx, &queues, api, "clusterqueues"), r.get(ctx, &flavors, api, "resourceflavors")); err != nil {
		return err
	}
	own, found := named(queues.Items, r.ClusterQueue)
	if !found {
		return closed("its ClusterQueue, %q, does not exist", r.ClusterQueue)
	}
	if err := cmp.Or(own.stopped("ClusterQueue "+r.ClusterQueue), r.admitsNamespace(ctx, own.Spec.NamespaceSelector)); err != nil {
		return err
	}
	if own.Spec.QueueingStrategy == "StrictFIFO" {
		r.Ahead = own.Status.PendingWorkloads
	}
	var err error
	r.Flavors, err = flavorsOf(own, queues.Items, flavors.Items)
	return err
}

func named(all []kueueObject, name string) (kueueObject, bool) {
	return lo.Find(all, func(o kueueObject) bool { return o.Metadata.Name == name })
}

func (o kueueObject) stopped(subject string) error {
	if slices.Contains([]string{"Hold", "HoldAndDrain"}, o.Spec.StopPolicy) {
		return closed("%s is stopped, with stopPolicy %s", subject, o.Spec.StopPolicy)
	}
	if active := meta.FindStatusCondition(o.Status.Conditions, "Active"); active != nil && active.Status == metav1.ConditionFalse {
		return closed("%s is not active: %q", subject, input.Clip(active.Message))
	}
	return nil
}

// admitsNamespace follows Kueue, for which no selector means no namespace.
func (r *queueReader) admitsNamespace(ctx context.Context, given *metav1.LabelSelector) error {
	selector, err := metav1.LabelSelectorAsSelector(given)
	if err != nil {
		return closed("the namespaceSelector of ClusterQueue %s is not valid", r.ClusterQueue)
	}
	var namespace metav1.PartialObjectMetadata
	if given != nil && !selector.Empty() {
		if err := r.get(ctx, &namespace, "/api/v1/namespaces", r.Namespace); err != nil {
			return err
		}
	}
	if !selector.Matches(labels.Set(namespace.Labels)) {
		return closed("the namespaceSelector of ClusterQueue %s leaves out namespace %s", r.ClusterQueue, r.Namespace)
	}
	return nil
}
