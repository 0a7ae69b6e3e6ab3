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
	link := u.via(shell, "-c", `shift; exec "$0" "$@"`, installed).daemon("serve", "--listen", "127.0.0.1:0").await(`(http://\S+)/#token=(\w+)`)
	if err := os.Remove(installed); err != nil {
		t.Fatal(err)
	}
	s := &server{user: u, url: link[1], token: link[2]}
	if r := s.endOf(s.submit(`{"suite": "dgemm", "ranks": 1, "options": {"n": "40"}}`)); r.Status != shared.Finished {
		t.Errorf("the run is %s: %s", r.Status, r.Error)
	}
}
