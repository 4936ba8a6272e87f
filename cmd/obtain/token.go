package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"example.com/obtain/internal/access"
)

func newTokenCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "token NAME",
		Short: "Make an API token for the server",
		Long: `Make an API token for the server.

The token goes to standard output, and is kept nowhere. Its digest, which is all
that the server's configuration needs, goes to standard error.`,
		Example: "  obtain token portal > portal.token",
		Args:    exactArgs(1),
	}
	output := outputFlag(cmd, "text", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		secret, entry, err := access.NewToken(args[0])
		if err != nil {
			return err
		}
		if output.name == "json" {
			return printJSON(cmd.OutOrStdout(), map[string]string{"name": entry.Name, "sha256": entry.SHA256, "token": secret})
		}
		if _, err := fmt.Fprintln(cmd.OutOrStdout(), secret); err != nil {
			return err
		}
		cmd.PrintErrf(`# The token is not shown again. Add this to the server's configuration.
signIn:
  tokens:
    - name: %[1]q
      sha256: %[2]q
grants:
  - role: planner
    projects: [your-project]
    members: ["token:%[1]s"]
`, entry.Name, entry.SHA256)
		return nil
	}
	return cmd
}
