package commtest

import (
	"errors"
	"sync"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
)

// bus is a NATS server, which starts when a transport first asks for it.
type bus struct {
	starting sync.Once
	server   *server.Server
	err      error
}

func (b *bus) connect() (*nats.Conn, string, error) {
	if b.starting.Do(b.start); b.err != nil {
		return nil, "", b.err
	}
	conn, err := nats.Connect(b.server.ClientURL(), nats.NoReconnect(), nats.Timeout(time.Minute))
	return conn, "data", err
}

func (b *bus) start() {
	if b.server, b.err = server.NewServer(&server.Options{Host: "127.0.0.1", Port: server.RANDOM_PORT, NoSigs: true, NoLog: true}); b.err != nil {
		return
	}
	if b.server.Start(); !b.server.ReadyForConnections(time.Minute) {
		b.err = errors.New("NATS did not start")
	}
}

func (b *bus) stop() {
	if b.server != nil {
		b.server.Shutdown()
		b.server.WaitForShutdown()
	}
}
