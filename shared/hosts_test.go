package shared

import (
	"fmt"
	"strings"
	"testing"
)

func runOn(route string, names ...string) *Result {
	r := &Result{Route: route, Spec: Spec{Suite: "hpl", Ranks: 2 * len(names)}, System: System{Host: "head"}}
	for _, name := range names {
		r.Nodes = append(r.Nodes, Node{Name: name, Ranks: 2})
	}
	return r
}

func TestAMachineIsNamedAfterItsHosts(t *testing.T) {
	for names, want := range map[string]string{
		"":                            "head",
		"head":                        "head",
		"pi":                          "pi",
		"n10 n9 n8 n12 head":          "head, n[8-10,12]",
		"c09 c10 c011 c d1":           "c, c[09-10,011], d1",
		strings.Repeat("longish ", 9): "longish and 8 more",
	} {
		if s := runOn("ssh", strings.Fields(names)...).Summary(); s.Machine() != want {
			t.Errorf("%q are called %q, want %q", names, s.Machine(), want)
		}
	}
}

func TestAlikeHostsShareARow(t *testing.T) {
	r := runOn("srun")
	for i := 1; i <= 128; i++ {
		r.Nodes = append(r.Nodes, Node{Name: fmt.Sprintf("node%03d", i), Network: Interface{Name: "ib0", Address: fmt.Sprint("10.0.0.", i), Mbps: 100_000}})
	}
	r.Nodes[6].Network.Mbps = 1000
	if rows := r.HostRows(); len(rows) != 2 || rows[0][0] != "node[001-006,008-128]" || rows[0][1] != "127" || rows[1][len(HostsHeader())-1] != "1 Gb/s" {
		t.Errorf("the rows are %q", rows)
	}
}

func TestTheCommandHasTheRoute(t *testing.T) {
	for route, want := range map[string]string{
		"ssh":    "flopdeck run hpl --np 6 --hosts 'a[1-2]:2,$(b):2'",
		"srun":   "srun --nodes 3 --ntasks 6 flopdeck run hpl",
		"mpirun": "mpirun -np 6 flopdeck run hpl",
	} {
		if got := runOn(route, "a1", "a2", "$(b)").Command(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
