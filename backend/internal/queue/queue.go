// Package queue lets one run at a time have a host.
package queue

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"
)

const poll = 200 * time.Millisecond

// hostLock is what every flopdeck on this host holds while it works. Locking the temporary folder
// itself leaves no file behind, and works across users. Windows cannot lock a folder.
func hostLock() *flock.Flock {
	if runtime.GOOS == "windows" {
		return flock.New(filepath.Join(os.TempDir(), "flopdeck-queue.lock"))
	}
	return flock.New(os.TempDir(), flock.SetFlag(os.O_RDONLY))
}

// Busy reports whether a run has the host at this moment.
func Busy() bool {
	lock := hostLock()
	defer lock.Close()
	free, err := lock.TryRLock()
	return !free && err == nil
}

// Exclusive waits until no run has the host, and keeps it until release is called.
// It is for other work that would disturb a measurement.
func Exclusive(ctx context.Context) (release func(), err error) {
	return TakeTurn(ctx, func(context.Context) (bool, error) { return false, nil })
}

// TakeTurn waits until nobody is ahead, and takes the host.
func TakeTurn(ctx context.Context, behind func(context.Context) (bool, error)) (release func(), err error) {
	lock := hostLock()
	for {
		mustWait, err := behind(ctx)
		if err != nil {
			return nil, err
		}
		if !mustWait {
			if got, err := lock.TryLock(); err != nil {
				return nil, fmt.Errorf("locking %s to queue the run: %w; set TMPDIR to a folder on a local disk", lock.Path(), err)
			} else if got {
				return func() { _ = lock.Close() }, nil
			}
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(poll):
		}
	}
}
