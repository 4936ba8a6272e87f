package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"example.com/obtain/internal/access"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/doc"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/report"
	"example.com/obtain/internal/store"
)

// listing finishes a command that prints the page that read returns: as JSON, or
// as columns with one line for each row.
func listing[T any](a *cli, cmd *cobra.Command, head []string, row func(T) []string, read func(b backend, size *int, token string) (app.Page[T], error)) *cobra.Command {
	size := cmd.Flags().Int("page-size", app.DefaultPageSize, fmt.Sprintf("`count` of rows, up to %d", app.MaxPageSize))
	token := cmd.Flags().String("page-token", "", "`token` from the page before")
	output := outputFlag(cmd, "text", "json")
	cmd.RunE = a.withBackend(func(b backend, _ []string) error {
		page, err := read(b, new(cmp.Or(*size, app.DefaultPageSize)), *token)
		if err != nil {
			return asFlags(cmd, err)
		}
		return output.print(page, func(w io.Writer) error {
			columns := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
			fmt.Fprintln(columns, strings.Join(head, "\t"))
			for _, item := range page.Items {
				fmt.Fprintln(columns, doc.Inert(strings.Join(row(item), "\t")))
			}
			err := columns.Flush()
			if err == nil && page.NextPageToken != "" {
				cmd.PrintErrln("There are", report.Total(page.Total, page.MoreThanTotal, "rows"), "in all; for more, add --page-token", page.NextPageToken)
			}
			return err
		})
	})
	return cmd
}

// listedBy names the group of commands that lists each kind of stored object.
var listedBy = map[string]string{"plan": "plans", "record": "evidence", "watch": "watches", "claim": "claims", "schedule": "schedules"}

// onStored finishes a command whose first argument is the id of a stored
// object: it calls a use case with the id, and prints the result. An id that
// is not stored is bad input.
func onStored[T any](a *cli, cmd *cobra.Command, what string, useCase byID[T], show func(backend, T) error) *cobra.Command {
	cmd.RunE = a.withBackend(func(b backend, args []string) error {
		result, err := useCase(b, cmd.Context(), access.Operator, args[0])
		if err == nil {
			err = show(b, result)
		}
		if errors.Is(err, store.ErrPruned) {
			return input.Bad("", "%v; only its hashes are kept, and any bundle that was exported", err)
		} else if errors.Is(err, app.ErrNotFound) {
			return input.Bad("", "no %s has the id %q; 'obtain %s list' shows what is stored, and a demo's are seen only with --demo",
				what, input.Clip(args[0]), listedBy[what])
		}
		return asFlags(cmd, err)
	})
	return cmd
}

type byID[T any] = func(b backend, ctx context.Context, caller access.Caller, id string) (T, error)
