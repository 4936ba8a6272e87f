package main

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/obtain/internal/input"
)

// cli is what the commands share: the common flags, and what they open.
type cli struct {
	dataDir  string
	database string
	keyFile  string
	endpoint string
	demo     bool

	server    string
	tokenFile string

	// understood is set once the command line has been accepted. Any error
	// before that is one of usage.
	understood bool
}

func newRootCommand(a *cli) *cobra.Command {
	root := newGroup("obtain", "Can I get this hardware on Google Cloud: where, when, by which path, at what cost?", newVersionCommand())
	addSection(root, "Plan a job", newPlanCommand(a), newAvailableCommand(a), newPlansCommand(a), newDoctorCommand(a))
	addSection(root, "Follow it", newAcceptCommand(a), newClaimsCommand(a), newRecheckCommand(a), newStockoutCommand(a), newWatchesCommand(a), newAccuracyCommand(a))
	addSection(root, "Plan for many teams", newScheduleCommand(a), newSchedulesCommand(a), newInventoryCommand(a))
	addSection(root, "Look into a cluster", newWhyCommand(a), newClassCommand(a))
	addSection(root, "Check and keep the evidence", newEvidenceCommand(a), newVerifyCommand(), newAuditCommand(a), newKeyCommand(a), newPruneCommand(a), newCopyCommand(a))
	addSection(root, "Serve", newServeCommand(a), newMCPCommand(a), newTokenCommand(), newSimulateCommand())
	root.Long = root.Short + `

Obtain only reads. It never creates, books or applies anything.

Exit status: 0 done; 1 failed; 2 bad input; 3 done, and the answer is no;
4 an intact bundle that only another planner version replays.`
	root.Example = `  obtain plan --demo --accelerator h100 --accelerators 32 --duration 12h --within 7d
  obtain doctor --project acme-ml`
	root.SilenceErrors, root.SilenceUsage = true, true

	flags := root.PersistentFlags()
	flags.BoolVar(&a.demo, "demo", false, "use the built-in simulated cloud, with a data folder of its own")
	flags.StringVar(&a.dataDir, "data-dir", defaultDataDir(), "`folder` for the SQLite database and the signing key")
	flags.StringVar(&a.database, "database", "", "postgres:// `URL` to use in place of SQLite")
	flags.StringVar(&a.keyFile, "key-file", "", "`file` with the key that signs the evidence log, if not in the data folder")
	flags.StringVar(&a.endpoint, "gcp-endpoint", "", "`URL` that stands in for every Google API")
	flags.StringVar(&a.server, "server", "", "`URL` of an Obtain server that makes and keeps the plans")
	flags.StringVar(&a.tokenFile, "token-file", "", "`file` with the token for --server, in place of $"+tokenVariable)
	flags.VisitAll(func(flag *pflag.Flag) { flag.Usage += " [$" + variableOf(flag) + "]" })

	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		// Cobra would check these only after this hook.
		if err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups()); err != nil {
			return err
		}
		a.understood = true
		if err := a.readEnvironment(cmd, flags); err != nil {
			return err
		}
		return a.checkServer(cmd)
	}
	return root
}

// addSection adds commands that the help lists under one title.
func addSection(parent *cobra.Command, title string, members ...*cobra.Command) {
	parent.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, member := range members {
		member.GroupID = title
	}
	parent.AddCommand(members...)
}

// newGroup returns a command that only holds others.
func newGroup(name, summary string, members ...*cobra.Command) *cobra.Command {
	group := &cobra.Command{
		Use:   name,
		Short: summary,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return nil
			}
			names := []string{"help"}
			for _, member := range cmd.Commands() {
				names = append(names, member.Name())
			}
			return errors.New(input.Unknown("command", args[0], names))
		},
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	group.AddCommand(members...)
	return group
}

// defaultDataDir is empty where the user has no home, which only the commands
// that need the folder mind.
func defaultDataDir() string {
	dir, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "obtain")
}

func variableOf(flag *pflag.Flag) string {
	return "OBTAIN_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
}

// realOnly are the flags whose variables a demo ignores. A variable set long
// ago must not put simulated plans into a real log, or sign them with its key.
var realOnly = []string{"database", "key-file", "gcp-endpoint", "server"}

// readEnvironment fills each common flag that was not given from its variable.
func (a *cli) readEnvironment(cmd *cobra.Command, flags *pflag.FlagSet) error {
	for _, name := range append([]string{"demo", "data-dir", "token-file"}, realOnly...) {
		flag := flags.Lookup(name)
		// A Secret that was made from a file ends with a line break.
		value := strings.TrimSpace(os.Getenv(variableOf(flag)))
		switch {
		case flag.Changed || value == "":
		case a.demo && slices.Contains(realOnly, name):
			cmd.PrintErrf("obtain: a demo ignores %s\n", variableOf(flag))
		case flag.Value.Set(value) != nil:
			return input.Bad(variableOf(flag), "want true or false, got %q", input.Clip(value))
		}
	}
	if a.demo && a.endpoint != "" {
		return input.Bad("--gcp-endpoint", "a demo has its own endpoint; give this or --demo, not both")
	}
	return nil
}

// storeCommands use the database or the key without openApp, so they refuse --server here.
var storeCommands = []string{"obtain audit", "obtain copy", "obtain prune", "obtain key show", "obtain key rotate", "obtain serve"}

// checkServer refuses the flags and the commands that do not go with --server.
func (a *cli) checkServer(cmd *cobra.Command) error {
	switch {
	case a.server == "" && cmd.Flags().Changed("token-file"):
		return input.Bad("--token-file", "it is for --server, which was not given")
	case a.server == "":
		return nil
	case a.demo:
		return input.Bad("--server", "a demo runs on this machine; give this or --demo, not both")
	case slices.Contains(storeCommands, cmd.CommandPath()):
		return errNeedsLocal
	}
	for _, name := range []string{"data-dir", "database", "key-file", "gcp-endpoint"} {
		if cmd.Flags().Changed(name) {
			return input.Bad("--"+name, "a server has its own; leave this out, or leave out --server and unset OBTAIN_SERVER")
		}
	}
	return nil
}
