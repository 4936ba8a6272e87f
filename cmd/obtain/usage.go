package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"example.com/obtain/internal/input"
	"example.com/obtain/internal/shell"
)

// exactArgs is cobra.ExactArgs with a message that names the arguments.
func exactArgs(n int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == n {
			return nil
		}
		return fmt.Errorf("too %s arguments; want %s %s", lo.Ternary(len(args) < n, "few", "many"), cmd.Parent().CommandPath(), cmd.Use)
	}
}

// asFlags has a use case's faults name the command's flags in place of the API's fields.
func asFlags(cmd *cobra.Command, err error) error {
	faults, _ := errors.AsType[input.Faults](err)
	for i, fault := range faults {
		field, _, _ := strings.Cut(fault.Path, "[")
		if flag := cmd.Flags().Lookup(lo.KebabCase(strings.TrimSuffix(field, "Id"))); flag != nil {
			faults[i].Path = "--" + flag.Name + strings.TrimPrefix(fault.Path, field)
		} else if field == "planId" { // It is the argument.
			faults[i].Path = ""
		}
	}
	return err
}

// nextCommand writes a command for the user to run next, on the store and the cloud that this one used.
func nextCommand(cmd *cobra.Command, args ...string) string {
	words := append([]string{"obtain"}, args...)
	for _, name := range []string{"demo", "data-dir", "key-file", "database", "gcp-endpoint", "server", "token-file"} {
		switch flag := cmd.Flag(name); {
		case !flag.Changed:
		case name == "database": // The real one may hold a password.
			words = append(words, "--database=URL")
		case name == "demo" && flag.Value.String() == "true":
			words = append(words, "--demo")
		default:
			words = append(words, "--"+name+"="+flag.Value.String())
		}
	}
	return shell.Command(words...)
}
