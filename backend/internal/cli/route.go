package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/flopdeck/flopdeck/backend/internal/launch"
)

// natsVariable may hold what --nats would, and keeps a password in it off the command line.
const natsVariable = "FLOPDECK_NATS_URL"

// busFlags say where the NATS server of a run is, and how long it waits for hosts.
type busFlags struct {
	url, rendezvous                          string
	credentials, authority, certificate, key string
	patience                                 time.Duration
}

func (f *busFlags) add(flags *pflag.FlagSet) {
	flags.StringVar(&f.url, "nats", "", "use the NATS cluster at these `URLS`, with commas between (default $"+natsVariable+", or a server of the run's own)")
	flags.StringVar(&f.credentials, "nats-creds", "", "log in to it with the credentials in `FILE`")
	flags.StringVar(&f.authority, "nats-ca", "", "trust the authority in this PEM `FILE` for its certificates")
	flags.StringVar(&f.certificate, "nats-cert", "", "show it the client certificate in this PEM `FILE`")
	flags.StringVar(&f.key, "nats-key", "", "read that certificate's key from this PEM `FILE`")
	flags.StringVar(&f.rendezvous, "rendezvous", "", "let other hosts reach the run's own NATS server at `HOST:PORT`; either may be left out (default every address, a free port)")
	flags.DurationVar(&f.patience, "join-timeout", 0, fmt.Sprintf("wait this `TIME` for the next host to join (default %s)", launch.DefaultPatience))
}

// reachesHosts reports whether a command has those flags.
func reachesHosts(cmd *cobra.Command) bool { return cmd.Flag("join-timeout") != nil }

func addInterface(flags *pflag.FlagSet, network *string) {
	flags.StringVar(network, "iface", "", "connect the hosts by this `NETWORK`: an interface's name or a subnet, or several with commas between (default the one that reaches NATS)")
}

func (f *busFlags) bus(flags *pflag.FlagSet) (bus launch.Bus, err error) {
	bus.URL, bus.Address = cmp.Or(f.url, os.Getenv(natsVariable)), f.rendezvous
	if _, _, err := launch.ParseAddress(f.rendezvous); err != nil {
		return bus, fmt.Errorf("--rendezvous: %w", err)
	}
	switch {
	case flags.Changed("join-timeout") && f.patience < time.Second:
		return bus, errors.New("--join-timeout must be at least 1s")
	case bus.URL != "" && f.rendezvous != "":
		return bus, errors.New("--rendezvous is for the run's own NATS server, so it cannot go with --nats")
	case bus.URL == "" && f.credentials+f.authority+f.certificate+f.key != "":
		return bus, errors.New("--nats-creds, --nats-ca, --nats-cert and --nats-key need --nats")
	case (f.certificate == "") != (f.key == ""):
		return bus, errors.New("--nats-cert and --nats-key go together")
	}
	read := func(path string) (content []byte) {
		if path != "" && err == nil {
			content, err = os.ReadFile(path)
		}
		return content
	}
	access := &bus.Access
	if access.Credentials, access.Authority, access.Certificate, access.Key = read(f.credentials), read(f.authority), read(f.certificate), read(f.key); err == nil {
		_, err = access.Options()
	}
	return bus, err
}

// routeFlags say on which hosts a command works, and how it reaches them.
type routeFlags struct {
	busFlags
	hostFlags
	// program is set by exec alone.
	program *launch.Program
}

func (f *routeFlags) add(flags *pflag.FlagSet) {
	f.hostFlags.add(flags)
	f.busFlags.add(flags)
}

// complete gives a route what the flags say of any.
func (f *routeFlags) complete(cmd *cobra.Command, route launch.Route) (_ launch.Route, err error) {
	route.Patience, route.Program = cmp.Or(f.patience, route.Patience), f.program
	route.Bus, err = f.bus(cmd.Flags())
	return route, err
}

// withSession calls use with a session on the route that the flags ask for.
func (a *app) withSession(cmd *cobra.Command, flags routeFlags, use func(*launch.Session) error) (err error) {
	if a.taskErr != nil {
		return usage(a.taskErr)
	}
	if a.task != nil {
		return a.asTask(cmd, flags, use)
	}
	route, err := flags.sshRoute(cmd.Flags(), launch.Local())
	if err == nil {
		route, err = flags.complete(cmd, route)
	}
	if err != nil {
		return usage(err)
	}
	session := launch.NewSession(route)
	defer session.Close()
	session.Say = say
	return use(session)
}
