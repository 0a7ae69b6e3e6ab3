package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func expectDiagnosis(t *testing.T, got outcome, status, problems int, patterns ...string) {
	t.Helper()
	patterns = slices.DeleteFunc(patterns, func(pattern string) bool { return regexp.MustCompile(pattern).MatchString(got.stdout + got.stderr) })
	if got.status != status || strings.Count(got.stdout, "PROBLEM:") != problems || len(patterns) > 0 {
		t.Errorf("want status %d, %d problems and %q; got status %d and\n%s%s", status, problems, patterns, got.status, got.stdout, got.stderr)
	}
}

// needsSoundMachine skips a test on a machine that has a problem of its own, such as a governor.
func needsSoundMachine(t *testing.T) {
	t.Helper()
	if got := newUser(t).try("doctor"); regexp.MustCompile(`PROBLEM: (governor|CPU quota|address space)`).MatchString(got.stdout) {
		t.Skipf("this machine has a problem of its own:\n%s", got.stdout)
	}
}

func TestDoctorOnOneMachine(t *testing.T) {
	t.Parallel()
	needsSoundMachine(t)
	u := newUser(t)
	expectDiagnosis(t, u.try("doctor"), 0, 0, `Examined 1 of 1 host`, `Fine: reachability, open files, .*store\.`, `Nothing was found`)
	if left, _ := os.ReadDir(u.data); len(left) > 0 {
		t.Errorf("the doctor left %v in the store", left)
	}
	expectDiagnosis(t, u.via("sh", "-c", `ulimit -n 30; exec "$@"`, "sh").try("doctor", "--data", filepath.Join(binary, "store")), 1, 2,
		`PROBLEM: open files`, `30 allowed`, `limits\.conf`, `PROBLEM: store`, `2 problems would stop`)
	expectDiagnosis(t, u.try("doctor", "--iface", "none0"), 2, 0, `--iface "none0": no host is on that network`)
	expectDiagnosis(t, u.try("doctor", "--format", "xml"), 2, 0, `text, json`)
}

func TestClusterDoctorPassesHealthyHosts(t *testing.T) {
	t.Parallel()
	b := newTestbed(t, 3)
	needsSoundMachine(t)
	var report struct {
		Examined, Links, Problems int
		Findings                  []struct {
			Level, Topic string
			Hosts        []string
		}
	}
	output := b.do("doctor --format json --iface 10.77.0.0/24 --hosts", b.names(1))
	if err := json.Unmarshal([]byte(output), &report); err != nil || report.Examined != 3 || report.Links != 6 || report.Problems != 0 {
		t.Fatalf("%v in %s", err, output)
	}
	fine := map[string]int{}
	for _, f := range report.Findings {
		if f.Level == "fine" {
			fine[f.Topic] = len(f.Hosts)
		}
	}
	if fine["reachability"] != 3 || fine["clock"] != 3 || fine["same MTU"] != 3 || fine["store"] != 1 {
		t.Errorf("these are fine: %v", fine)
	}
	b.expectNothingLeft()
}

func TestClusterDoctorNamesEachFault(t *testing.T) {
	t.Parallel()
	b := newTestbed(t, 5)
	needsSoundMachine(t)
	filter := func(host int, rule string) {
		b.hosts[host-1].sh(`nft 'add table inet f; add chain inet f in { type filter hook input priority 0; }; add rule inet f in %s'`, rule)
	}
	const opening = "tcp flags & (syn | ack) == syn"
	filter(2, "ip saddr 10.77.0.1 "+opening+" drop")
	filter(4, "ip saddr != 10.77.0.254 "+opening+" reject with tcp reset")
	filter(1, "ip saddr 10.77.0.3 meta length > 1400 drop")
	b.head.sh(`nft 'add table inet f; add chain inet f in { type filter hook input priority 0; }
		add rule inet f in ip saddr 10.77.0.5 %s reject with tcp reset'`, opening)
	expectDiagnosis(t, b.try("doctor", "--hosts", b.names(1)+",absent:1"), 1, 5,
		`Examined 4 of 6 hosts`, `tried 12 of the 12 connections`,
		`joining on node5\n.*cannot reach the NATS server.*\n.*\n.*--rendezvous`,
		`joining on absent\n.*ssh cannot reach it`,
		`reachability on node2\n  One way only.*time out.*\n  Seen: from node1\n.*ufw allow from 10\.77\.0\.0/24`,
		`reachability on node4\n  No host reaches it, though it reaches others.*refused.*\n  Seen: from node\[1-3\]\n`,
		`reachability on node1\n.*each other.*MTU.*\n  Seen: from node3\n`,
		`Fine: open files`)
	b.expectNothingLeft()
}
