package tracer

import (
	"cmp"
	"slices"
	"time"

	"github.com/flopdeck/flopdeck/shared/trace"
)

// end is a rank's end of a message.
type end struct {
	local, at time.Duration
	channel   channel
	// operand is the bytes of a send, or the posting of a receive.
	operand int64
	peer    int32
	// receive is the place of a send's receive among the peer's ends.
	receive int32
}

// The places that are none.
const (
	unmatched = -1
	isReceive = -2
)

func (p *part) findEnds(size int) {
	p.each(func(r *record) {
		h := r.head()
		if k := h.kind(); (k == sendKind || k == receiveKind) && h.peer() >= 0 && h.peer() < size {
			e := end{local: r.at(), at: p.clock.apply(r.at()), channel: channel(r[2]), operand: r[3], peer: int32(h.peer()), receive: unmatched}
			if k == receiveKind {
				e.receive = isReceive
			}
			p.ends = append(p.ends, e)
		}
	})
}

// match pairs the nth send on a channel with the nth receive that was posted for it.
func match(parts []*part) {
	type route struct {
		from, to int32
		channel  channel
	}
	waiting := map[route][]int32{}
	for rank, p := range parts {
		for i := 0; p != nil && i < len(p.ends); i++ {
			if e := &p.ends[i]; e.receive == isReceive {
				r := route{e.peer, int32(rank), e.channel}
				waiting[r] = append(waiting[r], int32(i))
			}
		}
	}
	for r, receives := range waiting {
		ends := parts[r.to].ends
		slices.SortFunc(receives, func(a, b int32) int { return cmp.Compare(ends[a].operand, ends[b].operand) })
	}
	for rank, p := range parts {
		for i := 0; p != nil && i < len(p.ends); i++ {
			e := &p.ends[i]
			r := route{int32(rank), e.peer, e.channel}
			if e.receive == unmatched && len(waiting[r]) > 0 {
				e.receive, waiting[r] = waiting[r][0], waiting[r][1:]
			}
		}
	}
}

// keepCausal mends what the error of the clocks has left: a receive that comes before its send is moved
// up to it, and so is whatever followed that receive too soon.
func keepCausal(parts []*part) {
	var sends []*end
	for _, p := range parts {
		for i := 0; p != nil && i < len(p.ends); i++ {
			for sends = append(sends, &p.ends[i]); len(sends) > 0; {
				send := sends[len(sends)-1]
				if sends = sends[:len(sends)-1]; send.receive < 0 {
					continue
				}
				for later := parts[send.peer].ends[send.receive:]; len(later) > 0 && later[0].at < send.at; later = later[1:] {
					later[0].at, sends = send.at, append(sends, &later[0])
				}
			}
		}
	}
}

func (p *part) largestShift() (shift time.Duration) {
	for i := range p.ends {
		shift = max(shift, p.ends[i].at-p.clock.apply(p.ends[i].local))
	}
	return shift
}

// times returns the function that takes the rank's times to those of the trace. It is quick for times that mostly rise.
func (p *part) times() func(time.Duration) time.Duration {
	passed := 0
	return func(local time.Duration) time.Duration {
		for passed > 0 && p.ends[passed-1].local > local {
			passed--
		}
		for passed < len(p.ends) && p.ends[passed].local <= local {
			passed++
		}
		if passed == 0 {
			return p.clock.apply(local)
		}
		return max(p.clock.apply(local), p.ends[passed-1].at)
	}
}

func messages(parts []*part) (all []trace.Message) {
	for rank, p := range parts {
		for i := 0; p != nil && i < len(p.ends); i++ {
			e := &p.ends[i]
			if e.receive == isReceive {
				continue
			}
			m := trace.Message{
				Sent: e.at, Received: e.at, Bytes: e.operand, From: int32(rank), To: e.peer, Tag: e.channel.tag(),
				Collective: e.channel.collective(), Unreceived: e.receive == unmatched,
			}
			if !m.Unreceived {
				m.Received = parts[e.peer].ends[e.receive].at
			}
			all = append(all, m)
		}
	}
	slices.SortFunc(all, func(a, b trace.Message) int {
		return cmp.Or(cmp.Compare(a.Sent, b.Sent), cmp.Compare(a.Received, b.Received))
	})
	return all
}
