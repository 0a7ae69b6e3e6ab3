package shared

// Spec is everything that a user chooses about a run. Zero fields take their defaults.
type Spec struct {
	Suite string `json:"suite"`
	Ranks int    `json:"ranks"`
	// Threads is how many threads of each rank share DGEMM, HPL, Gemm, STREAM and FFT.
	Threads int `json:"threads,omitempty"`
	// CPUs lists the logical CPUs that the ranks' threads take in turn, as in 0-3,8.
	CPUs string `json:"cpus,omitempty"`
	// Kernel forces the kernels of one instruction set.
	Kernel string `json:"kernel,omitempty"`
	// Repeat is how many times each section runs.
	Repeat int `json:"repeat,omitempty"`
	// Duration is the seconds for which the whole plan is repeated in rounds.
	Duration float64 `json:"duration,omitempty"`
	// Transport is one name or, for a suite that compares them, several with commas between.
	Transport string `json:"transport"`
	// Link is a slower network to emulate, as typed. [ParseLink] reads it.
	Link string `json:"link,omitempty"`
	// Interface picks the network between hosts: names of interfaces or subnets, with commas between.
	Interface string `json:"interface,omitempty"`
	// Watts is the power of the whole system, as its user gave it. It takes the place of any sensor.
	Watts float64 `json:"watts,omitempty"`
	// Profile asks for every communicator call to be recorded.
	Profile bool `json:"profile,omitempty"`
	// Trace asks for every call, message and phase to be recorded with its time, into a buffer of TraceEvents on each rank.
	Trace       bool   `json:"trace,omitempty"`
	TraceEvents int    `json:"traceEvents,omitempty"`
	Preset      string `json:"preset,omitempty"`
	// Options holds the suite's own settings as typed, by Option.Name.
	Options map[string]string `json:"options,omitempty"`
	// HPL is the content of an HPL.dat or hpccinf.txt. It takes the place of a preset.
	HPL *HPLInput `json:"hpl,omitempty"`
	// Sweep makes this the spec of several runs. No rank ever gets one that has it.
	Sweep *Sweep `json:"sweep,omitempty"`
	// Program records the name and the arguments of what [Exec] ran. Nothing is ever started from it.
	Program []string `json:"program,omitempty"`
}

// Exec stands in place of a suite in the run of a user's program.
const Exec = "exec"

// AllSuites is the suite that runs when none is named.
const AllSuites = "all"

// The presets, from shortest to longest.
const (
	Quick    = "quick"
	Standard = "standard"
	Full     = "full"
)

// The transports. Auto picks the fastest that the platform has.
const (
	Auto         = "auto"
	SharedMemory = "shm"
	TCP          = "tcp"
	NATS         = "nats"
	// Hybrid is shared memory within each host, and TCP between hosts.
	Hybrid = "shm+tcp"
)

// Submission asks a server to start a run.
type Submission struct {
	Spec
	// Input is the content of an HPL.dat or hpccinf.txt, as saved. It is base64 in JSON.
	Input []byte `json:"input,omitempty"`
	// Agents names those to run on, and may hold [ServersMachine]. Without any, the run is on that alone.
	Agents []string `json:"agents,omitempty"`
}
