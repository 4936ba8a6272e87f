# Written by Obtain. Use this file or the gcloud commands that make the same things, never both.
#
# Replace:
# - CLUSTER_NAME: the name of your GKE cluster. For a zonal cluster, also give its zone as the location

# For a Standard cluster. A pool costs nothing until a request fills it.
resource "google_container_node_pool" "obtain_pretrain_flex_598a1c87" {
  name               = "pretrain-flex-598a1c87"
  project            = "acme-ml"
  cluster            = "CLUSTER_NAME"
  location           = "us-central1"
  node_locations     = ["us-central1-a"]
  initial_node_count = 0

  queued_provisioning {
    enabled = true
  }

  autoscaling {
    min_node_count  = 0
    max_node_count  = 64
    location_policy = "ANY"
  }

  management {
    auto_repair = false
  }

  node_config {
    machine_type = "ct5lp-hightpu-4t"
    flex_start   = true
    disk_size_gb = 100
    disk_type    = "pd-balanced"

    reservation_affinity {
      consume_reservation_type = "NO_RESERVATION"
    }
  }

  placement_policy {
    type         = "COMPACT"
    tpu_topology = "16x16"
  }

  lifecycle {
    # GKE may fill these in, and Terraform would then replace the pool under a running job.
    ignore_changes = [
      initial_node_count,
      node_config[0].ephemeral_storage_local_ssd_config,
      placement_policy,
    ]
  }
}
