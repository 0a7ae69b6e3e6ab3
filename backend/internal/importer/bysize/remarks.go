package bysize

import (
	"regexp"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/ranks"
	"github.com/flopdeck/flopdeck/shared"
)

// Remarks is what flopdeck adds to the originals' layouts: caveats, and the medians of repeated scores.
type Remarks struct {
	caveats []shared.Caveat
	repeat  int
	repeats map[string]*shared.Repeats
}

const mostCaveats = 10

var (
	caveatLine  = regexp.MustCompile(`^(?:# )?Caveat \(([^)]+)\): (.+)`)
	repeatsHead = regexp.MustCompile(`^# Scores over (\d{1,3}) repeats\.`)
	// The lines of single rows have a colon in their label.
	repeatsLine = regexp.MustCompile(`^# ([^:]+) (\d\S*) (\d\S*) (?:µs|MB/s|B) (\d[\d.]*) ?%(.*)`)
)

// Take reports whether a squeezed line is a remark.
func (r *Remarks) Take(line string) bool {
	if m := caveatLine.FindStringSubmatch(line); m != nil {
		if caveat := (shared.Caveat{Label: m[1], About: m[2]}); len(r.caveats) < mostCaveats && !slices.Contains(r.caveats, caveat) {
			r.caveats = append(r.caveats, caveat)
		}
		return true
	}
	if m := repeatsHead.FindStringSubmatch(line); m != nil {
		r.repeat, r.repeats = Count(m[1]).Int(), map[string]*shared.Repeats{}
		return true
	}
	if r.repeats == nil {
		return false
	}
	m := repeatsLine.FindStringSubmatch(line)
	if m != nil && Finite(Measured(m[2])) && Finite(Measured(m[3])) && Finite(Measured(m[4])) {
		r.repeats[m[1]] = &shared.Repeats{
			Median: Measured(m[2]), Best: Measured(m[3]), Spread: shared.Real(Measured(m[4]).Float() / 100),
			Noisy: strings.Contains(m[5], shared.Noisy.Label),
		}
	}
	return m != nil
}

// Apply gives the scores of a result their caveats. A repeated score becomes its median, since the tables show one repeat only.
func (r *Remarks) Apply(result *shared.Result) {
	if r.repeat > 0 {
		result.Spec.Repeat = r.repeat
	}
	for i := range result.Sections {
		for j := range result.Sections[i].Figures {
			f := &result.Sections[i].Figures[j]
			if f.Better == "" {
				continue
			}
			f.Caveats = slices.Concat(f.Caveats, r.caveats)
			if repeats := r.repeats[f.Label]; repeats != nil {
				distance := repeats.Spread.Float() * repeats.Median.Float()
				if f.Better == shared.Higher {
					distance = -distance
				}
				f.Value, f.Repeats, repeats.Worst = repeats.Median, repeats, shared.Real(repeats.Best.Float()+distance)
			}
		}
	}
}

// IsTransport reports whether a word names one of flopdeck's transports.
func IsTransport(word string) bool {
	return slices.Contains(ranks.TransportNames(), word)
}
