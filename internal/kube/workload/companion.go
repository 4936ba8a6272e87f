package workload

import (
	"slices"
	"strings"

	"github.com/samber/lo"
	"k8s.io/apimachinery/pkg/runtime"

	"example.com/obtain/internal/computeclass"
)

// Companion is an object that a workload comes with, such as its ConfigMap.
// It is never a Secret.
type Companion struct {
	Kind, Name string
	// ClusterWide marks an object outside any namespace.
	ClusterWide bool
	// Object is as it was written, less the fields that a server sets. It has a
	// namespace only if that is not the workload's.
	Object map[string]any
}

// clusterKinds are outside any namespace, as is a kind whose name starts with Cluster.
var clusterKinds = []string{
	"Namespace", "PersistentVolume", "StorageClass", "PriorityClass", "RuntimeClass", "DeviceClass", "IngressClass", "GatewayClass",
	"VolumeAttributesClass", "CSIDriver", "CustomResourceDefinition", "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration",
	"ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding", "Network", "GKENetworkParamSet", "WorkloadPriorityClass", computeclass.Kind,
}

func isClusterWide(kind string) bool {
	return strings.HasPrefix(kind, "Cluster") || slices.Contains(clusterKinds, kind)
}

func (d *document) helmHook() string {
	return as[string](as[fields](get(d.tree, "metadata.annotations"))["helm.sh/hook"])
}

// isLeftOut reports whether no set carries the object: it is a hook that Helm
// would not run on installing, or it gets nodes in a way that the set replaces,
// or it is the cluster's queue.
func (d *document) isLeftOut() bool {
	hook := d.helmHook()
	return hook != "" && !strings.Contains(hook, "install") ||
		d.Group() == KueueGroup || d.Kind == "ProvisioningRequest" || d.Kind == "PodTemplate"
}

func (r *reader) companions() {
	var leftOut []string
	for _, d := range r.file {
		switch {
		case d == r.main:
		case d.isLeftOut():
			leftOut = append(leftOut, d.String())
		case d.Name == "":
			r.faultIn(d, "metadata.name", "kubectl apply needs a name for each object")
		case d.isSecret(), d.Kind == computeclass.Kind && !r.othersSelect(d.Name):
		case d == r.ownRuntime:
			r.Companions = append(r.Companions, r.companion(withoutPlacement(d)))
		default:
			r.Companions = append(r.Companions, r.companion(d.tree))
		}
	}
	if leftOut != nil {
		r.assume("The manifests leave out the file's Helm hooks, Kueue objects and requests for nodes: %s.", strings.Join(leftOut, ", "))
	}
}

// othersSelect reports whether any pods but the workers select a ComputeClass.
func (r *reader) othersSelect(class string) bool {
	found := slices.ContainsFunc(r.Groups, func(g *Group) bool {
		return !g.Worker && slices.Contains(allowedValues(&g.Template.Spec, computeclass.Label), class)
	})
	for _, d := range lo.Without(r.file, r.main, r.ownRuntime) {
		visit(d.tree, func(o fields) {
			found = found || !d.isLeftOut() && as[fields](o["nodeSelector"])[computeclass.Label] == class
		})
	}
	return found
}

func (r *reader) companion(tree fields) Companion {
	object := runtime.DeepCopyJSON(tree)
	metadata := as[fields](object["metadata"])
	c := Companion{Kind: as[string](object["kind"]), Name: as[string](metadata["name"]), Object: object}
	c.ClusterWide = isClusterWide(c.Kind)
	if spec := as[fields](object["spec"]); metadata["uid"] != nil { // It was read from a cluster.
		switch {
		case c.Kind == "Service" && spec["clusterIP"] != "None":
			delete(spec, "clusterIP")
			delete(spec, "clusterIPs")
		case c.Kind == Job:
			delete(spec, "selector")
			for _, key := range jobLabels {
				delete(as[fields](get(spec, "template.metadata.labels")), key)
			}
		}
	}
	for _, key := range serverAnnotations {
		delete(as[fields](metadata["annotations"]), key)
	}
	if c.ClusterWide || metadata["namespace"] == r.Namespace {
		delete(metadata, "namespace")
	}
	object["metadata"] = lo.PickByKeys(metadata, []string{"name", "namespace", "labels", "annotations"})
	delete(object, "status")
	return c
}
