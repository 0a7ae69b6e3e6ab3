package comm

import (
	"math"

	inner "github.com/flopdeck/flopdeck/ranks/internal/comm"
)

// These are far from 0, so that a rank that is off by one is caught and not taken for them.
const (
	// Any, as the source or the tag of a receive, matches all.
	Any = math.MinInt32
	// Nobody, as a source or a destination, makes that transfer do nothing. It suits the edges of a grid.
	Nobody = math.MinInt32 + 1
)

// Status describes a message that was received.
type Status struct {
	// Source is the sender's rank, and Tag the tag that it gave.
	Source, Tag int
	// Count is the number of elements.
	Count int
}

// noMessage is the status of a send, and of a receive from Nobody.
var noMessage = Status{Source: Nobody, Tag: Any}

// Send sends data to the rank dest, with a tag from 0 to 2³¹-1. Messages from one rank to another keep their order.
//
// It returns when data may be changed. That may be only once dest has begun to receive, however short the
// message. Two ranks that both send first can therefore deadlock: use [Sendrecv] or [Isend].
func Send[T Element](c *Comm, data []T, dest, tag int) {
	c.call("Send", func() {
		if checkTag(tag); dest != Nobody {
			inner.Send(c.inner, data, c.member("destination", dest), tag)
		}
	})
}

// Recv waits for a message from the rank source with a tag, and puts it at the start of data,
// which must be long enough. Source and tag may be [Any].
func Recv[T Element](c *Comm, data []T, source, tag int) Status {
	status := noMessage
	c.call("Recv", func() {
		if tag := wantedTag(tag); source != Nobody {
			status = Status(inner.Recv(c.inner, data, c.wantedSource(source), tag))
		}
	})
	return status
}

// Sendrecv sends out to dest while it receives in from source, both with one tag, so that the
// ranks of a ring cannot block one another. The buffers must not overlap.
func Sendrecv[T Element](c *Comm, out []T, dest int, in []T, source, tag int) Status {
	status := noMessage
	c.call("Sendrecv", func() {
		switch checkTag(tag); {
		case source == Nobody && dest == Nobody:
		case source == Nobody:
			inner.Send(c.inner, out, c.member("destination", dest), tag)
		case dest == Nobody:
			status = Status(inner.Recv(c.inner, in, c.wantedSource(source), tag))
		default:
			apart(out, in)
			status = Status(inner.Sendrecv(c.inner, out, c.member("destination", dest), in, c.wantedSource(source), tag))
		}
	})
	return status
}

func checkTag(tag int) {
	if tag == Any {
		misuse("a message cannot be sent with the tag Any")
	} else if tag < 0 || tag > math.MaxInt32 {
		misuse("the tag is %d, but must be from 0 to %d", tag, math.MaxInt32)
	}
}

func wantedTag(tag int) int {
	if tag == Any {
		return inner.Any
	}
	checkTag(tag)
	return tag
}

func (c *Comm) wantedSource(source int) int {
	if source == Any {
		return inner.Any
	}
	return c.member("source", source)
}
