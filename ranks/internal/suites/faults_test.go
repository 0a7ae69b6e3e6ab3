package suites_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/benchtest"
	"github.com/flopdeck/flopdeck/shared"
)

// Rank 1 of two is the one that Single mode draws, and its fault must reach rank 0's verdict.
func TestAFaultyRankFailsEverySection(t *testing.T) {
	for command, spoil := range map[string]benchtest.Fault{
		"hpl n=120 nb=16": benchtest.WrongProduct, "hpl n=120 nb=16 grid=2x1": benchtest.WrongProduct, "dgemm n=50": benchtest.WrongProduct,
		"stream n=1000": benchtest.WrongTriad, "ptrans n=100": benchtest.WrongTranspose, "fft n=4096": benchtest.WrongButterfly, "randomaccess n=1024": benchtest.LostUpdates,
		"gemm m=40 n=40 k=40": benchtest.WrongProduct, "gemm m=40 n=40 k=40 algorithm=dot": benchtest.WrongProduct,
	} {
		for _, damage := range []float64{1e-7, math.NaN(), math.Inf(1)} {
			for faulty := range 2 {
				t.Run(fmt.Sprintf("%s, off by %g on rank %d", command, damage, faulty), func(t *testing.T) {
					result := run(t, benchtest.Rig{Ranks: 2, Kernels: spoil.On(faulty, damage)}, command)
					for _, s := range result.Sections {
						want := shared.Failed
						if drawn := s.Figure(s.Name + "_Rank"); drawn != nil && drawn.Value.Int() != faulty {
							want = shared.Passed
						}
						for _, f := range s.Figures {
							if s.Verdict != want || f.Better != "" && f.Verdict != want {
								t.Fatalf("%s is %q and its %s %q, want %q", s.Name, s.Verdict, f.Key, f.Verdict, want)
							}
						}
					}
				})
			}
		}
	}
}

// The ranks compute soundly here, and one number of each long message changes on its way.
func TestADamagedMessageFailsTheSectionThatSentIt(t *testing.T) {
	for command, section := range map[string]string{
		"hpl n=120 nb=16": "HPL", "hpl n=120 nb=16 grid=2x1": "HPL", "ptrans n=100": "PTRANS", "fft n=4096": "MPIFFT",
		"gemm m=40 n=40 k=40": "Gemm", "gemm m=40 n=40 k=40 algorithm=stationary-a": "Gemm", "gemm m=40 n=40 k=40 algorithm=stationary-b": "Gemm",
	} {
		result := run(t, benchtest.Rig{Ranks: 2, Tamper: func(_ int, payload []byte) {
			if len(payload) > 1000 { // which spares the pivots and the ranks' agreements
				payload[len(payload)/16*8+6] ^= 1
			}
		}}, command)
		for _, s := range result.Sections {
			if want := bench.Verdict(s.Name != section); s.Verdict != want {
				t.Errorf("%s: %s is %q, want %q", command, s.Name, s.Verdict, want)
			}
		}
	}
}
