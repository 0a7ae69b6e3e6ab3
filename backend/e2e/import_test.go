package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/flopdeck/flopdeck/shared"
)

// madeUpHPL is xhpl's output for one case whose residual is %s.
const madeUpHPL = `T/V                N    NB     P     Q               Time                 Gflops
--------------------------------------------------------------------------------
WR11C2R4       12000   192     2     2              20.00             5.7611e+01
--------------------------------------------------------------------------------
||Ax-b||_oo/(eps*(||A||_oo*||x||_oo+||b||_oo)*N)=   %s
`

var (
	passedHPL = fmt.Sprintf(madeUpHPL, "2.50000000e-03 ...... PASSED")
	failedHPL = fmt.Sprintf(madeUpHPL, "7.10000000e+05 ...... FAILED")
)

func TestABadFileDoesNotStopTheOthers(t *testing.T) {
	t.Parallel()
	u, huge := newUser(t), saved(t, "huge.xml", "")
	if err := os.Truncate(huge, 1<<40); err != nil {
		t.Fatal(err)
	}
	got := u.try("import", saved(t, "poem.txt", "Roses are red\n"), saved(t, "good.txt", passedHPL), "missing.txt", huge, t.TempDir(),
		"testdata/hpccinf.txt", saved(t, "failed.txt", failedHPL))
	ids := strings.Fields(got.stdout)
	if got.status != 2 || len(ids) != 2 {
		t.Fatalf("status %d and IDs %v:\n%s", got.status, ids, got.stderr)
	}
	for _, want := range []string{
		"poem.txt was not imported: it is in none of the formats", "xhpl", "IMB", "missing.txt was not imported: no such file",
		"larger than 900 MiB", "is a directory", "run hpl --input", "failed its residual check", "5 of 7 files",
	} {
		if !strings.Contains(got.stderr, want) {
			t.Errorf("%q is missing from:\n%s", want, got.stderr)
		}
	}
	if shown := u.try("show", ids[1]); shown.status != 0 || !strings.Contains(shown.stdout, "FAILED") || !strings.Contains(shown.stderr, "residual") {
		t.Errorf("showing the failed run gave %+v", shown)
	}
}

func TestTheSameTextKeepsItsID(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	id := u.do("import", saved(t, "HPL.out", passedHPL))
	piped := u.command("import")
	piped.Stdin = strings.NewReader(passedHPL)
	if again, err := piped.Output(); err != nil || string(again) != id {
		t.Errorf("the file became %q, and standard input %q, %v", id, again, err)
	}
	if original := u.do("show --format original " + id); original != passedHPL {
		t.Errorf("the original came back as\n%s", original)
	}
}

// A report of several suites becomes one run for each, which together have its scores.
func TestAWholeReportImportsBack(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	var report strings.Builder
	var ours []shared.Figure
	for _, command := range []string{"hpcc --n 300 --nb 16", "gemm --m 90 --n 80 --k 70 --nb 32", "imb -msglog 3:6 -iter 10 PingPong"} {
		r := u.result("run " + command + " --np 2")
		report.WriteString(u.do("show " + r.ID))
		ours = append(ours, r.Headlines()...)
	}
	var imported shared.Plan
	for id := range strings.FieldsSeq(u.do("import", saved(t, "all.txt", report.String()))) {
		r := u.result("show " + id)
		if imported.Sections = append(imported.Sections, r.Sections...); len(r.Notes) > 0 {
			t.Errorf("a sound report of %s has notes: %q", r.Spec.Suite, r.Notes)
		}
	}
	for _, f := range ours {
		// IMB prints microseconds to two places.
		if got, want := imported.Value(f.Key).Float(), f.Value.Float(); !(got > 0.999*want-0.006 && got < 1.001*want+0.006) {
			t.Errorf("%s was %g and came back as %g", f.Key, want, got)
		}
	}
}

func TestImportingOverHTTP(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	status, answer := s.asOwner("POST /api/import?name=HPL.out", passedHPL+failedHPL)
	var runs []shared.ImportedRun
	if err := json.Unmarshal([]byte(answer), &runs); err != nil || status != http.StatusCreated || len(runs) != 1 || len(runs[0].Notes) == 0 {
		t.Fatalf("%d %s", status, answer)
	}
	if r := s.result("show " + runs[0].ID); r.Origin.File != "HPL.out" || r.Verdict != shared.Failed {
		t.Errorf("the run came from %q and is %q", r.Origin.File, r.Verdict)
	}
	if status, answer := s.asOwner("POST /api/import", "Roses are red"); status != http.StatusBadRequest || !strings.Contains(answer, "hpccoutf.txt") {
		t.Errorf("a poem gave %d %s", status, answer)
	}
}

func TestBrowserImports(t *testing.T) {
	t.Parallel()
	s, b := startServer(t), openBrowser(t)
	b.open(t, s.link)
	b.fill(t, "report", "Roses are <b>red</b>")
	b.click(t, "#import button")
	b.waitForText(t, "#import .notice", "The pasted text was not imported.*hpccoutf.txt")

	b.eval(`(() => {
		const dataTransfer = new DataTransfer()
		dataTransfer.items.add(new File([%q], "<i>failed</i>.out"))
		dataTransfer.items.add(new File(["nothing"], "empty.out"))
		document.querySelector("#import").dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}))
		return ""
	})()`, failedHPL)
	b.waitForText(t, "#import", `(?s)<i>failed</i>\.out holds 1 run.*residual.*empty\.out was not imported`)

	b.fill(t, "report", passedHPL)
	b.click(t, "#import button")
	b.waitForText(t, "main", `(?s)Imported.*57\.61`)
	if !strings.HasPrefix(b.eval("location.pathname"), "/runs/") {
		t.Error("a single run was not opened")
	}
}
