package ranks

import (
	"cmp"
	"fmt"
	"slices"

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

// Usable cuts a machine's physical cores and free memory to the limits of this process.
// Cache is the size of its last cache.
func Usable(cores, freeMemory, cache int) Capacity { return host.Usable(cores, freeMemory, cache) }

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

const onlyNATS = "On this operating system ranks can talk only through NATS, so every figure that needs messages is far below the hardware's. " +
	"HPL and Gemm need none with --np 1 and --threads."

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
	if fastest, _ := transports.Resolve(shared.Auto, systems, onHost); fastest == shared.NATS && spec.Ranks > 1 {
		job.Notes = []string{onlyNATS}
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
