package imb

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/flopdeck/flopdeck/backend/internal/importer/bysize"
	"github.com/flopdeck/flopdeck/shared"
)

// header is what a report says ahead of its tables. All of it may be missing.
type header struct {
	title, part string
	version     version
	// facts holds the lines of the form "label: value", under IMB's own labels.
	facts   map[string]string
	command string
	// smallest and largest are the sizes that were planned, unless the user listed them.
	smallest, largest shared.Value
	sizesListed       bool
	listed            []string
	// transports has one for each report so far, in a text of flopdeck's.
	transports []string
	// under is the heading whose lines are being read.
	under        string
	commandLines int
}

const (
	commandHeading = "# Calling sequence was"
	listHeading    = "# List of Benchmarks to run"
	longestCommand = 1 << 16
	// mostCommandLines bounds the lines that a command is wrapped over, at six words each.
	mostCommandLines = 40
)

var (
	titleLine = regexp.MustCompile(`(?i)^#? ?((flopdeck, after the )?(Intel|Pallas) ?(?:\(R\)|®)? MPI Benchmarks?(?: Suite)? V?(\d[\w. ]{0,40}), ([\w-]{1,20}) part)`)
	// PMB and IMB 2 leave out the line break after the machine.
	factLine   = regexp.MustCompile(`^# ?([\w ]+?) ?: ?(.*?)(# System ?:.*)?$`)
	listedLine = regexp.MustCompile(`^# (?:\(Multi-\))?(\w+)$`)
	factLabels = []string{
		"Machine", "System", "Release", "Version", "MPI Version", "MPI Thread Environment",
		"MPI_Datatype", "MPI_Datatype for reductions", "MPI_Op",
	}
)

func isTitle(line string) bool {
	return strings.Contains(line, "Benchmark") && strings.Contains(line, "part") && titleLine.MatchString(bysize.Squeeze(line))
}

func (r *reader) readTitle(text string) {
	m := titleLine.FindStringSubmatch(text)
	r.title, r.part, r.version = m[1], m[5], parseVersion(m[4])
	r.facts, r.command, r.listed, r.under = map[string]string{}, "", nil, ""
	switch {
	case m[2] != "":
		r.Origin.Tool = "flopdeck"
	case strings.EqualFold(m[3], "Pallas"):
		r.Origin.Tool = "Pallas MPI Benchmarks " + m[4]
	default:
		r.Origin.Tool = "Intel MPI Benchmarks " + m[4]
	}
}

func (r *reader) readHeader(text string) {
	fact := factLine.FindStringSubmatch(text)
	switch {
	case strings.HasPrefix(text, commandHeading), strings.HasPrefix(text, listHeading):
		r.under = strings.TrimSuffix(text, ":")
	case strings.HasSuffix(text, "lengths were user defined"):
		r.sizesListed, r.under = true, ""
	case fact != nil && r.readFact(fact[1], strings.TrimSpace(fact[2])):
		if r.under = ""; fact[3] != "" {
			_, system, _ := strings.Cut(fact[3], ":")
			r.facts["System"] = strings.TrimSpace(system)
		}
	case r.under == commandHeading && r.commandLines < mostCommandLines && len(r.command)+len(text) < longestCommand:
		r.command, r.commandLines = strings.TrimSpace(r.command+text[1:]), r.commandLines+1
	case r.under == listHeading && len(r.listed) < mostBenchmarks:
		if m := listedLine.FindStringSubmatch(text); m != nil {
			r.listed = append(r.listed, m[1])
		}
	}
}

func (r *reader) readFact(label, value string) (known bool) {
	switch {
	case label == "Date":
		if date, err := time.ParseInLocation(time.ANSIC, value, time.Local); err == nil {
			r.Started = date
		}
	case label == "Transport":
		if bysize.IsTransport(value) && !slices.Contains(r.transports, value) {
			r.transports = append(r.transports, value)
		}
	case strings.HasPrefix(label, "Minimum "):
		r.smallest = bysize.Count(value)
	case strings.HasPrefix(label, "Maximum "):
		r.largest = bysize.Count(value)
	case slices.Contains(factLabels, label):
		r.facts[label] = value
	default:
		return false
	}
	return true
}

// awaitsTransport reports whether flopdeck's command line promises a report for another transport.
func (h *header) awaitsTransport() bool {
	_, rest, _ := strings.Cut(h.command, " --transport ")
	asked, _, _ := strings.Cut(rest, " ")
	return len(h.transports) > 0 && len(h.transports) <= strings.Count(asked, ",")
}

func (h *header) transport() string {
	if len(h.transports) == 0 {
		return ""
	}
	return h.transports[len(h.transports)-1]
}

// state records the header under IMB's own labels, by which the text layout finds it again.
func (r *reader) state() {
	r.State("Title", r.title)
	for _, label := range factLabels {
		r.State(label, r.facts[label])
	}
	r.State("Command", r.command)
	if r.sizesListed {
		r.State("Message lengths", "user defined")
	}
	if r.ended && (r.title == "" || r.version.printsLastLine()) {
		r.State("Last line", lastLine)
	}
	r.System.Architecture, r.System.OS, r.System.OSKernel = r.facts["Machine"], r.facts["System"], r.facts["Release"]
	if r.Origin.Tool == "flopdeck" && strings.HasPrefix(r.facts["Version"], "flopdeck ") {
		r.Origin.Tool = r.facts["Version"]
	}
}
