package main

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/kube/workload"
	"example.com/obtain/internal/yamldoc"
	"example.com/obtain/plan"
)

type flagKind int

const (
	textFlag flagKind = iota
	listFlag
	switchFlag
)

type requestFlag struct {
	name, field string
	kind        flagKind
	usage       string
}

// requestFlags has a flag for every field of a request. Numbers are text here,
// so that one reader checks files and flags, and names all their faults at once.
var requestFlags = []requestFlag{
	{"project", "project", textFlag, "`id` of the project whose quota applies"},
	{"name", "name", textFlag, "`name` for the plan and its manifests"},
	{"accelerator", "shape.accelerator", textFlag, "GPU or TPU `model`, such as h100, tpu-v5e or v5p-32"},
	{"machine-type", "shape.machineType", textFlag, "machine `type`, such as a3-highgpu-8g"},
	{"machine-family", "shape.machineFamily", textFlag, "CPU `family`, such as n2, with --vcpus"},
	{"nodes", "shape.nodes", textFlag, "`count` of nodes"},
	{"accelerators", "shape.accelerators", textFlag, "total `count` of GPUs or TPU chips"},
	{"vcpus", "shape.vcpus", textFlag, "total `count` of vCPUs"},
	{"accelerators-per-node", "shape.acceleratorsPerNode", textFlag, "`count` of GPUs or chips on each node"},
	{"topology", "shape.topology", textFlag, "`shape` of each TPU slice, such as 4x4"},
	{"workload", "workload", textFlag, "`file` with a Job, JobSet or RayJob that gives the shape and the pods"},
	{"locations", "locations", listFlag, "zones or regions; left out, wherever the shape is offered"},
	{"duration", "duration", textFlag, "`span` for which the job runs, start-up included, such as 90m, 12h or 3d"},
	{"within", "within", textFlag, "`span` from now in which the job must be done"},
	{"deadline", "deadline", textFlag, "`time` by which the job must be done, such as 2027-03-01T17:00:00Z"},
	{"not-before", "notBefore", textFlag, "`time` before which the job cannot start"},
	{"allowed-paths", "allowedPaths", listFlag, "only these of reservation, calendar, flex_start, on_demand and spot"},
	{"interruptible", "interruptible", switchFlag, "the job survives preemption, so Spot may be recommended"},
	{"volumes", "volumes", listFlag, "disk types that every node must attach, such as pd-balanced"},
	{"largest-pod-cpu", "largestPod.cpu", textFlag, "CPU `quantity` that a node must hold"},
	{"largest-pod-memory", "largestPod.memory", textFlag, "memory `quantity` that a node must hold, such as 24Gi"},
	{"largest-pod-accelerators", "largestPod.accelerators", textFlag, "`count` of GPUs or chips that a node must hold"},
	{"reservation-projects", "reservationProjects", listFlag, "projects that may share their reservations with this one"},
	{"max-evidence-age", "maxEvidenceAge", textFlag, "reuse observations up to this `age`"},
	{"alternatives", "alternatives", switchFlag, "search for alternatives even when the answer is yes"},
	{"namespace", "kubernetes.namespace", textFlag, "`name` of the manifests' namespace"},
	{"cluster-queue", "kubernetes.clusterQueue", textFlag, "`name` of the Kueue ClusterQueue"},
	{"image", "kubernetes.image", textFlag, "container `image` of the generated Job"},
	{"kueue-version", "kubernetes.kueueVersion", textFlag, "Kueue API `version`: v1beta2 (the default) or v1beta1"},
}

func addRequestFlags(cmd *cobra.Command) {
	for _, f := range requestFlags {
		switch f.kind {
		case textFlag:
			cmd.Flags().String(f.name, "", f.usage)
		case listFlag:
			cmd.Flags().StringSlice(f.name, nil, f.usage)
		case switchFlag:
			cmd.Flags().Bool(f.name, false, f.usage)
		}
	}
}

// readRequest reads the file, if one is named, and lays the flags over it.
func readRequest(cmd *cobra.Command, args []string) (plan.Request, input.Faults) {
	var request plan.Request
	var faults input.Faults
	flags := cmd.Flags()
	if len(args) > 0 {
		if faults = readRequestFile(cmd, args[0], &request); faults.Unreadable() {
			return request, faults
		}
		dropRivals(flags, &request)
	} else if !slices.ContainsFunc(requestFlags, func(f requestFlag) bool { return flags.Changed(f.name) }) {
		return request, input.Bad("", "give a request, as a file or as flags; 'obtain plan --help' has examples")
	}
	for _, f := range requestFlags {
		if flag := flags.Lookup(f.name); flag.Changed && f.name == "workload" {
			faults = append(faults, readWorkload(cmd, flag.Value.String(), &request)...)
		} else if flag.Changed {
			faults = append(faults, setField(&request, f.field, flag.Value)...)
		}
	}
	return request, faults
}

func readRequestFile(cmd *cobra.Command, name string, request *plan.Request) input.Faults {
	data, err := readFile(cmd, name, yamldoc.MaxBytes)
	if err != nil {
		return input.Bad("", "%v", err)
	}
	faults := yamldoc.Decode(data, request)
	if slices.ContainsFunc(faults, func(f input.Fault) bool { return f.Path == "apiVersion" }) {
		return input.Bad("", "%s is a Kubernetes manifest, not a request; pass a Job, JobSet or RayJob with --workload", name)
	}
	return faults
}

func readWorkload(cmd *cobra.Command, name string, request *plan.Request) (faults input.Faults) {
	data, err := readFile(cmd, name, yamldoc.MaxBytes)
	if err != nil {
		return input.Bad("workload", "%v", err)
	}
	request.Workload, faults = workload.Find(data)
	return faults
}

// dropRivals clears the file's other ways of saying what a flag says, so that
// --nodes replaces its accelerators, and --deadline its within.
func dropRivals(flags *pflag.FlagSet, request *plan.Request) {
	given := func(names ...string) bool { return slices.ContainsFunc(names, flags.Changed) }
	shape := &request.Shape
	if given("accelerator", "machine-type", "machine-family") {
		shape.MachineType, shape.MachineFamily = "", ""
		// An N1 has no GPUs of its own, so the file's still apply.
		if catalog.FamilyOf(strings.ToLower(flags.Lookup("machine-type").Value.String())) != "n1" {
			shape.Accelerator = ""
		}
	}
	if given("nodes", "accelerators", "vcpus") {
		shape.Nodes, shape.Accelerators, shape.VCPUs = nil, nil, nil
	}
	if given("within", "deadline") {
		request.Within, request.Deadline = "", ""
	}
}

// setField reads a flag as the document that holds only its field.
func setField(request *plan.Request, field string, flag pflag.Value) input.Faults {
	var value any = flag.String()
	if list, ok := flag.(pflag.SliceValue); ok {
		value = append([]string{}, list.GetSlice()...)
	}
	for _, key := range slices.Backward(strings.Split(field, ".")) {
		value = map[string]any{key: value}
	}
	document, err := json.Marshal(value)
	if err != nil {
		return input.Bad(field, "%v", err)
	}
	return yamldoc.Decode(document, request)
}

// nameFlags blames a flag for each fault that came from one, or with no file,
// that one could mend.
func nameFlags(cmd *cobra.Command, faults input.Faults, hasFile bool) input.Faults {
	// A workload that could not be read is why the shape is missing.
	noWorkload := slices.ContainsFunc(faults, func(f input.Fault) bool { return f.Path == "workload" })
	named := slices.DeleteFunc(slices.Clone(faults), func(f input.Fault) bool { return noWorkload && f.Path == "shape" })
	for i, fault := range named {
		field, _, _ := strings.Cut(fault.Path, "[")
		for _, f := range requestFlags {
			if f.field == field && (!hasFile || cmd.Flags().Changed(f.name)) {
				named[i].Path = "--" + f.name
			}
		}
	}
	return named
}
