package fft_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/cmplxs"
	"gonum.org/v1/gonum/dsp/fourier"

	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/commtest"
	"github.com/flopdeck/flopdeck/ranks/internal/fft"
	"github.com/flopdeck/flopdeck/ranks/internal/kernel"
	"github.com/flopdeck/flopdeck/ranks/internal/kernel/kerneltest"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
	"github.com/flopdeck/flopdeck/ranks/internal/team"
)

// example returns a random vector and Gonum's transform of it.
func example(n int) (x, want []complex128) {
	random := rand.New(rand.NewPCG(uint64(n), 1))
	x = make([]complex128, n)
	for i := range x {
		x[i] = complex(random.Float64()-0.5, random.Float64()-0.5)
	}
	return x, fourier.NewCmplxFFT(n).Coefficients(nil, x)
}

func vectors(arena *mem.Arena, content []complex128) (x, other []complex128) {
	x = mem.Make[complex128](arena, len(content))
	copy(x, content)
	return x, mem.Make[complex128](arena, len(content))
}

func TestForwardMatchesGonum(t *testing.T) {
	for n := 1; n <= commtest.Effort(1<<20, 1<<15); n *= 2 {
		input, want := example(n)
		kerneltest.Each(t, func(t *testing.T, set *kernel.Set) {
			var arena mem.Arena
			defer arena.Release()
			threads := team.New(1+n%3, false, nil) // two and three in turn
			defer threads.Close()
			x, work := vectors(&arena, input)
			fft.NewPlan(&arena, set, threads, n).Forward(x, work)
			if !cmplxs.EqualApprox(x, want, 1e-13*math.Sqrt(float64(n))) {
				t.Errorf("%d points: wrong transform", n)
			}
		})
	}
}

func TestDistributedMatchesGonum(t *testing.T) {
	for _, size := range []int{1, 2, 4, 8} {
		commtest.Run(t, size, func(c *comm.Comm) {
			threads := team.New(size%3, false, nil)
			defer threads.Close()
			for n := size * size; n <= commtest.Effort(1<<14, 1<<11); n *= 2 {
				var arena mem.Arena
				input, want := example(n)
				from, to := c.Rank()*n/size, (c.Rank()+1)*n/size
				x, work := vectors(&arena, input[from:to])
				fft.NewDistributed(&arena, kernel.Best(), threads, c, n).Forward(x, work)
				if !cmplxs.EqualApprox(x, want[from:to], 1e-10) {
					t.Errorf("%d points on %d ranks: rank %d has a wrong piece", n, size, c.Rank())
				}
				arena.Release()
			}
		})
	}
}

func BenchmarkForward(b *testing.B) {
	kerneltest.Each(b, func(b *testing.B, set *kernel.Set) {
		for _, power := range []int{16, 19, 22, 25} {
			b.Run(fmt.Sprint("2^", power), func(b *testing.B) {
				var arena mem.Arena
				defer arena.Release()
				n := 1 << power
				x, work, plan := mem.Make[complex128](&arena, n), mem.Make[complex128](&arena, n), fft.NewPlan(&arena, set, nil, n)
				for b.Loop() {
					plan.Forward(x, work)
				}
				b.ReportMetric(float64(5*n*power*b.N)/float64(b.Elapsed().Nanoseconds()), "GFlop/s")
			})
		}
	})
}

func BenchmarkDistributed(b *testing.B) {
	const power, ranks = 22, 2
	setup := commtest.Fastest()
	setup.Spin = true
	setup.Run(b, ranks, func(c *comm.Comm) {
		var arena mem.Arena
		defer arena.Release()
		x, work := mem.Make[complex128](&arena, 1<<power/ranks), mem.Make[complex128](&arena, 1<<power/ranks)
		plan, total := fft.NewDistributed(&arena, kernel.Best(), nil, c, 1<<power), fft.Phases{}
		for range b.N {
			for i, phase := range plan.Forward(x, work) {
				total[i] += phase
			}
		}
		for i := 0; i < len(total) && c.Rank() == 0; i++ {
			b.ReportMetric(total[i].Seconds()*1e3/float64(b.N), fmt.Sprint("ms-in-phase-", i+1))
		}
	})
}
