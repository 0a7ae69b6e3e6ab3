package shared

import (
	"fmt"
	"math"
	"strconv"
)

// Round returns x with four significant digits, keeping every digit before the point.
func Round(x float64) string {
	size := math.Abs(x)
	switch {
	case x == 0 || math.IsNaN(x) || size < 1e-4 || size >= 1e12:
		return strconv.FormatFloat(x, 'g', 4, 64)
	default: // the factor counts a digit that rounding will add
		return strconv.FormatFloat(x, 'f', max(0, 3-int(math.Floor(math.Log10(size*1.00005)))), 64)
	}
}

// Bytes returns n in the largest binary unit that it fills, such as "1.5 GiB".
func Bytes(n int) string {
	size, unit := float64(n), 0
	units := []string{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"}
	for ; size >= 1023.95; unit++ {
		size /= 1024
	}
	return strconv.FormatFloat(math.Round(10*size)/10, 'f', -1, 64) + " " + units[unit]
}

// Duration returns a number of seconds as people say it, such as "3 min 20 s".
func Duration(seconds float64) string {
	s := int(math.Round(seconds))
	switch {
	case s < 1:
		return "under 1 s"
	case s < 60:
		return fmt.Sprintf("%d s", s)
	case s < 3600:
		return fmt.Sprintf("%d min %d s", s/60, s%60)
	default:
		return fmt.Sprintf("%d h %d min", s/3600, s/60%60)
	}
}

// Count returns n with a noun that takes a plain s, such as "2 ranks".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Score returns a figure as a headline shows it. A figure that failed its check has no number.
func (f Figure) Score() (number, unit string) {
	x := f.Value.Float()
	switch {
	case f.Verdict == Failed:
		return "failed", ""
	case !f.Value.IsNumber():
		return f.Value.String(), ""
	case f.Unit == "TFlop/s" && x < 1:
		return Round(1000 * x), "GFlop/s"
	default:
		return Round(x), f.Unit
	}
}

// Percent is 0 for a part of nothing.
func Percent(part, whole float64) float64 {
	if whole <= 0 {
		return 0
	}
	return 100 * part / whole
}
