package imb

import "github.com/flopdeck/flopdeck/ranks/internal/comm"

// The tags. Leftward has its own because, in a ring of two, both neighbours are one rank.
const (
	dataTag = iota
	leftwardTag
	ackTag
)

// These say whether a receive names its source.
const named, unnamed = true, false

func (t *trial) left() int  { return (t.rank + t.size - 1) % t.size }
func (t *trial) right() int { return (t.rank + 1) % t.size }

// partner returns the rank at the same place in the other half.
func (t *trial) partner() int {
	if t.isLower() {
		return t.rank + t.size/2
	}
	return t.rank - t.size/2
}

func (t *trial) isLower() bool { return t.rank < t.size/2 }

func (t *trial) source(isNamed bool) int {
	if isNamed {
		return t.partner()
	}
	return comm.Any
}

func pingPong(isNamed bool) func(*trial, int) {
	return func(t *trial, i int) {
		if t.isLower() {
			comm.Send(t.group, t.out.at(i), t.partner(), dataTag)
			comm.Recv(t.group, t.in.at(i), t.source(isNamed), dataTag)
		} else {
			comm.Recv(t.group, t.in.at(i), t.source(isNamed), dataTag)
			comm.Send(t.group, t.out.at(i), t.partner(), dataTag)
		}
	}
}

func pingPing(isNamed bool) func(*trial, int) {
	return func(t *trial, i int) {
		t.requests[0] = comm.Isend(t.group, t.out.at(i), t.partner(), dataTag)
		comm.Recv(t.group, t.in.at(i), t.source(isNamed), dataTag)
		t.requests[0].Wait()
	}
}

func sendrecv(t *trial, i int) {
	comm.Sendrecv(t.group, t.out.at(i), t.right(), t.in.at(i), t.left(), dataTag)
}

func exchange(t *trial, i int) {
	out, in, left, right := t.out.at(i), t.in.at(i), t.left(), t.right()
	t.requests[0] = comm.Isend(t.group, out[:t.bytes], right, dataTag)
	t.requests[1] = comm.Isend(t.group, out[t.bytes:], left, leftwardTag)
	comm.Recv(t.group, in, left, dataTag)
	if t.checking { // the second message overwrites the first
		fromLeft(t, i)
		clear(in)
	}
	comm.Recv(t.group, in, right, leftwardTag)
	t.group.Waitall(t.requests[:2])
}

func uniband(t *trial, i int) {
	requests := t.requests[:t.window]
	if t.isLower() {
		t.postSends(requests, i)
	} else {
		t.postReceives(requests, i)
	}
	t.finishWindow(requests)
}

func biband(t *trial, i int) {
	t.postReceives(t.requests[:t.window], i)
	t.postSends(t.requests[t.window:], i)
	t.finishWindow(t.requests)
}

func (t *trial) postSends(requests []comm.Request, i int) {
	for j := range requests {
		requests[j] = comm.Isend(t.group, t.out.at(i*t.window+j), t.partner(), dataTag)
	}
}

func (t *trial) postReceives(requests []comm.Request, i int) {
	for j := range requests {
		requests[j] = comm.Irecv(t.group, t.in.at(i*t.window+j), t.partner(), dataTag)
	}
}

func (t *trial) finishWindow(requests []comm.Request) {
	t.group.Waitall(requests)
	if t.isLower() {
		comm.Recv(t.group, t.ack[:], t.partner(), ackTag)
	} else {
		comm.Send(t.group, t.ack[:], t.partner(), ackTag)
	}
}

func fromPartner(t *trial, i int) { t.expect(t.in.at(i), t.partner(), 0) }
func fromLeft(t *trial, i int)    { t.expect(t.in.at(i), t.left(), 0) }
func fromRight(t *trial, i int)   { t.expect(t.in.at(i), t.right(), 1) }

// window verifies every slot that a window wrote. Of messages that share a slot, the last is seen.
func window(t *trial, i int) {
	for j := range min(t.window, t.in.count) {
		fromPartner(t, i*t.window+j)
		clear(t.in.at(i*t.window + j))
	}
}

func upperWindow(t *trial, i int) {
	if !t.isLower() {
		window(t, i)
	}
}
