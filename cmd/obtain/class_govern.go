package main

import (
	"github.com/spf13/cobra"

	"example.com/obtain/internal/computeclass/govern"
	"example.com/obtain/internal/kube/kubefile"
)

func newGovernCommand() *cobra.Command {
	var options govern.Options
	cmd := &cobra.Command{
		Use:   "govern FILE...",
		Short: "Write the RBAC, admission policy and quota that guard a ComputeClass",
		Long: `Write three layers for each ComputeClass in files, folders or standard input (-):
RBAC for who may change it, an admission policy for which namespaces may use it,
and a CapacityQuota for how far it may grow.

The output is YAML for kubectl. The policy only audits until you give --enforce.`,
		Example: `  obtain class govern gold.yaml --editor platform@example.com --namespace ml --limit cpu=512
  obtain class govern gold.yaml --namespace ml --committed n4=100 --enforce | kubectl apply -f -`,
		Args: needFiles,
	}
	output := outputFlag(cmd, "text", "json")
	gkeVersionFlag(cmd, &options.GKEVersion)
	flags := cmd.Flags()
	flags.StringVar(&options.Class, "class", "", "govern only the class with this `name`")
	flags.StringSliceVar(&options.Editors, "editor", nil, "`group` that may change the class; repeatable")
	flags.StringSliceVar(&options.Namespaces, "namespace", nil, "`namespace` that may use the class; repeatable")
	flags.BoolVar(&options.Enforce, "enforce", false, "refuse other namespaces' workloads, and not just audit them")
	flags.StringToStringVar(&options.Limits, "limit", nil, "cap on the class's nodes, as `resource=amount`; repeatable")
	flags.StringToIntVar(&options.Committed, "committed", nil, "committed use to fill before spilling over, as `family=vCPUs`; repeatable")

	cmd.RunE = withFiles(func(in *kubefile.Input) error {
		result, err := govern.Classes(in, options)
		if err != nil {
			return err
		}
		return output.printObjects(result, result.Summary(), result.Objects)
	})
	return cmd
}
