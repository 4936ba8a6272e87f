package cluster

import (
	"context"
	"fmt"
	"net/http"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"example.com/obtain/internal/computeclass/explain"
	kube "example.com/obtain/internal/kube/cluster"
)

// explains checks what 'obtain why' says of a workload: its state, and then its cause.
func (c *cluster) explains(name, want string) func() error {
	return func() error {
		snapshot, err := kube.ReadNamespace(c.t.Context(), c.server.Config, c.namespace)
		c.must(err)
		later := time.Now().Add(5 * time.Minute) // A pod that is very new is not yet called blocked.
		answer, err := explain.Why(snapshot, explain.Target{Ref: kube.Ref{Namespace: c.namespace, Name: name}}, later)
		c.must(err)
		got := string(answer.State)
		if answer.Hold != nil {
			got += " " + string(answer.Hold.Cause)
		}
		if got != want {
			return fmt.Errorf("why says %s, want %s: %s %+v", got, want, answer.Summary, answer.Hold)
		}
		return nil
	}
}

func (c *cluster) workloadName() string {
	if sets := c.jobSets(); len(sets) > 0 {
		return sets[0].Name
	}
	return c.jobs()[0].Name
}

func TestWhyFollowsAJobFromItsQueueToItsEnd(t *testing.T) {
	t.Parallel()
	each(t, []way{queued}, []job{userJob(twoHosts), userJobSet(twoHosts)}, func(c *cluster, w way, j job) {
		s := c.plan(w, j, throughTeamQueue)
		c.makeTeamQueue(s, j)
		c.stockout = true
		c.follow(s)
		name := c.workloadName()
		c.await(c.explains(name, "blocked queue_too_small"))
		c.grantQuota(j)
		c.await(c.explains(name, "waiting request_waiting"))
		c.stockout = false
		c.await(c.explains(name, "running"))
		c.finish()
		c.await(c.explains(name, "finished"))
	})
}

func TestWhyNamesARequestThatGaveUp(t *testing.T) {
	t.Parallel()
	each(t, []way{queued, viaKueue}, []job{userJob(oneHost)}, func(c *cluster, w way, j job) {
		c.stockout = true
		c.follow(c.plan(w, j))
		name := c.workloadName()
		c.await(c.explains(name, "waiting request_waiting"))
		c.await(c.waiting(j.shape))
		c.must(c.act())
		// Kueue passes on only the message, which the stand-in leaves out.
		failed := metav1.Condition{
			Type: "Failed", Status: metav1.ConditionTrue, Reason: "WaitTimeExceeded", LastTransitionTime: metav1.Now(),
			Message: "Provisioning Request could not provision queued instances in the allocated time.",
		}
		c.edit(c.requests()[0].path()+"/status", fields{"status": fields{"conditions": []metav1.Condition{failed}}})
		c.await(c.explains(name, "blocked stockout"))
		if w == queued {
			c.pass(within + duration)
			c.await(c.explains(name, "failed stockout"))
		}
	})
}

// No autoscaler runs here, so these wait on the real controllers alone.
func TestWhyReadsTheControllersOwnWords(t *testing.T) {
	t.Parallel()
	for want, edit := range map[string]func(metadata, pod fields){
		"blocked queue_missing": func(metadata, _ fields) { metadata["labels"] = fields{"kueue.x-k8s.io/queue-name": "none"} },
		"blocked selector":      func(_, pod fields) { pod["nodeSelector"] = fields{"team": "none"} },
		"blocked pods_refused":  func(_, pod fields) { pod["priorityClassName"] = "none" },
		"blocked volume": func(_, pod fields) {
			pod["volumes"] = []fields{{"name": "v", "persistentVolumeClaim": fields{"claimName": "none"}}}
		},
		"blocked too_large": func(_, pod fields) {
			pod["nodeSelector"] = fields{"cloud.google.com/gke-nodepool": systemNode}
			pod["containers"].([]fields)[0]["resources"] = fields{"requests": fields{"cpu": 64}}
		},
	} {
		t.Run(want, func(t *testing.T) {
			c := newCluster(t)
			c.server.Namespace(t, c.namespace)
			metadata, pod := fields{"name": "j"}, fields{"restartPolicy": "Never", "containers": []fields{{"name": "c", "image": "i"}}}
			edit(metadata, pod)
			job := fields{"apiVersion": "batch/v1", "kind": "Job", "metadata": metadata, "spec": fields{"template": fields{"spec": pod}}}
			c.must(c.do(http.MethodPost, at(jobsAPI, c.namespace, ""), job, nil))
			check := c.explains("j", want)
			if wait.PollUntilContextTimeout(t.Context(), 200*time.Millisecond, *patience, true, func(context.Context) (bool, error) { return check() == nil, nil }) != nil {
				t.Error(check())
			}
		})
	}
}
