package e2e

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// TestDocsCommandsRun types every command of the manual into a shell, page by page. A line that neither runs nor is listed in
// notRun fails. The comment of [docPage.commands] says what counts as a command.
func TestDocsCommandsRun(t *testing.T) {
	t.Parallel()
	runExamples(t, true)
}

// notRun holds the commands that the test cannot run, with the reasons.
var notRun = map[string]string{
	`^sudo `:                           "it changes the system",
	`^(podman|kubectl) `:               "it needs a container engine or Kubernetes; TestClusterKubernetesJob runs what these files describe",
	`^journalctl `:                     "it needs systemd",
	`^go test `:                        "it starts tests or their benchmarks",
	`^go mod `:                         "it needs the module proxy; the page's program is compiled within this module instead",
	`^(\w+=\S+ )*go (build|install)\b`: "it would write into the clone or GOBIN; the test supplies the same programs",
}

// smallSizes go ahead of an example's own flags, so that its suite takes a moment.
var smallSizes = map[string]string{
	"hpl": "--n 200", "hpcc": "--n 200", "dgemm": "--n 64", "stream": "--n 10000", "gemm": "--m 64 --n 64 --k 64",
	"imb": "-msglog 2 -iter 2", "bandwidth": "--roundtrips 1", "check": "--dgemm-n 64 --stream-n 10000 --hpl-n 200 --link-ms 10",
}

var (
	// synopsis is a command that is only named, or whose arguments are only described.
	synopsis    = regexp.MustCompile(`^flopdeck [^'"]*(\[|\.\.\.|\w\|\w)|^flopdeck (push|compare|exec|import|agent|show|label|delete|sweep)$`)
	measures    = regexp.MustCompile(`flopdeck (?:run|sweep)(?: ([a-z]+))?\b|flopdeck (check)`)
	sizedByFile = regexp.MustCompile(`--(input|like|baseline) `)
	ownSizes    = regexp.MustCompile(`--(n|m|duration) |-msg(log|size) `)
	takesHours  = regexp.MustCompile(`--duration |--preset (standard|full)`)
	ownRanks    = regexp.MustCompile(`--(np|cpus|hosts|like|baseline) |--over ranks`)
	otherHosts  = regexp.MustCompile(`(flopdeck .*)--(hosts|hostfile) \S+`)
	ownNetwork  = regexp.MustCompile(` --iface \S+`)
	judged      = regexp.MustCompile(`--(expect|baseline) `)
)

// runExamples runs each page's commands in order, in a folder and a store of its own. Unless it is brief, they keep their sizes.
func runExamples(t *testing.T, brief bool) {
	stage := newDocStage(t)
	for _, page := range docPages(t) {
		t.Run(page.path, func(t *testing.T) {
			if brief { // at full size, each may want most of the memory
				t.Parallel()
			}
			reader := stage.newReader(t, page)
			for _, line := range page.commands() {
				t.Run(line, func(t *testing.T) { reader.follow(t, line, brief) })
			}
		})
	}
}

func (r *docReader) follow(t *testing.T, line string, brief bool) {
	for pattern, reason := range notRun {
		if regexp.MustCompile(pattern).MatchString(line) {
			t.Skip(reason)
		}
	}
	if task := regexp.MustCompile(`^(?:\w+=\S+ )*task(?: (\S+))?`).FindStringSubmatch(line); task != nil {
		expectTask(t, task[1])
		return
	}
	if synopsis.MatchString(line) {
		r.expectAccepted(t, line)
		return
	}
	line = r.fillIn(t, line)
	if strings.HasPrefix(line, "export ") {
		r.exports += line + "\n"
	}
	if otherHosts.MatchString(line) {
		// flopdeck checks the flags and the host list before it calls ssh.
		if got := r.shell(t, line, ""); got.status != 1 || !strings.Contains(got.stdout+got.stderr, sshRefusal) {
			t.Fatalf("%s\nexited with %d before it called ssh:\n%s", line, got.status, got.stderr)
		}
		line = ownNetwork.ReplaceAllString(otherHosts.ReplaceAllString(line, "$1--hosts localhost:2"), "")
	}
	line, until := shorten(line, brief)
	got := r.shell(t, line, until)
	switch {
	case strings.Contains(got.stderr, "A lesson is not loaded"):
	case got.status == 0,
		got.status == 130 && until != "" && strings.Contains(got.stderr, until),
		got.status == 1 && judged.MatchString(line) && strings.Contains(got.stderr, "fell short"),
		got.status == 1 && strings.Contains(line, "flopdeck doctor") && strings.Contains(got.stdout, "PROBLEM"):
		return
	}
	t.Errorf("%s\nexited with %d:\n%s", line, got.status, got.stderr)
}

// shorten makes a command end soon. If it must be interrupted, until is the text with which it shows that it has accepted its arguments.
func shorten(line string, brief bool) (shortened, until string) {
	planned := "Expect about"
	if strings.Contains(line, "flopdeck sweep") {
		planned = " points of "
	}
	found := measures.FindStringSubmatchIndex(line)
	switch {
	case strings.Contains(line, "--help"):
		return line, ""
	case strings.Contains(line, "flopdeck serve"):
		return line, "/#token="
	case strings.Contains(line, "flopdeck agent"):
		return line, "msg=joined"
	case found == nil || !brief && !takesHours.MatchString(line):
		return line, ""
	}
	suite, more := string(measures.ExpandString(nil, "$1$2", line, found)), ""
	if !ownRanks.MatchString(line) {
		more = " --np 2"
	}
	if strings.Contains(line, "--tune") {
		more += " --tune-time 1s"
	}
	if !sizedByFile.MatchString(line) {
		more += " " + smallSizes[suite]
	}
	if ownSizes.MatchString(line) || smallSizes[suite] == "" && !sizedByFile.MatchString(line) {
		until = planned
	}
	return line[:found[1]] + more + line[found[1]:], until
}

// expectAccepted looks for the command and the flags of a synopsis in its help.
func (r *docReader) expectAccepted(t *testing.T, line string) {
	command := regexp.MustCompile(`^flopdeck( [a-z]+\b)*`).FindString(line)
	got := r.shell(t, command+" --help", "")
	if usage := strings.Join(strings.Fields(command)[:min(2, len(strings.Fields(command)))], " "); got.status != 0 || !strings.Contains(got.stdout, usage) {
		t.Fatalf("there is no %s:\n%s", command, got.stderr)
	}
	for _, flag := range submatches(flagInText, line) {
		if !slices.Contains(submatches(flagInText, got.stdout), flag) {
			t.Errorf("%s has no --%s", command, flag)
		}
	}
}

// expectTask only looks a task up, since tasks build, lint and test the whole project.
func expectTask(t *testing.T, name string) {
	var file struct{ Tasks map[string]any }
	if err := yaml.Unmarshal(surely(os.ReadFile(clone+"/Taskfile.yml")), &file); err != nil {
		t.Fatal(err)
	}
	if name != "" && file.Tasks[name] == nil {
		t.Errorf("Taskfile.yml has no task %s", name)
	}
}
