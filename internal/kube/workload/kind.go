package workload

import (
	"strings"

	"github.com/samber/lo"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
)

// The kinds of workload.
const (
	Job             = "Job"
	JobSet          = "JobSet"
	Pod             = "Pod"
	Deployment      = "Deployment"
	StatefulSet     = "StatefulSet"
	LeaderWorkerSet = "LeaderWorkerSet"
	RayJob          = "RayJob"
	RayCluster      = "RayCluster"
	RayService      = "RayService"
	PyTorchJob      = "PyTorchJob"
	MPIJob          = "MPIJob"
	TrainJob        = "TrainJob"
)

// Traits describe a kind of workload. Their paths start at the object's spec.
type Traits struct {
	// Group is the API group. Other projects use the same kind names.
	Kind, Group string
	// Controller names what a cluster must have installed, and CRD is the
	// definition that comes with it. A kind of Kubernetes' own has neither.
	Controller, CRD string

	version string
	spec    schema
	// restarts lists the restart policies that its pods may have, "" being none. Nil allows all.
	restarts []string
	// service marks a kind that runs until it is deleted.
	service bool
	// suspend is the field that holds its pods back, if it has one.
	suspend string
	places  []place
}

func (t Traits) apiVersion() string { return strings.TrimPrefix(t.Group+"/"+t.version, "/") }

// place says where a kind keeps a group of pods, or several.
type place struct {
	// path leads to the group, where the other paths start. With nameKey it leads
	// to a list of groups, and with byRole to a map of them.
	path   string
	byRole bool
	// name is what a lone group is called, and nameKey where one in a list has its name.
	name, nameKey string
	// fixed is the name of the group whose pod is never multiplied.
	fixed string
	// optional marks a group that is there only if its template is.
	optional bool
	template holder
	// container is the name that its controller looks for among the pod's containers.
	container string
	// The group runs replicas copies of size pods.
	replicas, size count
	// job is where the group has the spec of a batch Job; "." is the group itself.
	job string
}

// count says where a number of copies or of pods is. The zero count is always 1.
type count struct {
	path  string
	unset int
	// least and most bound a number that an autoscaler may change.
	least, most string
	// total is how many pods run in all, and so the most that run at once.
	total string
	// paused is the field that, when true, makes the number 0.
	paused string
	// includes is the template of a pod that the number includes, and that is a group of its own.
	includes string
}

var replicas = count{path: "replicas", unset: 1}

var (
	ending  = []string{"Never", "OnFailure"}
	lasting = []string{"Always", ""}
)

var kinds = []Traits{
	{
		Kind: Job, Group: "batch", version: "v1", spec: batchv1.JobSpec{}, suspend: "suspend", restarts: ending,
		places: []place{{template: field("template"), size: count{path: "parallelism", unset: 1, total: "completions"}, job: "."}},
	},
	{
		Kind: JobSet, Group: "jobset.x-k8s.io", version: "v1alpha2", Controller: "JobSet controller", CRD: "jobsets.jobset.x-k8s.io",
		spec: jobSetSpec, suspend: "suspend", restarts: []string{"Never", "OnFailure", ""},
		places: []place{{
			path: "replicatedJobs", nameKey: "name", template: field("template.spec.template"), job: "template.spec",
			replicas: replicas, size: count{path: "template.spec.parallelism", unset: 1, total: "template.spec.completions"},
		}},
	},
	{
		Kind: Pod, version: "v1", spec: corev1.PodSpec{},
		places: []place{{name: "pod", fixed: "pod", template: wholeObject{}}},
	},
	{
		Kind: Deployment, Group: "apps", version: "v1", spec: appsv1.DeploymentSpec{}, service: true, restarts: lasting,
		places: []place{{template: field("template"), replicas: replicas}},
	},
	{
		Kind: StatefulSet, Group: "apps", version: "v1", spec: appsv1.StatefulSetSpec{}, service: true, restarts: lasting,
		places: []place{{template: field("template"), size: replicas}},
	},
	{
		Kind: LeaderWorkerSet, Group: "leaderworkerset.x-k8s.io", version: "v1",
		Controller: "LeaderWorkerSet controller", CRD: "leaderworkersets.leaderworkerset.x-k8s.io",
		spec: leaderWorkerSetSpec, service: true, restarts: lasting,
		places: []place{
			{name: "leader", fixed: "leader", optional: true, template: field("leaderWorkerTemplate.leaderTemplate"), replicas: replicas},
			{
				name: "worker", template: field("leaderWorkerTemplate.workerTemplate"), replicas: replicas,
				size: count{path: "leaderWorkerTemplate.size", unset: 1, includes: "leaderWorkerTemplate.leaderTemplate"},
			},
		},
	},
	{
		Kind: RayJob, Group: "ray.io", version: "v1", Controller: "Ray operator", CRD: "rayjobs.ray.io",
		spec: rayJobSpec, suspend: "suspend", places: rayCluster("rayClusterSpec."),
	},
	{
		Kind: RayCluster, Group: "ray.io", version: "v1", Controller: "Ray operator", CRD: "rayclusters.ray.io",
		spec: rayClusterSpec, service: true, suspend: "suspend", places: rayCluster(""),
	},
	{
		Kind: RayService, Group: "ray.io", version: "v1", Controller: "Ray operator", CRD: "rayservices.ray.io",
		spec: rayServiceSpec, service: true, suspend: "rayClusterConfig.suspend", places: rayCluster("rayClusterConfig."),
	},
	{
		Kind: PyTorchJob, Group: "kubeflow.org", version: "v1", Controller: "Kubeflow Training Operator", CRD: "pytorchjobs.kubeflow.org",
		spec: pyTorchJobSpec, suspend: "runPolicy.suspend",
		places: []place{{path: "pytorchReplicaSpecs", byRole: true, fixed: "Master", container: "pytorch", template: field("template"), size: replicas}},
	},
	{
		Kind: MPIJob, Group: "kubeflow.org", version: "v2beta1", Controller: "MPI Operator", CRD: "mpijobs.kubeflow.org",
		spec: mpiJobSpec, suspend: "runPolicy.suspend",
		places: []place{{path: "mpiReplicaSpecs", byRole: true, fixed: "Launcher", template: field("template"), size: replicas}},
	},
	{
		Kind: TrainJob, Group: "trainer.kubeflow.org", version: "v1alpha1", Controller: "Kubeflow Trainer controller", CRD: "trainjobs.trainer.kubeflow.org",
		spec: trainJobSpec, suspend: "suspend",
		places: []place{{name: trainerName, template: trainer{}, size: count{path: "trainer.numNodes", unset: 1}}},
	},
}

func rayCluster(prefix string) []place {
	return []place{
		{path: prefix + "headGroupSpec", name: "head", fixed: "head", template: field("template")},
		{
			path: prefix + "workerGroupSpecs", nameKey: "groupName", template: field("template"),
			replicas: count{path: "replicas", least: "minReplicas", most: "maxReplicas", paused: "suspend"}, size: count{path: "numOfHosts", unset: 1},
		},
	}
}

// TraitsOf describes a kind, if it is one of workload.
func TraitsOf(kind string) (Traits, bool) {
	return lo.Find(kinds, func(t Traits) bool { return t.Kind == kind })
}

// Kinds names every kind of workload.
func Kinds() []string { return lo.Map(kinds, func(t Traits, _ int) string { return t.Kind }) }
