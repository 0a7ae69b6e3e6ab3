package shared

import "slices"

// Plan is what the ranks settle before the first section runs.
type Plan struct {
	Ranks   []Rank  `json:"ranks,omitempty"`
	Runtime Runtime `json:"runtime,omitzero"`
	// BytesPerRank is the most data that any rank will hold, and Bytes the most that all will.
	BytesPerRank int `json:"bytesPerRank,omitempty"`
	Bytes        int `json:"bytes,omitempty"`
	// HPL is the input that HPL runs with, whether a file or a preset gave it.
	HPL *HPLInput `json:"hpl,omitempty"`
	// Notes say what of the request was skipped or changed, and why.
	Notes    []string  `json:"notes,omitempty"`
	Groups   []Group   `json:"groups,omitempty"`
	Sections []Section `json:"sections,omitempty"`
}

// Rank says where a rank ran.
type Rank struct {
	Host string `json:"host"`
	PID  int    `json:"pid"`
	// CPU is the logical CPU that the rank's first thread was pinned to, or -1.
	CPU int `json:"cpu"`
	// CPUs holds that of each of its threads. It is empty if they were not pinned.
	CPUs []int `json:"cpus,omitempty"`
}

// Expected returns the planned duration of the run in seconds.
func (p *Plan) Expected() (seconds float64) {
	for i := range p.Sections {
		seconds += p.Sections[i].Expected
	}
	return seconds
}

// Section returns the section with the given name, or nil.
func (p *Plan) Section(name string) *Section {
	for i := range p.Sections {
		if p.Sections[i].Name == name {
			return &p.Sections[i]
		}
	}
	return nil
}

// Figure returns the figure with the given key, or nil.
func (p *Plan) Figure(key string) *Figure {
	for i := range p.Sections {
		if f := p.Sections[i].Figure(key); f != nil {
			return f
		}
	}
	return nil
}

// Value returns the value of the figure with the given key, which is absent if there is none.
func (p *Plan) Value(key string) Value {
	if f := p.Figure(key); f != nil {
		return f.Value
	}
	return Value{}
}

// Figures returns the figures shown under a group, in the order of their sections.
func (p *Plan) Figures(group string) (figures []Figure) {
	for i := range p.Sections {
		for _, f := range p.Sections[i].Figures {
			if f.Group == group {
				figures = append(figures, f)
			}
		}
	}
	return figures
}

// Headlines returns the headline figures in the order of their groups.
func (p *Plan) Headlines() (figures []Figure) {
	for _, group := range p.Groups {
		for _, f := range p.Figures(group.Title) {
			if f.Headline {
				figures = append(figures, f)
			}
		}
	}
	return figures
}

// Caveats returns each caveat that any figure carries, once.
func (p *Plan) Caveats() (caveats []Caveat) {
	for i := range p.Sections {
		for _, f := range p.Sections[i].Figures {
			for _, caveat := range f.Caveats {
				if !slices.Contains(caveats, caveat) {
					caveats = append(caveats, caveat)
				}
			}
		}
	}
	return caveats
}
