package cli

import "github.com/flopdeck/flopdeck/shared"

// sensors follows the headlines with what the sensors add to them.
func (v *progressView) sensors(r *shared.Result) {
	lines := []string{r.Sensors.ThrottledHosts(), r.PerWattGaps()}
	for _, f := range r.PerWatt {
		lines = append(lines, f.Label+": "+f.About)
	}
	gap := "\n"
	for _, line := range lines {
		if line != "" {
			v.printf("%s%s\n", gap, line)
			gap = ""
		}
	}
}
