//go:build trial

package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// The architecture's page promises that a benchmark is its one file and one line. The checkout is left as it is.
func TestTrialRecipeForABenchmark(t *testing.T) {
	root, err := filepath.Abs(clone)
	if err != nil {
		t.Fatal(err)
	}
	read := func(name string) string {
		content, err := os.ReadFile(filepath.Join(root, name))
		if err != nil {
			t.Fatal(err)
		}
		return string(content)
	}
	write := func(content string) string {
		name := filepath.Join(t.TempDir(), "file")
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return name
	}
	const register, folder = "ranks/internal/suites/suites.go", "ranks/internal/bench/dot"
	_, source, _ := strings.Cut(read("docs/architecture.md"), "```go\n")
	source, _, _ = strings.Cut(source, "```")
	registered := strings.NewReplacer("import (", `import ("`+ownModule+folder+`"`, "check.Suite,", "check.Suite, dot.Suite,").Replace(read(register))
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": {
		filepath.Join(root, folder, "dot.go"): write(source), filepath.Join(root, register): write(registered),
	}})
	if err != nil {
		t.Fatal(err)
	}
	extended := filepath.Join(t.TempDir(), "flopdeck")
	if output, err := exec.Command("go", "build", "-overlay", write(string(overlay)), "-o", extended, clone).CombinedOutput(); err != nil {
		t.Fatalf("the recipe does not compile: %v\n%s", err, output)
	}
	for args, want := range map[string]string{
		"--help": "elements of each vector", "--np 2 --n 1000": "GFlop/s", "--np 3 --format json": `"Dot_Gflops"`, "--n 1000 --format csv": "Dot_Gflops",
	} {
		cmd := exec.Command(extended, append([]string{"run", "dot"}, strings.Fields(args)...)...)
		cmd.Env = newUser(t).command().Env
		if output, err := cmd.Output(); err != nil || !strings.Contains(string(output), want) {
			t.Errorf("run dot %s: %v, and no %s in\n%s", args, err, want, output)
		}
	}
}
