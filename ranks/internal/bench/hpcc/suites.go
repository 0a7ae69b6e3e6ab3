// Package hpcc puts the seven tests of the HPC Challenge together, and sizes them: from an input
// file by the original's rules, or from a preset.
package hpcc

import (
	"errors"
	"fmt"
	"slices"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/hpl"
	"github.com/flopdeck/flopdeck/shared"
)

var hplOptions = []shared.Option{
	{Name: "n", Label: "N", About: "Order of HPL's matrix, in place of a preset."},
	{Name: "nb", Label: "NB", About: "HPL's block size."},
	{Name: "grid", Label: "Grid", About: "HPL's process grid as rows x columns, such as 2x4."},
}

// Suite is the whole HPC Challenge.
var Suite = bench.Suite{
	Suite: shared.Suite{
		Name: "hpcc", Title: "HPC Challenge", InputFile: "hpccinf.txt", Options: hplOptions,
		About: "Seven tests of arithmetic, memory and network: HPL, DGEMM, STREAM, PTRANS, RandomAccess, FFT, and latency and bandwidth.",
	},
	Plan: everyTest.planFromInput,
}

// Short is the form for a run of all suites, which keeps the preset's time limits even if it is given N.
var Short = bench.Suite{Suite: Suite.Suite, Plan: func(r bench.Request) (bench.Plan, error) { return everyTest.planWithin(r, limitsFor(r)) }}

// sharedTable is RandomAccess's second size. HPCC's rules give some that --n alone cannot.
var sharedTable = shared.Option{Name: "global-n", Label: "Shared table", Detail: true, About: "With --n, the words in the table that all ranks share, a power of two."}

// Parts returns each of the seven tests as a suite of its own.
func Parts() (suites []bench.Suite) {
	for _, t := range slices.Backward(everyTest) {
		suite := bench.Suite{Suite: shared.Suite{Name: t.name, Title: t.group.Title, About: t.group.About}, Plan: t.planAlone}
		if t.resize == nil {
			suite.InputFile, suite.Options, suite.Plan = "HPL.dat", slices.Concat(hplOptions, tuneOptions), tests{t}.planHPL
		} else {
			suite.Options = []shared.Option{{Name: "n", Label: "Size", About: t.size}}
		}
		if t.name == "randomaccess" {
			suite.Options = append(suite.Options, sharedTable)
		}
		suites = append(suites, suite)
	}
	return suites
}

// inputFor returns the input that a request's file, options or preset come to.
func inputFor(r bench.Request) (*shared.HPLInput, error) {
	if r.HPL != nil {
		if len(r.Options) > 0 {
			return nil, errors.New("an input file gives N, NB and the grid, so --n, --nb and --grid cannot go with it")
		}
		return r.HPL, checkInput(r.HPL, r.Ranks)
	}
	n, errN := r.Size("n", 0)
	nb, errNB := r.Size("nb", 0)
	grid, errGrid := parseGrid(r)
	if err := errors.Join(errN, errNB, errGrid); err != nil {
		return nil, err
	}
	in := defaultInput(n, min(nb, 1<<26), grid)
	if err := checkInput(in, r.Ranks); err != nil || n > 0 {
		return in, err
	}
	return presetInput(r, min(nb, 1<<26), grid), nil
}

func (list tests) planFromInput(r bench.Request) (bench.Plan, error) {
	return list.planWithin(r, limitsAsked(r))
}

func (list tests) planWithin(r bench.Request, limits limits) (bench.Plan, error) {
	in, err := inputFor(r)
	if err != nil {
		return bench.Plan{}, err
	}
	planFor := func(in *shared.HPLInput) bench.Plan {
		return list.plan(setup{r.Machine, in, sizesFor(in, r.Ranks), limits})
	}
	largest := slices.Max(in.N)
	fewest, _ := hpl.Processes(in)
	if least := smallestOrder(shared.Grid{P: fewest, Q: 1}, r.Ranks); len(list) > 1 && largest < least {
		return bench.Plan{}, fmt.Errorf("an N of %d leaves the other tests no data on %s; N must be at least %d", largest, shared.Count(r.Ranks, "rank"), least)
	}
	plan := planFor(in)
	if plan.ByPreset = list.heedsPreset(r); r.Fits(plan) {
		return plan, nil
	}
	what, remedy := fmt.Sprintf("N = %d", largest), ""
	switch n := bench.Largest(largest, func(n int) bool { return r.Roomy().Fits(planFor(scaled(in, n))) }); {
	case n == largest && len(in.PtransN) > 0:
		what, remedy = fmt.Sprintf("the extra PTRANS order %d (line 34)", slices.Max(in.PtransN)), fmt.Sprintf("%d would fit", largest/2)
	case n > 0 && len(in.PtransN) > 0:
		// Extra orders that are ignored beside a large N would count beside a smaller one.
		remedy = fmt.Sprintf("without the extra PTRANS orders (line 34), N = %d would fit", n)
	case n > 0:
		remedy = fmt.Sprintf("N = %d would fit", n)
	}
	return plan, r.TooLarge(what, plan, remedy)
}

func (t test) planAlone(r bench.Request) (bench.Plan, error) {
	n, err := r.Size("n", 0)
	if err != nil {
		return bench.Plan{}, err
	}
	words, err := r.Size(sharedTable.Name, 0)
	if err != nil {
		return bench.Plan{}, err
	}
	if words > 0 && (n == 0 || words != bench.PowerOfTwo(words) || words < r.Ranks) {
		return bench.Plan{}, fmt.Errorf("--%s needs --n, and must be a power of two with a word for each rank, not %d", sharedTable.Name, words)
	}
	grid := defaultGrid(r.Ranks)
	if n == 0 {
		in := presetInput(r, 0, grid)
		plan := tests{t}.plan(setup{r.Machine, in, sizesFor(in, r.Ranks), limitsFor(r)})
		if plan.ByPreset = true; !r.Fits(plan) {
			return plan, r.TooLarge(t.name, plan, "")
		}
		return plan, nil
	}
	if lower := max(bench.PowerOfTwo(n), 2); t.powerOfTwo && n != lower {
		return bench.Plan{}, fmt.Errorf("--n must be a power of two from 2 up for %s, such as %d or %d, not %d", t.name, lower, 2*lower, n)
	}
	planFor := func(size int) bench.Plan {
		s := setup{machine: r.Machine, input: defaultInput(1, 0, grid), limits: limitsAsked(r)}
		if t.resize(&s, size); size == n && words > 0 {
			s.sizes.globalTable = words
		}
		return tests{t}.plan(s)
	}
	plan := planFor(n)
	if plan.ByPreset = (tests{t}).heedsPreset(r); r.Fits(plan) {
		return plan, nil
	}
	fitting, remedy := bench.Largest(n, func(n int) bool { return r.Roomy().Fits(planFor(n)) }), ""
	if t.powerOfTwo {
		fitting = bench.PowerOfTwo(fitting)
	}
	if fitting > 0 {
		remedy = fmt.Sprintf("--n %d would fit", fitting)
		if words > 0 {
			remedy += " without --" + sharedTable.Name
		}
	}
	return plan, r.TooLarge(fmt.Sprintf("%s with --n %d", t.name, n), plan, remedy)
}
