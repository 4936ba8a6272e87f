package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"example.com/obtain/internal/app"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/store"
)

func newCopyCommand(a *cli) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "copy --to URL",
		Short: "Copy the whole store into an empty one, on SQLite or Postgres",
		Long: `Copy the whole store into an empty one, on SQLite or Postgres.

Plans, evidence, the log, watches, claims, lessons, schedules and waiting jobs are
copied as they are at one moment, all or nothing, and the copy is audited. The source
is only read. The signing key is not copied: the copy goes on under the same file.

To move a store, stop its servers first. For a backup, they may run.

Exit status: 0 copied; 3 copied, and the copy fails its audit.`,
		Example: "  obtain copy --to postgres://obtain@db/obtain\n  obtain copy --database postgres://obtain@db/obtain --to archive",
		Args:    cobra.NoArgs,
	}
	given := cmd.Flags().String("to", "", "postgres:// `URL` of an empty database, or a folder for a new SQLite one")
	cobra.CheckErr(cmd.MarkFlagRequired("to"))
	output := outputFlag(cmd, "text", "json")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		source := a.storeOptions()
		target, err := copyTarget(*given)
		if err != nil {
			return err
		}
		target.KeyFile = source.KeyPath()
		copied, err := app.Copy(cmd.Context(), source, target)
		if err != nil {
			return err
		}
		return cmp.Or(output.printText(copied, copyText(copied, target)), answer(len(copied.Audit.Problems) == 0))
	}
	return cmd
}

// copyTarget never quotes its text, and takes no mistyped URL, with its password, for a folder's name.
func copyTarget(text string) (store.Options, error) {
	text = strings.TrimSpace(text)
	scheme, rest, _ := strings.Cut(text, ":")
	switch folder := strings.TrimPrefix(rest, "//"); {
	case scheme == "postgres" && rest != "", scheme == "postgresql" && rest != "":
		return store.Options{Database: text}, nil
	case scheme == "sqlite" && folder != "":
		text = folder
	case text == "", strings.Contains(text, "://"), strings.Contains(text, "="), strings.Contains(rest, "@"):
		return store.Options{}, input.Bad("--to", "want postgres://USER:PASSWORD@HOST:PORT/NAME, or a folder for SQLite; write an odd folder as sqlite:FOLDER")
	}
	if strings.HasSuffix(text, ".db") {
		return store.Options{}, input.Bad("--to", "want a folder, not a file; the database in it will be obtain.db")
	}
	return store.Options{DataDir: text}, nil
}

func copyText(c app.Copied, target store.Options) string {
	if len(c.Audit.Problems) > 0 {
		return "The copy was made, and is not sound; audit the source too.\n" + auditText(c.Audit)
	}
	text := fmt.Sprintf("Copied: plans %d, records %d, watches %d, claims %d, lessons %d, schedules %d, waiting jobs %d.\n",
		c.Audit.Plans, c.Audit.Records, c.Watches, c.Claims, c.Lessons, c.Schedules, c.WaitingJobs)
	if c.Behind > 0 {
		text += fmt.Sprintf("The source is in use: it gained %d log entries meanwhile, which the copy lacks.\n", c.Behind)
	}
	flag := "--data-dir " + target.DataDir
	if target.Database != "" {
		flag = "--database URL"
	}
	return text + auditHeadline(c.Audit) + fmt.Sprintf("To move to it, stop using the source, and give %s --key-file %s.\n", flag, target.KeyFile)
}
