package cli

import (
	"cmp"
	"crypto/x509"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/flopdeck/flopdeck/backend/internal/agent"
	"github.com/flopdeck/flopdeck/backend/internal/machine"
	"github.com/flopdeck/flopdeck/backend/internal/server"
	"github.com/flopdeck/flopdeck/shared"
)

const howToJoin = `"flopdeck token issue join" on the server, or its Agents page, gives the command`

func agentCommand() *cobra.Command {
	var name, authority string
	cmd := &cobra.Command{
		Use: "agent", Short: "Join a server, so that its dashboard can start runs on this machine",
		Long: "Join a server, so that its dashboard can start runs on this machine. The join link goes in $" + shared.JoinVariable + "; " + howToJoin +
			". The agent reconnects by itself until its token is revoked.",
		Example: "  " + shared.JoinVariable + "='https://bench.example.org/join#token=TOKEN' flopdeck agent",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 { // the usual message could repeat the token
				return fmt.Errorf("the join link goes in $%s, as other users can see a command's arguments", shared.JoinVariable)
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			a, err := newAgent(os.Getenv(shared.JoinVariable), cmp.Or(name, machine.System().Host), authority)
			if err != nil {
				return usage(err)
			}
			_ = os.Unsetenv(shared.JoinVariable) // ranks have no use for it
			if err = a.Run(cmd.Context()); errors.Is(err, agent.ErrToken) {
				return usage(fmt.Errorf("%w; %s", err, howToJoin))
			}
			return exitError{statusInterrupted, errors.New("the agent was stopped")}
		},
	}
	cmd.Flags().StringVar(&name, "name", "", "have the server list this machine as `NAME` (default its host name)")
	cmd.Flags().StringVar(&authority, "ca", "", "trust the private authority in this PEM `FILE` for the server's certificate")
	return cmd
}

var joinLink = regexp.MustCompile(`^\s*(\S+)/` + string(shared.JoinScope) + `#token=([\w-]{1,200})\s*$`)

func newAgent(link, name, authority string) (a *agent.Agent, err error) {
	parts := joinLink.FindStringSubmatch(link)
	if link == "" {
		return nil, fmt.Errorf("$%s must hold a join link; %s", shared.JoinVariable, howToJoin)
	} else if parts == nil {
		return nil, fmt.Errorf("$%s is not a join link, which ends in /join#token= and one word; %s", shared.JoinVariable, howToJoin)
	}
	a = &agent.Agent{Token: parts[2], Name: name, Log: slog.New(slog.NewTextHandler(os.Stderr, nil))}
	if a.Server, err = server.ParseURL(parts[1]); err != nil {
		return nil, fmt.Errorf("the address in $%s cannot be used: %w", shared.JoinVariable, err)
	}
	if err := agent.CheckName(name); err != nil {
		return nil, fmt.Errorf("give --name another than %.100q: %w", name, err)
	}
	if authority != "" {
		content, err := os.ReadFile(authority)
		if err != nil {
			return nil, fmt.Errorf("--ca: %w", err)
		}
		if a.Authorities = x509.NewCertPool(); !a.Authorities.AppendCertsFromPEM(content) {
			return nil, fmt.Errorf("--ca: %s holds no PEM certificate", authority)
		}
	}
	return a, nil
}
