package infra

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
)

// Terraform writes infrastructure as resources. It declares no provider, variable
// or setting, since the module that takes the file has its own.
func Terraform(i plan.Infrastructure) []byte {
	file := hclwrite.NewEmptyFile()
	m := module{body{file.Body()}, i}
	for _, q := range i.Quotas {
		m.addQuota(q)
	}
	if i.Policy != nil {
		m.addPolicy(*i.Policy)
	}
	if i.Pool != nil {
		m.addPool(*i.Pool)
	}
	if i.Booking != nil {
		m.addBooking(*i.Booking)
	}
	return file.Bytes()
}

// providerFamilies are the only TPU families that the provider lets a booking name.
var providerFamilies = []string{
	"VM_FAMILY_CLOUD_TPU_DEVICE_CT3", "VM_FAMILY_CLOUD_TPU_POD_SLICE_CT3P", "VM_FAMILY_CLOUD_TPU_POD_SLICE_CT4P", "VM_FAMILY_CLOUD_TPU_POD_SLICE_CT5P",
	"VM_FAMILY_CLOUD_TPU_LITE_DEVICE_CT5L", "VM_FAMILY_CLOUD_TPU_LITE_POD_SLICE_CT5LP", "VM_FAMILY_CLOUD_TPU_LITE_POD_SLICE_CT6E",
}

// TerraformCanBook reports whether the provider can name a shape's hardware in a booking.
func TerraformCanBook(shape catalog.Shape) bool {
	return !shape.IsTPU() || slices.Contains(providerFamilies, shape.Accelerator().TPU.VMFamily)
}

type module struct {
	body
	plan.Infrastructure
}

// quotaAddress is one for each quota and place, as Google's requests are.
func (m module) quotaAddress(q plan.QuotaRequest) address {
	words := []string{m.Project, q.QuotaID}
	for _, d := range q.Dimensions {
		words = append(words, d.Value)
	}
	return addressOf("google_cloud_quotas_quota_preference", words...)
}

func (m module) addQuota(q plan.QuotaRequest) {
	r := m.resource(m.quotaAddress(q), "Google keeps one request for each quota and place. If there is one already, import it.")
	r.text("parent", "projects/"+m.Project)
	r.text("service", catalog.QuotaService)
	r.text("quota_id", q.QuotaID)
	r.text("justification", q.Justification)
	r.text("contact_email", EmailPlaceholder)
	if len(q.Dimensions) > 0 {
		dimensions := map[string]cty.Value{}
		for _, d := range q.Dimensions {
			dimensions[d.Name] = cty.StringVal(d.Value)
		}
		r.SetAttributeValue("dimensions", cty.MapVal(dimensions))
	}
	r.section("quota_config").SetAttributeValue("preferred_value", cty.NumberIntVal(q.Limit))
}

func (m module) policyAddress() address {
	return addressOf("google_compute_resource_policy", m.Policy.Name, m.Policy.Region)
}

func (m module) addPolicy(p plan.WorkloadPolicy) {
	r := m.resource(m.policyAddress(), "The job's sets share this policy. If another file of the module has this block, delete it here.")
	r.text("name", p.Name)
	r.text("project", m.Project)
	r.text("region", p.Region)
	policy := r.section("workload_policy")
	policy.text("type", "HIGH_THROUGHPUT")
	policy.text("accelerator_topology", p.Topology)
}

func (m module) addPool(p plan.NodePool) {
	r := m.resource(addressOf("google_container_node_pool", p.Name), "For a Standard cluster. A pool costs nothing until a request fills it.")
	if p.Count > 1 {
		r.SetAttributeRaw("for_each", hclwrite.TokensForFunctionCall("toset", hclwrite.TokensForValue(texts(p.Names()...))))
		r.AppendNewline()
		r.expression("name", "each.key")
	} else {
		r.text("name", p.Name)
	}
	r.text("project", m.Project)
	r.text("cluster", p.Cluster.Name)
	r.text("location", p.Cluster.Location)
	r.SetAttributeValue("node_locations", texts(p.Zone))
	r.number("initial_node_count", 0)

	r.section("queued_provisioning").boolean("enabled", true)
	scaling := r.section("autoscaling")
	scaling.number("min_node_count", 0)
	scaling.number("max_node_count", p.MaxNodes)
	scaling.text("location_policy", "ANY")
	r.section("management").boolean("auto_repair", false)
	addNodes(r.section("node_config"), p)

	filledIn := []string{"initial_node_count", "node_config[0].ephemeral_storage_local_ssd_config"}
	if m.Policy != nil || p.TPUTopology != "" {
		m.addPlacement(r.section("placement_policy"), p)
		filledIn = append(filledIn, "placement_policy")
	}
	if p.AutoNetwork || len(p.Networks) > 0 {
		addNetworks(r.section("network_config"), p)
	}
	lifecycle := r.section("lifecycle")
	lifecycle.comment("GKE may fill these in, and Terraform would then replace the pool under a running job.")
	lifecycle.references("ignore_changes", filledIn...)
}

func addNodes(nodes body, p plan.NodePool) {
	nodes.text("machine_type", p.MachineType)
	nodes.boolean("flex_start", true)
	nodes.number("disk_size_gb", p.DiskGB)
	if p.DiskType != "" {
		nodes.text("disk_type", p.DiskType)
	}
	if p.AutoNetwork {
		nodes.SetAttributeValue("labels", cty.MapVal(map[string]cty.Value{DriverLabel: cty.StringVal("true")}))
	}
	nodes.section("reservation_affinity").text("consume_reservation_type", "NO_RESERVATION")
	if p.GPUType != "" {
		gpus := nodes.section("guest_accelerator")
		gpus.text("type", p.GPUType)
		gpus.number("count", p.GPUsPerNode)
		gpus.block("gpu_driver_installation_config").text("gpu_driver_version", "LATEST")
	}
	if p.LocalSSDs > 0 {
		nodes.section("ephemeral_storage_local_ssd_config").number("local_ssd_count", p.LocalSSDs)
	}
}

// addPlacement gives the one type that the provider has, and requires. gcloud needs none.
func (m module) addPlacement(placement body, p plan.NodePool) {
	placement.text("type", "COMPACT")
	if m.Policy != nil {
		placement.expression("policy_name", m.policyAddress().String()+".name")
	}
	if p.TPUTopology != "" {
		placement.text("tpu_topology", p.TPUTopology)
	}
}

func addNetworks(networks body, p plan.NodePool) {
	if p.AutoNetwork {
		networks.text("accelerator_network_profile", AutoProfile)
	}
	for _, name := range p.Networks {
		network := networks.block("additional_node_network_configs")
		network.text("network", VPCPlaceholder+name)
		network.text("subnetwork", SubnetPlaceholder+name)
	}
}

// addBooking gives every window of a job the same address. So Terraform sees
// another window as a replacement, which it refuses, and never as a second booking.
func (m module) addBooking(b plan.BookingRequest) {
	r := m.resource(addressOf("google_compute_future_reservation", m.Project, b.Job),
		"Applying this commits you to pay for the whole window. First take the set's steps that come before the booking.",
		"Every window of this job has this address, so that Terraform refuses a second one. Do not rename it.")
	r.expression("provider", "google-beta")
	r.AppendNewline()
	r.text("name", b.Name)
	r.text("project", m.Project)
	r.text("zone", b.Zone)
	r.text("reservation_name", b.Name)
	r.text("reservation_mode", "CALENDAR")
	r.text("planning_status", "SUBMITTED")
	r.boolean("specific_reservation_required", true)
	r.boolean("auto_delete_auto_created_reservations", true)
	if b.VMFamily == "" {
		r.text("deployment_type", "DENSE")
	}
	r.AppendNewline()
	r.comment("Unlike prevent_destroy, this still holds once the file is deleted.")
	r.text("deletion_policy", "PREVENT")

	r.section("share_settings").text("share_type", "LOCAL")
	window := r.section("time_window")
	window.text("start_time", times.Format(b.StartTime))
	window.text("end_time", times.Format(b.EndTime))
	hardware := addHardware(r, b)
	if m.Policy != nil {
		r.AppendNewline()
		r.references("depends_on", m.policyAddress().String())
	}

	lifecycle := r.section("lifecycle")
	lifecycle.boolean("prevent_destroy", true)
	lifecycle.comment("A booking cannot be edited, and Google may fill these in. Another window or size has another name.")
	lifecycle.references("ignore_changes", hardware, "time_window", "share_settings", "deployment_type", "scheduling_type",
		"auto_delete_auto_created_reservations", "auto_created_reservations_delete_time")
	for _, q := range m.Quotas {
		granted := lifecycle.section("precondition")
		granted.expression("condition", fmt.Sprintf("try(tonumber(%s.quota_config[0].granted_value) >= %d, false)", m.quotaAddress(q), q.Limit))
		granted.text("error_message", "Nothing is booked, since the quota is not granted. Once it is, any apply books this window: remove the file if you no longer want that.")
	}
}

// addHardware adds the block that says what is booked, and returns its name.
func addHardware(r body, b plan.BookingRequest) string {
	const machines, chips = "specific_sku_properties", "aggregate_reservation"
	if b.VMFamily == "" {
		sku := r.section(machines)
		sku.number("total_count", b.Nodes)
		sku.block("instance_properties").text("machine_type", b.MachineType)
		return machines
	}
	aggregate := r.section(chips)
	aggregate.text("vm_family", b.VMFamily)
	if b.WorkloadType != "" {
		aggregate.text("workload_type", b.WorkloadType)
	}
	aggregate.block("reserved_resources").block("accelerator").number("accelerator_count", b.Chips)
	return chips
}
