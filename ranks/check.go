package ranks

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/suites"
	"github.com/flopdeck/flopdeck/ranks/internal/transports"
	"github.com/flopdeck/flopdeck/shared"
)

const (
	// maxRanks bounds the processes that one host is asked to start, and maxThreads their compute threads together.
	maxRanks   = 1024
	maxThreads = 4096
	// maxClusterRanks bounds a run, because every rank is told the address of every other.
	maxClusterRanks = 4096
	maxWatts        = 1_000_000_000
	maxRepeat       = 100
	maxDays         = 90
)

// Check returns an error if a spec could run on no hosts at all. It fills in the defaults that do not depend on them.
func Check(spec shared.Spec) (shared.Spec, error) {
	spec.Suite, spec.CPUs = cmp.Or(spec.Suite, shared.AllSuites), strings.TrimSpace(spec.CPUs)
	spec.Threads, spec.Repeat = cmp.Or(spec.Threads, 1), cmp.Or(spec.Repeat, 1)
	if spec.Kernel = bench.KernelName(spec.Kernel); spec.Kernel == shared.Auto {
		spec.Kernel = ""
	}
	switch {
	case spec.Threads < 1 || spec.Threads > maxThreads:
		return spec, fmt.Errorf("--threads must be from 1 to %d, not %d", maxThreads, spec.Threads)
	case spec.Ranks < 0 || spec.Ranks > maxClusterRanks:
		return spec, fmt.Errorf("--np must be from 1 to %d on a host and %d in all, not %d", maxRanks, maxClusterRanks, spec.Ranks)
	case spec.Watts != 0 && !(spec.Watts > 0 && spec.Watts <= maxWatts):
		return spec, fmt.Errorf("--watts must be above 0 and at most %d, not %g", maxWatts, spec.Watts)
	case spec.Repeat < 1 || spec.Repeat > maxRepeat:
		return spec, fmt.Errorf("--repeat must be from 1 to %d, not %d", maxRepeat, spec.Repeat)
	case spec.Duration < 0 || spec.Duration > maxDays*24*3600:
		return spec, fmt.Errorf("--duration must be above 0 and at most %d days, not %g s", maxDays, spec.Duration)
	case !slices.Contains([]string{"", shared.Quick, shared.Standard, shared.Full}, spec.Preset):
		return spec, fmt.Errorf("--preset must be one of quick, standard, full, not %q", spec.Preset)
	case spec.Sweep != nil:
		return spec, errors.New("a sweep is not a single run")
	case spec.HPL != nil && spec.Preset != "":
		return spec, errors.New("an input file gives the sizes, so --preset cannot go with it")
	}
	if err := checkTrace(spec); err != nil {
		return spec, err
	}
	link, err := shared.ParseLink(spec.Link)
	if err != nil {
		return spec, err
	}
	if spec.Link = strings.Join(strings.Fields(spec.Link), ""); link.IsZero() {
		spec.Link = ""
	}
	trial := spec
	if trial.Transport, err = transports.Resolve(spec.Transport, nil, []int{1}); err != nil {
		return spec, err
	}
	if spec.Suite == shared.Exec && strings.Contains(trial.Transport, ",") {
		return spec, fmt.Errorf("a program runs over one transport, not %s", spec.Transport)
	} else if spec.Suite != shared.Exec {
		_, err = suites.Check(trial)
	}
	return spec, err
}

func checkTrace(spec shared.Spec) error {
	switch most := shared.MostTraceEvents / max(1, spec.Ranks); {
	case spec.TraceEvents != 0 && !spec.Trace:
		return errors.New("--trace-events needs --trace")
	case spec.TraceEvents < 0 || spec.TraceEvents > most:
		return fmt.Errorf("--trace-events must be from 1 to %d, as all ranks together may keep %d, not %d", most, shared.MostTraceEvents, spec.TraceEvents)
	}
	return nil
}
