package textfile_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/obtain/internal/disk"
	"example.com/obtain/internal/textfile"
)

func TestOnlyAMarkChoosesTheEncoding(t *testing.T) {
	for name, test := range map[string]struct{ data, wantError string }{
		"UTF-8":                   {data: "aé"},
		"UTF-8 with a mark":       {data: "\ufeffaé"},
		"UTF-16, little-endian":   {data: "\xff\xfea\x00\xe9\x00"},
		"UTF-16, big-endian":      {data: "\xfe\xff\x00a\x00\xe9"},
		"UTF-16 with no mark":     {"a\x00b\x00", "UTF-16 with a byte-order mark"},
		"UTF-16 with half a pair": {"\xff\xfe\x3d\xd8a\x00", "cut short or damaged"},
		"Latin-1":                 {"a\xe9", "not UTF-8"},
	} {
		t.Run(name, func(t *testing.T) {
			file := filepath.Join(t.TempDir(), "file")
			if err := os.WriteFile(file, []byte(test.data), 0o600); err != nil {
				t.Fatal(err)
			}
			text, err := disk.Text(file)
			if test.wantError != "" {
				if err == nil || !strings.Contains(err.Error(), test.wantError) {
					t.Errorf("got %q, %v; want the error %q", text, err, test.wantError)
				}
				return
			}
			if again := textfile.Encode([]byte(text), []byte(test.data)); text != "aé" || string(again) != test.data {
				t.Errorf("got %q, %v, written back as %q", text, err, again)
			}
		})
	}
}
