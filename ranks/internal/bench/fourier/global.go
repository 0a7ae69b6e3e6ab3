package fourier

import (
	"strconv"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/fft"
	"github.com/flopdeck/flopdeck/shared"
)

// phases explains MPIFFT_time0 to MPIFFT_time6. The first and last have no work here, and are zero.
var phases = []string{
	"Splitting the length into factors, which the plan has done beforehand.",
	"Reordering, and the first all-to-all exchange.",
	"The first set of transforms, with their twiddle factors and packing.",
	"The second all-to-all exchange.",
	"The second set of transforms.",
	"The third all-to-all exchange, and reordering.",
	"Scaling, which a forward transform does not do.",
}

// Ranks returns how many of a run's ranks share the global transform: the largest power of two.
func Ranks(all int) int { return bench.PowerOfTwo(all) }

// GlobalStep returns the MPIFFT test for n points, a power of two of at least the square of [Ranks].
func GlobalStep(m bench.Machine, n int, threshold float64) bench.Step {
	ranks, figures := Ranks(m.Ranks), bench.Figures{Group: Group.Title}
	figures.Add("MPIFFT_Gflops", "MPIFFT", "GFlop/s", "The rate of one transform that the ranks share.", bench.Higher, bench.Headline)
	figures.Add("MPIFFT_N", "MPIFFT N", "", "The points in the shared vector.", bench.IsInt(n))
	figures.Add("MPIFFT_Procs", "MPIFFT Processes", "", "The ranks that take part: the largest power of two.", bench.IsInt(ranks))
	for i, f := range details {
		figures.Add("MPIFFT"+f.Key, "MPIFFT "+f.Label, f.Unit, f.About, func(f *shared.Figure) { f.Detail = i > 0 })
	}
	for i, about := range phases {
		figures.Add("MPIFFT_time"+strconv.Itoa(i), "MPIFFT time"+strconv.Itoa(i), "s", about)
	}
	const unused = "A constant of HPCC's own FFT, kept for scripts; this FFT does not use it."
	figures.Add("FFTEnblk", "FFTEnblk", "", unused, bench.IsInt(16))
	figures.Add("FFTEnp", "FFTEnp", "", unused, bench.IsInt(8))
	figures.Add("FFTEl2size", "FFTEl2size", "", unused, bench.IsInt(1<<20))

	points := float64(n / ranks)
	w, bytes := work(points), 32*points+16*float64(fft.DistributedPoints(n, ranks))
	w.Traffic, w.Sent, w.Messages = 64*points, 96*points, 6*float64(ranks)
	return bench.Step{
		Section: shared.Section{Name: "MPIFFT", Expected: m.Seconds(w, ranks), Figures: figures.List},
		Bytes:   bytes, AllBytes: float64(ranks) * bytes, Computes: true,
		Run: func(e *bench.Env) {
			if c := e.World.First(ranks); c != nil {
				runGlobal(e, c, n, threshold)
			}
		},
	}
}

func runGlobal(e *bench.Env, c *comm.Comm, n int, threshold float64) {
	count, timings := n/c.Size(), make([]fft.Phases, 0, 2)
	c.Connect()
	got := measure(e, c, n, c.Rank()*count, count, func() transform {
		plan := fft.NewDistributed(e.Arena, e.Kernels, e.Team, c, n)
		return func(x, work []complex128) { timings = append(timings, plan.Forward(x, work)) }
	})
	got.maxErr = comm.AllreduceOne(c, got.maxErr, comm.Max)
	e.Judge(bench.Verdict(got.passes(n, threshold)))
	e.SetReal("MPIFFT_Gflops", got.gflops(n))
	for i, value := range got.details() {
		e.SetReal("MPIFFT"+details[i].Key, value)
	}
	e.SetReal("MPIFFT_time0", 0)
	for i, duration := range timings[0] {
		e.SetReal("MPIFFT_time"+strconv.Itoa(i+1), duration.Seconds())
	}
	e.SetReal("MPIFFT_time6", 0)
}
