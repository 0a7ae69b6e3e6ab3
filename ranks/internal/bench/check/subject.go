package check

import (
	"math"
	"slices"

	"github.com/flopdeck/flopdeck/shared/findings"
)

// pair is the hosts at the ends of a link. A host that is paired with itself stands for the node.
type pair [2]int

// rates are three measurements of which more is better.
type rates [3]float64

// The rates of a node, and those of a link: from its first host, from its second, and round trips in a second.
const (
	dgemmRate, streamRate, hplRate = 0, 1, 2
	outRate, backRate, tripRate    = 0, 1, 2
)

// reading is the outcome of one test of a node or a link.
type reading struct {
	rates
	// wrong marks the rates whose work failed its check.
	wrong [3]bool
}

func (r reading) failed() bool { return r.wrong != [3]bool{} }

// subject is a node or a link under judgement. Its reading has the best rates that it has shown.
type subject struct {
	pair
	reading
	// like is the same for subjects that should be equally fast, and usual is their median. It is zero if there are no others.
	like  int
	usual rates
	// floor is the share of the usual rates below which it is slow.
	floor   rates
	finding findings.Finding
	// strikes counts, for each rate, the retests that were slow while the reference was not.
	strikes [3]int
	retests int
}

func newSubject(p pair, first reading, floor rates) *subject {
	s := &subject{pair: p, floor: floor, finding: findings.Healthy}
	s.improve(first)
	return s
}

func (s *subject) improve(r reading) {
	for i, rate := range r.rates {
		s.rates[i], s.wrong[i] = max(s.rates[i], rate), s.wrong[i] || r.wrong[i]
	}
	if s.failed() {
		s.finding = findings.Wrong
	}
}

// share returns a rate as a part of the usual one.
func (s *subject) share(i int) float64 {
	if s.usual[i] == 0 {
		return 1
	}
	return s.rates[i] / s.usual[i]
}

func (s *subject) slowIn(i int) bool { return s.share(i) < s.floor[i] }

func (s *subject) slow() bool { return s.slowIn(0) || s.slowIn(1) || s.slowIn(2) }

// margin is below 1 for a slow subject, and the lower the worse.
func (s *subject) margin() float64 {
	return min(s.share(0)/s.floor[0], s.share(1)/s.floor[1], s.share(2)/s.floor[2])
}

// oddness is 0 for a subject that has just the usual rates.
func (s *subject) oddness() (sum float64) {
	for i := range s.rates {
		sum += math.Abs(s.share(i)-1) * s.floor[i]
	}
	return sum
}

func (s *subject) suspect() bool { return s.finding == findings.Unconfirmed }

// median returns the middle value, the better of two, or 0 if there are none. A fault slows things down, and never speeds them up.
func median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(values))[len(values)/2]
}

func those(all []*subject, keep func(*subject) bool) []*subject {
	return slices.DeleteFunc(slices.Clone(all), func(s *subject) bool { return !keep(s) })
}

// column returns one rate of the subjects that passed their checks.
func column(all []*subject, i int) (values []float64) {
	for _, s := range all {
		if !s.failed() {
			values = append(values, s.rates[i])
		}
	}
	return values
}
