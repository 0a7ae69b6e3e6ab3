package e2e

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flopdeck/flopdeck/shared"
)

// importedFrom imports a report, and returns the ID and the result of its first run.
func importedFrom(u user, text string) (string, *shared.Result) {
	u.t.Helper()
	path := filepath.Join(u.t.TempDir(), "report.txt")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		u.t.Fatal(err)
	}
	id, r := strings.Fields(u.do("import", path))[0], &shared.Result{}
	if err := json.Unmarshal([]byte(u.do("show --format json", id)), r); err != nil {
		u.t.Fatal(err)
	}
	return id, r
}

func TestRealHPCCAndGemmRunsImportBack(t *testing.T) {
	t.Parallel()
	for _, line := range []string{
		"hpcc --np 2 --n 300 --repeat 2 --profile", "hpcc --np 1 --n 300 --threads 2", "hpl --np 2 --n 400 --tune --tune-time 1s",
		"stream --np 2 --n 50000", "beff --np 2 --n 4096", "gemm --np 2 --m 301 --n 203 --k 150 --repeat 3", "gemm --np 2 --m 100 --n 100 --k 400 --inst=false",
	} {
		t.Run(line, func(t *testing.T) {
			u, ran := newUser(t), &shared.Result{}
			if err := json.Unmarshal([]byte(u.do("run "+line+" --format json")), ran); err != nil {
				t.Fatal(err)
			}
			id, imported := importedFrom(u, u.do("show", ran.ID))
			_, again := importedFrom(u, u.do("show", id))
			for _, got := range []*shared.Result{imported, again} {
				if got.Spec.Suite != ran.Spec.Suite || got.Spec.Ranks != ran.Spec.Ranks || got.Verdict != ran.Verdict || len(got.Notes) > 0 {
					t.Errorf("came back as %+v, %s, with the notes %q", got.Spec, got.Verdict, got.Notes)
				}
				sameSections(t, got, ran)
			}
		})
	}
}

// sameSections checks the scores to the fewest digits that any layout prints, and the number of cases.
func sameSections(t *testing.T, got, want *shared.Result) {
	t.Helper()
	for _, s := range want.Sections {
		other := got.Section(s.Name)
		if other == nil {
			t.Fatalf("the section %s is missing", s.Name)
		}
		for _, f := range s.Figures {
			if value := other.Value(f.Key); f.Better != "" && (value.IsZero() != f.Value.IsZero() || math.Abs(value.Float()/f.Value.Float()-1) > 1e-4) {
				t.Errorf("%s came back as %s, want %s", f.Key, value, f.Value)
			}
		}
		for _, table := range s.Tables {
			if back := other.Table(table.Key); table.Key != "rate" && len(table.Cases) > 0 && (back == nil || len(back.Cases) != len(table.Cases)) {
				t.Errorf("the table %s of %s came back as %+v", table.Key, s.Name, back)
			}
		}
	}
}
