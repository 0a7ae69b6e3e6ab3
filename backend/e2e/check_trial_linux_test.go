//go:build trial

package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/findings"
)

var healthyRuns = flag.Int("healthy", 10, "how many healthy runs the trial of check makes")

// trialSizes keep a run on eight hosts under 20 s. The threshold is the default.
const trialSizes = "--dgemm-n 1500 --stream-n 2^22 --hpl-n 2000 --link-ms 200"

// linkMbit is a rate that one core fills with little effort, so that the shaper decides it.
const linkMbit = 400

func TestTrialCheckNamesTheSlowHostAndLinkAndNobodyElse(t *testing.T) {
	b := newTestbed(t, 8)
	needs(t, "tc")
	for _, h := range b.hosts {
		h.sh("tc qdisc add dev eth0 root handle 1: htb")
		for i, peer := range b.hosts {
			h.shape("add", i, linkMbit)
			h.sh("tc filter add dev eth0 parent 1: protocol ip u32 match ip dst %s/32 flowid 1:%d", peer.address, i+1)
		}
	}
	setLink := func(x, y, mbit int) {
		b.hosts[x].shape("change", y, mbit)
		b.hosts[y].shape("change", x, mbit)
	}

	setLink(1, 5, linkMbit/2)
	restore := b.hosts[3].halveCPU()
	if blamed, report := b.check(); !slices.Equal(blamed, []string{"node4: slow", "node2 node6: slow"}) || !strings.HasSuffix(report, "\n--exclude=node[4,6]\n") {
		t.Errorf("with node4 and the link from node2 to node6 at half speed, check blamed %q:\n%s", blamed, report)
	} else {
		t.Log("\n" + report)
	}
	restore()
	setLink(1, 5, linkMbit)

	for run := 1; run <= *healthyRuns; run++ {
		if blamed, report := b.check(); blamed != nil {
			t.Errorf("healthy run %d blamed %q:\n%s", run, blamed, report)
		}
	}
}

// shape adds or changes the limit on what the host sends to the peer with an index.
func (h *testHost) shape(verb string, peer, mbit int) {
	h.t.Helper()
	h.sh("tc class %s dev eth0 parent 1: classid 1:%d htb rate %dmbit burst 64k cburst 64k quantum 60000", verb, peer+1, mbit)
}

// halveCPU gives the host's sshd, and so all that it starts, half of one core.
// The group is made within the test's own under version 1, whose limits so still hold, and at the root under version 2.
func (h *testHost) halveCPU() (restore func()) {
	t := h.t
	own, _ := os.ReadFile("/proc/self/cgroup")
	parent, home := "/sys/fs/cgroup", ""
	limits := [][2]string{{"../cgroup.subtree_control", "+cpu"}, {"cpu.max", "5000 10000"}}
	if found := regexp.MustCompile(`(?m)^\d+:(?:\w+,)*cpu(?:,\w+)*:(.*)$`).FindSubmatch(own); found != nil {
		if parent = filepath.Join("/sys/fs/cgroup/cpu", string(found[1])); !exists(parent) {
			parent = "/sys/fs/cgroup/cpu" // a container sees its own group as the root
		}
		home, limits = parent, [][2]string{{"cpu.cfs_period_us", "10000"}, {"cpu.cfs_quota_us", "5000"}}
	} else if found := regexp.MustCompile(`(?m)^0::(.*)$`).FindSubmatch(own); found != nil {
		home = filepath.Join(parent, string(found[1]))
	}
	group := filepath.Join(parent, "flopdeck-trial-"+strconv.Itoa(os.Getpid()))
	if err := os.Mkdir(group, 0o755); err != nil {
		t.Fatalf("the trial needs a control group with a CPU quota: %v", err)
	}
	move := func(to string) (err error) {
		for _, pid := range h.processes("") {
			if e := os.WriteFile(filepath.Join(to, "cgroup.procs"), []byte(strconv.Itoa(pid)), 0); e != nil && exists("/proc/"+strconv.Itoa(pid)) {
				err = e
			}
		}
		return err
	}
	restore = func() {
		if exists(group) {
			eventually(t, "the control group is empty", func() bool { return move(home) == nil && os.Remove(group) == nil })
		}
	}
	t.Cleanup(restore)
	for _, limit := range limits {
		if err := os.WriteFile(filepath.Join(group, limit[0]), []byte(limit[1]), 0); err != nil {
			t.Fatal(err)
		}
	}
	if err := move(group); err != nil {
		t.Fatal(err)
	}
	return restore
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// check runs it once, and returns the nodes and links that it blamed, and its report.
func (b *testbed) check() (blamed []string, report string) {
	b.t.Helper()
	start := time.Now()
	got := b.try(append(strings.Fields("check "+trialSizes+" --hosts"), b.names(1))...)
	seconds, id := time.Since(start).Seconds(), regexp.MustCompile(`Run (\w+)`).FindStringSubmatch(got.stderr)
	var r shared.Result
	if id == nil || json.Unmarshal([]byte(b.do("show --format json "+id[1])), &r) != nil || r.Status != shared.Finished {
		b.t.Fatalf("check exited with %d:\n%s", got.status, got.stderr)
	}
	for _, key := range []string{findings.Ranking, findings.DoubtedLinks} {
		table := findings.Table(&r.Plan, findings.Section, key)
		for _, c := range table.Cases {
			if finding := findings.Finding(table.Value(c, "finding").String()); finding.Blamed() {
				blamed = append(blamed, fmt.Sprintf("%s: %s", strings.TrimSpace(table.Value(c, "host").String()+" "+table.Value(c, "peerHost").String()), finding))
			}
		}
	}
	if got.status != min(1, len(blamed)) {
		b.t.Errorf("check blamed %q and exited with %d", blamed, got.status)
	}
	tests := func(section string) int { return len(findings.Table(&r.Plan, section, findings.Measurements).Cases) }
	b.t.Logf("%.1f s, %d tests of nodes and %d of links. %s", seconds, tests(findings.NodeSection), tests(findings.LinkSection), findings.Verdict(r.Section(findings.Section)))
	return blamed, got.stdout
}
