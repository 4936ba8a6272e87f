package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/obtain/evidence"
	"example.com/obtain/internal/access"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/report"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
	"example.com/obtain/watch"
)

func newWatchesCommand(a *cli) *cobra.Command {
	show := &cobra.Command{Use: "show ID", Short: "Print a watch, with what each run found", Args: exactArgs(1)}
	cancel := &cobra.Command{Use: "cancel ID", Short: "Stop a watch; its runs are kept", Args: exactArgs(1)}
	group := newGroup("watches", "Re-check plans on a schedule", newWatchesCreateCommand(a), newWatchesListCommand(a),
		a.printsWatch(show, "watch", backend.Watch), a.printsWatch(cancel, "watch", backend.CancelWatch))
	group.Aliases = []string{"watch"}
	return group
}

func newWatchesCreateCommand(a *cli) *cobra.Command {
	var request watch.Request
	cmd := &cobra.Command{
		Use:   "create PLAN",
		Short: "Watch a stored plan",
		Long: `Watch a stored plan. The watch is run by obtain serve, on the same database.

With neither --at nor --every, it runs every hour until the plan's fallback is due. Without
a fallback, it runs two hours before the plan's book-by time, and two hours before its start.`,
		Args: exactArgs(1),
	}
	cmd.Flags().StringVar(&request.At, "at", "", "run once, at this `time`, such as 2027-03-01T09:00Z")
	cmd.Flags().StringVar(&request.Every, "every", "", "run at this `interval`, such as 6h")
	cmd.Flags().StringVar(&request.Until, "until", "", "end --every at this `time`; left out, the deadline")
	cmd.Flags().StringSliceVar(&request.Destinations, "destinations", nil, "`names` to send messages to; left out, all that the plan's projects have")
	destinationsFlag(cmd)
	return a.printsWatch(cmd, "plan", func(b backend, ctx context.Context, caller access.Caller, planID string) (*watch.Watch, error) {
		request.PlanID = planID
		made, err := b.CreateWatch(ctx, caller, app.WatchSubmission{Request: request})
		return made.Object, err
	})
}

func newWatchesListCommand(a *cli) *cobra.Command {
	var filter app.WatchFilter
	states := format{choices: []string{string(watch.Active), string(watch.Ended), string(watch.Cancelled)}}
	cmd := &cobra.Command{Use: "list", Short: "List watches, newest first", Args: cobra.NoArgs}
	cmd.Flags().StringVar(&filter.Project, "project", "", "only the watches of the project with this `id`")
	cmd.Flags().StringVar(&filter.PlanID, "plan", "", "only the watches of the plan with this `id`")
	cmd.Flags().Var(&states, "state", "only the watches in this `state`: active, ended or cancelled")
	head := []string{"ID", "STATE", "ORIGIN", "PROJECT", "NAME", "RUNS", "NEXT RUN", "SENDS TO"}
	row := func(s watch.Summary) []string {
		return []string{
			s.ID, string(s.State), string(s.Origin), s.Projects[0], s.Name, fmt.Sprintf("%d of %d", s.RunCount, len(s.Times)),
			cmp.Or(someTimes(s.NextRunAt), "-"), cmp.Or(strings.Join(s.Destinations, ","), "-"),
		}
	}
	return listing(a, cmd, head, row, func(b backend, size *int, token string) (app.Page[watch.Summary], error) {
		filter.State, filter.PageSize, filter.PageToken = watch.State(states.name), size, token
		return b.Watches(cmd.Context(), access.Operator, filter)
	})
}

// printsWatch is onStored for a use case that returns a watch.
func (a *cli) printsWatch(cmd *cobra.Command, what string, useCase byID[*watch.Watch]) *cobra.Command {
	output := outputFlag(cmd, "text", "json")
	return onStored(a, cmd, what, useCase, func(_ backend, found *watch.Watch) error {
		return output.print(found, func(w io.Writer) error { return printWatch(w, found) })
	})
}

func printWatch(w io.Writer, found *watch.Watch) error {
	status := report.Point{Verdict: plan.NotOffered, Mark: string(found.State), Title: found.Name + " in " + found.Projects[0], Details: [][2]string{
		{"Plan", found.PlanID}, {"Times", someTimes(found.Times...)}, {"Every", found.Every}, {"Next run", someTimes(found.NextRunAt)},
		{"Reminder", someTimes(found.RemindAt)}, {"End", someTimes(found.End())}, {"Cancelled by", found.CancelledBy},
		{"Notes", strings.Join(found.Notes, " ")},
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
			if len(run.Evidence) > 0 {
				title += ", with nothing new in evidence " + run.Evidence[0]
			}
			answer = []report.Point{{Verdict: plan.Unknown, Mark: "answer", Title: report.Gist(run.Recommendation)}}
			if run.Recommendation != nil {
				answer[0].Verdict = run.Recommendation.Verdict
			}
		}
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
