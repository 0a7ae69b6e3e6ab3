package imb

import (
	"math"
	"slices"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/clock"
	"github.com/flopdeck/flopdeck/ranks/internal/coll"
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
)

// pass is a sweep under way over one transport. Only rank 0 has its results.
type pass struct {
	sweep
	env       *bench.Env
	recorder  *bench.Recorder
	transport int
	// advance reports that work of so many expected seconds is done.
	advance func(seconds float64)
}

// runAll runs the tables over every transport.
func (s sweep) runAll(e *bench.Env, expected float64) {
	capacity, done := 1, 0.0
	for _, processes := range s.processCounts() {
		capacity += len(s.sizes()) * s.rowsPerSize(processes)
	}
	p := pass{sweep: s, env: e, recorder: e.Record(tableKey, capacity*len(s.transports)), advance: func(seconds float64) {
		done += seconds
		e.Live.Advance(done / expected)
	}}
	for i, world := range e.Worlds() {
		p.transport = i
		p.run(world)
	}
}

func (p pass) run(world *comm.Comm) {
	counts := p.processCounts()
	if counts == nil {
		p.recordSkip(1, 0, tooFewRanks)
	}
	for _, processes := range counts {
		complete := true
		if crew, works := p.form(world, processes); works {
			complete = p.table(crew)
		}
		world.Barrier() // where the other ranks wait
		if !bench.Everywhere(world, complete) {
			return
		}
	}
}

// form returns the team of a table, on the ranks that are in it. All ranks must call it.
func (p pass) form(world *comm.Comm, processes int) (crew team, works bool) {
	position := slices.Index(p.order(), world.Rank())
	if position >= processes*p.groups(processes) {
		world.Split(-1, 0)
		return team{}, false
	}
	active := world.Split(0, position)
	group := active.Split(position/processes, 0)
	group.Connect()
	for op, algorithm := range p.forced {
		if algorithm != "" {
			group = group.Using(coll.Operation(op), algorithm)
		}
	}
	return team{active: active, group: group, rank: group.Rank(), size: processes, first: position - group.Rank()}, true
}

// table measures every size, and reports whether it got to the end.
func (p pass) table(crew team) (complete bool) {
	var curve []point
	if crew.size == slices.Max(p.processCounts()) {
		defer func() { p.score(curve) }()
	}
	start, repetitions := clock.Now(), math.MaxInt
	for _, size := range p.sizes() {
		why := p.obstacle(crew.size, size)
		if comm.AllreduceOne(crew.active, clock.Since(start).Seconds(), comm.Max) > p.timeOut() {
			why = timedOut
		}
		if why != "" {
			p.recordSkip(crew.size, size, why)
			return false
		}
		m := p.measure(crew, size, repetitions)
		if repetitions = m.repetitions; crew.active.Rank() == 0 {
			p.record(m)
			curve = append(curve, point{size, slices.Max(m.seconds), p.throughput(m, m.seconds)})
		}
		p.advance(p.rowSeconds(p.env.Machine.Over(p.transport), crew.size, size))
	}
	return true
}

// measurement is what a team found for one size.
type measurement struct {
	processes, size, repetitions int
	algorithm                    string
	// seconds and defects have an entry for each active rank.
	seconds, defects []float64
}

func (p pass) measure(crew team, size, repetitionsBefore int) measurement {
	var arena mem.Arena
	defer arena.Release()
	t := newTrial(p.sweep, crew, size, &arena)
	repetitions, seconds := t.measure(repetitionsBefore)
	m := measurement{
		processes: crew.size, size: size, repetitions: repetitions, algorithm: crew.group.Selector().Last(p.op),
		seconds: make([]float64, crew.active.Size()), defects: make([]float64, crew.active.Size()),
	}
	defects := 0.0
	if t.wrong {
		defects = 1
	}
	comm.Gather(crew.active, []float64{seconds}, m.seconds, 0)
	comm.Gather(crew.active, []float64{defects}, m.defects, 0)
	return m
}
