package run

import (
	"fmt"
	"math"

	"github.com/flopdeck/flopdeck/shared"
)

const firstList = 1993

// juneLists holds the HPL Rmax in GFlop/s at both ends of the TOP500 list of each June from [firstList] on.
// The figures are the TOP500 project's, as collected in lass-lab/Top500-analysis-dataset.
var juneLists = []struct{ first, last float64 }{
	{59.7, 0.422}, {143.4, 0.822}, {170, 1.955}, {220.4, 3.306}, {1068, 7.67}, {1338, 13.39}, {2121, 24.7},
	{2379, 43.82}, {7226, 67.78}, {35860, 134.3}, {35860, 245.1}, {35860, 624.258}, {136800, 1166}, {280600, 2026},
	{280600, 4005}, {1026000, 8996.78}, {1105000, 17088.8}, {1759000, 24670}, {8162000, 40187.3}, {16324751, 60824.4},
	{33862700, 96619}, {33862700, 133700}, {33862700, 164791}, {93014593.9, 286100}, {93014594, 430459}, {122300000, 715551},
}

// hplContext says when HPL's rate would have made the TOP500, or nothing unless HPL passed its check.
func hplContext(r *shared.Result) string {
	f := r.Figure("HPL_Tflops")
	if f == nil || f.Verdict != shared.Passed {
		return ""
	}
	rate := 1000 * f.Value.Float()
	if !(rate > 0) || math.IsInf(rate, 0) {
		return ""
	}
	made, led := -1, -1
	for i, list := range juneLists {
		if rate >= list.last {
			made = i
		}
		if rate > list.first {
			led = i
		}
	}
	var claim string
	switch made {
	case -1:
		claim = fmt.Sprintf("would have made no TOP500 list: the first, of June %d, ended at %g GFlop/s", firstList, juneLists[0].last)
	case len(juneLists) - 1:
		claim = fmt.Sprintf("would have made the TOP500 of June %d, the latest list that flopdeck knows, which ended at %g GFlop/s", firstList+made, juneLists[made].last)
	default:
		claim = fmt.Sprintf("would last have made the TOP500 in June %d, when the list ended at %g GFlop/s", firstList+made, juneLists[made].last)
	}
	if led >= 0 {
		claim += fmt.Sprintf(", and would have led it in June %d", firstList+led)
	}
	number, unit := f.Score()
	return fmt.Sprintf("HPL's %s %s %s (source: the June lists of top500.org).", number, unit, claim)
}
