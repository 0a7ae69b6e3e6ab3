package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/flopdeck/flopdeck/shared"
)

// manifest holds what the test reads of a Service or a Job.
type manifest struct {
	Kind     string
	Metadata struct{ Name string }
	Spec     struct {
		ClusterIP                string `yaml:"clusterIP"`
		Selector                 map[string]string
		CompletionMode           string `yaml:"completionMode"`
		Completions, Parallelism int
		Template                 struct {
			Metadata struct{ Labels map[string]string }
			Spec     struct {
				Subdomain  string
				Containers []struct {
					Args []string
					Env  []struct {
						Name, Value string
						ValueFrom   map[string]map[string]string `yaml:"valueFrom"`
					}
				}
			}
		}
	}
}

func readManifests(t *testing.T) (service, job manifest) {
	decoder := yaml.NewDecoder(strings.NewReader(string(surely(os.ReadFile(clone + "/docs/deploy/job.yaml")))))
	if err := errors.Join(decoder.Decode(&service), decoder.Decode(&job)); err != nil || !errors.Is(decoder.Decode(new(manifest)), io.EOF) {
		t.Fatalf("job.yaml is not a Service and a Job: %v", err)
	}
	// Only then does Kubernetes start all pods at once, and name each JOB-INDEX.SERVICE.
	if pod := job.Spec.Template; service.Spec.ClusterIP != "None" || pod.Spec.Subdomain != service.Metadata.Name ||
		fmt.Sprint(service.Spec.Selector) != fmt.Sprint(pod.Metadata.Labels) || job.Spec.CompletionMode != "Indexed" || job.Spec.Parallelism != job.Spec.Completions {
		t.Fatalf("the Service %+v does not go with the Job %+v", service, job)
	}
	return service, job
}

// buildImage follows the Containerfile, and returns the image's files, its user and its variable.
func buildImage(t *testing.T) (root, owner, variable string) {
	text := string(surely(os.ReadFile(clone + "/docs/deploy/Containerfile")))
	argument := func(instruction string) string {
		return regexp.MustCompile(`(?m)^` + instruction + ` (.*)$`).FindStringSubmatch(text)[1]
	}
	root = t.TempDir()
	line := strings.ReplaceAll(argument("RUN"), "/image", root)
	if os.Getenv("FLOPDECK_TEST_IMAGE") == "" { // that build shares no compiled package with the others, and takes minutes
		_, rest, _ := strings.Cut(line, " && ")
		line = fmt.Sprintf("cp %[1]s %[2]s && for f in $(ldd %[1]s | grep -o '/[^ ]*'); do cp --parents $f %[2]s; done && %s", binary, root, rest)
	}
	if output, err := exec.Command("sh", "-c", "cd "+clone+" && "+line+" && chmod 755 "+root).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", line, err, output)
	}
	return root, argument("USER"), argument("ENV")
}

// Each pod here has a network, process IDs and a root of its own, which holds the image and what a kubelet adds.
func TestClusterKubernetesJob(t *testing.T) {
	t.Parallel()
	service, job := readManifests(t)
	b := newTestbed(t, job.Spec.Completions)
	image, owner, variable := buildImage(t)
	container, names := job.Spec.Template.Spec.Containers[0], saved(t, "hosts", "")
	if err := os.Chmod(names, 0o644); err != nil {
		t.Fatal(err)
	}
	start := func(index int, secret string) *started {
		h, root := b.hosts[index], t.TempDir()
		h.sh(`cd %s; chmod 755 .; cp -al %s/. .; mkdir proc sys dev etc; touch etc/hosts dev/null
			mount --bind %s etc/hosts; mount --bind /dev/null dev/null; mount --rbind /sys sys; mount --bind proc proc`, root, image, names)
		line := []string{"unshare", "--pid", "--kill-child", "--mount-proc=" + root + "/proc", "env", "-i", variable, fmt.Sprint("JOB_COMPLETION_INDEX=", index)}
		for _, v := range container.Env {
			switch field := v.ValueFrom["fieldRef"]["fieldPath"]; {
			case v.ValueFrom["secretKeyRef"] != nil:
				v.Value = secret
			case field == "spec.nodeName":
				v.Value = fmt.Sprint("worker", index)
			case field != "":
				v.Value = "the same in each pod"
			}
			line = append(line, v.Name+"="+v.Value)
		}
		line = slices.Concat(line, []string{needs(t, "chroot"), "--userspec", owner, root, "/flopdeck"}, container.Args)
		small := filepath.Join(root, "hpccinf.txt")
		if err := os.WriteFile(small, surely(os.ReadFile(input(t, map[int]string{6: "200", 11: "2", 12: "2"}))), 0o644); err != nil {
			t.Fatal(err)
		}
		pod := &started{Cmd: h.command(append(line, "--format", "json", "--input", "/hpccinf.txt")...)}
		pod.Stdout, pod.Stderr, pod.SysProcAttr = &pod.stdout, &pod.stderr, &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
		if err := pod.Start(); err != nil {
			t.Fatal(err)
		}
		return pod
	}

	// Two pods come before pod 0, and its name comes after it. A pod with another secret gets no seat.
	others := []*started{start(3, "ours"), start(1, "ours")}
	stranger, first := start(2, "theirs"), start(0, "ours")
	time.Sleep(time.Second)
	if err := os.WriteFile(names, fmt.Appendf(nil, "%s %s-0.%s\n", b.hosts[0].address, job.Metadata.Name, service.Metadata.Name), 0o600); err != nil {
		t.Fatal(err)
	}
	time.Sleep(time.Second)
	for _, pid := range b.hosts[2].processes("flopdeck") {
		signal(t, pid, syscall.SIGKILL)
	}
	stranger.wait()
	others = append(others, start(2, "ours"))

	var r shared.Result
	if got := first.wait(); got.status != 0 || json.Unmarshal([]byte(got.stdout), &r) != nil {
		t.Fatalf("pod 0 ends with %d:\n%s", got.status, got.stderr)
	}
	if r.Route != "kubernetes" || r.Verdict != shared.Passed || ranksOfNodes(r) != "worker0:1 worker1:1 worker2:1 worker3:1" {
		t.Errorf("a run by the route %s on %s has %s", r.Route, ranksOfNodes(r), r.Verdict)
	}
	for _, pod := range others {
		if got := pod.wait(); got != (outcome{}) {
			t.Errorf("another pod ends with %+v", got)
		}
	}
}
