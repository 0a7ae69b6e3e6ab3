package coll

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// rule prefers an algorithm for up to so many ranks and bytes.
type rule struct {
	ranks, bytes int
	algorithm    string
}

const unlimited = math.MaxInt

// preferences holds the rules of each operation. The first that fits decides.
//
// The limits are measured for up to 16 ranks and 1 MiB, where shared memory and TCP nearly agree;
// docs/performance.md has the method. Beyond that, the costs in the algorithms' files decide.
var preferences = [Operations][]rule{
	Barrier:       {{unlimited, unlimited, "dissemination"}},
	Bcast:         {{4, unlimited, "binomial"}, {unlimited, 1 << 20, "binomial"}, {unlimited, unlimited, "scatter-allgather"}},
	Reduce:        {{unlimited, 1 << 20, "binomial"}, {unlimited, unlimited, "scatter-gather"}},
	Allreduce:     {{unlimited, 128 << 10, "recursive-doubling"}, {unlimited, 1 << 20, "halving-doubling"}, {unlimited, unlimited, "ring"}},
	ReduceScatter: {{3, unlimited, "pairwise"}, {unlimited, 32 << 10, "halving"}, {unlimited, unlimited, "pairwise"}},
	Gather:        {{16, unlimited, "linear"}, {unlimited, 1 << 10, "binomial"}, {unlimited, unlimited, "linear"}},
	Scatter:       {{16, unlimited, "linear"}, {unlimited, 1 << 10, "binomial"}, {unlimited, unlimited, "linear"}},
	Allgather:     {{3, unlimited, "ring"}, {unlimited, 32 << 10, "bruck"}, {unlimited, unlimited, "ring"}},
	Alltoall:      {{7, 1 << 20, "scattered"}, {unlimited, 2 << 10, "bruck"}, {unlimited, 1 << 20, "scattered"}, {unlimited, unlimited, "pairwise"}},
	Alltoallv:     {{unlimited, unlimited, "scattered"}},
}

// acrossHosts holds the rules that come first for a group on several hosts, of which some have several of its ranks.
//
// They have no limits: two levels never put more on a host's link than the flat choice, and were
// faster or close to it at every size that was measured. docs/imb.md has the figures.
var acrossHosts = [Operations][]rule{
	Barrier:   {{unlimited, unlimited, twoLevel}},
	Bcast:     {{unlimited, unlimited, twoLevel}},
	Reduce:    {{unlimited, unlimited, twoLevel}},
	Allreduce: {{unlimited, unlimited, twoLevel}},
	Allgather: {{unlimited, unlimited, twoLevel}},
}

// Selector picks the algorithm for each call. The zero Selector must be reset before use.
type Selector struct {
	rules [Operations][spreads][]choice
	flat  [Operations][]choice
	last  [Operations]*algorithm
}

// choice is a rule with its algorithm looked up.
type choice struct {
	ranks, bytes int
	algorithm    *algorithm
}

func lookUp(op Operation, rules ...rule) (choices []choice) {
	for _, r := range rules {
		choices = append(choices, choice{r.ranks, r.bytes, &catalog[op].algorithms[slices.Index(op.Algorithms(), r.algorithm)]})
	}
	return choices
}

// Reset goes back to the table's preferences.
func (s *Selector) Reset() {
	for op := range Operations {
		s.flat[op], s.last[op] = lookUp(op, preferences[op]...), &catalog[op].algorithms[0]
		s.rules[op] = [spreads][]choice{oneLevel: s.flat[op], twoLevels: append(lookUp(op, acrossHosts[op]...), s.flat[op]...)}
	}
}

// Force makes every call of an operation use the named algorithm. Every rank must do the same.
func (s *Selector) Force(op Operation, algorithm string) error {
	if !slices.Contains(op.Algorithms(), algorithm) {
		return fmt.Errorf("%s has no algorithm %q; it has %s", op, algorithm, strings.Join(op.Algorithms(), ", "))
	}
	for spread := range spreads {
		s.rules[op][spread] = lookUp(op, rule{unlimited, unlimited, algorithm})
	}
	return nil
}

func choose(rules []choice, ranks, bytes int) *algorithm {
	for ranks > rules[0].ranks || bytes > rules[0].bytes {
		rules = rules[1:]
	}
	return rules[0].algorithm
}

// Last returns the name of the algorithm that the latest call of an operation ran.
func (s *Selector) Last(op Operation) string { return s.last[op].name }
