package report

import (
	"cmp"

	"github.com/flopdeck/flopdeck/shared"
)

// judgement writes the findings, with those that fell short first so that the table's limit spares them.
func (s summary) judgement() {
	j := s.Judgement
	if j == nil {
		return
	}
	var short, others [][]string
	for _, f := range j.Findings {
		row := []string{f.Key, f.Measured(), f.Wanted(), f.Source(), cmp.Or(string(f.Acceptance), "open")}
		if f.Acceptance == shared.Short {
			short = append(short, row)
		} else {
			others = append(others, row)
		}
	}
	s.table("Acceptance", []string{"Figure", "Measured", "Wanted", "From", "Outcome"}, append(short, others...))
	for _, remark := range j.Remarks() {
		s.linef("\n%s", escaped(remark))
	}
}

func (s summary) rounds() {
	if len(s.Rounds) > 0 {
		s.cases(s.RoundsTable())
		s.lines("")
		s.item("Rounds", s.RoundsAbout())
		s.item("First wrong", s.AllRounds().Reason)
	}
}
