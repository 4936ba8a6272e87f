package manifest

import (
	"fmt"
	"slices"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/kube/workload"
	"example.com/obtain/plan"
)

// requestPrefix starts the annotations that Kueue hands to its request as parameters.
const requestPrefix = "provreq." + workload.KueueGroup + "/"

// teamQueue is the LocalQueue that the request names, or "".
func (b *builder) teamQueue() string { return b.spec.Kubernetes.LocalQueue }

// queueAsTheTeam finishes a Flex-Start set in which the team's own queue makes the
// request. It holds no Kueue object: deleting one that their ClusterQueue had
// come to use would stop the whole queue.
func (b *builder) queueAsTheTeam() BuiltSet {
	jobs := b.jobs(b.queuedNodes())
	for _, job := range jobs {
		for name, value := range b.queueParameters() {
			set(&job.Annotations, requestPrefix+name, value)
		}
	}
	b.addJobs(jobs)
	if b.spec.IsJob() {
		b.note("The request is made only once the queue has room for the job. Delete the set if it has none by the time in the step that applies it.")
	}
	b.kueueSteps()
	return b.BuiltSet
}

// requireTeamQueue says what the team's ClusterQueue needs to run the job on this set's path.
func (b *builder) requireTeamQueue(w *workload.Workload) {
	b.note("The %s goes through your queue %q, and starts when that admits it.", w.Kind, b.teamQueue())
	b.require(fmt.Sprintf("The LocalQueue must exist, and Kueue's integration for %s must be on. The command names the queue's ClusterQueue.", w.Kind),
		append(getEach("localqueues."+workload.KueueGroup, []string{b.teamQueue()}), "--namespace="+w.Namespace)...)

	quota := "quota for the workers' CPU and memory"
	if name := workload.AcceleratorOf(b.shape.Machine); name != "" {
		quota = fmt.Sprintf("quota for %d %s, and for the pods' other resources", b.shape.AcceleratorCount, name)
	}
	if b.isQueued() {
		b.require(fmt.Sprintf("The flavor that the ClusterQueue gives this job needs %s; node labels, if any, that Flex-Start %s nodes have; "+
			"and an AdmissionCheck whose ProvisioningRequestConfig has this spec: %s. Without the check no node is asked for, and with retries the job can start too late.",
			quota, b.shape.MachineType, inline(b.requestConfig(w))))
		return
	}
	b.require(fmt.Sprintf("The flavor that the ClusterQueue gives this job needs %s; no node labels, which GKE refuses beside a class; "+
		"and no AdmissionCheck that makes a ProvisioningRequest, since the class gets the nodes.", quota))
	if slices.ContainsFunc(w.Workers(), hasClaims) {
		b.require("Kueue's deviceClassMappings must name the device classes that the workers claim, and the flavor needs quota for them. " +
			"Kueue counts only claims for an exact number.")
	}
	wait := "the time that GKE takes to make nodes and pull the image"
	if b.Set.Path == catalog.FlexStart && b.Set.Kind != plan.DesignSet {
		wait = "the wait for Flex-Start nodes"
	}
	b.require("Kueue's waitForPodsReady.timeout, 30 minutes by default from 0.19, must be longer than " + wait + ". Kueue evicts the job when it passes.")
}
