package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestClusterAFullDiskLeavesTheReport(t *testing.T) {
	t.Parallel()
	needsRoot(t, "mounting a small disk")
	h := newTestHost(t, "head", "")
	u := h.login(newUser(t))
	u.temp = filepath.Join(u.data, "tmp")
	h.sh("mount -t tmpfs -o size=1m none %s; mkdir %s", u.data, u.temp)
	filler := filepath.Join(u.data, "filler")
	fill := func() { _ = h.command("dd", "if=/dev/zero", "of="+filler, "bs=4k").Run() }
	expectReport := func(when string, got outcome) {
		t.Helper()
		if _, values := summary(got.stdout); got.status != 1 || values["Success"] != "1" || !strings.Contains(got.stderr, "the run could not be stored") {
			t.Errorf("full %s: status %d\n%s\n%s", when, got.status, got.stdout, got.stderr)
		}
		h.sh("rm %s", filler)
	}
	tiny := strings.Fields("run dgemm --n 50")

	fill()
	expectReport("before there is a store", u.try(tiny...))
	kept := u.result("run dgemm --n 50").ID
	fill()
	expectReport("before the run", u.try(tiny...))

	// Holding the host's queue keeps the run waiting until the disk is full.
	release := h.occupy(u.temp)
	waiting := u.start(tiny...)
	eventually(t, "the run is stored", func() bool { return len(u.runs()) == 2 })
	eventually(t, "the disk is full", func() bool { // the store's journal comes and goes
		fill()
		return h.command("sh", "-c", "test -e "+u.data+"/flopdeck.db-journal || echo x >>"+filler).Run() != nil
	})
	release()
	expectReport("during the run", waiting.wait())
	if r := u.result("show " + kept); r.Value("StarDGEMM_Gflops").Float() <= 0 || len(u.runs()) != 2 {
		t.Errorf("the store is not whole: %+v", u.runs())
	}
}
