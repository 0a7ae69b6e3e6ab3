package ranks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/ranks/internal/member"
	"github.com/flopdeck/flopdeck/shared"
)

var allTransports = []string{shared.SharedMemory, shared.TCP, shared.NATS}

// transportsOf returns those that a host has, fastest first. Linux goes by the name of its distribution.
func transportsOf(system shared.System) []string {
	named := func(part string) bool { return strings.Contains(strings.ToLower(system.OS), part) }
	switch {
	case system.OS == "": // only this host is left undescribed
		return member.Transports()
	case named("darwin"):
		return []string{shared.TCP, shared.NATS}
	case slices.ContainsFunc([]string{"windows", "bsd", "dragonfly", "solaris", "illumos"}, named):
		return []string{shared.NATS}
	}
	return allTransports
}

// commonTransports returns those that every host has, fastest first.
func commonTransports(nodes []shared.Node) []string {
	return slices.DeleteFunc(slices.Clone(allTransports), func(name string) bool {
		return slices.ContainsFunc(nodes, func(n shared.Node) bool { return !slices.Contains(transportsOf(n.System), name) })
	})
}

// resolveTransports checks a list with commas between, and puts a name in place of auto.
// onHost has the ranks of each host.
func resolveTransports(list string, available []string, onHost []int) (string, error) {
	best, hosts := available[0], len(onHost)
	if best == shared.SharedMemory && hosts > 1 {
		if best = shared.Hybrid; slices.Max(onHost) == 1 {
			best = shared.TCP
		}
	}
	var chosen []string
	for name := range strings.SplitSeq(cmp.Or(list, shared.Auto), ",") {
		switch name = strings.TrimSpace(name); {
		case name == shared.Auto || name == shared.Hybrid:
			name = best
		case !slices.Contains(allTransports, name):
			return list, fmt.Errorf("--transport must be one of auto, %s, not %q", strings.Join(available, ", "), name)
		case !slices.Contains(available, name):
			return list, fmt.Errorf("--transport must be one of auto, %s, because a host's operating system has no %s", strings.Join(available, ", "), name)
		case name == shared.SharedMemory && hosts > 1:
			return list, fmt.Errorf("--transport shm cannot join %d hosts; auto uses it within each", hosts)
		}
		if !slices.Contains(chosen, name) {
			chosen = append(chosen, name)
		}
	}
	return strings.Join(chosen, ","), nil
}
