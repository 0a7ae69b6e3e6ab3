// Package report writes a result as text in the original tools' layouts, as JSON, CSV or Markdown, or as a page.
package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/flopdeck/flopdeck/backend/internal/redact"
	"github.com/flopdeck/flopdeck/shared"
)

// Format is a way to write a result.
type Format struct {
	Name, Extension, MediaType string
	Write                      func(io.Writer, *shared.Result) error
}

var formats = []Format{
	{"text", "txt", "text/plain; charset=utf-8", writeText},
	{"json", "json", "application/json", writeJSON[*shared.Result]},
	{"csv", "csv", "text/csv; charset=utf-8", writeCSV},
	{"markdown", "md", "text/markdown; charset=utf-8", writeMarkdown},
	{"html", "html", "text/html; charset=utf-8", writeHTML},
	{"junit", "junit.xml", "application/xml", WriteJUnit},
	{"ipm-xml", "ipm.xml", "application/xml", writeIPMLog},
	{Perfetto, "perfetto.json", "application/json", needTrace},
	{"hpl.dat", "HPL.dat", "text/plain; charset=utf-8", writeHPLDat},
	{Original, "original.txt", "text/plain; charset=utf-8", writeOriginal},
}

// Original is the format that gives back the text that a run was imported from.
const Original = "original"

// ErrNoOriginal says that a run has no text to give back.
var ErrNoOriginal = errors.New("there is no original text: only a run that was imported from a report has one, and an anonymous copy drops it")

// Anonymous returns the format without the names of hosts and users.
func (f Format) Anonymous() Format {
	write := f.Write
	f.Write = func(w io.Writer, r *shared.Result) error { return write(w, redact.Names(r)) }
	return f
}

// Names returns the names of the formats, for a message.
func Names() string {
	var names []string
	for _, f := range formats {
		names = append(names, f.Name)
	}
	return strings.Join(names, ", ")
}

// Find returns the format with a name.
func Find(name string) (Format, error) {
	for _, f := range formats {
		if f.Name == name {
			return f, nil
		}
	}
	return Format{}, fmt.Errorf("the format must be one of %s, not %q", Names(), name)
}

func writeOriginal(w io.Writer, r *shared.Result) error {
	if r.Origin == nil || r.Origin.Text == "" {
		return ErrNoOriginal
	}
	_, err := io.WriteString(w, r.Origin.Text)
	return err
}

func writeJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
