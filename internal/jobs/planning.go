package jobs

import (
	"context"
	"errors"

	"example.com/obtain/internal/gcp"
	"example.com/obtain/internal/input"
)

// planAttempts is how often a job tries to make its plan, over six minutes. Its
// other attempts are for storing that it could not.
const planAttempts = 5

// Unattended marks work that nobody is waiting for, so that its calls to Google give way to people's.
func Unattended[T any](work func(context.Context, T, int) error) func(context.Context, T, int) error {
	return func(ctx context.Context, job T, attempt int) error { return work(gcp.Background(ctx), job, attempt) }
}

// GaveUpError is why a job will make no plan. Its text is fit for the caller.
type GaveUpError struct {
	// Faults are set when the request itself is the cause.
	Faults input.Faults
	reason string
}

func (e *GaveUpError) Error() string { return e.reason }

// TryPlanning runs plan, unless the attempts for it are used up. The error is a
// *GaveUpError when no further attempt should be made.
func TryPlanning(attempt int, plan func() error) error {
	if attempt > planAttempts {
		return &GaveUpError{reason: "the server failed each time that it tried; its log has the cause"}
	}
	err := plan()
	if faults, ok := errors.AsType[input.Faults](err); ok {
		return &GaveUpError{faults, faults.Error()}
	}
	if errors.Is(err, gcp.ErrNoCredentials) && attempt == planAttempts {
		return &GaveUpError{reason: "the server has no Google credentials"}
	}
	return err
}
