package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/pflag"

	"github.com/flopdeck/flopdeck/backend/internal/report"
	"github.com/flopdeck/flopdeck/backend/internal/store"
	"github.com/flopdeck/flopdeck/shared"
)

func addTraceFlags(flags *pflag.FlagSet, spec *shared.Spec) {
	flags.BoolVar(&spec.Trace, "trace", false, "record each rank's calls, messages and phases with their times, for the timeline and for Perfetto")
	flags.IntVar(&spec.TraceEvents, "trace-events", 0,
		fmt.Sprintf("room in each rank's trace buffer, at 32 bytes an event (default %d, and less beyond 16 ranks)", shared.DefaultTraceEvents))
}

// withTrace gives the format that needs a run's trace the way to it.
func withTrace(ctx context.Context, s *store.Store, id string, format report.Format) report.Format {
	if format.Name == report.Perfetto {
		format.Write = func(w io.Writer, _ *shared.Result) error {
			t, err := s.Trace(ctx, id)
			if errors.Is(err, store.ErrNoTrace) {
				return usage(err)
			} else if err != nil {
				return err
			}
			return report.WritePerfetto(w, t)
		}
	}
	return format
}

func printTraceGaps(w io.Writer, r *shared.Result) {
	for _, gap := range r.TraceGaps() {
		_, _ = fmt.Fprintln(w, "Note:", gap)
	}
}
