package hpcc

import (
	"math"
	"slices"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/beff"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/fourier"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/hpl"
	"github.com/flopdeck/flopdeck/shared"
)

// sizes holds the problem size of each test but HPL and PTRANS, which take the input itself.
type sizes struct {
	dgemm, stream, table, globalTable, fft, globalFFT, message int
}

// sizesFor applies HPCC's rules: every test gets the memory that HPL's largest matrix takes on a rank.
func sizesFor(in *shared.HPLInput, ranks int) sizes {
	n := float64(slices.Max(in.N))
	fewest, _ := hpl.Processes(in)
	return sizesWithin(int(min(8*n*n/float64(fewest), 1<<50)), ranks)
}

func sizesWithin(bytes, ranks int) sizes {
	f := fourier.Ranks(ranks)
	return sizes{
		dgemm:       int(math.Sqrt(float64(bytes/24)+0.25) - 0.5),
		stream:      fitInt32(bytes / 24),
		table:       bench.PowerOfTwo(bytes / 8),
		globalTable: bench.PowerOfTwo(ranks * bytes / 8),
		fft:         fitInt32(bench.PowerOfTwo(bytes / 32)),
		globalFFT:   f * f * fitInt32(bench.PowerOfTwo(bytes/(64*f))),
		message:     beff.LongMessage,
	}
}

// fitInt32 is the original's answer to a length that its int cannot hold.
func fitInt32(n int) int {
	if n >= 1<<31 {
		return 1 << 30
	}
	return n
}
