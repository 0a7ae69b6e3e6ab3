package natslink

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/flopdeck/flopdeck/ranks/internal/transport"
)

// meet returns once the server of every rank knows of every rank's subscription, since a message would
// vanish before that. It returns the size of the longest message that all those servers take.
func meet(config transport.Config, conn *nats.Conn, prefix string) (longest int, err error) {
	echo := func(rank int) string { return prefix + ".echo." + strconv.Itoa(rank) }
	if _, err := conn.Subscribe(echo(config.Rank), func(m *nats.Msg) { _ = m.Respond(nil) }); err != nil {
		return 0, err
	}
	if err := conn.Flush(); err != nil {
		return 0, err
	}
	longest = int(conn.MaxPayload())
	all, err := config.Exchange(append(binary.LittleEndian.AppendUint32(nil, uint32(longest)), conn.ConnectedServerId()...))
	if err != nil {
		return 0, err
	}
	// What one server tells another stays in order, so an echo from there proves that it has heard of us.
	asked := map[string]bool{conn.ConnectedServerId(): true}
	for rank, theirs := range all {
		longest = min(longest, int(binary.LittleEndian.Uint32(theirs)))
		if server := string(theirs[4:]); !asked[server] {
			asked[server] = true
			if err := call(conn, echo(rank), echo(rank)+"."+strconv.Itoa(config.Rank)); err != nil {
				return 0, fmt.Errorf("the NATS server of rank %d does not answer this rank's: %w", rank, err)
			}
		}
	}
	if len(asked) > 1 {
		_, err = config.Exchange(nil)
	}
	return longest, err
}

// call is a request whose answer comes among the run's own subjects, which may be all that the user is allowed.
func call(conn *nats.Conn, subject, answer string) error {
	const patience = 30 * time.Second
	answers, err := conn.SubscribeSync(answer)
	if err != nil {
		return err
	}
	for start := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		if err := conn.PublishRequest(subject, answer, nil); err != nil {
			return err
		}
		if _, err := answers.NextMsg(patience); !errors.Is(err, nats.ErrNoResponders) || time.Since(start) > patience {
			return err
		}
	}
}
