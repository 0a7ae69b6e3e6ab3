package launcher

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/flopdeck/flopdeck/backend/internal/launch"
)

const (
	// reprieve is how long a task stays after a signal. Launchers signal all tasks, both to cancel
	// and when one has died, and the owner tells the two apart by who is still there.
	reprieve = time.Second
	// ownersLead is how much longer than the owner a task waits, since only the owner can name all that are missing.
	ownersLead = 2 * time.Second
	// lastRites is how long rank 0 waits for an owner that it has lost touch with.
	lastRites = 5 * time.Second
)

// Work makes this process a rank until the run is over. Rank 0 then has the owner's exit status, and
// the others 0. The process must exit when it returns.
func (r *Rendezvous) Work(ctx context.Context) (status int, err error) {
	if r.proxy != 0 {
		signOff(os.Getenv("PMI_FD"))
	}
	environment := os.Environ()
	if err := os.Setenv(optOutVariable, "none"); err != nil {
		return 0, err
	}
	if r.Rank == 0 {
		return r.lead(ctx, environment)
	}
	sitting, leave := context.WithCancel(context.WithoutCancel(ctx))
	defer leave()
	context.AfterFunc(ctx, func() { time.AfterFunc(reprieve, leave) })
	if err := r.sit(sitting); err != nil {
		return 0, fmt.Errorf("rank %d: %w", r.Rank, err)
	}
	return 0, nil
}

// lead is the work of rank 0, which leaves all decisions to the owner.
func (r *Rendezvous) lead(ctx context.Context, environment []string) (status int, err error) {
	self, err := os.Executable()
	if err != nil {
		return 0, err
	}
	owner := exec.Command(self, os.Args[1:]...) // it must outlive a signal
	owner.Env = slices.Concat(environment, []string{fmt.Sprintf("%s=%d %s", ownerVariable, os.Getpid(), r.job)})
	owner.Stdin, owner.Stdout, owner.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := startApart(owner); err != nil {
		return 0, fmt.Errorf("starting the owner of the run: %w", err)
	}
	cancel := func() { _ = owner.Process.Signal(os.Interrupt) }
	defer context.AfterFunc(ctx, cancel)()
	go outlive(os.Getppid(), cancel) // an mpirun that is killed leaves its tasks running
	sitting, leave := context.WithCancel(context.WithoutCancel(ctx))
	defer leave()
	abandoned := make(chan error, 1)
	go func() {
		err := r.sit(sitting)
		if err == nil {
			return
		}
		select {
		case <-time.After(lastRites):
			abandoned <- err
			_ = owner.Process.Kill()
		case <-sitting.Done():
		}
	}()
	if _ = owner.Wait(); owner.ProcessState.Exited() {
		return owner.ProcessState.ExitCode(), nil
	}
	if r.withdraw(); len(abandoned) > 0 {
		return 0, fmt.Errorf("rank 0 has killed the owner of the run (process ID %d): %w", owner.Process.Pid, <-abandoned)
	}
	return 0, fmt.Errorf("the owner of the run (process ID %d, beside rank 0) died: %s; the finished sections are stored", owner.Process.Pid, owner.ProcessState)
}

// sit tries until it has a seat: the owner may start late, its name may not resolve yet, and a file may be stale.
func (r *Rendezvous) sit(ctx context.Context) error {
	deadline := time.Now().Add(r.route.Patience + ownersLead)
	for pause := 10 * time.Millisecond; ; pause = min(pause*5/4, time.Second) {
		invitation, err := r.invitation()
		if invitation.Program = r.route.Program; err == nil {
			if err = launch.Sit(ctx, invitation); !errors.As(err, new(launch.UnseatedError)) || ctx.Err() != nil {
				return err
			}
			// Trying a cluster again would not mend a login, and might lock the account.
			if r.route.Bus.URL != "" && !errors.Is(err, launch.ErrNoRun) {
				return err
			}
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("after %s, %w\n%s", r.route.Patience, err, r.advice())
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}
