package shared

import (
	"fmt"
	"slices"
	"strings"
)

// hostName is no longer than DNS allows, even if the node is a stranger's.
func (n *Node) hostName() string { return Shorten(n.Name, 253) }

func listHosts(names []string) string {
	return strings.Join(FoldHosts(slices.SortedFunc(slices.Values(names), CompareHosts)), ", ")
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
		names[i] = r.Nodes[i].hostName()
	}
	const longest = 60
	if all := listHosts(names); len(all) <= longest || len(names) == 1 {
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
		names[kind] = append(names[kind], n.hostName())
	}
	for _, kind := range kinds {
		rows = append(rows, append([]string{listHosts(names[kind]), count(len(names[kind]))}, kind[:]...))
	}
	return rows
}
