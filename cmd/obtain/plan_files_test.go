package main

import (
	"os"
	"path/filepath"
	"testing"

	"example.com/obtain/internal/manifest"
)

func TestAPlansFileNamesCannotLeaveTheFolder(t *testing.T) {
	parent := t.TempDir()
	if err := os.Mkdir(filepath.Join(parent, "out"), 0o700); err != nil {
		t.Fatal(err)
	}
	root, err := os.OpenRoot(filepath.Join(parent, "out"))
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	err = writeNew(root, "set", []manifest.File{{Name: "../../astray.yaml"}})
	if entries, _ := os.ReadDir(parent); err == nil || len(entries) != 1 {
		t.Errorf("got %v, and %v beside the folder", err, entries)
	}
}
