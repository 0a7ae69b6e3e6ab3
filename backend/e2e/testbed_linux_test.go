package e2e

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// testHost has a network stack, a host name and mounts of its own. It shares the cores, the files and the process IDs.
type testHost struct {
	t             *testing.T
	name, address string
	home, temp    string
	holder        int // the process that keeps its namespaces
}

// testbed is a head node, where its user sits, and hosts node1, node2 and so on, all on one switch.
// None of it can reach, or be reached from, the network of the machine that runs the test.
type testbed struct {
	user
	head  *testHost
	hosts []*testHost
}

func needsRoot(t *testing.T, why string) {
	t.Helper()
	if os.Geteuid() != 0 {
		t.Skipf("%s needs root", why)
	}
}

// newTestbed returns hosts that each run an sshd, which the user's ssh is configured for.
func newTestbed(t *testing.T, hosts int) *testbed {
	t.Helper()
	needsRoot(t, "making network namespaces")
	for _, program := range []string{"ip", "nft", "nsenter", "ssh", "sshd"} {
		needs(t, program)
	}
	b := &testbed{head: newTestHost(t, "head", "10.77.0.254")}
	b.head.sh("ip link add eth0 type bridge; ip addr add 10.77.0.254/24 dev eth0; ip link set eth0 up")
	for i := 1; i <= hosts; i++ {
		h := newTestHost(t, "node"+strconv.Itoa(i), "10.77.0."+strconv.Itoa(i))
		b.head.sh("ip link add %[1]s type veth peer name eth0 netns %d; ip link set %[1]s master eth0 up", h.name, h.holder)
		h.sh("ip addr add %s/24 dev eth0; ip link set eth0 up", h.address)
		b.hosts = append(b.hosts, h)
	}
	b.user = b.head.login(newUser(t))
	b.startSSH()
	return b
}

func newTestHost(t *testing.T, name, address string) *testHost {
	t.Helper()
	holder := exec.Command("cat") // it ends with its input, and so with the test's process
	holder.SysProcAttr = &syscall.SysProcAttr{Unshareflags: syscall.CLONE_NEWNET | syscall.CLONE_NEWUTS | syscall.CLONE_NEWNS}
	input, err := holder.StdinPipe()
	if err == nil {
		err = holder.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	h := &testHost{t: t, name: name, address: address, home: t.TempDir(), temp: t.TempDir(), holder: holder.Process.Pid}
	t.Cleanup(func() {
		for _, pid := range h.processes("") {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
		_ = input.Close()
		_ = holder.Wait()
	})
	// Only a sysfs that is mounted in a namespace shows its interfaces.
	h.sh(`hostname %s; ip link set lo up; mount -t sysfs none %[2]s; mount --bind %[2]s/class/net /sys/class/net
		mount --bind %[2]s/devices/virtual/net /sys/devices/virtual/net; umount %[2]s`, name, h.home)
	return h
}

// enter returns the start of a command line that runs on the host.
func (h *testHost) enter() []string {
	here, _ := os.Getwd()
	return []string{"nsenter", "--target", strconv.Itoa(h.holder), "--net", "--uts", "--mount", "--wd=" + here}
}

// login returns a user who works on the host.
func (h *testHost) login(u user) user {
	u.through = h.enter()
	return u
}

func (h *testHost) command(args ...string) *exec.Cmd {
	return exec.Command("nsenter", append(h.enter()[1:], args...)...)
}

// sh runs a script on the host, which must succeed, and returns its output.
func (h *testHost) sh(format string, args ...any) string {
	h.t.Helper()
	script := fmt.Sprintf(format, args...)
	output, err := h.command("sh", "-ec", script).CombinedOutput()
	if err != nil {
		h.t.Fatalf("on %s, %s: %v\n%s", h.name, script, err, output)
	}
	return string(output)
}

// processes returns the living processes on the host whose name starts with a prefix.
func (h *testHost) processes(prefix string) (pids []int) {
	own, _ := os.Readlink(fmt.Sprintf("/proc/%d/ns/net", h.holder))
	folders, _ := filepath.Glob("/proc/[0-9]*")
	for _, folder := range folders {
		network, err := os.Readlink(folder + "/ns/net") // a zombie has none
		name, _ := os.ReadFile(folder + "/comm")
		if pid, _ := strconv.Atoi(filepath.Base(folder)); err == nil && network == own && pid != h.holder && bytes.HasPrefix(name, []byte(prefix)) {
			pids = append(pids, pid)
		}
	}
	return pids
}

// cutOff makes the host drop all that comes from or goes to some others, or to anybody if none is given.
func (h *testHost) cutOff(others ...*testHost) {
	h.t.Helper()
	addresses := []string{"10.77.0.0/24"}
	if others != nil {
		addresses = nil
	}
	for _, other := range others {
		addresses = append(addresses, other.address)
	}
	h.sh(`nft 'add table inet cut
		add chain inet cut in { type filter hook input priority 0; }; add rule inet cut in iifname eth0 ip saddr { %[1]s } drop
		add chain inet cut out { type filter hook postrouting priority 0; }; add rule inet cut out oifname eth0 ip daddr { %[1]s } drop'`,
		strings.Join(addresses, ", "))
}

// occupy holds the host's queue, as a run would, until release is called.
func (h *testHost) occupy(temp string) (release func()) {
	h.t.Helper()
	holder := h.command("flock", temp, "sh", "-c", "echo; read line")
	input, _ := holder.StdinPipe()
	held, _ := holder.StdoutPipe()
	if err := holder.Start(); err != nil {
		h.t.Fatal(err)
	}
	_, _ = held.Read(make([]byte, 1))
	return func() {
		_ = input.Close()
		_ = holder.Wait()
	}
}

// names returns the hosts as --hosts takes them, each with so many slots.
func (b *testbed) names(slots int) string {
	var names []string
	for _, h := range b.hosts {
		names = append(names, fmt.Sprintf("%s:%d", h.name, slots))
	}
	return strings.Join(names, ",")
}

// expectNothingLeft waits until no host has a process of flopdeck's.
func (b *testbed) expectNothingLeft() {
	b.t.Helper()
	for _, h := range append(b.hosts, b.head) {
		eventually(b.t, "flopdeck has gone from "+h.name, func() bool { return h.processes("flopdeck") == nil })
	}
}

func (b *testbed) startSSH() {
	t, folder := b.t, b.t.TempDir()
	write := func(name, content string) string {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o700); err != nil {
			t.Fatal(err)
		}
		return filepath.Join(folder, name)
	}
	key := filepath.Join(folder, "key")
	b.head.sh("ssh-keygen -q -t ed25519 -N '' -f %s; mkdir -p /run/sshd", key)
	// The quick key exchange saves a third of a second for each login.
	config := "IdentityFile " + key + "\nStrictHostKeyChecking no\nUserKnownHostsFile /dev/null\nLogLevel ERROR\nKexAlgorithms curve25519-sha256\n"
	for _, h := range b.hosts {
		config += "Host " + h.name + "\n  HostName " + h.address + "\n"
		settings := fmt.Sprintf("HostKey %[1]s\nAuthorizedKeysFile %[1]s.pub\nStrictModes no\nPidFile none\nListenAddress %s\nSetEnv HOME=%s TMPDIR=%s\n",
			key, h.address, h.home, h.temp)
		h.serve("listening", needs(t, "sshd"), "-D", "-e", "-f", write("sshd-"+h.name, settings))
	}
	// A name that is not the testbed's must not be looked up. And ssh does not go by HOME.
	config += "Host *\n  HostName 10.77.0.200\n"
	write("ssh", fmt.Sprintf("#!/bin/sh\nexec %s -F %s \"$@\"\n", needs(t, "ssh"), write("config", config)))
	b.env = append(b.env, "PATH="+folder+":"+os.Getenv("PATH"))
}

// serve starts a server on the host, and returns when it has written a word to its standard error.
func (h *testHost) serve(ready string, args ...string) {
	h.t.Helper()
	cmd := h.command(args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	log, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		h.t.Fatal(err)
	}
	h.t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	var said []string
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if said = append(said, lines.Text()); strings.Contains(lines.Text(), ready) {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return
		}
	}
	h.t.Fatalf("%s did not start on %s:\n%s", args[0], h.name, strings.Join(said, "\n"))
}
