package chart

import (
	"fmt"
	"html"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The light colours and the dashes of the style sheets.
const (
	inkColour   = "#16202e"
	mutedColour = "#566274"
	gridColour  = "#dde2e9"
	insetColour = "#f5f7fa"
	cellColour  = "#1760c4"
)

var (
	hueColours   = [Hues]string{"#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", mutedColour}
	dashPatterns = [dashes]string{"none", "7 6", "1 6", "12 5 1 5"}
)

// The measures of a picture, in pixels. A letter's width is an estimate, as the reader's font is not known.
const (
	margin      = 20
	lineHeight  = 22
	letterWidth = 7.5
	sampleWidth = 30
)

// frame is a rectangle of a picture.
type frame struct{ left, top, width, height float64 }

func (f frame) x(share float64) float64 { return f.left + share*f.width }
func (f frame) y(share float64) float64 { return f.top + (1-share)*f.height }

// picture is a chart as a file of its own. It uses no style sheet and stretches nothing,
// which office programs and drawing tools would not follow.
type picture struct {
	body strings.Builder
	plot frame
	// bottom is where the last line of text stands.
	bottom float64
	// slant is the height that slanted names add below the plot.
	slant float64
}

// picture returns the plot as an SVG file, with its legend below.
func (p plot) picture(title string, d *data) string {
	pic := &picture{plot: frame{80, 70, 680, 320}}
	if len(d.series) > 0 {
		pic.axes(p.x, p.y, true)
	} else {
		pic.text(pic.plot.x(0.5), pic.plot.y(0.5), "middle", "No values")
	}
	for _, m := range p.marks {
		pic.mark(pic.plot, m, p.many)
	}
	pic.captions(p)
	pic.tags(p)
	pic.axisTitles(axisTitle(d.x), axisUnit(d.y))
	pic.legend(entries(d))
	return pic.file(title)
}

func (m Matrix) picture() string {
	pic, most := &picture{plot: frame{80, 70, 440, 440}}, m.largest()
	pic.path(pic.plot, path{}.box(0, 1, 0, 1), `fill="`+insetColour+`"`)
	pic.axes(slots(m.Size), slots(m.Size), false)
	pic.axisTitles(m.Column, m.Row)
	pic.bottom += lineHeight
	key := frame{pic.plot.x(0.3), pic.bottom - 11, 0.4 * pic.plot.width, 12}
	for shade, outline := range m.outlines(most) {
		paint := fmt.Sprintf(`fill="%s" opacity="%.2f" shape-rendering="crispEdges"`, cellColour, 0.16+0.12*float64(shade))
		pic.path(pic.plot, outline, paint)
		pic.path(key, shadeSample(shade), paint)
	}
	pic.text(key.x(0)-8, pic.bottom, "end", "0")
	pic.text(key.x(1)+8, pic.bottom, "start", m.label(most))
	return pic.file(m.Title)
}

func (p *picture) axes(x, y scale, ruled bool) {
	for _, t := range y.ticks() {
		height := y.share(t.value)
		if ruled {
			p.path(p.plot, path{}.to('M', 0, height).to('L', 1, height), `stroke="`+gridColour+`"`)
		}
		p.text(p.plot.left-8, p.plot.y(height)+4, "end", t.label)
	}
	for _, t := range x.ticks() {
		left := p.plot.x(x.share(t.value))
		if letterWidth*float64(letters(x)) <= p.plot.width {
			p.text(left, p.plot.y(0)+lineHeight, "middle", t.label)
			continue
		}
		p.slant = letterWidth * longestName * 0.6
		fmt.Fprintf(&p.body, "<text transform=\"translate(%.0f %.0f) rotate(-45)\" text-anchor=\"end\">%s</text>\n", left, p.plot.y(0)+14, escape(t.label))
	}
}

func (p *picture) axisTitles(x, y string) {
	p.bottom = p.plot.y(0) + 2*lineHeight + p.slant
	p.text(p.plot.x(0.5), p.bottom, "middle", x)
	p.text(margin, p.plot.top-16, "start", y)
}

func (p *picture) legend(all []entry) {
	left := p.plot.x(1) // so that the first entry starts a line
	for _, e := range all {
		width := sampleWidth + 8 + letterWidth*float64(utf8.RuneCountInString(e.name))
		if left+width > p.plot.x(1) {
			left, p.bottom = p.plot.left, p.bottom+lineHeight
		}
		p.mark(frame{left, p.bottom - 10, sampleWidth, 12}, e.sample, false)
		p.text(left+sampleWidth+8, p.bottom, "start", e.name)
		left += width + 16
	}
}

func (p *picture) mark(in frame, m mark, thin bool) {
	const stroke = `fill="none" stroke="%s" stroke-width="%g" stroke-linecap="round" stroke-linejoin="round" stroke-dasharray="%s"`
	colour, line, dot, band := hueColours[m.style.hue], 2.5, 7.0, 0.2
	if thin {
		line, dot, band = 1.75, 4.5, 0.1
	}
	switch m.class {
	case "line":
		p.path(in, m.path, fmt.Sprintf(stroke, colour, line, dashPatterns[m.style.dash]))
	case "dots":
		p.path(in, m.path, fmt.Sprintf(stroke, colour, dot, "none"))
	case "rings":
		p.path(in, m.path, fmt.Sprintf(stroke, colour, 17.0, "none")+` opacity="0.35"`)
	case "rule":
		p.path(in, m.path, fmt.Sprintf(stroke, colour, 1.0, "3 4"))
	case "band":
		p.path(in, m.path, fmt.Sprintf(`fill="%s" opacity="%g"`, colour, band))
	default:
		p.path(in, m.path, `fill="`+colour+`"`)
	}
}

// path moves an outline from the square of marks into a frame.
func (p *picture) path(in frame, outline path, paint string) {
	if len(outline) == 0 {
		return
	}
	moved := make([]byte, 0, len(outline))
	for rest := string(outline); rest != ""; {
		end := strings.IndexAny(rest[1:], "MLZ") + 1
		if end == 0 {
			end = len(rest)
		}
		moved = append(moved, rest[0])
		if across, down, hasPoint := strings.Cut(rest[1:end], " "); hasPoint {
			x, _ := strconv.ParseFloat(across, 64) // path.to wrote both
			y, _ := strconv.ParseFloat(down, 64)
			moved = strconv.AppendFloat(moved, in.x(x/side), 'f', 1, 64)
			moved = strconv.AppendFloat(append(moved, ' '), in.y(1-y/side), 'f', 1, 64)
		}
		rest = rest[end:]
	}
	fmt.Fprintf(&p.body, "<path %s d=\"%s\"/>\n", paint, moved)
}

func (p *picture) text(x, y float64, anchor, text string) {
	fmt.Fprintf(&p.body, "<text x=\"%.0f\" y=\"%.0f\" text-anchor=\"%s\">%s</text>\n", x, y, anchor, escape(text))
}

func (p *picture) file(title string) string {
	const document = `<svg xmlns="http://www.w3.org/2000/svg" width="%.0[1]f" height="%.0[2]f" viewBox="0 0 %.0[1]f %.0[2]f" font-family="Helvetica, Arial, sans-serif" font-size="13" fill="%[3]s">
<title>%[4]s</title>
<rect width="100%%" height="100%%" fill="#fff"/>
<text x="%[5]d" y="30" font-size="17" font-weight="bold" fill="%[6]s">%[4]s</text>
%[7]s</svg>
`
	return fmt.Sprintf(document, p.plot.x(1)+2*margin, p.bottom+margin, mutedColour, escape(title), margin, inkColour, p.body.String())
}

// escape also replaces the characters that XML forbids.
func escape(text string) string {
	return html.EscapeString(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || r == 0xfffe || r == 0xffff {
			return ' '
		}
		return r
	}, text))
}
