# Run on Flex-Start in us-central1-a, us-central1-b. Set 0f8fad5b-d9cb-469f-a165-70867728950e-flex_start.
#
# Notes:
# - Flex-Start nodes are deleted 12h after they start, so that time must include start-up.
# - This set holds no capacity, and its nodes need not arrive together: each is billed while it waits for the
#   others.
# - Nodes can land in different zones, which slows the traffic between them and is billed.
# - GKE does not give up. Delete the set if the job has not started by 2027-03-07T21:00:00Z.
#
# Replace:
# - CLUSTER_NAME in the commands: the name of your GKE cluster
# - REPLACE_WITH_YOUR_IMAGE in the manifests: the image to run. Nodes are billed even while it cannot be pulled
#
# Before you start:
# 1. Point kubectl at a GKE cluster in us-central1. For a zonal cluster, give its zone as --location in each
#    command.
#      gcloud container clusters get-credentials CLUSTER_NAME --project=acme-ml --location=us-central1
# 2. The cluster must be able to create node pools in us-central1-a, us-central1-b: check its locations and any
#    autoprovisioningLocations. Before GKE 1.33.3, a Standard cluster also needs node auto-provisioning turned
#    on.
#      gcloud container clusters describe CLUSTER_NAME --project=acme-ml --location=us-central1 '--format=yaml(currentMasterVersion,locations,autoscaling)'
#
# Steps:
# 1. Apply the manifests, which are in order, by 2027-03-07T21:00:00Z.
#      kubectl apply -f train-flex_start.yaml
# 2. If pods stay pending, the class's status says why.
#      kubectl describe computeclasses.cloud.google.com train-cc
# 3. Delete the set when the job ends.
#      kubectl delete -f train-flex_start.yaml
---
apiVersion: cloud.google.com/v1
kind: ComputeClass
metadata:
  annotations:
    obtain/pair-id: 0f8fad5b-d9cb-469f-a165-70867728950e-flex_start
    obtain/region: us-central1
    obtain/start: "2027-03-02T05:00:00Z"
    obtain/zone: us-central1-a
  name: train-cc
spec:
  nodePoolAutoCreation:
    enabled: true
  priorities:
  - capacityCheckWaitTimeSeconds: 86400
    flexStart:
      enabled: true
    gpu:
      count: 8
      driverVersion: latest
      type: nvidia-h100-80gb
    location:
      locationPolicy: ANY
      zones:
      - us-central1-a
      - us-central1-b
    machineType: a3-highgpu-8g
    maxRunDurationSeconds: 43200
    spot: false
  whenUnsatisfiable: DoNotScaleUp
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    obtain/pair-id: 0f8fad5b-d9cb-469f-a165-70867728950e-flex_start
    obtain/region: us-central1
    obtain/start: "2027-03-02T05:00:00Z"
    obtain/zone: us-central1-a
  name: train-hosts
  namespace: default
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    obtain/job: train-hosts
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    obtain/pair-id: 0f8fad5b-d9cb-469f-a165-70867728950e-flex_start
    obtain/region: us-central1
    obtain/start: "2027-03-02T05:00:00Z"
    obtain/zone: us-central1-a
  name: train
  namespace: default
spec:
  backoffLimit: 0
  completionMode: Indexed
  completions: 4
  parallelism: 4
  podFailurePolicy:
    rules:
    - action: Ignore
      onPodConditions:
      - status: "True"
        type: DisruptionTarget
  template:
    metadata:
      labels:
        obtain/job: train-hosts
    spec:
      containers:
      - image: REPLACE_WITH_YOUR_IMAGE
        name: main
        resources:
          limits:
            nvidia.com/gpu: "8"
          requests:
            nvidia.com/gpu: "8"
      nodeSelector:
        cloud.google.com/compute-class: train-cc
      restartPolicy: Never
      subdomain: train-hosts
      tolerations:
      - effect: NoSchedule
        key: cloud.google.com/compute-class
        operator: Equal
        value: train-cc
      - effect: NoSchedule
        key: nvidia.com/gpu
        operator: Equal
        value: present
