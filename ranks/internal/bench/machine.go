package bench

import (
	"cmp"

	"github.com/flopdeck/flopdeck/ranks/internal/host"
	"github.com/flopdeck/flopdeck/ranks/internal/kernel"
	"github.com/flopdeck/flopdeck/shared"
)

// Machine is what planning knows of where the ranks run.
type Machine struct {
	host.Layout
	Ranks int
	// RankThreads is the number of compute threads in each rank.
	RankThreads int
	// Rates are those of the first transport.
	Rates
	// Others holds the rates over the further transports of a run that compares several.
	Others []Rates
	// Link is the emulated network, which the rates allow for.
	Link shared.Link
}

// NewMachine returns the machine of a spec's ranks. Its rates are the typical ones until a calibration replaces them.
func NewMachine(spec shared.Spec, layout host.Layout) Machine {
	link := spec.EmulatedLink()
	return Machine{Layout: layout, Ranks: spec.Ranks, RankThreads: max(1, spec.Threads), Rates: Typical.Under(link), Link: link}
}

// Over returns the machine as it is over one of the run's transports, counted from 0.
func (m Machine) Over(transport int) Machine {
	if transport > 0 && transport <= len(m.Others) {
		m.Rates = m.Others[transport-1]
	}
	return m
}

// Rates come from a short calibration. They size problems and foretell times, and are never reported as scores.
type Rates struct {
	// Of one core, per second: flops of a matrix product, bytes of memory traffic, bytes of new memory, cycles.
	Flops, Traffic, Fresh, Hertz float64
	// Of a rank while all exchange messages: seconds for a short one, and bytes per second for long ones.
	Latency, Bandwidth float64
}

// Under returns the rates of a transport as an emulated link slows them.
func (r Rates) Under(link shared.Link) Rates {
	r.Latency, r.Bandwidth = max(r.Latency, link.Latency.Seconds()), min(r.Bandwidth, cmp.Or(link.Bandwidth, r.Bandwidth))
	return r
}

// Typical stands in for a calibration where only the validity of a plan matters.
var Typical = Rates{Flops: 40e9, Traffic: 15e9, Fresh: 2e9, Hertz: 3e9, Latency: 1e-6, Bandwidth: 5e9}

// Work is what one rank does in a step, in the units of [Rates].
type Work struct {
	Flops, Traffic, Fresh, Cycles float64
	Messages, Sent                float64
	// Shared means that the rank's threads divide the Flops and the Traffic among them.
	Shared bool
}

// Seconds estimates how long some ranks take to do that much work each.
func (m Machine) Seconds(w Work, ranks int) float64 {
	// A memory system feeds only a few cores at their full rate.
	const coresAtFullRate = 4
	threads, fed := 1, min(m.Cores, coresAtFullRate*max(1, m.Machines))
	if w.Shared {
		threads = max(1, m.RankThreads)
	}
	// stretch is a rank's time, against that of one thread with a core to itself.
	stretch := func(threads, cores int) float64 { return max(1/float64(threads), float64(ranks)/float64(cores)) }
	return stretch(threads, m.Cores)*w.Flops/m.Flops + stretch(1, m.Cores)*w.Cycles/m.Hertz +
		stretch(threads, fed)*w.Traffic/m.Traffic + stretch(1, fed)*w.Fresh/m.Fresh +
		w.Messages*m.Latency + w.Sent/m.Bandwidth
}

// CacheCaveat returns a caveat if a test of memory, which has so many bytes in use at once, is less
// than four times the size of the caches in use. That is STREAM's own rule.
func (m Machine) CacheCaveat(bytes float64) []shared.Caveat {
	if bytes >= 4*float64(m.Cache) {
		return nil
	}
	return []shared.Caveat{{
		Label: "near cache size",
		About: "The data is less than four times the size of the last-level caches in use, so the rate may be above that of memory.",
	}}
}

// LocalCacheCaveat is [Machine.CacheCaveat] for so many ranks with so many bytes each.
// A rank that works alone does not reach the caches of the others.
func (m Machine) LocalCacheCaveat(bytes float64, ranks int) []shared.Caveat {
	if ranks == 1 {
		m.Cache = cmp.Or(m.RankCache, m.Cache)
	}
	return m.CacheCaveat(bytes * float64(ranks))
}

// placementCaveats returns those that hold for every figure of a step.
func (m Machine) placementCaveats(step Step) (caveats []shared.Caveat) {
	if !m.Link.IsZero() {
		caveats = append(caveats, m.Link.Caveat())
	}
	if m.Ranks*max(1, m.RankThreads) > m.Cores && !step.Uncrowded {
		caveats = append(caveats, crowded)
	}
	if m.Slow > 0 {
		caveats = append(caveats, slowCores)
	}
	return caveats
}

// kernelCaveats returns those that hold for the figures that a set computed.
func kernelCaveats(set *kernel.Set) []shared.Caveat {
	switch best := kernel.Best(); {
	case set.Name != best.Name:
		return []shared.Caveat{{
			Label: "forced kernel",
			About: "--kernel chose the " + set.Name + " kernels in place of " + best.Name + ", so the figures may be below what this CPU can do.",
		}}
	case !set.Vector:
		return []shared.Caveat{portable}
	}
	return nil
}

var (
	slowCores = shared.Caveat{
		Label: "slow cores",
		About: "Some threads ran on the slower cores of a mixed CPU, and work that is divided evenly waits for them.",
	}
	crowded = shared.Caveat{
		Label: "ranks outnumber cores",
		About: "The ranks, with their threads, took turns on the cores, so the figures show that sharing and not the hardware.",
	}
	portable = shared.Caveat{
		Label: "portable kernel",
		About: "This CPU has no vector kernel in flopdeck, so the figures are below what it can do.",
	}
	// NotChecked is the caveat of a figure whose check the input turned off.
	NotChecked = shared.Caveat{Label: "not checked", About: "A threshold of zero or less turned off the checks of HPL and PTRANS."}
)
