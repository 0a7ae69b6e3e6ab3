package runner

import (
	"context"
	"fmt"

	"github.com/flopdeck/flopdeck/ranks"
	"github.com/flopdeck/flopdeck/shared"
)

// keepTrace stores what the ranks have sent of a trace, however the run ended, and only then puts it in the result.
func (r *Run) keepTrace(ctx context.Context) error {
	t := r.traces.Trace(r.result.Spec.Ranks)
	if r.traces = (ranks.TraceCollector{}); t == nil {
		return nil
	}
	if err := r.stored.KeepTrace(ctx, t); err != nil {
		return fmt.Errorf("the trace could not be stored: %w", err)
	}
	r.emit(shared.Event{Traced: shared.SummariseTrace(t)})
	return nil
}
