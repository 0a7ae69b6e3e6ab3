package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/flopdeck/flopdeck/backend/internal/push"
	"github.com/flopdeck/flopdeck/backend/internal/runner"
	"github.com/flopdeck/flopdeck/backend/internal/store"
)

// The exit statuses beside 0.
const (
	statusFailed      = 1
	statusUsage       = 2
	statusInterrupted = 130
	// statusClosedPipe is what a shell reports of a command that SIGPIPE has ended.
	statusClosedPipe = 141
)

// errSaid stands for an error that needs no words, or has had them here or from another task.
var errSaid = errors.New("see above")

// exitError is an error with the status that it calls for.
type exitError struct {
	status int
	error
}

func (e exitError) Unwrap() error { return e.error }

func usage(err error) error { return exitError{statusUsage, err} }

// asUsage gives the status of bad input to an error that the arguments have caused, and leaves any other as it is.
func asUsage(err error) error {
	if _, unknown := errors.AsType[store.NotFoundError](err); unknown {
		return usage(fmt.Errorf("%w; flopdeck list shows the runs in this store", err))
	}
	_, refused := errors.AsType[push.RefusedError](err)
	for _, kind := range []error{fs.ErrNotExist, fs.ErrExist, fs.ErrInvalid, store.ErrUnderWay} {
		refused = refused || errors.Is(err, kind)
	}
	if refused {
		return usage(err)
	}
	return err
}

// isRefusal reports whether a run was turned down for what was asked of it.
func isRefusal(err error) bool {
	_, refused := errors.AsType[runner.RefusedError](err)
	return refused
}

// interruption blames a signal for an error that came after it.
func interruption(ctx context.Context, err error) error {
	if _, decided := errors.AsType[exitError](err); err != nil && !decided && ctx.Err() != nil {
		return exitError{statusInterrupted, errors.New("interrupted")}
	}
	return err
}

// conclude prints an error, and returns the exit status.
func conclude(err error) int {
	if err == nil {
		return 0
	}
	if !errors.Is(err, errSaid) {
		sayf("flopdeck: %v", err)
	}
	if exit, decided := errors.AsType[exitError](err); decided {
		return exit.status
	}
	return statusFailed
}
