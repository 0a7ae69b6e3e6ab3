package host

import (
	"reflect"
	"slices"
	"testing"

	"github.com/flopdeck/flopdeck/shared"
)

// seatWith returns a share of CPUs that are a core each, under one cache of 32 bytes.
func seatWith(host, ranks, memory int, cpus ...int) Share {
	c := Capacity{CPUs: cpus, Cores: len(cpus), Threads: len(cpus), Memory: memory, Cache: 32}
	for _, id := range cpus {
		c.Topology = append(c.Topology, CPU{ID: id, Core: id, Cache: 32})
	}
	return Share{Capacity: c, Ranks: ranks, Host: host, Free: memory}
}

func TestArrange(t *testing.T) {
	limited := func(s Share) Share {
		s.Cores, s.Threads, s.Free = 1, 1, 1000
		return s
	}
	for name, c := range map[string]struct {
		machines             []int
		shares               []Share
		pins                 [][]int
		crowded              []int
		cores, memory, cache int
	}{
		"a small host bounds each rank's memory": {
			machines: []int{1, 2}, shares: []Share{seatWith(0, 2, 100, 0, 1), seatWith(1, 1, 20, 0, 1)},
			pins: [][]int{{0}, {1}, {0}}, cores: 3, memory: 60, cache: 64,
		},
		"a launcher's binding holds": {
			machines: []int{1}, shares: []Share{seatWith(0, 1, 100, 3), seatWith(0, 1, 100, 1)},
			pins: [][]int{{3}, {1}}, cores: 2, memory: 100, cache: 32,
		},
		"unbound tasks, dealt to hosts in turn, get a CPU each": {
			machines: []int{1, 2}, shares: []Share{seatWith(0, 1, 100, 0, 1), seatWith(1, 1, 100, 0, 1), seatWith(0, 1, 100, 0, 1), seatWith(1, 1, 100, 0, 1)},
			pins: [][]int{{0}, {0}, {1}, {1}}, cores: 4, memory: 200, cache: 64,
		},
		"one crowded host": {
			machines: []int{1, 2}, shares: []Share{seatWith(0, 1, 90, 0, 1), seatWith(1, 2, 90, 0)},
			pins: [][]int{{0}, nil, nil}, crowded: []int{1, 2}, cores: 2, memory: 135, cache: 64,
		},
		"containers share their machine": {
			machines: []int{1, 1}, shares: []Share{seatWith(0, 2, 100, 0, 1), seatWith(1, 2, 100, 0, 1)},
			pins: make([][]int, 4), crowded: []int{0, 1, 2, 3}, cores: 2, memory: 100, cache: 32,
		},
		"containers with limits of their own": {
			machines: []int{1, 1}, shares: []Share{limited(seatWith(0, 1, 100, 0, 1, 2)), limited(seatWith(1, 1, 100, 0, 1, 2))},
			pins: [][]int{{0}, {1}}, cores: 2, memory: 200, cache: 32,
		},
	} {
		var nodes []shared.Node
		for _, machine := range c.machines {
			nodes = append(nodes, shared.Node{Machine: machine})
		}
		l, err := Arrange(nodes, c.shares, 1, "")
		if err != nil || !reflect.DeepEqual(l.Pins, c.pins) || !slices.Equal(l.Crowded, c.crowded) || l.Cores != c.cores || l.Memory != c.memory || l.Cache != c.cache {
			t.Errorf("%s: %+v, %v", name, l, err)
		}
	}
}

func TestACPUListThatOneHostLacksNamesTheHost(t *testing.T) {
	_, err := Arrange([]shared.Node{{Name: "big", Machine: 1}, {Name: "small", Machine: 2}}, []Share{seatWith(0, 1, 1, 0, 5), seatWith(1, 1, 1, 0)}, 1, "5")
	if want := "on host small, --cpus: CPU 5 is not allowed; the affinity and cpuset of this process leave 0"; err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}
