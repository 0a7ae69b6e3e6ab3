// Package ssh starts the keepers of a run through the system's ssh.
package ssh

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"

	"github.com/flopdeck/flopdeck/backend/internal/hostlist"
	"github.com/flopdeck/flopdeck/backend/internal/launch"
)

// Route returns the route to some hosts.
func Route(hosts []hostlist.Host) launch.Route {
	route := launch.Route{Name: "ssh"}
	for _, h := range hosts {
		route.Seats = append(route.Seats, launch.Seat{Name: h.Name, Slots: h.Slots})
	}
	route.Start = func(ctx context.Context, invitation launch.Invitation, _ func() func()) error {
		h := hosts[invitation.Seat]
		if invitation.Name = h.Name; h.Name == "localhost" {
			return launch.Keep(ctx, invitation)
		}
		self, err := os.Executable()
		if err != nil {
			return err
		}
		cmd := exec.CommandContext(ctx, "ssh", "-T", "-o", "BatchMode=yes", "-o", "ConnectTimeout=8", "--", h.Name, "exec", self, KeepCommand)
		input, err := cmd.StdinPipe()
		if err != nil {
			return err
		}
		go func() { _ = json.NewEncoder(input).Encode(invitation) }()
		if output, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("%w: %s", err, output)
		}
		return nil
	}
	return route
}
