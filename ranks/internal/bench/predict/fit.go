package predict

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/dgemm"
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/model"
)

var fitGroup = shared.Group{
	Title: "The model",
	About: "A message of n bytes takes α + nβ. Every prediction below stands on that line and on the rate of a local product, and on nothing else.",
}

const localOrder = 768

func (x *experiment) fitStep() bench.Step {
	f := bench.Figures{Group: fitGroup.Title}
	f.Add(model.LatencyKey, "Fitted latency", "µs", "α: the time of a message without bytes, on the line through the ping-pong.", bench.Lower, bench.Headline)
	f.Add(model.BandwidthKey, "Fitted bandwidth", "MB/s", "1/β: the rate of each further byte, on the line through the ping-pong.", bench.Higher, bench.Headline)
	f.Add(model.GflopsKey, "Local product", "GFlop/s", "1/γ for a rank that works alone.", bench.Higher, bench.Headline)
	f.Add(model.SharingKey, "Ranks to a core", "", "How many take turns on a core. A flop takes so many times as long.", bench.Is(shared.Real(x.expected.Sharing)))
	f.Add(model.BytesKey, "Longest message", "B", "Of the ping-pong and the collectives.", bench.IsInt(x.bytes))
	f.Add(model.OrderKey, "Largest order", "", "Of the matrices in SUMMA and HPL.", bench.IsInt(x.order))
	section := shared.Section{Name: "PredictFit", Figures: f.List, Expected: 0.2, Tables: []shared.Table{{
		Key: "pingpong", Title: "Ping-pong", Group: fitGroup.Title,
		About: "Half the best round trip between the first rank and the last. The line is fitted for the least relative error.",
		Columns: []shared.Column{
			{Key: "size", Label: "Message", Unit: "B"}, {Key: "measured", Label: "Measured", Unit: "ms", Better: shared.Lower},
			{Key: "fitted", Label: "Fitted", Unit: "ms"}, {Key: "error", Label: "Error", Unit: "%"},
		},
		Charts: []shared.Chart{{Kind: shared.Lines, X: "size", Y: []string{"measured", "fitted"}, LogX: true, LogY: true}},
	}}}
	for _, size := range x.sizes(4) {
		section.Expected += float64(x.roundTrips(size)) * x.roundTrip(size)
	}
	bytes := float64(2*x.bytes + 24*localOrder*localOrder)
	return bench.Step{Section: section, Bytes: bytes, AllBytes: 2 * bytes, Once: true, Computes: true, Uncrowded: true, Run: x.fit}
}

// sizes returns those of messages, from short to longest, each so many times the one before.
func (x *experiment) sizes(factor int) (sizes []int) {
	for size := x.bytes; size >= 8; size /= factor {
		sizes = append(sizes, size)
	}
	slices.Reverse(sizes)
	return sizes
}

func (x *experiment) roundTrip(size int) float64 {
	return 2 * (x.expected.Latency + float64(size)/x.expected.Bandwidth)
}

func (x *experiment) roundTrips(size int) int { return 2 * x.trials(2*x.roundTrip(size)) }

func (x *experiment) fit(e *bench.Env) {
	e.World.Connect()
	cases, sizes := e.Record("pingpong", len(x.sizes(4))), x.sizes(4)
	bytes, seconds, intact := make([]float64, len(sizes)), make([]float64, len(sizes)), make([]bool, len(sizes))
	if me := e.World.Rank(); me == 0 || me == e.World.Size()-1 {
		out, in := mem.Make[byte](e.Arena, x.bytes), mem.Make[byte](e.Arena, x.bytes)
		for i, size := range sizes {
			bytes[i] = float64(size)
			seconds[i], intact[i] = pingPong(e.World, out[:size], in[:size], x.roundTrips(size))
		}
	}
	var found [3]float64
	if e.World.Barrier(); e.World.Rank() == 0 {
		latency, perByte := fitLine(bytes, seconds)
		for i, size := range sizes {
			line := latency + bytes[i]*perByte
			e.Judge(bench.Verdict(intact[i]))
			cases.Add(bench.Verdict(intact[i]), shared.Int(size), milli(seconds[i]), milli(line), errorOf(line, seconds[i], intact[i]))
		}
		best := 0.0
		for range 3 {
			gflops, right := dgemm.Measure(e, localOrder)
			best = max(best, gflops)
			e.Judge(bench.Verdict(right))
		}
		found = [3]float64{latency, 1 / perByte, best * 1e9}
		e.SetReal(model.LatencyKey, latency*1e6)
		e.SetReal(model.BandwidthKey, 1/perByte/1e6)
		e.SetReal(model.GflopsKey, best)
	}
	comm.Bcast(e.World, found[:], 0)
	x.fitted = model.Machine{Latency: found[0], Bandwidth: found[1], Flops: found[2], Ranks: x.expected.Ranks, Sharing: x.expected.Sharing}
}

// pingPong returns, on rank 0, half the best round trip, and whether every message came back as it went.
func pingPong(world *comm.Comm, out, in []byte, trips int) (seconds float64, intact bool) {
	seconds, intact = math.Inf(1), true
	for trip := range trips {
		if world.Rank() != 0 {
			comm.Recv(world, in, 0, 0)
			comm.Send(world, in, 0, 0)
			continue
		}
		for i := range out {
			out[i] = byte(i + i>>8 + trip)
		}
		seconds = min(seconds, bench.Timed(func() {
			comm.Send(world, out, world.Size()-1, 0)
			comm.Recv(world, in, world.Size()-1, 0)
		})/2)
		intact = intact && slices.Equal(out, in)
	}
	return seconds, intact
}

// fitLine weighs each point by its inverse square, or the longest messages alone would decide the latency.
func fitLine(bytes, seconds []float64) (latency, perByte float64) {
	weights := make([]float64, len(seconds))
	for i, t := range seconds {
		weights[i] = math.Pow(slices.Max(seconds)/t, 2)
	}
	latency, perByte = stat.LinearRegression(bytes, seconds, weights, false)
	// Noise can tilt a level line downwards, or push a steep one below the origin.
	const fastest = 1e-12
	return max(latency, 0), max(perByte, fastest)
}
