package disk

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/obtain/internal/kube/kubefile"
)

var errTooLarge = errors.New("the file is larger than the limit of 1 GiB")

var extensions = []string{".yaml", ".yml", ".json", ".jsonl", ".ndjson"}

// Objects reads the Kubernetes objects in files, folders and standard input, each file once. In a folder it takes the
// YAML and JSON files at any depth, in order of name, but nothing hidden.
func Objects(paths []string, stdin io.Reader) *kubefile.Input {
	in := &kubefile.Input{}
	seen := map[string]bool{}
	for _, path := range paths {
		for _, name := range expand(in, path) {
			if id := identity(name); !seen[id] {
				seen[id] = true
				if err := load(in, name, stdin); err != nil {
					cannotRead(in, name, err)
				}
			}
		}
	}
	return in
}

func expand(in *kubefile.Input, path string) []string {
	if info, err := os.Stat(path); path == kubefile.Stdin || err != nil || !info.IsDir() {
		return []string{path}
	}
	var names []string
	// The walk records its errors as problems, and returns none.
	_ = fs.WalkDir(os.DirFS(path), ".", func(below string, entry fs.DirEntry, err error) error {
		name := filepath.Join(path, below)
		switch {
		case err != nil:
			cannotRead(in, name, err)
		case below != "." && strings.HasPrefix(entry.Name(), "."):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case (entry.Type().IsRegular() || entry.Type() == fs.ModeSymlink) && slices.Contains(extensions, strings.ToLower(filepath.Ext(name))):
			names = append(names, name)
		}
		return nil
	})
	if len(names) == 0 {
		cannotRead(in, path, errors.New("the folder holds no YAML or JSON file"))
	}
	return names
}

// identity is the same for every path to one file.
func identity(name string) string {
	if absolute, err := filepath.Abs(name); err == nil && name != kubefile.Stdin {
		if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
			return resolved
		}
	}
	return name
}

func load(in *kubefile.Input, name string, source io.Reader) error {
	var data bytes.Buffer
	if name != kubefile.Stdin {
		file, err := os.Open(name) //nolint:gosec // The user names the files to read.
		if err != nil {
			return err
		}
		defer file.Close()
		info, err := file.Stat()
		if err != nil {
			return err
		}
		if info.Size() > kubefile.MaxFileBytes {
			return errTooLarge
		}
		data.Grow(int(info.Size()) + bytes.MinRead)
		source = file
	}
	size, err := data.ReadFrom(io.LimitReader(source, kubefile.MaxFileBytes+1))
	if size > kubefile.MaxFileBytes {
		return errTooLarge
	}
	if err == nil {
		in.Add(name, data.Bytes())
	}
	return err
}

func cannotRead(in *kubefile.Input, name string, err error) {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	in.Problems = append(in.Problems, kubefile.Problem{File: name, Message: err.Error()})
}
