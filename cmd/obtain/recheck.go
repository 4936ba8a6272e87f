package main

import (
	"cmp"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"example.com/obtain/internal/access"
	"example.com/obtain/internal/app"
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
	a.replan(cmd, func(b backend, f app.Followup, _ []string) (app.Made[watch.Recheck], error) {
		return b.Recheck(cmd.Context(), access.Operator, f)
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
	a.replan(cmd, func(b backend, f app.Followup, args []string) (app.Made[watch.Recheck], error) {
		made, err := b.ReportStockout(cmd.Context(), access.Operator, f, args[1])
		if made.Existed {
			cmd.PrintErrln("obtain: the zone was reported before; this is the plan made without it")
		}
		return made, err
	})
	return cmd
}

// replan has a command print the plan that follows a stored one, and the changes.
func (a *cli) replan(cmd *cobra.Command, again func(backend, app.Followup, []string) (app.Made[watch.Recheck], error)) {
	output := addPlanOutput(cmd)
	cmd.RunE = a.withStored("plan", func(cmd *cobra.Command, b backend, args []string) error {
		if err := output.check().Err(); err != nil {
			return err
		}
		made, err := again(b, app.Followup{PlanID: args[0], Patient: true}, args)
		if err != nil {
			return err
		}
		return cmp.Or(printRecheck(cmd, b, output, args[0], made.Object), answerStatus(made.Object.Plan))
	})
}

func printRecheck(cmd *cobra.Command, b backend, output *planOutput, beforeID string, result watch.Recheck) error {
	after := result.Plan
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
	return listChanges(w, "Since plan "+beforeID, result.Changes)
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
