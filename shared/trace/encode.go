package trace

import (
	"encoding/binary"
	"time"
)

// magic opens the binary form, and ends in its version.
const magic = "flopdeck trace 1\n"

// The flags of a call and of a message.
const (
	openFlag       = 1
	collectiveFlag = 1
	unreceivedFlag = 2
)

// Encode returns the binary form: unsigned varints in the order of the fields, each list after its length.
// A time is the difference from the one before it, so the form cannot hold a list that is out of order.
func (t *Trace) Encode() []byte {
	w := writer{append(make([]byte, 0, 1024+10*t.Events()), magic...)}
	w.put(int64(len(t.Names)))
	for _, name := range t.Names {
		w.put(int64(len(name)))
		w.bytes = append(w.bytes, name...)
	}
	w.put(int64(len(t.Ranks)))
	for i := range t.Ranks {
		w.rank(&t.Ranks[i])
	}
	w.put(int64(len(t.Messages)))
	var last time.Duration
	for _, m := range t.Messages {
		w.put(int64(m.Sent-last), int64(m.Received-m.Sent), m.Bytes, int64(m.From), int64(m.To), int64(m.Tag),
			flag(m.Collective, collectiveFlag)|flag(m.Unreceived, unreceivedFlag))
		last = m.Sent
	}
	return w.bytes
}

type writer struct{ bytes []byte }

func (w *writer) put(numbers ...int64) {
	for _, n := range numbers {
		w.bytes = binary.AppendUvarint(w.bytes, uint64(n))
	}
}

func flag(set bool, bit int64) int64 {
	if set {
		return bit
	}
	return 0
}

func (w *writer) span(s Span, last *time.Duration) {
	w.put(int64(s.Begin-*last), int64(s.End-s.Begin), int64(s.Name))
	*last = s.End
}

func (w *writer) spans(spans []Span) {
	w.put(int64(len(spans)))
	var last time.Duration
	for _, s := range spans {
		w.span(s, &last)
	}
}

func (w *writer) rank(r *Rank) {
	w.put(int64(r.End), int64(r.Dropped), int64(r.Full), int64(r.Uncertainty))
	w.spans(r.Sections)
	w.spans(r.Phases)
	w.put(int64(len(r.Calls)))
	var last time.Duration
	for _, c := range r.Calls {
		w.span(c.Span, &last)
		w.put(c.Bytes, int64(c.Peer)-NoPeer, int64(c.Algorithm), flag(c.Open, openFlag))
	}
	w.put(int64(len(r.Marks)))
	last = 0
	for _, m := range r.Marks {
		w.put(int64(m.At-last), int64(m.Name), int64(len(m.Values)))
		for _, value := range m.Values {
			w.bytes = binary.AppendVarint(w.bytes, int64(value))
		}
		last = m.At
	}
}
