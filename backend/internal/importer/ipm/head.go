package ipm

import (
	"regexp"
	"strings"
	"time"

	"github.com/flopdeck/flopdeck/backend/internal/importer/source"
	"github.com/flopdeck/flopdeck/backend/internal/ipmsums"
	"github.com/flopdeck/flopdeck/shared"
)

// summed is a banner or a page, being read.
type summed struct {
	*source.Run
	sums ipmsums.Sums
	rows int
}

func newSummed(run *source.Run) *summed {
	run.Origin.Tool, run.Spec = "IPM", shared.Spec{Suite: suite, Profile: true}
	return &summed{Run: run}
}

// room counts a row, and notes it as skipped if there are too many.
func (s *summed) room(line source.Line) bool {
	if s.rows++; s.rows > mostRows || len(s.sums.Regions) > mostRegions {
		s.Skip(line, "there are more rows or regions than IPM prints")
		return false
	}
	return true
}

var (
	commandField = regexp.MustCompile(`^(?:command|code)\s*:\s*(.*)$`)
	oneWordNames = strings.NewReplacer("mem [GB]", "gbytes", "total memory", "gbytes", "total gflop/sec", "gflop/sec")
	fieldName    = regexp.MustCompile(`^[a-z%#][\w%/()]*$`)
	// gluedField finds the colons that have a value right after them, other than those of a time.
	gluedField = regexp.MustCompile(`(^|[a-z)\s]):(\S)`)
)

// fields reads a line of a head, such as "start : DATE host : NAME".
func (s *summed) fields(line source.Line) {
	if found := commandField.FindStringSubmatch(line.Text); found != nil {
		s.State(ipmsums.Command, found[1])
		return
	}
	text := oneWordNames.Replace(strings.Join(strings.Fields(line.Text), " "))
	words := strings.Fields(strings.ReplaceAll(gluedField.ReplaceAllString(text, "$1: $2"), " :", ":"))
	name, start := "", 0
	for i := 0; i <= len(words); i++ {
		if i < len(words) && (!strings.HasSuffix(words[i], ":") || !fieldName.MatchString(words[i][:len(words[i])-1])) {
			continue
		}
		if name == "" && i > 0 { // another program's line
			return
		}
		if i > start && name != "" && s.room(line) && !s.field(name, words[start:i]) {
			s.Skip(line, "its "+name+" cannot be read")
		}
		if i < len(words) {
			name, start = strings.TrimSuffix(words[i], ":"), i+1
		}
	}
}

var (
	machine      = regexp.MustCompile(`^(.*?)(?:/(.*)| ?\((.*)\))$`)
	recordedOnly = regexp.MustCompile(`with what (\d+) ranks? had recorded`)
)

func (s *summed) field(name string, words []string) (ok bool) {
	value, sums := short(strings.Join(words, " ")), &s.sums
	figure := func(v *shared.Value) bool {
		*v = realValue(strings.TrimSuffix(words[0], "%"))
		return !v.IsZero()
	}
	switch name {
	case "wallclock":
		return figure(&sums.Wallclock)
	case "%comm":
		return figure(&sums.Comm)
	case "gbytes":
		return figure(&sums.Memory)
	case "gflop/sec":
		if ok = figure(&sums.GFlops); !(sums.GFlops.Float() > 0) { // IPM had no counter of flops
			sums.GFlops = shared.Value{}
		}
		return ok
	case "start":
		s.Started = date(value)
		return !s.Started.IsZero()
	case "stop":
		s.Ended = date(value)
		return !s.Ended.IsZero()
	case "mpi_tasks":
		ranks, ok := whole(words[0])
		if !ok || ranks == 0 || ranks > source.MostRanks {
			return false
		}
		if s.Spec.Ranks, sums.Ranks = ranks, shared.Int(ranks); len(words) > 3 {
			sums.Hosts = wholeValue(words[2])
		}
	case "host":
		if s.System.Host = value; machine.MatchString(value) {
			found := machine.FindStringSubmatch(value)
			s.System.Host = found[1]
			s.State(ipmsums.Machine, found[2]+found[3])
		}
	case "username":
		s.System.User = known(value)
	case "group":
		s.System.Group = known(value)
	case "codename":
		s.State(ipmsums.Code, known(value))
	case "region", "scope":
		s.onlyRegion(value)
	case "state":
		if s.State(ipmsums.State, known(value)); recordedOnly.MatchString(value) {
			sums.Reported = wholeValue(recordedOnly.FindStringSubmatch(value)[1])
		}
	default:
		if !strings.HasPrefix(value, "%") { // the next name, cut off from its colon
			sums.Others = append(sums.Others, shared.Statement{Label: short(name), Value: value})
		}
	}
	return true
}

// onlyRegion says that the figures are those of one region.
func (s *summed) onlyRegion(label string) {
	if s.Stated(ipmsums.Region) == "" {
		s.State(ipmsums.Region, label)
		s.sums.Caveats = append(s.sums.Caveats, shared.Caveat{Label: "one region", About: "This is the page of the region " + label + ", not of the whole job."})
	}
}

// date takes IPM's times, which name no zone, as local.
func date(text string) time.Time {
	for _, layout := range []string{"Mon Jan 2 15:04:05 2006", "01/02/06/15:04:05"} {
		if t, err := time.ParseInLocation(layout, text, time.Local); err == nil && t.Year() > 1900 && t.Year() < 3000 {
			return t
		}
	}
	return time.Time{}
}

// finish checks the sums and gives them to the run, unless they hold no figure.
func (s *summed) finish() {
	sums := &s.sums
	if sums.Reported == sums.Ranks {
		sums.Reported = shared.Value{}
	} else if sums.Reported.IsNumber() {
		sums.Caveats = append(sums.Caveats, someRanks)
	}
	measured := len(sums.Job.Spreads)+len(sums.Job.Calls)+len(sums.Job.Events)+len(sums.Regions) > 0
	if measured || sums.Wallclock.IsNumber() {
		sortEvents(sums.Job.Events)
		check(s.Run, sums)
		sums.Fill(s.Result)
	}
}
