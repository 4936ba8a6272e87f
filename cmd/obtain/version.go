package main

import (
	"cmp"
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"

	"example.com/obtain/catalog"
	"example.com/obtain/planner"
)

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the versions of the program, its planner and its catalog, and its revision",
		Args:  cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) {
			if build, ok := debug.ReadBuildInfo(); ok {
				fmt.Fprintf(cmd.OutOrStdout(), "obtain  %s, %s\n", build.Main.Version, build.GoVersion)
			}
			fmt.Fprintf(cmd.OutOrStdout(), "planner %s\ncatalog %s\nbuild   %s\n", planner.Version, catalog.Date, cmp.Or(planner.Build(), "unknown"))
		},
	}
}
