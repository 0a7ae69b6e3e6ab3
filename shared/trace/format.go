package trace

import (
	"strconv"
	"time"
)

// Format returns a length of time with three significant digits, such as "12.5 µs".
func Format(d time.Duration) string {
	size, unit, units := float64(d), 0, []string{"ns", "µs", "ms", "s"}
	for ; size >= 999.5 && unit < len(units)-1; unit++ {
		size /= 1000
	}
	if size >= 999.5 {
		return strconv.FormatFloat(size, 'f', 0, 64) + " s"
	}
	return strconv.FormatFloat(size, 'g', 3, 64) + " " + units[unit]
}
