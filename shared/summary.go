package shared

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// Summary is one line of the list of runs.
type Summary struct {
	ID        string    `json:"id"`
	Created   time.Time `json:"created"`
	Host      string    `json:"host"`
	Suite     string    `json:"suite"`
	Preset    string    `json:"preset,omitempty"`
	Ranks     int       `json:"ranks"`
	Transport string    `json:"transport"`
	Status    Status    `json:"status"`
	Verdict   Verdict   `json:"verdict,omitempty"`
	Headlines []Figure  `json:"headlines,omitempty"`
	// Acceptance is set on a run that was judged by expectations or a baseline.
	Acceptance Acceptance `json:"acceptance,omitempty"`
	// Work holds what lies behind each headline, by its key.
	Work  map[string]Work `json:"work,omitempty"`
	Label Label           `json:"label,omitzero"`
	// Sweep names the setting that a sweep varies.
	Sweep string `json:"sweep,omitempty"`

	// Points are the IDs of a sweep's runs.
	Points []string `json:"points,omitempty"`
	// Hosts counts those of a run that took place elsewhere than on Host alone, and Nodes names them.
	Hosts int    `json:"hosts,omitempty"`
	Nodes string `json:"nodes,omitempty"`
	// Route is set unless the ranks were simply the children of the run's process.
	Route string `json:"route,omitempty"`

	// Program is what exec ran, with its arguments.
	Program string `json:"program,omitempty"`

	// System is the System Name that the owner entered or an imported text states.
	System  string `json:"system,omitempty"`
	CPU     string `json:"cpu,omitempty"`
	Threads int    `json:"threads,omitempty"`
	// Cores is the number that the ranks occupied. Where that is not known, each thread counts as one.
	Cores int `json:"cores,omitempty"`
	// Link is set if one was emulated. The run is then not ranked.
	Link string `json:"link,omitempty"`
	// Kernel is set if one was forced.
	Kernel string `json:"kernel,omitempty"`

	// Imported names the format of a run that this store did not measure, File its file, and Added the time that it came.
	Imported string    `json:"imported,omitempty"`
	File     string    `json:"file,omitempty"`
	Added    time.Time `json:"added,omitzero"`
	Uploaded bool      `json:"uploaded,omitempty"`
	// Undated marks a run whose text has no date. Created is then the time of its first import.
	Undated bool `json:"undated,omitempty"`

	// Place and Score are set in a leaderboard. Score is the headline that it ranks, per core if it ranks so.
	Place int     `json:"place,omitempty"`
	Score *Figure `json:"score,omitempty"`
}

// Work is what a headline was measured on and with.
type Work struct {
	// Size names the problem, such as "HPL N 5000".
	Size string `json:"size,omitempty"`
	// Cores divides the headline into its value per core. It is 0 if there is none.
	Cores float64 `json:"cores,omitempty"`
}

// These keep a list light whatever an imported run holds. No run of ours comes near them.
const (
	mostHeadlines = 40
	mostCaveats   = 8
	mostSizes     = 4
	longestText   = 200
)

// Summary returns the run's line in the list of runs.
func (r *Result) Summary() Summary {
	cores, _ := r.CoresUsed()
	s := Summary{
		ID: r.ID, Created: r.Created, Host: clip(r.System.Host), Suite: clip(r.Spec.Suite), Preset: clip(r.Spec.Preset),
		Ranks: r.Spec.Ranks, Transport: clip(r.Spec.Transport), Status: r.Status, Verdict: Verdict(clip(string(r.Verdict))),
		Label:  r.Label.clipped(),
		System: clip(cmp.Or(r.System.Entered["name"], r.Stated("System Name"))),
		CPU:    clip(cmp.Or(r.System.Entered["processor"], r.System.CPU, r.Stated("Processor Type"))),
		Cores:  cores, Threads: r.Spec.Threads, Kernel: clip(r.Spec.Kernel), Link: clip(r.Spec.Link),
		Uploaded: r.Uploaded(), Undated: r.FromText() && r.Started.IsZero() || r.Created.IsZero(),
	}
	if r.Elsewhere() {
		s.Hosts, s.Nodes = len(r.Nodes), clip(r.Machine())
	}
	if r.Route != "local" {
		s.Route = clip(r.Route)
	}
	if r.Origin != nil {
		s.Imported, s.File, s.Added = clip(cmp.Or(r.Origin.Format, "unknown format")), clip(r.Origin.File), r.Origin.Stored
	}
	s.Headlines, s.Work = r.measuredHeadlines()
	s.Acceptance = r.Acceptance()
	s.Sweep, s.Points = clip(r.Spec.Sweep.Setting()), r.points()
	s.Program = clip(r.Spec.ProgramLine())
	return s
}

// Machine names what the run measured: its hosts or, for a text that names none, its system.
func (s *Summary) Machine() string { return cmp.Or(s.Nodes, s.Host, s.System) }

// Origin returns one of [Origins].
func (s *Summary) Origin() string {
	switch {
	case s.Uploaded:
		return "uploaded"
	case s.Imported != "":
		return "imported"
	default:
		return "measured"
	}
}

// Origins returns the ways in which a run can have come into a store.
func Origins() []string { return []string{"measured", "imported", "uploaded"} }

// measuredHeadlines returns those that have a value, in the order of their groups, and their work.
func (r *Result) measuredHeadlines() (headlines []Figure, work map[string]Work) {
	groups, work := map[string]int{}, map[string]Work{}
	for i, g := range r.Groups {
		groups[clip(g.Title)] = i + 1
	}
	for i := range r.Sections {
		for _, f := range r.Sections[i].Figures {
			if !f.Headline || f.Value.IsZero() || groups[clip(f.Group)] == 0 || len(headlines) == mostHeadlines {
				continue
			}
			headlines = append(headlines, f.clipped())
			work[clip(f.Key)] = Work{r.Sections[i].problemSize(), r.coresBehind(f.Key)}
		}
	}
	slices.SortStableFunc(headlines, func(a, b Figure) int { return groups[a.Group] - groups[b.Group] })
	return headlines, work
}

// sizeKeys are the last words of the keys that say how large a section's problem is.
var sizeKeys = []string{"N", "m", "n", "k", "VectorSize", "MinBytes", "MaxBytes", "Start", "End"}

func (s *Section) problemSize() string {
	var sizes []string
	for _, f := range s.Figures {
		if f.Value.IsNumber() && len(sizes) < mostSizes && slices.Contains(sizeKeys, f.Key[strings.LastIndexByte(f.Key, '_')+1:]) {
			sizes = append(sizes, clip(strings.TrimSpace(f.Label+" "+f.Value.String()+" "+f.Unit)))
		}
	}
	return strings.Join(sizes, ", ")
}

// clipped returns the figure without the values of each rank and each repeat.
func (f Figure) clipped() Figure {
	f.Key, f.Label, f.About, f.Group, f.Unit = clip(f.Key), clip(f.Label), clip(f.About), clip(f.Group), clip(f.Unit)
	f.Better, f.Verdict = Direction(clip(string(f.Better))), Verdict(clip(string(f.Verdict)))
	f.Value, f.PerRank = f.Value.clipped(), nil
	if r := f.Repeats; r != nil {
		f.Repeats = &Repeats{Median: r.Median.clipped(), Best: r.Best.clipped(), Worst: r.Worst.clipped(), Spread: r.Spread.clipped(), Noisy: r.Noisy}
	}
	f.Caveats = slices.Clone(f.Caveats[:min(len(f.Caveats), mostCaveats)])
	for i, c := range f.Caveats {
		f.Caveats[i] = Caveat{clip(c.Label), Shorten(c.About, 2*longestText)}
	}
	return f
}

func (v Value) clipped() Value {
	v.text = clip(v.text)
	return v
}

func (l Label) clipped() Label {
	l.Title, l.Note, l.Tags = Shorten(l.Title, longestTitle), Shorten(l.Note, longestNote), slices.Clone(l.Tags[:min(len(l.Tags), mostTags)])
	for i, tag := range l.Tags {
		l.Tags[i] = Shorten(tag, longestTag)
	}
	return l
}

func clip(text string) string { return Shorten(text, longestText) }
