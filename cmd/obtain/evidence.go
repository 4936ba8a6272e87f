package main

import (
	"cmp"
	"slices"
	"time"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"example.com/obtain/evidence"
	"example.com/obtain/internal/access"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/times"
)

func newEvidenceCommand(a *cli) *cobra.Command {
	show := &cobra.Command{Use: "show ID", Short: "Print a record as JSON, with every request and reply", Args: exactArgs(1)}
	onStored(a, show, "record", backend.Record, func(_ backend, r app.LoggedRecord) error { return printJSON(show.OutOrStdout(), r) })
	return newGroup("evidence", "Look up stored evidence", newEvidenceListCommand(a), show)
}

func newEvidenceListCommand(a *cli) *cobra.Command {
	var filter app.RecordFilter
	cmd := &cobra.Command{Use: "list", Short: "List evidence records, newest first", Args: cobra.NoArgs}
	cmd.Flags().StringVar(&filter.Project, "project", "", "only the records of the project with this `id`")
	cmd.Flags().StringVar(&filter.PlanID, "plan", "", "only the records of the plan with this `id`")
	cmd.Flags().StringVar(&filter.Region, "region", "", "only the records of this `region`, or of this zone's")
	cmd.Flags().StringVar((*string)(&filter.Type), "type", "", "only the records of this `type`, such as quota_check")
	cmd.Flags().StringVar(&filter.MachineType, "machine-type", "", "only the records of this `hardware`, such as h100 or a3-highgpu-8g")
	since := cmd.Flags().String("since", "", "only the records observed at this `time` or later")
	until := cmd.Flags().String("until", "", "only the records observed before this `time`")
	failed := cmd.Flags().Bool("failed", false, "only the records of probes that failed")
	head := []string{"ID", "OBSERVED", "ORIGIN", "PROJECT", "REGION", "STATUS", "TYPE"}
	row := func(r evidence.Record) []string {
		return []string{r.ID, times.Format(r.ObservedAt), string(r.Origin), r.Project, cmp.Or(r.Region, "-"), string(r.Status), string(r.Type)}
	}
	return listing(a, cmd, head, row, func(b backend, size *int, token string) (none app.Page[evidence.Record], _ error) {
		if types := evidence.Types(); filter.Type != "" && !slices.Contains(types, filter.Type) {
			return none, input.Bad("--type", "%s", input.Unknown("type", string(filter.Type), lo.Map(types, func(t evidence.Type, _ int) string { return string(t) })))
		}
		var faults input.Faults
		filter.Since, filter.Until = optionalTime(&faults, "--since", *since), optionalTime(&faults, "--until", *until)
		if len(faults) > 0 {
			return none, faults
		}
		filter.PageSize, filter.PageToken = size, token
		if *failed {
			filter.Status = evidence.Failed
		}
		return b.Records(cmd.Context(), access.Operator, filter)
	})
}

func optionalTime(faults *input.Faults, flag, text string) *time.Time {
	if text == "" {
		return nil
	}
	t, err := times.Parse(text)
	if err != nil {
		faults.Add(flag, "%v", err)
	}
	return &t
}
