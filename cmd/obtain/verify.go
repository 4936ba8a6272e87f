package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"example.com/obtain/evidence"
	"example.com/obtain/evidence/bundle"
	"example.com/obtain/evidence/ledger"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/times"
	"example.com/obtain/planner"
)

const exitNotReplayed = 4

func newVerifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify BUNDLE --key FILE",
		Short: "Check a plan's bundle, and replay the plan from its evidence",
		Long: `Check a plan's bundle, and replay the plan from its evidence.

It needs no network and no database. Get the public keys from whoever runs
Obtain, with "obtain key show" or /v1/log/key.

Exit status: 0 verified; 3 not verified; 4 intact, but made by another planner
version, whose result this one does not reach.`,
		Example: "  obtain key show > obtain.pub\n  obtain verify plan/bundle.json --key obtain.pub",
		Args:    exactArgs(1),
	}
	keyFile := cmd.Flags().String("key", "", "`file` with the log's public keys")
	cobra.CheckErr(cmd.MarkFlagRequired("key"))
	output := outputFlag(cmd, "text", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if args[0] == "-" && *keyFile == "-" {
			return input.Bad("--key", "the bundle and the keys cannot both come from standard input")
		}
		keys, err := readFile(cmd, *keyFile, ledger.MaxKeyFileBytes)
		if err != nil {
			return err
		}
		file, err := readFile(cmd, args[0], bundle.MaxBytes)
		if err != nil {
			return err
		}
		v, err := app.Verify(cmd.Context(), file, keys)
		fault, _ := errors.AsType[*bundle.Fault](err)
		if err != nil && fault == nil {
			return err
		}

		result, status := verifyResult{Outcome: "verified", Verification: &v}, answer(fault == nil)
		if fault != nil {
			result = verifyResult{Outcome: "failed", Fault: fault}
		} else if !v.Replayed {
			result.Outcome, status = "not_replayed", exitError{exitNotReplayed}
		}
		return cmp.Or(output.printText(result, result.text()), status)
	}
	return cmd
}

// verifyResult has either a Verification or a Fault.
type verifyResult struct { //nolint:errname // Fault is embedded for its JSON fields; this is no error.
	Outcome string `json:"outcome"`
	*app.Verification
	*bundle.Fault
}

func (r verifyResult) text() string {
	if r.Fault != nil {
		return fmt.Sprintf("Not verified: %v.\n", r.Fault)
	}
	madeBy := r.Plan.PlannerVersion
	if r.Plan.PlannerBuild != "" {
		madeBy += ", built from revision " + r.Plan.PlannerBuild
	}
	text := "Verified: the bundle is intact, and the plan follows from its evidence.\n"
	if !r.Replayed {
		text = fmt.Sprintf("Intact, but not replayed: this obtain has planner %s, which reaches another result. Replay it with an obtain that has planner %s.\n", planner.Version, madeBy)
		text += fmt.Sprintf("  Difference  %s\n", r.Difference)
	}
	text += fmt.Sprintf("  Plan        %s (%s in %s)\n", r.Plan.ID, r.Plan.Name, r.Plan.Project)
	text += fmt.Sprintf("  Made        %s by planner %s\n", times.Format(r.Plan.CreatedAt), madeBy)
	text += fmt.Sprintf("  Evidence    %d records, %d exchanges\n", r.Records, r.Exchanges)
	text += checkpointLine("Checkpoint", r.Checkpoint)
	if r.NewerRecords > 0 {
		text += fmt.Sprintf("Records with a schema too new to check here: %d.\n", r.NewerRecords)
	}
	if r.Plan.Origin != evidence.Live {
		text += "The evidence is simulated. It says nothing about Google Cloud.\n"
	}
	return text
}

func checkpointLine(label string, c ledger.Checkpoint) string {
	return fmt.Sprintf("  %-10s  size %d of log %s, signed by %s\n", label, c.Size, c.Log, c.KeyID)
}
