package e2e

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	markdown "github.com/yuin/goldmark/ast"
	tables "github.com/yuin/goldmark/extension/ast"
)

func TestDocsLinksLeadSomewhereAndToEveryPage(t *testing.T) {
	t.Parallel()
	pages, linked := docPages(t), map[string][]string{}
	for _, page := range pages {
		for _, link := range destinations(page.root) {
			if strings.Contains(link, "://") {
				continue
			}
			file, anchor, _ := strings.Cut(link, "#")
			target := page.path
			if file != "" {
				target = path.Join(path.Dir(page.path), file)
			}
			linked[page.path] = append(linked[page.path], target)
			if _, err := os.Stat(filepath.Join(clone, target)); err != nil {
				t.Errorf("%s links to %s, which does not exist", page.path, link)
			} else if anchor != "" && readDocPage(t, target).sections()[anchor] == nil {
				t.Errorf("%s links to %s, which is no heading", page.path, link)
			}
		}
	}
	reached := []string{"README.md"}
	for i := 0; i < len(reached); i++ {
		reached = append(reached, linked[reached[i]]...)
		delete(linked, reached[i])
	}
	for _, page := range pages {
		if !slices.Contains(reached, page.path) {
			t.Errorf("no links lead from the README to %s", page.path)
		}
	}
}

var (
	subcommandsInHelp = regexp.MustCompile(`(?m)^  ([a-z]+)  +[A-Z]`)
	ownFlagsInHelp    = regexp.MustCompile(`(?m)^  --([\w-]+)`)
	flagInText        = regexp.MustCompile(`(?:^|[\s\[])--?([a-z][\w-]*)`)
)

// helpTexts returns the help of a command and of all below it, by their words after "flopdeck".
func helpTexts(u user, command string) map[string]string {
	if len(strings.Fields(command)) > 3 {
		u.t.Fatalf("the help is no longer understood: it seems to offer flopdeck %s", command)
	}
	texts := map[string]string{command: u.do(command, "--help")}
	for _, name := range submatches(subcommandsInHelp, texts[command]) {
		maps.Copy(texts, helpTexts(u, strings.TrimSpace(command+" "+name)))
	}
	return texts
}

// submatches returns the first group of each match.
func submatches(pattern *regexp.Regexp, text string) (all []string) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		all = append(all, match[1])
	}
	return all
}

// rowOfCommand returns the row of the reference that begins with a command, or with its suite.
func rowOfCommand(reference docPage, command []string) markdown.Node {
	for _, row := range nodesIn[*tables.TableRow](reference.root) {
		head := strings.FieldsFunc(strings.Join(reference.code(row.FirstChild()), " "), func(r rune) bool { return r == ' ' || r == '|' })
		last := command[len(command)-1]
		isSuite := len(command) == 2 && (command[0] == "run" || command[0] == "sweep")
		if len(head) > 0 && slices.Contains(head, last) && (isSuite && head[0] != "flopdeck" || !isSuite && head[0] == "flopdeck" && head[1] == command[0]) {
			return row
		}
	}
	return nil
}

// flagsUnder returns the flags that some nodes name, or the sections of the same page that they link to.
func flagsUnder(reference docPage, nodes []markdown.Node) (flags []string) {
	sections := reference.sections()
	for i := 0; i < len(nodes); i++ {
		flags = append(flags, submatches(flagInText, strings.Join(reference.code(nodes[i]), " "))...)
		for _, link := range destinations(nodes[i]) {
			if anchor, samePage := strings.CutPrefix(link, "#"); samePage {
				nodes = append(nodes, sections[anchor]...)
				delete(sections, anchor)
			}
		}
	}
	return flags
}

func TestDocsNameEveryCommandAndFlag(t *testing.T) {
	t.Parallel()
	reference, help := readDocPage(t, "docs/commands.md"), helpTexts(newUser(t), "")
	if !slices.Contains(submatches(ownFlagsInHelp, help["run hpl"]), "nb") || help["token issue"] == "" {
		t.Fatalf("the help is no longer understood:\n%s", help[""])
	}
	var inAnyHelp []string
	for command, text := range help {
		inAnyHelp = append(inAnyHelp, submatches(flagInText, text)...)
		described := slices.Clone(reference.sections()["command-reference"])
		if command != "" {
			row := rowOfCommand(reference, strings.Fields(command))
			if row == nil {
				t.Errorf("%s has no row for flopdeck %s", reference.path, command)
				continue
			}
			described = append(described, row)
			if strings.HasPrefix(command, "sweep ") {
				described = append(described, rowOfCommand(reference, []string{"sweep"}))
			}
		}
		named := flagsUnder(reference, described)
		for _, flag := range submatches(ownFlagsInHelp, text) {
			if !slices.Contains(named, flag) {
				t.Errorf("%s lacks --%s for flopdeck %s", reference.path, flag, command)
			}
		}
	}
	for _, flag := range flagsUnder(reference, []markdown.Node{reference.root}) {
		if !slices.Contains(inAnyHelp, flag) {
			t.Errorf("%s names --%s, which no command has", reference.path, flag)
		}
	}
}

var (
	routePattern = regexp.MustCompile(`^(GET|POST|PUT|PATCH|DELETE) /`)
	routeHole    = regexp.MustCompile(`\{\w+\}|\b(ID|NAME|CODE)\b`)
)

// servedRoutes returns the patterns, such as "GET /runs/{id}", that the source of the backend spells out.
func servedRoutes(t *testing.T) (routes []string) {
	constants, backend := map[string]ast.Expr{}, []*ast.File{}
	for _, folder := range []string{"shared", "frontend", "backend/internal"} {
		for name := range filesUnder(t, folder, ".go") {
			if strings.HasSuffix(name, "_test.go") {
				continue
			}
			file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(clone, name), nil, parser.SkipObjectResolution)
			if err != nil {
				t.Fatal(err)
			}
			for node := range ast.Preorder(file) {
				if spec, ok := node.(*ast.ValueSpec); ok && len(spec.Values) == len(spec.Names) {
					for i, name := range spec.Names {
						constants[file.Name.Name+"."+name.Name] = spec.Values[i]
					}
				}
			}
			if folder == "backend/internal" {
				backend = append(backend, file)
			}
		}
	}
	for _, file := range backend {
		ast.Inspect(file, func(node ast.Node) bool {
			text := constantText(node, file.Name.Name, constants, 3)
			if entry, ok := node.(*ast.KeyValueExpr); ok && file.Name.Name == "site" { // it has a table of pages by path
				text = "GET " + constantText(entry.Key, file.Name.Name, constants, 3)
			}
			if routePattern.MatchString(text) {
				routes = append(routes, text)
				return false
			}
			return true
		})
	}
	return routes
}

// constantText spells out a sum of string constants, following names to some depth. What it cannot know is a question mark.
func constantText(node ast.Node, pkg string, constants map[string]ast.Expr, depth int) string {
	switch node := node.(type) {
	case *ast.BasicLit:
		if text, err := strconv.Unquote(node.Value); err == nil {
			return text
		}
	case *ast.BinaryExpr:
		return constantText(node.X, pkg, constants, depth) + constantText(node.Y, pkg, constants, depth)
	case *ast.SelectorExpr:
		if other, ok := node.X.(*ast.Ident); ok {
			return constantText(node.Sel, other.Name, constants, depth)
		}
	case *ast.Ident:
		if value := constants[pkg+"."+node.Name]; value != nil && depth > 0 {
			return constantText(value, pkg, constants, depth-1)
		}
	}
	return "?"
}

func TestDocsNameEveryRoute(t *testing.T) {
	t.Parallel()
	reference := readDocPage(t, "docs/http.md")
	var documented, served []string
	for _, row := range nodesIn[*tables.TableRow](reference.root) {
		for _, route := range reference.code(row.FirstChild()) {
			if strings.HasPrefix(route, "/") {
				route = "GET " + route
			}
			if routePattern.MatchString(route) {
				documented = append(documented, routeHole.ReplaceAllString(route, "*"))
			}
		}
	}
	for _, pattern := range servedRoutes(t) {
		if strings.HasSuffix(pattern, "/") { // it only says that a page does not exist
			continue
		}
		route := routeHole.ReplaceAllString(strings.TrimSuffix(pattern, "{$}"), "*")
		if served = append(served, route); !slices.Contains(documented, route) {
			t.Errorf("%s lacks %s", reference.path, pattern)
		}
	}
	for _, route := range documented {
		if !slices.Contains(served, route) {
			t.Errorf("%s names %s, which the server lacks", reference.path, route)
		}
	}
}
