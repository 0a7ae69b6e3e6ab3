// Package tracer records what a rank does and when, and puts the records of all ranks together on one clock.
//
// One goroutine records, without allocating or waiting. Any other may send what there is meanwhile.
package tracer

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/flopdeck/flopdeck/ranks/internal/clock"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
	"github.com/flopdeck/flopdeck/shared/trace"
)

const (
	// mostNames bounds those of a rank. Further ones are recorded as the empty name.
	mostNames = 1024
	// briefPoll is the time below which a poll that finds nothing is left out. A loop of them would fill any buffer.
	briefPoll = 5 * time.Microsecond
)

// Recorder holds the events of one rank, in a buffer that never grows.
type Recorder struct {
	clock  func() time.Duration
	latest time.Duration
	// The buffer lasts as long as the process, because another goroutine may be sending it.
	arena   mem.Arena
	words   []int64
	used    atomic.Int64 // records
	room    int64
	full    atomic.Int64 // when the first event was dropped
	dropped atomic.Int64

	// The call under way. Its beginning is 0 if there is none.
	began, call atomic.Int64
	usedBefore  int64
	algorithm   trace.Name
	postings    int64
	phase       trace.Name
	numbers     map[string]trace.Name

	mu         sync.Mutex // guards what follows, and is held only to copy it
	names      []string
	offsets    []Offset
	start, end time.Duration
}

// Monotonic returns the clock that a rank records with.
func Monotonic() func() time.Duration {
	start := clock.Now()
	return func() time.Duration { return clock.Since(start) }
}

// New returns a recorder with room for so many events.
func New(events int, now func() time.Duration) *Recorder {
	r := &Recorder{clock: now, room: int64(events), numbers: make(map[string]trace.Name, mostNames), names: make([]string, 1, mostNames)}
	r.numbers[""] = 0
	r.words = mem.Make[int64](&r.arena, recordWords*(events+1)) // one more, for the call in which it fills
	return r
}

// Now returns the time on the rank's clock, and never the same one twice.
func (r *Recorder) Now() time.Duration {
	r.latest = max(r.clock(), r.latest+1)
	return r.latest
}

// Name returns the number under which a text is recorded.
func (r *Recorder) Name(text string) trace.Name {
	name, known := r.numbers[text]
	if !known && len(r.names) < mostNames {
		r.mu.Lock()
		name = trace.Name(len(r.names))
		r.names, r.numbers[text] = append(r.names, text), name
		r.mu.Unlock()
	}
	return name
}

// Start begins the trace, whose time counts from the first rank to do so.
func (r *Recorder) Start() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.start = r.Now()
}

// Stop ends the trace. Without it, the trace ends when it is sent.
func (r *Recorder) Stop() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.end = r.Now()
}

// fits reports whether so many records do. Once some do not, none does, so that the trace has no holes.
func (r *Recorder) fits(records int64) bool {
	if r.used.Load()+records <= r.room {
		return true
	}
	if r.dropped.Load() == 0 {
		r.room = 0
		r.full.Store(int64(r.Now()))
	}
	r.dropped.Add(1)
	return false
}

func (r *Recorder) put(at time.Duration, h head, a, b int64) {
	used := r.used.Load()
	*(*record)(r.words[recordWords*used:]) = record{int64(at), int64(h), a, b}
	r.used.Store(used + 1)
}

// Enter begins a call.
func (r *Recorder) Enter(name trace.Name, peer int) {
	r.usedBefore, r.algorithm = r.used.Load()+r.dropped.Load(), 0
	r.call.Store(int64(newHead(callKind, name, peer, 0)))
	r.began.Store(int64(r.Now()))
}

// Algorithm names that of the call under way.
func (r *Recorder) Algorithm(name string) { r.algorithm = r.Name(name) }

// Leave ends the call. A poll is one that may find nothing to do.
func (r *Recorder) Leave(peer, bytes int, poll bool) {
	began, now := time.Duration(r.began.Swap(0)), r.Now()
	if poll && now-began < briefPoll && r.usedBefore == r.used.Load()+r.dropped.Load() {
		return
	}
	if filledMeanwhile := began < time.Duration(r.full.Load()); filledMeanwhile || r.fits(1) {
		r.put(now, newHead(callKind, head(r.call.Load()).name(), peer, uint16(r.algorithm)), int64(began), int64(bytes))
	}
}

// Sending records that a message starts on its way.
func (r *Recorder) Sending(dest, tag int, context uint32, bytes int) {
	if r.fits(1) {
		r.put(r.Now(), newHead(sendKind, 0, dest, 0), int64(newChannel(context, tag)), int64(bytes))
	}
}

// Posting numbers a receive. Messages go to receives in the order of posting, whichever is waited for first.
func (r *Recorder) Posting() int64 {
	r.postings++
	return r.postings
}

// Received records that a receive is complete.
func (r *Recorder) Received(source, tag int, context uint32, posting int64) {
	if r.fits(1) {
		r.put(r.Now(), newHead(receiveKind, 0, source, 0), int64(newChannel(context, tag)), posting)
	}
}

// Section enters a section, and leaves any phase. The empty name enters none.
func (r *Recorder) Section(name string) {
	if r.phase = 0; r.fits(1) {
		r.put(r.Now(), newHead(sectionKind, r.Name(name), trace.NoPeer, 0), 0, 0)
	}
}

// Phase enters a phase. The empty name enters none.
func (r *Recorder) Phase(name string) {
	if phase := r.Name(name); phase != r.phase {
		if r.phase = phase; r.fits(1) {
			r.put(r.Now(), newHead(phaseKind, phase, trace.NoPeer, 0), 0, 0)
		}
	}
}

// Mark names this instant. Values after the first [trace.MostValues] are left out.
func (r *Recorder) Mark(name string, values []int) {
	var all [trace.MostValues]int
	count := copy(all[:], values)
	records := max(1, (count+1)/2)
	if !r.fits(int64(records)) {
		return
	}
	now, h := r.Now(), newHead(markKind, r.Name(name), trace.NoPeer, uint16(count))
	for i := range records {
		r.put(now, h, int64(all[2*i]), int64(all[2*i+1]))
		h = head(valuesKind)
	}
}

// Chunk is a piece of a rank's trace on its way to the owner.
type Chunk struct {
	Records []byte `json:"records,omitempty"`
	// Closing comes last.
	Closing *closing `json:"closing,omitempty"`
}

// closing is what the records do not hold. Its times are on the rank's clock.
type closing struct {
	Names   []string      `json:"names"`
	Offsets []Offset      `json:"offsets"`
	Start   time.Duration `json:"start"`
	End     time.Duration `json:"end"`
	Full    time.Duration `json:"full"`
	Dropped int           `json:"dropped"`
	// Open is the call that is under way since Began, unless that is 0.
	Open  head          `json:"open"`
	Began time.Duration `json:"began"`
}

// Send passes on the trace so far, in chunks of about 100 KiB, until send fails.
func (r *Recorder) Send(send func(Chunk) error) error {
	const chunkRecords = 1 << 13
	// In this order, an open call comes after all that is recorded, and every name that is used is known.
	used := r.used.Load()
	c := closing{Began: time.Duration(r.began.Load()), Open: head(r.call.Load()), Dropped: int(r.dropped.Load()), Full: time.Duration(r.full.Load())}
	r.mu.Lock()
	c.Names, c.Offsets, c.Start, c.End = slices.Clone(r.names), slices.Clone(r.offsets), r.start, r.end
	r.mu.Unlock()
	if c.End == 0 {
		c.End = r.clock()
	}
	for words := range slices.Chunk(r.words[:recordWords*used], recordWords*chunkRecords) {
		if err := send(Chunk{Records: pack(words)}); err != nil {
			return err
		}
	}
	return send(Chunk{Closing: &c})
}
