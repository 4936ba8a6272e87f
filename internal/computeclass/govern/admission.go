package govern

import (
	"fmt"
	"slices"
	"strings"

	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/computeclass/emit"
)

// systemNamespaces run GKE's own DaemonSets, which tolerate every taint. A node
// does not work without them.
var systemNamespaces = []string{
	"kube-system", "gmp-system", "gke-gmp-system",
	"gke-managed-system", "gke-managed-cim", "gke-managed-dpv2-observability", "gke-managed-networking-dra-driver", "gke-managed-volumepopulator",
}

// podOf finds the pod spec in any kind that the policy matches. Other kinds,
// such as JobSet, are stopped at the Jobs or Pods that they create.
func podOf(object string) string {
	return strings.ReplaceAll(`object.kind == 'Pod' ? dyn(@).spec :
object.kind == 'PodTemplate' ? dyn(@).template.spec :
object.kind == 'CronJob' ? dyn(@).spec.jobTemplate.spec.template.spec :
dyn(@).spec.template.spec`, "@", object)
}

// unchanged lets a workload that predates the policy be scaled down, relabelled
// and deleted. Its new pods are still refused.
const unchanged = `request.operation == 'UPDATE' &&
variables.pod.?nodeSelector == variables.oldPod.?nodeSelector &&
variables.pod.?affinity == variables.oldPod.?affinity &&
variables.pod.?tolerations == variables.oldPod.?tolerations`

const affinityTerms = `variables.pod.?affinity.?nodeAffinity.?requiredDuringSchedulingIgnoredDuringExecution.?nodeSelectorTerms.orValue([]) +
variables.pod.?affinity.?nodeAffinity.?preferredDuringSchedulingIgnoredDuringExecution.orValue([]).map(p, p.preference)`

// routes are the ways onto a class's nodes. In a toleration, an empty key or
// effect matches any.
var routes = []struct{ name, taken string }{
	{"its nodeSelector names the class", `variables.pod.?nodeSelector[?variables.label].orValue('') == variables.class`},
	{"its node affinity asks for the class", `variables.terms.exists(term, term.?matchExpressions.orValue([]).exists(e,
  e.key == variables.label &&
  (e.operator == 'Exists' || e.operator == 'In' && variables.class in e.?values.orValue([]))))`},
	{"it tolerates the class's taint", `variables.pod.?tolerations.orValue([]).exists(t,
  t.?key.orValue('') in ['', variables.label] &&
  t.?effect.orValue('') in ['', 'NoSchedule'] &&
  (!(t.?operator.orValue('') in ['', 'Equal']) || t.?value.orValue('') == variables.class))`},
}

func (g governor) admission() {
	const apiVersion = "admissionregistration.k8s.io/v1"
	name := "computeclass-" + g.Name + "-consumers"
	g.add(emit.Object(apiVersion, "ValidatingAdmissionPolicy", name, emit.Map{"spec": policy(g.Name)}))

	actions := []string{"Audit"}
	if g.Enforce {
		actions = []string{"Deny", "Audit"}
		g.note("pods that tolerate every taint are refused too, so allow the namespaces of your own DaemonSets")
	} else {
		g.note("the policy only audits: search the audit log for %s, allow or correct what it finds, then enforce", name)
	}
	if len(g.Namespaces) == 0 {
		g.note("no namespace was allowed, so the policy counts every use outside GKE's own namespaces as a violation")
	}
	// Admission cannot see a node's labels, and refusing every nodeName would refuse far more than this class.
	g.note("a pod that sets nodeName skips the scheduler and the policy: it can use a node that the class already has, but cannot make it grow")
	if g.Name == "default" {
		g.note("where the cluster's default ComputeClass is enabled, pods get this class without asking for it, and the policy cannot stop them")
	}
	exempt := slices.Compact(slices.Sorted(slices.Values(slices.Concat(systemNamespaces, g.Namespaces))))
	g.add(emit.Object(apiVersion, "ValidatingAdmissionPolicyBinding", name, emit.Map{"spec": emit.Map{
		"policyName":        name,
		"validationActions": actions,
		"matchResources": emit.Map{"namespaceSelector": emit.Map{
			"matchExpressions": []emit.Map{{"key": "kubernetes.io/metadata.name", "operator": "NotIn", "values": exempt}},
		}},
	}}))
}

func policy(class string) emit.Map {
	rule := func(group string, resources ...string) emit.Map {
		return emit.Map{"apiGroups": []string{group}, "apiVersions": []string{"v1"}, "operations": []string{"CREATE", "UPDATE"}, "resources": resources}
	}
	variable := func(name, expression string) emit.Map { return emit.Map{"name": name, "expression": expression} }
	var validations []emit.Map
	for _, route := range routes {
		validations = append(validations, emit.Map{
			"expression": "variables.unchanged ||\n!(" + route.taken + ")",
			"message":    fmt.Sprintf("this namespace may not use ComputeClass %s: %s", class, route.name),
			"reason":     "Forbidden",
		})
	}
	return emit.Map{
		"failurePolicy": "Fail",
		"matchConstraints": emit.Map{"resourceRules": []emit.Map{
			rule("", "pods", "podtemplates", "replicationcontrollers"),
			rule("apps", "daemonsets", "deployments", "replicasets", "statefulsets"),
			rule("batch", "cronjobs", "jobs"),
		}},
		"variables": []emit.Map{
			variable("class", "'"+class+"'"), variable("label", "'"+computeclass.Label+"'"),
			variable("pod", podOf("object")), variable("oldPod", podOf("oldObject")),
			variable("unchanged", unchanged), variable("terms", affinityTerms),
		},
		"validations": validations,
	}
}
