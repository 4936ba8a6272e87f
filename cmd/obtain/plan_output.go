package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"example.com/obtain/internal/input"
	"example.com/obtain/internal/manifest"
	"example.com/obtain/internal/report"
	"example.com/obtain/plan"
	"example.com/obtain/watch"
)

// planOutput is how a plan is printed, and where its files go.
type planOutput struct {
	*format
	dir     string
	details bool
}

func addPlanOutput(cmd *cobra.Command) *planOutput {
	output := &planOutput{format: outputFlag(cmd, "text", "markdown", "json", "brief")}
	cmd.Flags().StringVar(&output.dir, "out", "", "new or empty `folder` for the report, the plan, its bundle and each manifest set")
	cmd.Flags().BoolVar(&output.details, "details", false, "print the full report, in place of one screen")
	return output
}

// addCheckedPlanOutput is addPlanOutput for a command with no other input to check.
func addCheckedPlanOutput(cmd *cobra.Command) *planOutput {
	output := addPlanOutput(cmd)
	cmd.PreRunE = func(*cobra.Command, []string) error { return output.check().Err() }
	return output
}

// check refuses a folder that is in use: a manifest left there by another plan
// could be applied as this one's.
func (o *planOutput) check() input.Faults {
	if o.dir == "" {
		return nil
	}
	switch entries, err := os.ReadDir(o.dir); {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return input.Bad("--out", "%v", err)
	case len(entries) > 0:
		return input.Bad("--out", "%s is not empty; name a new or empty folder, so that two plans' files cannot mix", o.dir)
	}
	return nil
}

func (o *planOutput) deliver(plans backend, p *plan.Plan) error {
	return o.deliverAfter(plans, p, report.Around{})
}

// deliverAfter saves before it prints, since a closed pipe ends the process, and
// prints even when saving fails.
func (o *planOutput) deliverAfter(plans backend, p *plan.Plan, around report.Around) error {
	err := o.save(plans, p)
	around.Next = o.lookUps(p)
	if o.dir != "" && err == nil {
		around.Next = o.saved(p)
	}
	if text := report.GiveUp(p); text != "" {
		around.Next = slices.Insert(around.Next, 0, plan.Step{Text: text, Command: nextCommand(o.cmd, "claims", "release", p.Claim.ClaimID)})
	}
	return errors.Join(err, o.print(p, func(w io.Writer) error {
		switch {
		case o.name == "markdown":
			return write(w, report.Markdown(p))
		case o.name == "brief":
			return printBrief(o.cmd, p, nil)
		case o.details:
			return report.Text(w, p, around)
		}
		return report.Screen(w, p, around)
	}))
}

// accepting is the step that claims a plan, where it can be claimed.
func (o *planOutput) accepting(p *plan.Plan) []plan.Step {
	if !report.Acceptable(p) {
		return nil
	}
	return []plan.Step{{Text: report.TakeIt(p) + ":", Command: nextCommand(o.cmd, "accept", p.ID)}}
}

// saved are the steps after --out.
func (o *planOutput) saved(p *plan.Plan) []plan.Step {
	steps := []plan.Step{{Text: fmt.Sprintf("The whole report is in %s, beside the plan and its evidence bundle.", filepath.Join(o.dir, "report.md"))}}
	if set, _, ok := p.Set(""); ok {
		steps = append(steps, plan.Step{Text: fmt.Sprintf("Take the steps of its set in %s.", filepath.Join(o.dir, setFolder(p, set)))})
		if f := p.Recommendation.Fallback; f != nil {
			fallback, _, _ := p.Set(f.PairID)
			steps[1].Text += fmt.Sprintf(" The fallback's is in %s.", filepath.Join(o.dir, setFolder(p, fallback)))
		}
	} else if len(manifest.QuotaFiles(p)) > 0 {
		steps = append(steps, plan.Step{Text: fmt.Sprintf("To ask for the quota with Terraform, take the file in %s.", filepath.Join(o.dir, "quota-1"))})
	}
	return append(steps, o.accepting(p)...)
}

// lookUps are the commands that fetch the rest of a stored plan.
func (o *planOutput) lookUps(p *plan.Plan) (steps []plan.Step) {
	if _, _, ok := p.Set(""); ok && !report.Started(p) {
		text := "Print the manifests for this answer:"
		if f := p.Recommendation.Fallback; f != nil {
			text = fmt.Sprintf("Print the manifests for this answer, or with --set %d for its fallback:", report.SetNumber(p, f.PairID))
		} else if first := p.Recommendation.QueueFirst; first != nil {
			text = fmt.Sprintf("Print the manifests for the booking, or with --set %d those that queue first:", report.SetNumber(p, first.PairID))
		}
		steps = append(steps, plan.Step{Text: text, Command: nextCommand(o.cmd, "plans", "manifests", p.ID)})
	} else if len(manifest.QuotaFiles(p)) > 0 {
		steps = append(steps, plan.Step{Text: "To ask for the quota with Terraform, print its file:", Command: nextCommand(o.cmd, "plans", "manifests", p.ID, "--quota", "1")})
	}
	steps = append(steps, o.accepting(p)...)
	if o.details {
		return append(steps, plan.Step{Text: "Save the Markdown report, every manifest set and the evidence bundle:", Command: nextCommand(o.cmd, "plans", "show", p.ID, "--out", p.Name+"-plan")})
	}
	return append(steps, plan.Step{Text: "Read the full report, or save it and every set with --out FOLDER:", Command: nextCommand(o.cmd, "plans", "show", p.ID, "--details")})
}

// printBrief writes one line: indenting would add a third to its size.
func printBrief(cmd *cobra.Command, p *plan.Plan, changes []watch.Change) error {
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetEscapeHTML(false)
	return encoder.Encode(report.Brief(p, watch.Messages(changes), report.Calls{
		plan.ActionRelease:   nextCommand(cmd, "claims", "release", lo.FromPtr(p.Claim).ClaimID),
		plan.ActionAccept:    nextCommand(cmd, "accept", p.ID),
		plan.ActionManifests: nextCommand(cmd, "plans", "manifests", p.ID),
		plan.ActionRecheck:   nextCommand(cmd, "recheck", p.ID, "-o", "brief"),
		plan.ActionReport:    nextCommand(cmd, "plans", "show", p.ID, "--details"),
	}))
}
