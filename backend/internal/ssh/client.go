package ssh

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"time"

	"github.com/flopdeck/flopdeck/backend/internal/hostlist"
	"github.com/flopdeck/flopdeck/shared"
)

const (
	// bootstrap means the same to sh, csh and fish. It runs the first line of its input, and leaves the rest unread.
	bootstrap = `exec sh -c 'read -r script && eval "$(printf %b "$script")"'`
	// mark starts the lines that are meant for us, among those of ssh and of start-up files.
	mark = "flopdeck-says "
	// parting is how long a host has to end its processes before its ssh is killed.
	parting = 500 * time.Millisecond
	// ownFailure is the status with which ssh reports its own errors, and a command that was killed.
	ownFailure = 255
)

// client is a running ssh.
type client struct {
	input    io.WriteCloser
	output   *bufio.Reader
	loggedIn atomic.Bool
	// remarks are some of the lines without a mark that came before the latest message.
	remarks []string
	// exit is set once the output has ended.
	exit error
}

func arguments(h hostlist.Host, connecting time.Duration) []string {
	args := []string{"-T", "-x"}
	for _, option := range []string{
		"BatchMode=yes", fmt.Sprintf("ConnectTimeout=%d", max(connecting/time.Second, 1)), "ServerAliveInterval=2", "ServerAliveCountMax=5",
		"RemoteCommand=none", "ClearAllForwardings=yes", // these are meant for the user's interactive logins
	} {
		args = append(args, "-o", option)
	}
	if h.User != "" {
		args = append(args, "-l", h.User)
	}
	return append(args, "--", h.Name, bootstrap)
}

// startClient starts an ssh that ends with ctx. The caller must read its messages to the end.
func startClient(ctx context.Context, h hostlist.Host, connecting time.Duration) (c *client, err error) {
	output, sink := io.Pipe()
	c = &client{output: bufio.NewReader(output)}
	cmd := exec.CommandContext(ctx, "ssh", arguments(h, connecting)...)
	// BatchMode does not reach the ssh of a jump host. Without a terminal or a dialog, that cannot ask either.
	cmd.Env, cmd.SysProcAttr = append(os.Environ(), "SSH_ASKPASS_REQUIRE=never"), detached()
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = sink, sink, parting
	cmd.Cancel = func() error {
		if c.loggedIn.Load() {
			return c.input.Close()
		}
		return killWithProxy(cmd.Process)
	}
	if c.input, err = cmd.StdinPipe(); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		c.exit = cmd.Wait()
		_ = sink.Close()
	}()
	return c, nil
}

// tell sends a line. If ssh has ended, next will say why.
func (c *client) tell(line string) { _, _ = io.WriteString(c.input, line+"\n") }

// next returns the next message of the host, or no word when ssh has ended.
func (c *client) next() (word, detail string) {
	const mostRemarks = 4
	for c.remarks = nil; ; {
		line, _, err := c.output.ReadLine()
		if err != nil {
			return "", ""
		}
		text := strings.TrimSpace(shared.Printable(string(line)))
		if message, marked := strings.CutPrefix(text, mark); marked {
			c.loggedIn.Store(true)
			word, detail, _ = strings.Cut(message, " ")
			return word, detail
		}
		// The cause of a failed login comes last, after any banner. That of a crash comes first.
		if text != "" && (len(c.remarks) < mostRemarks || !c.loggedIn.Load()) {
			c.remarks = append(c.remarks[max(len(c.remarks)+1-mostRemarks, 0):], shared.Shorten(strings.TrimPrefix(text, "flopdeck: "), 400))
		}
	}
}

func (c *client) said() string { return strings.Join(c.remarks, "\n  ") }

func (c *client) failedItself() bool {
	exit, ok := errors.AsType[*exec.ExitError](c.exit)
	return ok && exit.ExitCode() == ownFailure
}

// ending says why ssh has ended.
func (c *client) ending() string {
	switch {
	case c.remarks != nil:
		return c.said()
	case c.failedItself() && c.loggedIn.Load():
		return "its flopdeck process was killed, or the ssh connection broke"
	case c.exit != nil:
		return "ssh ended: " + c.exit.Error()
	}
	return "ssh ended without a word"
}
