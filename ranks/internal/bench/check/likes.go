package check

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

// majority is the fewest subjects among which one can be outvoted.
const majority = 3

// classes numbers each node by the first one that has the same key.
func classes[K comparable](nodes []shared.Node, key func(*shared.Node) K) (class []int, size map[int]int) {
	first, size := map[K]int{}, map[int]int{}
	for i := range nodes {
		k := key(&nodes[i])
		if _, seen := first[k]; !seen {
			first[k] = i
		}
		class = append(class, first[k])
		size[first[k]]++
	}
	return class, size
}

// models numbers the nodes by their CPU model.
func models(nodes []shared.Node) []int {
	model, _ := classes(nodes, func(n *shared.Node) string { return n.System.CPU })
	return model
}

// likes numbers the nodes that should be equally fast: those with one CPU model and as many ranks.
// A node or two that have fewer cores than the commonest with their model have lost them, and count among those.
func likes(nodes []shared.Node) []int {
	like, size := classes(nodes, func(n *shared.Node) string { return fmt.Sprint(n.Ranks, " ", n.System.CPU) })
	model, commonest := models(nodes), map[int]int{}
	for i := range nodes {
		if best, seen := commonest[model[i]]; !seen || size[like[i]] > size[best] || size[like[i]] == size[best] && nodes[i].Ranks > nodes[best].Ranks {
			commonest[model[i]] = like[i]
		}
	}
	for i := range nodes {
		if usual := commonest[model[i]]; size[like[i]] < majority && nodes[i].System.Cores < nodes[usual].System.Cores {
			like[i] = usual
		}
	}
	return like
}

// trait is something in which nodes may differ. It is empty where it is unknown.
type trait struct {
	name string
	of   func(*shared.Node) string
}

var traits = []trait{
	{"CPU", func(n *shared.Node) string { return n.System.CPU }},
	{"cores", func(n *shared.Node) string { return positive(n.System.Cores) }},
	{"hardware threads", func(n *shared.Node) string { return positive(n.System.Threads) }},
	{"ranks", func(n *shared.Node) string { return positive(n.Ranks) }},
	{"instructions", func(n *shared.Node) string { return n.Kernel }},
	{"kernel", func(n *shared.Node) string { return n.System.OSKernel }},
	{"system", func(n *shared.Node) string { return n.System.OS }},
	{"governor", func(n *shared.Node) string { return n.Governor }},
	{"BIOS", func(n *shared.Node) string { return n.BIOS }},
	{"huge pages", func(n *shared.Node) string { return n.HugePages }},
	{"link speed", func(n *shared.Node) string { return n.Network.Speed() }},
	{"MTU", func(n *shared.Node) string { return positive(n.Network.MTU) }},
}

func positive(n int) string {
	if n <= 0 {
		return ""
	}
	return strconv.Itoa(n)
}

// memoryTolerance is the share by which equal machines may differ in memory, since firmware and kernels reserve some.
const memoryTolerance = 0.03

// norm is what is usual among some nodes.
type norm struct {
	traits        []string
	cores, memory float64
}

func normOf(nodes []*shared.Node) (n norm) {
	for _, t := range traits {
		counts, commonest := map[string]int{}, t.of(nodes[0])
		for _, node := range nodes {
			value := t.of(node)
			if counts[value]++; counts[value] > counts[commonest] {
				commonest = value
			}
		}
		n.traits = append(n.traits, commonest)
	}
	var cores, memory []float64
	for _, node := range nodes {
		cores, memory = append(cores, float64(node.System.Cores)), append(memory, float64(node.System.Memory))
	}
	n.cores, n.memory = median(cores), median(memory)
	return n
}

// norms returns what each node is held against: the nodes with its CPU model, or all if it has the only one.
func norms(nodes []shared.Node) []norm {
	model, members, everybody := models(nodes), map[int][]*shared.Node{}, make([]*shared.Node, len(nodes))
	for i := range nodes {
		members[model[i]], everybody[i] = append(members[model[i]], &nodes[i]), &nodes[i]
	}
	all, general := make([]norm, len(nodes)), normOf(everybody)
	for i := range nodes {
		switch {
		case len(members[model[i]]) == 1:
			all[i] = general
		case model[i] == i:
			all[i] = normOf(members[i])
		default:
			all[i] = all[model[i]]
		}
	}
	return all
}

// exceeds reports whether a node has fewer cores or less memory than is usual.
func (n norm) exceeds(node *shared.Node) bool {
	return float64(node.System.Cores) < n.cores || float64(node.System.Memory) < (1-memoryTolerance)*n.memory
}

// differences says in what a node departs from the norm, as in "governor powersave (others: performance)".
func (n norm) differences(node *shared.Node) string {
	var found []string
	add := func(name, own, usual string) {
		found = append(found, fmt.Sprintf("%s %s (others: %s)", name, own, usual))
	}
	for i, t := range traits {
		if own := t.of(node); !slices.Contains([]string{"", n.traits[i]}, own) && n.traits[i] != "" {
			add(t.name, own, n.traits[i])
		}
	}
	if share := float64(node.System.Memory) / n.memory; share < 1-memoryTolerance || share > 1+memoryTolerance {
		add("memory", shared.Bytes(node.System.Memory), shared.Bytes(int(n.memory)))
	}
	return strings.Join(found, "; ")
}
