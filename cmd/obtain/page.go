package main

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"example.com/obtain/internal/app"
	"example.com/obtain/internal/doc"
)

// pageFlags adds the flags that choose a page. A size of 0 is the default.
func pageFlags(cmd *cobra.Command, token *string) (size func() *int) {
	n := cmd.Flags().Int("page-size", app.DefaultPageSize, fmt.Sprintf("`count` of rows, up to %d", app.MaxPageSize))
	cmd.Flags().StringVar(token, "page-token", "", "`token` from the page before")
	return func() *int { return new(cmp.Or(*n, app.DefaultPageSize)) }
}

// printPage prints a page as JSON, or as columns with one line for each row.
func printPage[T any](cmd *cobra.Command, format string, page app.Page[T], head []string, row func(T) []string) error {
	if format == "json" {
		return printJSON(cmd.OutOrStdout(), page)
	}
	columns := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintln(columns, strings.Join(head, "\t"))
	for _, item := range page.Items {
		fmt.Fprintln(columns, doc.Inert(strings.Join(row(item), "\t")))
	}
	if err := columns.Flush(); err != nil {
		return err
	}
	if page.NextPageToken != "" {
		cmd.PrintErrln("There are more: add --page-token", page.NextPageToken)
	}
	return nil
}
