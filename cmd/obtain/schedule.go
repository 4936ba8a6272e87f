package main

import (
	"cmp"
	"context"
	"io"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"example.com/obtain/claim"
	"example.com/obtain/internal/access"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/report"
	"example.com/obtain/internal/times"
	"example.com/obtain/internal/yamldoc"
	"example.com/obtain/plan"
	"example.com/obtain/schedule"
)

func newScheduleCommand(a *cli) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "schedule [FILE|-]",
		Short: "Place many jobs together on the reservations and the quota that they share",
		Long: `Place many jobs together on the reservations and the quota that they share.

The file is YAML or JSON, with up to 500 requests under jobs. Each has a deadline, and may have a priority.
Every placed job gets a plan of its own. The exit status is 3 when any job is not placed.`,
		Example: "  obtain schedule --demo examples/schedule.yaml\n  obtain schedule --again SCHEDULE",
		Args:    cobra.MaximumNArgs(1),
	}
	project := cmd.Flags().String("project", "", "project `id` for the jobs that name none")
	again := cmd.Flags().String("again", "", "make the schedule with this `id` again, round the jobs that have been acted on")
	output := outputFlag(cmd, "text", "json")
	cmd.RunE = a.withBackend(func(b backend, args []string) error {
		s := app.ScheduleSubmission{Patient: true}
		if len(args) > 0 {
			data, err := readFile(cmd, args[0], yamldoc.MaxBytes)
			if err != nil {
				return input.Bad("", "%v", err)
			}
			if s.Faults = yamldoc.Decode(data, &s.Request); s.Faults.Unreadable() {
				return s.Faults
			}
		} else if *again == "" {
			return input.Bad("", "give a file of jobs, or --again; 'obtain schedule --help' has examples")
		}
		s.Request.PreviousScheduleID = cmp.Or(*again, s.Request.PreviousScheduleID)
		for i, job := range s.Request.Jobs {
			s.Request.Jobs[i].Project = cmp.Or(job.Project, *project)
		}
		made, err := b.MakeSchedule(cmd.Context(), access.Operator, s)
		if err != nil {
			return err
		}
		return cmp.Or(printSchedule(cmd, output, made.Object), answer(made.Object.Unplaced == 0))
	})
	return cmd
}

func printSchedule(cmd *cobra.Command, output *format, s *schedule.Schedule) error {
	var next []plan.Step
	if s.Placed > 0 {
		next = []plan.Step{
			{Text: "Take it whole, so that other plans work round it and Obtain follows each job:", Command: nextCommand(cmd, "schedules", "accept", s.ID)},
			{Text: "Print a job's manifests:", Command: nextCommand(cmd, "schedules", "manifests", s.ID, "JOB")},
		}
	}
	return output.print(s, func(w io.Writer) error { return report.Schedule(w, s, next...) })
}

func newSchedulesCommand(a *cli) *cobra.Command {
	show := &cobra.Command{Use: "show ID", Short: "Print a stored schedule", Args: exactArgs(1)}
	output := outputFlag(show, "text", "json")
	onStored(a, show, "schedule", backend.Schedule, func(_ backend, s *schedule.Schedule) error { return printSchedule(show, output, s) })
	return newGroup("schedules", "Look up and accept schedules", newSchedulesListCommand(a), show, newSchedulesManifestsCommand(a), newSchedulesAcceptCommand(a))
}

func newSchedulesListCommand(a *cli) *cobra.Command {
	var filter app.ScheduleFilter
	cmd := &cobra.Command{Use: "list", Short: "List schedules, newest first", Args: cobra.NoArgs}
	cmd.Flags().StringVar(&filter.Project, "project", "", "only the schedules of the project with this `id`")
	cmd.Flags().StringVar((*string)(&filter.Placed), "placed", "", "only the schedules with this `share` of their jobs placed: all, some or none")
	head := []string{"ID", "CREATED", "ORIGIN", "PLACED", "COST", "PROJECTS"}
	row := func(s schedule.Summary) []string {
		placed, cost := report.ScheduleTally(s)
		return []string{s.ID, times.Format(s.CreatedAt), string(s.Origin), placed, cost, strings.Join(s.Projects, ",")}
	}
	return listing(a, cmd, head, row, func(b backend, size *int, token string) (app.Page[schedule.Summary], error) {
		filter.PageSize, filter.PageToken = size, token
		return b.Schedules(cmd.Context(), access.Operator, filter)
	})
}

func newSchedulesManifestsCommand(a *cli) *cobra.Command {
	cmd := &cobra.Command{Use: "manifests ID JOB", Short: "Print the manifests of one job, with its steps", Args: exactArgs(2)}
	return onStored(a, cmd, "schedule", backend.Schedule, func(b backend, s *schedule.Schedule) error {
		name := cmd.Flags().Arg(1)
		job, found := lo.Find(s.Jobs, func(job schedule.Job) bool { return plan.Label(job.Name) == plan.Label(name) })
		if !found {
			return input.Bad("", "%s", input.Unknown("job", name, lo.Map(s.Jobs, func(job schedule.Job, _ int) string { return job.Name })))
		} else if job.Status != schedule.Placed {
			return input.Bad("", "the job is not placed. %s", job.Reason)
		}
		data, err := b.Manifests(cmd.Context(), access.Operator, job.PlanID, "")
		if err != nil {
			return err
		}
		return write(cmd.OutOrStdout(), data)
	})
}

func newSchedulesAcceptCommand(a *cli) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "accept ID",
		Short: "Claim the room of every placed job, or of none",
		Long: `Claim the room of every placed job, or of none.

A schedule that is over 5 minutes old is checked again first. The exit status is 3 when a job has lost its place.`,
		Args: exactArgs(1),
	}
	destinationsFlag(cmd)
	output := outputFlag(cmd, "text", "json")
	accept := func(b backend, ctx context.Context, caller access.Caller, id string) (app.Made[schedule.Accepted], error) {
		return b.AcceptSchedule(ctx, caller, id, true)
	}
	return onStored(a, cmd, "schedule", accept, func(_ backend, made app.Made[schedule.Accepted]) error {
		return output.print(made.Object, func(w io.Writer) error {
			return report.Checklist(w, "Schedule "+made.Object.ScheduleID, lo.Map(made.Object.Claims, func(c claim.Claim, _ int) report.Point {
				return report.Point{Verdict: plan.Viable, Mark: string(c.State), Title: c.Name + ": " + c.Next, Details: [][2]string{{"Claim", c.ID}, {"Plan", c.PlanID}}}
			}))
		})
	})
}
