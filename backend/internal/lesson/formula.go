package lesson

import (
	"errors"
	"fmt"
	"html"
	"strings"
	"unicode"
	"unicode/utf8"
)

// symbols pairs TeX's commands with what they stand for.
const symbols = ` alpha α beta β gamma γ delta δ epsilon ε eta η theta θ kappa κ lambda λ mu μ nu ν pi π rho ρ sigma σ tau τ phi φ omega ω` +
	` Delta Δ Theta Θ Sigma Σ Omega Ω times × cdot · pm ± approx ≈ sim ∼ propto ∝ le ≤ leq ≤ ge ≥ geq ≥ ne ≠ neq ≠ ll ≪ gg ≫` +
	` to → rightarrow → leftarrow ← infty ∞ sum ∑ prod ∏ lceil ⌈ rceil ⌉ lfloor ⌊ rfloor ⌋ dots … ldots … cdots ⋯ `

const operators = "+−=<>×·±≈∼∝≤≥≠≪≫→←"

// typesetter turns a small part of TeX into HTML that the style sheet lays out. MathML would need a font
// for mathematics, which a machine without the internet may lack.
type typesetter struct {
	rest string
	html strings.Builder
	// operand says that the last thing set can have an operator after it.
	operand bool
}

func typeset(source string) (string, error) {
	if len(source) > longestExpression {
		return "", fmt.Errorf("a formula may have at most %d characters", longestExpression)
	}
	t := &typesetter{rest: source}
	err := t.row()
	if err == nil && t.rest != "" {
		err = errors.New("a } in the formula has no {")
	}
	return t.html.String(), err
}

// row sets all up to a closing brace or the end.
func (t *typesetter) row() error {
	for t.skipSpace(); t.rest != "" && t.rest[0] != '}'; t.skipSpace() {
		if err := t.atom(); err != nil {
			return err
		}
	}
	return nil
}

func (t *typesetter) skipSpace() { t.rest = strings.TrimSpace(t.rest) }

func (t *typesetter) next() rune {
	r, size := utf8.DecodeRuneInString(t.rest)
	t.rest = t.rest[size:]
	return r
}

func (t *typesetter) atom() error {
	if t.skipSpace(); t.rest == "" || t.rest[0] == '}' {
		return errors.New("the formula lacks an argument")
	}
	switch r := t.next(); r {
	case '{':
		if strings.HasPrefix(t.rest, "{") {
			return errors.New("a placeholder cannot stand in a formula; put it after the closing $")
		}
		if err := t.row(); err != nil {
			return err
		}
		if t.next() != '}' {
			return errors.New("a { in the formula has no }")
		}
	case '^':
		return t.wrap("<sup>", "</sup>")
	case '_':
		return t.wrap("<sub>", "</sub>")
	case '\\':
		return t.command()
	case '-':
		t.symbol('−')
	default:
		t.symbol(r)
	}
	return nil
}

func (t *typesetter) wrap(opening, closing string) error {
	t.html.WriteString(opening)
	t.operand = false
	err := t.atom()
	t.html.WriteString(closing)
	t.operand = true
	return err
}

func (t *typesetter) symbol(r rune) {
	text, isOperator := html.EscapeString(string(r)), strings.ContainsRune(operators, r)
	switch {
	case unicode.IsLetter(r):
		text = "<i>" + text + "</i>"
	case isOperator && t.operand:
		text = `<span class="operator">` + text + "</span>"
	case r == ',':
		text += "\u2009"
	}
	t.html.WriteString(text)
	t.operand = !isOperator && !strings.ContainsRune("([,", r)
}

func (t *typesetter) command() error {
	after := strings.TrimLeftFunc(t.rest, func(r rune) bool { return r < utf8.RuneSelf && unicode.IsLetter(r) })
	name := t.rest[:len(t.rest)-len(after)]
	if t.rest = after; name == "" && after != "" {
		name = string(t.next())
	}
	switch name {
	case "frac":
		if err := t.wrap(`<span class="fraction"><span>`, "</span>"); err != nil {
			return err
		}
		return t.wrap("<span>", "</span></span>")
	case "sqrt":
		return t.wrap(`√<span class="root">`, "</span>")
	case "text", "mathrm":
		return t.words()
	case "log", "ln", "exp", "min", "max":
		t.html.WriteString(`<span class="function">` + name + "</span>")
	case "left", "right":
	case ",", ";", " ":
		t.html.WriteString("\u2009")
	case "quad", "qquad":
		t.html.WriteString("\u2003")
	case "%", "{", "}":
		t.html.WriteString(name)
	default:
		_, rest, known := strings.Cut(symbols, " "+name+" ")
		if !known || name == "" || name[0] >= utf8.RuneSelf {
			return fmt.Errorf(`a formula cannot hold \%s; type the symbol itself`, name)
		}
		symbol, _ := utf8.DecodeRuneInString(rest)
		t.symbol(symbol)
	}
	return nil
}

func (t *typesetter) words() error {
	words, rest, closed := strings.Cut(t.rest, "}")
	if !closed || !strings.HasPrefix(words, "{") {
		return errors.New(`\text needs its words in braces`)
	}
	t.html.WriteString(html.EscapeString(words[1:]))
	t.rest, t.operand = rest, true
	return nil
}
