package room

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
)

// Vector is base64 in JSON, which takes half the room of decimal numbers and can hold a NaN.
type Vector []float64

// MarshalText implements [encoding.TextMarshaler].
func (v Vector) MarshalText() ([]byte, error) {
	raw, err := binary.Append(nil, binary.LittleEndian, []float64(v))
	return base64.StdEncoding.AppendEncode(nil, raw), err
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (v *Vector) UnmarshalText(text []byte) error {
	raw, err := base64.StdEncoding.AppendDecode(nil, text)
	if err != nil || len(raw)%8 != 0 {
		return errors.New("a vector must be 64-bit numbers in base64")
	}
	*v = make(Vector, len(raw)/8)
	_, err = binary.Decode(raw, binary.LittleEndian, []float64(*v))
	return err
}
