// Package bandwidth is LLNL's mpi_bandwidth: all pairs of ranks send messages back and forth at once,
// and every round trip is timed.
package bandwidth

import (
	"errors"
	"fmt"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/shared"
)

const (
	// mostRows bounds the table of pairs, which is kept in the result.
	mostRows = 20_000
	// budgetShare is this suite's part of a preset's time.
	budgetShare = 0.05
)

// Suite is the benchmark.
var Suite = bench.Suite{
	Suite: shared.Suite{
		Name: "bandwidth", Title: "Pairwise bandwidth", About: group.About, Compares: true, HasDefaults: true,
		Options: []shared.Option{
			{Name: "start", Label: "First size", About: "Bytes of the first message size.", Default: "100000"},
			{Name: "end", Label: "Last size", About: "Bytes that no message exceeds.", Default: "1000000"},
			{Name: "step", Label: "Step", About: "Bytes from one size to the next.", Default: "100000"},
			{Name: "roundtrips", Label: "Round trips", About: "Round trips of each size; a preset may make fewer.", Default: "100"},
		},
	},
	Plan: func(r bench.Request) (bench.Plan, error) {
		if r.Ranks%2 != 0 {
			return bench.Plan{}, fmt.Errorf("bandwidth pairs the ranks, so it needs an even number of them, not %d; use --np %d", r.Ranks, r.Ranks+1)
		}
		return plan(r)
	},
}

// Short is the form for a run of all suites, which leaves out an odd rank.
var Short = bench.Suite{Plan: func(r bench.Request) (bench.Plan, error) {
	if r.Ranks == 1 {
		return bench.Plan{Notes: []string{"The bandwidth test was left out: it needs two ranks."}}, nil
	}
	if r.Preset == "" {
		r.Preset = shared.Quick
	}
	return plan(r)
}}

// test is a request with everything decided.
type test struct {
	start, end, step, trips int
	ranks                   int
	transports              []string
}

func (t test) sizes() int { return (t.end-t.start)/t.step + 1 }

func (t test) largest() int { return t.start + (t.sizes()-1)*t.step }

func plan(r bench.Request) (bench.Plan, error) {
	t := test{ranks: r.Ranks &^ 1, transports: r.Transports()}
	var errs [4]error
	t.start, errs[0] = r.Size("start", 100_000)
	t.end, errs[1] = r.Size("end", 1_000_000)
	t.step, errs[2] = r.Size("step", 100_000)
	t.trips, errs[3] = r.Size("roundtrips", 100)
	if err := errors.Join(errs[:]...); err != nil {
		return bench.Plan{}, err
	}
	if t.end < t.start {
		return bench.Plan{}, fmt.Errorf("--end (%d) must not be below --start (%d)", t.end, t.start)
	}
	if most := mostRows / (t.ranks / 2 * len(t.transports)); t.sizes() > most {
		return bench.Plan{}, fmt.Errorf("--step %d makes %d sizes, and this run may have %d; use --step %d", t.step, t.sizes(), most, (t.end-t.start)/most+1)
	}
	byPreset := r.Preset != "" && r.Options["roundtrips"] == ""
	if byPreset {
		t.trips = min(t.trips, max(3, int(float64(t.trips)*budgetShare*r.Budget()/t.plan(r.Machine).Seconds())))
	}
	p := t.plan(r.Machine)
	if p.ByPreset = byPreset; r.Fits(p) {
		return p, nil
	}
	remedy := ""
	if size := bench.Largest(t.end, func(size int) bool {
		smaller := t
		smaller.start, smaller.end = size, size
		return r.Roomy().Fits(smaller.plan(r.Machine))
	}); size > 0 {
		remedy = fmt.Sprintf("messages of up to %d bytes would fit", size)
	}
	return p, r.TooLarge(fmt.Sprintf("bandwidth with messages of %d bytes", t.largest()), p, remedy)
}

func (t test) plan(m bench.Machine) bench.Plan {
	section, bytes := t.section(), 2*float64(t.largest())
	volume := float64(t.sizes()) * float64(t.start+t.largest()) / 2
	for i := range t.transports {
		// One rank of a pair sends at a time, where all did in the calibration.
		trips := float64(t.trips+1) * max(1, 2*float64(m.Cores)/float64(max(m.Cores, t.ranks)))
		section.Expected += m.Over(i).Seconds(bench.Work{Messages: trips * float64(t.sizes()), Sent: trips * volume, Cycles: 2 * volume}, t.ranks)
	}
	return bench.Plan{
		Groups: []shared.Group{group},
		Steps:  []bench.Step{{Section: section, Bytes: bytes, AllBytes: bytes * float64(t.ranks), Run: t.run}},
	}
}
