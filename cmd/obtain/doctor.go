package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"example.com/obtain/evidence"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/report"
	"example.com/obtain/plan"
)

// checkup is what doctor prints.
type checkup struct {
	Project string          `json:"project"`
	Region  string          `json:"region"`
	Origin  evidence.Origin `json:"origin"`
	// OK is whether every check passed that is not optional.
	OK     bool        `json:"ok"`
	Checks []app.Check `json:"checks"`
}

func newDoctorCommand(a *cli) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the credentials, APIs and permissions that plans need",
		Long: `Check the credentials, APIs and permissions that plans need, by making each kind of
call once. Nothing is stored. The exit status is 3 when a required check fails.`,
		Example: "  obtain doctor --project acme-ml",
		Args:    cobra.NoArgs,
	}
	var c checkup
	cmd.Flags().StringVar(&c.Project, "project", "", "`id` of the project to check")
	cmd.Flags().StringVar(&c.Region, "region", "us-central1", "`region` in which to make the calls")
	output := outputFlag(cmd, "text", "json")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		s, err := a.openService(cmd.Context())
		if err != nil {
			return err
		}
		defer s.Close()
		if c.Project = s.Projects(plan.Request{Project: c.Project})[0]; c.Project == "" {
			return input.Bad("--project", "give the id of the Google Cloud project to check, or try --demo")
		}
		c.Origin, c.Checks = s.Origin(), s.Doctor(cmd.Context(), c.Project, c.Region)
		if failure := c.Checks[0].Failure; failure.Has(evidence.CauseRejected) {
			return input.Bad("", "%s", failure.Message)
		}
		if err := cmd.Context().Err(); err != nil {
			return err
		}
		c.OK = !slices.ContainsFunc(c.Checks, func(check app.Check) bool { return !check.OK && !check.Optional })
		if *output == "json" {
			err = printJSON(cmd.OutOrStdout(), c)
		} else {
			err = report.Checklist(cmd.OutOrStdout(), fmt.Sprintf("Access to %s in %s (%s)", c.Project, c.Region, c.Origin), c.points())
		}
		if !c.OK {
			return cmp.Or(err, errAnswerIsNo)
		}
		return err
	}
	return cmd
}

func (c checkup) points() []report.Point {
	var points []report.Point
	for _, check := range c.Checks {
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
