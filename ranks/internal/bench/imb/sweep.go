package imb

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// sweep is a benchmark under the settings of a run. Its methods are IMB's rules.
type sweep struct {
	*benchmark
	*settings
}

// usable returns how many of the ranks can take part.
func (s sweep) usable() int {
	if s.kind == band {
		return s.ranks &^ 1
	}
	return s.ranks
}

// processCounts returns those of the tables, and none if there are too few ranks.
func (s sweep) processCounts() (counts []int) {
	first := s.npmin
	switch {
	case s.ranks == 1 && (s.kind == pair || s.kind == band):
		return nil
	case s.kind == pair:
		return []int{2}
	case s.kind == band:
		first += first % 2
	}
	for p := first; p < s.usable(); p *= 2 {
		counts = append(counts, p)
	}
	return append(counts, s.usable())
}

// groups returns how many groups of so many processes run at once.
func (s sweep) groups(processes int) int {
	if s.multi == oneGroup {
		return 1
	}
	return s.usable() / processes
}

// order returns the ranks as -map arranges them.
func (s *settings) order() []int {
	ranks := make([]int, s.ranks)
	for i := range ranks {
		ranks[i] = i
	}
	if s.isMapped() {
		position := func(w int) int { return cmp.Or(s.mapColumns*w%(s.mapRows*s.mapColumns-1), w) }
		slices.SortStableFunc(ranks, func(a, b int) int { return position(a) - position(b) })
	}
	return ranks
}

func (s *settings) isMapped() bool { return s.mapRows > 1 && s.mapColumns > 1 }

// lengthsAsked returns the sizes before they are rounded to whole elements.
func (s *settings) lengthsAsked() []int {
	sizes := slices.Clone(s.listed)
	if sizes == nil {
		sizes = []int{0}
		for log := s.minLog; log <= s.maxLog; log++ {
			sizes = append(sizes, 1<<log)
		}
	}
	for i := range sizes {
		sizes[i] = min(sizes[i], 1<<s.maxLog)
	}
	return slices.DeleteFunc(sizes, func(size int) bool { return size == 0 && !s.zeroSize })
}

// sizes returns those of a table's rows.
func (s sweep) sizes() []int {
	if s.kind == barrier {
		return []int{0}
	}
	sizes, width := s.lengthsAsked(), s.width
	if s.sums {
		width = s.numbers.width()
	}
	if width == 1 {
		return sizes
	}
	for i := range sizes {
		sizes[i] = (sizes[i] + width - 1) / width * width
	}
	return slices.Compact(sizes)
}

func (s sweep) cutsByTime() bool { return s.policy == dynamic || s.policy == auto && !s.rooted }

// repetitions returns the count before any time cut.
func (s sweep) repetitions(processes, size int) int {
	switch {
	case s.policy == fixed, s.cutsByTime() && size == 0:
		return s.iterations
	case s.cutsByTime():
		return max(1, min(s.iterations, s.volume<<20/size))
	}
	largest := float64(int(1) << s.maxLog)
	n := int(math.Round(float64(s.iterations) * largest / (float64(processes*max(size, 4)) + largest)))
	return max(processes, n-n%processes)
}

// cut lowers n to the repetitions that fill a time, if each takes so many seconds.
func cut(n int, limit, each float64) int { return int(min(float64(n), 1+limit/each)) }

// timeOut returns the seconds after which a table starts no further size.
func (s *settings) timeOut() float64 {
	return s.patience * float64(max(1, max(len(s.listed), s.maxLog-s.minLog)-1))
}

// messages returns how many a rank has under way in one direction.
func (s sweep) messages() int {
	if s.kind == band {
		return s.window
	}
	return 1
}

// buffers lays out those of a group's first rank, or of any other.
func (s sweep) buffers(processes, size int, first bool) (out, in slots) {
	sent, received := s.lengths(processes, size)
	if s.rooted && !s.rootShift && !first { // only a root has a block for every rank
		if s.out == perRank {
			sent = 0
		}
		if s.in == perRank {
			received = 0
		}
	}
	n := s.repetitions(processes, size)
	return s.offCache.slots(sent, n), s.offCache.slots(received, n)
}

// The notes in the row of what is skipped. IMB's tables have their first words.
const (
	tooFewRanks = "invalid for 1 processes"
	timedOut    = "time-out.; the table has used up its time; give it more with -time X"
	overflows   = "int-overflow; the blocks of all ranks together exceed what MPI can index"
	outOfMemory = "out-of-mem.; needed X=%8.3f GB; allow that with -mem X"
)

// obstacle returns why a size cannot run, if it cannot.
func (s sweep) obstacle(processes, size int) string {
	if s.indexed && processes*size > math.MaxInt32 {
		return overflows
	}
	out, in := s.buffers(processes, size, true)
	if needed := float64(out.bytes()+in.bytes()) / (1 << 30); needed > s.memory {
		return fmt.Sprintf(outOfMemory, math.Ceil(1000*needed)/1000)
	}
	return ""
}

// rows yields the process count and the size of each row, up to the first obstacle.
func (s sweep) rows(yield func(processes, size int) bool) {
	for _, processes := range s.processCounts() {
		for _, size := range s.sizes() {
			if s.obstacle(processes, size) != "" || !yield(processes, size) {
				return
			}
		}
	}
}
