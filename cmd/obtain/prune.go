package main

import (
	"fmt"
	"regexp"
	"time"

	"github.com/spf13/cobra"

	"example.com/obtain/internal/app"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/times"
)

var mayMeanMonths = regexp.MustCompile(`(?i)^[\d.\s]+m\s*$`)

func newPruneCommand(a *cli) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "prune --before TIME",
		Short: "Drop old plans and evidence; the log keeps their hashes, and still audits",
		Long: `Drop old plans and evidence; the log keeps their hashes, and still audits.

It spares what open claims, active watches and schedules still need, and notes in
the log what it drops. It may run beside servers. If it is stopped, run it again.
Bundles that were exported still verify.`,
		Example: "  obtain prune --before 90d\n  obtain prune --before 2027-01-01T00:00Z",
		Args:    cobra.NoArgs,
	}
	given := cmd.Flags().String("before", "", "drop what is older than this `time`, or than an age such as 90d")
	cobra.CheckErr(cmd.MarkFlagRequired("before"))
	output := outputFlag(cmd, "text", "json")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		now := time.Now()
		before, err := times.Parse(*given)
		if age, notAnAge := times.ParseDuration(*given); notAnAge == nil && mayMeanMonths.MatchString(*given) {
			return input.Bad("--before", "m is minutes, so that would drop nearly everything; write months as days, such as 90d, and minutes as min")
		} else if notAnAge == nil {
			before = now.Add(-age)
		} else if err != nil {
			return input.Bad("--before", "%v; or give an age, such as 90d", err)
		}
		pruned, err := app.Prune(cmd.Context(), a.storeOptions(), before, now)
		text := fmt.Sprintf("Dropped from before %s: plans %d, records %d, bodies %d.\n", times.Format(before), pruned.Plans, pruned.Records, pruned.Bodies)
		if err != nil {
			if pruned.Plans+pruned.Records+pruned.Bodies > 0 {
				cmd.PrintErr(text + "Run it again for the rest.\n")
			}
			return err
		}
		if pruned.Spared > 0 {
			text += fmt.Sprintf("Spared, since a claim, watch, schedule or later re-check needs them: plans %d.\n", pruned.Spared)
		}
		return output.printText(pruned, text)
	}
	return cmd
}
