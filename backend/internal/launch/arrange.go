package launch

import (
	"fmt"
	"slices"

	"github.com/flopdeck/flopdeck/ranks"
	"github.com/flopdeck/flopdeck/shared"
)

// Arrange deals the ranks of a spec to the seats that were gathered. An error means that the spec cannot run there.
// The spec must have passed [ranks.Check].
func (s *Session) Arrange(spec shared.Spec) (ranks.Job, error) {
	counts, size := s.counts(spec), 0
	for _, count := range counts {
		size += count
	}
	var (
		nodes  []shared.Node
		hellos []*hello // the first of each node
		shares []ranks.Share
		idle   []string
	)
	hosts, machines, names, first := map[string]int{}, map[string]int{}, hostNames{}, 0
	for i := range s.seats {
		t := &s.seats[i]
		if t.span = (span{First: first, Count: counts[i], Size: size, Merged: s.Route.Program != nil && s.Route.Program.Merged}); counts[i] == 0 {
			idle = append(idle, t.host())
			continue
		}
		id, node := t.hello.Identity, t.hello.Node
		if _, known := hosts[id.Host]; !known {
			if machines[id.Machine] == 0 {
				machines[id.Machine] = len(machines) + 1
			}
			node.Name, node.Machine = names.give(t.host()), machines[id.Machine]
			hosts[id.Host], nodes, hellos = len(nodes), append(nodes, node), append(hellos, t.hello)
		}
		share := t.hello.Share
		share.Ranks, share.Host = counts[i], hosts[id.Host]
		nodes[share.Host].Ranks += counts[i]
		shares, first = append(shares, share), first+counts[i]
	}
	if err := s.checkProgramFound(); err != nil {
		return ranks.Job{}, err
	}
	addresses, notes, err := chooseNetwork(spec.Interface, nodes, hellos)
	if err != nil {
		return ranks.Job{}, err
	}
	if idle != nil {
		notes = append(notes, fmt.Sprintf("--np %d leaves %s without a rank, from %s on.", size, shared.Count(len(idle), "host"), idle[0]))
	}
	job, err := ranks.Arrange(spec, nodes, shares)
	job.Addresses, job.Notes = addresses, append(job.Notes, notes...)
	return job, err
}

// hostNames counts the hosts of each name, since cloned images and containers may share one.
type hostNames map[string]int

// give returns a name that no earlier host has.
func (h hostNames) give(wanted string) string {
	name := shared.Printable(wanted)
	if h[name]++; h[name] > 1 {
		return fmt.Sprintf("%s#%d", name, h[name])
	}
	return name
}

// counts returns the number of ranks of each seat.
func (s *Session) counts(spec shared.Spec) []int {
	room := make([]int, len(s.seats))
	for i, t := range s.seats {
		if room[i] = t.Slots; t.Slots == 0 {
			room[i] = t.hello.Share.DefaultRanks(spec.Threads, spec.CPUs)
		}
	}
	return deal(spec.Ranks, room, slices.ContainsFunc(s.seats, func(t seat) bool { return t.Slots > 0 }))
}

// deal divides so many ranks among seats with so much room, or fills them all if that is 0.
// Slots that the user gave are filled in order, as MPI does. Otherwise the seats take turns.
func deal(size int, room []int, inOrder bool) []int {
	if size == 0 {
		return room
	}
	counts := make([]int, len(room))
	for i := 0; inOrder && i < len(room); i++ {
		counts[i] = min(size, room[i])
		size -= counts[i]
	}
	for size > 0 {
		full := true
		for i := range counts {
			full = full && counts[i] >= room[i]
		}
		for i := range counts {
			if size > 0 && (full || counts[i] < room[i]) {
				counts[i], size = counts[i]+1, size-1
			}
		}
	}
	return counts
}
