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

// Suite describes something that can be run. The command line makes its flags from it,
// and the dashboard its form.
type Suite struct {
	Name    string   `json:"name"`
	Title   string   `json:"title"`
	About   string   `json:"about"`
	Options []Option `json:"options,omitempty"`
	// InputFile names the original's input file, if the suite reads one.
	InputFile string `json:"inputFile,omitempty"`
	// Compares marks a suite that takes several transports in one run.
	Compares bool `json:"compares,omitempty"`
	// HasDefaults marks a suite that, without a preset, runs as its original does by default.
	HasDefaults bool `json:"hasDefaults,omitempty"`
}

// Option is one setting of a suite.
type Option struct {
	Name    string `json:"name"`
	Label   string `json:"label"`
	About   string `json:"about"`
	Default string `json:"default,omitempty"`
	// Choices lists the allowed values, where they are few.
	Choices []string `json:"choices,omitempty"`
	// Switch marks an option that is true or false.
	Switch bool `json:"switch,omitempty"`
	// Detail marks an option that a form shows only on request.
	Detail bool `json:"detail,omitempty"`
}

// Catalog is what a server can run, and with how many ranks it does by default.
type Catalog struct {
	Suites     []Suite  `json:"suites"`
	Transports []string `json:"transports"`
	// Kernels holds auto and the kernels that the server's CPU can run, fastest first.
	Kernels []string `json:"kernels"`
	Ranks   int      `json:"ranks"`
}

// HPLInput holds the lines of HPL.dat and hpccinf.txt that shape a run.
// Every combination of the lists is one case.
type HPLInput struct {
	N           []int   `json:"n"`
	NB          []int   `json:"nb"`
	ColumnMajor bool    `json:"columnMajor"`
	Grids       []Grid  `json:"grids"`
	Threshold   float64 `json:"threshold"`
	PFact       []int   `json:"pfact"`
	NBMin       []int   `json:"nbmin"`
	NDiv        []int   `json:"ndiv"`
	RFact       []int   `json:"rfact"`
	Bcast       []int   `json:"bcast"`
	Depth       []int   `json:"depth"`
	Swap        int     `json:"swap"`
	SwapColumns int     `json:"swapColumns"`
	PtransN     []int   `json:"ptransN,omitempty"`
	PtransNB    []int   `json:"ptransNB,omitempty"`
}

// Grid is the shape of a process grid: P rows by Q columns.
type Grid struct {
	P int `json:"p"`
	Q int `json:"q"`
}

// Submission asks a server to start a run.
type Submission struct {
	Spec
	// Input is the content of an HPL.dat or hpccinf.txt, as saved. It is base64 in JSON.
	Input []byte `json:"input,omitempty"`
	// Agents names those to run on, and may hold [ServersMachine]. Without any, the run is on that alone.
	Agents []string `json:"agents,omitempty"`
}
