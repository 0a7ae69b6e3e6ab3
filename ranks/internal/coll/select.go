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

// Selector picks the algorithm for each call. The zero Selector must be reset before use.
type Selector struct {
	rules [Operations][]choice
	last  [Operations]int
}

// choice is a rule with its algorithm looked up.
type choice struct{ ranks, bytes, algorithm int }

// Reset goes back to the table's preferences.
func (s *Selector) Reset() {
	for op, rules := range preferences {
		s.rules[op] = nil
		for _, r := range rules {
			s.rules[op] = append(s.rules[op], choice{r.ranks, r.bytes, slices.Index(Operation(op).Algorithms(), r.algorithm)})
		}
	}
}

// Force makes every call of an operation use the named algorithm. Every rank must do the same.
func (s *Selector) Force(op Operation, algorithm string) error {
	index := slices.Index(op.Algorithms(), algorithm)
	if index < 0 {
		return fmt.Errorf("%s has no algorithm %q; it has %s", op, algorithm, strings.Join(op.Algorithms(), ", "))
	}
	s.rules[op] = []choice{{unlimited, unlimited, index}}
	return nil
}

func (s *Selector) choose(op Operation, ranks, bytes int) int {
	rules := s.rules[op]
	for ranks > rules[0].ranks || bytes > rules[0].bytes {
		rules = rules[1:]
	}
	s.last[op] = rules[0].algorithm
	return s.last[op]
}

// Last returns the name of the algorithm that the latest call of an operation ran.
func (s *Selector) Last(op Operation) string { return catalog[op].algorithms[s.last[op]].name }
