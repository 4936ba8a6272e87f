package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"example.com/obtain/internal/access"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/report"
	"example.com/obtain/internal/times"
	"example.com/obtain/plan"
)

func newPlansCommand(a *cli) *cobra.Command {
	show := &cobra.Command{Use: "show ID", Short: "Print a plan as it was made, without probing again", Args: exactArgs(1)}
	onStored(a, show, "plan", backend.Plan, addCheckedPlanOutput(show).deliver)
	bundle := &cobra.Command{Use: "bundle ID", Short: "Print a plan with its evidence and proofs, for obtain verify", Args: exactArgs(1)}
	onStored(a, bundle, "plan", backend.Bundle, func(_ backend, file []byte) error { return write(bundle.OutOrStdout(), file) })
	return newGroup("plans", "Look up stored plans", newPlansListCommand(a), show, newPlansManifestsCommand(a), bundle)
}

func newPlansListCommand(a *cli) *cobra.Command {
	var filter app.PlanFilter
	cmd := &cobra.Command{Use: "list", Short: "List plans, newest first", Args: cobra.NoArgs}
	cmd.Flags().StringVar(&filter.Project, "project", "", "only the plans of the project with this `id`")
	cmd.Flags().StringVar(&filter.Name, "name", "", "only the plans with this `name` or id")
	cmd.Flags().StringVar(&filter.MachineType, "machine-type", "", "only the plans for this `hardware`, such as h100 or a3-highgpu-8g")
	cmd.Flags().StringVar(&filter.Region, "region", "", "only the plans that recommend this `place`, a zone or region, or that searched it and recommend none")
	cmd.Flags().StringVar((*string)(&filter.Answer), "answer", "", "only the plans with this `answer`: yes, unverified, unknown, unlikely or no")
	head := []string{"ID", "CREATED", "ORIGIN", "PROJECT", "NAME", "SHAPE", "ANSWER"}
	row := func(s plan.Summary) []string {
		return []string{s.ID, times.Format(s.CreatedAt), string(s.Origin), s.Project, s.Name, s.Shape.Title(), report.Outline(s)}
	}
	return listing(a, cmd, head, row, func(b backend, size *int, token string) (app.Page[plan.Summary], error) {
		filter.PageSize, filter.PageToken = size, token
		return b.Plans(cmd.Context(), access.Operator, filter)
	})
}

func newPlansManifestsCommand(a *cli) *cobra.Command {
	cmd := &cobra.Command{Use: "manifests ID", Short: "Print one of a plan's manifest sets, for kubectl apply", Args: exactArgs(1)}
	choice := cmd.Flags().String("set", "", "the set's `number` in the report, or its pair id; left out, the recommendation's")
	rank := cmd.Flags().Int("window", 0, "print the set that books the window of this `rank`")
	terraform := cmd.Flags().Bool("terraform", false, "print the set's booking, node pools and quota requests as Terraform")
	quota := cmd.Flags().Int("quota", 0, "print the quota increase of this `number` as Terraform")
	cmd.MarkFlagsMutuallyExclusive("set", "window", "quota")
	return onStored(a, cmd, "plan", backend.Plan, func(b backend, p *plan.Plan) error {
		pairID := app.PairID(p, *choice)
		if cmd.Flags().Changed("window") {
			if *rank < 1 || *rank > len(p.Windows) || p.Windows[*rank-1].PairID == "" {
				return input.Bad("--window", "plan %s has no window of rank %d that can be booked; it ranks %d", p.ID, *rank, len(p.Windows))
			}
			pairID = p.Windows[*rank-1].PairID
		}
		if increase := cmd.Flags().Changed("quota"); increase || *terraform {
			file, err := b.Terraform(cmd.Context(), access.Operator, p.ID, app.TerraformChoice{PairID: pairID, Quota: lo.Ternary(increase, quota, nil)})
			return cmp.Or(err, write(cmd.OutOrStdout(), file.Data))
		}
		_, _, isSet := p.Set(pairID)
		if isSet || pairID != "" && slices.ContainsFunc(p.Windows, func(w plan.Window) bool { return w.PairID == pairID }) {
			yaml, err := b.Manifests(cmd.Context(), access.Operator, p.ID, pairID)
			return cmp.Or(err, write(cmd.OutOrStdout(), yaml))
		}
		if len(p.Sets) == 0 {
			return input.Bad("", "plan %s has no manifests, since no path can serve it", p.ID)
		}
		var choices strings.Builder
		for i, set := range p.Sets {
			fmt.Fprintf(&choices, "\n  %d  %s", i+1, set.Title)
		}
		return input.Bad("--set", "name one of the plan's sets:%s", choices.String())
	})
}
