package roofline

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/benchtest"
	"github.com/flopdeck/flopdeck/ranks/internal/kernel"
	"github.com/flopdeck/flopdeck/ranks/internal/kernel/kerneltest"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
	"github.com/flopdeck/flopdeck/shared"
)

func run(t *testing.T, rig benchtest.Rig, only string) *shared.Plan {
	t.Helper()
	options := map[string]string{"only": only, "dgemm-n": "64", "hpl-n": "100", "fft-n": "4096", "stream-n": "1000", "largest": "9000"}
	return rig.Run(t, func(m bench.Machine) []bench.Step {
		p, err := plan(bench.Request{Spec: shared.Spec{Ranks: m.Ranks, Options: options}, Machine: m})
		if err != nil {
			panic(err)
		}
		for i, step := range p.Steps {
			p.Steps[i].Run = func(e *bench.Env) {
				e.Machine.Flops /= 1000 // shortens the trials of the peak
				step.Run(e)
			}
		}
		return p.Steps
	})
}

func TestEachKernelStandsAtItsIntensityUnderTheMeasuredRoof(t *testing.T) {
	for _, rig := range []benchtest.Rig{{Ranks: 1, Threads: 2}, {Ranks: 3}} {
		result := run(t, rig, onlyRoof)
		if len(result.Sections) != 1 || result.Sections[0].Verdict != shared.Passed {
			t.Fatalf("%+v gives %+v", rig, result.Sections)
		}
		peak, bandwidth, table := result.Value("Roofline_Peak").Float(), result.Value("Roofline_Bandwidth").Float(), result.Sections[0].Table(kernelsTable)
		for i, intensity := range []float64{1.0 / 12, 60.0 / 64, 6, 4} {
			cell := func(key string) float64 { return table.Value(table.Cases[i], key).Float() }
			if want := min(peak, intensity*bandwidth); cell("intensity") != intensity || cell("roof") != want || !(math.Abs(cell("share")*want/cell("rate")-100) < 1e-9) {
				t.Errorf("under %g GFlop/s and %g GB/s, row %d is %v", peak, bandwidth, i, table.Cases[i].Values)
			}
		}
		guides, ridge := table.Charts[0].Guides, [2]float64{peak / bandwidth, peak}
		if foot := guides[0].Points[0]; foot[1] != foot[0]*bandwidth || guides[0].Points[1] != ridge || guides[1].Points[0] != ridge || guides[1].Points[1][1] != peak {
			t.Errorf("the roof of %g GFlop/s and %g GB/s is drawn as %v", peak, bandwidth, guides)
		}
	}
}

func TestEveryKernelSetPasses(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T, set *kernel.Set) {
		result := run(t, benchtest.Rig{Ranks: 2, Kernels: func(int) *kernel.Set { return set }}, "both")
		if s := result.Sections; len(s) != 2 || s[0].Verdict != shared.Passed || s[1].Verdict != shared.Passed || len(s[1].Tables[0].Cases) != 4 {
			t.Errorf("the sections are %+v", s)
		}
	})
}

func TestAFaultFailsTheKernelsThatMeetIt(t *testing.T) {
	for failing, fault := range map[string]benchtest.Fault{
		"DGEMM": benchtest.WrongProduct, "HPL": benchtest.WrongProduct, "STREAM": benchtest.WrongTriad, "FFT": benchtest.WrongButterfly,
	} {
		s := run(t, benchtest.Rig{Ranks: 2, Kernels: fault.On(1, 1e-3)}, onlyRoof).Sections[0]
		table := s.Table(kernelsTable)
		row := slices.IndexFunc(table.Cases, func(c shared.Case) bool { return c.Values[0].String() == failing })
		if s.Verdict != shared.Failed || table.Cases[row].Verdict != shared.Failed {
			t.Errorf("a wrong %s leaves the section %q and its row %q", failing, s.Verdict, table.Cases[row].Verdict)
		}
		// Only the FFT has no part in the roof.
		if drawn := len(table.Charts[0].Guides) > 0; drawn != (failing == "FFT") {
			t.Errorf("with a wrong %s, the roof is drawn: %t", failing, drawn)
		}
	}
	triad := *kernel.Best()
	triad.Triad = func(dst []float64, q float64, x, y []float64, streaming bool) {
		kernel.Best().Triad(dst, q, x, y, streaming)
		dst[len(dst)-1] += 1e-3
	}
	if s := run(t, benchtest.Rig{Ranks: 1, Kernels: func(int) *kernel.Set { return &triad }}, onlyCaches).Sections[0]; s.Figure("Caches_FarBandwidth").Verdict != shared.Failed {
		t.Errorf("a wrong Triad leaves the caches %q", s.Verdict)
	}
}

func TestTheChainVisitsEveryLineAndABrokenOneFails(t *testing.T) {
	var arena mem.Arena
	defer arena.Release()
	p := newProbe(&arena, kernel.Best(), 1<<16)
	for _, size := range workingSets(1 << 16) {
		p.link(size)
		seen := map[uint64]bool{}
		for at := uint64(0); !seen[at]; at = p.words[at] {
			seen[at] = true
		}
		if _, passed := p.latency(); !passed || len(seen) != size/lineBytes {
			t.Errorf("the ring in %d bytes has %d lines, and passes: %t", size, len(seen), passed)
		}
		p.words[p.place(5)] = p.place(7)
		if _, passed := p.latency(); passed {
			t.Errorf("a ring in %d bytes that skips a line passes", size)
		}
	}
}

func TestWorkingSetsAreNamedByTheirCache(t *testing.T) {
	markers := cacheMarkers([]shared.Node{{System: shared.System{Caches: []int{32 << 10, 1 << 20}}}})
	for size, want := range map[int]string{4096: "L1, 32 KiB", 32 << 10: "L1, 32 KiB", 48 << 10: "L2, 1 MiB", 2 << 20: "memory"} {
		if got := level(markers, size).String(); got != want {
			t.Errorf("%d bytes fit in %q, want %q", size, got, want)
		}
	}
}

func TestSizesThatCannotRunAreRefused(t *testing.T) {
	for option, value := range map[string]string{"fft-n": "1000", "largest": "100", "hpl-n": "2^30", "stream-n": "many", "dgemm-n": "2^30"} {
		_, err := plan(bench.Request{Spec: shared.Spec{Ranks: 2, Options: map[string]string{option: value}}, Machine: benchtest.Machine(2)})
		if err == nil || !strings.Contains(err.Error(), "--"+option) && !strings.Contains(err.Error(), "of memory") {
			t.Errorf("--%s %s gives %v", option, value, err)
		}
	}
}
