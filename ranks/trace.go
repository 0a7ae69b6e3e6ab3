package ranks

import (
	"errors"
	"fmt"

	"github.com/flopdeck/flopdeck/ranks/internal/tracer"
	"github.com/flopdeck/flopdeck/shared"
)

// TraceCollector puts together the trace from the chunks in the ranks' reports.
type TraceCollector = tracer.Collector

func checkTrace(spec shared.Spec) error {
	switch most := shared.MostTraceEvents / max(1, spec.Ranks); {
	case spec.TraceEvents != 0 && !spec.Trace:
		return errors.New("--trace-events needs --trace")
	case spec.TraceEvents < 0 || spec.TraceEvents > most:
		return fmt.Errorf("--trace-events must be from 1 to %d, as all ranks together may keep %d, not %d", most, shared.MostTraceEvents, spec.TraceEvents)
	}
	return nil
}
