package bench

import (
	"math"
	"sync"
	"sync/atomic"

	"github.com/flopdeck/flopdeck/shared"
)

// Live is how a running step is watched. The step only stores into memory that exists already;
// another goroutine reads it. The zero Live is ready to use.
type Live struct {
	done atomic.Uint64
	// repeat counts from 0 to before repeats. Only the step's own threads use them.
	repeat, repeats int

	mu        sync.Mutex // taken by the step only when no clock runs
	section   string
	recorders []*Recorder
}

// Advance says what share of the step is done; an estimate may overshoot. Short steps need not call it.
func (l *Live) Advance(done float64) {
	l.done.Store(math.Float64bits((float64(l.repeat) + min(done, 1)) / float64(max(l.repeats, 1))))
}

func (l *Live) begin(section string, repeat, repeats int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.section, l.repeat, l.repeats = section, repeat, repeats
	l.Advance(0)
}

// Rest says that no section runs, so that the end of one is not taken for the progress of its next round.
func (l *Live) Rest() { l.begin("", 0, 0) }

func (l *Live) watch(r *Recorder) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.recorders = append(l.recorders, r)
}

func (l *Live) end() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.recorders = nil
}

// Drain returns the current section, the share of it that is done, and the cases recorded since the last call.
func (l *Live) Drain() (section string, done float64, added []shared.NewCases) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, r := range l.recorders {
		if count := int(r.count.Load()); count > r.drained {
			added = append(added, shared.NewCases{Section: l.section, Table: r.key, Cases: r.cases[r.drained:count]})
			r.drained = count
		}
	}
	return l.section, math.Float64frombits(l.done.Load()), added
}

// Recorder fills a table. It is nil, and ignores what it is given, on all ranks but 0.
type Recorder struct {
	key     string
	cases   []shared.Case
	count   atomic.Int64
	drained int
}

func newRecorder(key string, columns, capacity int) *Recorder {
	r, values := &Recorder{key: key, cases: make([]shared.Case, capacity)}, make([]shared.Value, columns*capacity)
	for i := range r.cases {
		r.cases[i].Values = values[i*columns:][:columns:columns]
	}
	return r
}

// Add appends a case, which must fit the recorder's capacity. It allocates nothing, so timed code may call it.
func (r *Recorder) Add(verdict shared.Verdict, values ...shared.Value) {
	if r == nil {
		return
	}
	c := &r.cases[r.count.Load()]
	c.Verdict = verdict
	copy(c.Values, values)
	r.count.Add(1)
}
