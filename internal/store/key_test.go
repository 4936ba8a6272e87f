package store_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/obtain/evidence/ledger"
	"example.com/obtain/internal/store"
	"example.com/obtain/internal/testing/testdb"
)

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return string(data)
}

// withKeyFile returns the options of a server that has its own copy of a key file.
func withKeyFile(t *testing.T, o store.Options, text string) store.Options {
	t.Helper()
	o.KeyFile = filepath.Join(t.TempDir(), "log.key")
	check(t, os.WriteFile(o.KeyFile, []byte(text), 0o600))
	return o
}

func newKeyText(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "log.key")
	_, err := ledger.CreateKeyFile(path)
	check(t, err)
	return readFile(t, path)
}

func rotate(t *testing.T, o store.Options, prepare bool) string {
	t.Helper()
	key, err := store.Rotate(t.Context(), o, prepare)
	check(t, err)
	return key.ID()
}

func TestAServerWithoutTheLogsKeyRefusesToStart(t *testing.T) {
	testdb.Each(t, func(t *testing.T, o store.Options) {
		public := string(publicKeys(t, open(t, o)).Public())
		for text, want := range map[string]string{newKeyText(t): "wrong key", public: "only the public half", "": "no key in it", "secret": "line 1 is not a key"} {
			_, err := store.Open(t.Context(), withKeyFile(t, o, text))
			wantError(t, err, want)
		}
		o.KeyFile = filepath.Join(t.TempDir(), "missing.key")
		_, err := store.Open(t.Context(), o)
		wantError(t, err, o.KeyFile, "--key-file")
		if _, err := os.Stat(o.KeyFile); err == nil {
			t.Error("a key was made for a log that has one")
		}
	})
}

func TestAMountedKeyIsUsedAsItIs(t *testing.T) {
	testdb.Each(t, func(t *testing.T, o store.Options) {
		text := newKeyText(t)
		o = withKeyFile(t, o, text)
		check(t, os.Chmod(o.KeyFile, 0o440))
		if o.Database != "" {
			o.DataDir = ""
		}
		save(t, open(t, o), "p1")
		if files, _ := os.ReadDir(filepath.Dir(o.KeyFile)); len(files) != 1 || readFile(t, o.KeyFile) != text {
			t.Errorf("the key's folder was written to: %v", files)
		}
	})
}

func TestRotationKeepsOldCheckpointsAndRunningServers(t *testing.T) {
	testdb.Each(t, func(t *testing.T, o store.Options) {
		s := open(t, o)
		save(t, s, "before")
		old := checkpoint(t, s)
		oldBundle, err := s.Bundle(t.Context(), "before")
		check(t, err)
		stale := withKeyFile(t, o, readFile(t, o.KeyPath()))
		staleServer := open(t, stale)

		next := rotate(t, o, false)
		save(t, s, "after")
		if now := checkpoint(t, s); now.KeyID != next || next == old.KeyID {
			t.Errorf("signed by %s after a rotation from %s to %s", now.KeyID, old.KeyID, next)
		}
		if n := strings.Count(readFile(t, o.KeyPath()), "PRIVATE"); n != 1 {
			t.Errorf("the file has %d private keys", n)
		}
		checkBundle(t, oldBundle, publicKeys(t, s))
		if report := audit(t, o, &old); len(report.Problems) > 0 {
			t.Error(report.Problems)
		}

		for _, err := range []error{trySave(t, staleServer, "stale"), staleServer.Ping(t.Context())} {
			if wantError(t, err, "wrong key"); !store.IsUnavailable(err) {
				t.Errorf("%v does not count as unavailable", err)
			}
		}
		check(t, os.WriteFile(stale.KeyFile, []byte(readFile(t, o.KeyPath())), 0o600))
		save(t, staleServer, "caught up")
		wantSound(t, o, 3, 9)
	})
}

func TestAPreparedRotationStopsNoServer(t *testing.T) {
	testdb.Each(t, func(t *testing.T, o store.Options) {
		first := checkpoint(t, open(t, o)).KeyID
		next := rotate(t, o, true)
		if again := rotate(t, o, true); again != next {
			t.Errorf("preparing twice made keys %s and %s", next, again)
		}
		replica := open(t, withKeyFile(t, o, readFile(t, o.KeyPath())))
		save(t, replica, "prepared")
		before := checkpoint(t, replica).KeyID
		rotated := rotate(t, o, false)
		save(t, replica, "rotated")
		if after := checkpoint(t, replica).KeyID; before != first || rotated != next || after != next {
			t.Errorf("signed by %s, then %s; want %s, then %s", before, after, first, next)
		}
	})
}

func TestALogWhosePrivateKeyIsLostGoesOnUnderANewOne(t *testing.T) {
	testdb.Each(t, func(t *testing.T, o store.Options) {
		s := open(t, o)
		save(t, s, "before")
		o = withKeyFile(t, o, string(publicKeys(t, s).Public())+newKeyText(t))
		_, err := store.Open(t.Context(), o)
		wantError(t, err, "obtain key rotate")
		rotate(t, o, false)
		save(t, open(t, o), "after")
		wantSound(t, o, 2, 6)
	})
}
