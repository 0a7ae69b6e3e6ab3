package e2e

import (
	"context"
	"crypto/tls"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	natsd "github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nkeys"
)

// docStage is what the manual's examples take for granted: stored runs, files, servers and tools.
// They can reach nothing else. Every address in them is replaced, and their PATH holds only harmless tools and stand-ins.
type docStage struct {
	// store is copied for each page, and tools is the PATH.
	store, tools string
	env          []string
	files        map[string]string
	replacements []replacement
}

type replacement struct {
	pattern *regexp.Regexp
	with    string
}

const sshRefusal = "this ssh reaches no host"

// realTools may be called by examples. One that is not installed skips them.
var realTools = []string{"base64", "curl", "env", "head", "hostname", "jq"}

// A launcher with one task gives an ordinary run. The tests of the cluster routes use the real ones.
const oneTask = `while [ "$1" != flopdeck ]; do shift || exit 2; done; exec "$@"`

var standIns = map[string]string{"ssh": "echo " + sshRefusal + " >&2; exit 255", "srun": oneTask, "mpirun": oneTask, "scontrol": "echo 127.0.0.1"}

func newDocStage(t *testing.T) *docStage {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("the examples need bash")
	}
	s, u := &docStage{tools: t.TempDir()}, newUser(t)
	s.installTools(t)
	smallRun := func(line string) string {
		got := u.try(strings.Fields(line)...)
		if got.status != 0 {
			t.Fatalf("flopdeck %s: %s", line, got.stderr)
		}
		return regexp.MustCompile(`/runs/(\w+)`).FindStringSubmatch(got.stderr)[1]
	}
	measured := smallRun("run hpcc --np 2 --n 200 --profile --trace")
	report := u.do("show", measured)
	imported := strings.Fields(u.do("import", saved(t, "report.txt", report)))
	spare := strings.TrimSpace(u.do("import", saved(t, "spare.json", u.do("show --format json", measured))))
	u.do("token issue join --name NAME")
	upload, join := u.do("token issue upload"), u.do("token issue join")
	hpl := u.do("show --format hpl.dat", measured)
	report, _, _ = strings.Cut(report, "##IPM")
	authority := newAuthority(t)
	s.files = map[string]string{
		"HPL.dat": hpl, "hpccinf.txt": hpl, "hpccoutf.txt": report, "slurm-*.out": report,
		"imb.out": u.do("run imb --np 2 -msglog 2 -iter 2 PingPong"), "log.xml": u.do("show --format ipm-xml", measured),
		"good.json": u.do("show --format json", measured), "hosts.txt": "node06 slots=2\nnode07 slots=2\n",
		"ca.pem": contentOf(authority.file), "fullchain.pem": contentOf(authority.certificate), "key.pem": contentOf(authority.key),
		"bench.creds": someCredentials(),
	}
	s.store = contentOf(filepath.Join(u.data, "flopdeck.db"))

	u.env = []string{"PATH=" + s.tools} // without Go, it compiles no dashboard
	server := u.serve()
	bus := startNATS(t, func(o *natsd.Options) {
		o.TLSConfig = authority.config.Clone()
		o.TLSConfig.ClientAuth = tls.NoClientCert
	})[0].ClientURL()
	curlHome := filepath.Dir(saved(t, ".curlrc", "fail\nconnect-to = ::"+surely(url.Parse(server.url)).Host+"\n"))
	s.env = []string{"PATH=" + s.tools, "TOKEN=" + server.token, "CURL_HOME=" + curlHome}

	secret := regexp.MustCompile(`#token=\w+`).FindString
	for _, pair := range [][2]string{
		{`^(go run \.|\./flopdeck) `, "flopdeck "},
		{`https?://[^/\s'"]+`, server.url},
		{`(tls|nats)://[^\s,'"]+`, bus},
		{`--nats \S+`, "--nats " + bus},
		{`--to ('[^']*'|\S+)`, "--to " + server.url + "/upload" + secret(upload)},
		{`FLOPDECK_JOIN=\S+`, "FLOPDECK_JOIN=" + server.url + "/join" + secret(join)},
		{`--rendezvous ("[^"]*"|\S+)`, "--rendezvous 127.0.0.1:0"},
		{` --listen \S+`, ""},
		{`flopdeck serve`, "flopdeck serve --listen 127.0.0.1:0"},
		{`\bID --format original`, imported[0] + " --format original"},
		{`delete ID\b`, "delete " + spare},
		{`\bID2\b`, imported[0]},
		{`\bID1?\b`, measured},
		{`\bSUITE\b`, "stream"},
		{`--format F\b`, "--format json"},
	} {
		s.replacements = append(s.replacements, replacement{regexp.MustCompile(pair[0]), pair[1]})
	}
	return s
}

func (s *docStage) installTools(t *testing.T) {
	link := func(target, name string) {
		if err := os.Symlink(target, filepath.Join(s.tools, name)); err != nil {
			t.Fatal(err)
		}
	}
	link(binary, "flopdeck")
	for _, name := range realTools {
		if path, err := exec.LookPath(name); err == nil {
			link(path, name)
		}
	}
	for name, script := range standIns {
		// A shell writes it, as a file that this process had open could be inherited by a fork, and would then be "busy".
		if output, err := exec.Command("sh", "-c", `printf '#!/bin/sh\n%s\n' "$1" > "$2" && chmod +x "$2"`, "sh", script, filepath.Join(s.tools, name)).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
	}
}

func contentOf(path string) string { return string(surely(os.ReadFile(path))) }

// someCredentials returns a well-formed credentials file, which a NATS server without accounts admits.
func someCredentials() string {
	key := surely(nkeys.CreateUser())
	claims := surely(jwt.NewUserClaims(surely(key.PublicKey())).Encode(surely(nkeys.CreateAccount())))
	return string(surely(jwt.FormatUserConfig(claims, surely(key.Seed()))))
}

// docReader follows one page.
type docReader struct {
	*docStage
	page         docPage
	folder, temp string
	// exports are the page's earlier lines that set variables.
	exports string
}

func (s *docStage) newReader(t *testing.T, page docPage) *docReader {
	r := &docReader{docStage: s, page: page, folder: t.TempDir(), temp: t.TempDir()}
	r.supply(t, ".local/share/flopdeck/flopdeck.db", s.store)
	return r
}

// supply makes a file, unless an earlier command has.
func (r *docReader) supply(t *testing.T, name, content string) {
	path := filepath.Join(r.folder, name)
	if _, err := os.Stat(path); err == nil {
		return
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

// fillIn supplies what a line reads, and replaces its placeholders and addresses.
func (r *docReader) fillIn(t *testing.T, line string) string {
	words := strings.Fields(line)
	for i, word := range words {
		program, isProgram := strings.CutPrefix(word, "./")
		switch {
		case i > 0 && (words[i-1] == "--write-input" || strings.HasPrefix(words[i-1], ">")):
		case r.files[word] != "":
			r.supply(t, strings.ReplaceAll(word, "*", "1"), r.files[word])
		case word == "DIR":
			r.supply(t, "DIR/example.md", string(r.page.block("markdown")))
		case i > 0 && words[i-1] == "--binary":
			line = strings.Replace(line, word, binary, 1)
		case word == "0,1" && words[i-1] == "--cpus":
			cpus := twoCPUs(t)
			line = strings.Replace(line, word, fmt.Sprintf("%d,%d", cpus[0], cpus[1]), 1)
		case isProgram && program != "flopdeck":
			r.build(t, program)
		case slices.Contains(realTools, word):
			if _, err := exec.LookPath(word); err != nil {
				t.Skip(word, "is not installed")
			}
		}
	}
	for _, each := range r.replacements {
		line = each.pattern.ReplaceAllLiteralString(line, each.with)
	}
	if strings.Count(line, "://") != strings.Count(line, "://127.0.0.1:") {
		t.Fatalf("%s\nhas an address that is not the test's own", line)
	}
	return line
}

// build compiles the example of some name, or else the program that the page shows.
func (r *docReader) build(t *testing.T, name string) {
	program, source := filepath.Join(r.folder, name), "./ranks/examples/"+name
	if _, err := os.Stat(program); err == nil {
		return
	}
	if _, err := os.Stat(filepath.Join(clone, source)); err != nil {
		source = saved(t, "main.go", string(r.page.block("go")))
	}
	if output, err := exec.Command("go", "-C", clone, "build", "-o", program, source).CombinedOutput(); err != nil {
		t.Fatalf("building %s: %v\n%s", name, err, output)
	}
}

// shell runs a line. If until is not empty, it presses Ctrl-C once standard error has that text.
func (r *docReader) shell(t *testing.T, line, until string) outcome {
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
	defer cancel()
	s := &started{Cmd: exec.CommandContext(ctx, "bash", "-o", "pipefail", "-c", r.exports+line)}
	s.Dir, s.Env = r.folder, append([]string{"HOME=" + r.folder, "TMPDIR=" + r.temp}, r.env...)
	s.Stdout, s.Stderr, s.SysProcAttr = &s.stdout, &s.stderr, &syscall.SysProcAttr{Setpgid: true}
	s.Cancel = func() error { return syscall.Kill(-s.Process.Pid, syscall.SIGKILL) }
	if err := s.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan outcome)
	go func() { ended <- s.wait() }()
	for {
		select {
		case got := <-ended:
			return got
		case <-time.After(10 * time.Millisecond):
			if until != "" && strings.Contains(s.stderr.String(), until) {
				_, until = syscall.Kill(-s.Process.Pid, syscall.SIGINT), ""
			}
		}
	}
}
