package cluster

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/samber/lo"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"

	"example.com/obtain/internal/kube/kubefile"
	"example.com/obtain/internal/kube/workload"
)

// WorkloadRef names the workload object of a manifest set.
type WorkloadRef struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace"`
	Name       string `json:"name"`
}

// Progress is how far a set that was applied has come. A time that is zero has not come.
type Progress struct {
	PairID                                  string
	Applied, Secured, Running, Done, Failed time.Time
	// Why is the cause of a failure, in the cluster's words.
	Why string
}

// ReadProgress looks for some workloads of one namespace, and follows those that
// are there through their Jobs, ProvisioningRequests and Kueue Workloads.
func ReadProgress(ctx context.Context, config *rest.Config, refs []WorkloadRef, now time.Time) ([]Progress, error) {
	client, err := newClient(config)
	if err != nil {
		return nil, err
	}
	s := New()
	var roots []*Object
	for _, ref := range refs {
		root, err := s.getTracked(ctx, client, ref)
		if err != nil && !apierrors.IsNotFound(err) {
			return nil, fmt.Errorf("reading the cluster: %w", err)
		} else if root != nil && root.Annotations.PairID != "" {
			roots = append(roots, root)
		}
	}
	if len(roots) == 0 {
		return nil, nil
	}
	for _, kind := range []string{workload.Job, ProvisioningRequest, KueueWorkload} {
		k, _ := trackedKindOf(kind, "")
		if err := s.trackedSource(k, refs[0].Namespace).read(ctx, client); err != nil && !apierrors.IsNotFound(err) {
			return nil, fmt.Errorf("reading the cluster: %w", err)
		}
	}
	all := lo.GroupBy(slices.SortedFunc(maps.Values(s.Objects), byAge), func(o *Object) string { return o.Kind })
	return lo.Map(lo.PartitionBy(roots, func(o *Object) string { return o.Annotations.PairID }), func(set []*Object, _ int) Progress {
		jobs := belongingTo(set, all[workload.Job])
		workloads := belongingTo(slices.Concat(set, jobs), all[KueueWorkload])
		return progressOf(set, jobs, workloads, belongingTo(slices.Concat(set, workloads), all[ProvisioningRequest]), now)
	}), nil
}

// getTracked adds one object. It returns nil for a kind that is not tracked.
func (s *Snapshot) getTracked(ctx context.Context, client *rest.RESTClient, ref WorkloadRef) (*Object, error) {
	k, tracked := trackedKindOf(ref.Kind, ref.APIVersion)
	if !tracked {
		return nil, nil
	}
	body, err := fetch(ctx, s.trackedSource(k, ref.Namespace).request(client, ref.APIVersion).Name(ref.Name))
	if err != nil {
		return nil, err
	}
	if !json.Valid(body) {
		return nil, errors.New("the reply is not a Kubernetes object")
	}
	if err := s.addTracked(k, kubefile.Of(body)); err != nil {
		return nil, err
	}
	return s.Objects[Key{k.kind, Ref{ref.Namespace, ref.Name}}], nil
}

// belongingTo keeps the objects that are of the same set as some owners, or that they own.
func belongingTo(owners, objects []*Object) []*Object {
	return lo.Filter(objects, func(o *Object, _ int) bool {
		return o.Annotations.PairID == owners[0].Annotations.PairID || slices.ContainsFunc(o.Owners, func(ref Owner) bool {
			return slices.ContainsFunc(owners, func(owner *Object) bool { return owner.UID == ref.UID })
		})
	})
}

func progressOf(roots, jobs, workloads, requests []*Object, now time.Time) Progress {
	p := Progress{PairID: roots[0].Annotations.PairID, Applied: roots[0].Created.UTC()}
	// The wait that Google estimates starts with the request, after any turn in the team's queue.
	if len(requests) > 0 {
		p.Applied = requests[0].Created.UTC()
	}
	p.Secured = allMeet(requests, holding("Provisioned"))
	if p.Running = allMeet(workloads, holding("PodsReady")); p.Running.IsZero() && len(jobs) > 0 && lo.EveryBy(jobs, func(job *Object) bool { return job.Status.Ready > 0 }) {
		p.Running = now
	}
	p.Done = allMeet(roots, (*Object).Done)
	for _, o := range slices.Concat(roots, requests, workloads) {
		if c, failed := o.Failure(); failed {
			p.Failed, p.Why = cmp.Or(c.Since.UTC(), now), fmt.Sprintf("%s: %s. %.300s", o.Name, c.Reason, c.Message)
			break
		}
	}
	return p
}

func holding(condition string) func(*Object) (Condition, bool) {
	return func(o *Object) (Condition, bool) { return o.Status.Conditions.Find(condition, "True") }
}

// allMeet is when the last of some objects met a condition. It is zero if any has not, or there is none.
func allMeet(objects []*Object, condition func(*Object) (Condition, bool)) (last time.Time) {
	for _, o := range objects {
		c, met := condition(o)
		if !met {
			return time.Time{}
		}
		last = lo.Latest(last, c.Since.UTC())
	}
	return last
}
