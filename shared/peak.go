package shared

import (
	"cmp"
	"math"
)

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

// Efficiency returns HPL's rate as a share of the peak of the cores in its grid, or of all if an imported text gives no grid.
// It is 0 if the rate or the peak is unknown, or if HPL failed its check.
func (r *Result) Efficiency() float64 {
	hpl := r.Section("HPL")
	if hpl == nil || !hpl.Done() || hpl.Verdict == Failed || !(hpl.Value("HPL_Tflops").Float() > 0) || r.Peak() == 0 {
		return 0
	}
	share := 1.0
	if threads := hpl.Value("HPL_nprow").Float() * hpl.Value("HPL_npcol").Float() * float64(max(1, r.Spec.Threads)); threads > 0 {
		share = min(1, threads/float64(r.Runtime.Cores))
	}
	return 1000 * hpl.Value("HPL_Tflops").Float() / (share * r.Peak())
}
