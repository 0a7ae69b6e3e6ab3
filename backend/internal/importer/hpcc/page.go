package hpcc

import (
	"cmp"
	"encoding/csv"
	"slices"
	"strings"
	"sync"

	"github.com/flopdeck/flopdeck/backend/internal/importer/source"
)

// Page is the text of a system's page among HPCC's published results.
var Page = source.Format{Name: "HPCC results page", Begins: beginsPage, Read: readPage}

// cellMarks divide or wrap the cells of a row, as browsers, Markdown and spreadsheets write it.
const cellMarks = "|\t *\",;"

// beginsPage knows the first rows of System Information and of the figures.
func beginsPage(line string) bool {
	line = strings.TrimLeft(strings.TrimPrefix(strings.TrimLeft(line, cellMarks), "System Information"), cellMarks)
	return strings.HasPrefix(line, "Affiliation:") || strings.HasPrefix(line, "HPL:") && strings.Contains(strings.ToLower(line), "tflop/s")
}

var systemLabels = []string{
	"Affiliation", "URL", "Location", "System Use", "System Manufacturer", "System Name", "Interconnect Manufacturer", "Interconnect Type",
	"Operating System", "MPI", "MPI Wtick", "BLAS", "Language", "Compiler", "Compiler Flags", "Processor Type", "Processor Speed",
	"Total Processors", "Processors Entered", "Processors determined", "Cores per chip", "HPL Processes", "MPI Processes",
	"Threads Entered", "Threads determined", "FLOPs per cycle", "Theoretical peak", "Total memory", "FFT library",
}

// pageLabels holds, by each label in lower case, the key of its figure or its spelling in System Information.
var pageLabels = sync.OnceValue(func() map[string]string {
	labels := map[string]string{"hpl rnorm1": "HPL_RnormI"} // which is the infinity norm, whatever the page says
	for key, f := range declared().figures {
		labels[strings.ToLower(f.Label)] = key
	}
	for _, label := range systemLabels {
		labels[strings.ToLower(label)] = label
	}
	return labels
})

// page reads one system's page.
type page struct {
	*results
	seen map[string]bool
	// label waits for its value, which is in the next cell.
	label string
	// last is the key of the latest value, which is doubtful if its cell has no end.
	last     string
	doubtful *source.Line
}

func readPage(run *source.Run) {
	p := &page{results: newResults(run, "hpcc", "HPCC"), seen: map[string]bool{}}
	own := func(line string) bool {
		return beginsPage(line) && !p.seen["HPL_Tflops"] && !strings.Contains(line, "Affiliation:")
	}
	for line := range run.Lines(own) {
		if len(p.seen) == 0 && !strings.Contains(line.Text, "Affiliation:") {
			for _, ahead := range run.Before[max(0, len(run.Before)-2*len(systemLabels)):] {
				p.read(ahead)
			}
		}
		p.doubtful = nil
		if p.read(line); p.seen["CPS_RA_SANDIA_OPT2"] && p.label == "" {
			break
		}
	}
	if !p.seen["MemVal"] && !p.seen["CPS_RA_SANDIA_OPT2"] {
		if p.doubtful != nil {
			p.Skip(*p.doubtful, "the text breaks off there, perhaps inside the number")
			delete(p.Numbers, p.last)
		}
		p.CutOff("before the page's last rows")
	}
	p.describeSystem()
	p.settleSpec(false)
	p.check()
	p.checkPeak()
	p.build()
}

func (p *page) read(line source.Line) {
	line.Text = withBars(line.Text)
	divided := strings.ContainsAny(line.Text, "|\t")
	cells := cellsOf(line.Text)
	if len(cells) > 1 || divided || isHeading(line.Text) {
		p.label = "" // only a list with one cell to a line has a value below its label
	}
	for i, cell := range cells {
		if label, isLabel := strings.CutSuffix(cell, ":"); isLabel {
			if p.label = pageLabels()[strings.ToLower(label)]; p.label != "" {
				p.seen[p.label] = true
			}
		} else if p.label != "" {
			p.set(line, cell, i+1 < len(cells) || strings.HasSuffix(line.Text, "|"))
		}
	}
	if len(cells) > 1 || divided {
		p.label = ""
	}
}

// withBars rewrites a row that a spreadsheet has saved with commas or semicolons.
func withBars(line string) string {
	tight := strings.ReplaceAll(strings.ReplaceAll(line, " ", ""), `"`, "")
	for _, comma := range ",;" {
		if strings.Contains(tight, ":"+string(comma)) {
			reader := csv.NewReader(strings.NewReader(line))
			reader.Comma, reader.LazyQuotes = comma, true
			if cells, err := reader.Read(); err == nil {
				return strings.Join(cells, "|")
			}
		}
	}
	return line
}

func isHeading(line string) bool {
	for _, group := range declared().Groups {
		if group.Title == line {
			return true
		}
	}
	return false
}

// cellsOf splits a row at its bars or tabs and, where those have become spaces, around the labels.
func cellsOf(line string) (cells []string) {
	for cell := range strings.FieldsFuncSeq(line, func(r rune) bool { return r == '|' || r == '\t' }) {
		const longestLabel = 4
		words, start := strings.Fields(strings.Trim(cell, cellMarks)), 0
		for end, word := range words {
			for from := max(start, end+1-longestLabel); from <= end && strings.HasSuffix(word, ":"); from++ {
				if label := strings.Join(words[from:end+1], " "); pageLabels()[strings.ToLower(strings.TrimSuffix(label, ":"))] != "" {
					cells, start = append(cells, strings.Join(words[start:from], " "), label), end+1
					break
				}
			}
		}
		cells = append(cells, strings.Join(words[start:], " "))
	}
	return slices.DeleteFunc(cells, func(cell string) bool { return cell == "" })
}

// unitsAlone are what the page shows for a value that it lacks.
var unitsAlone = []string{"gib", "ghz", "tflop/s", "gflop/s", "gb/s", "gup/s", "usec", "seconds", "byte", "bytes"}

// set takes the cell after a label. Closed says that something follows the cell in its line.
func (p *page) set(line source.Line, cell string, closed bool) {
	key := p.label
	p.label = ""
	figure, isFigure := declared().figures[key]
	word, unit, _ := strings.Cut(cell, " ")
	switch {
	case slices.Contains(unitsAlone, strings.ToLower(cell)):
	case key == "MPI Wtick":
		p.setTick(word)
	case !isFigure:
		p.State(key, cell)
	case strings.HasSuffix(unit, "/s") && !strings.EqualFold(unit, figure.Unit):
		p.Skip(line, figure.Label+" is not in "+figure.Unit)
	default:
		n, ok := keyValue(key, word)
		if !ok {
			p.Skip(line, "the value of "+figure.Label+" is damaged")
		}
		p.Set(key, cmp.Or(p.Numbers[key], n))
		if p.last, p.doubtful = key, nil; ok && !closed && unit == "" {
			p.doubtful = &line
		}
	}
}
