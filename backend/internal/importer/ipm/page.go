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

const countersHeading, eventsHeading = "HPM Counter Statistics", "Communication Event Statistics"

// beginsPage knows a page by its tables. The head above them has nothing that only IPM would write.
func beginsPage(line string) bool {
	line = strings.TrimLeft(line, "|#* \t")
	if !strings.HasPrefix(line, "HPM") && !strings.HasPrefix(line, "Communication") {
		return false
	}
	line = cells(line[:min(len(line), 100)])
	return strings.HasPrefix(line, countersHeading) || strings.HasPrefix(line, eventsHeading)
}

// cells returns the words of a table's row, whether it was copied from a browser or turned into Markdown.
func cells(line string) string {
	return strings.Join(strings.Fields(markdown.Replace(line)), " ")
}

var (
	markdown  = strings.NewReplacer("|", " ", "**", "", `\_`, "_")
	pageTitle = regexp.MustCompile(`^([^\s:]+)::(\S+)$`)
	detail    = regexp.MustCompile(`\(\s*([\d.]+)% detail(?:, (\S+) error)?\s*\)`)
	// counterRow is an event, its ranks, the mean, and the least and the most with their ranks.
	counterRow = regexp.MustCompile(`^(\S+) (?:\*|\d+) (\S+) (\S+?) ?\(\d+\) (\S+?) ?\(\d+\)$`)
	pageField  = regexp.MustCompile(`^(?:command|codename|region|state|username|group|host|mpi_tasks|start|stop|wallclock|%comm|#exits|total memory|(?:total )?gflop/sec|switch\(\w+\)) ?:`)
)

// longestHead is how many lines above its first table a page's head can begin.
const longestHead = 400

// page is the text of ipm_parse's page, being read.
type page struct {
	*summed
	// totals holds the counts under Computation, by event.
	totals map[string]shared.Value
}

func readPage(run *source.Run) {
	p := &page{newSummed(run), map[string]shared.Value{}}
	p.head(run.Before[max(0, len(run.Before)-longestHead):])
	var heading string
	var last source.Line // of the events, if no line has come after it
	ended := false
	for line := range run.Lines(func(line string) bool { return heading == "" && beginsPage(line) && strings.Contains(line, "Event") }) {
		line.Text, last = cells(line.Text), source.Line{}
		words := strings.Fields(line.Text)
		if ended = strings.Contains(line.Text, "Load balance by task"); ended {
			break
		}
		switch found := counterRow.FindStringSubmatch(line.Text); {
		case strings.Contains(line.Text, eventsHeading):
			heading = line.Text
		case heading == "" && found != nil && p.room(line):
			p.sums.Job.Spreads = append(p.sums.Job.Spreads, ipmsums.Spread{
				Name: short(found[1]), Total: p.totals[found[1]], Mean: realValue(found[2]), Min: realValue(found[3]), Max: realValue(found[4]),
			})
		case len(words) == 0 || !ipmsums.IsMPI(words[0]):
		case !isEvent(words):
			run.Skip(line, "its row does not have seven numbers")
		case p.room(line):
			p.sums.Job.Events, last = append(p.sums.Job.Events, event(words)), line
		}
	}
	if !ended {
		run.CutOff("before the end of the Communication Event Statistics")
	}
	if events := p.sums.Job.Events; last.Text != "" && !twoDecimals.MatchString(last.Text) {
		events[len(events)-1].OfWall = shared.Value{}
	}
	p.sumByCall()
	p.derive(heading)
	p.finish()
}

func isEvent(words []string) bool {
	_, ok := values(words[1:])
	return ok && len(words) == 8
}

// event reads a call, a size, a count, three times and two percentages.
func event(words []string) ipmsums.Call {
	return ipmsums.Call{
		Name: short(words[0]), Size: wholeValue(words[1]), Count: wholeValue(words[2]),
		Time: realValue(words[3]), Min: realValue(words[4]), Max: realValue(words[5]), OfMPI: realValue(words[6]), OfWall: realValue(words[7]),
	}
}

// head reads the title, the fields, the regions and the counts, which stand above the first table of statistics.
func (p *page) head(lines []source.Line) {
	var table string
	labels := map[string]bool{}
	for _, line := range lines {
		line.Text = cells(line.Text)
		words := strings.Fields(line.Text)
		switch title := pageTitle.FindStringSubmatch(line.Text); {
		case title != nil:
			p.State(ipmsums.JobID, known(short(title[1])))
			p.onlyRegion(short(title[2]))
		case pageField.MatchString(line.Text):
			p.fields(line)
		case strings.HasPrefix(line.Text, "Label Ntasks") || strings.HasPrefix(line.Text, "Event Count"):
			table = words[0]
		case table == "Label" && len(words) == 6 && !labels[words[0]]:
			if v, ok := values(words[1:]); ok {
				labels[words[0]] = true
				p.sums.Regions = append(p.sums.Regions, &ipmsums.Scope{Label: short(words[0]), Ranks: wholeValue(words[1]), Spreads: []ipmsums.Spread{
					{Name: ipmsums.Wall, Mean: v[2]}, {Name: ipmsums.MPI, Mean: v[1]}, {Name: "%job", Mean: v[3]}, {Name: ipmsums.GFlops, Total: v[4]},
				}})
			}
		case table == "Event" && len(words) == 3:
			p.totals[words[0]] = realValue(words[1])
		}
	}
}

// sumByCall adds up the events of each name.
func (p *page) sumByCall() {
	job, places := &p.sums.Job, map[string]int{}
	plus := func(a, b shared.Value) shared.Value { // without the noise that adding decimals leaves
		return realValue(shared.Real(a.Float() + b.Float()).Digits(12))
	}
	for _, e := range job.Events {
		n, seen := places[e.Name]
		if !seen {
			zero := shared.Int(0)
			n, places[e.Name] = len(job.Calls), len(job.Calls)
			job.Calls = append(job.Calls, ipmsums.Call{Name: e.Name, Count: zero, Time: zero, OfMPI: zero, OfWall: zero})
		}
		c := &job.Calls[n]
		c.Count, c.Time, c.OfMPI, c.OfWall = wholeValue(plus(c.Count, e.Count).String()), plus(c.Time, e.Time), plus(c.OfMPI, e.OfMPI), plus(c.OfWall, e.OfWall)
	}
	slices.SortStableFunc(job.Calls, func(a, b ipmsums.Call) int { return cmp.Compare(b.Time.Float(), a.Time.Float()) })
}

// derive works out what the page says only through its heading and its percentages.
func (p *page) derive(heading string) {
	sums, events := &p.sums, p.sums.Job.Events
	// The error is the MPI time that the detailed records do not explain. With 0 % of detail that is all of it.
	if found := detail.FindStringSubmatch(heading); found != nil && len(events) > 0 {
		switch share, missing := realValue(found[1]).Float(), realValue(found[2]); {
		case share == 0 && missing.Float() > 0:
			sums.MPI, sums.Job.Spreads = missing, append(sums.Job.Spreads, ipmsums.Spread{Name: ipmsums.MPI, Total: missing})
			p.Notef("The heading says 0.00%% detail, though there are rows. That is a fault of ipm_parse on the pages of regions; its error of %s s is the whole MPI time.", found[2])
		case share < 99:
			p.Notef("The heading says that the detailed records explain only %s %% of the MPI time.", found[1])
		}
	}
	mpi, wall := implied(events, ofMPI), implied(events, ofWall)
	if sums.Comm.IsZero() && mpi.slack/mpi.value+wall.slack/wall.value < 0.01 {
		sums.Comm = realValue(shared.Real(shared.Percent(mpi.value, wall.value)).Digits(3))
		sums.CommCaveats = []shared.Caveat{{Label: "derived", About: "The text lacks %comm. This is the ratio of its columns %Wall and %MPI, good to about 1 % of its value."}}
	}
	var listed float64
	for _, e := range events {
		listed += e.OfMPI.Float()
	}
	// The page drops the rows under 0.01 % of the wall time, which can explain a little.
	if (100-listed)*mpi.value/wall.value > 2 && listed < 90 {
		why := ""
		if p.Stated(ipmsums.Region) != "" || len(sums.Regions) > 1 {
			why = " ipm_parse mixes up the regions of IPM 2, so they may be those of another region."
		}
		p.Notef("The rows add up to only %.0f %% of the MPI time, and the sums by call hold no more.%s", listed, why)
	}
}
