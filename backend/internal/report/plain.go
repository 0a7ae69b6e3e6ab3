package report

import (
	"cmp"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

// plain writes a section that has no original to follow.
func (p page) plain(s *shared.Section) {
	p.printable("%s: %s", s.Name, s.Verdict)
	for _, f := range s.Figures {
		number, unit := f.Score()
		if f.Better == "" {
			number = plainNumber(f.Value)
		}
		p.printable("  %-40s %14s %s", f.Label, number, unit)
	}
	for i := range s.Tables {
		p.table(&s.Tables[i])
	}
	if len(s.Tables) > 0 {
		p.lines("")
	}
	p.caveats("  ", *s)
}

// table writes one that has no original to follow: its labels over its units over its cases.
func (p page) table(t *shared.Table) {
	if len(t.Cases) == 0 {
		return
	}
	columns := shownColumns(t)
	rows := headedRows(t, columns, "-")
	p.lines("")
	p.printable("  %s", t.Title)
	p.paragraph(t.About)
	for _, line := range align(rows, func(at int) bool { return holdsNumbers(t, columns[at]) }) {
		if line != "" {
			p.lines("  " + line)
		}
	}
}

// compactTable is [page.table] without the explanation, and with everything set to the left.
func (p page) compactTable(t shared.Table) {
	if len(t.Cases) == 0 {
		return
	}
	p.printable("%s", t.Title)
	for _, line := range align(headedRows(&t, shownColumns(&t), ""), nil) {
		p.lines("  " + line)
	}
	p.lines("")
}

// headedRows returns a row of labels, one of units, and one for each case.
func headedRows(t *shared.Table, columns []shared.Column, absent string) [][]string {
	rows := make([][]string, 2+len(t.Cases))
	for _, column := range columns {
		rows[0], rows[1] = append(rows[0], column.Label), append(rows[1], column.Unit)
		for i, text := range columnTexts(t, column) {
			rows[2+i] = append(rows[2+i], cmp.Or(text, absent))
		}
	}
	return rows
}

// holdsNumbers goes by the column's first value.
func holdsNumbers(t *shared.Table, column shared.Column) bool {
	for _, c := range t.Cases {
		if v := t.Value(c, column.Key); !v.IsZero() {
			return v.IsNumber()
		}
	}
	return false
}

// paragraph writes prose, indented and broken into lines.
func (p page) paragraph(text string) {
	const width = 110
	line := " "
	for word := range strings.FieldsSeq(text) {
		if line != " " && len(line)+1+len(word) > width {
			p.printable("%s", line)
			line = " "
		}
		line += " " + word
	}
	if line != " " {
		p.printable("%s", line)
	}
}
