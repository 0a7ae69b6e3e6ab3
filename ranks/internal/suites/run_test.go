package suites_test

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/benchtest"
	"github.com/flopdeck/flopdeck/ranks/internal/commtest"
	"github.com/flopdeck/flopdeck/ranks/internal/kernel"
	"github.com/flopdeck/flopdeck/ranks/internal/kernel/kerneltest"
	"github.com/flopdeck/flopdeck/ranks/internal/suites"
	"github.com/flopdeck/flopdeck/shared"
)

// parse reads a command such as "hpl n=100 nb=8".
func parse(command string, ranks int) shared.Spec {
	words := strings.Fields(command)
	spec := shared.Spec{Suite: words[0], Ranks: ranks, Options: map[string]string{}}
	for _, word := range words[1:] {
		name, value, _ := strings.Cut(word, "=")
		spec.Options[name] = value
	}
	return spec
}

func run(t *testing.T, rig benchtest.Rig, command string) *shared.Plan {
	t.Helper()
	return rig.Run(t, func(m bench.Machine) []bench.Step {
		plan, err := suites.Plan(bench.Request{Spec: parse(command, m.Ranks), Machine: m})
		if err != nil {
			panic(err)
		}
		return plan.Steps
	})
}

func TestEveryBenchmarkPasses(t *testing.T) {
	usual := commtest.Effort([]int{1, 2, 3, 6}, []int{1, 3})
	for command, counts := range map[string][]int{
		"hpcc n=131 nb=7": {1}, "hpcc n=53 nb=5": {2},
		"hpl n=1": usual, "hpl n=97 nb=5": usual, "hpl n=250 nb=1": {1, 2}, "hpl n=33 nb=2^40": usual, "hpl n=64 nb=8 grid=2x1": {2, 5},
		"dgemm n=1": {2}, "dgemm n=53": usual,
		"stream n=1": {2}, "stream n=1001": usual, "stream n=65541": {1},
		"ptrans n=1": usual, "ptrans n=301": usual,
		"randomaccess n=2": usual, "randomaccess n=2048": usual,
		"fft n=2": usual, "fft n=32": {1, 4, 8}, "fft n=512": usual, "fft n=8192": {1, 4},
		"beff n=1": {2}, "beff n=70001": {2, 3}, "beff n=100": {6},
		"gemm m=1 n=1 k=1": usual, "gemm m=37 n=41 k=29 nb=8": usual, "gemm m=9 n=7 k=5 nb=2^40": {1, 6},
		"gemm m=37 n=41 k=29 nb=8 algorithm=stationary-a": usual, "gemm m=9 n=7 k=5 nb=2^40 algorithm=stationary-a": {6},
		"gemm m=37 n=41 k=29 nb=8 algorithm=stationary-b": usual, "gemm m=9 n=7 k=5 nb=2^40 algorithm=stationary-b": {6},
		"gemm m=37 n=41 k=29 nb=8 algorithm=stationary-c inst=false r=2": {2, 6},
		"gemm m=37 n=41 k=29 algorithm=dot":                              usual, "gemm m=1 n=1 k=5000 inst=false": usual,
		"gemm m=1103 n=3 k=1001":               {6}, // A is spread in several pieces
		"gemm m=37 n=41 k=30 algorithm=cannon": {1, 4, 9},
	} {
		for _, ranks := range counts {
			t.Run(fmt.Sprintf("%s on %d", command, ranks), func(t *testing.T) {
				checkResult(t, run(t, benchtest.Rig{Ranks: ranks}, command), ranks)
			})
		}
	}
}

func TestThreadsShareEachBenchmarkThatTakesThem(t *testing.T) {
	for _, command := range []string{
		"dgemm n=131", "hpl n=200 nb=16", "hpl n=200 nb=16 grid=2x1", "stream n=1001", "stream n=3", "fft n=8192", "fft n=32",
		"gemm m=90 n=130 k=70 nb=16", "gemm m=90 n=130 k=70 nb=16 inst=false",
	} {
		for _, s := range run(t, benchtest.Rig{Ranks: 2, Threads: 3}, command).Sections {
			if s.Verdict != shared.Passed {
				t.Errorf("%s: %s is %q", command, s.Name, s.Verdict)
			}
			if f := s.Figure("STREAM_Threads"); f != nil && f.Value.Int() != 3 {
				t.Errorf("%s: STREAM_Threads is %v", command, f.Value)
			}
		}
	}
}

func TestEveryKernelSetPasses(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T, set *kernel.Set) {
		for _, command := range []string{"hpl n=150", "dgemm n=61", "stream n=999", "ptrans n=77", "randomaccess n=256", "fft n=4096", "gemm m=31 n=50 k=27"} {
			checkResult(t, run(t, benchtest.Rig{Ranks: 2, Kernels: func(int) *kernel.Set { return set }}, command), 2)
		}
	})
}

func checkResult(t *testing.T, result *shared.Plan, ranks int) {
	t.Helper()
	if _, err := json.Marshal(result); err != nil {
		t.Error(err)
	}
	for i := range result.Sections {
		s := &result.Sections[i]
		if s.Name == "LatencyBandwidth" && ranks == 1 {
			if slices.ContainsFunc(s.Figures, func(f shared.Figure) bool { return !f.Value.IsZero() }) {
				t.Error("one rank has a latency or a bandwidth")
			}
			continue
		}
		for _, f := range s.Figures {
			x := f.Value.Float()
			if f.Value.IsZero() || f.Value.IsNumber() && (math.IsNaN(x) || math.IsInf(x, 0)) {
				t.Errorf("%s = %q", f.Key, f.Value)
			}
			if f.Better != "" && (f.Verdict != shared.Passed || !(x > 0)) {
				t.Errorf("the score %s = %v is %q", f.Key, f.Value, f.Verdict)
			}
		}
		for _, table := range s.Tables {
			if len(table.Cases) == 0 || slices.ContainsFunc(table.Cases, func(c shared.Case) bool { return slices.ContainsFunc(c.Values, shared.Value.IsZero) }) {
				t.Errorf("%s's table %s is incomplete: %v", s.Name, table.Key, table.Cases)
			}
		}
		checkRates(t, result, s)
	}
}

// checkRates compares each rate with what its formula makes of the sizes and the times.
func checkRates(t *testing.T, result *shared.Plan, s *shared.Section) {
	t.Helper()
	get := func(key string) float64 { return result.Value(key).Float() }
	same := func(what string, got, want float64) {
		if !(math.Abs(got-want) <= 1e-9*want) {
			t.Errorf("%s: %s is %g, but its formula gives %g", s.Name, what, got, want)
		}
	}
	// The times of a Star section are rank 0's, and its scores the means of the ranks.
	follows := func(key string, work float64, timeKey string) {
		f := s.Figure(key)
		own := f.Value.Float()
		if f.PerRank != nil {
			mean := 0.0
			for _, rate := range f.PerRank {
				mean += rate.Float() / float64(len(f.PerRank))
			}
			same(key, own, mean)
			own = f.PerRank[0].Float()
		}
		same(key, own, work/get(timeKey)/1e9)
	}
	rows := func(key string, visit func(cell func(string) float64)) {
		if table := s.Table(key); table != nil {
			for _, c := range table.Cases {
				visit(func(column string) float64 { return table.Value(c, column).Float() })
			}
		}
	}
	switch test := strings.TrimPrefix(strings.TrimPrefix(s.Name, "Star"), "Single"); test {
	case "HPL":
		n := get("HPL_N")
		follows("HPL_Tflops", (2.0/3*n*n*n+1.5*n*n)/1000, "HPL_time")
	case "STREAM":
		for op, bytes := range map[string]float64{"_Copy": 16, "_Scale": 16, "_Add": 24, "_Triad": 24} {
			follows(s.Name+op, bytes*get("STREAM_VectorSize"), s.Name+op+"MinTime")
		}
	case "PTRANS":
		slowest := 0.0
		rows("runs", func(cell func(string) float64) { slowest = max(slowest, cell("time")) })
		same("PTRANS_GBs", get("PTRANS_GBs"), 8*get("PTRANS_n")*get("PTRANS_n")/slowest/1e9)
	case "RandomAccess", "RandomAccess_LCG":
		follows(s.Name+"_GUPs", 4*get(test+"_N"), s.Name+"_Time")
	case "MPIRandomAccess", "MPIRandomAccess_LCG":
		follows(test+"_GUPs", get(test+"_ExeUpdates"), test+"_time")
		same("the number of wrong words", get(test+"_Errors"), 0)
	case "FFT", "MPIFFT":
		n := get(test + "_N")
		follows(s.Name+"_Gflops", 5*n*math.Log2(n), s.Name+"_Time")
	case "LatencyBandwidth":
		rows("pingpong", func(cell func(string) float64) { same("minRate", cell("minRate"), cell("bytes")/cell("maxTime")/1e3) })
		rings := s.Table("rings")
		for order, column := range map[string]string{"Naturally": "natural", "Randomly": "random"} {
			short, long := rings.Cases[0], rings.Cases[1]
			same(order, get(order+"OrderedRingLatency_usec"), rings.Value(short, column).Float())
			same(order, get(order+"OrderedRingBandwidth_GBytes"), rings.Value(long, "bytes").Float()/rings.Value(long, column).Float()/1e3)
		}
	case "Gemm":
		flops, height, width := 2*get("Gemm_m")*get("Gemm_n")*get("Gemm_k"), get("Gemm_LocalRows"), get("Gemm_LocalCols")
		follows("Gemm_Gflops", flops, "Gemm_time")
		follows("Gemm_SequentialGflops", flops, "Gemm_SequentialTime")
		rows("panels", func(cell func(string) float64) {
			same("gatherARate", cell("gatherARate"), 8*height*cell("width")/cell("gatherA")/1e6)
			same("gatherBRate", cell("gatherBRate"), 8*width*cell("width")/cell("gatherB")/1e6)
			same("multiplyRate", cell("multiplyRate"), 2*height*width*cell("width")/cell("multiply")/1e9)
		})
	}
}
