package store_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"example.com/obtain/internal/input"
	"example.com/obtain/internal/store"
	"example.com/obtain/internal/testing/testdb"
)

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}

func TestServersThatRaceToStartAllComeUp(t *testing.T) {
	const servers = 6
	testdb.Each(t, func(t *testing.T, o store.Options) {
		var group errgroup.Group
		for i := range servers {
			group.Go(func() error {
				s, err := store.Open(t.Context(), o)
				if err != nil {
					return err
				}
				return errors.Join(trySave(t, s, fmt.Sprint(i)), s.Close())
			})
		}
		check(t, group.Wait())
		wantSound(t, o, servers, 3*servers)
	})
}

func TestTheDataFolderIsPrivateWhateverItsName(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "a b?c#d%41é")
	save(t, open(t, store.Options{DataDir: dir}), "p1")
	for name, want := range map[string]fs.FileMode{".": 0o700, "log.key": 0o600, "obtain.db": 0o600, "obtain.db-wal": 0o600} {
		info, err := os.Stat(filepath.Join(dir, name))
		check(t, err)
		if info.Mode().Perm() != want {
			t.Errorf("%s has mode %v, want %v", name, info.Mode(), want)
		}
	}
}

func TestADatabaseFromANewerVersionIsRefused(t *testing.T) {
	testdb.Each(t, func(t *testing.T, o store.Options) {
		execute(t, open(t, o), "INSERT INTO goose_db_version (version_id, is_applied) VALUES (99999, true)")
		_, err := store.Open(t.Context(), o)
		wantError(t, err, "schema version 99999", "newer")
	})
}

func TestAFileThatIsNoDatabaseIsNamedAndLeftAlone(t *testing.T) {
	dir, text := t.TempDir(), strings.Repeat("notes\n", 200)
	path := filepath.Join(dir, "obtain.db")
	check(t, os.WriteFile(path, []byte(text), 0o600))
	_, err := store.Open(t.Context(), store.Options{DataDir: dir})
	wantError(t, err, path, "not a database")
	if kept, _ := os.ReadFile(path); string(kept) != text {
		t.Error("the file was changed")
	}
}

func TestNoErrorShowsAPassword(t *testing.T) {
	// Each URL names an empty folder for its socket, so none reaches a server.
	socket := "host=" + t.TempDir()
	for url, wantBadInput := range map[string]bool{
		"postgres://me:hunter2@/db?" + socket:                         false,
		"postgresql://me@/db?password=hunter2&" + socket:              false,
		"postgres://me:hunter2@/db?target_session_attrs=x&" + socket:  true,
		"postgres://me@/db?password=hunter2&port=x&" + socket:         true,
		"postgres://me:hunter2%zz@/db?" + socket:                      true,
		"postgres://me:123/hunter2@/db?" + socket:                     true,
		"postgres://me:a@hunter2@/db?" + socket:                       true,
		"postgres://me:1?hunter2@/db?" + socket:                       true,
		"mysql://me:hunter2@/db?" + socket:                            true,
		"user=me password=hunter2 " + socket:                          true,
		"postgres://me:hunter2@/db?connect_timeout=hunter2&" + socket: true,
	} {
		_, err := store.Open(t.Context(), store.Options{Database: url, DataDir: t.TempDir()})
		_, badInput := errors.AsType[input.Faults](err)
		if err == nil || strings.Contains(err.Error(), "hunter2") || badInput != wantBadInput || store.IsUnavailable(err) == wantBadInput {
			t.Errorf("%s: %v", url, err)
		}
	}
}

func TestAStoreOutlivesACrashOfPostgres(t *testing.T) {
	server := testdb.NewServer(t)
	o := store.Options{Database: server.URL, DataDir: t.TempDir()}
	s := open(t, o)
	save(t, s, "before")
	if err := trySave(t, s, "before"); store.IsUnavailable(err) {
		t.Errorf("%v counts as unavailable", err)
	}

	server.Stop(t)
	_, read := s.Plan(t.Context(), "before")
	for _, err := range []error{read, trySave(t, s, "during"), s.Ping(t.Context())} {
		if !store.IsUnavailable(err) {
			t.Errorf("while it is down: %v", err)
		}
	}

	server.Start(t)
	save(t, s, "after")
	wantSound(t, o, 2, 6)
}
