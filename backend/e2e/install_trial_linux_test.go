//go:build trial

package e2e

import (
	"debug/buildinfo"
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/flopdeck/flopdeck/shared"
)

var (
	builtRelease = flag.String("dist", "", "absolute path of a release of the last commit, which the trial of installing then does not build")
	firstRun     = flag.String("first-run", "run", "the command that each installation must finish within a minute")
)

// stranger is a machine without the source, whose system folders can be changed without harm to this one's.
type stranger struct {
	*testHost
	// top is a folder that all users may read. It has the release in dist, and what go install made in bin.
	top string
}

func TestTrialInstall(t *testing.T) {
	needsRoot(t, "installing a package")
	for _, program := range []string{"task", "goreleaser", "dpkg", "lintian", "man", "fish", "zsh", "unzip", "systemd-analyze", "qemu-aarch64", "qemu-riscv64", "chromium"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Fatal(err)
		}
	}
	m := newStranger(t)
	t.Run("packages", func(t *testing.T) { m.in(t).checkPackages() })
	t.Run("archive", func(t *testing.T) {
		m := m.in(t)
		m.runAndServe(m.nobody(m.unpacked("linux_" + runtime.GOARCH)))
	})
	t.Run("deb", func(t *testing.T) { m.in(t).installAndPurge() })
	t.Run("go install", func(t *testing.T) {
		m := m.in(t)
		cache := "GOCACHE=" + strings.TrimSpace(m.sh("cd /; go env GOCACHE"))
		m.runAndServe(m.running(m.top+"/bin/flopdeck", "env", cache, "XDG_CACHE_HOME="+t.TempDir()))
	})
	t.Run("arm64", func(t *testing.T) { m.in(t).emulate("arm64", "qemu-aarch64", `\xb7\x00`) })
	t.Run("riscv64", func(t *testing.T) { m.in(t).emulate("riscv64", "qemu-riscv64", `\xf3\x00`) })
}

// newStranger builds from a clone of the last commit, deletes that, and hides this checkout too.
func newStranger(t *testing.T) stranger {
	top, checkout := surely(os.MkdirTemp("", "flopdeck-install")), surely(filepath.Abs(clone))
	t.Cleanup(func() { _ = os.RemoveAll(top) })
	release := "task release; cp -r dist .."
	if *builtRelease != "" {
		release = "cp -r " + *builtRelease + " ../dist"
	}
	start := time.Now()
	build := exec.Command("sh", "-ec", `git clone -q "file://$0" clone; cd clone; GOBIN=$PWD/../bin go install -buildvcs=true; `+release+`
		cd ..; rm -rf clone; chmod -R a+rX .`, checkout)
	build.Dir = top
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("building: %v\n%s", err, output)
	}
	t.Logf("building took %.0f s", time.Since(start).Seconds())
	m := stranger{newTestHost(t, "stranger", ""), top}
	m.sh(`cd %s; mkdir home layers; mount -t tmpfs -o ro none home; mount -t tmpfs none layers
		for folder in etc usr var; do
			mkdir layers/$folder layers/$folder.work
			mount -t overlay -o lowerdir=/$folder,upperdir=$PWD/layers/$folder,workdir=$PWD/layers/$folder.work none /$folder
		done
		rm -f /etc/dpkg/dpkg.cfg.d/* # a container's would leave the manuals out
		mount -t tmpfs none /run; mount -t tmpfs none /var/cache; mount -t tmpfs none %s
		for archive in dist/*.tar.gz; do tar -xzf $archive; done; unzip -q dist/*.zip`, top, checkout)
	return m
}

// in returns the machine for a subtest.
func (m stranger) in(t *testing.T) stranger {
	host := *m.testHost
	host.t = t
	return stranger{&host, m.top}
}

func (m stranger) only(pattern string) string {
	m.t.Helper()
	found := surely(filepath.Glob(m.top + "/" + pattern))
	if len(found) != 1 {
		m.t.Fatalf("%s is %q", pattern, found)
	}
	return found[0]
}

func (m stranger) unpacked(platform string) string {
	return m.only("flopdeck_*_" + platform + "/flopdeck")
}

// running returns a user who starts a program in place of the tests' own, after some words, and with --data.
func (m stranger) running(program string, before ...string) user {
	writable := surely(os.MkdirTemp(m.top, "user"))
	m.sh("chmod 1777 %s", writable)
	return user{t: m.t, temp: writable}.via("nsenter", "--target", strconv.Itoa(m.holder), "--mount").via(before...).
		via("/bin/sh", "-c", fmt.Sprintf(`shift; TMPDIR=%s exec "$0" --data %[1]s/data "$@"`, writable), program)
}

// nobody has a read-only home, and no go or any other program on the PATH.
func (m stranger) nobody(program string) user {
	return m.running(program, "setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", "env", "-i", "PATH=/nowhere", "HOME="+m.top+"/home")
}

func (m stranger) checkPackages() {
	m.t.Logf("bytes:\n%s", m.sh("cd %s/dist; sha256sum -c --quiet SHA256SUMS; wc -c flopdeck_*.* ../flopdeck_*/flopdeck", m.top))
	commit := strings.TrimSpace(string(surely(exec.Command("git", "rev-parse", "HEAD").Output())))
	for _, platform := range []string{"linux_amd64", "linux_arm64", "linux_riscv64", "darwin_amd64", "darwin_arm64", "windows_amd64"} {
		folder := m.only("flopdeck_*_" + platform)
		m.sh(`cd %s; ls LICENSE NOTICE README.md docs/install.md docs/deploy/sysusers.conf flopdeck.1 completions/flopdeck.bash
			grep -q 'The Go Authors' THIRD-PARTY-NOTICES.txt`, folder)
		system, architecture, _ := strings.Cut(platform, "_")
		program := folder + "/flopdeck" + map[string]string{"windows": ".exe"}[system]
		stamp := surely(buildinfo.ReadFile(program)).String()
		for _, want := range []string{"GOOS=" + system, "GOARCH=" + architecture, "CGO_ENABLED=0", "-tags=release", "vcs.revision=" + commit, "vcs.modified=false"} {
			if !strings.Contains(stamp, want) {
				m.t.Errorf("the build for %s lacks %s", platform, want)
			}
		}
	}
	released, installed := m.nobody(m.unpacked("linux_"+runtime.GOARCH)).do("version"), m.running(m.top+"/bin/flopdeck").do("--version")
	m.t.Log(released)
	if released != installed || !strings.Contains(released, commit[:12]) {
		m.t.Errorf("of commit %s, the release is %q, and go install gives %q", commit, released, installed)
	}
}

func (m stranger) installAndPurge() {
	deb := m.only("dist/*_" + runtime.GOARCH + ".deb")
	m.sh("cd /; lintian --allow-root --fail-on error,warning %s; dpkg -i %[1]s; id flopdeck", deb)
	for script, want := range map[string]string{
		"MANWIDTH=100 man --warnings flopdeck":                                              `(?s)^FLOPDECK\(1\).*flopdeck run hpl.*--listen.*EXIT STATUS`,
		`bash -c '. /usr/share/bash-completion/completions/flopdeck; complete -p flopdeck'`: "__start_flopdeck",
		`zsh -fc 'autoload compinit; compinit -Du; echo $_comps[flopdeck]'`:                 "^_flopdeck",
		`HOME=/run fish -c 'complete -C "flopdeck run hp"'`:                                 "(?s)hpcc.*hpl",
		"systemd-analyze verify flopdeck-agent.service flopdeck-serve.service":              "^$",
		"cat /usr/share/doc/flopdeck/copyright /usr/share/doc/flopdeck/THIRD-PARTY-*":       "(?s)The flopdeck authors.*The Go Authors",
	} {
		if got := m.sh("cd /; PATH=/usr/bin:/bin; %s", script); !regexp.MustCompile(want).MatchString(got) {
			m.t.Errorf("%s gives\n%.2000s", script, got)
		}
	}
	m.runAndServe(m.nobody("/usr/bin/flopdeck"))
	if left := m.sh("cd /; dpkg --purge flopdeck >/dev/null; cd %s/layers; find . -name '*flopdeck*'", m.top); left != "" {
		m.t.Errorf("purging left\n%s", left)
	}
}

func (m stranger) runAndServe(u user) {
	t, start := m.t, time.Now()
	run := u.result(*firstRun)
	took := time.Since(start)
	t.Logf("flopdeck %s took %.1f s", *firstRun, took.Seconds())
	if took > time.Minute {
		t.Error("that is over a minute")
	}
	if run.Verdict != shared.Passed {
		t.Errorf("its verdict is %q", run.Verdict)
	}
	if version := u.do("version"); version != "flopdeck version "+run.System.Version+"\n" {
		t.Errorf("%s names itself %q in a result", version, run.System.Version)
	}

	s, b := u.serve(), openBrowser(t)
	b.open(t, s.link)
	b.waitUntil(t, "the form", func() bool { return b.has(`#start [name="suite"]`) })
	if rules, _ := strconv.Atoi(b.eval(`String([...document.styleSheets].flatMap(s => [...s.cssRules]).length)`)); rules < 100 {
		t.Errorf("the page has %d rules of style", rules)
	}
	b.open(t, s.url+"/runs/"+run.ID)
	b.waitForText(t, "main", "GFlop/s")
	b.open(t, s.url+"/lessons/imbalance")
	b.waitForText(t, "#question", `\?`)
	code := s.openRoom()
	student, _ := b.studentTab(t, s.url+"/r/"+code, "Ada")
	student.waitUntil(t, "the room to start", func() bool {
		status, _ := s.asOwner("POST /api/rooms/"+code+"/start", "")
		return status == http.StatusNoContent
	})
	student.waitForText(t, "#status", "product is verified")
}

// emulate runs another architecture's release, alone and as an agent of this one's.
func (m stranger) emulate(architecture, emulator, elfMachine string) {
	// Ranks are started from the binary's path, so the kernel must know the emulator. From Linux 6.7 a user namespace has its own list.
	register := fmt.Sprintf(`mount -t binfmt_misc none /proc/sys/fs/binfmt_misc && printf %%s ':emulated:M:18:%s::%s:' > /proc/sys/fs/binfmt_misc/register && exec "$@"`,
		elfMachine, surely(exec.LookPath(emulator)))
	u := m.running(m.unpacked("linux_"+architecture), "unshare", "--map-root-user", "--mount", "sh", "-c", register, "sh")
	for _, line := range []string{"run hpl --np 2 --n 200", "run fft --np 2 --n 4096 --transport tcp"} {
		if r := u.result(line); r.Verdict != shared.Passed || !strings.HasSuffix(r.System.Version, " linux/"+architecture) {
			m.t.Errorf("%s gives %q on %s", line, r.Verdict, r.System.Version)
		}
	}
	s := m.nobody(m.unpacked("linux_" + runtime.GOARCH)).serve()
	u.env = joining(m.t, s.do("token issue join")).env
	u.daemon("agent", "--name", architecture)
	s.expectAgents(architecture + " idle")
	if r := s.endOf(s.submit(tinyRunOn(architecture))); r.Verdict != shared.Passed || r.Nodes[0].System.Architecture != architecture {
		m.t.Errorf("the run on the agent gives %q on %+v: %s", r.Verdict, r.Nodes, r.Error)
	}
}
