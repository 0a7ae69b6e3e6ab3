package report

import "github.com/flopdeck/flopdeck/shared"

// cells gives the numbers of one case by column key.
type cells struct {
	table *shared.Table
	shared.Case
}

func casesOf(s *shared.Section, table string) (all []cells) {
	if t := s.Table(table); t != nil {
		for _, c := range t.Cases {
			all = append(all, cells{t, c})
		}
	}
	return all
}

func (c cells) real(key string) float64 { return c.table.Value(c.Case, key).Float() }

func (c cells) int(key string) int { return c.table.Value(c.Case, key).Int() }

func (c cells) text(key string) string { return c.table.Value(c.Case, key).String() }

func (c cells) holds(key string) bool { return c.table.Value(c.Case, key).IsNumber() }

func (c cells) printable(key string) string { return shared.Printable(c.text(key)) }

// fixed returns a number with so many decimals, or a dash if it is absent.
func (c cells) fixed(key string, n int) string { return dash(decimals(c.table.Value(c.Case, key), n)) }

func countVerdicts(cases []cells, v shared.Verdict) (n int) {
	for _, c := range cases {
		if c.Verdict == v {
			n++
		}
	}
	return n
}
