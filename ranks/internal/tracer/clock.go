package tracer

import (
	"time"

	"github.com/flopdeck/flopdeck/ranks/internal/clock"
)

// Offset is one comparison of a rank's clock with that of rank 0.
type Offset struct {
	// At is on the rank's clock, and Ahead is how far that of rank 0 was ahead then.
	At    time.Duration `json:"at"`
	Ahead time.Duration `json:"ahead"`
	// Uncertainty is half the round trip, during which rank 0 read its clock.
	Uncertainty time.Duration `json:"uncertainty"`
}

// RoundTrip returns the offset that one question to rank 0 shows.
func RoundTrip(asked, answer, answered time.Duration) Offset {
	half := (answered - asked) / 2
	return Offset{At: asked + half, Ahead: answer - asked - half, Uncertainty: half}
}

// AgainstWall compares the rank's clock with the wall clock of its host, which is quicker to ask than any rank.
func (r *Recorder) AgainstWall() (best Offset) {
	for i := range 5 {
		asked := r.Now()
		if offset := RoundTrip(asked, time.Duration(clock.Now().UnixNano()), r.Now()); i == 0 || offset.Uncertainty < best.Uncertainty {
			best = offset
		}
	}
	return best
}

// Sharpened returns the offset that follows if the rank and rank 0 read one wall clock, each in [Recorder.AgainstWall].
// It returns o if that rules it out, as when the wall clock was set between the two.
func (o Offset) Sharpened(own, root Offset) Offset {
	sharp := Offset{At: own.At, Ahead: own.Ahead - root.Ahead, Uncertainty: own.Uncertainty + root.Uncertainty}
	if sharp.Uncertainty < o.Uncertainty && (sharp.Ahead-o.Ahead).Abs() <= o.Uncertainty+sharp.Uncertainty {
		return sharp
	}
	return o
}

// Compared keeps an offset. One from before the trace and one from after it also give the drift.
func (r *Recorder) Compared(offset Offset) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.offsets = append(r.offsets, offset)
}

// correction is the line through a rank's first offset and its last.
type correction struct {
	Offset
	drift float64
}

func newCorrection(offsets []Offset) correction {
	if len(offsets) == 0 {
		return correction{}
	}
	first, last := offsets[0], offsets[len(offsets)-1]
	c := correction{Offset: first}
	if last.At > first.At {
		// Time must not run backwards, however poor the comparisons of a short trace were.
		c.drift = max(-0.5, float64(last.Ahead-first.Ahead)/float64(last.At-first.At))
		c.Uncertainty = max(first.Uncertainty, last.Uncertainty)
	}
	return c
}

// apply takes a time on the rank's clock to that of rank 0.
func (c correction) apply(local time.Duration) time.Duration {
	return local + c.Ahead + time.Duration(c.drift*float64(local-c.At))
}
