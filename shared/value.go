package shared

import (
	"bytes"
	"encoding/json"
	"math"
	"strconv"
)

type valueKind uint8

const (
	absent valueKind = iota
	whole
	fractional
	text
)

// Value is a whole number, a real number or text. The zero Value is absent.
//
// In JSON an absent value is null, a real always has a point or an exponent,
// and the reals that JSON lacks are the strings "NaN", "+Inf" and "-Inf".
type Value struct {
	kind   valueKind
	number float64
	text   string
}

// Int returns a whole number, which is exact up to 2^53.
func Int(n int) Value { return Value{kind: whole, number: float64(n)} }

// Real returns a real number.
func Real(x float64) Value { return Value{kind: fractional, number: x} }

// Text returns a value that is not a number.
func Text(s string) Value { return Value{kind: text, text: s} }

// IsZero reports whether v is absent.
func (v Value) IsZero() bool { return v.kind == absent }

// IsNumber reports whether v is a whole or a real number.
func (v Value) IsNumber() bool { return v.kind == whole || v.kind == fractional }

// Float returns the number in v, or NaN if it holds none.
func (v Value) Float() float64 {
	if !v.IsNumber() {
		return math.NaN()
	}
	return v.number
}

// Int returns the number in v without its fraction, or 0 if it holds none.
func (v Value) Int() int { return int(v.number) }

// String returns v in full, and "" if it is absent.
func (v Value) String() string { return v.Digits(-1) }

// Digits is like String, but rounds a real to n significant digits as C's %g does.
func (v Value) Digits(n int) string {
	switch v.kind {
	case whole:
		return strconv.FormatFloat(v.number, 'f', 0, 64)
	case fractional:
		return strconv.FormatFloat(v.number, 'g', n, 64)
	default:
		return v.text
	}
}

// MarshalJSON implements [json.Marshaler].
func (v Value) MarshalJSON() ([]byte, error) {
	if v.kind == absent {
		return []byte("null"), nil
	}
	if v.kind == text || math.IsNaN(v.number) || math.IsInf(v.number, 0) {
		return json.Marshal(v.String())
	}
	number := []byte(v.String())
	if v.kind == fractional && !bytes.ContainsAny(number, ".e") {
		number = append(number, ".0"...)
	}
	return number, nil
}

// UnmarshalJSON implements [json.Unmarshaler].
func (v *Value) UnmarshalJSON(data []byte) (err error) {
	switch string(data) {
	case "null":
		*v = Value{}
		return nil
	case `"NaN"`, `"+Inf"`, `"-Inf"`:
		*v = Value{kind: fractional}
		v.number, err = strconv.ParseFloat(string(data[1:len(data)-1]), 64)
		return err
	}
	if bytes.HasPrefix(data, []byte(`"`)) {
		*v = Value{kind: text}
		return json.Unmarshal(data, &v.text)
	}
	*v = Value{kind: whole}
	if bytes.ContainsAny(data, ".eE") {
		v.kind = fractional
	}
	v.number, err = strconv.ParseFloat(string(data), 64)
	return err
}
