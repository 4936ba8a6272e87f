package main

import (
	"github.com/spf13/cobra"

	"example.com/obtain/internal/computeclass/convert"
	"example.com/obtain/internal/computeclass/emit"
)

func newConvertCommand(*cli) *cobra.Command {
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

	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		in, err := readClassFiles(cmd, paths)
		if err != nil {
			return err
		}
		result, err := convert.NodePools(in, options)
		if err != nil {
			return err
		}
		if *output == "json" {
			err = printJSON(cmd.OutOrStdout(), result)
		} else {
			err = printObjects(cmd, result.Summary(), result.Objects)
		}
		if err == nil && len(result.Refused) > 0 {
			return errAnswerIsNo
		}
		return err
	}
	return cmd
}

// printObjects writes YAML below a summary, which also goes to standard error
// because a pipe to kubectl would hide it.
func printObjects(cmd *cobra.Command, summary string, objects []any) error {
	text, err := emit.YAML(summary, objects)
	if err != nil {
		return err
	}
	_, err = cmd.OutOrStdout().Write(text)
	cmd.PrintErr(summary)
	return err
}
