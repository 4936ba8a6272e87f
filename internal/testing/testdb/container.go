package testdb

import (
	"context"
	"os/exec"

	"github.com/testcontainers/testcontainers-go/modules/postgres"
)

// startContainer runs Postgres in Docker. Testcontainers' reaper removes it
// when the test binary ends.
func startContainer() (string, error) {
	ctx := context.Background()
	if exec.CommandContext(ctx, "docker", "info").Run() != nil {
		return "", errNoPostgres
	}
	container, err := postgres.Run(ctx, "postgres:17-alpine", postgres.BasicWaitStrategies())
	if err != nil {
		return "", err
	}
	return container.ConnectionString(ctx, "sslmode=disable")
}
