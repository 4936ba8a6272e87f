package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/access"
	"example.com/obtain/internal/computeclass"
	"example.com/obtain/internal/computeclass/lint"
	"example.com/obtain/internal/doc"
	"example.com/obtain/internal/kube/cluster"
	"example.com/obtain/internal/kube/kubefile"
)

func newLintCommand(a *cli) *cobra.Command {
	var project, region string
	cmd := &cobra.Command{
		Use:   "lint FILE...",
		Short: "Find what would leave a ComputeClass's pods Pending",
		Long: `Review ComputeClasses in files, folders or standard input (-). Workloads,
StorageClasses and claims among them inform the rules.

It needs no database and no credentials. With --project and --region it also
asks Google about each priority, and stores the answers as evidence.

To silence a rule on one object, annotate it: ` + lint.SilencePrefix + `RULE: REASON

Exit status: 0 no errors; 2 something could not be read; 3 errors.`,
		Example: `  obtain class lint classes/
  helm template chart/ | obtain class lint - -o sarif
  obtain class lint class.yaml --project acme-ml --region us-central1`,
		Args: needFiles,
	}
	output := outputFlag(cmd, "text", "json", "sarif")
	review := addReviewFlags(cmd)
	cmd.Flags().StringVar(&project, "project", "", "`project` whose quota and reservations to check each priority against")
	cmd.Flags().StringVar(&region, "region", "", "the cluster's `region`")
	cmd.MarkFlagsRequiredTogether("project", "region")

	cmd.RunE = withFiles(func(in *kubefile.Input) error {
		options, err := review.options(cmd)
		if err != nil {
			return err
		}
		var result lint.Result
		if !cmd.Flags().Changed("project") {
			result = lint.Check(in, options)
		} else if local, err := a.openApp(cmd.Context()); err != nil {
			return err
		} else if result, err = local.Lint(cmd.Context(), access.Operator, in, options, project, region); err != nil {
			return err
		}
		err = output.print(result, func(w io.Writer) error {
			if output.name == "sarif" {
				return printJSON(w, result.SARIF())
			}
			return printReview(w, result)
		})
		return cmp.Or(err, lintStatus(in, result.Findings))
	})
	return cmd
}

// reviewFlags say what lint and fix know of the cluster.
type reviewFlags struct {
	clusterFlags
	stated lint.Options
}

func addReviewFlags(cmd *cobra.Command) *reviewFlags {
	f := &reviewFlags{}
	f.addTo(cmd)
	gkeVersionFlag(cmd, &f.stated.GKEVersion)
	cmd.Flags().Func("mode", "the cluster's `mode`, standard or autopilot (default: what its nodes show)", func(text string) (err error) {
		f.stated.Mode, err = computeclass.ParseMode(text)
		return err
	})
	return f
}

// options adds what the nodes of the cluster show, if one was named.
func (f *reviewFlags) options(cmd *cobra.Command) (lint.Options, error) {
	options := f.stated
	snapshot, err := f.snapshot(cmd, nil, cluster.Nodes)
	if err != nil {
		return options, err
	}
	options.Mode = cmp.Or(options.Mode, computeclass.ModeOfNodes(lo.Keys(snapshot.Nodes)))
	options.ClassesWithNodes = lo.Uniq(lo.Map(snapshot.SortedNodes(), func(n *cluster.Node, _ int) string { return n.Class() }))
	return options, nil
}

// lintStatus is the exit status for findings that have been printed.
func lintStatus(in *kubefile.Input, findings []lint.Finding) error {
	if len(in.Problems) > 0 {
		return exitError{exitBadInput}
	}
	return answer(lint.Count(findings, lint.Error) == 0)
}

func printReview(w io.Writer, result lint.Result) error {
	out := bufio.NewWriter(w)
	printFindings(out, result.Findings)
	if len(result.Priorities) > 0 {
		printVerdicts(out, result)
	}
	summary := catalog.Count(result.Classes, "ComputeClasses") + ": " + tally(result.Findings)
	if result.Classes == 1 {
		summary = "1 ComputeClass: " + tally(result.Findings)
	}
	if len(result.Silenced) > 0 {
		summary += fmt.Sprintf(", %d silenced", len(result.Silenced))
	}
	fmt.Fprintln(out, summary)
	return out.Flush()
}

func tally(findings []lint.Finding) string {
	if len(findings) == 0 {
		return "no findings"
	}
	return fmt.Sprintf("%s, %s, %d info", catalog.Count(lint.Count(findings, lint.Error), "errors"),
		catalog.Count(lint.Count(findings, lint.Warning), "warnings"), lint.Count(findings, lint.Info))
}

// printFindings writes a line each, in the form that editors jump to.
func printFindings(w io.Writer, findings []lint.Finding) {
	for _, f := range findings {
		fmt.Fprintln(w, inertLine(fmt.Sprintf("%s: %s: %s [%s]", fileAndLine(f.File, f.Line), f.Severity, f.Sentence(), f.Rule)))
	}
}

func fileAndLine(file string, line int) string {
	if line == 0 {
		return file
	}
	return file + ":" + strconv.Itoa(line)
}

// inertLine keeps a user's text from starting a line, or a column, of its own.
func inertLine(text string) string { return doc.Inert(spelledBreaks.Replace(text)) }

var spelledBreaks = strings.NewReplacer("\n", `\n`, "\t", `\t`)

func printVerdicts(w io.Writer, result lint.Result) {
	if len(result.Findings) > 0 {
		fmt.Fprintln(w)
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "CLASS\tPRIORITY\tPATH\tASKED FOR\tVERDICT\tWHY")
	for _, v := range result.Priorities {
		asked := "-"
		if v.Shape != nil {
			asked = fmt.Sprintf("%d × %s", v.Shape.Nodes, v.Shape.MachineType)
		}
		fmt.Fprintf(table, "%s\t%d\t%s\t%s\t%s\t%s\n", inertLine(v.Class), v.Index, cmp.Or(v.Path.Title(), "-"), inertLine(asked), v.Verdict, inertLine(v.Deciding().Message))
	}
	table.Flush()
	if result.Origin == evidence.Simulated {
		fmt.Fprintln(w, "These answers are simulated, not Google's.")
	}
	fmt.Fprint(w, "Quota is separate from live capacity.\n\n")
}
