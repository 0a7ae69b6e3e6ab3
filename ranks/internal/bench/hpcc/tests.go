package hpcc

import (
	"cmp"
	"slices"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/beff"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/dgemm"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/fourier"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/hpl"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/ptrans"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/randomaccess"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/stream"
	"github.com/flopdeck/flopdeck/shared"
)

// setup is everything that decides the steps of the tests.
type setup struct {
	machine bench.Machine
	input   *shared.HPLInput
	sizes   sizes
	limits  limits
}

// threshold returns the pass mark of DGEMM and FFT, which an input cannot turn off.
func (s setup) threshold() float64 { return cmp.Or(max(s.input.Threshold, 0), bench.Threshold) }

// A test is one of the seven, which can also run alone.
type test struct {
	name  string
	group shared.Group
	steps func(setup) []bench.Step
	// size says what --n means when the test runs alone, and resize applies it.
	size       string
	resize     func(s *setup, n int)
	powerOfTwo bool
	// limited marks a test that a preset may cut short.
	limited bool
}

type tests []test

// everyTest is in the order in which they run.
var everyTest = tests{
	{
		name: "randomaccess", group: randomaccess.Group, size: "Words in each rank's table, a power of two.", powerOfTwo: true, limited: true,
		resize: func(s *setup, n int) { s.sizes = sizesWithin(8*n, s.machine.Ranks) },
		steps: func(s setup) (steps []bench.Step) {
			for _, g := range []randomaccess.Generator{randomaccess.Plain, randomaccess.LCG} {
				steps = append(steps, randomaccess.GlobalStep(s.machine, g, s.sizes.globalTable, s.limits.randomAccess))
				steps = append(steps, randomaccess.LocalSteps(s.machine, g, s.sizes.table)...)
			}
			return steps
		},
	},
	{
		name: "ptrans", group: ptrans.Group, size: "Order of the matrices.",
		resize: func(s *setup, n int) { s.input = defaultInput(2*n, 0, s.input.Grids[0]) },
		steps:  func(s setup) []bench.Step { return []bench.Step{ptrans.Step(s.machine, s.input)} },
	},
	{
		name: "dgemm", group: dgemm.Group, size: "Order of each rank's matrices.",
		resize: func(s *setup, n int) { s.sizes.dgemm = n },
		steps:  func(s setup) []bench.Step { return dgemm.Steps(s.machine, s.sizes.dgemm, s.threshold()) },
	},
	{
		name: "stream", group: stream.Group, size: "Elements in each of a rank's vectors.",
		resize: func(s *setup, n int) { s.sizes.stream = n },
		steps:  func(s setup) []bench.Step { return stream.Steps(s.machine, s.sizes.stream) },
	},
	{
		name: "fft", group: fourier.Group, size: "Points in each rank's vector, a power of two.", powerOfTwo: true,
		resize: func(s *setup, n int) {
			ranks := fourier.Ranks(s.machine.Ranks)
			s.sizes.fft, s.sizes.globalFFT = n, max(n*ranks/2, ranks*ranks, 2)
		},
		steps: func(s setup) []bench.Step {
			return append([]bench.Step{fourier.GlobalStep(s.machine, s.sizes.globalFFT, s.threshold())},
				fourier.LocalSteps(s.machine, s.sizes.fft, s.threshold())...)
		},
	},
	{
		name: "beff", size: "Bytes of the long messages, in place of 2000000.", limited: true,
		group:  shared.Group{Title: "Latency and bandwidth", About: "Times short and long messages between pairs of ranks, and in rings of all ranks."},
		resize: func(s *setup, n int) { s.sizes.message = n },
		steps: func(s setup) []bench.Step {
			return []bench.Step{beff.Step(s.machine, s.sizes.message, s.limits.latencyBandwidth)}
		},
	},
	{
		name: "hpl", group: hpl.Group,
		steps: func(s setup) []bench.Step { return []bench.Step{hpl.Step(s.machine, s.input)} },
	},
}

// pageOrder is that of HPCC's results page.
var pageOrder = slices.Concat(
	[]shared.Group{hpl.Group, ptrans.Group, stream.Group, randomaccess.Group, fourier.Group, dgemm.Group},
	beff.Groups, []shared.Group{hpl.ArithmeticGroup}, constantGroups,
)

func (list tests) plan(s setup) (p bench.Plan) {
	if len(list) > 1 {
		p.Steps = append(p.Steps, constantsStep())
	}
	for _, t := range list {
		p.Steps = append(p.Steps, t.steps(s)...)
		if t.name == "hpl" {
			p.HPL = s.input
		}
	}
	shown := map[string]bool{}
	for i := range p.Steps {
		for _, f := range p.Steps[i].Section.Figures {
			shown[f.Group] = true
		}
	}
	p.Groups = slices.DeleteFunc(slices.Clone(pageOrder), func(g shared.Group) bool { return !shown[g.Title] })
	return p
}
