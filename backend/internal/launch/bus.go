package launch

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/flopdeck/flopdeck/backend/internal/machine"
	"github.com/flopdeck/flopdeck/ranks"
)

// ParseAddress splits a [Bus.Address], such as head, head:4333 or :4333. The port is 0 if it is left out.
func ParseAddress(address string) (name string, port int, err error) {
	name, digits, err := net.SplitHostPort(address)
	if err != nil {
		if name, digits, err = net.SplitHostPort(address + ":0"); err != nil {
			return "", 0, fmt.Errorf("%q is not a host and a port, such as head:4333 or [fd00::1]:4333", address)
		}
	}
	number, err := strconv.ParseUint(digits, 10, 16)
	if err != nil {
		return "", 0, fmt.Errorf("the port of %q must be a number up to 65535", address)
	}
	return name, int(number), nil
}

// startBus starts a NATS server for one run, which admits only those who know the secret.
// It listens on the loopback interface alone, unless other hosts are to reach it.
func startBus(secret ranks.Secret, address string, remote bool) (*server.Server, Invitation, error) {
	name, port, err := ParseAddress(address)
	if err != nil {
		return nil, Invitation{}, err
	}
	listen := "127.0.0.1"
	if remote {
		listen = "0.0.0.0"
	}
	// The server would only log that its port is taken.
	trial, err := net.Listen("tcp", net.JoinHostPort(listen, strconv.Itoa(port)))
	if err != nil {
		return nil, Invitation{}, fmt.Errorf("the embedded NATS server cannot start: %w", err)
	}
	_ = trial.Close()
	user, password := secret.Credentials()
	own := &server.SubjectPermission{Allow: []string{secret.Subjects()}}
	bus, err := server.NewServer(&server.Options{
		Host: listen, Port: cmp.Or(port, server.RANDOM_PORT), NoSigs: true, NoLog: true, NoSystemAccount: true,
		Users: []*server.User{{Username: user, Password: password, Permissions: &server.Permissions{Publish: own, Subscribe: own}}},
		// Ranks that outnumber the cores can be slow to answer, which is no reason to drop them.
		AuthTimeout: 120, WriteDeadline: 2 * time.Minute,
	})
	if err != nil {
		return nil, Invitation{}, err
	}
	if bus.Start(); !bus.ReadyForConnections(time.Minute) {
		bus.Shutdown()
		return nil, Invitation{}, errors.New("the embedded NATS server did not start")
	}
	url := func(host string) string {
		return "nats://" + net.JoinHostPort(host, strconv.Itoa(bus.Addr().(*net.TCPAddr).Port))
	}
	invitation := Invitation{Secret: secret, Loopback: url("127.0.0.1"), Near: machine.Identify().Host}
	switch {
	case name != "":
		invitation.URLs = []string{url(name)}
	case remote:
		for _, i := range machine.Interfaces() {
			invitation.URLs = append(invitation.URLs, url(netip.MustParsePrefix(i.Address).Addr().String()))
		}
	}
	return bus, invitation, nil
}
