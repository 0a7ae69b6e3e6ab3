// Package randomaccess is HPCC's RandomAccess test: XOR updates to random words of a large table.
package randomaccess

import (
	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/clock"
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/host"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
	"github.com/flopdeck/flopdeck/shared"
)

// Group heads the test's figures.
var Group = shared.Group{
	Title: "RandomAccess",
	About: "Updates random words of a large table, which shows how many independent accesses memory and the network can serve.",
}

const (
	updatesPerWord = 4
	streams        = 128
	// allowedErrors is the share of words that the rules allow to be wrong.
	allowedErrors = 0.01
	// For estimates: the cost of an update on a virtual machine, where missing the TLB is dearest.
	updateCycles, undoCycles, routingCycles = 30, 50, 15
)

// LocalSteps returns the Star and Single tests for a table of so many words, a power of two.
func LocalSteps(m bench.Machine, g Generator, words int) []bench.Step {
	sizes := bench.Figures{Group: Group.Title}
	sizes.Add(g.name()+"_N", g.label()+" N", "words", "The size of each rank's own table.", bench.IsInt(words))
	return bench.Local{
		Name: g.name(), Group: Group.Title, Sizes: sizes.List,
		Scores: []shared.Figure{{Key: "_GUPs", Label: g.label(), Unit: "GUP/s", About: "Billions of updates a second per rank"}},
		Details: []shared.Figure{
			{Key: "_Time", Label: "time", Unit: "s", About: "The wall time of the updates."},
			{Key: "_CPUTime", Label: "CPU time", Unit: "s", About: "The processor time of the updates."},
			{Key: "_Errors", Label: "errors", Unit: "words", About: "The words that were wrong after the updates were undone."},
		},
		Work:    bench.Work{Fresh: 8 * float64(words), Cycles: (updateCycles + undoCycles) * updatesPerWord * float64(words)},
		Bytes:   8 * float64(words),
		Caveats: func(ranks int) []shared.Caveat { return m.LocalCacheCaveat(8*float64(words), ranks) },
		Run:     func(e *bench.Env, _ *comm.Comm) bench.Outcome { return runLocal(e, g, words) },
	}.Steps(m)
}

func runLocal(e *bench.Env, g Generator, words int) bench.Outcome {
	table, updates, shift := mem.Make[uint64](e.Arena, words), updatesPerWord*words, g.shift(words)
	reset(table, 0)
	update, values := e.Kernels.UpdatePolynomial, make([]uint64, min(streams, updates))
	if g == LCG {
		update = e.Kernels.UpdateLCG
	}

	e.World.Phase("timed")
	cpu, start := host.CPUSeconds(), clock.Now()
	each := updates / len(values)
	for i := range values {
		values[i] = g.next(g.at(i * each))
	}
	const roundsPerCall = 256
	for done := 0; done < each; done += roundsPerCall {
		update(table, values, shift, min(roundsPerCall, each-done))
	}
	elapsed, cpu := clock.Since(start).Seconds(), host.CPUSeconds()-cpu

	e.World.Phase("check")
	// The same updates, as one plain stream, undo them.
	for i, v := 0, uint64(1); i < updates; i++ {
		v = g.next(v)
		table[v>>(shift&63)&uint64(words-1)] ^= v
	}
	errors := float64(countErrors(table, 0))
	return bench.Outcome{
		Scores: []float64{float64(updates) / elapsed / 1e9}, Details: []float64{elapsed, cpu, errors},
		Passed: errors <= allowedErrors*float64(words),
	}
}

// reset makes every word hold its own index. The slice begins at word first of the table.
func reset(table []uint64, first int) {
	for i := range table {
		table[i] = uint64(first + i)
	}
}

func countErrors(table []uint64, first int) (errors int) {
	for i, word := range table {
		if word != uint64(first+i) {
			errors++
		}
	}
	return errors
}
