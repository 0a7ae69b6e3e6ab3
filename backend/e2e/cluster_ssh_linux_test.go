package e2e

import (
	"bytes"
	"debug/elf"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/flopdeck/flopdeck/shared"
)

func writeProgram(t *testing.T, path string, content []byte) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, content, 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

// patchedBinary returns a copy of flopdeck in which texts are replaced by others of their length.
func patchedBinary(t *testing.T, oldAndNew ...string) string {
	t.Helper()
	content, err := os.ReadFile(binary)
	if err != nil {
		t.Fatal(err)
	}
	for pair := range slices.Chunk(oldAndNew, 2) {
		if !bytes.Contains(content, []byte(pair[0])) || len(pair[0]) != len(pair[1]) {
			t.Fatalf("cannot replace %q with %q", pair[0], pair[1])
		}
		content = bytes.ReplaceAll(content, []byte(pair[0]), []byte(pair[1]))
	}
	return writeProgram(t, filepath.Join(t.TempDir(), "flopdeck"), content)
}

func (h *testHost) hideBinary() { h.sh("mount -t tmpfs none %s", filepath.Dir(binary)) }

// pretend makes uname name another architecture.
func (h *testHost) pretend(architecture string) {
	h.sh("mount --bind %s $(command -v uname)", writeProgram(h.t, filepath.Join(h.t.TempDir(), "uname"), []byte("#!/bin/sh\necho Linux "+architecture)))
}

// install puts a program on the host's PATH.
func (h *testHost) install(program string) {
	h.sh("mount --bind %s /usr/local/bin", filepath.Dir(program))
}

func (h *testHost) bytesSent(device string) int {
	sent, _ := strconv.Atoi(strings.TrimSpace(h.sh("cat /sys/class/net/%s/statistics/tx_bytes", device)))
	return sent
}

// expectSaid runs a command line, and checks its status and the words of its standard error, which it returns.
func (b *testbed) expectSaid(status int, line string, words ...string) string {
	b.t.Helper()
	return b.expectStatus(status, strings.Fields(line), words...).stderr
}

func ranksOfNodes(r shared.Result) string {
	var words []string
	for _, n := range r.Nodes {
		words = append(words, fmt.Sprintf("%s:%d", n.Name, n.Ranks))
	}
	return strings.Join(words, " ")
}

func TestClusterRunsThroughSSH(t *testing.T) {
	t.Parallel()
	b := newTestbed(t, 3)
	hostfile := writeProgram(t, filepath.Join(t.TempDir(), "hosts"), []byte("# ours\nroot@node1 slots=2\nnode[2-4]:1\n"))
	r := b.result("run dgemm --n 50 --exclude node4 --hostfile " + hostfile)
	if got := ranksOfNodes(r); got != "node1:2 node2:1 node3:1" || r.Route != "ssh" || r.Verdict != shared.Passed {
		t.Fatalf("%s by route %s: %s", got, r.Route, r.Verdict)
	}
	for i, h := range b.hosts {
		if want := (shared.Interface{Name: "eth0", Address: h.address + "/24", Mbps: 10000, MTU: 1500}); r.Nodes[i].Network != want || r.Nodes[i].System.Host != h.name {
			t.Errorf("%s is %+v", h.name, r.Nodes[i])
		}
		if left := h.sh("ls -A %s", h.home); left != "" {
			t.Errorf("%s had the binary, but was given %s", h.name, left)
		}
	}
	var hosts []string
	for _, rank := range r.Ranks {
		hosts = append(hosts, rank.Host)
	}
	if !slices.Equal(hosts, []string{"node1", "node1", "node2", "node3"}) {
		t.Errorf("the ranks were on %q", hosts)
	}
	if !strings.Contains(strings.Join(r.Notes, " "), "not RDMA") {
		t.Errorf("the notes are %q", r.Notes)
	}
	if got := ranksOfNodes(b.result("run imb --hosts node[1-4]:1 --exclude node[3-4] -iter 1 -msglog 2 Bcast")); got != "node1:1 node2:1" {
		t.Errorf("IMB ran on %s", got)
	}
	b.expectSaid(0, "baseline save last ours", "--baseline 'ours' --hosts 'node[1-2]'")
	b.expectSaid(0, "run --like last", "on this machine alone", "add --hosts 'node[1-2]'")
	// The head has no sshd, so localhost cannot have been logged in to.
	if got := ranksOfNodes(b.result("run dgemm --n 50 --np 3 --hosts localhost:2,node[1-2]:2")); got != "localhost:2 node1:1" {
		t.Errorf("3 ranks went to %s", got)
	}
	b.expectNothingLeft()
}

func TestClusterUsesTheChosenNetwork(t *testing.T) {
	t.Parallel()
	b := newTestbed(t, 2)
	b.hosts[0].sh("ip link add fast0 type veth peer name fast0 netns %d", b.hosts[1].holder)
	for i, h := range b.hosts {
		h.sh("ip addr add 10.78.0.%d/24 dev fast0; ip link set fast0 up", i+1)
	}
	const run = "run fft --hosts node[1-2]:1 --n 131072 --iface "
	for _, choice := range []string{"fast0", "10.78.0.0/24"} {
		first := b.hosts[0]
		slow, fast := first.bytesSent("eth0"), first.bytesSent("fast0")
		r := b.result(run + choice)
		slow, fast = first.bytesSent("eth0")-slow, first.bytesSent("fast0")-fast
		if network := r.Nodes[1].Network; network.Name != "fast0" || network.Address != "10.78.0.2/24" || fast < 1<<20 || slow > 1<<18 {
			t.Errorf("--iface %s chose %+v; fast0 carried %d bytes, and eth0 %d", choice, network, fast, slow)
		}
	}
	b.expectSaid(2, run+"ib0", "--iface ib0: host node1 has only", "fast0 10.78.0.1/24")
	b.expectNothingLeft()
}

func TestClusterCopiesTheBinaryOnce(t *testing.T) {
	t.Parallel()
	b := newTestbed(t, 4)
	for _, h := range b.hosts {
		h.hideBinary()
	}
	home, builds := b.hosts[0].home, filepath.Join(b.hosts[0].home, ".cache/flopdeck/builds")
	for age, name := range []string{"flopdeck-a", "flopdeck-b", "flopdeck-c", "flopdeck-old", "part.old"} {
		then := time.Now().AddDate(0, 0, -1-age)
		if err := os.Chtimes(writeProgram(t, filepath.Join(builds, name), nil), then, then); err != nil {
			t.Fatal(err)
		}
	}
	b.hosts[1].sh("mount --bind %s %s", home, b.hosts[1].home)
	b.hosts[2].sh("mount -t tmpfs -o size=1m none %s", b.hosts[2].home)
	b.hosts[3].sh("mount -t tmpfs -o noexec none %s", b.hosts[3].home)

	run := "run dgemm --n 50 --hosts " + b.names(1)
	spare := regexp.MustCompile(`node4:(\S+/flopdeck-builds-0)`).FindStringSubmatch(b.expectSaid(0, run, "Copying flopdeck", "/.cache/flopdeck/builds"))
	if spare == nil {
		t.Fatal("node4 was given no copy in its temporary folder")
	}
	if said := b.expectSaid(0, run); strings.Contains(said, "Copying") {
		t.Errorf("the second run said:\n%s", said)
	}
	if kept := strings.Fields(b.hosts[0].sh("ls -t %s", builds)); len(kept) != 4 || !slices.Equal(kept[1:], []string{"flopdeck-a", "flopdeck-b", "flopdeck-c"}) {
		t.Errorf("the shared cache holds %q", kept)
	}
	if left := b.hosts[2].sh("find %s -type f", b.hosts[2].home); left != "" {
		t.Errorf("the full home holds %s", left)
	}
	b.hosts[3].sh("mount -t tmpfs -o ro none %s", spare[1])
	b.expectSaid(1, run, "host node4 did not join: no folder there can take a copy", "noexec", "Read-only file system")
	b.expectNothingLeft()
}

func TestClusterNamesHostsThatNeedAnotherBuild(t *testing.T) {
	t.Parallel()
	b := newTestbed(t, 3)
	edited := patchedBinary(t, "// Flopdeck measures how fast", "// Flopdeck measures how slow") // in the embedded main.go
	name := func(program string) string {
		return regexp.MustCompile(`version (.* source \w+)`).FindStringSubmatch(string(surely(exec.Command(program, "--version").Output())))[1]
	}
	version, other := name(binary), name(edited)
	for _, h := range b.hosts {
		h.pretend("s390x")
	}
	b.hosts[1].install(edited)
	b.hosts[2].install(binary)
	said := b.expectSaid(1, "run dgemm --n 50 --hosts "+b.names(2),
		"host node1 did not join: it is linux/s390x, this flopdeck is for linux/"+runtime.GOARCH, "GOOS=linux GOARCH=s390x go build -o flopdeck-linux-s390x .",
		"host node2 runs flopdeck "+other+", but the run was started with "+version)
	if strings.Contains(said, "node3") {
		t.Errorf("node3 has this version on its PATH, but:\n%s", said)
	}

	relabel := []string{"GOARCH=" + runtime.GOARCH, "GOARCH=s390x"}
	const supplied = "run dgemm --n 50 --hosts node1:1 --binary "
	foreign := patchedBinary(t, relabel...)
	b.hosts[0].sh("mount -t tmpfs none %s", filepath.Dir(foreign))
	b.expectSaid(0, supplied+foreign, "Copying flopdeck")
	program, err := elf.Open(binary)
	if err != nil {
		t.Fatal(err)
	}
	defer program.Close()
	if program.Section(".interp") != nil {
		withoutLoader := patchedBinary(t, append(relabel, "/ld-linux", "/ld-other")...)
		b.expectSaid(1, supplied+withoutLoader, "host node1 did not join", "dynamically linked", "CGO_ENABLED=0")
	}
	b.expectNothingLeft()
}

func TestClusterNamesAllHostsThatDoNotJoin(t *testing.T) {
	t.Parallel()
	b := newTestbed(t, 3)
	b.hosts[1].cutOff()
	// Nothing listens on that port of node1.
	b.expectSaid(1, "run dgemm --n 50 --join-timeout 6s --rendezvous 10.77.0.1:4333 --hosts nobody@node1,node2,node3",
		"host node1 did not join", "Permission denied", "ssh-copy-id nobody@node1",
		"host node2 did not join", "timed out", "ssh -v node2 true",
		"host node3 did not join", "nats://10.77.0.1:4333", "--rendezvous", "--nats")
	b.expectNothingLeft()
}

func TestBadHostsAreRefused(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	hostfile := writeProgram(t, filepath.Join(t.TempDir(), "hosts"), []byte("localhost\nlocalhost slots=x\n"))
	for flags, want := range map[string]string{
		"--hosts=-V":             "not a host name",
		"--hosts=":               "no host",
		"--hostfile " + hostfile: "line 2",
		"--hosts localhost --hostfile " + hostfile:  "cannot go together",
		"--hosts localhost --exclude localhost":     "leaves no host",
		"--hosts localhost --binary " + hostfile:    "not a build of flopdeck",
		"--hosts localhost --exclude n[1-2] --np 0": "Warning: --exclude names n[1-2]",
		"--exclude localhost":                       "needs --hosts",
	} {
		if got := u.try(strings.Fields("run dgemm --n 50 " + flags)...); got.status != 2 || !strings.Contains(got.stderr, want) {
			t.Errorf("%s: status %d, %s", flags, got.status, got.stderr)
		}
	}
}
