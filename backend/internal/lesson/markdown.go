package lesson

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	markdown "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// explanationHeading parts what is shown before the run from what is shown after it.
const explanationHeading = "Explanation"

// mark stands around a placeholder's number in rendered text. No file may hold it.
const mark = "\x00"

// text is a lesson's Markdown, rendered.
type text struct {
	introduction string
	explanation  []piece
}

// piece has one of its fields set.
type piece struct {
	html        string
	value, view *expression
}

// reader is goldmark's parser for placeholders and formulas, neither of which it looks for in code.
type reader struct {
	source       string
	placeholders []*expression
	err          error
}

func readText(source string) (t text, err error) {
	r := &reader{source: source}
	md, content := r.markdown(), []byte(source)
	document := md.Parser().Parse(markdown.NewReader(content))
	if r.err != nil {
		return t, r.err
	}
	var introduction strings.Builder
	explaining := false
	for node := document.FirstChild(); node != nil; node = node.NextSibling() {
		if !explaining && node.Kind() == ast.KindHeading && strings.EqualFold(string(node.Lines().Value(content)), explanationHeading) {
			explaining = true
			continue
		}
		var html strings.Builder
		if err := cmp.Or(refuseImages(node, source), md.Renderer().Render(&html, content, node)); err != nil {
			return t, err
		}
		pieces, err := r.cut(html.String())
		switch {
		case err != nil:
			return t, err
		case explaining:
			t.explanation = append(t.explanation, pieces...)
		case strings.Contains(html.String(), mark):
			return t, fmt.Errorf("%s: a placeholder can stand only after the heading ## %s, as nothing is measured before", r.placeholders[0].where, explanationHeading)
		default:
			introduction.WriteString(html.String())
		}
	}
	if t.introduction = introduction.String(); len(t.explanation) == 0 {
		return t, errors.New("it has no explanation; write one under the heading ## " + explanationHeading)
	}
	return t, nil
}

// markdown has no parser for HTML, which so stays text. Goldmark itself empties a link that would run a script.
func (r *reader) markdown() goldmark.Markdown {
	return goldmark.New(
		goldmark.WithParser(parser.NewParser(
			parser.WithBlockParsers(
				util.Prioritized(parser.NewSetextHeadingParser(), 100), util.Prioritized(parser.NewThematicBreakParser(), 200),
				util.Prioritized(parser.NewListParser(), 300), util.Prioritized(parser.NewListItemParser(), 400),
				util.Prioritized(parser.NewCodeBlockParser(), 500), util.Prioritized(parser.NewATXHeadingParser(), 600),
				util.Prioritized(parser.NewFencedCodeBlockParser(), 700), util.Prioritized(parser.NewBlockquoteParser(), 800),
				util.Prioritized(parser.NewParagraphParser(), 900),
			),
			parser.WithInlineParsers(
				util.Prioritized(parser.NewCodeSpanParser(), 100), util.Prioritized(r, 200), util.Prioritized(parser.NewLinkParser(), 300),
				util.Prioritized(parser.NewAutoLinkParser(), 400), util.Prioritized(parser.NewEmphasisParser(), 500),
			),
			parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
		)),
		// The pages' policy forbids the style attribute, which goldmark would use.
		goldmark.WithExtensions(extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))),
	)
}

func refuseImages(block ast.Node, source string) error {
	return ast.Walk(block, func(node ast.Node, _ bool) (ast.WalkStatus, error) {
		if node.Kind() == ast.KindImage {
			return ast.WalkStop, fmt.Errorf("line %d: a lesson cannot show images, as its page loads nothing from outside", lineAt(source, max(node.Pos(), 0)))
		}
		return ast.WalkContinue, nil
	})
}

// cut parts a rendered block at its placeholders.
func (r *reader) cut(html string) (pieces []piece, err error) {
	parts := strings.Split(html, mark)
	for i, part := range parts {
		if i%2 == 0 {
			pieces = append(pieces, piece{html: part})
			continue
		}
		number, _ := strconv.Atoi(part) // Parse wrote it
		e := r.placeholders[number]
		switch view, _ := viewOf(e); {
		case view == "":
			pieces = append(pieces, piece{value: e})
		case html == "<p>"+mark+part+mark+"</p>\n":
			return []piece{{view: e}}, nil
		default:
			return nil, fmt.Errorf("%s: a %s needs a paragraph of its own", e.where, view)
		}
	}
	return pieces, nil
}

// Trigger implements [parser.InlineParser].
func (r *reader) Trigger() []byte { return []byte("{$") }

// Parse implements [parser.InlineParser].
func (r *reader) Parse(_ ast.Node, block markdown.Reader, _ parser.Context) ast.Node {
	line, segment := block.PeekLine()
	if r.err != nil || line[0] == '{' && !bytes.HasPrefix(line, []byte("{{")) {
		return nil
	}
	where, read := "line "+strconv.Itoa(lineAt(r.source, segment.Start)), r.formula
	if line[0] == '{' {
		read = r.placeholder
	}
	var html string
	if html, r.err = read(block, where); html == "" {
		return nil
	}
	node := ast.NewString([]byte(html))
	node.SetCode(true) // which has it written as it is
	return node
}

func (r *reader) placeholder(block markdown.Reader, where string) (html string, err error) {
	source, closed := between(block, "{{", "}}")
	if !closed {
		return "", fmt.Errorf("%s: {{ has no }}", where)
	}
	e, err := parseExpression(where, source)
	if err != nil {
		return "", err
	}
	r.placeholders = append(r.placeholders, e)
	return mark + strconv.Itoa(len(r.placeholders)-1) + mark, nil
}

// formula returns nothing for dollar signs with a space on their inner side or a digit after them, as in "$5 or $10".
func (r *reader) formula(block markdown.Reader, where string) (html string, err error) {
	fence, class := "$", "formula"
	if line, _ := block.PeekLine(); bytes.HasPrefix(line, []byte("$$")) {
		fence, class = "$$", "formula display"
	}
	source, closed := between(block, fence, fence)
	isPrice := source != strings.TrimSpace(source) || util.IsNumeric(block.Peek())
	if !closed || strings.HasSuffix(source, `\`) || fence == "$" && isPrice {
		return "", nil
	}
	if html, err = typeset(source); err != nil {
		return "", fmt.Errorf("%s: %w", where, err)
	}
	return `<span class="` + class + `">` + html + "</span>", nil
}

// between reads from an opening to its closing, over the paragraph's lines, but not far.
func between(block markdown.Reader, opening, closing string) (inside string, closed bool) {
	block.Advance(len(opening))
	for len(inside) <= longestExpression {
		line, _ := block.PeekLine()
		if line == nil {
			break
		}
		if end := bytes.Index(line, []byte(closing)); end >= 0 {
			block.Advance(end + len(closing))
			return inside + string(line[:end]), true
		}
		inside += string(line)
		block.AdvanceLine()
	}
	return "", false
}
