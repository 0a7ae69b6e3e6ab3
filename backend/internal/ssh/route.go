// Package ssh starts the keepers of a run through the system's ssh, with one login for each host.
package ssh

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"slices"
	"sync"
	"time"

	"github.com/flopdeck/flopdeck/backend/internal/hostlist"
	"github.com/flopdeck/flopdeck/backend/internal/launch"
)

// RouteName is what a result calls this route.
const RouteName = "ssh"

const (
	// mostLogins stays under the 10 unfinished logins at which an sshd, such as a jump host's, starts to drop some.
	mostLogins = 8
	// mostCopies share one link. Hosts that wait may find the copy of another in a shared folder.
	mostCopies = 4
)

// Options are the user's choices for a route.
type Options struct {
	// Binaries are the paths of builds for other platforms.
	Binaries []string
	// Patience is that of the route. Zero stands for the default.
	Patience time.Duration
	// Say is told of copies, from any goroutine.
	Say func(string)
}

// fleet is what the logins of a route share.
type fleet struct {
	builds         map[platform]*build
	logins, copies turns
	// connecting is how long ssh may take to reach a host.
	connecting time.Duration
	say        func(string)
}

// Route returns the route to some hosts.
func Route(hosts []hostlist.Host, options Options) (launch.Route, error) {
	route := launch.Route{Name: RouteName, Patience: options.Patience}
	if _, err := exec.LookPath("ssh"); err != nil && slices.ContainsFunc(hosts, needsLogin) {
		return route, fmt.Errorf("other hosts are reached through OpenSSH's client: %w", err)
	}
	builds, err := openBuilds(options.Binaries)
	if err != nil {
		return route, err
	}
	f := &fleet{builds: builds, logins: make(turns, mostLogins), copies: make(turns, mostCopies), say: options.Say}
	// ssh gives up before the session does, since it can say why.
	f.connecting = cmp.Or(options.Patience, launch.DefaultPatience) * 2 / 3
	for _, h := range hosts {
		route.Seats = append(route.Seats, launch.Seat{Name: h.Name, Slots: h.Slots})
	}
	route.Start = func(ctx context.Context, invitation launch.Invitation, hold func() func()) error {
		h := hosts[invitation.Seat]
		if invitation.Name = h.Name; !needsLogin(h) {
			return launch.Keep(ctx, invitation)
		}
		return (&login{fleet: f, host: h, hold: hold}).run(ctx, invitation)
	}
	return route, nil
}

func needsLogin(h hostlist.Host) bool { return h.Name != "localhost" || h.User != "" }

// turns lets so many goroutines work at once.
type turns chan struct{}

// take waits for a turn. Done may be called more than once.
func (t turns) take(ctx context.Context) (done func(), err error) {
	select {
	case t <- struct{}{}:
		return sync.OnceFunc(func() { <-t }), nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
