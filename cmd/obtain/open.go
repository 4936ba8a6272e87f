package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"

	"example.com/obtain/internal/app"
	"example.com/obtain/internal/doc"
	"example.com/obtain/internal/gcp"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/kube/cluster"
	"example.com/obtain/internal/remote"
	"example.com/obtain/internal/simulator"
	"example.com/obtain/internal/store"
	"example.com/obtain/internal/textfile"
	"example.com/obtain/openapi"
)

// storeOptions says where plans are kept. A demo has a folder of its own.
func (a *cli) storeOptions() store.Options {
	options := store.Options{Database: a.database, DataDir: a.dataDir, KeyFile: a.keyFile}
	if a.demo && a.dataDir != "" {
		options.DataDir = filepath.Join(a.dataDir, "demo")
	}
	return options
}

// demoProject stands in where a demo request names no project.
const demoProject = "demo-project"

// openApp opens the application that the common flags describe, and for a demo
// the simulated cloud. Both are closed when the command ends.
func (a *cli) openApp(ctx context.Context, adjustments ...func(*app.Options)) (*app.App, error) {
	if a.server != "" {
		return nil, errNeedsLocal
	}
	options := app.Options{Store: a.storeOptions(), Google: gcp.Config{Endpoint: a.endpoint}}
	if a.demo {
		cloud, err := simulator.Start(simulator.Demo(), "")
		if err != nil {
			return nil, fmt.Errorf("start the simulated cloud: %w", err)
		}
		defer cobra.OnFinalize(func() { cloud.Close() }) // Deferred, so that it closes after the application.
		options.Google.Endpoint, options.DefaultProject, options.DefaultParent = cloud.URL, demoProject, simulator.DemoOrganization
	}
	for _, adjust := range adjustments {
		adjust(&options)
	}
	local, err := app.Open(ctx, options)
	if err == nil {
		cobra.OnFinalize(func() { local.Close() })
	}
	return local, err
}

const (
	tokenVariable = "OBTAIN_TOKEN"
	maxTokenBytes = 32 << 10
)

// errNeedsLocal stops a command from quietly using another store than the one that was named.
var errNeedsLocal error = input.Bad("--server", "this command needs this machine's own database, key or Google credentials, so it cannot run on a server; "+
	"to run it here, leave out --server and unset OBTAIN_SERVER")

// client returns the client for --server. No error quotes the token.
func (a *cli) client(cmd *cobra.Command) (*openapi.Client, error) {
	source, token := tokenVariable, os.Getenv(tokenVariable)
	if a.tokenFile != "" {
		data, err := readFile(cmd, a.tokenFile, maxTokenBytes)
		if err != nil {
			return nil, input.Bad("--token-file", "%v", err)
		}
		source, token = "--token-file", string(textfile.UTF8(data))
	}
	token = strings.TrimSpace(token)
	if token == "" && a.tokenFile != "" || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return nil, input.Bad(source, "want one token and nothing else, as 'obtain token' prints it")
	}
	return remote.New(remote.Options{URL: a.server, Token: token, OnRetry: func(cause error, wait time.Duration) {
		cmd.PrintErrf("obtain: %s; trying again in %s\n", doc.Inert(cause.Error()), wait)
	}})
}

// destinationsFlag adds --config to a command that may send messages.
func destinationsFlag(cmd *cobra.Command) {
	cmd.Flags().String("config", "", "the server's configuration `file`, which names the destinations")
}

type runner = func(cmd *cobra.Command, args []string) error

// withBackend turns work that needs a backend into a command's RunE. A command's
// --config, if it has one, supplies the server's destinations.
func (a *cli) withBackend(work func(b backend, args []string) error) runner {
	return func(cmd *cobra.Command, args []string) error {
		if a.server != "" {
			client, err := a.client(cmd)
			if err != nil {
				return err
			}
			if file, _ := cmd.Flags().GetString("config"); file != "" {
				return input.Bad("--config", "a server has its own; give this or --server, not both")
			}
			return work(served{client}, args)
		}
		config, err := readServerConfig(cmd)
		if err != nil {
			return err
		}
		followed, err := followedCluster(cmd)
		if err != nil {
			return err
		}
		readOnly := a.onlyReads(cmd)
		local, err := a.openApp(cmd.Context(), func(o *app.Options) { o.Watches, o.Cluster, o.ReadOnly = config.Watches, followed, readOnly })
		if errors.Is(err, store.ErrNoStore) { // Before the first plan, a list is empty.
			local, err = a.openApp(cmd.Context())
		}
		if err != nil {
			return err
		}
		return work(local, args)
	}
}

// readingCommands are the names of those that store nothing, in whatever group.
var readingCommands = []string{"list", "show", "manifests", "bundle", "accuracy"}

// onlyReads reports whether a command opens the store with no key and no write access.
func (a *cli) onlyReads(cmd *cobra.Command) bool {
	if cmd.CommandPath() == "obtain claims show" { // Where it can, it stores what it sees of the claim.
		return !store.CanWrite(cmd.Context(), a.storeOptions())
	}
	return slices.Contains(readingCommands, cmd.Name())
}

// followedCluster is the one that a command's flags name, in which claims' sets are looked for, or nil.
func followedCluster(cmd *cobra.Command) (*rest.Config, error) {
	kubeconfig, _ := cmd.Flags().GetString("kubeconfig")
	name, _ := cmd.Flags().GetString("context")
	if kubeconfig == "" && name == "" {
		return nil, nil
	}
	return cluster.Config(kubeconfig, name)
}
