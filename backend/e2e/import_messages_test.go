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

func TestTheTextOfAMessageBenchmarkImportsToTheSameScores(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	show := func(id string) (r shared.Result) {
		if err := json.Unmarshal([]byte(u.do("show --format json", id)), &r); err != nil {
			t.Fatal(err)
		}
		return r
	}
	for _, line := range []string{
		"run imb --np 2 --transport shm,tcp --repeat 3 --profile -msgsize 8,4096 -iter 5 Sendrecv Allreduce",
		"run imb --np 4 --threads 2 -multi 1 -check -msgsize 64 -iter 3 -window_size 4 Uniband PingPing Barrier",
		"run imb --np 1 PingPong Bcast -mem 0.000001 -msglog 9:11 -iter 1",
		"run bandwidth --np 4 --transport shm,tcp --repeat 3 --profile --end 200000 --roundtrips 3",
	} {
		var ours shared.Result
		if err := json.Unmarshal([]byte(u.do(line+" --format json")), &ours); err != nil {
			t.Fatal(err)
		}
		text, path := u.do("show", ours.ID), filepath.Join(t.TempDir(), "report.txt")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		imported := show(strings.Fields(u.do("import", path))[0])
		if imported.Spec.Ranks != ours.Spec.Ranks || imported.Spec.Transport != ours.Spec.Transport || len(imported.Notes) > len(ours.Notes) {
			t.Errorf("%s imports as %s, with the notes %q", line, imported.Spec.Command(), imported.Notes)
		}
		for _, s := range ours.Sections {
			for _, want := range s.Figures {
				if want.Better == "" || want.Value.IsZero() || want.Unit == "B" && want.Repeats == nil { // rounding may tip a size either way
					continue
				}
				printed := 0.0051 + 0.01*want.Value.Float() // Uniband's time follows from a whole number of messages
				if got := imported.Figure(want.Key); got == nil || math.Abs(got.Value.Float()-want.Value.Float()) > printed ||
					got.Headline != want.Headline || len(got.Caveats) < len(want.Caveats) || (got.Repeats == nil) != (want.Repeats == nil) {
					t.Errorf("%s: %+v imports as %+v, from\n%s", line, want, got, text)
				}
			}
		}
	}
}
