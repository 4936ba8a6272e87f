package disk_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/obtain/internal/disk"
)

func TestObjectsTakesFoldersFilesAndStdinAndNamesWhatIsMissing(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"d/b.YAML", "d/a/c.json", "d/.git/x.yaml", "d/notes.txt", "empty/notes.txt"} {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte("kind: A"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	in := disk.Objects([]string{"gone.yaml", "d", "./d/b.YAML", "-", "empty", "d/notes.txt"}, strings.NewReader("kind: B"))
	var files []string
	for _, o := range in.Objects {
		files = append(files, o.File)
	}
	if diff := cmp.Diff([]string{"d/a/c.json", "d/b.YAML", "-", "d/notes.txt"}, files); diff != "" {
		t.Error(diff)
	}
	want := "2 faults:\n  gone.yaml: no such file or directory\n  empty: the folder holds no YAML or JSON file"
	if diff := cmp.Diff(want, in.Err().Error()); diff != "" {
		t.Error(diff)
	}
}
