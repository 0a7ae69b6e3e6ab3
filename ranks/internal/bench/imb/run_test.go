package imb

import (
	"fmt"
	"math"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/benchtest"
	"github.com/flopdeck/flopdeck/ranks/internal/coll"
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/commtest"
	"github.com/flopdeck/flopdeck/ranks/internal/kernel"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
	"github.com/flopdeck/flopdeck/shared"
)

const everything = "include=PingPongSpecificSource,PingPongAnySource,PingPingSpecificSource,PingPingAnySource,Uniband,Biband window_size=3 "

func run(t *testing.T, rig benchtest.Rig, options string) *shared.Plan {
	t.Helper()
	return rig.Run(t, func(m bench.Machine) []bench.Step {
		plan, err := Suite.Plan(request(m, options))
		if err != nil {
			t.Error(err)
		}
		return plan.Steps
	})
}

// column returns the values of one column, with commas between.
func column(s *shared.Section, key string) string {
	var values []string
	for _, c := range s.Tables[0].Cases {
		values = append(values, s.Tables[0].Value(c, key).String())
	}
	return strings.Join(values, ",")
}

func TestEveryBenchmarkPasses(t *testing.T) {
	for _, ranks := range commtest.Effort([]int{1, 2, 3, 5}, []int{1, 3}) {
		for _, options := range []string{
			"iter=2 msgsize=0,3,70001",
			"iter=3 msgsize=5,300 check=true root_shift=on off_cache=1 multi=1 red_data_type=char",
			"iter=2 msgsize=9 iter_policy=auto sync=off multi=0 data_type=int red_data_type=double",
		} {
			result := run(t, benchtest.Rig{Ranks: ranks}, everything+options)
			for i, b := range catalog {
				s, want := &result.Sections[i], shared.Passed
				invalid := ranks == 1 && (b.kind == pair || b.kind == band)
				if invalid || b.kind == barrier {
					want = ""
				}
				if s.Verdict != want || s.Value(s.Name+"_Latency").Float() > 0 == invalid || (column(s, "note") == tooFewRanks) != invalid {
					t.Errorf("%s on %d ranks with %s: verdict %q, notes %q", s.Name, ranks, options, s.Verdict, column(s, "note"))
				}
			}
		}
	}
}

func TestAWrongByteFailsItsRow(t *testing.T) {
	// Only the data of the second size is that long. The byte is the most significant of a number.
	rig := benchtest.Rig{Ranks: 3, Tamper: func(_ int, payload []byte) {
		if len(payload) >= 1000 {
			payload[len(payload)-1] ^= 1
		}
	}}
	for _, s := range run(t, rig, everything+"exclude=Barrier,Reduce_local iter=1 npmin=3 msgsize=8,4096").Sections {
		if cases := s.Tables[0].Cases; s.Verdict != shared.Failed || cases[0].Verdict != shared.Passed || cases[1].Verdict != shared.Failed {
			t.Errorf("%s is %q, with rows %q and %q", s.Name, s.Verdict, cases[0].Verdict, cases[1].Verdict)
		}
	}
}

// Reduce_local sends nothing that could be damaged.
func TestAWrongLocalSumFailsItsRow(t *testing.T) {
	for name, add := range map[string]func(dst, x, y []float32){
		"a copy": func(dst, x, _ []float32) { copy(dst, x) },
		"short":  func(dst, x, y []float32) { kernel.Best().AddFloat32(dst[:len(dst)-1], x, y) },
	} {
		set := *kernel.Best()
		set.AddFloat32 = add
		rig := benchtest.Rig{Ranks: 1, Kernels: func(int) *kernel.Set { return &set }}
		if s := run(t, rig, "iter=1 msgsize=400 benchmarks=Reduce_local").Sections[0]; s.Verdict != shared.Failed {
			t.Errorf("a sum that is %s is %q", name, s.Verdict)
		}
	}
}

func TestCheckSeesOneWrongRepetition(t *testing.T) {
	for _, name := range []string{"PingPong", "Exchange", "Bcast"} {
		for _, tag := range []int{dataTag, leftwardTag} {
			if tag == leftwardTag && name != "Exchange" {
				continue
			}
			var messages atomic.Int32
			rig := benchtest.Rig{Ranks: 2, Tamper: func(got int, payload []byte) {
				if len(payload) == 4096 && got == tag && messages.Add(1) == 15 {
					payload[77] ^= 1
				}
			}}
			s := &run(t, rig, "iter=10 msgsize=8,4096 check=true benchmarks="+name).Sections[0]
			if got := column(s, "defects"); got != "0,1" || s.Verdict != shared.Failed {
				t.Errorf("%s with tag %d damaged is %q, with defects %s", name, tag, s.Verdict, got)
			}
		}
	}
}

func TestForcedAlgorithmsRunAndDoNotOutliveTheStep(t *testing.T) {
	for _, b := range catalog {
		if b.kind != collective {
			continue
		}
		for _, algorithm := range b.op.Algorithms() {
			options := fmt.Sprintf("iter=1 npmin=5 msgsize=40 benchmarks=%s algorithm=%s=%s", b.name, b.op, algorithm)
			if s := &run(t, benchtest.Rig{Ranks: 5}, options).Sections[0]; column(s, "algorithm") != algorithm || s.Verdict != shared.Passed {
				t.Errorf("%s: ran %s, verdict %q", options, column(s, "algorithm"), s.Verdict)
			}
		}
	}
	result := benchtest.Rig{Ranks: 2}.Run(t, func(m bench.Machine) []bench.Step {
		forced, _ := Suite.Plan(request(m, "iter=1 msgsize=8 benchmarks=Allreduce algorithm=allreduce=ring"))
		free, _ := Suite.Plan(request(m, "iter=1 msgsize=8 benchmarks=Allreduce"))
		return append(forced.Steps, free.Steps...)
	})
	if got := column(&result.Sections[1], "algorithm"); got != coll.Allreduce.Algorithms()[0] {
		t.Errorf("the next step ran %s", got)
	}
}

func TestRatesFollowFromTheSlowestRank(t *testing.T) {
	result := run(t, benchtest.Rig{Ranks: 4}, "iter=2 npmin=4 msgsize=1000 window_size=3 benchmarks=PingPong,Sendrecv,Exchange,Uniband,Biband")
	for i, factor := range []float64{1, 2, 4, 3 * 2, 2 * 3 * 2} {
		s := &result.Sections[i]
		want := factor * 1000 / s.Tables[0].Value(s.Tables[0].Cases[0], "t_max").Float()
		if got := s.Value(s.Name + "_Bandwidth").Float(); !(math.Abs(got/want-1) < 1e-9) {
			t.Errorf("%s: %g MB/s, want %g", s.Name, got, want)
		}
	}
}

func TestASkipEndsItsBenchmarkAlone(t *testing.T) {
	for _, c := range []struct{ options, processes, note string }{
		{"msgsize=8,1000000,16 mem=0.001", "2,2", "out-of-mem.; needed X=   0.003 GB"},
		{"msgsize=8,1073741824 msglog=30", "2,2", "int-overflow;"},
		{"msgsize=8 time=1e-12", "2", "time-out.;"},
	} {
		result := run(t, benchtest.Rig{Ranks: 3}, "iter=1 benchmarks=Allgatherv,Barrier "+c.options)
		s := &result.Sections[0]
		if column(s, "processes") != c.processes || !strings.Contains(column(s, "note"), c.note) || result.Sections[1].Tables[0].Cases == nil {
			t.Errorf("%s: rows for %s processes, notes %q", c.options, column(s, "processes"), column(s, "note"))
		}
	}
}

func TestRepetitionsAllocateNothing(t *testing.T) {
	for _, b := range catalog {
		if b.kind == pair || b.kind == band {
			continue // they need a second rank, whose allocations would be counted too
		}
		s := sweepOf(t, b.name, 1, "")
		commtest.Run(t, 1, func(world *comm.Comm) {
			var arena mem.Arena
			defer arena.Release()
			trial := newTrial(s, team{active: world, group: world, size: 1}, 64, &arena)
			if allocations := testing.AllocsPerRun(20, func() { trial.repeat(trial, 1) }); allocations > 0 {
				t.Errorf("%s allocates %g times", b.name, allocations)
			}
		})
	}
}
