package hpcc

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/hpl"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/ptrans"
	"github.com/flopdeck/flopdeck/shared"
)

// defaultGrid follows HPCC: as square as the ranks allow, with one left out of a large prime.
func defaultGrid(ranks int) shared.Grid {
	grid := shared.SquarestGrid(ranks)
	if grid.P == 1 && ranks > 20 {
		return defaultGrid(ranks - 1)
	}
	return grid
}

// defaultInput returns one case with HPCC's usual variants. A block size of 0 picks the widest that
// leaves each rank several blocks.
func defaultInput(n, nb int, grid shared.Grid) *shared.HPLInput {
	if nb == 0 {
		nb = min(max(bench.PowerOfTwo(n/(8*max(grid.P, grid.Q))), 32), 256)
	}
	return hpl.UsualInput(n, nb, grid)
}

func parseGrid(r bench.Request) (shared.Grid, error) {
	text, given := r.Options["grid"]
	if !given {
		return defaultGrid(r.Ranks), nil
	}
	rows, cols, _ := strings.Cut(strings.ToLower(text), "x")
	p, errP := strconv.ParseUint(strings.TrimSpace(rows), 10, 20)
	q, errQ := strconv.ParseUint(strings.TrimSpace(cols), 10, 20)
	if errP != nil || errQ != nil || p*q == 0 {
		return shared.Grid{}, fmt.Errorf("--grid must be rows x columns, such as 2x4, not %q", text)
	}
	return shared.Grid{P: int(p), Q: int(q)}, nil
}

// checkValues refuses what no input file may hold, because a spec can also arrive as JSON.
func checkValues(in *shared.HPLInput) error {
	const longestList, most = 20, bench.MaxSize
	var p, q []int
	for _, g := range in.Grids {
		p, q = append(p, g.P), append(q, g.Q)
	}
	for _, list := range []struct {
		name              string
		values            []int
		fewest, low, high int
	}{
		{"N", in.N, 1, 0, math.MaxInt}, {"NB", in.NB, 1, 1, most}, {"P", p, 1, 1, 1 << 31}, {"Q", q, 1, 1, 1 << 31},
		{"PFACT", in.PFact, 1, 0, 2}, {"NBMIN", in.NBMin, 1, 1, most}, {"NDIV", in.NDiv, 1, 2, most}, {"RFACT", in.RFact, 1, 0, 2},
		{"BCAST", in.Bcast, 1, 0, 5}, {"DEPTH", in.Depth, 1, 0, most}, {"SWAP", []int{in.Swap}, 1, 0, 2},
		{"PTRANS N", in.PtransN, 0, 0, most}, {"PTRANS NB", in.PtransNB, 0, 1, most},
	} {
		if count := len(list.values); count < list.fewest || count > longestList {
			return fmt.Errorf("an input must have %d to %d values of %s, not %d", list.fewest, longestList, list.name, count)
		}
		for _, value := range list.values {
			if value < list.low || value > list.high {
				return fmt.Errorf("%s must be from %d to %d, not %d", list.name, list.low, list.high, value)
			}
		}
	}
	return nil
}

// checkInput refuses what cannot run on these ranks.
func checkInput(in *shared.HPLInput, ranks int) error {
	if err := checkValues(in); err != nil {
		return err
	}
	for _, g := range in.Grids {
		if fitting := defaultGrid(ranks); g.P*g.Q > ranks {
			return fmt.Errorf("the grid %d x %d (lines 11 and 12 of an input file) needs %d ranks, but the run has %d; use --np %d, or a grid of %d x %d",
				g.P, g.Q, g.P*g.Q, ranks, g.P*g.Q, fitting.P, fitting.Q)
		}
	}
	if cases := max(hpl.Cases(in), float64(ptrans.Cases(in))); cases > hpl.MaxCases {
		return fmt.Errorf("the input's lists make %.0f cases, and a run may have %d; split the sweep", cases, hpl.MaxCases)
	}
	if slices.Max(in.N) > 1<<26 {
		return errors.New("the order N may be at most 2^26")
	}
	return nil
}

// scaled returns the input with no order above n.
func scaled(in *shared.HPLInput, n int) *shared.HPLInput {
	out := *in
	out.N, out.PtransN = nil, nil
	for _, order := range in.N {
		out.N = append(out.N, min(order, n))
	}
	return &out
}
