// Package check finds the node or the link that holds a cluster down.
//
// Rank 0 leads: its examiner decides what is measured and judges it, and the first rank of each host takes its orders.
package check

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/hpl"
	"github.com/flopdeck/flopdeck/ranks/internal/lu"
	"github.com/flopdeck/flopdeck/shared"
)

const (
	defaultThreshold = 15
	defaultLinkMs    = 400
	mostLinkMs       = 60_000
	// The quick preset aims at so many seconds of DGEMM and of HPL, within this share of a rank's memory.
	dgemmSeconds, hplSeconds, memoryShare = 1.0, 4.0, 0.4
	// Beyond so many hosts that take turns, each gets less time.
	hostsAtLeisure = 12
	// leastVector is beyond the caches of a host whose own are unknown.
	leastVector = 2 << 20
)

// Suite is the benchmark.
var Suite = bench.Suite{
	Suite: shared.Suite{
		Name: "check", Title: "Cluster check", About: "Tests every node and the links between them, and names those that are slow or wrong.",
		Options: []shared.Option{
			{Name: "threshold", Label: "Threshold, %", About: "The percentage by which a node or a link may fall short of the median of similar ones.", Default: strconv.Itoa(defaultThreshold)},
			{Name: "in-turn", Label: "In turn", About: "Test one node or link at a time, as is always done where hosts share a machine.", Switch: true, Default: "false"},
			{Name: "dgemm-n", Label: "DGEMM N", About: "The order of each rank's matrices, in place of the preset's.", Detail: true},
			{Name: "stream-n", Label: "STREAM size", About: "The elements of each rank's vectors, in place of four times the caches.", Detail: true},
			{Name: "hpl-n", Label: "HPL N", About: "The order of each node's system, in place of the preset's.", Detail: true},
			{Name: "link-ms", Label: "Link time, ms", About: "About how many milliseconds one test of a link takes.", Default: strconv.Itoa(defaultLinkMs), Detail: true},
		},
	},
	Plan: plan,
}

// test is a request with everything decided, and on rank 0 what the steps have found so far.
type test struct {
	machine bench.Machine
	// hosts has that of each rank, and ranks the number on each host.
	hosts, ranks []int
	threshold    float64
	inTurn       bool
	// patience multiplies the times of the quick preset.
	patience float64
	// The sizes are 0 where the preset chooses.
	dgemmN, streamN, hplN, linkMs int

	described    []shared.Node
	nodes, links []*subject
}

func plan(r bench.Request) (bench.Plan, error) {
	t := &test{machine: r.Machine, hosts: r.Machine.Hosts, ranks: make([]int, r.Machine.HostCount())}
	if t.hosts == nil {
		t.hosts = make([]int, r.Ranks)
	}
	for _, host := range t.hosts {
		t.ranks[host]++
	}
	crowded := r.Machine.Machines > 0 && r.Machine.Machines < len(t.ranks)
	t.inTurn, t.patience = crowded || r.Options["in-turn"] == "true", float64(r.ByPreset(1, 4, 16))
	var errs [5]error
	t.threshold, errs[0] = threshold(r)
	t.dgemmN, errs[1] = r.Size("dgemm-n", 0)
	t.streamN, errs[2] = r.Size("stream-n", 0)
	t.hplN, errs[3] = r.Size("hpl-n", 0)
	if t.linkMs, errs[4] = r.Size("link-ms", defaultLinkMs); t.linkMs > mostLinkMs {
		errs[4] = fmt.Errorf("--link-ms must be at most %d, not %d", mostLinkMs, t.linkMs)
	}
	if err := errors.Join(errs[:]...); err != nil {
		return bench.Plan{}, err
	}

	p := bench.Plan{Groups: groups, Steps: []bench.Step{t.nodeStep()}, ByPreset: t.dgemmN == 0 || t.hplN == 0}
	if len(t.ranks) > 1 {
		p.Steps = append(p.Steps, t.linkStep())
	}
	p.Steps, p.Notes = append(p.Steps, t.findingsStep()), t.notes(crowded, r.Repeat)
	if !r.Fits(p) {
		return p, r.TooLarge("check", p, "lower --dgemm-n, --stream-n or --hpl-n, or use fewer ranks")
	}
	return p, nil
}

func threshold(r bench.Request) (float64, error) {
	text, given := r.Options["threshold"]
	if !given {
		return defaultThreshold / 100.0, nil
	}
	percent, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
	if err != nil || !(percent >= 1 && percent <= 99) {
		return 0, fmt.Errorf("--threshold must be a percentage from 1 to 99, not %q", text)
	}
	return percent / 100, nil
}

func (t *test) notes(crowded bool, repeat int) (notes []string) {
	hosts := len(t.ranks)
	switch {
	case hosts == 1:
		notes = append(notes, "One host has nothing to be compared with, so only wrong results can be blamed. Start check on three or more.")
	case hosts < majority:
		notes = append(notes, "Two hosts make no majority, so only wrong results can be blamed. A difference in speed is shown as unconfirmed.")
	}
	if crowded {
		notes = append(notes, "Some hosts share a machine, so nodes and links are tested in turn.")
	}
	if tested, all := t.linkCount(), hosts*(hosts-1)/2; tested < all {
		notes = append(notes, fmt.Sprintf("A random sample of %d of the %d links is tested, so a single bad link may be missed.", tested, all))
	}
	if repeat > 1 {
		notes = append(notes, "--repeat was ignored: check repeats the tests of its suspects by itself.")
	}
	return notes
}

func (t *test) linkCount() int { return roundCount(len(t.ranks), t.inTurn) * (len(t.ranks) / 2) }

// sizes are those of the tests on one node.
type sizes struct {
	dgemm, stream int
	hpl           lu.Options
	grid          shared.Grid
}

// rankFlops returns the expected rate of one among so many ranks of a node.
func (t *test) rankFlops(ranks int) float64 {
	return t.machine.Flops * min(float64(max(1, t.machine.RankThreads)), float64(t.cores())/float64(ranks))
}

// cores returns those of an average machine.
func (t *test) cores() int { return max(1, t.machine.Cores/max(1, t.machine.Machines)) }

// cache returns the bytes of a node's last caches, as far as the layout tells.
func (t *test) cache() int {
	return max(t.machine.Cache/max(1, t.machine.Machines), t.machine.RankCache)
}

// sizes depends on nothing of a node but its ranks, so that like nodes do the same work.
func (t *test) sizes(ranks int) sizes {
	work := t.patience * t.rankFlops(slices.Max(t.ranks))
	if t.inTurn {
		work *= min(1, hostsAtLeisure/float64(len(t.ranks)))
	}
	elements := memoryShare * float64(t.machine.Memory) / float64(len(t.hosts)) / 8
	s := sizes{dgemm: t.dgemmN, stream: t.streamN}
	if s.dgemm == 0 {
		s.dgemm = coarse(min(math.Cbrt(dgemmSeconds*work/2), math.Sqrt(elements/3)))
	}
	if s.stream == 0 {
		s.stream = min(max(leastVector, (4*t.cache()/8+ranks-1)/ranks), coarse(elements/3))
	}
	n := t.hplN
	if n == 0 {
		n = coarse(min(math.Cbrt(1.5*hplSeconds*work*float64(ranks)), math.Sqrt(elements*float64(ranks))))
	}
	s.grid, s.hpl = hpl.Usual(n, ranks)
	return s
}

func coarse(x float64) int { return bench.Coarse(max(x, 64)) }

// cost returns the bytes that each rank of a node holds, and the expected seconds of its tests.
func (t *test) cost(ranks int) (bytes, seconds float64) {
	s, m := t.sizes(ranks), t.machine
	order, vector, system := float64(s.dgemm), float64(s.stream), float64(s.hpl.N)
	const coresAtFullRate = 4
	seconds = (2*order*order*order+system*system*system/float64(ranks))/t.rankFlops(ranks) +
		(800*vector/m.Traffic+24*(vector+order*order)/m.Fresh)*max(1, math.Sqrt(float64(ranks)/coresAtFullRate)) +
		(25*order*order+20*vector+20*system*system/float64(ranks))/m.Hertz
	return max(24*order*order, 24*vector, s.hpl.Bytes(s.grid.P, s.grid.Q, m.RankThreads)), seconds
}
