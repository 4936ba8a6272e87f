package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"example.com/obtain/internal/manifest"
)

func init() { scriptCommands["first-id"] = firstID }

// firstID sets a variable to the id of the object, or first item, that was just printed: first-id NAME
func firstID(ts *testscript.TestScript, _ bool, args []string) {
	var printed struct {
		ID    string
		Items []struct{ ID string }
	}
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &printed))
	if len(printed.Items) > 0 {
		printed.ID = printed.Items[0].ID
	}
	ts.Setenv(args[0], printed.ID)
}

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
