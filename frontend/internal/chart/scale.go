package chart

import (
	"math"
	"strconv"
)

// scale maps values to the length of an axis.
type scale interface {
	// share returns 0 for the axis's start and 1 for its end.
	share(value float64) float64
	ticks() []tick
}

type tick struct {
	value float64
	label string
}

// fit returns a scale that covers the finite values.
func fit(values []float64, unit string, log bool) scale {
	switch {
	case log && unit == byteUnit:
		return roundOctaves(positiveExtent(values))
	case log:
		return roundDecades(positiveExtent(values))
	case unit == byteUnit:
		return roundBytes(extent(values))
	default:
		return roundLinear(extent(values))
	}
}

// linear is a scale with a tick at every multiple of step.
type linear struct{ low, high, step float64 }

// mostSteps keeps the labels apart on a phone.
const mostSteps = 6

// roundLinear returns a scale that covers low to high, and starts and ends on a tick.
func roundLinear(low, high float64) linear {
	if high <= low {
		high = low + 1
	}
	step := roundStep((high - low) / mostSteps)
	return linear{step * math.Floor(low/step+slack), step * math.Ceil(high/step-slack), step}
}

// slots returns a scale with room for one bar at each whole number from 0 to n-1.
func slots(n int) linear {
	return linear{-0.5, float64(max(n, 1)) - 0.5, max(1, roundStep(float64(max(n, 1))/mostSteps))}
}

// slack absorbs the rounding of a value that lies on a tick.
const slack = 1e-9

// roundStep returns the least of 1, 2 or 5 times a power of ten that reaches least.
func roundStep(least float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(least)))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= least*(1-slack) {
			return factor * power
		}
	}
	return 10 * power
}

func (s linear) share(value float64) float64 { return (value - s.low) / (s.high - s.low) }

func (s linear) ticks() (ticks []tick) {
	decimals := max(0, -int(math.Floor(math.Log10(s.step)+slack)))
	for i := int(math.Ceil(s.low/s.step - slack)); i <= int(math.Floor(s.high/s.step+slack)); i++ {
		value := float64(i) * s.step
		label := strconv.FormatFloat(value, 'f', decimals, 64)
		if value == 0 || decimals > 5 || s.step >= 1e6 {
			label = strconv.FormatFloat(value, 'g', 6, 64)
		}
		ticks = append(ticks, tick{value, label})
	}
	return ticks
}

// extent returns the range of the finite values, widened to include zero.
func extent(values []float64) (low, high float64) {
	for _, v := range values {
		if finite(v) {
			low, high = min(low, v), max(high, v)
		}
	}
	return low, high
}

// No measurement lies outside these sizes, and between them the arithmetic of scales cannot overflow.
const tiny, huge = 1e-100, 1e100

// finite reports whether v can be plotted.
func finite(v float64) bool { return v == 0 || math.Abs(v) > tiny && math.Abs(v) < huge }
