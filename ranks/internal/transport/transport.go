// Package transport defines the data plane: ordered, reliable frames between pairs of ranks.
// Matching, flow control and collectives are written once, above it.
//
// A transport belongs to one goroutine, which makes all progress by calling it.
package transport

// Header leads every frame. Only the layer above knows what it means.
type Header struct {
	Kind    uint32
	Context uint32
	Tag     int32
	Credit  uint32
}

// HeaderSize is the size of a Header on the wire.
const HeaderSize = 16

// Transport connects one rank to the others.
type Transport interface {
	// Open returns the link to a peer, and makes it if need be. It does not wait for the peer to poll.
	Open(peer int) (Link, error)
	// Poll hands the frames that have arrived to the sink, and reports whether there were any.
	// It never blocks. The sink may call Open and Send.
	Poll(Sink) (bool, error)
	// Wait blocks until a frame may have arrived, or a link that refused a frame may have room.
	Wait() error
	Traits() Traits
	Close() error
}

// NearPoller is a transport whose links within the host are far cheaper to poll than the others.
type NearPoller interface {
	// PollNear is Poll for those links alone.
	PollNear(Sink) (bool, error)
}

// Link sends frames to one peer.
type Link interface {
	// Send reports whether the frame has left, so that its payload may be reused. It never blocks.
	// After false, the link's next call must offer the same frame again.
	Send(h Header, payload []byte) (bool, error)
}

// DirectLink is a link whose peer's memory may be within reach.
type DirectLink interface {
	// Read fills dst from an address in the peer's memory. It reports false if the system forbids that.
	Read(dst []byte, address uintptr) bool
}

// Sink takes the frames that arrive.
type Sink interface {
	// Destination returns the buffer in which a payload of that length belongs, or nil if there is
	// none. A transport may ask, and save a copy by delivering the payload there.
	Destination(peer int, h Header, length int) []byte
	// Deliver takes a frame. The payload is valid only during the call.
	Deliver(peer int, h Header, payload []byte)
}

// Traits tell the layer above how to use a transport well.
type Traits struct {
	Name string
	// Note says how long messages travel, where the transport has a choice.
	Note string
	// MaxPayload is the most bytes that one frame carries.
	MaxPayload int
	// EagerLimit is the longest message that is worth sending before its receive is posted.
	EagerLimit int
	// Polled is true if polling alone makes progress. Otherwise spinning only holds up the work.
	Polled bool
	// Hosts is that of the [Config].
	Hosts []int
	// Remote describes the links to other hosts, if their limits are not those above.
	Remote *Traits
}

// Config is what a transport needs to find its peers.
type Config struct {
	Rank, Size int
	// Hosts numbers the host of each rank, from 0 in the order of their first ranks. Nil means one host.
	Hosts []int
	// Address is the IP address at which other hosts reach this one. If it is empty, none do.
	Address string
	// Secret is known to the ranks of one run and to nobody else.
	Secret []byte
	// Exchange gives every rank's value to every rank, through the control plane.
	Exchange func(mine []byte) ([][]byte, error)
}

// Near reports whether a peer is on the same host.
func (c Config) Near(peer int) bool { return c.Hosts == nil || c.Hosts[peer] == c.Hosts[c.Rank] }
