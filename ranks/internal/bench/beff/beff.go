// Package beff is HPCC's latency and bandwidth test: ping-pong between pairs, and rings of all ranks.
package beff

import (
	"cmp"
	"math"
	"slices"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/clock"
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
	"github.com/flopdeck/flopdeck/shared"
)

// LongMessage is the original's size for measuring bandwidth.
const LongMessage = 2_000_000

// method is how one message size is measured.
type method struct {
	bytes int
	// budget is the seconds that ping-pong may take; fewer pairs are sampled to keep within it.
	budget                 float64
	pingLoops, pingRepeats int
	ringLoops, ringRepeats int
	randomRings            int
}

var (
	shortened = shared.Caveat{
		Label: "shortened",
		About: "To keep the preset's time, the latency and bandwidth test sampled fewer pairs or random rings than HPCC does.",
	}
	otherSize = shared.Caveat{Label: "other message size", About: "Bandwidth was not measured with HPCC's messages of 2,000,000 bytes."}
)

// Step returns the test with long messages of some size. It is cut down if it would take more than
// limit seconds, which may be infinite.
func Step(m bench.Machine, long int, limit float64) bench.Step {
	step := bench.Step{Section: section(), Bytes: 4 * float64(long), AllBytes: 4 * float64(long) * float64(m.Ranks)}
	if long != LongMessage {
		step.Caveats = append(step.Caveats, otherSize)
	}
	methods := [2]method{{8, 10, 8, 5, 5, 8, 30}, {long, 30, 1, 2, 2, 3, 10}}
	for i := range methods {
		t := &methods[i]
		message := m.Latency + float64(t.bytes)/m.Bandwidth
		// A pair has the cores to itself, so it is quicker than a crowded ring.
		pairs := float64(m.Ranks*(m.Ranks-1)) * t.messagesPerPair() * message / max(1, float64(m.Ranks)/float64(m.Cores))
		ring := float64(t.ringRepeats*2*(t.ringLoops+3)*2) * message
		if rings := float64(t.randomRings+1) * ring; min(pairs, t.budget)+rings > limit/2 {
			t.budget, t.randomRings = min(t.budget, limit/4), min(t.randomRings, max(1, int(limit/4/ring)-1))
			step.Caveats = slices.Compact(append(step.Caveats, shortened))
		}
		step.Section.Expected += min(pairs, t.budget) + float64(t.randomRings+1)*ring
	}
	step.Run = func(e *bench.Env) {
		if e.World.Size() > 1 {
			run(e, methods)
		}
	}
	return step
}

func (t method) messagesPerPair() float64 { return float64(2 * (t.pingLoops + 1) * t.pingRepeats) }

// tester holds a rank's buffers, and what it has seen go wrong.
type tester struct {
	world   *comm.Comm
	out, in [2][]byte
	// shortest is the least time that a measurement must take to count.
	shortest float64
	damaged  int
}

func run(e *bench.Env, methods [2]method) {
	t := &tester{world: e.World, shortest: 10 * min(max(bench.Tick(), 1e-6), 1e-2)}
	for i := range 2 {
		size := max(methods[0].bytes, methods[1].bytes)
		t.out[i], t.in[i] = mem.Make[byte](e.Arena, size), mem.Make[byte](e.Arena, size)
	}
	e.World.Connect()
	pairRows, ringRows := e.Record("pingpong", len(methods)), e.Record("rings", len(methods))

	e.World.Phase("pingpong")
	var pairs [2]pairResult
	for i, m := range methods {
		start := clock.Now()
		pairs[i] = t.pingPongs(m)
		p := &pairs[i]
		pairRows.Add("", shared.Int(m.bytes), shared.Int(p.pairs),
			shared.Real(p.micros[0]), shared.Real(p.micros[1]), shared.Real(p.micros[2]),
			shared.Real(p.gigabytes[0]), shared.Real(p.gigabytes[1]), shared.Real(p.gigabytes[2]),
			shared.Real(1e6*p.probe), shared.Real(m.budget), shared.Real(1e6*p.estimate), shared.Int(p.affordable), shared.Int(p.clients),
			shared.Int(p.stride), shared.Real(clock.Since(start).Seconds()))
		e.Live.Advance(float64(i+1) / 4)
	}
	e.World.Phase("rings")
	var natural, random [2]float64
	for i, m := range methods {
		start := clock.Now()
		natural[i], random[i] = t.rings(m, e.Random())
		ringRows.Add("", shared.Int(m.bytes), shared.Int(m.randomRings), shared.Real(1e6*natural[i]), shared.Real(1e6*random[i]),
			shared.Real(clock.Since(start).Seconds()))
	}

	e.Judge(bench.Verdict(comm.AllreduceOne(e.World, t.damaged, comm.Sum) == 0))
	for i, statistic := range []string{"Min", "Avg", "Max"} {
		e.SetReal(statistic+"PingPongLatency_usec", pairs[0].micros[i])
		e.SetReal(statistic+"PingPongBandwidth_GBytes", pairs[1].gigabytes[i])
	}
	for order, seconds := range map[string][2]float64{"Naturally": natural, "Randomly": random} {
		e.SetReal(order+"OrderedRingLatency_usec", 1e6*seconds[0])
		e.SetReal(order+"OrderedRingBandwidth_GBytes", float64(methods[1].bytes)/seconds[1]/1e9)
	}
}

// mark writes the first and last byte of a message, as the original does.
func mark(message []byte, stamp int) { message[0], message[len(message)-1] = byte(stamp), byte(stamp) }

func (t *tester) expect(message []byte, stamp int) {
	if message[0] != byte(stamp) || message[len(message)-1] != byte(stamp) {
		t.damaged++
	}
}

// longer returns the loops with which to redo a measurement that was too short for the clock.
func longer(loops int) int { return cmp.Or(loops/2, 1) + loops }

var never = math.Inf(1)
