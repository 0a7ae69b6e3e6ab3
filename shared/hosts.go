package shared

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// splitHost divides a name before the digits that end it. The number is -1 if there are none, or too many.
func splitHost(name string) (stem, digits string, number int) {
	stem = strings.TrimRight(name, "0123456789")
	number, err := strconv.Atoi(name[len(stem):])
	if err != nil {
		return name, "", -1
	}
	return stem, name[len(stem):], number
}

// CompareHosts orders names as people count, with node2 before node10.
func CompareHosts(a, b string) int {
	stemA, _, numberA := splitHost(a)
	stemB, _, numberB := splitHost(b)
	return cmp.Or(cmp.Compare(stemA, stemB), cmp.Compare(numberA, numberB), cmp.Compare(a, b))
}

// foldHosts sorts names and writes those that differ by a last number together, as in node[01-16,20].
func foldHosts(names []string) (folded []string) {
	names = slices.SortedFunc(slices.Values(names), CompareHosts)
	for len(names) > 0 {
		stem, first, last := splitHost(names[0])
		ranges, n := []string{first}, 1
		for ; n < len(names) && last >= 0; n++ {
			otherStem, digits, number := splitHost(names[n])
			if otherStem != stem {
				break
			}
			if digits == fmt.Sprintf("%0*d", len(first), last+1) {
				ranges[len(ranges)-1] = first + "-" + digits
			} else {
				ranges, first = append(ranges, digits), digits
			}
			last = number
		}
		if n == 1 {
			folded = append(folded, names[0])
		} else {
			folded = append(folded, stem+"["+strings.Join(ranges, ",")+"]")
		}
		names = names[n:]
	}
	return folded
}

// Elsewhere reports whether the ranks had hosts of their own, and not simply the one that started the run.
func (r *Result) Elsewhere() bool {
	return len(r.Nodes) > 1 || len(r.Nodes) == 1 && r.Nodes[0].Name != r.System.Host
}

// Machine names what the run measured: one host, or all of its hosts together.
func (r *Result) Machine() string {
	if !r.Elsewhere() {
		return r.System.Host
	}
	names := make([]string, len(r.Nodes))
	for i := range r.Nodes {
		names[i] = r.Nodes[i].Name
	}
	const longest = 60
	if all := strings.Join(foldHosts(names), ", "); len(all) <= longest || len(names) == 1 {
		return all
	}
	return fmt.Sprintf("%s and %d more", Shorten(slices.MinFunc(names, CompareHosts), longest), len(names)-1)
}

// HostsHeader names the columns of [Result.HostRows].
func HostsHeader() []string {
	return []string{"Hosts", "Count", "Ranks each", "CPU", "Cores", "Memory", "Operating system", "Interface", "Link speed"}
}

// HostRows describes the hosts of a run that took place elsewhere. Those that are alike share a row.
func (r *Result) HostRows() (rows [][]string) {
	if !r.Elsewhere() {
		return nil
	}
	var kinds [][7]string
	names := map[[7]string][]string{}
	for i := range r.Nodes {
		n, s := &r.Nodes[i], &r.Nodes[i].System
		kind := [7]string{
			count(n.Ranks), s.CPU, count(s.Cores), known(s.Memory > 0, "%s", Bytes(s.Memory)),
			s.OS + known(s.OSKernel != "", ", kernel %s", s.OSKernel), n.Network.Name, n.Network.Speed(),
		}
		if names[kind] == nil {
			kinds = append(kinds, kind)
		}
		names[kind] = append(names[kind], n.Name)
	}
	for _, kind := range kinds {
		rows = append(rows, append([]string{strings.Join(foldHosts(names[kind]), ", "), count(len(names[kind]))}, kind[:]...))
	}
	return rows
}

// Command is [Spec.Command] with the run's hosts, or the launcher that started it.
func (r *Result) Command() string {
	spec, ranks := r.Spec, strconv.Itoa(r.Spec.Ranks)
	switch r.Route {
	case "ssh":
		hosts := make([]string, len(r.Nodes))
		for i, n := range r.Nodes {
			hosts[i] = n.Name + ":" + strconv.Itoa(n.Ranks)
		}
		return spec.Command() + " --hosts " + shellWord(strings.Join(hosts, ","))
	case "srun":
		spec.Ranks = 0
		return "srun --nodes " + strconv.Itoa(len(r.Nodes)) + " --ntasks " + ranks + " " + spec.Command()
	case "mpirun":
		spec.Ranks = 0
		return "mpirun -np " + ranks + " " + spec.Command()
	}
	return spec.Command()
}
