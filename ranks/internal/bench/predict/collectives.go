package predict

import (
	"math"
	"slices"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/coll"
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/model"
)

var (
	broadcastGroup   = shared.Group{Title: "Broadcast", About: "One message from rank 0 to all, by each algorithm."}
	collectivesGroup = shared.Group{Title: "Other collectives", About: "Each with a short and a long n: the bytes of the vector, or of all blocks of a rank."}
)

// A collective is one case.
type collective struct {
	model.Work
	op    coll.Operation
	bytes int
}

// collectives returns the cases of the broadcasts, and those of the other operations.
func (x *experiment) collectives() (broadcasts, others []collective) {
	// Every rank has a block of whole elements.
	unit := 8 * x.expected.Ranks
	for _, w := range model.Collectives() {
		op := coll.Barrier
		for op.String() != w.Operation {
			op++
		}
		switch op {
		case coll.Bcast:
			for _, size := range x.sizes(16) {
				broadcasts = append(broadcasts, collective{w, op, size / 8 * 8})
			}
		case coll.Barrier:
			others = append(others, collective{w, op, 0})
		default:
			others = append(others, collective{w, op, unit}, collective{w, op, max(2, x.bytes/unit) * unit})
		}
	}
	return broadcasts, others
}

func (x *experiment) collectiveSteps() []bench.Step {
	const about = "From a common start until the last rank is done, at best. An error is negative if the prediction is the shorter."
	size, parts := shared.Column{Label: "n", Unit: "B"}, []string{"latency", "bandwidth", "compute"}
	broadcasts, others := x.collectives()
	curves := comparison(broadcastGroup, about, size, append(parts, "operation", "formula")...)
	curves.Charts = []shared.Chart{{Kind: shared.Lines, X: "size", Y: []string{"measured", "predicted"}, Split: []string{"algorithm"}, LogX: true, LogY: true}}
	first := x.collectiveStep("Bcast", broadcasts, curves)
	works := slices.DeleteFunc(model.Collectives(), func(w model.Work) bool { return w.Operation != coll.Bcast.String() })
	first.Section.Tables = append(first.Section.Tables, formulas(broadcastGroup, model.Symbols, works...))
	return []bench.Step{first, x.collectiveStep("Collectives", others, comparison(collectivesGroup, about, size, parts...))}
}

func (x *experiment) collectiveStep(name string, all []collective, table shared.Table) bench.Step {
	f, worstKey := bench.Figures{Group: table.Group}, "Predict_"+name+"_Error"
	f.Add(worstKey, "Largest error", "%", "Of a prediction, against its measurement. It is negative if the prediction is the shorter.")
	longest := 0
	step := bench.Step{Section: shared.Section{Name: "Predict" + name, Figures: f.List, Tables: []shared.Table{table}}}
	for _, c := range all {
		longest = max(longest, c.bytes)
		step.Section.Expected += float64(x.trials(x.lap(c))) * x.lap(c)
	}
	step.Bytes = 5 * float64(longest)
	step.AllBytes = step.Bytes * float64(x.expected.Ranks)
	step.Run = func(e *bench.Env) {
		e.World.Reserve(longest)
		out, in := mem.Make[float64](e.Arena, longest/8), mem.Make[float64](e.Arena, longest/8)
		cases, watch, worst, allRight := e.Record(table.Key, len(all)), x.newStopwatch(e), 0.0, true
		for i, c := range all {
			seconds, right := c.measure(&watch, out[:c.bytes/8], in[:c.bytes/8], x.trials(x.lap(c)))
			worst, allRight = farther(worst, x.compare(e, cases, c.Work, c.bytes, seconds, right)), allRight && right
			e.Live.Advance(float64(i+1) / float64(len(all)))
		}
		if allRight {
			e.SetReal(worstKey, worst)
		}
	}
	return step
}

// lap estimates one trial, with the agreements on its start and its end.
func (x *experiment) lap(c collective) float64 {
	m := x.expected
	return c.Predict(m, float64(c.bytes)).Total() + 3*(math.Log2(float64(m.Ranks))+1)*(m.Latency+50e-6*m.Sharing)
}

// measure returns the best time, and whether every trial gave every rank the right result.
func (c collective) measure(watch *stopwatch, out, in []float64, trials int) (seconds float64, right bool) {
	bound := watch.world.Using(c.op, c.Algorithm)
	seconds, right = math.Inf(1), true
	for trial := range trials {
		for i := range out {
			out[i], in[i] = entry(bound.Rank(), i, trial), -1
		}
		seconds = min(seconds, watch.time(func() { c.call(bound, out, in) }))
		right = right && c.holds(bound, out, in, trial)
	}
	return seconds, bench.Everywhere(watch.world, right)
}

// entry is what a rank starts with at an index. Sums of entries are exact.
func entry(rank, index, trial int) float64 { return float64((rank + 1) * (index + trial + 1)) }

func (c collective) call(bound *comm.Comm, out, in []float64) {
	switch c.op {
	case coll.Bcast:
		comm.Bcast(bound, out, 0)
	case coll.Reduce:
		comm.Reduce(bound, out, in, comm.Sum, 0)
	case coll.Allreduce:
		comm.Allreduce(bound, out, in, comm.Sum)
	case coll.Allgather:
		comm.Allgather(bound, out[:len(out)/bound.Size()], in)
	case coll.Alltoall:
		comm.Alltoall(bound, out, in)
	default:
		bound.Barrier()
	}
}

func (c collective) holds(bound *comm.Comm, out, in []float64, trial int) bool {
	ranks, me := bound.Size(), bound.Rank()
	if c.op == coll.Reduce && me != 0 {
		return true
	}
	for i, block := 0, len(in)/ranks; i < len(in); i++ {
		got, want := in[i], entry(0, i, trial)*float64(ranks*(ranks+1)/2)
		switch c.op {
		case coll.Bcast:
			got, want = out[i], entry(0, i, trial)
		case coll.Allgather:
			want = entry(i/block, i%block, trial)
		case coll.Alltoall:
			want = entry(i/block, me*block+i%block, trial)
		default:
		}
		if got != want {
			return false
		}
	}
	return true
}
