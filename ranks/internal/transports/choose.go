package transports

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

// Here is the system of this process. Android and iOS have the calls, and the build tags, of their parents.
var Here = cmp.Or(map[string]string{"android": "linux", "ios": "darwin"}[runtime.GOOS], runtime.GOOS)

// SystemOf returns the GOOS of a host. Linux goes by the name of its distribution, and only this host is left undescribed.
func SystemOf(host shared.System) string {
	if host.OS == "" {
		return Here
	}
	for _, system := range []string{"darwin", "windows", "freebsd", "openbsd", "netbsd", "dragonfly", "solaris", "illumos"} {
		if strings.Contains(strings.ToLower(host.OS), system) {
			return system
		}
	}
	return "linux"
}

// Choices returns what --transport offers for hosts with some systems. The hybrid is only what auto may become.
func Choices(systems ...string) []string {
	names := []string{shared.Auto}
	for _, kind := range All {
		if kind.RunsOn(systems...) && kind.Name != shared.Hybrid {
			names = append(names, kind.Name)
		}
	}
	return names
}

// Resolve checks a list with commas between against the systems of a run's hosts, and puts a name in place of auto.
// OnHost has the ranks of each host.
func Resolve(list string, systems []string, onHost []int) (string, error) {
	var chosen []string
	for name := range strings.SplitSeq(cmp.Or(list, shared.Auto), ",") {
		name = strings.TrimSpace(name)
		switch kind, found := Find(name); {
		case name == shared.Auto || name == shared.Hybrid:
			name = best(systems, onHost)
		case !found:
			return list, fmt.Errorf("--transport must be one of %s, not %q", strings.Join(Choices(systems...), ", "), name)
		case !kind.RunsOn(systems...):
			return list, fmt.Errorf("--transport must be one of %s, because a host's operating system has no %s", strings.Join(Choices(systems...), ", "), name)
		case kind.OneHost && len(onHost) > 1:
			return list, fmt.Errorf("--transport %s cannot join %d hosts; auto uses shared memory within each", name, len(onHost))
		}
		if !slices.Contains(chosen, name) {
			chosen = append(chosen, name)
		}
	}
	return strings.Join(chosen, ","), nil
}

// best returns the first transport that suits the hosts. There always is one, since NATS suits all.
func best(systems []string, onHost []int) string {
	several := len(onHost) > 1
	return All[slices.IndexFunc(All, func(k Kind) bool {
		if k.Name == shared.Hybrid {
			return k.RunsOn(systems...) && several && slices.Max(onHost) > 1
		}
		return k.RunsOn(systems...) && (!k.OneHost || !several)
	})].Name
}
