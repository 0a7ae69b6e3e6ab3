package trace

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"time"
	"unicode/utf8"
)

// MostBytes bounds the binary form.
const MostBytes = 128 << 20

// Decode reads what [Trace.Encode] wrote. In the trace that it returns, every name and rank exists, every
// list is in order, and no rank's event lies after its end.
func Decode(encoded []byte) (*Trace, error) {
	rest, known := bytes.CutPrefix(encoded, []byte(magic))
	if !known {
		return nil, errors.New("not a trace that this version of flopdeck can read")
	}
	if len(encoded) > MostBytes {
		return nil, fmt.Errorf("the trace has more than %d MiB", MostBytes>>20)
	}
	r := &reader{bytes: rest, room: MostEvents}
	t := &Trace{Names: r.readNames()}
	t.Ranks = make([]Rank, r.length(mostRanks, 8))
	r.names, r.ranks = uint64(len(t.Names)), uint64(len(t.Ranks))
	for i := range t.Ranks {
		t.Ranks[i] = r.rank()
	}
	r.end = t.Duration()
	t.Messages = r.messages()
	if r.err == nil && r.at < len(r.bytes) {
		r.fail("bytes follow its end")
	}
	if r.err != nil {
		return nil, r.err
	}
	return t, nil
}

// reader keeps its first error, and reads zeros from then on.
type reader struct {
	bytes        []byte
	at           int
	err          error
	names, ranks uint64
	room         uint64 // events
	end          time.Duration
}

func (r *reader) fail(problem string) {
	if r.err == nil {
		r.err = fmt.Errorf("the trace is damaged at byte %d: %s", len(magic)+r.at, problem)
	}
	r.at = len(r.bytes)
}

// below reads a number that must be less than limit.
func (r *reader) below(limit uint64) uint64 {
	n, size := binary.Uvarint(r.bytes[r.at:])
	switch {
	case size <= 0:
		r.fail("it breaks off")
	case n >= limit:
		r.fail("a number is out of range")
	default:
		r.at += size
		return n
	}
	return 0
}

// length reads that of a list whose entries take at least so many bytes, so that a short input cannot ask for much memory.
func (r *reader) length(most uint64, entryBytes int) int {
	n := int(r.below(most + 1))
	if n > (len(r.bytes)-r.at)/entryBytes {
		r.fail("it breaks off")
		return 0
	}
	return n
}

func (r *reader) events(entryBytes int) int {
	n := r.length(r.room, entryBytes)
	r.room -= uint64(n)
	return n
}

func (r *reader) after(last time.Duration) time.Duration {
	return last + time.Duration(r.below(uint64(r.end-last)+1))
}

func (r *reader) name() Name { return Name(r.below(r.names)) }

func (r *reader) readNames() []string {
	names := make([]string, r.length(MostNames, 1))
	for i := range names {
		size := r.length(LongestName, 1)
		names[i] = string(r.bytes[r.at:][:size])
		if r.at += size; !utf8.ValidString(names[i]) {
			r.fail("a name is not UTF-8")
		}
	}
	if len(names) == 0 || names[0] != "" {
		r.fail("its first name is not empty")
	}
	return names
}

func (r *reader) span(last *time.Duration) (s Span) {
	s.Begin = r.after(*last)
	s.End, s.Name = r.after(s.Begin), r.name()
	*last = s.End
	return s
}

func list[T any](n int) []T {
	if n == 0 {
		return nil
	}
	return make([]T, n)
}

func (r *reader) spans() []Span {
	spans, last := list[Span](r.events(3)), time.Duration(0)
	for i := range spans {
		spans[i] = r.span(&last)
	}
	return spans
}

func (r *reader) rank() Rank {
	r.end = time.Duration(r.below(uint64(latestTime) + 1))
	rank := Rank{End: r.end, Dropped: int(r.below(1 << 48)), Full: r.after(0), Uncertainty: time.Duration(r.below(uint64(latestTime)))}
	rank.Sections, rank.Phases = r.spans(), r.spans()
	rank.Calls = list[Call](r.events(7))
	var last time.Duration
	for i := range rank.Calls {
		rank.Calls[i] = Call{
			Span: r.span(&last), Bytes: int64(r.below(math.MaxInt64)), Peer: int32(r.below(r.ranks+1)) + NoPeer,
			Algorithm: r.name(), Open: r.below(2) == openFlag,
		}
	}
	rank.Marks, last = list[Mark](r.events(3)), 0
	for i := range rank.Marks {
		last = r.after(last)
		rank.Marks[i] = Mark{At: last, Name: r.name(), Values: r.values()}
	}
	return rank
}

func (r *reader) values() []int {
	values := list[int](r.length(MostValues, 1))
	for i := range values {
		value, size := binary.Varint(r.bytes[r.at:])
		if size <= 0 {
			r.fail("it breaks off")
			break
		}
		values[i] = int(value)
		r.at += size
	}
	return values
}

func (r *reader) messages() []Message {
	messages, last := list[Message](r.events(7)), time.Duration(0)
	for i := range messages {
		last = r.after(last)
		m := Message{
			Sent: last, Received: r.after(last), Bytes: int64(r.below(math.MaxInt64)),
			From: int32(r.below(r.ranks)), To: int32(r.below(r.ranks)), Tag: int32(r.below(math.MaxInt32 + 1)),
		}
		flags := r.below(4)
		m.Collective, m.Unreceived = flags&collectiveFlag != 0, flags&unreceivedFlag != 0
		messages[i] = m
	}
	return messages
}
