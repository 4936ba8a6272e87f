package manifest_test

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/samber/lo"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"

	"example.com/obtain/plan"
)

// fataler is what the tests of package testing and of rapid share.
type fataler interface{ Fatalf(string, ...any) }

const (
	bookingType = "google_compute_future_reservation"
	poolType    = "google_container_node_pool"
	policyType  = "google_compute_resource_policy"
	quotaType   = "google_cloud_quotas_quota_preference"
)

// made is one thing that is made: its type, and its values by their paths in the provider's schema.
type made struct {
	Type   string
	Values map[string][]string
}

func (m made) add(path string, value string) { m.Values[path] = append(m.Values[path], value) }

// blocksOf parses a Terraform file, which may hold only resources.
func blocksOf(t fataler, text []byte) hclsyntax.Blocks {
	file, faults := hclsyntax.ParseConfig(text, "set.tf", hcl.InitialPos)
	if faults.HasErrors() {
		t.Fatalf("%v in:\n%s", faults, text)
	}
	top := file.Body.(*hclsyntax.Body)
	if len(top.Attributes) > 0 || slices.ContainsFunc(top.Blocks, func(b *hclsyntax.Block) bool { return b.Type != "resource" }) {
		t.Fatalf("more than resources, which could clash with a module's own, in:\n%s", text)
	}
	return top.Blocks
}

// forTerraformAlone are the arguments that send nothing to Google.
var forTerraformAlone = []string{"provider", "for_each", "depends_on", "deletion_policy", "lifecycle"}

// madeByFile evaluates a file as Terraform would.
func madeByFile(t fataler, text []byte) (all []made) {
	scope := &hcl.EvalContext{Variables: map[string]cty.Value{}, Functions: map[string]function.Function{"toset": function.New(&function.Spec{
		Params: []function.Parameter{{Type: cty.List(cty.String)}}, Type: function.StaticReturnType(cty.List(cty.String)),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) { return args[0], nil },
	})}}
	evaluate := func(a *hclsyntax.Attribute) cty.Value {
		value, faults := a.Expr.Value(scope)
		if faults.HasErrors() {
			t.Fatalf("%v in:\n%s", faults, text)
		}
		return value
	}
	var read func(m made, path string, body *hclsyntax.Body)
	read = func(m made, path string, body *hclsyntax.Body) {
		for name, a := range lo.OmitByKeys(body.Attributes, forTerraformAlone) {
			flatten(m, path+name, evaluate(a))
		}
		for _, b := range body.Blocks {
			if !slices.Contains(forTerraformAlone, b.Type) {
				read(m, path+b.Type+".", b.Body)
			}
		}
	}
	for _, b := range blocksOf(t, text) {
		keys := []cty.Value{cty.NullVal(cty.String)}
		if each := b.Body.Attributes["for_each"]; each != nil {
			keys = evaluate(each).AsValueSlice()
		}
		for _, key := range keys {
			scope.Variables["each"] = cty.ObjectVal(map[string]cty.Value{"key": key})
			all = append(all, made{b.Labels[0], map[string][]string{}})
			read(all[len(all)-1], "", b.Body)
		}
		if b.Labels[0] == policyType {
			policy := cty.ObjectVal(map[string]cty.Value{"name": evaluate(b.Body.Attributes["name"])})
			scope.Variables[policyType] = cty.ObjectVal(map[string]cty.Value{b.Labels[1]: policy})
		}
	}
	return all
}

// flatten leaves out an empty text, as the provider does.
func flatten(m made, path string, value cty.Value) {
	switch {
	case value.Type().IsObjectType():
		for key, item := range value.AsValueMap() {
			flatten(m, path+"."+key, item)
		}
	case value.Type().IsTupleType():
		for _, item := range value.AsValueSlice() {
			flatten(m, path, item)
		}
	default:
		m.add(path, lo.Must(convert.Convert(value, cty.String)).AsString())
	}
}

// commands has, for each command that makes something, the arguments that each of its flags stands for.
// A key is a flag, a flag with its value, or a flag and a key within its value; a * stands for the value.
var commands = map[string]struct {
	kind  string
	flags map[string]string
}{
	"gcloud quotas preferences create": {quotaType, map[string]string{
		"--project": "parent=projects/*", "--service": "service=*", "--quota-id": "quota_id=*", "--preferred-value": "quota_config.preferred_value=*",
		"--dimensions region": "dimensions.region=*", "--dimensions gpu_family": "dimensions.gpu_family=*",
		"--justification": "justification=*", "--email": "contact_email=*",
	}},
	"gcloud compute resource-policies create workload-policy": {policyType, map[string]string{
		"--project": "project=*", "--region": "region=*", "--type": "workload_policy.type=*", "--accelerator-topology": "workload_policy.accelerator_topology=*",
	}},
	"gcloud container node-pools create": {poolType, map[string]string{
		"--project": "project=*", "--cluster": "cluster=*", "--location": "location=*", "--node-locations": "node_locations=*",
		"--machine-type": "node_config.machine_type=*", "--disk-size": "node_config.disk_size_gb=*", "--disk-type": "node_config.disk_type=*",
		"--placement-policy": "placement_policy.policy_name=*", "--tpu-topology": "placement_policy.tpu_topology=*",
		"--accelerator type": "node_config.guest_accelerator.type=*", "--accelerator count": "node_config.guest_accelerator.count=*",
		"--accelerator gpu-driver-version=latest":                  "node_config.guest_accelerator.gpu_driver_installation_config.gpu_driver_version=LATEST",
		"--ephemeral-storage-local-ssd count":                      "node_config.ephemeral_storage_local_ssd_config.local_ssd_count=*",
		"--accelerator-network-profile":                            "network_config.accelerator_network_profile=*",
		"--node-labels cloud.google.com/gke-networking-dra-driver": "node_config.labels.cloud.google.com/gke-networking-dra-driver=*",
		"--additional-node-network network":                        "network_config.additional_node_network_configs.network=*",
		"--additional-node-network subnetwork":                     "network_config.additional_node_network_configs.subnetwork=*",
		"--flex-start":                                             "node_config.flex_start=true", "--enable-queued-provisioning": "queued_provisioning.enabled=true",
		"--enable-autoscaling": "autoscaling.min_node_count=0", "--max-nodes": "autoscaling.max_node_count=*", "--location-policy": "autoscaling.location_policy=*",
		"--num-nodes": "initial_node_count=*", "--no-enable-autorepair": "management.auto_repair=false",
		"--reservation-affinity=none": "node_config.reservation_affinity.consume_reservation_type=NO_RESERVATION",
	}},
	"gcloud compute future-reservations create": {bookingType, map[string]string{
		"--project": "project=*", "--zone": "zone=*", "--reservation-name": "reservation_name=*", "--reservation-mode": "reservation_mode=*",
		"--planning-status": "planning_status=*", "--deployment-type": "deployment_type=*", "--share-setting=local": "share_settings.share_type=LOCAL",
		"--require-specific-reservation": "specific_reservation_required=true", "--auto-delete-auto-created-reservations": "auto_delete_auto_created_reservations=true",
		"--start-time": "time_window.start_time=*", "--end-time": "time_window.end_time=*",
		"--total-count": "specific_sku_properties.total_count=*", "--machine-type": "specific_sku_properties.instance_properties.machine_type=*",
		"--chip-count": "aggregate_reservation.reserved_resources.accelerator.accelerator_count=*", "--workload-type": "aggregate_reservation.workload_type=*",
		"--tpu-version=V5E": "aggregate_reservation.vm_family=VM_FAMILY_CLOUD_TPU_LITE_POD_SLICE_CT5LP",
		"--tpu-version=V5P": "aggregate_reservation.vm_family=VM_FAMILY_CLOUD_TPU_POD_SLICE_CT5P",
		"--tpu-version=V6E": "aggregate_reservation.vm_family=VM_FAMILY_CLOUD_TPU_LITE_POD_SLICE_CT6E",
	}},
}

var (
	creates   = regexp.MustCompile(`^gcloud [a-z -]+ create( workload-policy)?`)
	shellWord = regexp.MustCompile(`'[^']*'|\S+`)
)

// creatingSteps are those of a set that make something in Google Cloud.
func creatingSteps(set plan.Set) []plan.Step {
	return lo.Filter(slices.Concat(set.Prerequisites, set.Steps), func(step plan.Step, _ int) bool { return creates.MatchString(step.Command) })
}

// madeByCommand puts a command in the provider's terms. A flag with no argument fails the test.
func madeByCommand(t fataler, command string) made {
	name := creates.FindString(command)
	flags, m := commands[name].flags, made{commands[name].kind, map[string][]string{}}
	translate := func(setting string) bool {
		key, value, _ := strings.Cut(setting, "=")
		path, pattern, known := strings.Cut(lo.CoalesceOrEmpty(flags[setting], flags[key]), "=")
		if known {
			m.add(path, strings.Replace(pattern, "*", value, 1))
		}
		return known
	}
	for _, word := range shellWord.FindAllString(command[len(name):], -1) {
		flag, parts, _ := strings.Cut(word, "=")
		if word = strings.Trim(word, "'"); !strings.HasPrefix(word, "--") {
			m.add("name", word)
		} else if !translate(word) && !lo.EveryBy(strings.Split(parts, ","), func(part string) bool { return translate(flag + " " + part) }) {
			t.Fatalf("no argument stands for %s, of %s", word, command)
		}
	}
	if m.Values["placement_policy.policy_name"] != nil || m.Values["placement_policy.tpu_topology"] != nil {
		m.add("placement_policy.type", "COMPACT") // The provider requires it, and has no other.
	}
	return m
}

// form is a resource's type and the arguments that it sets.
func (m made) form() string { return fmt.Sprint(m.Type, slices.Sorted(maps.Keys(m.Values))) }
