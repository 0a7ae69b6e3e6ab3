package e2e

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
)

const ownModule = "github.com/flopdeck/flopdeck/"

// mayImport lists the other top folders that each may import. The root is ".".
var mayImport = map[string][]string{
	".": {"backend"}, "backend": {"frontend", "ranks", "shared", "web"}, "frontend": {"shared"}, "ranks": {"shared"}, "shared": nil, "web": nil,
}

var (
	// A library in shared is also in the wasm, so each one is named here.
	lightLibraries = []string{"github.com/agnivade/levenshtein"}
	heavyOrIO      = regexp.MustCompile(`^(os|log|syscall|database|embed|plugin|io/(fs|ioutil)|net/(http|rpc|smtp)|(text|html)/template)(/|$)|^net$`)
	notInRanks     = regexp.MustCompile(`^(net/http|database|log)(/|$)|sqlite|websocket|go-app|nats-server|cobra`)
	printing       = regexp.MustCompile(`^(fmt\.Print(f|ln)?|os\.Std(out|err)|print(ln)?)$`)
	storing        = regexp.MustCompile(`^os\.(Create|CreateTemp|OpenFile|WriteFile|Mkdir|MkdirAll|MkdirTemp|Rename)$`)
	// helperPackage finds a package that only tests use, such as commtest.
	helperPackage   = regexp.MustCompile(`test$`)
	developmentTool = regexp.MustCompile(`(?m)^tool\b.*|mmcloughlin/avo|go-task|golangci|goreleaser|nfpm`)
)

// importFault says why a file must not import a package, if it must not.
func importFault(folder, imported string, inTests bool) string {
	top, _, _ := strings.Cut(folder, "/")
	own, isOurs := strings.CutPrefix(imported, ownModule)
	ownTop, _, _ := strings.Cut(own, "/")
	isLibrary := !isOurs && strings.Contains(strings.Split(imported, "/")[0], ".")
	switch {
	case imported == "C":
		return "there is no cgo"
	case isOurs && ownTop != top && !slices.Contains(mayImport[top], ownTop):
		return fmt.Sprintf("%s may import only %v", top, mayImport[top])
	case inTests:
		return ""
	case imported == "testing" || isOurs && helperPackage.MatchString(own):
		return "it is for tests"
	case top == "shared" && (heavyOrIO.MatchString(imported) || isLibrary && !slices.Contains(lightLibraries, imported)):
		return "shared does no I/O and stays light"
	case strings.HasPrefix(folder, "ranks/examples/") && isOurs && own != "ranks/comm":
		return "an example may use only what its readers can"
	case inRank(folder) && notInRanks.MatchString(imported):
		return "a rank has no HTTP, storage or printing"
	}
	return ""
}

// inRank reports whether a folder's code runs in flopdeck's own ranks.
func inRank(folder string) bool {
	return strings.HasPrefix(folder+"/", "ranks/") && !strings.HasPrefix(folder, "ranks/examples/") && !strings.HasPrefix(folder, "ranks/gen")
}

// designFaults reads every file whatever its build tags, so that all platforms are held to the rules alike.
func designFaults(tree fs.FS) (faults []string, err error) {
	err = fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "testdata"):
			return fs.SkipDir
		case name != "go.mod" && path.Ext(name) != ".go":
			return nil
		}
		source, err := fs.ReadFile(tree, name)
		if err != nil {
			return err
		}
		if name == "go.mod" {
			for _, tool := range developmentTool.FindAll(source, -1) {
				faults = append(faults, fmt.Sprintf("go.mod has %s: development tools stay out of the main module", tool))
			}
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.SkipObjectResolution)
		if err == nil {
			faults = append(faults, fileFaults(name, file)...)
		}
		return err
	})
	return faults, err
}

func fileFaults(name string, file *ast.File) (faults []string) {
	folder := path.Dir(name)
	top, _, _ := strings.Cut(folder, "/")
	inTests := strings.HasSuffix(name, "_test.go") || helperPackage.MatchString(folder)
	if _, known := mayImport[top]; !known {
		return []string{name + " is in no folder of the design"}
	}
	for _, spec := range file.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value)
		if why := importFault(folder, imported, inTests); why != "" {
			faults = append(faults, fmt.Sprintf("%s imports %s: %s", name, imported, why))
		}
	}
	if inTests || top != "shared" && !inRank(folder) {
		return faults
	}
	for node := range ast.Preorder(file) {
		if used := usedName(node); printing.MatchString(used) || storing.MatchString(used) {
			faults = append(faults, fmt.Sprintf("%s uses %s: only backend prints and stores", name, used))
		}
	}
	return faults
}

// usedName returns the pkg.Name that a node selects, or the plain function that it calls.
func usedName(node ast.Node) string {
	switch node := node.(type) {
	case *ast.SelectorExpr:
		if from, is := node.X.(*ast.Ident); is {
			return from.Name + "." + node.Sel.Name
		}
	case *ast.CallExpr:
		if function, is := node.Fun.(*ast.Ident); is {
			return function.Name
		}
	}
	return ""
}

func TestImportRules(t *testing.T) {
	t.Parallel()
	faults, err := designFaults(os.DirFS(clone))
	if err != nil {
		t.Fatal(err)
	}
	for _, fault := range faults {
		t.Error(fault)
	}
}

func TestImportRulesFindEachBreach(t *testing.T) {
	t.Parallel()
	importing := func(imported string) string { return "package p\nimport " + strconv.Quote(imported) }
	for _, c := range []struct{ name, source, want string }{
		{"main.go", importing(ownModule + "ranks"), "may import only [backend]"},
		{"shared/a_test.go", importing(ownModule + "ranks"), "shared may import only []"},
		{"frontend/a_js.go", importing(ownModule + "ranks/comm"), "frontend may import only [shared]"},
		{"ranks/internal/a/a.go", "//go:build windows\n\n" + importing(ownModule+"backend"), "ranks may import only [shared]"},
		{"web/a.go", importing(ownModule + "shared"), "web may import only []"},
		{"backend/a.go", importing("C"), "no cgo"},
		{"backend/a.go", importing(ownModule + "backend/internal/importertest"), "for tests"},
		{"shared/a.go", importing("os"), "no I/O"},
		{"shared/a/a.go", importing("gonum.org/v1/gonum/stat"), "stays light"},
		{"ranks/a.go", importing("net/http"), "no HTTP"},
		{"ranks/examples/a/a.go", importing(ownModule + "ranks/internal/comm"), "an example"},
		{"ranks/a.go", "package p\nfunc f() { fmt.Println() }", "uses fmt.Println"},
		{"shared/a.go", "package p\nfunc f() { println() }", "uses println"},
		{"ranks/a.go", "package p\nvar write = os.WriteFile", "uses os.WriteFile"},
		{"util/a.go", "package p", "no folder of the design"},
		{"go.mod", "require github.com/mmcloughlin/avo v0.6.0", "development tools"},
	} {
		faults, err := designFaults(fstest.MapFS{c.name: {Data: []byte(c.source)}})
		if err != nil || len(faults) != 1 || !strings.Contains(faults[0], c.want) {
			t.Errorf("%s with %q: got %q, %v; want %q", c.name, c.source, faults, err, c.want)
		}
	}
}
