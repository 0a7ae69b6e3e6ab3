package sensors

import (
	"slices"

	"github.com/flopdeck/flopdeck/shared"
)

const (
	// mostSteps bounds the values of a curve. A run that outgrows them has its steps joined in pairs.
	mostSteps = 128
	// A section's power needs readings that lie so many seconds apart within it, and span so much of it.
	leastMetered, leastMeteredShare = 2.0, 2.0 / 3
	// mostOpenings is more readings than fit into the ranks' rest before a section.
	mostOpenings = 8
	// mostMarks bounds the sections that are kept of a run that has many rounds.
	mostMarks = 200
)

// Record collects the readings of a run's machines, in a size that does not grow with time.
// Its times are seconds on the owner's clock, so that those of the hosts need not agree.
type Record struct {
	hosts []host
	step  float64
	// marks holds the latest of so many as were marked, and those of the round that is shown.
	marks         []mark
	marked, shown int
	// rounds counts how often each section has ended.
	rounds map[string]int
}

// host is one machine.
type host struct {
	name      string
	inventory *Inventory
	steps     []tally
	whole     tally
	// last is its latest reading, and metered the latest that has energy.
	last, metered *arrival
	// mark is the last that it has answered. Since then it was held back by throttles, and began with the readings in openings.
	mark      int
	throttles throttles
	openings  []arrival
}

type arrival struct {
	Reading
	at float64
}

// mark is the end of a section, or of the start-up if that has no name.
type mark struct {
	section       string
	number, round int
	shared.Period
	watts              float64
	metered, throttled int // hosts
	throttles          throttles
}

// tally sums up a stretch of time.
type tally struct {
	cycles, clocked float64 // billions, in so many seconds
	joules, metered float64 // in so many seconds
	celsius         float64
	throttles       throttles
}

func (t *tally) add(more tally, share float64) {
	t.cycles, t.clocked = t.cycles+share*more.cycles, t.clocked+share*more.clocked
	t.joules, t.metered = t.joules+share*more.joules, t.metered+share*more.metered
	t.celsius, t.throttles = max(t.celsius, more.celsius), t.throttles|more.throttles
}

// NewRecord returns a record of the machines with these names.
func NewRecord(names []string) *Record {
	r := &Record{step: Interval(len(names)).Seconds(), shown: 1, rounds: map[string]int{}}
	for _, name := range names {
		r.hosts = append(r.hosts, host{name: name})
	}
	return r
}

// Found notes what a machine has.
func (r *Record) Found(machine int, inventory Inventory) { r.hosts[machine].inventory = &inventory }

// Reads reports whether a machine has sensors, or has yet to say.
func (r *Record) Reads(machine int) bool {
	inventory := r.hosts[machine].inventory
	return inventory == nil || !inventory.Empty()
}

// Mark notes that a section has ended, and returns the number with which each machine is to be read now.
// That reading divides energy and throttling between this section and the next, however short they are.
func (r *Record) Mark(section string, during shared.Period) int {
	r.marked++
	r.rounds[section]++
	round := r.rounds[section]
	r.marks = slices.DeleteFunc(r.marks, func(m mark) bool { return m.number <= r.marked-mostMarks && m.round != r.shown && m.round < round })
	r.marks = append(r.marks, mark{section: section, number: r.marked, round: round, Period: during})
	return r.marked
}

// Show keeps the sections of a round, however many follow, until another is shown. It must be the latest.
func (r *Record) Show(round int) { r.shown = round }

// Settled reports whether every machine has answered every mark.
func (r *Record) Settled() bool {
	for i := range r.hosts {
		if r.Reads(i) && (r.hosts[i].inventory == nil || r.hosts[i].mark < r.marked) {
			return false
		}
	}
	return true
}

// Add takes a machine's reading, which arrived at a time. It reports whether that gives a section of the first round a new caveat.
func (r *Record) Add(machine int, reading Reading, at float64) (news bool) {
	h, now := &r.hosts[machine], arrival{reading, at}
	if h.last != nil { // the first reading tells of the time before the run
		since := tally{celsius: now.Celsius, throttles: now.Throttles}
		if now.GHz > 0 {
			since.clocked = now.Seconds - h.last.Seconds
			since.cycles = now.GHz * since.clocked
		}
		if now.Metered && h.metered != nil {
			since.joules, since.metered = now.Joules-h.metered.Joules, now.Seconds-h.metered.Seconds
		}
		h.whole.add(since, 1)
		h.throttles |= now.Throttles
		r.spread(h, since, h.last.at, at)
	}
	if h.last = &now; now.Metered {
		h.metered = &now
	}
	if now.Mark > h.mark && now.Mark <= r.marked {
		for i := range r.marks {
			if m := &r.marks[i]; h.mark < m.number && m.number <= now.Mark { // more than one if a mark was lost
				news = m.take(h, now) || news
			}
		}
		h.mark, h.throttles, h.openings = now.Mark, 0, h.openings[:0]
	}
	if now.Metered && len(h.openings) < mostOpenings {
		h.openings = append(h.openings, now)
	}
	return news
}

// take adds what a host saw up to a reading.
func (m *mark) take(h *host, end arrival) (news bool) {
	if h.throttles != 0 {
		news = h.throttles&^m.throttles != 0 && m.section != "" && m.round == 1
		m.throttles, m.throttled = m.throttles|h.throttles, m.throttled+1
	}
	// A reading so little before the section, or after it, adds next to nothing of another.
	slack := (m.To - m.From) / 20
	first := slices.IndexFunc(h.openings, func(a arrival) bool { return a.at >= m.From-slack })
	if first < 0 || end.Mark != m.number || !end.Metered || end.at > m.To+slack {
		return news
	}
	joules, seconds := end.Joules-h.openings[first].Joules, end.Seconds-h.openings[first].Seconds
	if joules > 0 && seconds >= max(leastMetered, leastMeteredShare*(m.To-m.From)) {
		m.watts, m.metered = m.watts+joules/seconds, m.metered+1
	}
	return news
}

// spread shares a tally among the steps that its time overlaps.
func (r *Record) spread(h *host, t tally, from, to float64) {
	for to >= mostSteps*r.step {
		r.thin()
	}
	last := int(to / r.step)
	h.steps = append(h.steps, make([]tally, max(0, last+1-len(h.steps)))...)
	for i := min(int(from/r.step), last); i <= last; i++ {
		share := 1.0
		if to > from {
			share = (min(to, float64(i+1)*r.step) - max(from, float64(i)*r.step)) / (to - from)
		}
		if share > 0 {
			h.steps[i].add(t, share)
		}
	}
}

func (r *Record) thin() {
	r.step *= 2
	for i := range r.hosts {
		h := &r.hosts[i]
		joined := make([]tally, (len(h.steps)+1)/2)
		for n, t := range h.steps {
			joined[n/2].add(t, 1)
		}
		h.steps = joined
	}
}
