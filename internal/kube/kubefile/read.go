package kubefile

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Stdin is the path that stands for standard input, and its name in results.
const Stdin = "-"

var errTooLarge = errors.New("the file is larger than the limit of 1 GiB")

var extensions = []string{".yaml", ".yml", ".json", ".jsonl", ".ndjson"}

// Read reads files, folders and Stdin, each file once. In a folder it takes the
// YAML and JSON files at any depth, in order of name, but nothing hidden.
func Read(paths []string, stdin io.Reader) *Input {
	in := &Input{}
	seen := map[string]bool{}
	for _, path := range paths {
		for _, name := range in.expand(path) {
			if id := identity(name); !seen[id] {
				seen[id] = true
				if err := in.load(name, stdin); err != nil {
					in.cannotRead(name, err)
				}
			}
		}
	}
	return in
}

func (in *Input) expand(path string) []string {
	if info, err := os.Stat(path); path == Stdin || err != nil || !info.IsDir() {
		return []string{path}
	}
	var names []string
	// The walk records its errors as problems, and returns none.
	_ = fs.WalkDir(os.DirFS(path), ".", func(below string, entry fs.DirEntry, err error) error {
		name := filepath.Join(path, below)
		switch {
		case err != nil:
			in.cannotRead(name, err)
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
		in.cannotRead(path, errors.New("the folder holds no YAML or JSON file"))
	}
	return names
}

// identity is the same for every path to one file.
func identity(name string) string {
	if absolute, err := filepath.Abs(name); err == nil && name != Stdin {
		if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
			return resolved
		}
	}
	return name
}

func (in *Input) load(name string, source io.Reader) error {
	var data bytes.Buffer
	if name != Stdin {
		file, err := os.Open(name) //nolint:gosec // The user names the files to read.
		if err != nil {
			return err
		}
		defer file.Close()
		info, err := file.Stat()
		if err != nil {
			return err
		}
		if info.Size() > MaxFileBytes {
			return errTooLarge
		}
		data.Grow(int(info.Size()) + bytes.MinRead)
		source = file
	}
	size, err := data.ReadFrom(io.LimitReader(source, MaxFileBytes+1))
	if size > MaxFileBytes {
		return errTooLarge
	}
	if err == nil {
		in.Add(name, data.Bytes())
	}
	return err
}

func (in *Input) cannotRead(name string, err error) {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	in.Problems = append(in.Problems, Problem{File: name, Message: err.Error()})
}
