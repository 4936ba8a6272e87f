package main

import (
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/obtain/internal/doc"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/remote"
	"example.com/obtain/internal/textfile"
	"example.com/obtain/openapi"
)

const (
	tokenVariable = "OBTAIN_TOKEN"
	maxTokenBytes = 32 << 10
)

// errNeedsLocal stops a command from quietly using another store than the one that was named.
var errNeedsLocal error = input.Bad("--server", "this command needs this machine's own database, key or Google credentials, so it cannot run on a server; "+
	"to run it here, leave out --server and unset OBTAIN_SERVER")

// client returns the client for --server.
func (a *cli) client(cmd *cobra.Command) (*openapi.Client, error) {
	token, err := a.token(cmd)
	if err != nil {
		return nil, err
	}
	return remote.New(remote.Options{URL: a.server, Token: token, OnRetry: func(cause error, wait time.Duration) {
		cmd.PrintErrf("obtain: %s; trying again in %s\n", doc.Inert(cause.Error()), wait)
	}})
}

// token never quotes what it read.
func (a *cli) token(cmd *cobra.Command) (string, error) {
	source, token := tokenVariable, os.Getenv(tokenVariable)
	if a.tokenFile != "" {
		data, err := readFile(cmd, a.tokenFile, maxTokenBytes)
		if err != nil {
			return "", input.Bad("--token-file", "%v", err)
		}
		source, token = "--token-file", string(textfile.UTF8(data))
	}
	token = strings.TrimSpace(token)
	if token == "" && a.tokenFile != "" || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", input.Bad(source, "want one token and nothing else, as 'obtain token' prints it")
	}
	return token, nil
}
