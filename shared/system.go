package shared

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
)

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

// clock returns the GHz and the flops per cycle that the theoretical peak is made from.
// A virtual machine often reports its base clock only, so a higher measured one counts.
func (r *Result) clock() (ghz, flops float64) {
	entered := r.System.Entered
	return cmp.Or(positive(entered["speed"]), math.Round(100*max(r.System.GHz, r.Runtime.GHz))/100),
		cmp.Or(positive(entered["flopsPerCycle"]), float64(r.Runtime.FlopsPerCycle))
}

// Peak returns the theoretical GFlop/s of the cores that the ranks occupied, or 0 if it is unknown.
func (r *Result) Peak() float64 {
	ghz, flops := r.clock()
	return float64(r.Runtime.Cores) * ghz * flops
}

// Efficiency returns HPL's rate as a share of the peak of the cores in its grid.
// It is 0 if either is unknown, or if HPL failed its check.
func (r *Result) Efficiency() float64 {
	hpl := r.Section("HPL")
	if hpl == nil || !hpl.Done() || hpl.Verdict == Failed || r.Peak() == 0 {
		return 0
	}
	cores := min(r.Runtime.Cores, hpl.Value("HPL_nprow").Int()*hpl.Value("HPL_npcol").Int()*max(1, r.Spec.Threads))
	return 1000 * hpl.Value("HPL_Tflops").Float() / (r.Peak() * float64(cores) / float64(r.Runtime.Cores))
}
