package doctor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/flopdeck/flopdeck/backend/internal/hostlist"
	"github.com/flopdeck/flopdeck/shared"
)

// cluster returns like hosts n1, n2 and so on, whose calls go as a function of their numbers says.
func cluster(size int, call func(from, to int) Outcome) (s Survey) {
	for i := 1; i <= size; i++ {
		h := Host{Calls: map[string]Outcome{}, Node: shared.Node{
			Name: fmt.Sprint("n", i), BIOS: "1.0", System: shared.System{CPU: "Epyc", Cores: 8, Memory: 64<<30 + i<<20, OSKernel: "6.12"},
			Network: shared.Interface{Name: "eth0", Address: fmt.Sprintf("10.1.0.%d/24", i), Mbps: 1000, MTU: 1500},
		}}
		for _, peer := range Peers(i-1, size) {
			h.Calls[fmt.Sprint("n", peer+1)] = call(i, peer+1)
		}
		s.Hosts = append(s.Hosts, h)
	}
	return s
}

func failing(outcome Outcome, fails func(from, to int) bool) func(int, int) Outcome {
	return func(from, to int) Outcome {
		if fails(from, to) {
			return outcome
		}
		return reached
	}
}

func allReached(int, int) Outcome { return reached }

// expect compares all findings that are not fine with texts that they must contain, between bars.
func expect(t *testing.T, s Survey, want ...string) {
	t.Helper()
	var got []string
	for _, e := range Diagnose(s).Findings {
		if e.Level != Fine {
			var b strings.Builder
			e.writeText(&b)
			got = append(got, b.String())
		}
	}
	if !slices.EqualFunc(got, want, func(text, parts string) bool {
		return !slices.ContainsFunc(strings.Split(parts, "|"), func(part string) bool { return !strings.Contains(text, part) })
	}) {
		t.Errorf("got\n%swant %q", strings.Join(got, ""), want)
	}
}

func TestFailedCallsFold(t *testing.T) {
	expect(t, cluster(5, allReached))
	expect(t, cluster(1, allReached))
	expect(t, cluster(1, func(int, int) Outcome { return refused }), "on n1\n|cannot reach itself")
	expect(t, cluster(5, failing(timedOut, func(from, to int) bool { return from == 1 && to == 2 })),
		"PROBLEM: reachability on n2\n|One way only|time out|from n1\n|ufw allow from 10.1.0.0/24")
	expect(t, cluster(2, failing(refused, func(from, _ int) bool { return from == 2 })), "on n1\n|One way only|refused|from n2\n")
	expect(t, cluster(5, failing(stalled, func(from, to int) bool { return from+to == 3 })), "on n1\n|each other|MTU|ip link set eth0|from n2\n")
	expect(t, cluster(60, failing(refused, func(_, to int) bool { return to == 3 || to == 4 })), "on n[3-4]\n|No host reaches it, though it reaches others")
	expect(t, cluster(5, failing(timedOut, func(from, to int) bool { return from == 3 || to == 3 })), "on n3\n|and it reaches none|from n[1-2,4-5]\n")
	expect(t, cluster(5, failing(unreachable, func(from, _ int) bool { return from == 3 })), "on n3\n|It reaches no host|no route|to n[1-2,4-5]\n|allow out to 10.1.0.0/24")
	expect(t, cluster(5, func(int, int) Outcome { return timedOut }), "on n[1-5]\n|and it reaches none")

	expect(t, cluster(3, func(from, to int) Outcome {
		return cmp.Or(map[[2]int]Outcome{{1, 2}: timedOut, {1, 3}: refused}[[2]int{from, to}], reached)
	}),
		"on n2\n|One way only|time out", "on n3\n|One way only|refused")

	left := cluster(3, failing(refused, func(_, to int) bool { return to == 3 }))
	left.Hosts, left.Absent = left.Hosts[:2], []Absence{{"n3", "has left the run: its flopdeck process died"}}
	expect(t, left, "joining on n3\n|dropped out")

	alone := cluster(1, allReached)
	alone.Absent = left.Absent
	expect(t, alone, "joining on n3\n", "UNKNOWN: reachability on n1\n")
}

func TestNoFailedCallGoesUnreported(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		outcomes := rapid.SampledFrom([]Outcome{reached, reached, refused, timedOut})
		s := cluster(rapid.IntRange(2, 4).Draw(t, "hosts"), func(int, int) Outcome { return outcomes.Draw(t, "call") })
		named := map[[2]string]bool{}
		for _, e := range Diagnose(s).at(Problem) {
			for _, d := range e.Details {
				side, list, _ := strings.Cut(d.Seen, " ")
				others, _ := hostlist.Expand(list)
				for _, host := range d.Hosts {
					for _, other := range others {
						both := strings.Contains(e.Text, "each other") || strings.Contains(e.Text, "reaches none")
						named[[2]string{other, host}] = named[[2]string{other, host}] || both || side == "from"
						named[[2]string{host, other}] = named[[2]string{host, other}] || both || side == "to"
					}
				}
			}
		}
		for _, h := range s.Hosts {
			for to, outcome := range h.Calls {
				if named[[2]string{h.Name, to}] == (outcome == reached) {
					t.Fatalf("the call from %s to %s was %s, but the report names %v", h.Name, to, outcome, named)
				}
			}
		}
	})
}

func TestDifferences(t *testing.T) {
	for want, change := range map[string]func(*Host){
		"same CPU on n1\n|Epyc, 4 cores, against Epyc, 8 cores on 2 hosts": func(h *Host) { h.System.Cores = 4 },
		"same memory on n1\n|56 GiB, against 64 GiB":                       func(h *Host) { h.System.Memory = 56 << 30 },
		"same kernel on n1\n|6.1, against 6.12":                            func(h *Host) { h.System.OSKernel = "6.1" },
		"same BIOS on n1\n|0.9, against 1.0":                               func(h *Host) { h.BIOS = "0.9" },
		"UNKNOWN: same BIOS on n1\n":                                       func(h *Host) { h.BIOS = "" },
		"same MTU on n1\n|9000, against 1500":                              func(h *Host) { h.Network.MTU = 9000 },
		"same link speed on n1\n|100 Mb/s, against 1 Gb/s":                 func(h *Host) { h.Network.Mbps = 100 },
		"ADVICE: clock on n1\n|2 min 0 s behind":                           func(h *Host) { h.Skew = -2 * time.Minute },
		"PROBLEM: reachability on n1\n|no address|it has only ib0":         func(h *Host) { h.Deaf = "it has only ib0" },
	} {
		s := cluster(3, allReached)
		s.Hosts[1].Skew = time.Second
		change(&s.Hosts[0])
		expect(t, s, want)
	}
}

func TestAbsentHostsGetTheirRemedies(t *testing.T) {
	for trouble, want := range map[string]string{
		"runs flopdeck v1, but the run was started with v2":                                    "another version",
		"did not join: it is linux/arm64, this flopdeck is for linux/amd64.\n  GOARCH=arm64":   "--binary|GOARCH=arm64",
		"did not join: the NATS server of the run cannot be reached: connection refused":       "--rendezvous :4333",
		"did not join: Host key verification failed.\n  Run `ssh pi1` once":                    "failed.\n|ssh-keygen -R pi1",
		"did not join: me@pi1: Permission denied (publickey).":                                 "ssh-copy-id pi1",
		"did not join: ssh: Could not resolve hostname pi1":                                    "/etc/hosts",
		"did not join: ssh: connect to host pi1 port 22: Connection refused":                   "enable --now ssh",
		"did not join: ssh: connect to host pi1 port 22: No route to host":                     "ssh -v pi1 true",
		"rank 3 (host pi1) has not joined within 12s":                                          "task of the launcher",
		"has not joined within 12s; --join-timeout waits longer":                               "gave no reason",
		"did not join: no folder there can take a copy of flopdeck: mkdir: Permission denied ": "must be writable",
	} {
		expect(t, Survey{Absent: []Absence{{"pi1", trouble}, {"pi2", trouble}}}, "PROBLEM: joining on pi[1-2]\n|"+want)
	}
}

func TestHostsTextStaysText(t *testing.T) {
	const odd = "a\x1b[2J\n; b"
	s := cluster(2, func(int, int) Outcome { return stalled })
	s.Hosts[0].Findings = []Finding{{Problem, odd, odd, odd, odd}, {Level: odd, Topic: "new"}}
	s.Hosts[0].Network.Name, s.Hosts[1].Network.Name, s.Hosts[1].BIOS = odd, odd, odd
	s.Absent = []Absence{{odd, "Permission denied (" + odd}}
	var b strings.Builder
	if err := Formats["text"](Diagnose(s), &b); err != nil {
		t.Fatal(err)
	}
	text := b.String()
	for _, want := range []string{"ssh-copy-id HOST`", "link set INTERFACE mtu", "Unknown: new on n1."} {
		if !strings.Contains(text, want) || strings.Contains(text, "\x1b") || strings.Contains(text, "\n;") {
			t.Errorf("want %q and no control character in %q", want, text)
		}
	}
}
