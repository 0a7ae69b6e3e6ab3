package hpl

import (
	"fmt"
	"slices"
	"testing"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/benchtest"
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/commtest"
	"github.com/flopdeck/flopdeck/ranks/internal/dist"
	"github.com/flopdeck/flopdeck/ranks/internal/kernel"
	"github.com/flopdeck/flopdeck/ranks/internal/lu"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
	"github.com/flopdeck/flopdeck/shared"
)

func solve(t *testing.T, ranks int, in *shared.HPLInput) *shared.Section {
	t.Helper()
	return benchtest.Rig{Ranks: ranks}.RunStep(t, func(m bench.Machine) bench.Step { return Step(m, in) })
}

func TestColumnZero(t *testing.T) {
	want := []float64{-5.159944193766641e-05, 0.38413122531282284, 0.4436836675989427}
	for _, c := range []struct{ p, nb int }{{1, 1}, {1, 64}, {2, 1}, {2, 2}, {3, 1}} {
		commtest.Run(t, c.p, func(world *comm.Comm) {
			var arena mem.Arena
			defer arena.Release()
			grid := dist.NewGrid(world, shared.Grid{P: c.p, Q: 1}, world.Rank(), false)
			s := lu.New(&arena, kernel.Best(), nil, grid, sweep(benchtest.Input(10, c.nb, c.p, 1))[0])
			generate(s)
			for local, got := range s.A.Col(0) {
				if i := s.Rows.Global(local); i < len(want) && got != want[i] {
					t.Errorf("%+v: element %d is %v, want %v", c, i, got, want[i])
				}
			}
		})
	}
}

func TestNormsAreThoseOfHPL(t *testing.T) {
	want := map[int][]string{
		200:  {"55.3842", "54.5834", "0.49867", "1401.08", "26.178"},
		1000: {"263.865", "262.773", "0.499776", "2619.63", "11.3513"},
	}
	for i, c := range []struct{ n, nb, p, q int }{
		{200, 1, 1, 2}, {200, 7, 2, 3}, {200, 50, 3, 2}, {200, 200, 2, 2}, {200, 999, 1, 1}, {200, 33, 5, 1}, {1000, 80, 2, 2}, {1000, 129, 1, 3},
	} {
		if c.n > 200 && testing.Short() {
			continue
		}
		in := benchtest.Input(c.n, c.nb, c.p, c.q)
		in.ColumnMajor = i%2 == 1
		s := solve(t, c.p*c.q, in)
		var got []string
		for _, key := range []string{"Anorm1", "AnormI", "BnormI", "Xnorm1", "XnormI"} {
			got = append(got, s.Value("HPL_"+key).Digits(6))
		}
		if !slices.Equal(got, want[c.n]) || s.Verdict != shared.Passed {
			t.Errorf("%+v: %s with norms %v, want %v", c, s.Verdict, got, want[c.n])
		}
	}
}

func TestSweepOrderAndCodes(t *testing.T) {
	in := &shared.HPLInput{
		Grids: []shared.Grid{{P: 1, Q: 2}, {P: 1, Q: 1}}, N: []int{9, 0}, NB: []int{4, 3}, Depth: []int{0, 10}, Bcast: []int{5, 1},
		RFact: []int{0, 1}, PFact: []int{2, 0}, NBMin: []int{1, 16}, NDiv: []int{3, 2}, ColumnMajor: true, Threshold: 16,
	}
	s := solve(t, 2, in)
	table, fastest := s.Table("cases"), 0.0
	if len(table.Cases) != 512 || Cases(in) != 512 || s.Verdict != shared.Passed {
		t.Fatalf("%d of %g cases ran, and %s", len(table.Cases), Cases(in), s.Verdict)
	}
	for i, c := range table.Cases {
		// With two values in each list, the bits of a case's number pick them, from the outermost down.
		pick := func(bit int, values ...any) any { return values[i>>bit&1] }
		want := fmt.Sprintf("WC%v%v%v%v%v%v %v %v %v", pick(5, 0, 10), pick(4, 5, 1), pick(3, "L", "C"), pick(0, 3, 2), pick(2, "R", "L"), pick(1, 1, 16),
			pick(7, 9, 0), pick(6, 4, 3), pick(8, 2, 1))
		if got := fmt.Sprint(table.Value(c, "code"), table.Value(c, "n"), table.Value(c, "nb"), table.Value(c, "q")); got != want {
			t.Fatalf("case %d is %s, want %s", i, got, want)
		}
		fastest = max(fastest, table.Value(c, "gflops").Float())
	}
	if got := s.Value("HPL_Tflops").Float(); got != fastest/1000 {
		t.Errorf("the summary has %g TFlop/s, and the fastest case %g GFlop/s", got, fastest)
	}
}

func TestTheLastSampleOfTheRateCoversAWholeTurn(t *testing.T) {
	for n, want := range map[int]int{5: 1, 128: 8, 130: 8, 143: 8} { // a turn has 16 columns
		if got := len(solve(t, 2, benchtest.Input(n, 8, 1, 2)).Table("rate").Cases); got != want {
			t.Errorf("N = %d has %d samples, want %d", n, got, want)
		}
	}
}

func TestThresholdDecidesTheVerdict(t *testing.T) {
	for _, c := range []struct {
		n         int
		threshold float64
		want      shared.Verdict
	}{{50, 16, shared.Passed}, {0, 16, shared.Passed}, {50, 1e-9, shared.Failed}, {50, 0, shared.Unchecked}, {50, -16, shared.Unchecked}} {
		in := benchtest.Input(c.n, 8, 2, 2)
		in.Threshold = c.threshold
		score := solve(t, 4, in).Figure("HPL_Tflops")
		if score.Verdict != c.want || slices.Contains(score.Caveats, bench.NotChecked) != (c.want == shared.Unchecked) {
			t.Errorf("%+v: %s, with caveats %v", c, score.Verdict, score.Caveats)
		}
	}
}

func TestTheLargestValuesOfAnInputRun(t *testing.T) {
	in := benchtest.Input(40, 9, 2, 2)
	for _, list := range []*[]int{&in.NB, &in.NBMin, &in.NDiv, &in.Depth} {
		*list = append(*list, bench.MaxSize)
	}
	if s := solve(t, 4, in); s.Verdict != shared.Passed {
		t.Errorf("the verdict is %q", s.Verdict)
	}
}
