package check

import (
	"cmp"
	"slices"

	"github.com/flopdeck/flopdeck/shared/findings"
)

// A suspect is blamed after so many retests in which it alone was slow, and given up after the most.
const strikesToBlame, mostRetests = 3, 5

// The purposes of a measurement.
const (
	firstTest     = "first"
	secondOpinion = "retest"
)

// examiner decides what to measure and what follows from it. It knows nothing of ranks or clocks.
type examiner struct {
	// measure tests nodes or links that have no host in common.
	measure func(purpose string, pairs []pair) []reading
	// threshold is the share by which a rate may fall short of the usual one.
	threshold float64
	// together is how many suspects are retested beside one reference.
	together int
	// late reports that the time for retests is used up.
	late func() bool
}

// confirm tests suspects again until each is blamed, has recovered, or is given up. All holds their references.
func (x examiner) confirm(suspects, all []*subject) {
	suspects = slices.Clone(suspects)
	slices.SortStableFunc(suspects, func(a, b *subject) int { return cmp.Compare(a.margin(), b.margin()) })
	for group := range slices.Chunk(suspects, x.together) {
		for {
			if group = those(group, func(s *subject) bool { return s.suspect() && s.retests < mostRetests }); len(group) == 0 || x.late() {
				break
			}
			x.retest(group, all)
		}
	}
}

// retest measures suspects once, each beside a healthy subject of its like.
func (x examiner) retest(suspects, all []*subject) {
	var tested []*subject
	references := map[int]*subject{}
	for _, s := range suspects {
		if references[s.like] != nil {
			continue
		}
		if healthy := those(all, func(o *subject) bool { return o.like == s.like && o.finding == findings.Healthy }); len(healthy) > 0 {
			references[s.like] = slices.MinFunc(healthy, func(a, b *subject) int { return cmp.Compare(a.oddness(), b.oddness()) })
			tested = append(tested, references[s.like])
		}
	}
	var pairs []pair
	for _, s := range append(tested, suspects...) {
		pairs = append(pairs, s.pair)
	}
	now := map[pair]reading{}
	for _, round := range disjoint(pairs) {
		for i, r := range x.measure(secondOpinion, round) {
			now[round[i]] = r
		}
	}
	for _, reference := range tested {
		reference.improve(reading{wrong: now[reference.pair].wrong})
	}
	for _, s := range suspects {
		level := s.usual
		if reference := references[s.like]; reference != nil {
			for i := range level {
				level[i] *= min(1, now[reference.pair].rates[i]/reference.usual[i])
			}
		}
		s.judge(now[s.pair], level)
	}
}

// judge takes a retest into account. Level is what a healthy subject reached at that time.
func (s *subject) judge(r reading, level rates) {
	s.retests++
	if s.improve(r); s.failed() {
		return
	}
	if !s.slow() {
		s.finding = findings.Recovered
	}
	for i, rate := range r.rates {
		if s.slowIn(i) && rate < s.floor[i]*level[i] {
			if s.strikes[i]++; s.strikes[i] == strikesToBlame {
				s.finding = findings.Slow
			}
		}
	}
}
