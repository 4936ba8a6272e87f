// Package testdb gives each test a database of its own, on both engines.
//
// Postgres comes from OBTAIN_TEST_DATABASE_URL, else from the server binaries on
// this machine, else from Docker. With none of them a test is skipped, or fails
// when CI=true. No package needs a TestMain: a server that was started here is
// stopped and removed when the test binary ends, however it ends.
package testdb

import (
	"context"
	"crypto/rand"
	"errors"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/obtain/internal/store"
)

var errNoPostgres = errors.New("no Postgres: set OBTAIN_TEST_DATABASE_URL, install its server binaries, or start Docker")

// Each runs a test on a new SQLite database, then on a new Postgres one.
func Each(t *testing.T, test func(t *testing.T, o store.Options)) {
	t.Helper()
	t.Run("sqlite", func(t *testing.T) { test(t, store.Options{DataDir: t.TempDir()}) })
	t.Run("postgres", func(t *testing.T) { test(t, store.Options{DataDir: t.TempDir(), Database: Postgres(t)}) })
}

// shared is the URL of the server that the tests of one binary share.
var shared = sync.OnceValues(func() (string, error) {
	if given := os.Getenv("OBTAIN_TEST_DATABASE_URL"); given != "" {
		return given, nil
	}
	// Its data need not outlive the machine, and waiting for the disk is most of a test's time.
	server, err := startServer("-c fsync=off")
	if errors.Is(err, errNoPostgres) {
		return startContainer()
	} else if err != nil {
		return "", err
	}
	sharedServer = server
	return server.URL, nil
})

// sharedServer keeps the pipe to the server's watchdog from being collected.
var sharedServer *Server //nolint:unused // Holding the value is its use.

// Postgres returns the URL of an empty database, which is dropped with the test.
func Postgres(t testing.TB) string {
	t.Helper()
	admin, err := shared()
	need(t, err)
	u, err := url.Parse(admin)
	if err != nil {
		t.Fatal("OBTAIN_TEST_DATABASE_URL is not a URL")
	}
	name := "obtain_test_" + strings.ToLower(rand.Text())
	need(t, execute(admin, "CREATE DATABASE "+name))
	t.Cleanup(func() { need(t, execute(admin, "DROP DATABASE "+name+" WITH (FORCE)")) })
	u.Path = "/" + name
	return u.String()
}

func execute(url, statement string) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return err
	}
	_, err = conn.Exec(ctx, statement)
	return errors.Join(err, conn.Close(ctx))
}

func need(t testing.TB, err error) {
	t.Helper()
	if errors.Is(err, errNoPostgres) && os.Getenv("CI") != "true" {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
}
