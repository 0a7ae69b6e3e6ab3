package chart

import (
	"math"
	"strconv"
)

// logarithmic is the range of a scale on which equal ratios are equally long.
type logarithmic struct{ low, high float64 }

func (s logarithmic) share(value float64) float64 {
	return math.Log(value/s.low) / math.Log(s.high/s.low)
}

// decades has its ticks at powers of ten, and at 2 and 5 times them if there is room.
type decades struct{ logarithmic }

// roundDecades returns a scale that starts and ends on 1, 2 or 5 times a power of ten.
func roundDecades(low, high float64) decades {
	low = 1 / roundStep(1/low) // the reciprocals of such numbers are such numbers
	return decades{logarithmic{low, roundStep(max(high, 2*low))}}
}

func (s decades) ticks() (ticks []tick) {
	span := math.Log10(s.high / s.low)
	step, factors := max(1, int(math.Ceil(span/mostSteps))), []float64{1}
	if span <= 2+slack {
		factors = []float64{1, 2, 5}
	}
	for power := int(math.Floor(math.Log10(s.low))); power <= int(math.Ceil(math.Log10(s.high))); power++ {
		for _, factor := range factors {
			value := factor * math.Pow10(power)
			if share := s.share(value); power%step == 0 && share > -slack && share < 1+slack {
				ticks = append(ticks, tick{value, strconv.FormatFloat(value, 'g', 6, 64)})
			}
		}
	}
	return ticks
}

// positiveExtent returns the range of the values that a log axis can show.
func positiveExtent(values []float64) (low, high float64) {
	low = math.Inf(1)
	for _, v := range values {
		if finite(v) && v > 0 {
			low, high = min(low, v), max(high, v)
		}
	}
	if high == 0 {
		return 1, 1
	}
	return low, high
}
