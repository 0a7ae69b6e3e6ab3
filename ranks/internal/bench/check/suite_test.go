package check

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/benchtest"
	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/findings"
)

// run checks hosts whose ranks are not contiguous.
func run(t *testing.T, rig benchtest.Rig, inTurn string, hosts ...int) *shared.Plan {
	t.Helper()
	rig.Ranks = len(hosts)
	return rig.Run(t, func(m bench.Machine) []bench.Step {
		m.Hosts = hosts
		options := map[string]string{"dgemm-n": "50", "stream-n": "1000", "hpl-n": "120", "link-ms": "1", "threshold": "99", "in-turn": inTurn}
		p, err := plan(bench.Request{Spec: shared.Spec{Ranks: m.Ranks, Options: options}, Machine: m})
		if err != nil {
			t.Error(err)
		}
		return p.Steps
	})
}

func TestANodeWithWrongResultsIsBlamedAndHasNoScore(t *testing.T) {
	for why, spoil := range map[string]benchtest.Fault{
		"DGEMM failed its check, HPL failed its check": benchtest.WrongProduct, "STREAM failed its check": benchtest.WrongTriad,
	} {
		for _, inTurn := range []string{"true", "false"} {
			result := run(t, benchtest.Rig{Kernels: spoil.On(4, 1e-6)}, inTurn, 0, 1, 2, 0, 1, 2)
			ranking := findings.Table(result, findings.Section, findings.Ranking)
			first, last := ranking.Cases[0], ranking.Cases[2]
			excluded, _ := findings.Excluded(&ranking)
			if first.Verdict != shared.Failed || ranking.Value(first, "why").String() != why || !ranking.Value(first, "STREAM").IsZero() ||
				!slices.Equal(excluded, []string{"host1"}) || !(ranking.Value(last, "HPL").Float() > 0) {
				t.Errorf("%s: the ranking is %v", why, ranking.Cases)
			}
			if result.Section(findings.Section).Verdict != shared.Failed || result.Figure("Check_SlowestHPL").Verdict != shared.Passed {
				t.Errorf("%s: the sections are %+v", why, result.Sections)
			}
		}
	}
}

func TestALinkThatChangesMessagesIsBlamed(t *testing.T) {
	for _, damage := range []byte{0, 1} {
		result := run(t, benchtest.Rig{Tamper: func(_ int, payload []byte) {
			if len(payload) >= leastBurst {
				payload[leastBurst-1] ^= damage
			}
		}}, "false", 0, 1)
		links := findings.Table(result, findings.Section, findings.DoubtedLinks)
		if len(links.Cases) != int(damage) || result.Value("Check_BlamedLinks").Int() != int(damage) ||
			result.Section(findings.Section).Verdict != bench.Verdict(damage == 0) || result.Value("Check_MedianBandwidth").IsZero() != (damage == 1) {
			t.Errorf("with a damage of %d, the sections are %+v", damage, result.Sections)
		}
	}
}

func TestDefaultsSuitSmallAndLargeNodes(t *testing.T) {
	for name, node := range map[string]struct {
		hosts, cores, memory, cache int
		flops, traffic              float64
	}{
		"a Pi 3":      {6, 4, 700 << 20, 512 << 10, 1.5e9, 2e9},
		"a Pi 5":      {64, 4, 7 << 30, 2 << 20, 15e9, 9e9},
		"128 cores":   {32, 128, 250 << 30, 768 << 20, 40e9, 20e9},
		"1,000 nodes": {1000, 4, 16 << 30, 32 << 20, 40e9, 15e9},
	} {
		m := benchtest.Machine(node.hosts * node.cores)
		m.Machines, m.Memory, m.LeastMemory, m.Cache = node.hosts, node.hosts*node.memory, node.memory, node.hosts*node.cache
		m.Flops, m.Traffic = node.flops, node.traffic
		for rank := range m.Hosts {
			m.Hosts[rank] = rank / node.cores
		}
		p, err := plan(bench.Request{Spec: shared.Spec{Ranks: m.Ranks}, Machine: m})
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		vectors, withRetests := 8*node.cores*p.Steps[0].Section.Value("Check_STREAM_VectorSize").Int(), p.Seconds()+p.Steps[0].Section.Expected+2*retestTime.Seconds()
		if vectors < 4*node.cache || withRetests > 300 {
			t.Errorf("%s: STREAM has vectors of %s, and the check is planned to take up to %.0f s", name, shared.Bytes(vectors), withRetests)
		}
	}
}

func TestBadOptionsAreNamed(t *testing.T) {
	for _, options := range []map[string]string{
		{"threshold": "0.15"}, {"threshold": "100"}, {"threshold": "NaN"}, {"link-ms": "0"}, {"link-ms": "2^30"}, {"hpl-n": "2^40"}, {"dgemm-n": "x"}, {"stream-n": "2^40"},
	} {
		_, err := plan(bench.Request{Spec: shared.Spec{Ranks: 2, Options: options}, Machine: benchtest.Machine(2)})
		if name := slices.Collect(maps.Keys(options))[0]; err == nil || !strings.Contains(err.Error(), "--"+name) {
			t.Errorf("%v gave the error %v", options, err)
		}
	}
}
