package ranks

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/host"
	"github.com/flopdeck/flopdeck/ranks/internal/suites"
	"github.com/flopdeck/flopdeck/ranks/internal/transports"
	"github.com/flopdeck/flopdeck/shared"
)

type (
	// Capacity is the share of a host that a run may use.
	Capacity = host.Capacity
	// Share is the capacity of one seat, with the ranks that it gets.
	Share = host.Share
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

// Usable cuts a machine's physical cores and free memory to the limits of this process.
// Cache is the size of its last cache.
func Usable(cores, freeMemory, cache int) Capacity { return host.Usable(cores, freeMemory, cache) }

// Catalog returns what can be run on a host.
func Catalog(capacity Capacity) shared.Catalog {
	catalog := shared.Catalog{
		Transports: transports.Choices(transports.Here), Kernels: bench.KernelNames(), Ranks: capacity.DefaultRanks(1, ""),
	}
	for _, suite := range suites.All() {
		catalog.Suites = append(catalog.Suites, suite.Suite)
	}
	return catalog
}

// TransportNames returns every name that a result can give as its transport, whichever system it is from.
func TransportNames() (names []string) {
	for _, kind := range transports.All {
		names = append(names, kind.Name)
	}
	return names
}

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

// Resolve fills in the defaults of a spec. It returns an error, at once, if the spec cannot run on the host.
func Resolve(spec shared.Spec, capacity Capacity) (shared.Spec, error) {
	spec, err := Check(spec)
	if err != nil {
		return spec, err
	}
	share := Share{Capacity: capacity, Ranks: cmp.Or(spec.Ranks, min(maxRanks, capacity.DefaultRanks(spec.Threads, spec.CPUs)))}
	if _, err := bench.FindKernels(spec.Kernel); err != nil {
		return spec, err
	}
	job, err := Arrange(spec, make([]shared.Node, 1), []Share{share})
	return job.Spec, err
}

// Arrange is [Resolve] for the hosts of a run, once each of its seats has been dealt its ranks.
func Arrange(spec shared.Spec, nodes []shared.Node, shares []Share) (job Job, err error) {
	job.Nodes, spec.Ranks = nodes, 0
	onHost := make([]int, len(nodes))
	for _, share := range shares {
		spec.Ranks, onHost[share.Host] = spec.Ranks+share.Ranks, onHost[share.Host]+share.Ranks
	}
	if job.Spec, err = Check(spec); err != nil {
		return job, err
	}
	switch most := slices.Max(onHost); {
	case most > maxRanks:
		return job, fmt.Errorf("--np must be from 1 to %d on a host, not %d", maxRanks, most)
	case most*job.Spec.Threads > maxThreads:
		return job, fmt.Errorf("--np times --threads must be at most %d on a host, not %d", maxThreads, most*job.Spec.Threads)
	}
	layout, err := host.Arrange(nodes, shares, job.Spec.Threads, job.Spec.CPUs)
	if err != nil {
		return job, err
	}
	job.Layout = &layout
	var systems []string
	for i := range nodes {
		systems = append(systems, transports.SystemOf(nodes[i].System))
	}
	if job.Spec.Transport, err = transports.Resolve(spec.Transport, systems, onHost); err != nil || spec.Suite == shared.Exec {
		return job, err
	}
	plan, err := suites.Plan(bench.Request{Spec: job.Spec, Machine: bench.NewMachine(job.Spec, layout)})
	if job.Spec.Preset = cmp.Or(spec.Preset, shared.Quick); !plan.ByPreset {
		job.Spec.Preset = ""
	}
	return job, err
}

// Declare returns the groups and sections that a spec would have on a machine with room for it, as
// they are announced before a run. Its ranks default to 2.
func Declare(spec shared.Spec) (shared.Plan, error) {
	spec.Ranks = cmp.Or(spec.Ranks, 2)
	roomy := host.Layout{Capacity: Capacity{Cores: spec.Ranks, Threads: spec.Ranks, Memory: 1 << 40}}
	plan, err := declare(bench.Request{Spec: spec, Machine: bench.Machine{Layout: roomy, Ranks: spec.Ranks, RankThreads: 1, Rates: bench.Typical}})
	plan.HPL = nil // it is that of no real machine
	return plan, err
}

// Announce is [Declare] for the hosts of a job that [Arrange] gave. Its sizes may yet change with the calibration.
func Announce(job Job) (shared.Plan, error) {
	return declare(bench.Request{Spec: job.Spec, Machine: bench.NewMachine(job.Spec, *job.Layout)})
}

func declare(request bench.Request) (shared.Plan, error) {
	plan, err := suites.Plan(request)
	declared := shared.Plan{Groups: plan.Groups, HPL: plan.HPL}
	for i := range plan.Steps {
		declared.Sections = append(declared.Sections, plan.Steps[i].Section)
	}
	return declared, err
}
