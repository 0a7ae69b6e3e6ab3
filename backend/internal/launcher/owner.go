package launcher

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"github.com/flopdeck/flopdeck/backend/internal/launch"
)

// Own opens a session, invites the tasks, and calls use with it. Use must have printed all when it
// returns, since a launcher may end this process with the first task that leaves.
//
// Whatever use finds wrong, the tasks are let in and dismissed, so that none is left waiting.
func (r *Rendezvous) Own(ctx context.Context, say func(string), use func(*launch.Session)) error {
	// A signal may come from both the launcher and rank 0, and the launcher may stop reading. The run must still be stored.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt, syscall.SIGTERM, syscall.SIGPIPE)
	route := r.route
	route.Seated = r.withdraw
	session := launch.NewSession(route)
	defer session.Close()
	session.Say = say
	invitation, err := session.Open()
	if err != nil {
		return err
	}
	if err := r.publish(invitation); err != nil {
		return fmt.Errorf("%w\n%s", err, r.advice())
	}
	defer r.withdraw()
	if r.guessable {
		say("Whoever can use this NATS cluster and knows the job's ID can join the run. Set " + secretVariable + " to prevent that.")
	}
	go outlive(r.rankZero, func() { session.Died(0) })
	use(session)
	if session.Muster(ctx) {
		say(r.advice())
	}
	if !session.Evict() {
		session.Close()
		r.thawStep(say)
	}
	return nil
}

// outlive calls then once this process has lost its parent.
func outlive(parent int, then func()) {
	for os.Getppid() == parent {
		time.Sleep(200 * time.Millisecond)
	}
	then()
}

// thawStep reaches a frozen task that is alone on its host. It then finds that it was dismissed.
func (r *Rendezvous) thawStep(say func(string)) {
	if r.step == "" {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	if output, err := exec.CommandContext(ctx, "scancel", "--signal=CONT", r.step).CombinedOutput(); err != nil {
		say(fmt.Sprintf("If srun does not return, run scancel %s. It failed here: %v %s", r.step, err, output))
	}
}
