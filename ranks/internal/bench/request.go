package bench

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

// Request is a run spec on a machine. An empty preset is the quick one.
type Request struct {
	shared.Spec
	Machine Machine
}

// Transports returns the names of the run's transports. Only a suite that compares them gets several.
func (r Request) Transports() []string { return strings.Split(r.Transport, ",") }

// MaxSize bounds every size that a user gives, so that no arithmetic on it overflows.
const MaxSize = 1 << 40

// Size returns the positive whole number that an option holds, or fallback if it was not given.
// It may be written as a power of two, such as 2^22.
func (r Request) Size(option string, fallback int) (int, error) {
	text, given := r.Options[option]
	if !given {
		return fallback, nil
	}
	exponent, isPower := strings.CutPrefix(text, "2^")
	n, err := strconv.Atoi(exponent)
	if isPower && err == nil && n >= 0 {
		n = 1 << min(n, 62)
	}
	if err != nil || n < 1 || n > MaxSize {
		return 0, fmt.Errorf("--%s must be a whole number from 1 to 2^40, not %q", option, text)
	}
	return n, nil
}

// ByPreset returns the one of three sizes that is for the request's preset.
func (r Request) ByPreset(quick, standard, full int) int {
	switch r.Preset {
	case shared.Standard:
		return standard
	case shared.Full:
		return full
	default:
		return quick
	}
}

// Budget returns the seconds that a preset gives to all suites together. Full is bound by memory alone.
func (r Request) Budget() float64 { return float64(r.ByPreset(40, 600, 3600)) }

// rankOverhead is the memory of a rank process beside its data.
const rankOverhead = 24 << 20

// Fits reports whether the machine has the memory for a plan.
func (r Request) Fits(p Plan) bool {
	one, all := p.Bytes()
	return all+float64(r.Ranks*rankOverhead) <= float64(r.Machine.Memory) && one <= float64(cmp.Or(r.Machine.LeastMemory, r.Machine.Memory))
}

// TooLarge returns the error for a plan that does not fit. Remedy says what would, or is empty if nothing does.
func (r Request) TooLarge(what string, p Plan, remedy string) error {
	one, all := p.Bytes()
	if remedy == "" {
		remedy = "use fewer ranks"
	}
	if least := r.Machine.LeastMemory; r.Machine.HostCount() > 1 && one > float64(least) {
		return fmt.Errorf("%s needs %s of memory in one rank, but the smallest host has %s usable; %s", what, shared.Bytes(int(min(one, 1<<62))), shared.Bytes(least), remedy)
	}
	return fmt.Errorf("%s on %s needs %s of memory, but %s is usable; %s", what, shared.Count(r.Ranks, "rank"),
		shared.Bytes(int(min(all+float64(r.Ranks*rankOverhead), 1<<62))), shared.Bytes(r.Machine.Memory), remedy)
}

// Roomy returns the request with a little less memory. A size that fits it still fits when the user
// tries it a moment later.
func (r Request) Roomy() Request {
	r.Machine.Memory -= r.Machine.Memory / 20
	r.Machine.LeastMemory -= r.Machine.LeastMemory / 20
	return r
}
