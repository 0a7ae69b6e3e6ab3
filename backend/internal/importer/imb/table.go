package imb

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/backend/internal/importer/bysize"
	"github.com/flopdeck/flopdeck/backend/internal/importer/source"
	"github.com/flopdeck/flopdeck/shared"
)

const (
	// unnamed stands for the name of a table that was pasted from its column headings on.
	unnamed = "Unnamed"
	// mostBenchmarks is several times what all parts of IMB have together.
	mostBenchmarks = 300
	// mostProcesses bounds those that take part and those that wait, which add up to the ranks.
	mostProcesses = source.MostRanks / 2
	// mostListedRanks bounds the order of ranks that is kept.
	mostListedRanks = 4096
)

// headings gives the key of each column. A single time is that of the slowest rank.
var headings = map[string]string{
	"Group": "group", "#bytes": "bytes", "#repetitions": "repetitions", "#rep.s": "repetitions",
	"t[usec]": "t_max", "t_min[usec]": "t_min", "t_max[usec]": "t_max", "t_avg[usec]": "t_avg", "t_max": "t_max", "t_avg": "t_avg",
	"t_ovrl[usec]": "t_ovrl", "t_pure[usec]": "t_pure", "t_CPU[usec]": "t_cpu", "overlap[%]": "overlap",
	"Mbytes/sec": "throughput", "Mb/sec": "throughput", "Msg/sec": "messages", "defects": "defects",
}

type benchmark struct {
	name   string
	tables []*table
}

// table is one of a benchmark's, as printed.
type table struct {
	name, transport, mode      string
	processes, groups, waiting int
	// order lists the ranks of the groups or of -map, which has so many columns.
	order      []string
	mapped     bool
	mapColumns int
	columns    []string
	rows       []row
}

// row has a value for each column. One with a note was not measured, and has at most its group and size.
type row struct {
	line   int
	values []shared.Value
	note   string
	failed bool
}

func (t *table) value(r row, key string) shared.Value {
	if i := slices.Index(t.columns, key); i >= 0 && i < len(r.values) {
		return r.values[i]
	}
	return shared.Value{}
}

func (t *table) has(key string) bool { return slices.Contains(t.columns, key) }

func (t *table) describe() string {
	if t.name == unnamed {
		return "a table"
	}
	return "a table of " + t.name
}

// reaches reports whether the table goes on to a size, or says why it does not.
func (t *table) reaches(size shared.Value) bool {
	last := t.rows[len(t.rows)-1]
	return last.note != "" || !(t.value(last, "bytes").Float() < size.Float())
}

// endsShort reports whether the last row, which has some text, was cut inside its last number.
func (t *table) endsShort(text string) bool {
	words, last := strings.Fields(text), t.rows[len(t.rows)-1]
	if t.columns[len(t.columns)-1] == "messages" {
		const oneDigitLost = 5
		return t.value(last, "messages").Float()*t.value(last, "bytes").Float()/decimalMB*oneDigitLost+1 < t.value(last, "throughput").Float()
	}
	return bysize.IsCutShort(words[len(words)-1])
}

func (r *reader) find(name string) *benchmark {
	if i := slices.IndexFunc(r.benchmarks, func(b *benchmark) bool { return strings.EqualFold(b.name, name) }); i >= 0 {
		return r.benchmarks[i]
	}
	return nil
}

// open starts a table.
func (r *reader) open(line source.Line, name string) {
	r.table = &table{name: name, transport: r.transport(), groups: 1}
	switch b := r.find(name); {
	case b != nil:
		b.tables = append(b.tables, r.table)
	case len(r.benchmarks) < mostBenchmarks:
		r.benchmarks = append(r.benchmarks, &benchmark{name, []*table{r.table}})
	default:
		r.Skip(line, fmt.Sprintf("a run may have %d benchmarks at most", mostBenchmarks))
	}
}

var (
	processesLine = regexp.MustCompile(`^#[ (]*#processes ?= ?(\d{1,8})\b(; rank order)?`)
	groupsLine    = regexp.MustCompile(`^# ?\( ?(\d{1,8}) groups? of (\d{1,8}) process`)
	waitingLine   = regexp.MustCompile(`^# ?\( ?(\d{1,8}) additional process`)
	ranksLine     = regexp.MustCompile(`^#(?: Group \d+:)?((?: \d+)+)$`)
)

func (t *table) readComment(text string) {
	number := func(word string) int { return bysize.Count(word).Int() }
	if len(t.rows) > 0 {
		last := &t.rows[len(t.rows)-1]
		last.failed = last.failed || strings.HasPrefix(text, "# !! FAILED")
	} else if m := processesLine.FindStringSubmatch(text); m != nil && number(m[1]) <= mostProcesses {
		t.groups, t.processes, t.mapped = 1, number(m[1]), m[2] != ""
	} else if m := groupsLine.FindStringSubmatch(text); m != nil && number(m[1])*number(m[2]) <= mostProcesses {
		t.groups, t.processes = max(1, number(m[1])), number(m[2])
	} else if m := waitingLine.FindStringSubmatch(text); m != nil && number(m[1]) <= mostProcesses {
		t.waiting = number(m[1])
	} else if m := ranksLine.FindStringSubmatch(text); m != nil && len(t.order) < mostListedRanks {
		t.order = append(t.order, strings.Fields(m[1])...)
	} else if mode, ok := strings.CutPrefix(text, "# MODE: "); ok {
		t.mode = shared.Shorten(mode, 40)
	} else if t.mapped && t.mapColumns == 0 { // the first row of ranks has ended
		t.mapColumns = len(t.order)
	}
}

var headingLine = regexp.MustCompile(`^(?:Group\s+)?(?:#bytes\s+#rep(?:etitions|\.s)\s|#rep(?:etitions|\.s)\s+t_)`)

func isHeading(line string) bool {
	return strings.Contains(line, "#rep") && headingLine.MatchString(line)
}

func (r *reader) readHeading(line source.Line, words []string) {
	if r.table == nil || r.table.columns != nil || r.table.rows != nil {
		r.open(line, unnamed)
	}
	r.table.columns = make([]string, 0, len(headings))
	for _, word := range words {
		if key := headings[word]; key != "" && !r.table.has(key) {
			r.table.columns = append(r.table.columns, key)
			continue
		}
		r.table.columns = nil
		r.Skip(line, fmt.Sprintf("%q is no column of IMB's", shared.Shorten(word, 20)))
		return
	}
}

var unmeasuredLine = regexp.MustCompile(`^(?:(\d+)\s+)?(\d+)\s+((?:time-out|out-of-mem|int-overflow).*)`)

func (r *reader) readRow(line source.Line, words []string) {
	t := r.table
	values := t.parse(words)
	if values != nil {
		measured := row{line: line.Number, values: values}
		measured.failed = t.value(measured, "defects").Float() > 0
		t.rows, r.lastRow = append(t.rows, measured), line
		return
	}
	switch m := unmeasuredLine.FindStringSubmatch(line.Text); {
	case m == nil && !bysize.IsRow(words):
	case t.columns == nil:
		r.Skip(line, "its table has no column headings")
	case m != nil:
		values = make([]shared.Value, len(t.columns))
		for i, key := range t.columns {
			values[i] = map[string]shared.Value{"group": bysize.Count(m[1]), "bytes": bysize.Count(m[2])}[key]
		}
		t.rows = append(t.rows, row{line: line.Number, values: values, note: shared.Shorten(m[3], 200)})
	default:
		r.Skip(line, fmt.Sprintf("a row of this table has %d numbers", len(t.columns)))
	}
}

// parse returns nil unless the words are a whole row.
func (t *table) parse(words []string) []shared.Value {
	if len(words) != len(t.columns) {
		return nil
	}
	values := make([]shared.Value, len(words))
	for i, key := range t.columns {
		if values[i] = bysize.Measured(words[i]); key == "group" || key == "bytes" || key == "repetitions" {
			values[i] = bysize.Count(words[i])
		}
		if values[i].IsZero() {
			return nil
		}
	}
	return values
}
