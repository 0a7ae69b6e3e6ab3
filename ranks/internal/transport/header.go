package transport

import "encoding/binary"

// Put writes h into the first HeaderSize bytes of b.
func (h Header) Put(b []byte) {
	binary.LittleEndian.PutUint32(b[0:], h.Kind)
	binary.LittleEndian.PutUint32(b[4:], h.Context)
	binary.LittleEndian.PutUint32(b[8:], uint32(h.Tag))
	binary.LittleEndian.PutUint32(b[12:], h.Credit)
}

// ReadHeader is the inverse of [Header.Put].
func ReadHeader(b []byte) Header {
	return Header{
		Kind:    binary.LittleEndian.Uint32(b[0:]),
		Context: binary.LittleEndian.Uint32(b[4:]),
		Tag:     int32(binary.LittleEndian.Uint32(b[8:])),
		Credit:  binary.LittleEndian.Uint32(b[12:]),
	}
}
