package main

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/spf13/cobra"

	"example.com/obtain/evidence/ledger"
	"example.com/obtain/internal/app"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/store"
)

func newKeyCommand(a *cli) *cobra.Command {
	return newGroup("key", "Manage the key that signs the evidence log", newKeyShowCommand(a), newKeyGenerateCommand(), newKeyRotateCommand(a))
}

func newKeyShowCommand(a *cli) *cobra.Command {
	return &cobra.Command{
		Use:     "show",
		Short:   "Print the public keys, which reviewers need for obtain verify",
		Example: "  obtain key show > obtain.pub",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			keys, source, err := app.PublicKeys(cmd.Context(), a.storeOptions())
			if err != nil {
				return err
			}
			if source == store.KeysFromDatabase {
				cmd.PrintErrln("obtain: there is no key file to read, so these are the keys that the database remembers")
			}
			return write(cmd.OutOrStdout(), keys.Public())
		},
	}
}

func newKeyGenerateCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "generate FILE",
		Short:   "Write a new key file for servers to share, and print its public key",
		Example: "  obtain key generate log.key\n  obtain serve --key-file log.key",
		Args:    exactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if args[0] == "-" {
				return input.Bad("", "a private key is not printed; name a file")
			}
			keys, err := ledger.CreateKeyFile(args[0])
			if errors.Is(err, fs.ErrExist) {
				return input.Bad("", "%s is already there; to change a log's key, use `obtain key rotate`", args[0])
			} else if err != nil {
				return err
			}
			return write(cmd.OutOrStdout(), keys.Public())
		},
	}
}

func newKeyRotateCommand(a *cli) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rotate",
		Short: "Move the log to a new key; old checkpoints stay verifiable",
		Long: `Move the log to a new key; old checkpoints stay verifiable.

Running servers that read this key file carry on by themselves. Where they have
copies of it, run --prepare first and hand the file out: a server whose copy
lacks the new key stores no plan until it gets it.`,
		Args: cobra.NoArgs,
	}
	prepare := cmd.Flags().Bool("prepare", false, "only add the new key to the file")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		options := a.storeOptions()
		key, err := store.Rotate(cmd.Context(), options, *prepare)
		if err != nil {
			return err
		}
		message := "The log is now signed by %s. Back up %s, and give reviewers the new public keys.\n"
		if *prepare {
			message = "The next key is %s. Give %s to every server, then rotate without --prepare.\n"
		}
		return write(cmd.OutOrStdout(), fmt.Sprintf(message, key.ID(), options.KeyPath()))
	}
	return cmd
}
