package main

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/computeclass/emit"
	"example.com/obtain/internal/disk"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/kube/kubefile"
)

func newClassCommand(a *cli) *cobra.Command {
	return newGroup("class", "Check, repair and explain GKE ComputeClasses",
		newLintCommand(a), newFixCommand(), newExplainCommand(a), newConvertCommand(), newGovernCommand())
}

func needFiles(_ *cobra.Command, paths []string) error {
	if len(paths) == 0 {
		return errors.New("name a file or a folder, or - for standard input")
	}
	return nil
}

func gkeVersionFlag(cmd *cobra.Command, version *computeclass.Version) {
	cmd.Flags().Func("gke-version", "the cluster's `version`, such as 1.35.3-gke.1290000", func(text string) (err error) {
		*version, err = computeclass.ParseVersion(text)
		return err
	})
}

// withFiles turns work on the files that are named into a command's RunE. It refuses
// an input with nothing in it, which is what a pipe from a failed command looks like.
func withFiles(work func(*kubefile.Input) error) runner {
	return func(cmd *cobra.Command, paths []string) error {
		in := disk.Objects(paths, cmd.InOrStdin())
		if len(in.Objects) == 0 && len(in.Problems) == 0 {
			return input.Bad("", "the input is empty")
		}
		return work(in)
	}
}

// printObjects is print for YAML below a summary, which also goes to standard
// error because a pipe to kubectl would hide it.
func (f *format) printObjects(value any, summary string, objects []any) error {
	return f.print(value, func(w io.Writer) error {
		text, err := emit.YAML(summary, objects)
		if err != nil {
			return err
		}
		defer f.cmd.PrintErr(summary)
		return write(w, text)
	})
}
