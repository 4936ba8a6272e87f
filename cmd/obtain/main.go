// Obtain plans whether, where, when and at what cost GPUs, TPUs and CPUs can
// be had on Google Cloud. Each command has a file that reads its flags, calls
// the packages that do the work, and prints.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"example.com/obtain/internal/app"
	_ "example.com/obtain/internal/ballast" // Spares a short command its collections.
	"example.com/obtain/internal/doc"
	"example.com/obtain/internal/input"
)

// Exit statuses. Others belong to the command that returns them in an exitError.
const (
	exitFailed   = 1
	exitBadInput = 2
	exitNo       = 3
)

// exitError ends a command that has already said all there is to say.
type exitError struct{ code int }

func (e exitError) Error() string { return fmt.Sprintf("exit status %d", e.code) }

// answer ends a command that has printed a yes or a no.
func answer(yes bool) error {
	if yes {
		return nil
	}
	return exitError{exitNo}
}

func main() { os.Exit(run()) }

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// The first signal asks for a clean stop; a second one kills.
	context.AfterFunc(ctx, stop)

	a := &cli{}
	root := newRootCommand(a)
	root.SetIn(interruptible{ctx, os.Stdin})
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if exit, ok := errors.AsType[exitError](err); ok {
		return exit.code
	}
	if ctx.Err() != nil {
		// Whatever else went wrong follows from the signal.
		err = errors.New("interrupted")
	}
	cmd.PrintErrln("obtain:", doc.Inert(err.Error()))
	if !a.understood {
		cmd.PrintErrf("Run '%s --help' for usage.\n", cmd.CommandPath())
		return exitBadInput
	}
	if _, ok := errors.AsType[input.Faults](err); ok {
		return exitBadInput
	}
	if app.Classify(err).Kind == app.Conflict {
		return exitNo
	}
	return exitFailed
}
