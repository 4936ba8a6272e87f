package main

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"example.com/obtain/internal/app"
	"example.com/obtain/internal/gcp"
	"example.com/obtain/internal/simulator"
	"example.com/obtain/internal/store"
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

// openApp opens the application that the common flags describe. For a demo it
// starts the simulated cloud too, which runs until the command ends.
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
		cobra.OnFinalize(func() { cloud.Close() })
		options.Google.Endpoint, options.DefaultProject = cloud.URL, demoProject
	}
	for _, adjust := range adjustments {
		adjust(&options)
	}
	return app.Open(ctx, options)
}
