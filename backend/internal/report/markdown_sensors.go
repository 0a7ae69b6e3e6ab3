package report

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
	s.cases(s.Sensors.HostTable())
}
