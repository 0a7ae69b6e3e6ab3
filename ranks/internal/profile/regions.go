package profile

import (
	"time"

	"github.com/flopdeck/flopdeck/ranks/internal/host"
	"github.com/flopdeck/flopdeck/shared"
)

// mostRegions is IPM's limit too. Further ones count as no region.
const mostRegions = 256

// reading is what the clocks and counters show, or how far they have moved.
type reading struct {
	wall         time.Duration
	user, system float64
	counts       [mostEvents]int
}

func (sum *reading) add(from, to reading) {
	sum.wall, sum.user, sum.system = sum.wall+to.wall-from.wall, sum.user+to.user-from.user, sum.system+to.system-from.system
	for i := range sum.counts {
		sum.counts[i] += to.counts[i] - from.counts[i]
	}
}

type name struct{ benchmark, phase string }

func (n name) label() string {
	switch {
	case n.benchmark == "":
		return shared.NoRegion
	case n.phase == "":
		return n.benchmark
	}
	return n.benchmark + "." + n.phase
}

type region struct {
	name
	exits int
	reading
}

// regions divides a rank's time. Exactly one is current at any moment.
type regions struct {
	list     []region
	numbers  map[name]int
	current  int
	entered  reading
	counters counters
}

func newRegions(events []event) regions {
	r := regions{list: make([]region, 1, mostRegions), numbers: make(map[name]int, mostRegions), counters: openCounters(events)}
	r.numbers[name{}] = 0
	r.entered = r.read(0)
	return r
}

func (r *regions) read(now time.Duration) reading {
	user, system := host.ProcessorTimes()
	return reading{wall: now, user: user, system: system, counts: r.counters.read()}
}

// Benchmark enters the region of a benchmark. The empty name leaves all.
func (r *Recorder) Benchmark(benchmark string) { r.enter(name{benchmark: benchmark}) }

// Phase enters a phase of the current benchmark. The empty name goes back to the benchmark itself.
func (r *Recorder) Phase(phase string) {
	if benchmark := r.list[r.current].benchmark; benchmark != "" {
		r.enter(name{benchmark, phase})
	}
}

func (r *Recorder) enter(n name) {
	if n == r.list[r.current].name {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	number, known := r.numbers[n]
	if !known && len(r.list) < mostRegions {
		number = len(r.list)
		r.list, r.numbers[n] = append(r.list, region{name: n}), number
	}
	now, left := r.read(r.Now()), &r.list[r.current]
	left.add(r.entered, now)
	left.exits++
	r.current, r.entered = number, now
}
