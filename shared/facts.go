package shared

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Fact is one row of System Information.
type Fact struct {
	Key, Label, Value, About string
	// Editable rows take the owner's entry. Unit is set if that must be a positive number.
	Editable bool
	Unit     string
}

// MaxEntry is the most bytes that an owner's entry may have.
const MaxEntry = 200

// Check returns an error if entry cannot be the value of f. An empty entry restores what was detected.
func (f Fact) Check(entry string) error {
	switch {
	case !f.Editable:
		return fmt.Errorf("%s is detected and cannot be edited", f.Label)
	case len(entry) > MaxEntry:
		return fmt.Errorf("%s is longer than %d bytes", f.Label, MaxEntry)
	case f.Unit != "" && entry != "" && positive(entry) == 0:
		return fmt.Errorf("%s must be a positive number of %s, not %q", f.Label, f.Unit, entry)
	}
	return nil
}

// positive returns the positive number that entry spells, or 0.
func positive(entry string) float64 {
	if x, err := strconv.ParseFloat(entry, 64); err == nil && x > 0 && !math.IsInf(x, 0) {
		return x
	}
	return 0
}

// Facts returns the rows of System Information: those of HPCC's results page, and a few more.
func (r *Result) Facts() []Fact {
	s, rt := &r.System, &r.Runtime
	ghz, flops := r.clock()
	memory := r.total(func(s *System) int { return s.Memory })
	threads, kernel := count(max(1, r.Spec.Threads)), known(rt.Kernel != "", "%s kernel%s", rt.Kernel, known(r.Spec.Kernel != "", " (forced)"))
	detected := func(label, value, about string) Fact {
		return Fact{Key: label, Label: label, Value: value, About: about}
	}
	editable := func(key, label, value, about string) Fact {
		return Fact{Key: key, Label: label, Value: cmp.Or(s.Entered[key], value), About: about, Editable: true}
	}
	numeric := func(key, label, value, unit, about string) Fact {
		return Fact{Key: key, Label: label, Value: value, About: about, Editable: true, Unit: unit}
	}
	ours := func(what, detail string) string {
		return known(detail != "", "flopdeck %s, %s", what, detail)
	}
	facts := []Fact{
		editable("affiliation", "Affiliation", "", "Who ran the benchmark."),
		editable("url", "URL", "", "Where to read about this system."),
		editable("location", "Location", "", "Where the system stands."),
		editable("use", "System Use", "", "What the system is for, such as research or teaching."),
		editable("manufacturer", "System Manufacturer", s.Manufacturer, "Who built the system."),
		editable("name", "System Name", cmp.Or(known(len(r.Nodes) < 2, "%s", s.Product), r.Machine()), "The system's model or name."),
		editable("interconnectManufacturer", "Interconnect Manufacturer", "", "Who built the network."),
		editable("interconnect", "Interconnect Type", known(rt.Transport != "", "%s", r.interconnect()), "The network between the hosts."),
		detected("Host", s.Host, "The machine that started the run."),
		detected("Operating System", fmt.Sprintf("%s, kernel %s, %s", s.OS, s.OSKernel, s.Architecture), "Distribution, kernel and architecture."),
		detected("flopdeck", s.Version, "The build that measured."),
		detected("MPI", "flopdeck communicator", "No MPI library is used: flopdeck passes its own messages."),
		detected("Transport", strings.TrimSuffix(rt.Transport+", "+rt.TransportNote, ", "), "What carried the messages between ranks."),
		detected("MPI Wtick", known(rt.Tick > 0, "%g s", rt.Tick), "The resolution of the clock."),
		detected("BLAS", ours("DGEMM", kernel), "The matrix kernel that was chosen for this CPU."),
		detected("FFT library", ours("FFT", kernel), "The transform that was chosen for this CPU."),
		detected("Language", "Go", "The language of the benchmarks; the kernels are Go assembly."),
		detected("Compiler", s.Compiler, "What built this flopdeck."),
		detected("Compiler Flags", s.CompilerFlags, "The build settings that affect speed."),
		editable("processor", "Processor Type", s.CPU, "The CPU model."),
		numeric("speed", "Processor Speed", known(ghz > 0, "%g GHz", ghz), "GHz",
			"The highest clock: what the system reports or what one busy core was measured at."),
		detected("Caches", caches(s.Caches), "The data caches that one core reaches."),
		detected("Total Processors", count(r.total(func(s *System) int { return s.Cores })), "The physical cores of the system."),
		numeric("processors", "Processors Entered", cmp.Or(s.Entered["processors"], count(rt.Cores)), "cores", "The cores used, as the owner counts them."),
		detected("Processors determined", count(rt.Cores), "The physical cores that the ranks occupied."),
		detected("Cores per chip", count(s.Cores/max(s.Chips, 1)), "The physical cores in one socket."),
		detected("HPL Processes", r.Value("HPLMaxProcs").String(), "The ranks in HPL's largest grid."),
		detected("MPI Processes", count(r.Spec.Ranks), "The rank processes that were started."),
		numeric("threads", "Threads Entered", cmp.Or(s.Entered["threads"], threads), "threads", "The compute threads of a rank, as the owner counts them."),
		detected("Threads determined", threads, "The compute threads of a rank."),
		detected("CPUs", r.pinnedCPUs(), "The logical CPUs that the threads were pinned to, rank after rank."),
		numeric("flopsPerCycle", "FLOPs per cycle", known(flops > 0, "%g", flops), "flops", "The 64-bit operations that a core can finish in a cycle, measured."),
		detected("Theoretical peak", known(r.Peak() > 0, "%s GFlop/s = %s × %g GHz × %g flops per cycle",
			Round(r.Peak()), Count(rt.Cores, "core"), ghz, flops), "What the cores that were used could reach if they never waited."),
		detected("Efficiency", known(r.Efficiency() > 0, "%.1f%% of peak", 100*r.Efficiency()), "HPL's rate against the peak of the cores in its grid."),
		numeric("watts", "Power Entered", known(r.enteredWatts() > 0, "%g W", r.enteredWatts()), "W", "What the whole system drew in this run. It overrides the sensors in the figures per watt."),
		detected("Total memory", known(memory > 0, "%s", Bytes(memory))+known(rt.UsableMemory > 0, " (%s usable)", Bytes(rt.UsableMemory)),
			"Installed memory, and how much was free within the limits of this process."),
	}
	if r.FromText() {
		return r.statedFacts(facts)
	}
	return facts
}

// statedFacts puts what an imported text says in place of what flopdeck would have detected.
func (r *Result) statedFacts(ours []Fact) (facts []Fact) {
	stated := slices.Clone(r.Origin.Stated)
	for _, f := range ours {
		switch i := slices.IndexFunc(stated, func(s Statement) bool { return s.Label == f.Label }); {
		case i >= 0:
			f.Value, f.About = cmp.Or(r.System.Entered[f.Key], stated[i].Value), statedAbout
			stated = slices.Delete(stated, i, i+1)
		case f.Editable:
			f.Value = r.System.Entered[f.Key]
		case f.Value == "" || !slices.Contains([]string{"Host", "HPL Processes", "MPI Processes", "Theoretical peak", "Efficiency"}, f.Label):
			continue
		}
		facts = append(facts, f)
	}
	for _, s := range stated {
		facts = append(facts, Fact{Key: s.Label, Label: s.Label, Value: s.Value, About: statedAbout})
	}
	return facts
}

const statedAbout = "As the imported text states it."

func (r *Result) pinnedCPUs() string {
	var cpus []int
	for _, rank := range r.Ranks {
		switch {
		case rank.CPU < 0:
			return "not pinned"
		case rank.CPUs == nil:
			cpus = append(cpus, rank.CPU)
		default:
			cpus = append(cpus, rank.CPUs...)
		}
	}
	return CPUList(cpus)
}

func known(is bool, format string, args ...any) string {
	if !is {
		return ""
	}
	return fmt.Sprintf(format, args...)
}

func count(n int) string { return known(n > 0, "%d", n) }

func caches(sizes []int) string {
	levels := make([]string, len(sizes))
	for i, size := range sizes {
		levels[i] = "L" + strconv.Itoa(i+1) + " " + Bytes(size)
	}
	return strings.Join(levels, ", ")
}

// total adds up a property of the systems that ran the ranks. Hosts that share a machine count once.
func (r *Result) total(of func(*System) int) (sum int) {
	if len(r.Nodes) == 0 {
		return of(&r.System)
	}
	counted := map[int]bool{}
	for i := range r.Nodes {
		if n := &r.Nodes[i]; !counted[n.Machine] || n.Machine == 0 {
			sum, counted[n.Machine] = sum+of(&n.System), true
		}
	}
	return sum
}

// interconnect describes the network between the hosts.
func (r *Result) interconnect() string {
	if r.Route == RoomRoute {
		return "the classroom's network, through the server"
	}
	if len(r.Nodes) < 2 {
		return "none: one host"
	}
	var kinds []string
	for _, n := range r.Nodes {
		if kind := n.Network.Name + known(n.Network.Mbps > 0, " at %s", n.Network.Speed()); !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	const most = 4
	if len(kinds) > most {
		kinds = append(kinds[:most], "and others")
	}
	return "TCP over " + strings.Join(kinds, ", ")
}
