package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/compare"
)

// ComparisonNames lists the formats of a comparison, for a message.
const ComparisonNames = "text, json, csv, markdown"

// FindComparison returns the writer of a comparison's format.
func FindComparison(name string) (func(io.Writer, *compare.Comparison) error, error) {
	switch name {
	case "text":
		return writeComparisonText, nil
	case "json":
		return writeJSON[*compare.Comparison], nil
	case "csv":
		return writeComparisonCSV, nil
	case "markdown":
		return writeComparisonMarkdown, nil
	}
	return nil, fmt.Errorf("the format must be one of %s, not %q", ComparisonNames, name)
}

// block is a piece of a comparison as people read it: a heading over sentences or over a table.
type block struct {
	title string
	lines []string
	// rows begin with the table's head. Numeric means that the columns after the first hold numbers.
	rows    [][]string
	numeric bool
}

// comparisonBlocks puts first what most people came for, and the long sweeps last.
func comparisonBlocks(c *compare.Comparison) []block {
	runs := block{title: "Comparison", rows: [][]string{{"Run", "ID", "What", "How"}}}
	for i, r := range c.Runs {
		if i == c.Baseline {
			r.Letter += " (baseline)"
		}
		runs.rows = append(runs.rows, []string{r.Letter, r.ID, r.Title, r.Facts()})
	}
	var caveats []string
	for _, caveat := range c.Caveats {
		caveats = append(caveats, caveat.Label+": "+caveat.About)
	}
	radar := block{title: "HPCC's radar: each value against the best", numeric: true, rows: [][]string{{"Axis"}}}
	for _, r := range c.Runs {
		radar.rows[0] = append(radar.rows[0], r.Letter)
	}
	for _, axis := range c.Radar {
		row := []string{axis.Label}
		for _, share := range axis.Shares {
			if row = append(row, "-"); share > 0 {
				row[len(row)-1] = fmt.Sprintf("%.3f", share)
			}
		}
		radar.rows = append(radar.rows, row)
	}
	blocks := []block{
		runs, {title: "Warnings", lines: c.Warnings},
		scoreBlock(c, "Scores (a ratio above 1 is better)", compare.Measured),
		scoreBlock(c, "Totals of the scores that are per rank", compare.Total),
		scoreBlock(c, "Per core", compare.PerCore),
		radar, differenceBlock(c, "Parameters that differ", c.Parameters), differenceBlock(c, "Hardware and software that differ", c.Hardware),
	}
	for _, g := range c.Groups {
		for _, s := range g.Sweeps {
			blocks = append(blocks, sweepBlock(c, g, s))
		}
	}
	blocks = append(blocks, block{title: "Caveats", lines: caveats}, block{title: "Notes", lines: c.Notes})
	return slices.DeleteFunc(blocks, func(b block) bool { return len(b.lines) == 0 && len(b.rows) < 2 })
}

// cellHeads returns the heads over [cellTexts].
func cellHeads(c *compare.Comparison) (heads []string) {
	for i, r := range c.Runs {
		if heads = append(heads, r.Letter); i != c.Baseline {
			heads = append(heads, r.Letter+" against "+c.Runs[c.Baseline].Letter)
		}
	}
	return heads
}

// cellTexts returns each run's value, and beside all but the baseline's its ratio.
func cellTexts(c *compare.Comparison, cells []compare.Cell, unit string) (texts []string) {
	for i, cell := range cells {
		number, unit := cell.Quantity(unit)
		if texts = append(texts, cmp.Or(strings.TrimSpace(number+" "+unit), "-")); i != c.Baseline {
			texts = append(texts, cmp.Or(cell.Verdict(), "-"))
		}
	}
	return texts
}

func scoreBlock(c *compare.Comparison, title string, view compare.View) block {
	b := block{title: title, numeric: true, rows: [][]string{append([]string{"Score"}, cellHeads(c)...)}}
	if view == compare.Measured && len(c.Caveats) > 0 {
		b.rows[0] = append(b.rows[0], remarksHead)
	}
	for _, g := range c.Groups {
		for _, s := range g.Scores {
			if s.Cells(view) == nil || view == compare.Total && s.Scope != shared.EachRank {
				continue
			}
			row := append([]string{s.Label}, cellTexts(c, s.Cells(view), s.Unit)...)
			if len(row) < len(b.rows[0]) {
				row = append(row, caveatsOf(c, s.Measured))
			}
			b.rows = append(b.rows, row)
		}
	}
	return b
}

// remarksHead is over the one column of a numeric table that holds words.
const remarksHead = "Caveats"

// caveatsOf names each caveat of some cells once, with the runs that have it.
func caveatsOf(c *compare.Comparison, cells []compare.Cell) string {
	var remarks []string
	letters := map[string][]string{}
	for i, cell := range cells {
		for _, label := range cell.Caveats {
			if letters[label] == nil {
				remarks = append(remarks, label)
			}
			letters[label] = append(letters[label], c.Runs[i].Letter)
		}
	}
	for i, label := range remarks {
		remarks[i] += " (" + strings.Join(letters[label], ", ") + ")"
	}
	return strings.Join(remarks, "; ")
}

func sweepBlock(c *compare.Comparison, g *compare.Group, s *compare.Sweep) block {
	head := strings.TrimSuffix(s.X.Label+", "+s.X.Unit, ", ")
	b := block{title: g.Title + ": " + s.Title(), numeric: true, rows: [][]string{append([]string{head}, cellHeads(c)...)}}
	for _, p := range s.Points {
		b.rows = append(b.rows, append([]string{p.At.String()}, cellTexts(c, p.Cells, s.Y.Unit)...))
	}
	return b
}

func differenceBlock(c *compare.Comparison, title string, differences []compare.Difference) block {
	b := block{title: title, rows: [][]string{{""}}}
	for _, r := range c.Runs {
		b.rows[0] = append(b.rows[0], r.Letter)
	}
	for _, d := range differences {
		row := []string{d.Label}
		for _, v := range d.Values {
			row = append(row, cmp.Or(v, "-"))
		}
		b.rows = append(b.rows, row)
	}
	return b
}

// alignsRight reports whether a column of the block holds numbers.
func (b block) alignsRight(column int) bool {
	return b.numeric && column > 0 && b.rows[0][column] != remarksHead
}

func writeComparisonText(w io.Writer, c *compare.Comparison) error {
	var paragraphs []string
	for _, b := range comparisonBlocks(c) {
		lines := slices.Concat([]string{b.title}, b.lines, align(b.rows, b.alignsRight))
		paragraphs = append(paragraphs, strings.Join(lines, "\n  ")+"\n")
	}
	_, err := io.WriteString(w, strings.Join(paragraphs, "\n"))
	return err
}

func writeComparisonMarkdown(w io.Writer, c *compare.Comparison) error {
	var lines []string
	for n, b := range comparisonBlocks(c) {
		heading := "## "
		if n > 0 {
			heading = "\n### "
		}
		lines = append(lines, heading+escaped(b.title), "")
		for _, line := range b.lines {
			lines = append(lines, "- "+escaped(line))
		}
		lines = append(lines, markdownTable(b.rows, b.alignsRight)...)
	}
	_, err := fmt.Fprintln(w, strings.Join(lines, "\n"))
	return err
}
