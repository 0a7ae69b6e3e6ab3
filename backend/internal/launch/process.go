package launch

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
)

// The hidden commands that make flopdeck a rank, and have it call [StayAwake].
const (
	RankCommand  = "rank"
	AwakeCommand = "awake"
)

// ownCommand runs this very program, even if an upgrade has since replaced or removed its file.
func ownCommand(ctx context.Context, hidden string) *exec.Cmd {
	const running = "/proc/self/exe" // not always taken, since ps would call every rank "exe"
	self, err := os.Executable()
	cmd := exec.CommandContext(ctx, self, hidden)
	if target, _ := os.Readlink(running); strings.HasSuffix(target, " (deleted)") {
		cmd.Path = running
	} else if err != nil {
		cmd.Err = err
	}
	return cmd
}

// keepRanks starts ranks, tells the owner of their ends, and kills them when ctx ends: finished
// ranks too, since they hold nothing that the system does not free.
func keepRanks(ctx context.Context, a *attendant, given span) error {
	// A child that is to die with its parent dies with the thread that started it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var running sync.WaitGroup
	defer running.Wait()
	for rank := given.First; rank < given.First+given.Count; rank++ {
		var output head
		cmd := ownCommand(ctx, RankCommand)
		cmd.Env, cmd.Stderr, cmd.SysProcAttr = append(os.Environ(), a.Ticket(rank, given.Size).Environment()...), &output, dieWithParent()
		if err := cmd.Start(); err != nil {
			return a.Tell(news{Failure: fmt.Sprintf("starting rank %d: %v", rank, err)}) // now, not after the others have ended
		}
		_ = a.Tell(news{Started: &child{Rank: rank, PID: cmd.Process.Pid}}) // if the owner has gone, ctx ends
		running.Go(func() {
			if _ = cmd.Wait(); ctx.Err() == nil { // its state says how it ended
				ending := strings.TrimSpace(fmt.Sprintf("%s\n%s", cmd.ProcessState, output))
				_ = a.Tell(news{Exited: &child{Rank: rank, PID: cmd.Process.Pid, Ending: ending}})
			}
		})
	}
	return nil
}

// head keeps the first bytes written to it. A rank writes nothing unless it crashes.
type head []byte

func (h *head) Write(b []byte) (int, error) {
	const most = 2000
	*h = append(*h, b[:min(len(b), most-len(*h))]...)
	return len(b), nil
}
