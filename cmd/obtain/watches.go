package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/obtain/evidence"
	"example.com/obtain/internal/access"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/report"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
	"example.com/obtain/watch"
)

func newWatchesCommand(a *cli) *cobra.Command {
	group := newGroup(a, "watches", "Re-check plans on a schedule", newWatchesCreateCommand, newWatchesListCommand, newWatchesShowCommand, newWatchesCancelCommand)
	group.Aliases = []string{"watch"}
	return group
}

func newWatchesCreateCommand(a *cli) *cobra.Command {
	var request watch.Request
	cmd := &cobra.Command{
		Use:   "create PLAN",
		Short: "Watch a stored plan",
		Long: `Watch a stored plan. The watch is run by obtain serve, on the same database.

With neither --at nor --every, it runs two hours before the plan's book-by time,
and two hours before its start.`,
		Args: cobra.ExactArgs(1),
	}
	cmd.Flags().StringVar(&request.At, "at", "", "run once, at this `time`, such as 2027-03-01T09:00Z")
	cmd.Flags().StringVar(&request.Every, "every", "", "run at this `interval`, such as 6h")
	cmd.Flags().StringVar(&request.Until, "until", "", "end --every at this `time`; left out, the deadline")
	cmd.Flags().StringSliceVar(&request.Destinations, "destinations", nil, "`names` to send messages to; left out, all that the plan's projects have")
	cmd.Flags().String("config", "", "the server's configuration `file`, which names the destinations")
	output := outputFlag(cmd, "text", "json")
	cmd.RunE = a.withStored("plan", func(cmd *cobra.Command, b backend, args []string) error {
		request.PlanID = args[0]
		made, err := b.CreateWatch(cmd.Context(), access.Operator, app.WatchSubmission{Request: request})
		faults, _ := errors.AsType[input.Faults](err)
		for i, fault := range faults {
			faults[i].Path = "--" + fault.Path
			if fault.Path == "planId" {
				faults[i].Path = "" // It is the argument, and has no flag.
			}
		}
		if err != nil {
			return err
		}
		return printWatch(cmd.OutOrStdout(), *output, made.Object)
	})
	return cmd
}

func newWatchesListCommand(a *cli) *cobra.Command {
	var filter app.WatchFilter
	states := format{choices: []string{string(watch.Active), string(watch.Ended), string(watch.Cancelled)}}
	cmd := &cobra.Command{Use: "list", Short: "List watches, newest first", Args: cobra.NoArgs}
	cmd.Flags().StringVar(&filter.Project, "project", "", "only the watches of the project with this `id`")
	cmd.Flags().StringVar(&filter.PlanID, "plan", "", "only the watches of the plan with this `id`")
	cmd.Flags().Var(&states, "state", "only the watches in this `state`: active, ended or cancelled")
	pageSize := pageFlags(cmd, &filter.PageToken)
	output := outputFlag(cmd, "text", "json")
	cmd.RunE = a.withBackend(func(cmd *cobra.Command, b backend, _ []string) error {
		filter.State, filter.PageSize = watch.State(states.name), pageSize()
		page, err := b.Watches(cmd.Context(), access.Operator, filter)
		if err != nil {
			return err
		}
		return printPage(cmd, *output, page, []string{"ID", "STATE", "ORIGIN", "PROJECT", "NAME", "RUNS", "NEXT RUN", "SENDS TO"}, func(s watch.Summary) []string {
			return []string{
				s.ID, string(s.State), string(s.Origin), s.Projects[0], s.Name, fmt.Sprintf("%d of %d", s.RunCount, len(s.Times)),
				cmp.Or(someTimes(s.NextRunAt), "-"), cmp.Or(strings.Join(s.Destinations, ","), "-"),
			}
		})
	})
	return cmd
}

func newWatchesShowCommand(a *cli) *cobra.Command {
	return a.newWatchCommand("show ID", "Print a watch, with what each run found", backend.Watch)
}

func newWatchesCancelCommand(a *cli) *cobra.Command {
	return a.newWatchCommand("cancel ID", "Stop a watch; its runs are kept", backend.CancelWatch)
}

// newWatchCommand returns a command that acts on one watch, and prints it.
func (a *cli) newWatchCommand(use, summary string, act func(backend, context.Context, access.Caller, string) (*watch.Watch, error)) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: summary, Args: cobra.ExactArgs(1)}
	output := outputFlag(cmd, "text", "json")
	cmd.RunE = a.withStored("watch", func(cmd *cobra.Command, b backend, args []string) error {
		w, err := act(b, cmd.Context(), access.Operator, args[0])
		if err != nil {
			return err
		}
		return printWatch(cmd.OutOrStdout(), *output, w)
	})
	return cmd
}

func printWatch(w io.Writer, format string, found *watch.Watch) error {
	if format == "json" {
		return printJSON(w, found)
	}
	status := report.Point{Verdict: plan.NotOffered, Mark: string(found.State), Title: found.Name + " in " + found.Projects[0], Details: [][2]string{
		{"Plan", found.PlanID}, {"Times", someTimes(found.Times...)}, {"Every", found.Every}, {"Next run", someTimes(found.NextRunAt)},
		{"Reminder", someTimes(found.RemindAt)}, {"Until", someTimes(found.Until)}, {"Notes", strings.Join(found.Notes, " ")},
	}}
	if found.State == watch.Active {
		status.Verdict = plan.Viable
		if due := found.NextRunAt; !due.IsZero() && time.Since(due) > watch.LateAfter {
			status.Details = append(status.Details, [2]string{"Overdue", "Watches run only while obtain serve does, on this database."})
		}
	}
	if found.Origin == evidence.Simulated {
		status.Aside = "simulated"
	}
	for _, d := range found.Deliveries {
		if d.Error != "" {
			status.Details = append(status.Details, [2]string{fmt.Sprintf("Message %d", d.Number), fmt.Sprintf("To %s, %s: %s.", d.Destination, d.State, d.Error)})
		}
	}
	if err := report.Checklist(w, "Watch "+found.ID, []report.Point{status}); err != nil {
		return err
	}
	for _, run := range found.Runs {
		title := fmt.Sprintf("Run %d at %s", run.Number, times.Format(run.RanAt))
		if run.Late {
			title += ", " + times.FormatDuration(run.RanAt.Sub(run.DueAt)) + " late"
		}
		var answer []report.Point
		if run.PlanID != "" {
			title += ": plan " + run.PlanID
			answer = []report.Point{{Verdict: plan.Unknown, Mark: "answer", Title: report.Gist(run.Recommendation)}}
			if run.Recommendation != nil {
				answer[0].Verdict = run.Recommendation.Verdict
			}
		}
		fmt.Fprintln(w)
		if err := listChanges(w, title, run.Changes, answer...); err != nil {
			return err
		}
	}
	return nil
}

// someTimes writes the moments that are set, and of many only the first and last.
func someTimes(moments ...time.Time) string {
	var texts []string
	for _, t := range slices.DeleteFunc(slices.Clone(moments), time.Time.IsZero) {
		texts = append(texts, times.Format(t))
	}
	if len(texts) > 3 {
		return fmt.Sprintf("%d, from %s to %s", len(texts), texts[0], texts[len(texts)-1])
	}
	return strings.Join(texts, ", ")
}
