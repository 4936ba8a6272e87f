package main

import (
	"cmp"
	"errors"
	"io"
	"time"

	"github.com/spf13/cobra"

	"example.com/obtain/internal/access"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/report"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
)

func newAvailableCommand(a *cli) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "available --accelerators COUNT",
		Short: "Show which GPUs and TPUs you can get now",
		Long: `Show which GPUs and TPUs you can get now, with a row for each model that comes in that number.

It is a plan for any model, stored with its evidence like any other. The job runs for an
hour unless --duration says otherwise. The exit status is 3 when no model can be had.`,
		Example: "  obtain available --demo --accelerators 8 --locations us",
		Args:    cobra.NoArgs,
	}
	cmd.Flags().SortFlags = false
	addRequestFlags(cmd, "shape.accelerators", "project", "locations", "duration", "allowedPaths", "reservationProjects", "maxEvidenceAge", "kubernetes.privateNodes")
	cobra.CheckErr(cmd.MarkFlagRequired("accelerators"))
	output := outputFlag(cmd, "text", "json", "brief")
	cmd.RunE = a.withBackend(func(plans backend, _ []string) error {
		request := plan.Request{Name: "available", Duration: "1h", Interruptible: true}
		request.Shape.Accelerator = plan.AnyModel
		faults := readRequestFlags(cmd, &request)
		// "Now" leaves an hour to start, and Spot its quarter more for interruptions.
		duration, _ := times.ParseDuration(request.Duration)
		request.Within = times.FormatDuration(duration + duration/4 + time.Hour)

		made, err := plans.MakePlan(cmd.Context(), access.Operator, app.Submission{Request: request, Faults: faults, Patient: true})
		if faults, ok := errors.AsType[input.Faults](err); ok {
			return nameFlags(cmd, faults, false)
		} else if err != nil {
			return err
		}
		p := made.Object
		if output.name == "brief" {
			return cmp.Or(printBrief(cmd, p, nil), answer(p.Viable()))
		}
		count := cmd.Flag("accelerators").Value.String()
		next := plan.Step{
			Text:    "Plan a job on one of them:",
			Command: nextCommand(cmd, "plan", "--project", p.Project, "--accelerator", "MODEL", "--accelerators", count, "--duration", "12h", "--within", "3d"),
		}
		return cmp.Or(output.print(p, func(w io.Writer) error { return report.Availability(w, p, next) }), answer(p.Viable()))
	})
	return cmd
}
