package chart

import (
	"math"
	"strconv"
)

// byteUnit is the unit of a column whose axis has ticks such as "4 KiB".
const byteUnit = "B"

// mostByteSteps is below [mostSteps] because these labels are longer.
const mostByteSteps = 5

// octaves is a logarithmic scale of bytes, with its ticks at powers of two.
type octaves struct{ logarithmic }

func roundOctaves(low, high float64) octaves {
	low = math.Exp2(math.Floor(math.Log2(low)))
	return octaves{logarithmic{low, max(2*low, math.Exp2(math.Ceil(math.Log2(high))))}}
}

func (s octaves) ticks() (ticks []tick) {
	first, last := math.Ilogb(s.low), math.Ilogb(s.high)
	step := (last - first + mostByteSteps - 1) / mostByteSteps
	if step > 3 {
		step = (step + 4) / 5 * 5 // these meet KiB, MiB and GiB
	}
	for power := first; power <= last; power++ {
		if value := math.Ldexp(1, power); power%step == 0 {
			ticks = append(ticks, tick{value, byteLabel(value)})
		}
	}
	return ticks
}

// byteSteps is a linear scale of bytes, whose step is a power of two.
type byteSteps struct{ linear }

func roundBytes(low, high float64) byteSteps {
	step := math.Exp2(math.Ceil(math.Log2(max(1, (high-low)/mostByteSteps))))
	return byteSteps{linear{step * math.Floor(low/step), step * max(1, math.Ceil(high/step)), step}}
}

func (s byteSteps) ticks() []tick {
	ticks := s.linear.ticks()
	for i, t := range ticks {
		if t.value != 0 {
			ticks[i].label = byteLabel(t.value)
		}
	}
	return ticks
}

// byteLabel keeps the quarters that shared.Bytes would round.
func byteLabel(size float64) string {
	units := []string{"B", "KiB", "MiB", "GiB", "TiB", "PiB"}
	for ; size >= 1024 && len(units) > 1; units = units[1:] {
		size /= 1024
	}
	return strconv.FormatFloat(size, 'g', 4, 64) + " " + units[0]
}
