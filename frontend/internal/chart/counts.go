package chart

import (
	"math"
	"slices"
	"strconv"
)

// counted is a linear scale of counts, such as ranks. It starts where they do, and its ticks are counts that were measured.
type counted struct {
	linear
	counts []float64
}

// counts returns the distinct x in their order, if they are whole numbers from 1 on, without a unit. Otherwise it returns nil.
func (d *data) counts() (counts []float64) {
	if d.LogX || d.x.Unit != "" || d.names != nil {
		return nil
	}
	for _, s := range d.series {
		for _, p := range s.points {
			if !p.shows() {
				continue
			}
			if p.x < 1 || p.x != math.Trunc(p.x) {
				return nil
			}
			counts = append(counts, p.x)
		}
	}
	slices.Sort(counts)
	return slices.Compact(counts)
}

func countsOver(counts []float64, low, high float64) counted {
	margin := max(high-low, 1) / 25
	return counted{linear{low: low - margin, high: high + margin}, counts}
}

// ticks leaves out a count that is too near the one before.
func (s counted) ticks() (ticks []tick) {
	for _, count := range s.counts {
		label := strconv.FormatFloat(count, 'g', 6, 64)
		if room := float64(len(label)+1) / narrowLetters; ticks == nil || s.share(count)-s.share(ticks[len(ticks)-1].value) >= room {
			ticks = append(ticks, tick{count, label})
		}
	}
	return ticks
}
