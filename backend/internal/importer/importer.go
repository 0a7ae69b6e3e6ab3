// Package importer turns the reports of other benchmarks, and flopdeck's own exports, into results.
// It knows a format by its content.
package importer

import (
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
	var decoded strings.Builder
	limited := &io.LimitedReader{R: file, N: MaxSize + 1}
	if _, err := io.Copy(&decoded, transform.NewReader(limited, unicode.BOMOverride(unicode.UTF8.NewDecoder()))); err != nil {
		return nil, err
	}
	if limited.N == 0 {
		return nil, ErrTooLarge
	}
	text, now := decoded.String(), time.Now()
	if exported, err := readExport(text); err != nil {
		return nil, err
	} else if exported != nil {
		return &File{text, []*shared.Result{exported}}, nil
	}
	runs, err := readReports(text, now)
	if err != nil {
		return nil, err
	}
	for _, r := range runs {
		r.Origin.Stored, r.Origin.File, r.Origin.Text = now, name, text
	}
	return &File{text, runs}, nil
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
	lines, err := cleanLines(text)
	if err != nil {
		return nil, err
	}
	var empty error
	for i, end := 0, 0; i < len(lines); {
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
	case len(lines) == 0:
		return nil, errors.New("it is empty; has the job written its output yet?")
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
