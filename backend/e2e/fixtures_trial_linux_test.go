//go:build trial

package e2e

import (
	"archive/zip"
	"bytes"
	"errors"
	"flag"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"

	"github.com/flopdeck/flopdeck/shared"
)

var fixtureName = flag.String("fixture", "", "version under whose name TestWriteFixture keeps a store")

// fixtureRuns has each suite, and each kind of thing that a run can store.
var fixtureRuns = []string{
	"run hpl --np 2 --n 200 --nb 32 --profile --watts 150",
	"run gemm --np 4 --m 60 --n 50 --k 40 --nb 16 --trace",
	"run hpcc --np 6 --input testdata/hpccinf.txt",
	"run dgemm --np 2 --n 60 --repeat 3",
	"run stream --np 1 --n 20000 --duration 1s --expect StarSTREAM_Triad>=0.001",
	"run ptrans --np 2 --n 80 --transport tcp",
	"run fft --np 2 --n 1024 --transport nats",
	"run randomaccess --np 2 --n 1024",
	"run beff --np 2 --n 2000 --link latency=20us,bandwidth=10Gbit/s",
	"run imb --np 2 --transport shm,tcp --msglog 2:4 --iter 10 PingPong Allreduce",
	"run bandwidth --np 2 --start 1000 --end 3000 --step 1000 --roundtrips 5",
	"run imbalance --np 2 --n 200",
	"run ladder --n 64",
	"run predict --np 2 --n 256 --bytes 1024",
	"run roofline --np 1 --dgemm-n 60 --fft-n 1024 --hpl-n 100 --stream-n 20000 --largest 65536",
	"run check --np 2 --dgemm-n 60 --hpl-n 100 --stream-n 20000 --link-ms 20",
	"sweep hpl --n 120 --over ranks=1,2",
	"exec --np 2 true",
}

func TestWriteFixture(t *testing.T) {
	if *fixtureName == "" {
		t.Skip("needs -fixture VERSION")
	}
	needsRoot(t, "to hide the names of the host and the user")
	u := newUser(t).via("unshare", "--uts", "sh", "-c", `hostname bench && exec unshare --map-user=65534 --map-group=65534 "$0" "$@"`)
	for _, line := range fixtureRuns {
		u.do(line)
	}
	first := u.runs()[len(u.runs())-1].ID
	u.do("label", first, "--title", "Größe <1>", "--tag", "lab", "--tag", "week 1", "--note", "Two lines,\nand \"quotes\".")
	u.do("baseline save", first, "good")
	u.try("run", "--baseline", "good") // it may pass or fall short
	if failed := u.try("run", "hpl", "--np", "2", "--input", input(t, map[int]string{6: "100", 11: "1", 12: "2", 13: "1e-9"})); failed.status != 1 {
		t.Fatalf("a run that must fail its check gives %+v", failed)
	}
	cutShort(u, shared.Cancelled, func(owner, _ int) error { return syscall.Kill(owner, syscall.SIGINT) })
	cutShort(u, shared.Aborted, func(_, rank int) error { return syscall.Kill(rank, syscall.SIGKILL) })
	cutShort(u, shared.Interrupted, func(owner, _ int) error { return syscall.Kill(owner, syscall.SIGKILL) })
	imported := strings.Fields(u.do("import", saved(t, "HPL.out", u.do("show", first))))[0]
	u.do("token issue board --name wall")
	shareThroughServer(u, first)

	files := fstest.MapFS{}
	keep := func(path, content string) { files[path] = &fstest.MapFile{Data: []byte(content), Mode: 0o644} }
	lines := []string{
		"list --format json", "list --format json --figure HPL_Tflops", "list --format json --tag lab",
		"token list --format json", "baseline list --format json", "show --format original " + imported,
	}
	for _, run := range u.runs() {
		export := u.do("show --format json", run.ID)
		if keep("exports/"+run.ID+".json", export); u.result("show "+run.ID).Trace != nil {
			lines = append(lines, "show --format perfetto "+run.ID)
		}
	}
	for _, line := range lines {
		keep("answers/"+line, u.do(line))
	}
	database, err := os.ReadFile(filepath.Join(u.data, "flopdeck.db"))
	if err != nil {
		t.Fatal(err)
	}
	keep("flopdeck.db", string(database))
	saveFixture(t, files)
}

// cutShort ends a run of many repeats once it has finished a section.
func cutShort(u user, want shared.Status, end func(owner, rank int) error) {
	earlier := len(u.runs())
	process := u.start(strings.Fields("run dgemm --np 2 --n 600 --repeat 100 --profile")...)
	var r shared.Result
	eventually(u.t, "a section is finished", func() bool {
		if runs := u.runs(); len(runs) > earlier {
			r = u.result("show " + runs[0].ID)
		}
		return slices.ContainsFunc(r.Sections, func(s shared.Section) bool { return s.Done() })
	})
	if err := end(process.Process.Pid, r.Ranks[1].PID); err != nil {
		u.t.Fatal(err)
	}
	if process.wait(); u.runs()[0].Status != want {
		u.t.Fatalf("the run is %s, want %s", u.runs()[0].Status, want)
	}
}

// shareThroughServer adds what only a server stores: the owner's entries, and an upload.
func shareThroughServer(u user, id string) {
	s := u.via("env", "PATH=").serve()
	defer s.process.stop()
	if status, answer := s.asOwner("PUT /api/runs/"+id+"/system", `{"name": "Bench one", "location": "cellar"}`); status != http.StatusNoContent {
		u.t.Fatal(answer)
	}
	upload, _ := u.issue("upload", "class")
	u.do("push", id, "--to", upload)
}

func saveFixture(t *testing.T, files fstest.MapFS) {
	host, _ := os.Hostname()
	root, _ := filepath.Abs(clone)
	for path, file := range files {
		for _, private := range []string{`"` + host + `"`, `"root"`, root, os.TempDir() + "/"} {
			if bytes.Contains(file.Data, []byte(private)) {
				t.Fatalf("%s holds %s", path, private)
			}
		}
	}
	// A release's fixture is never written again.
	out, err := os.OpenFile(filepath.Join(fixtures, *fixtureName+".zip"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		t.Fatal(err)
	}
	archive := zip.NewWriter(out)
	if err := errors.Join(archive.AddFS(files), archive.Close(), out.Close()); err != nil {
		t.Fatal(err)
	}
}
