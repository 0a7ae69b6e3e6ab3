package hpl

import (
	"fmt"
	"slices"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/lu"
	"github.com/flopdeck/flopdeck/shared"
)

// MaxCases bounds a sweep, whose every case is kept in the result.
const MaxCases = 10_000

// UsualInput returns one case with the variants of HPCC's sample input.
func UsualInput(n, nb int, grid shared.Grid) *shared.HPLInput {
	return &shared.HPLInput{
		N: []int{n}, NB: []int{nb}, Grids: []shared.Grid{grid}, Threshold: bench.Threshold,
		PFact: []int{2}, NBMin: []int{4}, NDiv: []int{2}, RFact: []int{1}, Bcast: []int{1}, Depth: []int{1}, Swap: 2, SwapColumns: 64,
	}
}

// Cases returns the number of combinations in an input.
func Cases(in *shared.HPLInput) float64 {
	count := float64(len(in.Grids))
	for _, list := range [][]int{in.N, in.NB, in.Depth, in.Bcast, in.RFact, in.PFact, in.NBMin, in.NDiv} {
		count *= float64(len(list))
	}
	return count
}

// sweep returns the cases that run on each grid, in HPL's order.
func sweep(in *shared.HPLInput) []lu.Options {
	cases := []lu.Options{{Swap: in.Swap, SwapColumns: in.SwapColumns}}
	vary := func(values []int, field func(*lu.Options) *int) {
		outer := cases
		cases = nil
		for _, o := range outer {
			for _, value := range values {
				*field(&o) = value
				cases = append(cases, o)
			}
		}
	}
	vary(in.N, func(o *lu.Options) *int { return &o.N })
	vary(in.NB, func(o *lu.Options) *int { return &o.NB })
	vary(in.Depth, func(o *lu.Options) *int { return &o.Depth })
	vary(in.Bcast, func(o *lu.Options) *int { return &o.Bcast })
	vary(in.RFact, func(o *lu.Options) *int { return &o.RFact })
	vary(in.PFact, func(o *lu.Options) *int { return &o.PFact })
	vary(in.NBMin, func(o *lu.Options) *int { return &o.NBMin })
	vary(in.NDiv, func(o *lu.Options) *int { return &o.NDiv })
	return cases
}

// Processes returns the ranks in the smallest and in the largest grid.
func Processes(in *shared.HPLInput) (fewest, most int) {
	var sizes []int
	for _, g := range in.Grids {
		sizes = append(sizes, g.P*g.Q)
	}
	return slices.Min(sizes), slices.Max(sizes)
}

func orderLetter(in *shared.HPLInput) string {
	if in.ColumnMajor {
		return "C"
	}
	return "R"
}

func factLetter(variant int) string { return "LCR"[variant : variant+1] }

// code returns the name of a case in HPL's T/V column.
func code(in *shared.HPLInput, o lu.Options) string {
	return fmt.Sprintf("W%s%d%d%s%d%s%d", orderLetter(in), o.Depth, o.Bcast, factLetter(o.RFact), o.NDiv, factLetter(o.PFact), o.NBMin)
}
