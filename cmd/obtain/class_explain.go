package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"github.com/spf13/cobra"

	"example.com/obtain/internal/access"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/computeclass/explain"
	"example.com/obtain/internal/doc"
	"example.com/obtain/internal/kube/cluster"
	"example.com/obtain/internal/times"
)

func newExplainCommand(a *cli) *cobra.Command {
	var source clusterFlags
	var request app.ExplainRequest
	cmd := &cobra.Command{
		Use:   "explain [FILE...]",
		Short: "Say which rule won, what is backed off, and whether every rule has failed",
		Long: `Diagnose ComputeClasses, from a cluster (--kubeconfig or --context), from saved
files, folders or standard input (-), or from both. Files may hold classes,
nodes, pods, events, disruption budgets, metrics, autoscaler logs and audit logs.

It needs no database and no Google credentials. With --project it also stores
the diagnosis as evidence, asks Google about the failed shapes and their
neighbours, and proposes rules to add. It changes nothing in the cluster.

The exit status is 0 whatever state the classes are in.`,
		Example: `  obtain class explain --context prod
  obtain class explain --context prod --pod ml/finetune-2 --project acme-ml
  obtain class explain examples/incident --now 2027-03-01T22:10:00Z`,
		Args: func(_ *cobra.Command, files []string) error {
			if len(files) == 0 && !source.given() {
				return errors.New("name saved files, or a cluster with --kubeconfig or --context")
			}
			return nil
		},
	}
	output := outputFlag(cmd, "text", "json")
	source.addTo(cmd)
	flags := cmd.Flags()
	flags.StringVar(&request.Class, "class", "", "explain only the class of this `name`")
	flags.StringVar(&request.Pod, "pod", "", "trace one `pod`, as NAMESPACE/NAME")
	flags.Func("now", "the `time` at which the files were saved (default: the present)", func(text string) (err error) {
		request.Now, err = times.Parse(text)
		return err
	})
	flags.StringVar(&request.Project, "project", "", "the cluster's `project`: store the diagnosis, and look for a remedy")
	flags.StringSliceVar(&request.Locations, "location", nil, "the cluster's `zones` or region, for the remedy (default: those of its nodes)")
	flags.IntVar(&request.Nodes, "nodes", 0, "`count` of nodes for the remedy to look for (default: what the waiting pods need)")
	flags.BoolVar(&request.Interruptible, "interruptible", false, "let the remedy add Spot to a class that has none")
	cmd.MarkFlagsMutuallyExclusive("now", "kubeconfig")
	cmd.MarkFlagsMutuallyExclusive("now", "context")

	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		if err := request.Check(); err != nil {
			return err
		}
		snapshot, err := source.snapshot(cmd, files, cluster.APIParts...)
		if err != nil {
			return err
		}
		request.Now = cmp.Or(request.Now, time.Now().Truncate(time.Second))
		diagnosis, err := a.explain(cmd.Context(), snapshot, request)
		if diagnosis == nil {
			return err
		}
		return errors.Join(err, output.print(diagnosis, func(w io.Writer) error { return doc.Print(w, diagnosis.Document()) }))
	}
	return cmd
}

// explain opens the database only for a request that has a project.
func (a *cli) explain(ctx context.Context, snapshot *cluster.Snapshot, request app.ExplainRequest) (*explain.Diagnosis, error) {
	if request.Project == "" {
		return explain.Explain(snapshot, request.Options)
	}
	local, err := a.openApp(ctx)
	if err != nil {
		return nil, err
	}
	return local.Explain(ctx, access.Operator, snapshot, request)
}
