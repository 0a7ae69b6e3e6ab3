package ssh

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/backend/internal/launch"
)

// KeepCommand is the hidden command that makes flopdeck the keeper of a host.
const KeepCommand = "keep"

// Keep reads an invitation from standard input, and keeps that seat until the run or the input ends.
func Keep() error {
	dieWithLogin()
	fmt.Printf("\n%sready\n", mark)
	var told briefing
	if err := json.NewDecoder(os.Stdin).Decode(&told); err != nil {
		return fmt.Errorf("reading the invitation: %w", err)
	}
	invitation := told.invitation()
	invitation.URLs = callerFirst(invitation.URLs, os.Getenv("SSH_CONNECTION"))
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		cancel()
	}()
	err := launch.Keep(ctx, invitation)
	if _, unreachable := errors.AsType[launch.UnseatedError](err); unreachable && invitation.Access == nil {
		return fmt.Errorf("%s\nThe host must be able to connect back. Give an address and a port that it can reach with --rendezvous HOST:PORT, or a server that all reach with --nats URL",
			strings.ReplaceAll(err.Error(), "\n", "; "))
	}
	return err
}

// callerFirst moves to the front the URL with the address from which the ssh connection came, since that has a route.
func callerFirst(urls []string, connection string) []string {
	caller, _, _ := strings.Cut(connection, " ")
	i := slices.IndexFunc(urls, func(text string) bool {
		u, err := url.Parse(text)
		return err == nil && u.Hostname() == caller
	})
	if i < 0 {
		return urls
	}
	return slices.Concat(urls[i:i+1], urls[:i], urls[i+1:])
}
