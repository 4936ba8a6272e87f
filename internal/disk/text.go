// Package disk reads the files that users name. It is apart from the packages
// that parse them, which deciding imports and which so must be free of I/O.
package disk

import (
	"fmt"
	"os"

	"example.com/obtain/internal/textfile"
)

// Text returns the text of a file.
func Text(name string) (string, error) {
	data, err := os.ReadFile(name) //nolint:gosec // The user names the file.
	if err != nil {
		return "", err
	}
	text, _, err := textfile.Decode(data)
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	return string(text), nil
}
