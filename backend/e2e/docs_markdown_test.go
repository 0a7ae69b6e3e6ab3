package e2e

import (
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

// docPage is a Markdown file of the manual.
type docPage struct {
	// path starts at the root of the repository.
	path   string
	source []byte
	root   ast.Node
}

func readDocPage(t *testing.T, path string) docPage {
	t.Helper()
	source, err := os.ReadFile(filepath.Join(clone, path))
	if err != nil {
		t.Fatal(err)
	}
	return docPage{path, source, goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))}
}

// docPages returns the README, and then the pages under docs.
func docPages(t *testing.T) []docPage {
	t.Helper()
	pages := []docPage{readDocPage(t, "README.md")}
	for path := range filesUnder(t, "docs", ".md") {
		pages = append(pages, readDocPage(t, path))
	}
	return pages
}

// filesUnder yields the paths, from the root of the repository, of a folder's files with some ending.
func filesUnder(t *testing.T, folder, ending string) iter.Seq[string] {
	return func(yield func(string) bool) {
		err := filepath.WalkDir(filepath.Join(clone, folder), func(path string, _ os.DirEntry, err error) error {
			if err == nil && strings.HasSuffix(path, ending) && !yield(strings.TrimPrefix(filepath.ToSlash(path), clone+"/")) {
				return filepath.SkipAll
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

// nodesIn returns the nodes of one kind within a node, in the order of the text.
func nodesIn[N ast.Node](root ast.Node) (found []N) {
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if n, ok := node.(N); ok && entering {
			found = append(found, n)
		}
		return ast.WalkContinue, nil
	})
	return found
}

// words returns the text of a node without its markup.
func (p docPage) words(node ast.Node) string {
	var all strings.Builder
	for _, t := range nodesIn[*ast.Text](node) {
		all.Write(t.Value(p.source))
	}
	return strings.ReplaceAll(all.String(), "\n", " ")
}

// code returns the text of each piece of inline code within a node.
func (p docPage) code(node ast.Node) (spans []string) {
	for _, span := range nodesIn[*ast.CodeSpan](node) {
		spans = append(spans, p.words(span))
	}
	return spans
}

// block returns the page's first fenced block in some language.
func (p docPage) block(language string) []byte {
	for _, block := range nodesIn[*ast.FencedCodeBlock](p.root) {
		if string(block.Language(p.source)) == language {
			return block.Lines().Value(p.source)
		}
	}
	return nil
}

var notInAnchors = regexp.MustCompile(`[^\pL\pN _-]`)

// sections returns what stands under each heading, by the anchor that GitHub gives it.
func (p docPage) sections() map[string][]ast.Node {
	sections, anchor := map[string][]ast.Node{}, ""
	for node := p.root.FirstChild(); node != nil; node = node.NextSibling() {
		if node.Kind() == ast.KindHeading {
			anchor = strings.ReplaceAll(notInAnchors.ReplaceAllString(strings.ToLower(p.words(node)), ""), " ", "-")
		}
		sections[anchor] = append(sections[anchor], node)
	}
	return sections
}

// destinations returns where the links and images within a node lead.
func destinations(node ast.Node) (all []string) {
	for _, link := range nodesIn[*ast.Link](node) {
		all = append(all, string(link.Destination))
	}
	for _, image := range nodesIn[*ast.Image](node) {
		all = append(all, string(image.Destination))
	}
	return all
}

var (
	inlineCommand = regexp.MustCompile(`^(\w+=\S+ )*((srun|mpirun) (.* )?)?(\./)?flopdeck \S|^task [a-z]`)
	scriptKey     = regexp.MustCompile(`script: (.*)`)
	shellComment  = regexp.MustCompile(`(^|\s+)#(\s.*)?$`)
)

// commands returns the command lines that a page shows, in order. Every line of a block is one, unless the block is fenced
// with a language other than sh. Inline code is one if it starts flopdeck or a task.
func (p docPage) commands() (lines []string) {
	add := func(text string) {
		for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", " ")) {
			if line = shellComment.ReplaceAllString(strings.TrimSpace(line), ""); line != "" {
				lines = append(lines, line)
			}
		}
	}
	for _, node := range nodesIn[ast.Node](p.root) {
		switch node := node.(type) {
		case *ast.CodeBlock:
			add(string(node.Lines().Value(p.source)))
		case *ast.FencedCodeBlock:
			text := string(node.Lines().Value(p.source))
			if language := string(node.Language(p.source)); language == "" || language == "sh" {
				add(text)
			} else if script := scriptKey.FindStringSubmatch(text); language == "yaml" && script != nil {
				add(script[1])
			}
		case *ast.CodeSpan:
			if span := p.words(node); inlineCommand.MatchString(span) {
				add(span)
			}
		}
	}
	return lines
}
