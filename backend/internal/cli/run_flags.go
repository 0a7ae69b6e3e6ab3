package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/flopdeck/flopdeck/backend/internal/hplinput"
	"github.com/flopdeck/flopdeck/shared"
)

// runFlags are those of every suite. A user's program has a part of them.
type runFlags struct {
	shared.Spec
	input, like string
	format      formatFlag
	anonymous   bool
	route       routeFlags
	acceptance  acceptanceFlags
}

// addForRanks adds the flags that hold for any ranks, whatever they run.
func (f *runFlags) addForRanks(flags *pflag.FlagSet, catalog shared.Catalog, formats []string) {
	flags.IntVar(&f.Ranks, "np", 0, "start `N` ranks (default as many as fill the fast cores)")
	flags.StringVar(&f.Transport, "transport", shared.Auto, "carry the messages by `NAME`: "+strings.Join(catalog.Transports, ", "))
	offer(flags, "transport", catalog.Transports...)
	flags.StringVar(&f.Link, "link", "", "slow the messages to those of an emulated `NETWORK`, such as latency=50us,bandwidth=1Gbit/s")
	flags.BoolVar(&f.Profile, "profile", false, "record every communicator call, and add IPM's profile to the report")
	flags.BoolVar(&f.Trace, "trace", false, "record each rank's calls, messages and phases with their times, for the timeline and for Perfetto")
	flags.IntVar(&f.TraceEvents, "trace-events", 0,
		fmt.Sprintf("give each rank's trace room for `N` events of 32 bytes (default %d, and fewer beyond 16 ranks)", shared.DefaultTraceEvents))
	f.format.add(flags, formats...)
	addAnonymous(flags, &f.anonymous)
	addInterface(flags, &f.Interface)
	f.route.add(flags)
}

// addForSuites adds the flags that only benchmarks have.
func (f *runFlags) addForSuites(flags *pflag.FlagSet, catalog shared.Catalog) {
	flags.StringVar(&f.Preset, "preset", "", "size the problems by `NAME`: quick (under a minute; the default), standard (about ten minutes) or full (80% of memory, which can take hours)")
	offer(flags, "preset", shared.Quick, shared.Standard, shared.Full)
	flags.IntVar(&f.Repeat, "repeat", 1, "run each section `N` times, up to 100, and report the median, the best and the spread")
	flags.StringVar(&f.like, "like", "", "repeat the work of a `RUN`, given by its ID, a file or its link, and compare with it; other flags override")
	flags.IntVar(&f.Threads, "threads", 1, "give each rank `N` threads, which share DGEMM, HPL, Gemm, STREAM and FFT")
	flags.StringVar(&f.CPUs, "cpus", "", "let the ranks' threads fill this `LIST` of logical CPUs in turn, such as 0-3,8 (default spread over the fast cores)")
	flags.StringVar(&f.Kernel, "kernel", shared.Auto, "use the kernels of the instruction set `NAME`, such as avx2, neon or portable")
	offer(flags, "kernel", catalog.Kernels...)
	flags.Float64Var(&f.Watts, "watts", 0, "take the whole system to draw `W` watts, for GFlop/s per watt (default what the sensors measure)")
	f.acceptance.add(flags)
}

// refuseZeros catches a count of 0, which in a spec would stand for the default.
func refuseZeros(flags *pflag.FlagSet) error {
	for _, name := range []string{"np", "threads", "repeat", "trace-events"} {
		if flags.Changed(name) && flags.Lookup(name).Value.String() == "0" {
			return fmt.Errorf("--%s must be at least 1", name)
		}
	}
	return nil
}

// spec returns what the flags say.
func (f runFlags) spec(cmd *cobra.Command, suite string) (shared.Spec, error) {
	spec, flags := f.Spec, cmd.Flags()
	spec.Suite, spec.Options = suite, map[string]string{}
	spec.Duration = f.acceptance.duration.Seconds()
	switch err := refuseZeros(flags); {
	case err != nil:
		return spec, err
	case flags.Changed("watts") && spec.Watts == 0:
		return spec, errors.New("--watts must be above 0")
	case flags.Changed("cpus") && strings.TrimSpace(spec.CPUs) == "":
		return spec, errors.New("--cpus is empty; write a list such as 0-3,8")
	}
	flags.Visit(func(flag *pflag.Flag) {
		if isOption(flag) {
			spec.Options[flag.Name] = flag.Value.String()
		}
	})
	if !flags.Changed("input") {
		return spec, nil
	}
	file, err := os.Open(f.input)
	if err != nil {
		return spec, fmt.Errorf("--input: %w", err)
	}
	defer file.Close()
	if spec.HPL, err = hplinput.Read(file, suite != "hpl"); err != nil {
		return spec, fmt.Errorf("%s: %w", f.input, err)
	}
	return spec, nil
}
