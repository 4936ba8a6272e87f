package main

import (
	"cmp"
	"context"
	"errors"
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
		Args: exactArgs(1),
	}
	return a.replan(cmd, backend.Recheck)
}

func newStockoutCommand(a *cli) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "stockout PLAN ZONE",
		Short: "Report a zone stocked out, and plan again without it",
		Long: `Report a zone stocked out, and plan again without it.

The deadline is kept, and the new plan's manifests target another zone. Reporting the
same zone again prints the same plan. The exit status is 3 when no path is viable.`,
		Args: exactArgs(2),
	}
	return a.replan(cmd, func(b backend, ctx context.Context, caller access.Caller, f app.Followup) (rechecked, error) {
		made, err := b.ReportStockout(ctx, caller, f, cmd.Flags().Arg(1))
		if made.Existed {
			cmd.PrintErrln("obtain: the zone was reported before; this is the plan made without it")
		}
		return made, err
	})
}

type rechecked = app.Made[watch.Recheck]

// replan has a command print the plan that follows a stored one, and the changes.
func (a *cli) replan(cmd *cobra.Command, again func(backend, context.Context, access.Caller, app.Followup) (rechecked, error)) *cobra.Command {
	output := addCheckedPlanOutput(cmd)
	follow := func(b backend, ctx context.Context, caller access.Caller, id string) (rechecked, error) {
		return again(b, ctx, caller, app.Followup{PlanID: id, Patient: true})
	}
	return onStored(a, cmd, "plan", follow, func(b backend, made rechecked) error {
		return cmp.Or(output.deliverRecheck(b, cmd.Flags().Arg(0), made.Object), answer(made.Object.Viable()))
	})
}

func (o *planOutput) deliverRecheck(b backend, beforeID string, result watch.Recheck) error {
	since := "Since plan " + beforeID
	switch o.name {
	case "json":
		return errors.Join(o.save(b, result.Plan), printJSON(o.cmd.OutOrStdout(), result))
	case "brief":
		return errors.Join(o.save(b, result.Plan), printBrief(o.cmd, result.Plan, result.Changes))
	case "markdown":
		return cmp.Or(o.deliver(b, result.Plan), listChanges(o.cmd.ErrOrStderr(), since, result.Changes))
	}
	return o.deliverAfter(b, result.Plan, report.Around{Since: since, Changes: changePoints(result.Changes)})
}

// listChanges prints an empty line, and the changes after any other points.
func listChanges(w io.Writer, title string, changes []watch.Change, points ...report.Point) error {
	fmt.Fprintln(w)
	return report.Checklist(w, title, append(points, changePoints(changes)...))
}

func changePoints(changes []watch.Change) (points []report.Point) {
	if len(changes) == 0 {
		points = append(points, report.Point{Verdict: plan.NotOffered, Mark: "same", Title: "Nothing changed."})
	}
	for _, change := range changes {
		point := report.Point{Verdict: plan.Unlikely, Mark: "changed", Title: change.Message}
		switch change.Kind {
		case watch.WindowLost, watch.FallbackLost, watch.StartPassed:
			point.Verdict, point.Mark = plan.Blocked, "lost"
		case watch.WindowFound:
			point.Verdict, point.Mark = plan.Viable, "new"
		case watch.CouldNotCheck:
			point.Verdict, point.Mark = plan.Unknown, "unknown"
		}
		if change.Cause != "" { // It is no change in the cloud.
			point.Verdict, point.Mark = plan.NotOffered, "differs"
		}
		points = append(points, point)
	}
	return points
}
