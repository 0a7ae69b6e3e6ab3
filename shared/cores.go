package shared

import (
	"cmp"
	"strconv"
	"strings"
)

// Extent says whose rate a score is. It is empty for a score that does not add up, such as a latency or the rate of one pair.
type Extent string

// The extents.
const (
	AllRanks Extent = "all ranks"
	EachRank Extent = "each rank"
	OneRank  Extent = "one rank"
)

// wholeScores holds the scores of all ranks together, with the figures whose product is the number that took part.
var wholeScores = map[string][]string{
	"HPL_Tflops":               {"HPL_nprow", "HPL_npcol"},
	"PTRANS_GBs":               {"PTRANS_nprow", "PTRANS_npcol"},
	"MPIRandomAccess_GUPs":     nil,
	"MPIRandomAccess_LCG_GUPs": nil,
	"MPIFFT_Gflops":            {"MPIFFT_Procs"},
	"Roofline_Peak":            nil,
	"Roofline_Bandwidth":       nil,
	"Gemm_Gflops":              {"Gemm_GridRows", "Gemm_GridCols"},
}

// ExtentOf returns the extent of the score with a key.
func ExtentOf(key string) Extent {
	switch _, whole := wholeScores[key]; {
	case whole:
		return AllRanks
	case strings.HasPrefix(key, "Star"), strings.HasSuffix(key, "RingBandwidth_GBytes"):
		return EachRank
	case strings.HasPrefix(key, "Single"), key == "Gemm_SequentialGflops":
		return OneRank
	}
	return ""
}

// isThreaded reports whether all threads of a rank work on a score.
func isThreaded(key string) bool {
	return strings.HasPrefix(key, "HPL") || strings.HasPrefix(key, "Gemm") || strings.HasPrefix(key, "Roofline") ||
		strings.Contains(key, "DGEMM") || strings.Contains(key, "STREAM") || strings.Contains(key, "FFT")
}

// mostCounted is far above the ranks and cores of any machine, and keeps their products from overflowing.
const mostCounted = 1 << 30

// plausible returns a count, or 0 if it cannot be one.
func plausible(n int) int {
	if n < 0 || n > mostCounted {
		return 0
	}
	return n
}

// CoresUsed prefers the owner's count to the measured one. Without either it assumes a core for each thread.
func (r *Result) CoresUsed() (cores int, assumed bool) {
	entered, _ := strconv.Atoi(strings.TrimSpace(r.System.Entered["processors"])) // 0 if there is none
	if cores = cmp.Or(plausible(entered), plausible(r.Runtime.Cores)); cores > 0 {
		return cores, false
	}
	return plausible(r.Spec.Ranks) * max(1, plausible(r.Spec.Threads)), true
}

// Workers returns how many ranks and how many cores worked on a score. They are 0 if that is unknown.
func (r *Result) Workers(key string) (ranks, cores float64) {
	all, ranks := plausible(r.Spec.Ranks), 1.0
	for _, factor := range wholeScores[key] {
		ranks *= r.Value(factor).Float()
	}
	if ExtentOf(key) != OneRank && (wholeScores[key] == nil || !(ranks >= 1 && ranks <= mostCounted)) {
		ranks = float64(all)
	}
	used, _ := r.CoresUsed()
	if cores = ranks; isThreaded(key) {
		// A threaded BLAS shows only in there being more cores than ranks.
		cores *= float64(max(1, plausible(r.Spec.Threads), used/cmp.Or(all, mostCounted+1)))
	}
	if used > 0 {
		cores = min(cores, float64(used))
	}
	return ranks, cores
}

// coresBehind returns what divides a score into its value per core, or 0 if it has none or the cores are not known.
func (r *Result) coresBehind(key string) float64 {
	switch ranks, cores := r.Workers(key); {
	case ExtentOf(key) == "" || ranks == 0:
		return 0
	case ExtentOf(key) == EachRank:
		return cores / ranks
	default:
		return cores
	}
}
