package imb

import (
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/backend/internal/importer/bysize"
	"github.com/flopdeck/flopdeck/shared"
)

var (
	fewerRanks = shared.Caveat{
		Label: "fewer ranks",
		About: "The text has no table of this benchmark on all of its ranks, so the figure is from one on fewer.",
	}
	wholeVector = shared.Caveat{
		Label: "whole vector",
		About: "Up to IMB 2019, Reduce_scatter's size is that of the whole vector. In later versions and in flopdeck it is one rank's block.",
	}
)

// scores returns those that a run of ours has, for each transport.
func (r *reader) scores(b *benchmark, s *shared.Section) (figures []shared.Figure) {
	transports := r.transports
	if transports == nil {
		transports = []string{""}
	}
	for _, transport := range transports {
		t := b.widest(transport)
		if t == nil {
			continue
		}
		for _, f := range r.scoresOf(t, s) {
			if len(transports) > 1 {
				f.Key, f.Label = f.Key+"_"+transport, f.Label+", "+transport
			}
			figures = append(figures, f)
		}
	}
	return figures
}

// widest returns the first of the measured tables that have the most processes, or nil.
func (b *benchmark) widest(transport string) (widest *table) {
	for _, t := range b.tables {
		if t.transport == transport && (widest == nil || t.processes > widest.processes) &&
			slices.ContainsFunc(t.rows, func(r row) bool { return r.note == "" }) {
			widest = t
		}
	}
	return widest
}

func (r *reader) scoresOf(t *table, s *shared.Section) (figures []shared.Figure) {
	times := &s.Tables[0]
	curve := func(key string) bysize.Curve {
		return bysize.NewCurve(times, key, func(c shared.Case) bool {
			return times.Value(c, "processes").Int() == t.processes && times.Value(c, "pass").Int() <= 1 &&
				times.Value(c, "transport").String() == t.transport && times.Value(c, "mode").String() == t.mode
		})
	}
	add := func(score string, value shared.Value) {
		if declared := s.Figure(s.Name + "_" + score); declared != nil && !value.IsZero() {
			f := *declared
			f.About, _, _ = strings.Cut(f.About, ", on ")
			f.Value, f.About, f.Caveats = value, f.About+t.setting()+".", r.caveats(t)
			figures = append(figures, f)
		}
	}
	switch {
	case t.has("t_max"):
		add("Latency", curve("t_max").First())
	case t.has("t_pure"):
		add("Latency", curve("t_pure").First())
	default:
		add("Latency", r.windowTime(t, curve("messages").First()))
	}
	peak, halfSize := curve("throughput").Peak()
	add("Bandwidth", peak)
	printed, _ := curve(printedKey).Peak()
	converted := peak.IsNumber() && printed.IsNumber() && s.Verdict != shared.Failed
	if converted && s.Figure(s.Name+"_Bandwidth") != nil {
		figures[len(figures)-1].About += " The text has " + printed.String() + ", in MB of 2^20 bytes."
	}
	if add("HalfSize", halfSize); converted {
		figures = append(figures, shared.Figure{
			Key: s.Name + "_PrintedBandwidth", Label: "Peak bandwidth as printed", Group: times.Group, Value: printed, Unit: "MiB/s",
			About: "The highest Mbytes/sec of the text, whose MB is 2^20 bytes.",
		})
	}
	return figures
}

// windowTime returns the µs for a window of Uniband or Biband, which print only their message rate.
func (r *reader) windowTime(t *table, rate shared.Value) shared.Value {
	window := r.version.window()
	if given := r.Spec.Options["window_size"]; given != "" {
		window = bysize.Count(given).Int()
	}
	if messages := r.factor(t.name) * float64(window) * float64(t.processes/2); messages > 0 && rate.Float() > 0 {
		return shared.Real(1e6 * messages / rate.Float())
	}
	return shared.Value{}
}

// setting completes the description of a score.
func (t *table) setting() (text string) {
	if t.processes > 0 {
		text = ", on " + shared.Count(t.processes, "rank")
	}
	if t.mode != "" {
		text += ", in " + strings.ToLower(t.mode) + " mode"
	}
	return text
}

func (r *reader) caveats(t *table) (caveats []shared.Caveat) {
	usable := r.Spec.Ranks
	if t.has("messages") {
		usable &^= 1
	}
	if r.isOurs(t.name) && !isPair(t.name) && t.processes > 0 && t.processes < usable {
		caveats = append(caveats, fewerRanks)
	}
	if t.name == "Reduce_scatter" && r.version.scattersWhole() {
		caveats = append(caveats, wholeVector)
	}
	return caveats
}

// chooseHeadlines gives them to PingPong, or else to the first benchmark that has scores.
func (r *reader) chooseHeadlines() {
	leader := ""
	for i := range r.Sections {
		s := &r.Sections[i]
		if slices.ContainsFunc(s.Figures, func(f shared.Figure) bool { return f.Better != "" }) && (leader == "" || s.Name == prefix+"PingPong") {
			leader = s.Name
		}
	}
	for i := range r.Sections {
		s := &r.Sections[i]
		for j := range s.Figures {
			f := &s.Figures[j]
			f.Headline = s.Name == leader && f.Better != "" && f.Unit != "B"
		}
	}
}
