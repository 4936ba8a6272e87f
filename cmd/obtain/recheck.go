package main

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"example.com/obtain/internal/report"
	"example.com/obtain/plan"
	"example.com/obtain/watch"
)

func newRecheckCommand(a *cli) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "recheck PLAN",
		Short: "Make a stored plan again, and say what changed",
		Long: `Make a stored plan again, and say what changed.

The project, shape and deadline stay as they were; the clock and the evidence are fresh.
The exit status is 3 when no path is viable.`,
		Args: cobra.ExactArgs(1),
	}
	a.replan(cmd, func(ctx context.Context, b watchBackend, p *plan.Plan, _ []string) (*plan.Plan, error) {
		return b.Recheck(ctx, p)
	})
	return cmd
}

func newStockoutCommand(a *cli) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "stockout PLAN ZONE",
		Short: "Report a zone stocked out, and plan again without it",
		Long: `Report a zone stocked out, and plan again without it.

The deadline is kept, and the new plan's manifests target another zone. Reporting the
same zone again prints the same plan. The exit status is 3 when no path is viable.`,
		Args: cobra.ExactArgs(2),
	}
	a.replan(cmd, func(ctx context.Context, b watchBackend, p *plan.Plan, args []string) (*plan.Plan, error) {
		next, made, err := b.Stockout(ctx, p, args[1])
		if err == nil && !made {
			cmd.PrintErrln("obtain: the zone was reported before; this is the plan made without it")
		}
		return next, err
	})
	return cmd
}

// replan has a command print the plan that follows a stored one, and the changes.
func (a *cli) replan(cmd *cobra.Command, again func(context.Context, watchBackend, *plan.Plan, []string) (*plan.Plan, error)) {
	output := addPlanOutput(cmd)
	cmd.RunE = a.withWatches(func(cmd *cobra.Command, b watchBackend, args []string) error {
		if err := output.check().Err(); err != nil {
			return err
		}
		before, err := b.Plan(cmd.Context(), args[0])
		if err != nil {
			return explainMissing(err, "plan", args[0], "plans")
		}
		after, err := again(cmd.Context(), b, before, args)
		if err != nil {
			return err
		}
		if err := printRecheck(cmd, b, output, before, after); err != nil {
			return err
		}
		if !after.Viable() {
			return errAnswerIsNo
		}
		return nil
	})
}

func printRecheck(cmd *cobra.Command, b backend, output *planOutput, before, after *plan.Plan) error {
	result := watch.Rechecked(before, after)
	if *output.format == "json" {
		if output.dir != "" {
			if err := output.save(cmd.Context(), b, after); err != nil {
				return fmt.Errorf("plan %s is stored, but its files are not written: %w", after.ID, err)
			}
		}
		return printJSON(cmd.OutOrStdout(), result)
	}
	if err := output.deliver(cmd, b, after); err != nil {
		return err
	}
	w := cmd.OutOrStdout()
	if *output.format == "markdown" {
		w = cmd.ErrOrStderr()
	}
	fmt.Fprintln(w)
	return listChanges(w, "Since plan "+before.ID, result.Changes)
}

// listChanges prints changes, after any other points.
func listChanges(w io.Writer, title string, changes []watch.Change, points ...report.Point) error {
	if len(changes) == 0 {
		points = append(points, report.Point{Verdict: plan.NotOffered, Mark: "same", Title: "Nothing changed."})
	}
	for _, change := range changes {
		point := report.Point{Verdict: plan.Unlikely, Mark: "changed", Title: change.Message}
		switch change.Kind {
		case watch.WindowLost, watch.StartPassed:
			point.Verdict, point.Mark = plan.Blocked, "lost"
		case watch.WindowFound:
			point.Verdict, point.Mark = plan.Viable, "new"
		case watch.CouldNotCheck:
			point.Verdict, point.Mark = plan.Unknown, "unknown"
		}
		points = append(points, point)
	}
	return report.Checklist(w, title, points)
}
