package report

import (
	"github.com/flopdeck/flopdeck/shared"
)

// sensors writes what the figures per watt rest on, what is missing, and a row for each machine.
func (s summary) sensors() {
	if s.Sensors == nil && s.PerWatt == nil {
		return
	}
	s.linef("\n### Sensors\n")
	for _, f := range s.PerWatt {
		s.item(f.Label, f.About)
	}
	if s.Sensors == nil {
		return
	}
	for _, note := range []string{s.Sensors.ThrottledHosts(), s.PerWattGaps(), s.Sensors.Gaps()} {
		s.item("Note", note)
	}
	t := s.Sensors.HostTable()
	var header []string
	rows := make([][]string, len(t.Cases))
	for _, column := range t.Columns {
		if header = append(header, column.Label); column.Unit != "" {
			header[len(header)-1] += ", " + column.Unit
		}
		for i, c := range t.Cases {
			rows[i] = append(rows[i], roundedCell(&t, c, column))
		}
	}
	s.table(t.Title, header, rows)
}

// sensorRows returns the rows of a CSV report for the figures per watt and for each machine.
func sensorRows(r *shared.Result) (rows [][]string) {
	for _, f := range r.PerWatt {
		rows = append(rows, []string{r.ID, "Sensors", "", "", "", "", f.Key, cell(f.Value), f.Unit, string(f.Verdict), labels(f.Caveats)})
	}
	if r.Sensors == nil {
		return rows
	}
	t := r.Sensors.HostTable()
	for _, c := range t.Cases {
		for i, column := range t.Columns {
			if i > 0 && !c.Values[i].IsZero() {
				rows = append(rows, []string{r.ID, "Sensors", t.Key, "", "", c.Values[0].String(), column.Key, cell(c.Values[i]), column.Unit, "", ""})
			}
		}
	}
	return rows
}
