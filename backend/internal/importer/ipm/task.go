package ipm

import (
	"cmp"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/flopdeck/flopdeck/backend/internal/importer/source"
	"github.com/flopdeck/flopdeck/backend/internal/ipmsums"
	"github.com/flopdeck/flopdeck/shared"
)

// placeholderWall is what flopdeck's own log has for a rank or a region without any time.
const placeholderWall = 1e-9

// deepest bounds the nesting of regions.
const deepest = 16

// task is one rank of a log, being read.
type task struct {
	shared.Profile
	log   *log
	where shared.Rank
	// whole is what the log gives for all of the rank, and timed says that it has.
	whole shared.Usage
	timed bool
	// regions are in the log's order. Those that are open come again in open, from the outermost, with nil for a skipped one.
	regions, open []*region
	// entries holds those of the hash, by the ID of their region.
	entries map[int]shared.CallSums
}

// region is one as the log has it: its times and counters include those of the regions inside it.
type region struct {
	shared.Usage
	label    string
	id       int
	counters map[string]int
	funcs    map[string]shared.Calls
	inner    []*region
}

func newTask(l *log, rank int) *task {
	return &task{Profile: shared.Profile{Rank: rank}, log: l, entries: map[int]shared.CallSums{}}
}

// take reads an element within the task. It says why if it cannot.
func (t *task) take(e *tag) (why string) {
	switch e.name {
	case "hent":
		return t.entry(e)
	case "host":
		t.where.Host = short(e.text)
	case "perf":
		return t.perf(e)
	case "region":
		if why = t.enter(e); e.empty {
			t.open = t.open[:len(t.open)-1]
		}
	case "/region":
		t.open = t.open[:max(len(t.open)-1, 0)]
	case "func", "counter":
		if len(t.open) == 0 {
			return "it is in no region"
		}
		if r := t.open[len(t.open)-1]; r != nil && e.name == "func" {
			return t.function(r, e)
		} else if r != nil {
			return r.counter(e)
		}
	}
	return why
}

func times(e *tag) (u shared.Usage, ok bool) {
	wall, hasWall := number(e.get("wtime"))
	mpi, hasMPI := number(e.get("mtime"))
	user, _ := number(e.get("utime"))
	system, _ := number(e.get("stime"))
	return shared.Usage{Wall: wall, User: user, System: system, MPI: mpi}, hasWall && hasMPI
}

func (t *task) perf(e *tag) (why string) {
	if t.whole, t.timed = times(e); !t.timed {
		return "it lacks the wall time or the MPI time"
	}
	const mostGB = 1 << 20
	if gb, _ := number(e.get("gbyte")); gb > 0 && gb < mostGB {
		t.Memory = int(math.Round(gb * ipmsums.GB))
	}
	if gflop, _ := number(e.get("gflop")); gflop > 0 && t.whole.Wall > placeholderWall {
		if t.GFlops = gflop; strings.HasPrefix(t.log.Origin.Tool, "IPM 0.") { // a count, not a rate
			t.GFlops /= t.whole.Wall
		}
	}
	return ""
}

func (t *task) enter(e *tag) (why string) {
	r := &region{label: cmp.Or(short(e.get("label")), "unnamed"), id: len(t.regions), funcs: map[string]shared.Calls{}}
	var outer *region
	if len(t.open) > 0 && r.label != shared.NoRegion {
		outer = t.open[len(t.open)-1]
	}
	if outer != nil && outer.label == shared.NoRegion {
		outer = nil
	}
	if outer != nil {
		r.label = outer.label + "." + r.label
	}
	t.open = append(t.open, nil)
	var ok bool
	switch r.Usage, ok = times(e); {
	case !ok:
		return "its region lacks the wall time or the MPI time"
	case len(t.open) > deepest:
		return "its region lies inside more than " + strconv.Itoa(deepest-1) + " others"
	case len(t.log.labels) == mostRegions && !t.log.labels[r.label]:
		return "the log has more than " + strconv.Itoa(mostRegions) + " regions"
	}
	if exits, ok := whole(e.get("nexits")); ok {
		r.Exits = exits
	}
	if id, ok := whole(e.get("id")); ok {
		r.id = id
	}
	if outer != nil {
		outer.inner = append(outer.inner, r)
	}
	t.regions, t.open[len(t.open)-1], t.log.labels[r.label] = append(t.regions, r), r, true
	return ""
}

func (r *region) counter(e *tag) (why string) {
	count, err := strconv.Atoi(e.text)
	if err != nil {
		return "its count is no whole number"
	}
	if name := known(short(e.get("name"))); name != "" {
		if r.counters == nil {
			r.counters = map[string]int{}
		}
		r.counters[name] = count
	}
	return ""
}

// mostCount keeps the sums of counts and of bytes from overflowing in any real job.
const mostCount = 1 << 53

func (t *task) function(r *region, e *tag) (why string) {
	name := short(e.get("name"))
	count, hasCount := whole(e.get("count"))
	total, hasTotal := number(e.text)
	bytes, _ := number(e.get("bytes"))
	switch {
	case name == "" || !hasCount || !hasTotal || count > mostCount:
		return "it lacks a name, a count or a time"
	case !ipmsums.IsMPI(name):
		t.log.Addf("Calls that are not MPI's, such as %s, are left out.", name)
	default:
		sum := r.funcs[name]
		r.funcs[name] = shared.Calls{Name: name, Count: sum.Count + count, Total: sum.Total + total, Bytes: sum.Bytes + int(min(max(bytes, 0), mostCount))}
	}
	return ""
}

// entry adds one of the hash to those with its bucket and peer, whatever their call sites and threads.
func (t *task) entry(e *tag) (why string) {
	c := shared.Calls{Name: short(e.get("call"))}
	size, hasSize := whole(e.get("bytes"))
	id, hasRegion := whole(e.get("region"))
	count, ok := whole(e.get("count"))
	rest := e.text
	for _, seconds := range [...]*float64{&c.Total, &c.Min, &c.Max} {
		word := rest
		if end := strings.IndexAny(rest, " \t"); end >= 0 {
			word = rest[:end]
		}
		x, isNumber := number(word)
		*seconds, ok, rest = x, ok && isNumber, strings.TrimSpace(rest[len(word):])
	}
	switch {
	case c.Name != "" && !ipmsums.IsMPI(c.Name):
		return "" // noted with the region's calls
	case !ok || !hasSize || !hasRegion || c.Name == "" || count > mostCount || rest != "":
		return "it lacks a call, a size, a region, a count or three times"
	}
	c.Count, c.Bytes = count, int(min(float64(size)*float64(count), mostCount))
	peer, ok := whole(e.get("orank"))
	if !ok || peer >= cmp.Or(t.log.Spec.Ranks, source.MostRanks) || !c.Sends() && !namesPeer(c.Name) {
		peer = -1
	}
	if t.entries[id] == nil {
		t.entries[id] = shared.CallSums{}
	}
	t.entries[id].Add(&c, bucket(size), peer)
	return ""
}

// bucket keeps a size's three highest bits. IPM 2 has done so already, and IPM 0.9 has not.
func bucket(size int) int {
	shift := max(0, bits.Len(uint(size))-3)
	return size >> shift << shift
}

// namesPeer reports whether a call other than a send has a source or a root. IPM logs 0 for the others.
func namesPeer(call string) bool {
	switch strings.TrimPrefix(call, "MPI_") {
	case "Recv", "Irecv", "Probe", "Iprobe", "Recv_init", "Send_init", "Bsend_init", "Rsend_init", "Ssend_init",
		"Bcast", "Reduce", "Gather", "Gatherv", "Scatter", "Scatterv", "Ibcast", "Ireduce", "Igather", "Igatherv", "Iscatter", "Iscatterv":
		return true
	}
	return false
}
