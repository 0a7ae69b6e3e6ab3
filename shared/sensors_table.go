package shared

// HostTable returns a row for each machine, without the columns that none has.
func (s *Sensors) HostTable() Table {
	t := Table{Key: "hosts", Title: "Sensors by host", Columns: []Column{
		{Key: "host", Label: "Host"}, {Key: "clock", Label: "Mean clock", Unit: "GHz"}, {Key: "temperature", Label: "Highest temperature", Unit: "°C"},
		{Key: "power", Label: "Mean power", Unit: "W"}, {Key: "energy", Label: "Energy", Unit: "J"}, {Key: "covers", Label: "Energy of"}, {Key: "throttled", Label: "Throttled by"},
	}}
	for _, h := range s.Hosts {
		t.Cases = append(t.Cases, Case{Values: []Value{
			Text(h.Name), sensed(h.GHz), sensed(h.Celsius), sensed(h.Watts), sensed(h.Joules), stated(h.Covers), stated(ListThrottles(h.Throttles)),
		}})
	}
	return t.WithoutEmptyColumns()
}

// SectionTable returns a row for each finished section, without the columns that none has.
func (s *Sensors) SectionTable() Table {
	t := Table{Key: "sections", Title: "Sensors by section", Columns: []Column{
		{Key: "section", Label: "Section"}, {Key: "round", Label: "Round"}, {Key: "from", Label: "From", Unit: "s"}, {Key: "to", Label: "To", Unit: "s"},
		{Key: "power", Label: "Mean power", Unit: "W"}, {Key: "throttled", Label: "Throttled by"}, {Key: "hosts", Label: "Hosts throttled"},
	}}
	for _, section := range s.Sections {
		var round, hosts Value
		if s.Sections[len(s.Sections)-1].Round > 1 {
			round = Int(section.Round)
		}
		if section.ThrottledHosts > 0 {
			hosts = Int(section.ThrottledHosts)
		}
		t.Cases = append(t.Cases, Case{Values: []Value{
			Text(section.Name), round, Real(section.From), Real(section.To), sensed(section.Watts), stated(ListThrottles(section.Throttles)), hosts,
		}})
	}
	return t.WithoutEmptyColumns()
}

func sensed(x float64) Value {
	if x == 0 {
		return Value{}
	}
	return Real(x)
}

func stated(text string) Value {
	if text == "" {
		return Value{}
	}
	return Text(text)
}
