package host

import (
	"fmt"
	"math"
	"slices"

	"github.com/flopdeck/flopdeck/shared"
)

// Share is what one process that starts ranks, or is one, may use of its host.
type Share struct {
	Capacity
	// Ranks is how many it gets. They follow those of the share before it.
	Ranks int
	// Host is an index into the run's nodes.
	Host int
	// Free is the memory that is free on its machine, whatever the limits.
	Free int
}

// Layout places the ranks of a run on its hosts.
type Layout struct {
	// Capacity is that of all hosts together, as far as ranks with equal parts can use it.
	// Its Threads are those of the first share.
	Capacity
	Placement
	// Hosts numbers the host of each rank.
	Hosts []int `json:"hosts"`
	// Machines counts the operating systems under the hosts. It is less than their number where they are containers.
	Machines int `json:"machines"`
	// LeastMemory is the usable memory of the host that has least.
	LeastMemory int `json:"leastMemory"`
	// Crowded lists the ranks that take turns on their CPUs, and so must not spin.
	Crowded []int `json:"crowded,omitempty"`
}

// pool is the shares of one machine that may use the same CPUs.
type pool struct {
	Capacity
	machine int
	ranks   []int
	hosts   []int
}

// Arrange places ranks of so many threads, on the listed CPUs of each host or on those that suit them best.
// A rank stays within the CPUs of its share, so a launcher's binding holds.
func Arrange(nodes []shared.Node, shares []Share, threads int, list string) (Layout, error) {
	var l Layout
	for _, s := range shares {
		l.Hosts = append(l.Hosts, slices.Repeat([]int{s.Host}, s.Ranks)...)
	}
	l.Pins = make([][]int, len(l.Hosts))
	pools, reached := poolsOf(nodes, shares), map[int][]Capacity{}
	for _, p := range pools {
		placement, left, err := p.Place(len(p.ranks), threads, list)
		if err != nil && len(nodes) > 1 {
			return l, fmt.Errorf("on host %s, %w", nodes[p.hosts[0]].Name, err)
		} else if err != nil {
			return l, err
		}
		for i, pins := range placement.Pins {
			l.Pins[p.ranks[i]] = pins
		}
		if len(p.ranks)*threads > left.Threads {
			l.Crowded = append(l.Crowded, p.ranks...)
		}
		if len(pools) > 1 { // a core that is idle on one host is no help to another
			left.Cores = min(left.Cores, len(p.ranks)*threads)
		}
		l.Slow, l.RankCache = l.Slow+placement.Slow, max(l.RankCache, placement.RankCache)
		reached[p.machine] = append(reached[p.machine], left)
	}
	for _, parts := range reached {
		cores, cache := overlap(parts)
		l.Cores, l.Cache = l.Cores+cores, l.Cache+cache
	}
	l.Machines, l.Threads = len(reached), shares[0].Threads
	l.Memory, l.LeastMemory = evenMemory(nodes, shares)
	return l, nil
}

func poolsOf(nodes []shared.Node, shares []Share) (pools []*pool) {
	next, known := 0, map[string]*pool{}
	for _, s := range shares {
		machine := nodes[s.Host].Machine
		key := fmt.Sprint(machine, s.CPUs)
		p := known[key]
		switch {
		case p == nil:
			p = &pool{Capacity: s.Capacity, machine: machine, hosts: []int{s.Host}}
			known[key], pools = p, append(pools, p)
		case !slices.Contains(p.hosts, s.Host) && len(p.CPUs) > 0:
			// Each container may have a quota of its own.
			p.hosts = append(p.hosts, s.Host)
			p.Threads, p.Cores = min(p.Threads+s.Threads, len(p.CPUs)), min(p.Cores+s.Cores, countCores(p.described()))
		}
		for range s.Ranks {
			p.ranks, next = append(p.ranks, next), next+1
		}
	}
	return pools
}

// overlap returns the cores and the bytes of cache of a machine's pools, which may have some in common.
func overlap(parts []Capacity) (cores, cache int) {
	var cpus []CPU
	for _, c := range parts {
		cores, cache, cpus = cores+c.Cores, max(cache, c.Cache), append(cpus, c.described()...)
	}
	if len(parts) > 1 && len(cpus) > 0 {
		cores, cache = min(cores, countCores(cpus)), max(cache, totalCache(cpus))
	}
	return cores, cache
}

// evenMemory returns what all ranks can use if none has more than the poorest, and the memory of the smallest host.
func evenMemory(nodes []shared.Node, shares []Share) (all, least int) {
	onHost, onMachine, ranks := map[int]int{}, map[int]int{}, 0
	for _, s := range shares {
		onHost[s.Host] += s.Ranks
		onMachine[nodes[s.Host].Machine] += s.Ranks
		ranks += s.Ranks
	}
	each, least := math.Inf(1), math.MaxInt
	for _, s := range shares {
		free := max(s.Free, s.Memory)
		each = min(each, float64(s.Memory)/float64(onHost[s.Host]), float64(free)/float64(onMachine[nodes[s.Host].Machine]))
		least = min(least, s.Memory)
	}
	return int(math.Round(min(each*float64(ranks), 1<<62))), least
}

// Alone is [Arrange] for one host.
func (c Capacity) Alone(ranks, threads int, list string) (Layout, error) {
	return Arrange(make([]shared.Node, 1), []Share{{Capacity: c, Ranks: ranks}}, threads, list)
}

// HostCount returns the number of hosts.
func (l Layout) HostCount() int {
	if len(l.Hosts) == 0 {
		return 1
	}
	return slices.Max(l.Hosts) + 1
}
