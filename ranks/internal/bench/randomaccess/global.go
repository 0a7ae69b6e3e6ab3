package randomaccess

import (
	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/clock"
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/host"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
	"github.com/flopdeck/flopdeck/shared"
)

// TimeBound is the original's limit, in seconds, on the forecast duration of the global updates.
const TimeBound = 60.0

var timeBoundReached = shared.Caveat{
	Label: "time bound reached",
	About: "All updates of G-RandomAccess would have taken too long, so only a part was made and scored.",
}

// GlobalStep returns the MPI test for a table of so many words: a power of two, at least one for each rank.
func GlobalStep(m bench.Machine, g Generator, words int, bound float64) bench.Step {
	name, label, figures := "MPI"+g.name(), "G-"+g.label(), bench.Figures{Group: Group.Title}
	add := func(key, words, unit, about string, options ...func(*shared.Figure)) {
		// The results page has the plain variant only.
		figures.Add(name+key, label+words, unit, about, append([]func(*shared.Figure){func(f *shared.Figure) { f.Detail = g == LCG }}, options...)...)
	}
	figures.Add(name+"_GUPs", label, "GUP/s", "Billions of updates a second to one table that all ranks share.",
		bench.Higher, func(f *shared.Figure) { f.Headline = g == Plain })
	add("_N", " N", "words", "The size of the shared table.", bench.IsInt(words))
	add("_time", " time", "s", "The wall time of the updates.")
	add("_CheckTime", " Check Time", "s", "The wall time of undoing and checking them.")
	add("_Errors", " Errors", "words", "The words that were wrong afterwards.")
	add("_ErrorsFraction", " Errors Fraction", "", "Their share of the table, which may be up to 0.01.")
	add("_TimeBound", " TimeBound", "s", "Fewer updates are made if a trial foretells more than this.", bench.Is(shared.Real(bound)))
	add("_ExeUpdates", " ExeUpdates", "", "The updates that were made; a full run makes four for each word.")
	add("_Algorithm", " Algorithm", "", "0 stands for buckets, of which the fullest is sent.", bench.IsInt(0), bench.Detail)
	add("_CPUTime", " CPU time", "s", "Rank 0's processor time for the updates.", bench.Detail)
	add("_CheckCPUTime", " check CPU time", "s", "Rank 0's processor time for the check.", bench.Detail)

	share := float64(words) / float64(m.Ranks)
	updates, leaving := updatesPerWord*share, 1-1/float64(m.Ranks)
	timed := m.Seconds(bench.Work{Cycles: (updateCycles + routingCycles) * updates, Sent: 8 * leaving * updates, Messages: leaving * updates * float64(m.Ranks) / (4 * lookAhead)}, m.Ranks)
	checked := m.Seconds(bench.Work{Cycles: (undoCycles + 2*routingCycles) * updates, Sent: 8 * leaving * updates}, m.Ranks)
	expected := m.Seconds(bench.Work{Fresh: 8 * share, Traffic: 32 * share}, m.Ranks) + (timed+checked)*min(1, bound/timed) + timed/100
	return bench.Step{
		Section: shared.Section{Name: name, Expected: expected, Figures: figures.List},
		Bytes:   8 * share, AllBytes: 8 * float64(words), Computes: true, Caveats: m.CacheCaveat(8 * float64(words)),
		Run: func(e *bench.Env) { runGlobal(e, name, newUpdater(e, g, words), words, bound) },
	}
}

func runGlobal(e *bench.Env, name string, u *updater, words int, bound float64) {
	timed := func(phase string, f func()) (wall, cpu float64) {
		e.World.Barrier()
		e.World.Phase(phase)
		defer e.World.Phase("")
		cpu, start := host.CPUSeconds(), clock.Now()
		f()
		e.World.Barrier()
		return clock.Since(start).Seconds(), host.CPUSeconds() - cpu
	}
	e.World.Connect()

	updates := updatesPerWord * len(u.table)
	trial := max(1, updates/100)
	reset(u.table, u.start)
	wall, _ := timed("trial", func() { u.run(trial) })
	affordable := comm.AllreduceOne(e.World, float64(trial)*bound/wall, comm.Min)
	updates = int(min(float64(updates), max(1, affordable)))

	reset(u.table, u.start)
	wall, cpu := timed("timed", func() { u.run(updates) })
	errors := 0
	checkWall, checkCPU := timed("check", func() {
		undo(u, updates)
		errors = comm.AllreduceOne(e.World, countErrors(u.table, u.start), comm.Sum)
	})

	made := comm.AllreduceOne(e.World, updates, comm.Sum)
	if made < updatesPerWord*words {
		e.Caveat(timeBoundReached)
	}
	// A short run touches few words, and must not pass merely because the rest are untouched.
	e.Judge(bench.Verdict(float64(errors) <= allowedErrors*float64(min(words, made))))
	e.SetReal(name+"_GUPs", float64(made)/wall/1e9)
	e.SetReal(name+"_time", wall)
	e.SetReal(name+"_CPUTime", cpu)
	e.SetReal(name+"_CheckTime", checkWall)
	e.SetReal(name+"_CheckCPUTime", checkCPU)
	e.SetInt(name+"_Errors", errors)
	e.SetReal(name+"_ErrorsFraction", float64(errors)/float64(words))
	e.SetInt(name+"_ExeUpdates", made)
}

// undo applies the updates again by another route than the timed one: large batches, exchanged by
// all ranks in step, and plain Go.
func undo(u *updater, updates int) {
	const batch = 1 << 15
	world, v := u.env.World, u.seed()
	size := world.Size()
	drawn, out := make([]uint64, batch), make([]uint64, batch)
	in := mem.Untouched[uint64](u.env.Arena, size*batch) // the generator sends its first values all to one rank
	outCounts, inCounts, next := make([]int, size), make([]int, size), make([]int, size)
	outStarts, inStarts := make([]int, size+1), make([]int, size+1)
	for range (comm.AllreduceOne(world, updates, comm.Max) + batch - 1) / batch {
		values := drawn[:min(batch, updates)]
		updates -= len(values)
		clear(outCounts)
		for i := range values {
			v = u.generator.next(v)
			values[i] = v
			outCounts[u.owner(v)]++
		}
		comm.Alltoall(world, outCounts, inCounts)
		for rank := range size {
			outStarts[rank+1], inStarts[rank+1] = outStarts[rank]+outCounts[rank], inStarts[rank]+inCounts[rank]
		}
		copy(next, outStarts)
		for _, value := range values {
			owner := u.owner(value)
			out[next[owner]] = value
			next[owner]++
		}
		comm.Alltoallv(world, out, outStarts, in, inStarts)
		table, shift, mask, start := u.table, u.shift&63, u.mask, uint64(u.start)
		for _, value := range in[:inStarts[size]] {
			table[value>>shift&mask-start] ^= value
		}
	}
}
