package main

import (
	"cmp"
	"errors"
	"io"

	"github.com/samber/lo"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/obtain/internal/access"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/doc"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/report/stock"
)

func newInventoryCommand(a *cli) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "inventory {--projects A,B | --parent folders/N}",
		Short: "Show the quota and reservations of many projects, and what goes unused",
		Long: `Show the GPU and TPU quota, reservations, bookings and claims of many projects, what
ends soon, and what unused nodes cost a day. Nothing is stored.

A project that cannot be read is named as that. The exit status is 1 when none could be.
With --server and no projects, it reads those in which you may plan.`,
		Example: `  obtain inventory --demo
  obtain inventory --projects acme-ml,acme-serving --expiring 14d
  obtain inventory --parent organizations/123456789012 --idle -o csv`,
		Args: cobra.NoArgs,
	}
	request := app.InventoryRequest{Patient: true}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&request.Projects, "projects", nil, "`ids` of the projects, parted by commas or white space")
	flags.StringVar(&request.Parent, "parent", "", "every project below a `name` such as folders/123 or organizations/123")
	flags.BoolVar(&request.Idle, "idle", false, "only reservations of which some has gone unused for 7 days")
	flags.StringVar(&request.Expiring, "expiring", "", "only reservations and bookings that end within a `duration`, such as 14d")
	details := flags.Bool("details", false, "print every row, and the quota that is not in use")
	// Every other command has --project.
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(lo.Ternary(name == "project", "projects", name))
	})
	output := outputFlag(cmd, "text", "json", "csv")
	cmd.RunE = a.withBackend(func(b backend, _ []string) error {
		// An unset variable must not widen what is read.
		for _, name := range []string{"parent", "expiring"} {
			if flag := cmd.Flag(name); flag.Changed && flag.Value.String() == "" {
				return input.Bad("--"+name, "it is empty")
			}
		}
		inv, err := b.Inventory(cmd.Context(), access.Operator, request)
		if err != nil {
			return asFlags(cmd, err)
		}
		err = output.print(inv, func(w io.Writer) error {
			if output.name == "csv" {
				return stock.CSV(w, inv)
			}
			return stock.Text(w, inv, *details)
		})
		switch {
		case inv.Blank():
			return cmp.Or(err, errors.New("nothing could be read"))
		case !inv.Complete && output.name != "text":
			cmd.PrintErrln("obtain: the inventory is incomplete:", doc.Inert(stock.Coverage(inv)))
		}
		return err
	})
	return cmd
}
