package imb

import "encoding/binary"

// scramble spreads a position over all bits, so that data in the wrong place shows.
func scramble(position int) uint64 {
	x := uint64(position+1) * 0x9e3779b97f4a7c15
	return x ^ x>>32
}

// word returns eight bytes of what a rank sends. None is zero, as those of a cleared buffer are,
// and even one alone tells 128 ranks apart.
func word(rank, index int) uint64 {
	return (scramble(index) ^ uint64(rank)*0x0202020202020202) | 0x0101010101010101
}

func byteAt(rank, offset int) byte { return byte(word(rank, offset/8) >> (offset % 8 * 8)) }

// fill writes the send buffer of a rank.
func fill(b []byte, rank int) {
	at := 0
	for ; at+8 <= len(b); at += 8 {
		binary.LittleEndian.PutUint64(b[at:], word(rank, at/8))
	}
	for ; at < len(b); at++ {
		b[at] = byteAt(rank, at)
	}
}

// isCopy reports whether b is the part of a rank's send buffer that starts at an offset.
func isCopy(b []byte, rank, offset int) bool {
	for len(b) > 0 {
		n, equal := 8, false
		if offset%8 == 0 && len(b) >= 8 {
			equal = binary.LittleEndian.Uint64(b) == word(rank, offset/8)
		} else {
			n, equal = 1, b[0] == byteAt(rank, offset)
		}
		if !equal {
			return false
		}
		b, offset = b[n:], offset+n
	}
	return true
}
