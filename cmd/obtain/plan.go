package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"example.com/obtain/internal/access"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/input"
	"example.com/obtain/plan"
)

func newPlanCommand(a *cli) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plan [FILE|-]",
		Short: "Find where, when and how to get hardware, with the manifests that ask for it",
		Long: `Find where, when and how to get hardware, with the manifests that ask for it.

The request is a YAML or JSON file, or flags, or both: a flag overrides the file.
With --within or --deadline it is a job; with neither, a cluster design.
The exit status is 3 when no path is viable.`,
		Example: `  obtain plan --demo --accelerator tpu-v5e --nodes 64 --duration 12h --within 48h
  obtain plan --demo --accelerator a100 --accelerators 32 --locations us-central1
  obtain plan --project acme-ml --workload job.yaml --duration 3d --within 14d --out plan
  obtain plan request.yaml --within 7d -o json`,
		Args: cobra.MaximumNArgs(1),
	}
	cmd.Flags().SortFlags = false
	addRequestFlags(cmd)
	usage := addUsageFlags(cmd)
	output := addPlanOutput(cmd)
	cmd.RunE = a.withBackend(func(cmd *cobra.Command, plans backend, args []string) error {
		if a.server != "" && (usage.given() || len(usage.files) > 0) {
			return input.Bad("--server", "a server cannot check a cluster's usage; leave out --usage, --kubeconfig and --context, or plan locally")
		}
		request, faults := readRequest(cmd, args)
		if faults.Unreadable() {
			return faults
		}
		measured, err := usage.read(cmd)
		if bad, ok := errors.AsType[input.Faults](err); ok {
			faults = append(faults, bad...)
		} else if err != nil {
			return err
		}
		submission := app.Submission{Request: request, Faults: append(faults, output.check()...), Usage: measured, Patient: true}
		bar := progress{w: cmd.ErrOrStderr()}
		if term.IsTerminal(int(os.Stderr.Fd())) {
			submission.Progress = bar.show
		}
		made, err := plans.MakePlan(cmd.Context(), access.Operator, submission)
		bar.erase()
		if faults, ok := errors.AsType[input.Faults](err); ok {
			return nameFlags(cmd, faults, len(args) > 0)
		} else if err != nil {
			return err
		}
		return cmp.Or(output.deliver(cmd, plans, made.Object), answerStatus(made.Object))
	})
	return cmd
}

// answerStatus is the exit status for a new plan that has been printed.
func answerStatus(p *plan.Plan) error {
	if !p.Viable() {
		return errAnswerIsNo
	}
	return nil
}

// progress keeps one line of a terminal up to date while probes run.
type progress struct {
	w     io.Writer
	mu    sync.Mutex
	drawn bool
}

const eraseLine = "\r\x1b[K"

func (p *progress) show(done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.drawn = true
	fmt.Fprintf(p.w, "%sProbing: %d of %d done", eraseLine, done, total)
}

func (p *progress) erase() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.drawn {
		fmt.Fprint(p.w, eraseLine)
	}
}
