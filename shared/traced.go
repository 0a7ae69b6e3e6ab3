package shared

import (
	"cmp"
	"fmt"
	"time"

	"github.com/flopdeck/flopdeck/shared/trace"
)

const (
	// DefaultTraceEvents is the room in a rank's buffer, unless all would then have more than half of MostTraceEvents.
	DefaultTraceEvents = 250_000
	// MostTraceEvents bounds the buffers of all ranks together.
	MostTraceEvents = 8_000_000
)

// TraceRoom returns the number of events that each rank of a traced run can keep.
func (s Spec) TraceRoom() int {
	return cmp.Or(s.TraceEvents, min(DefaultTraceEvents, MostTraceEvents/2/max(1, s.Ranks)))
}

// TraceSummary describes a run's trace, which is stored apart from the result. Times are in seconds.
type TraceSummary struct {
	Events  int     `json:"events"`
	Seconds float64 `json:"seconds"`
	// Uncertainty is the largest of any rank's clock against that of rank 0.
	Uncertainty float64 `json:"uncertainty"`
	// FullRanks counts the ranks whose buffers filled, the first of them at FullAt. Dropped counts the events that they lost.
	FullRanks int     `json:"fullRanks,omitempty"`
	FullAt    float64 `json:"fullAt,omitempty"`
	Dropped   int     `json:"dropped,omitempty"`
	// LostRanks counts those that died before they could send their part.
	LostRanks int `json:"lostRanks,omitempty"`
}

// SummariseTrace returns what a result holds of its trace.
func SummariseTrace(t *trace.Trace) *TraceSummary {
	s := &TraceSummary{Events: t.Events(), Seconds: t.Duration().Seconds()}
	for i := range t.Ranks {
		r := &t.Ranks[i]
		if s.Uncertainty = max(s.Uncertainty, r.Uncertainty.Seconds()); r.End == 0 {
			s.LostRanks++
		}
		if r.Dropped > 0 {
			if s.FullRanks == 0 || r.Full.Seconds() < s.FullAt {
				s.FullAt = r.Full.Seconds()
			}
			s.FullRanks, s.Dropped = s.FullRanks+1, s.Dropped+r.Dropped
		}
	}
	return s
}

// TraceExtent says how much the result's trace holds.
func (r *Result) TraceExtent() string {
	return fmt.Sprintf("%s in %s, on clocks that agree within %s.", Count(r.Trace.Events, "event"), briefly(r.Trace.Seconds), briefly(r.Trace.Uncertainty))
}

// TraceGaps returns a sentence for each way in which the result's trace is incomplete.
func (r *Result) TraceGaps() (gaps []string) {
	s := r.Trace
	if s == nil {
		return nil
	}
	if s.FullRanks > 0 {
		gaps = append(gaps, fmt.Sprintf("The trace's buffer of %s filled on %s, first after %s, and %d later events were dropped. Raise --trace-events, or trace a shorter run.",
			Count(r.Spec.TraceRoom(), "event"), Count(s.FullRanks, "rank"), briefly(s.FullAt), s.Dropped))
	}
	if s.LostRanks > 0 {
		gaps = append(gaps, fmt.Sprintf("The trace has nothing from %s that died or fell silent.", Count(s.LostRanks, "rank")))
	}
	return gaps
}

func briefly(seconds float64) string {
	return trace.Format(time.Duration(seconds * float64(time.Second)))
}
