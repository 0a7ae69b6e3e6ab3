package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestOurProfileImportsAsBannerAndAsLog(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	report := u.do("run hpl --np 2 --n 200 --repeat 2 --profile")
	log := u.do("show --format ipm-xml " + strings.Fields(strings.Split(u.do("list"), "\n")[1])[0])
	// Counts are exact in both, whereas the log's five digits may round a time the other way.
	counts := func(text string) string {
		_, banner, _ := strings.Cut(text, "##IPMv2.0.6#")
		return strings.Join(regexp.MustCompile(`(?m)^# (?:command|mpi_tasks).{20}|^# region.*|^#   MPI +:( +\d+){4}$`).FindAllString(banner, -1), "\n")
	}
	for name, text := range map[string]string{"report.txt": report, "log.xml": log} {
		path := filepath.Join(u.temp, name)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		imported := u.try("import", path)
		ids := strings.Fields(imported.stdout)
		if imported.status != 0 || strings.Contains(imported.stderr, "Note:") {
			t.Fatalf("importing %s gave %d:\n%s", name, imported.status, imported.stderr)
		}
		if got, want := counts(u.do("show", ids[len(ids)-1])), counts(report); got != want || !strings.Contains(got, "HPL.update") {
			t.Errorf("%s gives\n%s\nwant\n%s", name, got, want)
		}
	}
}
