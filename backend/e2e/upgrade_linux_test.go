package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/flopdeck/flopdeck/shared"
)

func TestAServerOutlivesAnUpgradeOfItsFile(t *testing.T) {
	t.Parallel()
	u, installed := newUser(t), filepath.Join(t.TempDir(), "flopdeck")
	if err := os.Link(binary, installed); err != nil {
		t.Fatal(err)
	}
	u.env = []string{"PATH="} // so that it compiles no dashboard
	shell, _ := exec.LookPath("sh")
	s := u.via(shell, "-c", `shift; exec "$0" "$@"`, installed).serve()
	if err := os.Remove(installed); err != nil {
		t.Fatal(err)
	}
	if r := s.endOf(s.submit(`{"suite": "dgemm", "ranks": 1, "options": {"n": "40"}}`)); r.Status != shared.Finished {
		t.Errorf("the run is %s: %s", r.Status, r.Error)
	}
}
