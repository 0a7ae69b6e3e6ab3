package ipm

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/backend/internal/importer/source"
	"github.com/flopdeck/flopdeck/backend/internal/ipmsums"
	"github.com/flopdeck/flopdeck/shared"
)

var (
	bannerStart = regexp.MustCompile(`^##IPM2?(?:v([\w.+-]*))?##`)
	regionStart = regexp.MustCompile(`^region\s*:\s*(.*?)\s*(?:\[ntasks\]\s*=\s*(\d+))?$`)
	// commandState finds the state that IPM 0.9 puts after the command.
	commandState = regexp.MustCompile(`\s+\((\w+)\)$`)
	twoDecimals  = regexp.MustCompile(`\.\d\d$`)
)

func beginsBanner(line string) bool {
	return strings.HasPrefix(line, "##IPM") && bannerStart.MatchString(line)
}

// part is where in a banner a line stands.
type part int

const (
	inHead part = iota
	inSpreads
	inCalls
	inEvents
	// afterRule is the end, unless a region follows.
	afterRule
	inRegionHead
)

// banner is one being read.
type banner struct {
	*summed
	part  part
	scope *ipmsums.Scope
	// heading is the last %wall or #calls, which names the rows under it.
	heading string
	// columns counts the numbers in a row of calls.
	columns int
	regions map[string]bool
	// old marks the layout of IPM 0.9 and ipm_parse.
	old bool
}

func readBanner(run *source.Run) {
	b := &banner{summed: newSummed(run), regions: map[string]bool{}}
	b.scope = &b.sums.Job
	// A line is read only once the next has come, as the last may be cut inside a number.
	var held source.Line
	first := true
	for line := range run.Lines(nil) {
		texts := []string{line.Text}
		if first {
			run.Origin.Tool, first = strings.TrimSpace("IPM "+short(bannerStart.FindStringSubmatch(line.Text)[1])), false
			texts = unjoinBanner(line.Text)
		}
		for _, text := range texts {
			b.take(held)
			held = source.Line{Number: line.Number, Text: text}
		}
	}
	b.take(b.uncut(held))
	job := &b.sums.Job
	if b.part != afterRule && (len(b.sums.Regions) > 0 || len(job.Calls) == 0 || countOf(job.Calls) != job.Spread(ipmsums.Count).Total.Float()) {
		run.CutOff("before the banner's closing line")
	}
	for i, stated := range run.Origin.Stated {
		if found := commandState.FindStringSubmatch(stated.Value); b.old && stated.Label == ipmsums.Command && found != nil {
			run.Origin.Stated[i].Value = strings.TrimSuffix(stated.Value, found[0])
			run.State(ipmsums.State, found[1])
		}
	}
	b.sums.MPI = job.Spread(ipmsums.MPI).Total
	if calls := job.Spread(ipmsums.Count).Total; calls.IsNumber() {
		b.sums.Calls = wholeValue(calls.String())
	}
	b.finish()
}

// unjoinBanner returns the lines that follow the title in a banner that has lost its line breaks.
func unjoinBanner(line string) (lines []string) {
	var words []string
	for _, word := range append(strings.Fields(line)[1:], "#") {
		if strings.Trim(word, "#") == "" && len(words) > 0 {
			lines, words = append(lines, strings.Join(words, " ")), nil
		}
		words = append(words, word)
	}
	return lines
}

// uncut takes the last value from a banner's last line, unless that is plainly whole.
func (b *banner) uncut(line source.Line) source.Line {
	end := strings.LastIndexAny(line.Text, " \t")
	word := line.Text[end+1:]
	switch {
	case end < 0 || twoDecimals.MatchString(word) && (!b.old || b.part == inCalls):
	case b.part == inHead:
		line.Text = line.Text[:end]
	case strings.ContainsAny(word[:1], "0123456789-"):
		return source.Line{}
	}
	return line
}

func (b *banner) take(line source.Line) {
	text, ours := strings.CutPrefix(line.Text, "#")
	if text = strings.TrimSpace(text); !ours || text == "" {
		return
	}
	line.Text = text
	switch words := strings.Fields(text); {
	case strings.HasPrefix(text, "#####") && strings.Trim(text, "#") == "":
		b.part = afterRule
	case strings.HasPrefix(text, "region") && regionStart.MatchString(text):
		b.region(line)
	case slices.Contains(words, "[total]"):
		b.part, b.heading = inSpreads, ""
	case b.part == afterRule:
	case slices.Contains(words, "[size]"):
		b.part = inEvents
	case slices.Contains(words, "[time]"):
		b.part, b.columns = inCalls, len(words)
	case b.part == inHead:
		b.old = b.old || words[0] == "gbytes" || words[0] == "host" && strings.Contains(text, "mpi_tasks") || strings.HasSuffix(text, " sec")
		b.fields(line)
	case b.part == inSpreads:
		b.spread(line)
	case b.part == inCalls || b.part == inEvents:
		b.call(line, words)
	}
}

func (b *banner) region(line source.Line) {
	found := regionStart.FindStringSubmatch(line.Text)
	label := short(strings.TrimSuffix(strings.TrimPrefix(found[1], "'"), "'"))
	b.part = inRegionHead
	switch {
	case label == "" || label == "*":
		b.scope = &b.sums.Job
	case b.regions[label]:
		b.scope = &ipmsums.Scope{}
		b.Skip(line, "its region was there before; so were that region's rows")
	default:
		if b.scope = (&ipmsums.Scope{Label: label, Ranks: wholeValue(found[2])}); b.room(line) {
			b.sums.Regions, b.regions[label] = append(b.sums.Regions, b.scope), true
		}
	}
}

// values reads words that are all numbers, or the dashes that flopdeck writes for absent ones.
func values(words []string) (all []shared.Value, ok bool) {
	for _, word := range words {
		v := realValue(word)
		// IPM divides by the time of a region even if that is 0.
		if v.IsZero() && !slices.Contains([]string{"", "nan", "inf"}, strings.TrimPrefix(strings.ToLower(word), "-")) {
			return nil, false
		}
		all = append(all, v)
	}
	return all, true
}

var spreadNames = []string{
	ipmsums.Wall, ipmsums.User, ipmsums.System, ipmsums.MPI, ipmsums.Comm, ipmsums.Count, ipmsums.Memory, ipmsums.GFlops, ipmsums.Exits,
}

func (b *banner) spread(line source.Line) {
	name, rest, hasColon := strings.Cut(line.Text, " :")
	if !hasColon {
		name, rest, hasColon = strings.Cut(line.Text, ": ")
	}
	words := strings.Fields(rest)
	if name = strings.Join(strings.Fields(strings.TrimSuffix(name, ":")), " "); !hasColon {
		words = strings.Fields(line.Text)
		name, words = strings.TrimSuffix(words[0], ":"), words[1:]
	}
	switch {
	case name == "%wall" || name == "#calls":
		b.heading = name
		return
	case b.heading != "" && name == strings.ToUpper(name) && !strings.Contains(name, "_"): // a module: MPI, I/O, OMP
		name = b.heading + " " + name
	}
	for now, old := range ipmsums.OldNames {
		if name == old {
			name = now
		}
	}
	v, ok := values(words)
	if len(v) == 3 && (strings.HasPrefix(name, "%") || slices.Contains(words, "-")) { // a share has no total
		v = append([]shared.Value{{}}, v...)
	}
	switch {
	case ok && len(v) == 4:
		if !strings.HasPrefix(name, b.heading) {
			b.heading = ""
		}
		if b.room(line) {
			b.scope.Spreads = append(b.scope.Spreads, ipmsums.Spread{Name: short(name), Total: v[0], Mean: v[1], Min: v[2], Max: v[3]})
		}
	case slices.Contains(spreadNames, name) || ok && len(v) > 1:
		b.Skip(line, "it lacks a total, an average, a minimum or a maximum")
	}
}

func (b *banner) call(line source.Line, words []string) {
	v, ok := values(words[1:])
	c := ipmsums.Call{Name: short(words[0])}
	switch {
	case ok && b.part == inEvents && len(v) == 7:
		if b.room(line) {
			b.scope.Events = append(b.scope.Events, event(words))
		}
	case ok && b.part == inCalls && len(v) == b.columns && len(v) >= 3:
		if c.Time, c.Count, c.OfWall = v[0], wholeValue(words[2]), v[len(v)-1]; len(v) > 3 {
			c.OfMPI = v[2]
		}
		if b.room(line) {
			b.scope.Calls = append(b.scope.Calls, c)
		}
	case ipmsums.IsMPI(c.Name):
		b.Skip(line, "its row lacks some of its numbers")
	}
}

// countOf returns the number of MPI's calls in some rows.
func countOf(calls []ipmsums.Call) (count float64) {
	for _, c := range calls {
		if ipmsums.IsMPI(c.Name) {
			count += cmp.Or(c.Count, shared.Int(0)).Float()
		}
	}
	return count
}
