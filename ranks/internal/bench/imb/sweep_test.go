package imb

import (
	"slices"
	"strings"
	"testing"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/benchtest"
	"github.com/flopdeck/flopdeck/shared"
)

// request takes its options as words of the form name=value.
func request(m bench.Machine, options string) bench.Request {
	r := bench.Request{Spec: shared.Spec{Suite: "imb", Ranks: m.Ranks, Transport: "test", Options: map[string]string{}}, Machine: m}
	for word := range strings.FieldsSeq(options) {
		name, value, _ := strings.Cut(word, "=")
		r.Options[name] = value
	}
	return r
}

func sweepOf(t *testing.T, name string, ranks int, options string) sweep {
	t.Helper()
	d, err := newDraft(request(benchtest.Machine(ranks), options+" benchmarks="+name))
	if err != nil {
		t.Fatal(err)
	}
	return d.sweeps[0]
}

func TestLadders(t *testing.T) {
	order := func(s sweep) []int { return s.order() }
	groups := func(s sweep) (counts []int) {
		for _, processes := range s.processCounts() {
			counts = append(counts, s.groups(processes))
		}
		return counts
	}
	for _, c := range []struct {
		ladder  func(sweep) []int
		name    string
		ranks   int
		options string
		want    []int
	}{
		{sweep.processCounts, "Bcast", 11, "", []int{2, 4, 8, 11}},
		{sweep.processCounts, "Bcast", 12, "npmin=3", []int{3, 6, 12}},
		{sweep.processCounts, "Bcast", 4, "npmin=9", []int{4}},
		{sweep.processCounts, "Bcast", 1, "", []int{1}},
		{sweep.processCounts, "PingPing", 8, "npmin=4", []int{2}},
		{sweep.processCounts, "PingPong", 1, "", nil},
		{sweep.processCounts, "Uniband", 11, "npmin=3", []int{4, 8, 10}},
		{sweep.processCounts, "Biband", 1, "", nil},
		{groups, "Bcast", 11, "multi=0", []int{5, 2, 1, 1}},
		{groups, "Bcast", 11, "", []int{1, 1, 1, 1}},
		{sweep.sizes, "Bcast", 2, "msglog=3", []int{0, 1, 2, 4, 8}},
		{sweep.sizes, "Reduce", 2, "msglog=3", []int{0, 4, 8}},
		{sweep.sizes, "Reduce", 2, "msglog=4 red_data_type=double", []int{0, 8, 16}},
		{sweep.sizes, "Bcast", 2, "msglog=2:3 zero_size=off", []int{4, 8}},
		{sweep.sizes, "Bcast", 2, "msgsize=9,3,5000 msglog=10 data_type=int", []int{12, 4, 1024}},
		{sweep.sizes, "Barrier", 2, "zero_size=off", []int{0}},
		{order, "Bcast", 6, "map=3x2", []int{0, 3, 1, 4, 2, 5}},
		{order, "Bcast", 6, "map=2x3", []int{0, 2, 4, 1, 3, 5}},
		{order, "Bcast", 3, "map=3x1", []int{0, 1, 2}},
	} {
		if got := c.ladder(sweepOf(t, c.name, c.ranks, c.options)); !slices.Equal(got, c.want) {
			t.Errorf("%s on %d ranks with %q: got %v, want %v", c.name, c.ranks, c.options, got, c.want)
		}
	}
}

func TestRepetitions(t *testing.T) {
	for _, c := range []struct {
		name, options         string
		processes, size, want int
	}{
		{"Bcast", "", 2, 0, 1000},
		{"Bcast", "", 2, 65536, 640},
		{"Bcast", "", 2, 4 << 20, 10},
		{"Bcast", "", 2, 64 << 20, 1},
		{"Bcast", "iter=20,8", 2, 1 << 20, 8},
		{"Bcast", "iter_policy=off", 2, 4 << 20, 1000},
		{"Bcast", "iter_policy=multiple_np", 3, 0, 999},
		{"Bcast", "iter_policy=multiple_np", 4, 4 << 20, 200},
		{"Bcast", "iter_policy=multiple_np iter=2", 4, 4 << 20, 4},
		{"Bcast", "iter_policy=auto", 4, 4 << 20, 200},
		{"Allreduce", "iter_policy=auto", 4, 4 << 20, 10},
	} {
		if got := sweepOf(t, c.name, 4, c.options).repetitions(c.processes, c.size); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
	if slow, quick := cut(1000, 10, 0.3), cut(1000, 10, 1e-9); slow != 34 || quick != 1000 {
		t.Errorf("the time cut leaves %d slow and %d quick repetitions", slow, quick)
	}
	if got := sweepOf(t, "Bcast", 2, "").timeOut(); got != 210 {
		t.Errorf("the default time-out is %g s", got)
	}
}

func TestOffCacheSlots(t *testing.T) {
	for _, c := range []struct {
		option                   string
		length, n, spacing, want int
	}{
		{"off", 100, 1000, 100, 1},
		{"-1", 100, 1000, 192, 1000},
		{"-1", 1 << 20, 40, 1<<20 + 64, 16},
		{"0.5,128", 1 << 18, 160, 1<<18 + 128, 4},
	} {
		s := sweepOf(t, "Bcast", 2, "off_cache="+c.option).offCache.slots(c.length, c.n)
		s.memory = make([]byte, s.bytes())
		if s.spacing != c.spacing || s.count != c.want || &s.at(2*s.count - 1)[0] != &s.memory[(c.want-1)*c.spacing] {
			t.Errorf("%+v: %d slots, %d bytes apart", c, s.count, s.spacing)
		}
	}
}

func TestPatternsShowTheWrongSourceOrPlace(t *testing.T) {
	sent := make([]byte, 64)
	fill(sent, 5)
	for _, n := range []int{1, 3, 8, 21} {
		block := sent[n : 2*n]
		if !isCopy(block, 5, n) || isCopy(block, 6, n) || isCopy(block, 5, 0) || isCopy(make([]byte, n), 5, n) {
			t.Errorf("blocks of %d bytes are not told apart", n)
		}
	}
	for name, numbers := range dataTypes {
		numbers.fill(sent, 5)
		if !numbers.isSum(sent[16:32], 16, 1, 5) || numbers.isSum(sent[16:32], 16, 1, 6) || numbers.isSum(sent[16:32], 0, 1, 5) {
			t.Errorf("vectors of %s are not told apart", name)
		}
	}
}
