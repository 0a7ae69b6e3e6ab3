// Package fourier is HPCC's FFT test: one forward transform on each rank, and one across ranks.
package fourier

import (
	"math"
	"math/bits"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/clock"
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/fft"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
	"github.com/flopdeck/flopdeck/shared"
)

// Group heads the test's figures.
var Group = shared.Group{Title: "FFT", About: "Transforms one long complex vector, which needs arithmetic, memory and the network at once."}

// details are in the order of measurement.details.
var details = []shared.Figure{
	{Key: "_maxErr", Label: "Max Error", About: "The largest difference between the input and the inverse of its transform."},
	{Key: "_GenerationTime", Label: "generation time", Unit: "s", About: "Filling the vector, which is not scored."},
	{Key: "_TuningTime", Label: "planning time", Unit: "s", About: "Making the tables of roots, which is not scored."},
	{Key: "_Time", Label: "time", Unit: "s", About: "The forward transform."},
	{Key: "_InverseTime", Label: "inverse time", Unit: "s", About: "The inverse transform, which only serves the check."},
}

func work(points float64) bench.Work {
	return bench.Work{Flops: 40 * points * math.Log2(points), Fresh: 32 * points, Cycles: 70 * points, Shared: true}
}

// LocalSteps returns the Star and Single tests for n points, a power of two.
func LocalSteps(m bench.Machine, n int, threshold float64) []bench.Step {
	sizes := bench.Figures{Group: Group.Title}
	sizes.Add("FFT_N", "FFT N", "", "The points in each rank's own vector.", bench.IsInt(n))
	return bench.Local{
		Name: "FFT", Group: Group.Title, Sizes: sizes.List, Details: details,
		Scores: []shared.Figure{{Key: "_Gflops", Label: "FFT", Unit: "GFlop/s", About: "The rate per rank of a transform, counted as 5·n·log₂n operations"}},
		Work:   work(float64(n)), Bytes: 32 * float64(n),
		Run: func(e *bench.Env, together *comm.Comm) bench.Outcome {
			got := measure(e, together, n, 0, n, func() transform { return fft.NewPlan(e.Arena, e.Kernels, e.Team, n).Forward })
			return bench.Outcome{Scores: []float64{got.gflops(n)}, Details: got.details(), Passed: got.passes(n, threshold)}
		},
	}.Steps(m)
}

// Measure transforms n points on each of some ranks at once. It returns this rank's GFlop/s, and whether its transform is right.
func Measure(e *bench.Env, together *comm.Comm, n int) (gflops float64, passed bool) {
	defer e.Arena.Release()
	got := measure(e, together, n, 0, n, func() transform { return fft.NewPlan(e.Arena, e.Kernels, e.Team, n).Forward })
	return got.gflops(n), got.passes(n, bench.Threshold)
}

// transform works on x in place, and may overwrite the other vector.
type transform func(x, spare []complex128)

type measurement struct{ maxErr, generation, tuning, forward, inverse float64 }

func (m measurement) details() []float64 {
	return []float64{m.maxErr, m.generation, m.tuning, m.forward, m.inverse}
}

func (m measurement) gflops(n int) float64 {
	return 5 * float64(n) * math.Log2(float64(n)) / m.forward / 1e9
}

func (m measurement) passes(n int, threshold float64) bool {
	return m.maxErr/(bench.Eps*math.Log(float64(n))) < threshold
}

// measure transforms the count points from first on of a vector of n, and back again.
func measure(e *bench.Env, together *comm.Comm, n, first, count int, plan func() transform) (m measurement) {
	x, spare := mem.Make[complex128](e.Arena, count), mem.Make[complex128](e.Arena, count)
	start := clock.Now()
	lap := func() float64 {
		previous := start
		start = clock.Now()
		return start.Sub(previous).Seconds()
	}
	forward := plan()
	m.tuning = lap()
	together.Barrier() // the time that a system takes to provide memory varies widely, and belongs to no rank's score
	lap()
	input := streamAt(first)
	for i := range x {
		x[i] = input.next()
	}
	e.World.Phase("timed")
	m.generation = lap()
	forward(x, spare)
	m.forward = lap()
	e.World.Phase("check")

	// The inverse is the conjugate of the transform of the conjugate, over n.
	for i, z := range x {
		x[i] = complex(real(z)/float64(n), -imag(z)/float64(n))
	}
	forward(x, spare)
	m.inverse = lap()
	input = streamAt(first)
	for _, z := range x {
		want := input.next()
		re, im := real(z)-real(want), -imag(z)-imag(want)
		m.maxErr = max(m.maxErr, re*re+im*im)
	}
	m.maxErr = math.Sqrt(m.maxErr)
	return m
}

// stream is Bailey and Crandall's generator: z/3^33, with z multiplied by 2^53 modulo 3^33 at each step.
type stream uint64

const (
	modulus    = 5559060566555523
	multiplier = 1<<53 - modulus
)

// streamAt returns the stream that stands before a point of the vector.
func streamAt(point int) stream {
	mulMod := func(a, b uint64) uint64 {
		high, low := bits.Mul64(a, b)
		return bits.Rem64(high, low, modulus)
	}
	z := uint64(modulus / 2)
	for k, power := 2*point, uint64(multiplier); k > 0; k, power = k/2, mulMod(power, power) {
		if k%2 == 1 {
			z = mulMod(z, power)
		}
	}
	return stream(z)
}

func (s *stream) next() complex128 { return complex(s.step(), s.step()) }

// step finds the quotient with a reciprocal, which is at most one too small, in place of dividing.
func (s *stream) step() float64 {
	const reciprocal = multiplier << 64 / modulus
	quotient, _ := bits.Mul64(uint64(*s), reciprocal)
	z := uint64(*s)*multiplier - quotient*modulus
	*s = stream(min(z, z-modulus))
	return float64(int64(*s)) * (1.0 / modulus)
}
