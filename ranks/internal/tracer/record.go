package tracer

import (
	"encoding/binary"
	"time"

	"github.com/flopdeck/flopdeck/shared/trace"
)

const recordWords = 4

// record is a time, a head and two operands, whose meaning the head's kind gives.
type record [recordWords]int64

type kind uint8

const (
	callKind    kind = iota // its end; its beginning, bytes
	sendKind                // channel, bytes
	receiveKind             // channel, the number of its posting
	sectionKind
	phaseKind
	markKind   // the first two values
	valuesKind // two more
	kinds
)

// head packs a kind, a name, a peer and a detail: a call's algorithm, or the number of a mark's values.
type head int64

func newHead(k kind, name trace.Name, peer int, detail uint16) head {
	return head(k) | head(name)<<8 | head(peer+1)<<24 | head(detail)<<44
}

func (h head) kind() kind       { return kind(h) }
func (h head) name() trace.Name { return trace.Name(h >> 8) }
func (h head) peer() int        { return int(h>>24&(1<<20-1)) - 1 }
func (h head) detail() uint16   { return uint16(h >> 44) }

func (r *record) at() time.Duration { return time.Duration(r[0]) }
func (r *record) head() head        { return head(r[1]) }

// channel is a context and a tag. Between two ranks, the messages of one keep their order.
type channel int64

func newChannel(context uint32, tag int) channel { return channel(context)<<32 | channel(uint32(tag)) }

func (c channel) tag() int32 { return int32(c) }

// collective relies on each communicator having an even context for messages, and the next for collectives.
func (c channel) collective() bool { return c>>32&1 != 0 }

// pack shrinks records to about a third, as the differences from the last of the same kind.
func pack(words []int64) (packed []byte) {
	var latest [kinds]record
	for ; len(words) > 0; words = words[recordWords:] {
		r := record(words)
		k := r.head().kind()
		packed = append(packed, byte(k))
		for i, word := range r {
			packed = binary.AppendVarint(packed, word-latest[k][i])
		}
		latest[k] = r
	}
	return packed
}

// unpack yields the records, up to any damage.
func unpack(packed []byte, yield func(*record)) {
	var latest [kinds]record
	for len(packed) > 0 && kind(packed[0]) < kinds {
		r := &latest[packed[0]]
		packed = packed[1:]
		for i := range r {
			difference, size := binary.Varint(packed)
			if size <= 0 {
				return
			}
			r[i], packed = r[i]+difference, packed[size:]
		}
		yield(r)
	}
}
