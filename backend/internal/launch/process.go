package launch

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/flopdeck/flopdeck/ranks"
)

// RankCommand is the hidden command that makes flopdeck a rank.
const RankCommand = "rank"

// process is one rank on this host.
type process struct {
	rank int
	cmd  *exec.Cmd
	// output holds the start of what it wrote, which is nothing unless it crashed.
	output head
	// lastCall and silence come from its heartbeats; silence counts the checks since the latest.
	lastCall string
	silence  int
}

// start starts a rank, which is killed when ctx ends.
func start(ctx context.Context, ticket ranks.Ticket) (*process, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	p := &process{rank: ticket.Rank, cmd: exec.CommandContext(ctx, self, RankCommand)}
	p.cmd.Env, p.cmd.Stderr = append(os.Environ(), ticket.Environment()...), &p.output
	if err := p.cmd.Start(); err != nil {
		return nil, fmt.Errorf("starting rank %d: %w", ticket.Rank, err)
	}
	return p, nil
}

// errorf returns an error that names the rank, and what it was last heard doing.
func (p *process) errorf(format string, args ...any) error {
	host, _ := os.Hostname()
	name := fmt.Sprintf("rank %d (host %s, process ID %d)", p.rank, host, p.cmd.Process.Pid)
	if p.lastCall != "" {
		name = fmt.Sprintf("%s, last seen after %s,", name, p.lastCall)
	}
	return fmt.Errorf("%s %s", name, strings.TrimSpace(fmt.Sprintf(format, args...)))
}

// head keeps the first bytes written to it.
type head []byte

func (h *head) Write(b []byte) (int, error) {
	const most = 2000
	*h = append(*h, b[:min(len(b), most-len(*h))]...)
	return len(b), nil
}
