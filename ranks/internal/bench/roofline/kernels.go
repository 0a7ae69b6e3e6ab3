package roofline

import (
	"math"
	"strconv"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/dgemm"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/fourier"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/hpl"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/stream"
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/dist"
)

// triadIntensity is the two flops of a = b + q·c over the three numbers that it names.
const triadIntensity = 2.0 / 24

// workload is a kernel with a place on the roofline.
type workload struct {
	name string
	// sizeKey ends the key of the figure that holds size.
	sizeKey string
	size    int
	// intensity is in flops per byte of memory traffic. Model says how it is found.
	intensity float64
	model     string
	// work is that of one rank in one of the trials, of which the best counts.
	work   bench.Work
	trials int
	bytes  float64
	// measure returns the GFlop/s of all ranks together, and whether this rank's result is right.
	measure func(*bench.Env) (gflops float64, passed bool)
}

// workloads begins with STREAM, which gives the roof its slope.
func workloads(m bench.Machine, s sizes) []workload {
	return []workload{streamLoad(s.stream), fftLoad(s.fft), hplLoad(m, s.hpl), dgemmLoad(s.dgemm)}
}

// together returns the rate of ranks that did equal work at once: they are done when the slowest is.
func together(e *bench.Env, rate float64) float64 {
	return float64(e.World.Size()) * comm.AllreduceOne(e.World, rate, comm.Min)
}

func streamLoad(size int) workload {
	n := float64(size)
	return workload{
		name: "STREAM", sizeKey: "VectorSize", size: size, intensity: triadIntensity,
		model: "2n flops over 24n bytes, for three vectors",
		work:  bench.Work{Traffic: 800 * n, Fresh: 24 * n, Cycles: 20 * n, Shared: true}, trials: 1, bytes: 24 * n,
		measure: func(e *bench.Env) (float64, bool) {
			bandwidth, passed := stream.Measure(e, e.World, size)
			return together(e, bandwidth) * triadIntensity, passed
		},
	}
}

func fftLoad(size int) workload {
	n := float64(size)
	return workload{
		name: "FFT", sizeKey: "N", size: size, intensity: 5 * math.Log2(n) / 64,
		model: "5n·log₂n flops over 64n bytes, for reading and writing the vector twice",
		work:  bench.Work{Flops: 40 * n * math.Log2(n), Fresh: 32 * n, Cycles: 70 * n, Shared: true}, trials: 3, bytes: 32 * n,
		measure: func(e *bench.Env) (float64, bool) {
			gflops, passed := fourier.Measure(e, e.World, size)
			return together(e, gflops), passed
		},
	}
}

func hplLoad(m bench.Machine, size int) workload {
	shape, o := hpl.Usual(size, m.Ranks)
	n, ranks, bytes := float64(size), float64(m.Ranks), o.Bytes(shape.P, shape.Q, m.RankThreads)
	return workload{
		name: "HPL", sizeKey: "N", size: size, intensity: float64(o.NB) / 8,
		model: "⅔n³ flops over 16n³/3NB bytes, for reading and writing the rest of the matrix for every NB = " + strconv.Itoa(o.NB) + " columns",
		work:  bench.Work{Flops: 0.9 * n * n * n / ranks, Fresh: bytes, Cycles: 20 * n * n / ranks, Shared: true}, trials: 2, bytes: bytes,
		measure: func(e *bench.Env) (float64, bool) {
			return hpl.Measure(e, dist.NewGrid(e.World, shape, e.World.Rank(), false), o)
		},
	}
}

func dgemmLoad(size int) workload {
	n := float64(size)
	return workload{
		name: "DGEMM", sizeKey: "N", size: size, intensity: n / 16,
		model: "2n³ flops over at least 32n² bytes, for reading three matrices and writing one",
		work:  bench.Work{Flops: 2 * n * n * n, Fresh: 24 * n * n, Cycles: 25 * n * n, Shared: true}, trials: 2, bytes: 24 * n * n,
		measure: func(e *bench.Env) (float64, bool) {
			gflops, passed := dgemm.Measure(e, size)
			return together(e, gflops), passed
		},
	}
}
