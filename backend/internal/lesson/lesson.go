// Package lesson reads lessons, and turns their runs into answers. A lesson is a Markdown file whose front matter
// holds a question, the runs that settle it, and the rule by which they do.
package lesson

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/flopdeck/flopdeck/shared"
)

// MaxSize is the most bytes that a lesson's file may have.
const MaxSize = 128 << 10

// Lesson is a file that has been read and checked.
type Lesson struct {
	shared.LessonHead
	Runs []Run

	question question
	values   map[string]*expression
	text     text
}

// Run is one of a lesson's runs.
type Run struct {
	// Name is what expressions call it, and Label what readers see.
	Name, Label string
	Spec        shared.Spec
}

var frontMatter = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)^\s*---[ \t]*\n(?:.*?\n)??---[ \t]*(?:\n|$)`) })

// Parse reads a lesson, and checks its runs and every expression against what the suites declare.
func Parse(name string, content []byte) (*Lesson, error) {
	source, err := decode(content)
	if err != nil {
		return nil, err
	}
	head := frontMatter().FindString(source)
	if head == "" {
		return nil, errors.New("it has no front matter; a lesson starts with its title, question and runs between two lines of ---")
	}
	l := &Lesson{LessonHead: shared.LessonHead{Name: name}}
	if err := l.readFrontMatter(head[:strings.LastIndex(head, "---")]); err != nil {
		return nil, err
	}
	// Empty lines take the front matter's place, so that errors have the file's line numbers.
	if l.text, err = readText(strings.Repeat("\n", strings.Count(head, "\n")) + source[len(head):]); err != nil {
		return nil, err
	}
	return l, l.rehearse()
}

func decode(content []byte) (string, error) {
	if len(content) > MaxSize {
		return "", fmt.Errorf("a lesson may have at most %s", shared.Bytes(MaxSize))
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), content)
	source := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(decoded))
	if at := strings.IndexAny(source, "\x00"+string(utf8.RuneError)); at >= 0 {
		return "", fmt.Errorf("line %d is not UTF-8 text; save the file as UTF-8", lineAt(source, at))
	}
	return source, err
}

func lineAt(source string, offset int) int { return 1 + strings.Count(source[:offset], "\n") }
