package shared

// System is what was detected about a host. A zero field could not be detected.
type System struct {
	Host         string  `json:"host"`
	User         string  `json:"user,omitempty"`
	Group        string  `json:"group,omitempty"`
	Manufacturer string  `json:"manufacturer,omitempty"`
	Product      string  `json:"product,omitempty"`
	OS           string  `json:"os"`
	OSKernel     string  `json:"osKernel"`
	Architecture string  `json:"architecture"`
	CPU          string  `json:"cpu"`
	Chips        int     `json:"chips"`
	Cores        int     `json:"cores"`
	Threads      int     `json:"threads"`
	GHz          float64 `json:"ghz"`
	// Caches holds the bytes of the data caches of one core, from level 1 outwards.
	Caches        []int  `json:"caches,omitempty"`
	Memory        int    `json:"memory"`
	Version       string `json:"version"`
	Compiler      string `json:"compiler"`
	CompilerFlags string `json:"compilerFlags"`
	// Entered holds what the owner typed, by [Fact.Key]. It overrides what was detected.
	Entered map[string]string `json:"entered,omitempty"`
}

// Runtime is what the ranks chose and measured when they started.
type Runtime struct {
	Transport string `json:"transport"`
	// TransportNote says how the transport carried long messages, where it has a choice.
	TransportNote string `json:"transportNote,omitempty"`
	// Kernel names the instruction set of the kernels.
	Kernel string `json:"kernel"`
	// Cores is the number of physical cores that the ranks' threads occupied.
	Cores        int `json:"cores"`
	UsableMemory int `json:"usableMemory"`
	// Tick is the resolution of the clock in seconds.
	Tick float64 `json:"tick"`
	// GHz and FlopsPerCycle are measured on one busy core. FlopsPerCycle is 0 without a vector kernel.
	GHz           float64 `json:"ghz"`
	FlopsPerCycle int     `json:"flopsPerCycle"`
}
