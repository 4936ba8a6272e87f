package main

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/requestfield"
	"example.com/obtain/internal/textfile"
	"example.com/obtain/internal/yamldoc"
	"example.com/obtain/plan"
)

// addRequestFlags adds the flags of some fields, or with no path, of all.
func addRequestFlags(cmd *cobra.Command, paths ...string) {
	for _, f := range requestfield.All {
		if len(paths) > 0 && !slices.Contains(paths, f.Path) {
			continue
		}
		switch f.Kind {
		case requestfield.Records:
			cmd.Flags().StringArray(f.Flag, nil, f.Usage)
		case requestfield.List:
			cmd.Flags().StringSlice(f.Flag, nil, f.Usage)
		case requestfield.Switch:
			cmd.Flags().Bool(f.Flag, false, f.Usage)
		default:
			cmd.Flags().String(f.Flag, "", f.Usage)
		}
	}
}

// readRequest reads the file, if one is named, and lays the flags over it.
func readRequest(cmd *cobra.Command, args []string) (plan.Request, input.Faults) {
	var request plan.Request
	var faults input.Faults
	flags := cmd.Flags()
	if len(args) > 0 {
		faults = readRequestFile(cmd, args[0], &request)
		if faults.Unreadable() {
			return request, faults
		}
		dropRivals(flags, &request)
	} else if !slices.ContainsFunc(requestfield.All, func(f requestfield.Field) bool { return flags.Changed(f.Flag) }) {
		return request, input.Bad("", "give a request, as a file or as flags; 'obtain plan --help' has examples")
	}
	faults = append(faults, readRequestFlags(cmd, &request)...)
	return request, faults
}

func readRequestFlags(cmd *cobra.Command, request *plan.Request) (faults input.Faults) {
	for _, f := range requestfield.All {
		switch flag := cmd.Flags().Lookup(f.Flag); {
		case flag == nil || !flag.Changed:
		case f.Kind == requestfield.Records:
			given, _ := cmd.Flags().GetStringArray(f.Flag)
			list, unread := f.Read(strings.Join(given, ","))
			faults = slices.Concat(faults, unread, requestfield.Values{f.Path: list}.Decode(request))
		case f.Kind == requestfield.Document:
			faults = append(faults, readWorkload(cmd, flag.Value.String(), request)...)
		default:
			faults = append(faults, requestfield.Values{f.Path: flagValue(flag)}.Decode(request)...)
		}
	}
	return faults
}

func readRequestFile(cmd *cobra.Command, name string, request *plan.Request) input.Faults {
	data, err := readFile(cmd, name, yamldoc.MaxBytes)
	if err != nil {
		return input.Bad("", "%v", err)
	}
	faults := yamldoc.Decode(data, request)
	if slices.ContainsFunc(faults, func(f input.Fault) bool { return f.Path == "apiVersion" }) {
		return input.Bad("", "%s is a Kubernetes manifest, not a request; pass it with --workload", name)
	}
	return faults
}

// dropRivals clears the file's other ways of saying what a flag says, so that
// --nodes replaces its accelerators, and --deadline its within.
func dropRivals(flags *pflag.FlagSet, request *plan.Request) {
	given := func(names ...string) bool { return slices.ContainsFunc(names, flags.Changed) }
	shape := &request.Shape
	if given("any-of") {
		*shape = catalog.Want{}
	}
	if given("accelerator", "machine-type", "machine-family") {
		request.AnyOf = nil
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

// flagValue is never nil, so that an empty list clears the file's.
func flagValue(flag *pflag.Flag) any {
	if list, ok := flag.Value.(pflag.SliceValue); ok {
		return append([]string{}, list.GetSlice()...)
	}
	return flag.Value.String()
}

// nameFlags names a fault's field by its flag, unless the field is the file's.
func nameFlags(cmd *cobra.Command, faults input.Faults, hasFile bool) input.Faults {
	// A workload that could not be read is why the shape is missing.
	noWorkload := slices.ContainsFunc(faults, func(f input.Fault) bool { return f.Path == "workload" })
	named := slices.DeleteFunc(slices.Clone(faults), func(f input.Fault) bool { return noWorkload && f.Path == "shape" })
	for i, fault := range named {
		path, _, _ := strings.Cut(fault.Path, "[")
		if f, ok := requestfield.At(path); ok && (!hasFile || cmd.Flags().Changed(f.Flag)) {
			named[i].Path = "--" + f.Flag
			if f.Kind == requestfield.Records {
				named[i].Path += strings.TrimPrefix(fault.Path, path)
			}
		}
	}
	return named
}

// readWorkload gives a request the text of a file, so that faults have its lines.
func readWorkload(cmd *cobra.Command, name string, request *plan.Request) input.Faults {
	data, err := readFile(cmd, name, yamldoc.MaxBytes)
	if err != nil {
		return input.Bad("workload", "%v", err)
	}
	text, line, err := textfile.Decode(data)
	if err != nil {
		return input.Bad("workload", "%s", yamldoc.AtLine(line, err.Error()))
	}
	request.Workload = lo.Must(json.Marshal(string(text)))
	return nil
}
