package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"example.com/obtain/internal/access"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/manifest"
	"example.com/obtain/internal/report"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
)

func newPlansCommand(a *cli) *cobra.Command {
	return newGroup(a, "plans", "Look up stored plans", newPlansListCommand, newPlansShowCommand, newPlansManifestsCommand, newPlansBundleCommand)
}

func newPlansListCommand(a *cli) *cobra.Command {
	var filter app.PlanFilter
	cmd := &cobra.Command{Use: "list", Short: "List plans, newest first", Args: cobra.NoArgs}
	cmd.Flags().StringVar(&filter.Project, "project", "", "only the plans of the project with this `id`")
	cmd.Flags().StringVar(&filter.Name, "name", "", "only the plans with this `name`")
	pageSize := pageFlags(cmd, &filter.PageToken)
	output := outputFlag(cmd, "text", "json")
	cmd.RunE = a.withBackend(func(cmd *cobra.Command, plans backend, _ []string) error {
		filter.PageSize = pageSize()
		page, err := plans.Plans(cmd.Context(), access.Operator, filter)
		if err != nil {
			return err
		}
		return printPage(cmd, *output, page, []string{"ID", "CREATED", "ORIGIN", "PROJECT", "NAME", "SHAPE", "ANSWER"}, func(s plan.Summary) []string {
			return []string{s.ID, times.Format(s.CreatedAt), string(s.Origin), s.Project, s.Name, s.Shape.Title(), report.Gist(s.Recommendation)}
		})
	})
	return cmd
}

func newPlansShowCommand(a *cli) *cobra.Command {
	cmd := &cobra.Command{Use: "show ID", Short: "Print a plan as it was made, without probing again", Args: cobra.ExactArgs(1)}
	output := addPlanOutput(cmd)
	cmd.RunE = a.withStored("plan", func(cmd *cobra.Command, plans backend, args []string) error {
		if err := output.check().Err(); err != nil {
			return err
		}
		p, err := plans.Plan(cmd.Context(), access.Operator, args[0])
		if err != nil {
			return err
		}
		return output.deliver(cmd, plans, p)
	})
	return cmd
}

func newPlansManifestsCommand(a *cli) *cobra.Command {
	cmd := &cobra.Command{Use: "manifests ID", Short: "Print one of a plan's manifest sets, for kubectl apply", Args: cobra.ExactArgs(1)}
	choice := cmd.Flags().String("set", "", "the set's `number` in the report, or its pair id; left out, the recommendation's")
	cmd.RunE = a.withStored("plan", func(cmd *cobra.Command, plans backend, args []string) error {
		p, err := plans.Plan(cmd.Context(), access.Operator, args[0])
		if err != nil {
			return err
		}
		pairID := *choice
		if n, err := strconv.Atoi(pairID); err == nil && n >= 1 && n <= len(p.Sets) {
			pairID = p.Sets[n-1].PairID
		}
		yaml, ok := manifest.YAML(p, pairID)
		if !ok {
			return noSuchSet(p)
		}
		_, err = cmd.OutOrStdout().Write(yaml)
		return err
	})
	return cmd
}

func noSuchSet(p *plan.Plan) error {
	if len(p.Sets) == 0 {
		return input.Bad("", "plan %s has no manifests, since no path can serve it", p.ID)
	}
	var choices strings.Builder
	for i, set := range p.Sets {
		fmt.Fprintf(&choices, "\n  %d  %s", i+1, set.Title)
	}
	return input.Bad("--set", "name one of the plan's sets:%s", choices.String())
}

func newPlansBundleCommand(a *cli) *cobra.Command {
	return &cobra.Command{
		Use:   "bundle ID",
		Short: "Print a plan with its evidence and proofs, for obtain verify",
		Args:  cobra.ExactArgs(1),
		RunE: a.withStored("plan", func(cmd *cobra.Command, plans backend, args []string) error {
			bundle, err := plans.Bundle(cmd.Context(), access.Operator, args[0])
			if err != nil {
				return err
			}
			_, err = cmd.OutOrStdout().Write(bundle)
			return err
		}),
	}
}
