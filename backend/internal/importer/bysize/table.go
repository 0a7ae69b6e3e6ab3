package bysize

import (
	"slices"

	"github.com/flopdeck/flopdeck/shared"
)

// Trim drops what a section declares and the text lacks: figures, columns, the charts of those, and empty tables.
// It leaves the declarations as they are, since all runs share them.
func Trim(s *shared.Section) {
	s.Figures = slices.DeleteFunc(slices.Clone(s.Figures), func(f shared.Figure) bool { return f.Value.IsZero() })
	s.Tables = slices.DeleteFunc(slices.Clone(s.Tables), func(t shared.Table) bool { return len(t.Cases) == 0 })
	for i := range s.Tables {
		s.Tables[i] = s.Tables[i].WithoutEmptyColumns()
		trimCharts(&s.Tables[i])
	}
}

func trimCharts(t *shared.Table) {
	lacks := func(key string) bool { return !t.Has(key) }
	var kept []shared.Chart
	for _, c := range t.Charts {
		c.Y, c.Split = slices.DeleteFunc(slices.Clone(c.Y), lacks), slices.DeleteFunc(slices.Clone(c.Split), lacks)
		if lacks(c.Low) || lacks(c.High) {
			c.Low, c.High = "", ""
		}
		if len(c.Y) > 0 && !lacks(c.X) {
			kept = append(kept, c)
		}
	}
	t.Charts = kept
}
