package imb

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/backend/internal/importer/bysize"
	"github.com/flopdeck/flopdeck/shared"
)

// What IMB has meant by MB.
const (
	decimalMB = 1e6
	binaryMB  = 1 << 20
)

var megabyteNames = map[float64]string{decimalMB: "10^6 bytes", binaryMB: "2^20 bytes"}

// factors holds how many times a size counts towards throughput.
var factors = map[string]float64{
	"Sendrecv": 2, "Exchange": 4, "Uniband": 1, "Biband": 2,
	"Unidir_Get": 1, "Unidir_Put": 1, "Bidir_Get": 1, "Bidir_Put": 1,
}

func isPair(name string) bool { return strings.HasPrefix(name, "Ping") }

// factor returns a benchmark's, or 0 if that is not known.
func (h *header) factor(name string) float64 {
	switch {
	case h.part != "" && h.part != mpi1 && h.part != "MPI-2":
		return 0
	case isPair(name):
		return 1
	}
	return factors[name]
}

// bytesPerSecond returns the range that follows from a row's rounded time or message rate. It is NaN if nothing follows.
func (t *table) bytesPerSecond(r row, factor float64) (low, high float64) {
	size := t.value(r, "bytes").Float()
	if messages := t.value(r, "messages").Float(); !t.has("t_max") {
		return size * (messages - 1), size * (messages + 1)
	}
	time := t.value(r, "t_max").Float()
	if time <= bysize.Rounding {
		return math.NaN(), math.NaN()
	}
	return 1e6 * factor * size / (time + bysize.Rounding), 1e6 * factor * size / (time - bysize.Rounding)
}

func (t *table) fits(r row, factor, megabyte float64) bool {
	low, high := t.bytesPerSecond(r, factor)
	return bysize.Agrees(t.value(r, "throughput"), low/megabyte, high/megabyte)
}

// rows yields every row of the run with its table.
func (r *reader) rows(yield func(*table, row) bool) {
	for _, b := range r.benchmarks {
		for _, t := range b.tables {
			for _, row := range t.rows {
				if !yield(t, row) {
					return
				}
			}
		}
	}
}

// megabyte settles what MB means in the run, and returns 0 if nothing depends on it.
// No header says so: the rows that fit one meaning alone decide, and failing those the version.
func (r *reader) megabyte() float64 {
	votes, matters := map[float64]int{}, false
	for t, row := range r.rows {
		matters = matters || t.value(row, "throughput").Float() > 0
		candidates := []float64{r.factor(t.name)}
		if candidates[0] == 0 {
			candidates = []float64{1, 2, 4}
		}
		for megabyte := range megabyteNames {
			if slices.ContainsFunc(candidates, func(factor float64) bool { return t.fits(row, factor, megabyte) }) {
				votes[megabyte]++
			}
		}
	}
	byRows, byVersion := 0.0, r.version.megabyte()
	switch {
	case !matters:
		return 0
	case votes[decimalMB] > votes[binaryMB]:
		byRows = decimalMB
	case votes[decimalMB] < votes[binaryMB]:
		byRows = binaryMB
	case byVersion == 0:
		r.Notef("Neither a version nor the rows tell what MB means here. It is taken as 10^6 bytes; IMB 4 and older meant 4.9%% more.")
	}
	if byRows != 0 && byVersion != 0 && byRows != byVersion {
		r.Notef("This version means %s by MB, but the rows fit %s, which is used.", megabyteNames[byVersion], megabyteNames[byRows])
	}
	return cmp.Or(byRows, byVersion, decimalMB)
}

// check recomputes what follows from the other columns of each row.
func (r *reader) check(megabyte float64) {
	for t, row := range r.rows {
		value := func(key string) shared.Value { return t.value(row, key) }
		if factor := r.factor(t.name); factor > 0 && !t.fits(row, factor, megabyte) {
			low, high := t.bytesPerSecond(row, factor)
			r.faults.AddAt(row.line, "%s has a throughput of %.2f Mbytes/sec, but the rest of the row gives %.2f",
				t.name, value("throughput").Float(), (low+high)/2/megabyte)
		}
		if !bysize.InOrder(value("t_min"), value("t_avg"), value("t_max")) {
			r.faults.AddAt(row.line, "%s has a t_avg of %.2f, which is not between its t_min of %.2f and its t_max of %.2f",
				t.name, value("t_avg").Float(), value("t_min").Float(), value("t_max").Float())
		}
		if row.failed {
			r.faults.AddAt(row.line, "%s failed its check: wrong data was received", t.name)
		}
		if row.note != "" {
			why, _, _ := strings.Cut(row.note, ";")
			r.faults.AddAt(row.line, "%s has a row that was not measured: %s", t.name, strings.TrimSuffix(why, "."))
		}
	}
}
