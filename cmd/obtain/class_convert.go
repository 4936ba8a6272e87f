package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"example.com/obtain/internal/computeclass/convert"
	"example.com/obtain/internal/kube/kubefile"
)

func newConvertCommand() *cobra.Command {
	var options convert.Options
	cmd := &cobra.Command{
		Use:   "convert FILE...",
		Short: "Turn Karpenter NodePools into ComputeClasses",
		Long: `Turn the Karpenter NodePools in files, folders or standard input (-) into
ComputeClasses, with a CapacityQuota for limits and a WorkloadClass for
scheduled budgets.

The output is YAML for kubectl. What did not carry over is listed in its
comments and on standard error.

Exit status: 0 all converted; 2 bad input; 3 a NodePool was refused.`,
		Example: `  obtain class convert nodepools.yaml > classes.yaml
  kubectl get nodepools.karpenter.sh -o yaml | obtain class convert -`,
		Args: needFiles,
	}
	output := outputFlag(cmd, "text", "json")
	gkeVersionFlag(cmd, &options.GKEVersion)
	cmd.Flags().StringVar(&options.Namespace, "namespace", "", "`namespace` of the pods that a WorkloadClass protects")

	cmd.RunE = withFiles(func(in *kubefile.Input) error {
		result, err := convert.NodePools(in, options)
		if err != nil {
			return err
		}
		return cmp.Or(output.printObjects(result, result.Summary(), result.Objects), answer(len(result.Refused) == 0))
	})
	return cmd
}
