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
	"example.com/obtain/internal/doc"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/report"
)

func newAcceptCommand(a *cli) *cobra.Command {
	var acceptance claim.Acceptance
	cmd := &cobra.Command{
		Use:   "accept PLAN",
		Short: "Take a plan's room, and follow it to its end",
		Long: `Take a plan's room, and follow it to its end.

The claim keeps later plans off its reservation slots and its quota. It holds nothing at
Google: take the set's steps yourself. A plan that is over 5 minutes old is checked again
first. The exit status is 3 when the room is gone.`,
		Args: exactArgs(1),
	}
	cmd.Flags().StringVar(&acceptance.Set, "set", "", "the set's `number` or pair id; left out, the one that the plan says to take first")
	return a.printsClaim(cmd, "plan", func(b backend, ctx context.Context, caller access.Caller, id string) (*claim.Claim, error) {
		made, err := b.Accept(ctx, caller, app.Followup{PlanID: id, Patient: true}, acceptance)
		return made.Object, err
	})
}

func newClaimsCommand(a *cli) *cobra.Command {
	release := &cobra.Command{Use: "release ID", Short: "Free a claim's room", Args: exactArgs(1)}
	group := newGroup("claims", "Follow the plans that were accepted",
		newClaimsListCommand(a), newClaimsShowCommand(a), newClaimsReportCommand(a), a.printsClaim(release, "claim", backend.ReleaseClaim))
	group.Aliases = []string{"claim"}
	return group
}

var claimStates = lo.Map(claim.States, func(s claim.State, _ int) string { return string(s) })

func newClaimsListCommand(a *cli) *cobra.Command {
	var filter app.ClaimFilter
	states := format{choices: claimStates}
	cmd := &cobra.Command{Use: "list", Short: "List claims, newest first", Args: cobra.NoArgs}
	cmd.Flags().StringVar(&filter.Project, "project", "", "only the claims of the project with this `id`")
	cmd.Flags().Var(&states, "state", "only the claims in this `state`: "+strings.Join(claimStates, ", "))
	head := []string{"ID", "STATE", "ORIGIN", "PROJECT", "NAME", "HARDWARE", "PATH", "ZONE", "FROM", "UNTIL"}
	row := func(c claim.Claim) []string {
		return []string{
			c.ID, string(c.State), string(c.Origin), c.Projects[0], c.Name, c.Shape.Title(), c.Path.Title(), c.Zone, someTimes(c.StartTime), cmp.Or(someTimes(c.EndTime), "-"),
		}
	}
	return listing(a, cmd, head, row, func(b backend, size *int, token string) (app.Page[claim.Claim], error) {
		filter.State, filter.PageSize, filter.PageToken = claim.State(states.name), size, token
		return b.Claims(cmd.Context(), access.Operator, filter)
	})
}

func newClaimsShowCommand(a *cli) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show ID",
		Short: "Print a claim, and what to do now",
		Long: `Print a claim, and what to do now.

A server looks at its claims by itself. Without one, this command does: it reads Google,
and the cluster if you name it.`,
		Args: exactArgs(1),
	}
	new(clusterFlags).addTo(cmd)
	return a.printsClaim(cmd, "claim", func(b backend, ctx context.Context, caller access.Caller, id string) (*claim.Claim, error) {
		local, ok := b.(*app.App)
		if !ok && (cmd.Flags().Changed("kubeconfig") || cmd.Flags().Changed("context")) {
			return nil, input.Bad("--server", "a server reads its own cluster; tell it what yours shows with 'obtain claims report'")
		} else if !ok || local.ReadOnly() {
			if ok {
				cmd.PrintErrln("obtain: this may be out of date: the store can only be read")
			}
			return b.Claim(ctx, caller, id)
		}
		c, unread, err := local.LookAtClaim(ctx, caller, id)
		if unread != nil {
			cmd.PrintErrln("obtain: this may be out of date:", doc.Inert(unread.Error()))
		}
		return c, err
	})
}

func newClaimsReportCommand(a *cli) *cobra.Command {
	var r claim.Report
	cmd := &cobra.Command{
		Use:     "report ID STATE",
		Short:   "Say how a claim is faring",
		Long:    "Say how a claim is faring. The states are " + strings.Join(claimStates, ", ") + ".",
		Example: "  obtain claims report ID running --at 2027-03-01T09:20Z",
		Args:    exactArgs(2),
	}
	cmd.Flags().StringVar(&r.At, "at", "", "the `time` of the change; left out, now")
	return a.printsClaim(cmd, "claim", func(b backend, ctx context.Context, caller access.Caller, id string) (*claim.Claim, error) {
		r.State = claim.State(cmd.Flags().Arg(1))
		return b.ReportClaim(ctx, caller, id, r, nil)
	})
}

// printsClaim is onStored for a use case that returns a claim.
func (a *cli) printsClaim(cmd *cobra.Command, what string, useCase byID[*claim.Claim]) *cobra.Command {
	destinationsFlag(cmd)
	output := outputFlag(cmd, "text", "json")
	return onStored(a, cmd, what, useCase, func(_ backend, c *claim.Claim) error {
		return output.print(c, func(w io.Writer) error { return report.Claim(w, c) })
	})
}

func newAccuracyCommand(a *cli) *cobra.Command {
	var filter app.AccuracyFilter
	cmd := &cobra.Command{Use: "accuracy", Short: "Set Google's predictions against what came of them", Args: cobra.NoArgs}
	cmd.Flags().StringVar(&filter.Project, "project", "", "only the outcomes of the project with this `id`")
	output := outputFlag(cmd, "text", "json")
	cmd.RunE = a.withBackend(func(b backend, _ []string) error {
		accuracy, err := b.Accuracy(cmd.Context(), access.Operator, filter)
		if err != nil {
			return err
		}
		return output.print(accuracy, func(w io.Writer) error { return report.Accuracy(w, accuracy) })
	})
	return cmd
}
