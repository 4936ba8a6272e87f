package main

import (
	"cmp"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"example.com/obtain/internal/access"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/report"
	"example.com/obtain/plan"
)

func newDoctorCommand(a *cli) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the credentials, APIs and permissions that plans need",
		Long: `Check the credentials, APIs and permissions that plans need, by making each kind of
call once. Nothing is stored. The exit status is 3 when a required check fails.`,
		Example: "  obtain doctor --project acme-ml",
		Args:    cobra.NoArgs,
	}
	project := cmd.Flags().String("project", "", "`id` of the project to check")
	region := cmd.Flags().String("region", "us-central1", "`region` in which to make the calls")
	output := outputFlag(cmd, "text", "json")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		s, err := a.openApp(cmd.Context())
		if err != nil {
			return err
		}
		c, err := s.Doctor(cmd.Context(), access.Operator, *project, *region)
		if c.Project == "" {
			return input.Bad("--project", "give the id of the Google Cloud project to check, or try --demo")
		} else if err != nil {
			return err
		}
		err = output.print(c, func(w io.Writer) error {
			return report.Checklist(w, fmt.Sprintf("Access to %s in %s (%s)", c.Project, c.Region, c.Origin), checkPoints(c.Checks))
		})
		return cmp.Or(err, answer(c.OK))
	}
	return cmd
}

func checkPoints(checks []app.Check) []report.Point {
	var points []report.Point
	for _, check := range checks {
		point := report.Point{Verdict: plan.Viable, Mark: "ok", Title: check.Name, Aside: check.Permission}
		if !check.OK {
			point.Verdict, point.Mark = plan.Blocked, "failed"
			point.Details = [][2]string{{"Cause", check.Failure.Message}, {"Effect", check.Effect}, {"Remedy", check.Failure.Remedy}}
		}
		if !check.OK && check.Optional {
			point.Verdict, point.Mark = plan.Unlikely, "optional"
		}
		points = append(points, point)
	}
	return points
}
