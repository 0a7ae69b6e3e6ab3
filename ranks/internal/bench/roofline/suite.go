// Package roofline measures what bounds a machine, its arithmetic and its memory, and sets four kernels against both.
// It also shows the caches, by timing ever larger working sets.
package roofline

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/shared"
)

const onlyRoof, onlyCaches = "roofline", "caches"

// Suite is the roofline and the sweep of the caches.
var Suite = bench.Suite{
	Suite: shared.Suite{
		Name: "roofline", Title: "Roofline and caches",
		About: "Places DGEMM, HPL, FFT and STREAM under the measured peak and bandwidth, and shows the caches by a sweep of sizes.",
		Options: []shared.Option{
			{Name: "only", Label: "Part", About: "Which of the two parts to run.", Default: "both", Choices: []string{"both", onlyRoof, onlyCaches}},
			{Name: "dgemm-n", Label: "DGEMM N", About: "Order of each rank's matrices.", Detail: true},
			{Name: "hpl-n", Label: "HPL N", About: "Order of the system that the ranks solve together.", Detail: true},
			{Name: "fft-n", Label: "FFT N", About: "Points in each rank's vector, a power of two.", Detail: true},
			{Name: "stream-n", Label: "STREAM size", About: "Elements in each of a rank's vectors.", Detail: true},
			{Name: "largest", Label: "Largest working set", About: "Bytes at which the sweep of the caches ends.", Detail: true},
		},
	},
	Plan: plan,
}

// sizes holds those of the four kernels, and the bytes of the largest working set.
type sizes struct{ dgemm, hpl, fft, stream, largest int }

func plan(r bench.Request) (p bench.Plan, err error) {
	s, err := sizesFor(r)
	if err != nil {
		return p, err
	}
	if r.Options["only"] != onlyCaches {
		p.Steps, p.Groups = append(p.Steps, roofStep(r.Machine, s)), append(p.Groups, roofGroup)
		p.ByPreset = r.Options["dgemm-n"] == "" || r.Options["hpl-n"] == ""
	}
	if r.Options["only"] != onlyRoof {
		p.Steps, p.Groups = append(p.Steps, cacheStep(r.Machine, s.largest)), append(p.Groups, cacheGroup)
	}
	if !r.Fits(p) {
		return p, r.TooLarge("roofline", p, "use smaller sizes or fewer ranks")
	}
	return p, nil
}

func sizesFor(r bench.Request) (s sizes, err error) {
	preset := presetSizes(r)
	size := func(option string, fallback int) int {
		n, wrong := r.Size(option, fallback)
		err = errors.Join(err, wrong)
		return n
	}
	s = sizes{size("dgemm-n", preset.dgemm), size("hpl-n", preset.hpl), size("fft-n", preset.fft), size("stream-n", preset.stream), size("largest", preset.largest)}
	switch {
	case err != nil:
	case s.fft < 2 || s.fft != bench.PowerOfTwo(s.fft):
		err = fmt.Errorf("--fft-n must be a power of two from 2 up, not %d", s.fft)
	case s.hpl > 1<<26:
		err = errors.New("--hpl-n may be at most 2^26")
	case s.largest < smallestSet || s.largest > largestSet:
		err = fmt.Errorf("--largest must be from %d to 2^36 bytes, not %d", smallestSet, s.largest)
	}
	return s, err
}

// presetSizes keeps the data of STREAM and FFT out of the caches, and gives DGEMM and HPL a share of the preset's time.
func presetSizes(r bench.Request) sizes {
	const usualCache = 32 << 20
	m, ranks := r.Machine, float64(r.Ranks)
	room := min(float64(m.Memory)/ranks, float64(cmp.Or(m.LeastMemory, m.Memory))) / 4
	beyond := 4 * float64(cmp.Or(m.Cache, usualCache)) / ranks
	flops := r.Budget() / 80 / m.Seconds(bench.Work{Flops: 1, Shared: true}, r.Ranks)
	return sizes{
		dgemm:   bench.Coarse(min(math.Cbrt(flops/2), math.Sqrt(room/24))),
		hpl:     bench.Coarse(min(math.Cbrt(3*flops*ranks), math.Sqrt(room*ranks/8))),
		fft:     max(2, bench.PowerOfTwo(int(min(max(beyond/16, 1<<20), room/32)))),
		stream:  max(1, int(min(max(beyond/8, 1<<20), room/24))),
		largest: max(smallestSet, bench.PowerOfTwo(min(16*cmp.Or(m.RankCache, m.Cache, usualCache)-1, cmp.Or(m.LeastMemory, m.Memory)/4))),
	}
}
