package bench

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"

	"github.com/flopdeck/flopdeck/ranks/internal/clock"
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/kernel"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
	"github.com/flopdeck/flopdeck/ranks/internal/team"
	"github.com/flopdeck/flopdeck/shared"
)

// Env is what a step runs with, and where it puts its results.
type Env struct {
	World *comm.Comm
	// Others holds all ranks again, over each further transport of a run that compares several.
	Others  []*comm.Comm
	Kernels *kernel.Set
	// Team is the threads of this rank.
	Team    *team.Team
	Machine Machine
	// Nodes describes the hosts that Machine.Hosts numbers. Only rank 0 has it.
	Nodes []shared.Node
	// Arena is released when the step ends.
	Arena *mem.Arena
	Live  *Live
	// Repeat counts the runs of a step from 0. A step that keeps state must keep it apart for each.
	Repeat int

	section   shared.Section
	caveats   []shared.Caveat
	recorders []*Recorder
}

// Run performs a step on this rank, as often as it is to be repeated. The section that it returns is complete on rank 0.
func (e Env) Run(step Step) shared.Section {
	e.caveats = slices.Concat(step.Caveats, e.Machine.placementCaveats(step))
	if step.Computes {
		e.caveats = append(e.caveats, kernelCaveats(e.Kernels)...)
	}
	all := make(repeats, max(1, step.repeats))
	for e.Repeat = range all {
		if e.Repeat > 0 {
			runtime.GC() // or garbage would pile up until a collection fell into timed code
		}
		all[e.Repeat] = e.runOnce(step)
	}
	e.Live.end()

	section := all.merge(step.Follows)
	if section.Verdict == shared.Unchecked {
		e.Caveat(NotChecked)
	}
	for i := range section.Figures {
		if f := &section.Figures[i]; f.Better != "" && !f.Value.IsZero() {
			f.Verdict, f.Caveats = section.Verdict, e.caveats
			if f.Repeats != nil && f.Repeats.Noisy {
				f.Caveats = append(slices.Clip(f.Caveats), shared.Noisy)
			}
		}
	}
	return section
}

func (e *Env) runOnce(step Step) shared.Section {
	e.Arena, e.section, e.recorders = &mem.Arena{}, step.Section, nil
	e.section.Figures, e.section.Tables = slices.Clone(e.section.Figures), slices.Clone(e.section.Tables)
	e.World.Barrier()
	e.Live.begin(step.Section.Name, e.Repeat, step.repeats)
	e.section.Started = clock.Now()
	e.World.Benchmark(step.Section.Name)
	step.Run(e)
	e.World.Phase("")
	e.Arena.Release()
	for _, world := range e.Worlds() {
		world.ReleaseBuffers()
	}
	e.World.Barrier()
	e.World.Benchmark("")
	e.section.Finished = clock.Now()

	for _, r := range e.recorders {
		e.section.Table(r.key).Cases = r.cases[:r.count.Load()]
	}
	return e.section
}

// Worlds returns all ranks over each transport of the run, in the order of [Request.Transports].
func (e *Env) Worlds() []*comm.Comm { return append([]*comm.Comm{e.World}, e.Others...) }

func (e *Env) figure(key string) *shared.Figure {
	f := e.section.Figure(key)
	if f == nil {
		panic(fmt.Errorf("section %s declares no figure %s", e.section.Name, key))
	}
	return f
}

// Set gives a declared figure its value.
func (e *Env) Set(key string, value shared.Value) { e.figure(key).Value = value }

// SetReal is [Env.Set] for a real number.
func (e *Env) SetReal(key string, x float64) { e.Set(key, shared.Real(x)) }

// SetInt is [Env.Set] for a whole number.
func (e *Env) SetInt(key string, n int) { e.Set(key, shared.Int(n)) }

// Plot gives a declared table the charts that depend on what was measured.
func (e *Env) Plot(table string, charts ...shared.Chart) { e.section.Table(table).Charts = charts }

// Judge records the outcome of a check. The worst one is the verdict of the section and its scores.
func (e *Env) Judge(v shared.Verdict) { e.section.Verdict = e.section.Verdict.And(v) }

// Caveat attaches a caveat to the section's scores.
func (e *Env) Caveat(c shared.Caveat) {
	if !slices.Contains(e.caveats, c) {
		e.caveats = append(e.caveats, c)
	}
}

// Record returns the recorder for a declared table, with room for so many cases.
func (e *Env) Record(table string, capacity int) *Recorder {
	if e.World.Rank() != 0 {
		return nil
	}
	r := newRecorder(table, len(e.section.Table(table).Columns), capacity)
	e.recorders = append(e.recorders, r)
	if e.Repeat == 0 { // later repeats would show each row again
		e.Live.watch(r)
	}
	return r
}

// Random returns a generator that is new for each run, and the same on every rank. All ranks must call it.
func (e *Env) Random() *rand.Rand {
	seed := []uint64{rand.Uint64(), rand.Uint64()}
	comm.Bcast(e.World, seed, 0)
	return rand.New(rand.NewPCG(seed[0], seed[1]))
}
