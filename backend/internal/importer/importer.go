// Package importer turns the reports of other benchmarks, and flopdeck's own exports, into results.
// It knows a format by its content.
package importer

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/flopdeck/flopdeck/backend/internal/hplinput"
	"github.com/flopdeck/flopdeck/backend/internal/importer/elemental"
	"github.com/flopdeck/flopdeck/backend/internal/importer/hpcc"
	"github.com/flopdeck/flopdeck/backend/internal/importer/imb"
	"github.com/flopdeck/flopdeck/backend/internal/importer/ipm"
	"github.com/flopdeck/flopdeck/backend/internal/importer/llnl"
	"github.com/flopdeck/flopdeck/backend/internal/importer/osu"
	"github.com/flopdeck/flopdeck/backend/internal/importer/source"
	"github.com/flopdeck/flopdeck/shared"
)

const (
	// MaxSize is the most bytes that a file may have. IPM's logs reach hundreds of megabytes.
	MaxSize = 900 << 20
	// mostRuns bounds the runs in one file, each of which gets a page.
	mostRuns = 5000
	// mostLines bounds the memory for a file of very short lines.
	mostLines = 20_000_000
)

// ErrTooLarge refuses a file of more than [MaxSize].
var ErrTooLarge = fmt.Errorf("it is larger than %s, the most that can be imported", shared.Bytes(MaxSize))

// formats are tried on each line in this order.
var formats = append([]source.Format{hpcc.Outfile, hpcc.XHPL, hpcc.Page, elemental.Gemm, imb.Format, llnl.Format, osu.Format}, ipm.Formats...)

// File is what was read from one file.
type File struct {
	// Text is the file's content as UTF-8.
	Text string
	// Runs are in the order of the file. Their origins hold the text to keep with each.
	Runs []*shared.Result
}

// Read reads a file. An error that is not the reader's own says why the content cannot be used.
func Read(name string, file io.Reader) (*File, error) {
	var content bytes.Buffer
	if _, err := content.ReadFrom(io.LimitReader(file, MaxSize+1)); err != nil {
		return nil, err
	}
	if content.Len() > MaxSize {
		return nil, ErrTooLarge
	}
	var text strings.Builder
	text.Grow(content.Len())
	if _, err := io.Copy(&text, transform.NewReader(&content, unicode.BOMOverride(unicode.UTF8.NewDecoder()))); err != nil {
		return nil, err
	}
	f, now := &File{Text: text.String()}, time.Now()
	exported, err := readExport(f.Text)
	if exported != nil {
		f.Runs = []*shared.Result{exported}
	} else if err == nil {
		f.Runs, err = readReports(f.Text, now)
	}
	for _, r := range f.Runs {
		if r.Origin.Stored = now; exported == nil {
			r.Origin.File, r.Origin.Text = name, f.Text
		}
	}
	return f, err
}

func formatAt(line string) *source.Format {
	for i := range formats {
		if formats[i].Begins(line) {
			return &formats[i]
		}
	}
	return nil
}

func readReports(text string, now time.Time) (runs []*shared.Result, err error) {
	if countLines(text) > mostLines {
		return nil, fmt.Errorf("it has more than %d million lines, the most that can be imported", mostLines/1_000_000)
	}
	lines, end := cleanLines(text), 0
	var empty error
	for i := 0; i < len(lines); {
		format := formatAt(lines[i].Text)
		if format == nil {
			i++
			continue
		}
		run, taken := source.ReadRun(*format, lines[end:i], lines[i:], func(line string) bool { return formatAt(line) != nil })
		if len(run.Sections)+len(run.Profiles) > 0 {
			source.Complete(run, now)
			run.Spec.Link = emulatedLink(lines[i : i+taken])
			runs = append(runs, run)
		} else if empty == nil {
			empty = fmt.Errorf("what begins like %s at line %d holds no figures", format.Name, lines[i].Number)
			if len(run.Notes) > 0 {
				empty = fmt.Errorf("%w. %s", empty, run.Notes[0])
			}
		}
		if i, end = i+taken, i+taken; len(runs) > mostRuns {
			return nil, fmt.Errorf("it holds more than %d runs; split it", mostRuns)
		}
	}
	switch {
	case len(runs) > 0 && empty != nil:
		runs[0].Notes = append(runs[0].Notes, "A part of this file was skipped: "+strings.TrimSuffix(empty.Error(), ".")+".")
	case empty != nil:
		return nil, empty
	case len(runs) == 0 && isHPLInput(text):
		return nil, errors.New("it is an input file, and holds no results; flopdeck run hpl --input runs it. The formats are: " + Formats())
	case len(runs) == 0:
		return nil, errors.New("it is in none of the formats that can be imported: " + Formats())
	}
	return runs, nil
}

func isHPLInput(text string) bool {
	_, err := hplinput.Read(strings.NewReader(text), false)
	return err == nil
}

// Formats returns the names of all formats, for a message.
func Formats() string {
	var names []string
	for _, f := range formats {
		names = append(names, f.Name)
	}
	return strings.Join(append(slices.Compact(names), exportFormat), ", ")
}
