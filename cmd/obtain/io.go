package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/obtain/catalog"
	"example.com/obtain/internal/doc"
	"example.com/obtain/internal/input"
)

// format is the value of an -o flag.
type format struct {
	name    string
	choices []string
	cmd     *cobra.Command
}

// outputFlag adds -o to a command. The first choice is the default.
func outputFlag(cmd *cobra.Command, choices ...string) *format {
	f := &format{name: choices[0], choices: choices, cmd: cmd}
	cmd.Flags().VarP(f, "output", "o", "print as "+catalog.Either(choices, strings.Clone))
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("output", cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)))
	return f
}

func (f *format) String() string { return f.name }
func (f *format) Type() string   { return "format" }

func (f *format) Set(name string) error {
	if f.name = strings.ToLower(name); !slices.Contains(f.choices, f.name) {
		return errors.New("want " + catalog.Either(f.choices, strings.Clone))
	}
	return nil
}

// print writes a value as JSON if that is the format, and otherwise calls text.
func (f *format) print(value any, text func(io.Writer) error) error {
	if f.name == "json" {
		return printJSON(f.cmd.OutOrStdout(), value)
	}
	return text(f.cmd.OutOrStdout())
}

// printText is print for a text that is ready, and may quote a file.
func (f *format) printText(value any, text string) error {
	return f.print(value, func(w io.Writer) error { return write(w, doc.Inert(text)) })
}

func write[T string | []byte](w io.Writer, data T) error {
	_, err := w.Write([]byte(data))
	return err
}

func printJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// interruptible lets a signal end a read that waits on a terminal or a pipe.
type interruptible struct {
	ctx    context.Context
	source io.Reader
}

func (r interruptible) Read(p []byte) (int, error) {
	var n int
	// An abandoned read must not write to the caller's buffer.
	buffer, done := make([]byte, min(len(p), 64<<10)), make(chan error, 1)
	go func() {
		var err error
		n, err = r.source.Read(buffer)
		done <- err
	}()
	select {
	case err := <-done:
		return copy(p, buffer[:n]), err
	case <-r.ctx.Done():
		return 0, r.ctx.Err()
	}
}

// readFile reads a file that the user named, or standard input for "-". One
// that is missing, or longer than limit, is bad input.
func readFile(cmd *cobra.Command, name string, limit int64) ([]byte, error) {
	source := cmd.InOrStdin()
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return nil, input.Bad("", "%v", err)
		}
		defer file.Close()
		source = file
	}
	data, err := io.ReadAll(io.LimitReader(source, limit+1))
	switch {
	case err != nil:
		return nil, input.Bad("", "%v", err)
	case int64(len(data)) > limit:
		return nil, input.Bad("", "%s is larger than the limit of %d bytes", name, limit)
	}
	return data, nil
}

// readFlagFile reads the file that a flag names, or returns nil without the
// flag. An empty name, as from an unset variable, is an error: it must not
// switch a check, or sign-in, off.
func readFlagFile(cmd *cobra.Command, name string, limit int64) ([]byte, error) {
	if !cmd.Flags().Changed(name) {
		return nil, nil
	}
	return readFile(cmd, cmd.Flag(name).Value.String(), limit)
}
