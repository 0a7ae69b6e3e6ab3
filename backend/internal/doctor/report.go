package doctor

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/backend/internal/hostlist"
	"github.com/flopdeck/flopdeck/shared"
)

// Report is a survey's findings, the gravest first. Its texts are printable.
type Report struct {
	// Hosts lists all that were asked for, and Examined counts those that answered.
	Hosts    []string `json:"hosts"`
	Examined int      `json:"examined"`
	// Links counts the calls from one host to another.
	Links    int      `json:"links"`
	Problems int      `json:"problems"`
	Findings []*Entry `json:"findings"`
}

// Entry is a finding with all the hosts that have it.
type Entry struct {
	Finding
	Hosts []string `json:"hosts"`
	// Details holds what was seen, each with the hosts where it was.
	Details []Detail `json:"details,omitempty"`
}

// Detail is what was seen on some hosts.
type Detail struct {
	Hosts []string `json:"hosts"`
	Seen  string   `json:"seen"`
}

// Diagnose judges a survey, and folds together the hosts that have the same finding.
func Diagnose(s Survey) *Report {
	r := &Report{Examined: len(s.Hosts)}
	for _, h := range s.Hosts {
		r.Hosts = append(r.Hosts, shared.Printable(h.Name))
	}
	for _, a := range s.Absent {
		r.Hosts = appendNew(r.Hosts, shared.Printable(a.Host))
		r.add(a.Host, a.finding().about("joining"))
	}
	r.judgeLinks(s.Hosts)
	for _, h := range s.Hosts {
		for _, f := range h.Findings {
			r.add(h.Name, f)
		}
		if len(r.Hosts) > 1 || h.Name != s.Owner {
			r.add(h.Name, h.clock().about("clock"))
		}
		if s.Faster != "" {
			r.add(h.Name, advice("A run would not take the fastest network.", s.Faster).about("network"))
		}
	}
	if len(s.Hosts) > 1 {
		r.compare(s.Hosts)
	}
	for _, f := range s.OwnerFindings {
		r.add(s.Owner, f)
	}
	slices.SortStableFunc(r.Findings, func(a, b *Entry) int {
		return cmp.Compare(slices.Index(levels, a.Level), slices.Index(levels, b.Level))
	})
	for _, e := range r.Findings {
		e.Remedy = strings.ReplaceAll(e.Remedy, someHost, word(e.Hosts[0], "HOST"))
	}
	r.Problems = len(r.at(Problem))
	return r
}

var plainWord = regexp.MustCompile(`^\w[\w.@:-]*$`)

// word returns a name for a command that the user may paste, or a placeholder if a shell could take it for more.
func word(name, placeholder string) string {
	if plainWord.MatchString(name) {
		return name
	}
	return placeholder
}

func appendNew(names []string, name string) []string {
	if slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}

func (r *Report) add(host string, f Finding) {
	const mostSeen = 600
	host, seen := shared.Printable(host), shared.Shorten(shared.Printable(f.Seen), mostSeen)
	lines := strings.Split(f.Remedy, "\n")
	for i := range lines {
		lines[i] = shared.Printable(lines[i])
	}
	if !slices.Contains(levels, f.Level) {
		f.Level = Unknown
	}
	f = Finding{Level: f.Level, Topic: shared.Printable(f.Topic), Text: shared.Printable(f.Text), Remedy: strings.Join(lines, "\n")}
	i := slices.IndexFunc(r.Findings, func(e *Entry) bool { return e.Finding == f })
	if i < 0 {
		i, r.Findings = len(r.Findings), append(r.Findings, &Entry{Finding: f})
	}
	e := r.Findings[i]
	if e.Hosts = appendNew(e.Hosts, host); seen == "" {
		return
	}
	if i = slices.IndexFunc(e.Details, func(d Detail) bool { return d.Seen == seen }); i < 0 {
		i, e.Details = len(e.Details), append(e.Details, Detail{Seen: seen})
	}
	e.Details[i].Hosts = appendNew(e.Details[i].Hosts, host)
}

func (r *Report) at(level Level) []*Entry {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(e *Entry) bool { return e.Level != level })
}

// Formats holds the ways to write a report, by name.
var Formats = map[string]func(*Report, io.Writer) error{"text": (*Report).writeText, "json": (*Report).writeJSON}

func (r *Report) writeJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(r)
}

func (r *Report) writeText(w io.Writer) error {
	var b strings.Builder
	fmt.Fprintf(&b, "Examined %d of %s (%s)", r.Examined, shared.Count(len(r.Hosts), "host"), hostlist.Compress(r.Hosts))
	if r.Links > 0 {
		fmt.Fprintf(&b, ", and tried %d of the %d connections among them", r.Links, r.Examined*(r.Examined-1))
	}
	b.WriteString(".\n\n")
	for _, e := range slices.Concat(r.at(Problem), r.at(Advice)) {
		e.writeText(&b)
	}
	for _, e := range r.at(Unknown) {
		fmt.Fprintf(&b, "Unknown: %s on %s. %s\n", e.Topic, hostlist.Compress(e.Hosts), e.Text)
	}
	var everywhere []string
	for _, e := range r.at(Fine) {
		if !slices.ContainsFunc(r.Findings, func(other *Entry) bool { return other != e && other.Topic == e.Topic }) {
			everywhere = append(everywhere, e.Topic)
		}
	}
	if everywhere != nil {
		fmt.Fprintf(&b, "Fine: %s.\n", strings.Join(everywhere, ", "))
	}
	if r.Problems == 0 {
		b.WriteString("\nNothing was found that would stop or spoil a run.\n")
	}
	_, err := io.WriteString(w, b.String())
	return err
}

func (e *Entry) writeText(b *strings.Builder) {
	const mostDetails = 4
	fmt.Fprintf(b, "%s: %s on %s\n  %s\n", strings.ToUpper(string(e.Level)), e.Topic, hostlist.Compress(e.Hosts), e.Text)
	for _, d := range e.Details[:min(mostDetails, len(e.Details))] {
		if len(d.Hosts) == len(e.Hosts) {
			fmt.Fprintf(b, "  Seen: %s\n", d.Seen)
		} else {
			fmt.Fprintf(b, "  Seen on %s: %s\n", hostlist.Compress(d.Hosts), d.Seen)
		}
	}
	if more := len(e.Details) - mostDetails; more > 0 {
		fmt.Fprintf(b, "  and %d more, which --format json lists\n", more)
	}
	fmt.Fprintf(b, "  Mend: %s\n\n", strings.ReplaceAll(e.Remedy, "\n", "\n        "))
}
