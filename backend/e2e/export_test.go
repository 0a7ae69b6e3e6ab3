package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// cutOffReport is the start of an hpccoutf.txt that names its host, with a line of the scheduler's.
const cutOffReport = `job 12 of wren starts
This is the DARPA/DOE HPC Challenge Benchmark version 1.5.0 October 2012
Hostname: 'kestrel'
Begin of Summary section.
CommWorldProcs=4
HPL_Tflops=0.0421
HPL_time=1.
`

func TestExportsOfAnImportedRun(t *testing.T) {
	t.Parallel()
	s, file := startServer(t), filepath.Join(t.TempDir(), "wren.out")
	if err := os.WriteFile(file, []byte(cutOffReport), 0o600); err != nil {
		t.Fatal(err)
	}
	id := strings.TrimSpace(s.do("import", file))
	if got := s.try("show", id, "--format", "original"); got.status != 0 || got.stdout != cutOffReport || !strings.Contains(got.stderr, "cut off") {
		t.Errorf("the original is %+v", got)
	}
	if got := s.try("show", id, "--format", "original", "--anonymous"); got.status != 2 || got.stdout != "" {
		t.Errorf("the anonymous original is %+v", got)
	}
	const onlyInTheText = "job 12 of"
	for path, want := range map[string]bool{
		"/runs/ID": false, "/api/runs/ID": false, "/api/runs/ID?format=json": true, "/api/runs/ID?format=html": true, "/api/runs/ID?format=original": true,
	} {
		if status, body := s.call("GET "+strings.Replace(path, "ID", id, 1), ""); status != http.StatusOK || strings.Contains(body, onlyInTheText) != want {
			t.Errorf("%s has status %d, and should hold the original text: %v", path, status, want)
		}
	}
	for _, format := range []string{"text", "json", "csv", "markdown", "html"} {
		_, served := s.call("GET /api/runs/"+id+"?anonymous=1&format="+format, "")
		for _, text := range []string{served, s.do("show --anonymous --format", format, id)} {
			if strings.Contains(text, "kestrel") || strings.Contains(text, "wren") || !strings.Contains(text, "host-1") {
				t.Errorf("anonymous %s keeps a name, or lacks the host's alias", format)
			}
		}
	}
	if status, _ := s.call("GET /api/runs/"+id+"?anonymous=perhaps", ""); status != http.StatusBadRequest {
		t.Errorf("an unclear wish for anonymity has status %d", status)
	}

	other := newUser(t)
	if err := os.WriteFile(file, []byte(s.do("show --format html", id)), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := other.do("show --format original", strings.TrimSpace(other.do("import", file))); got != cutOffReport {
		t.Errorf("by way of an exported page the original became %q", got)
	}
}
