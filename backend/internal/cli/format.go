package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/pflag"

	"github.com/flopdeck/flopdeck/backend/internal/redact"
	"github.com/flopdeck/flopdeck/backend/internal/report"
	"github.com/flopdeck/flopdeck/backend/internal/store"
	"github.com/flopdeck/flopdeck/shared"
)

const (
	ipmXMLFormat = "ipm-xml"
	hplDatFormat = "hpl.dat"
	// toTheMinute is the layout of the times in lists.
	toTheMinute = "2006-01-02 15:04"
)

// formatFlag is --format, with the names that one command takes.
type formatFlag struct {
	name    string
	choices []string
}

func (f *formatFlag) add(flags *pflag.FlagSet, choices ...string) {
	f.choices = choices
	flags.StringVar(&f.name, "format", "text", "print in this `FORMAT`: "+strings.Join(choices, ", "))
	offer(flags, "format", choices...)
}

func (f formatFlag) check() error {
	if slices.Contains(f.choices, f.name) {
		return nil
	}
	return usage(fmt.Errorf("--format must be one of %s, not %q", strings.Join(f.choices, ", "), f.name))
}

// report returns the format of a run's report. It may be none of the choices, for the command to say why.
func (f formatFlag) report() (report.Format, error) {
	format, err := report.Find(f.name)
	if err != nil {
		return format, f.check()
	}
	return format, nil
}

// reportFormats returns the names of the formats of a run's report, but for some.
func reportFormats(but ...string) []string {
	return slices.DeleteFunc(strings.Split(report.Names(), ", "), func(name string) bool { return slices.Contains(but, name) })
}

// checkRecording refuses a format that shows what a run would not record.
func checkRecording(format report.Format, spec shared.Spec) error {
	switch {
	case format.Name == ipmXMLFormat && !spec.Profile:
		return errors.New("--format ipm-xml needs --profile")
	case format.Name == report.Perfetto && !spec.Trace:
		return errors.New("--format perfetto needs --trace")
	}
	return nil
}

// withTrace gives the format that needs a run's trace the way to it.
func withTrace(ctx context.Context, s *store.Store, id string, format report.Format) report.Format {
	if format.Name == report.Perfetto {
		format.Write = func(w io.Writer, _ *shared.Result) error {
			t, err := s.Trace(ctx, id)
			if err != nil {
				return asUsage(err)
			}
			return report.WritePerfetto(w, t)
		}
	}
	return format
}

func addAnonymous(flags *pflag.FlagSet, wanted *bool) {
	flags.BoolVar(wanted, "anonymous", false, "leave out the names of hosts and users")
}

func withoutNames(r *shared.Result, wanted bool) *shared.Result {
	if wanted {
		return redact.Names(r)
	}
	return r
}

// writeRows writes a list as JSON, or as a table whose heading and rows have tabs between their cells.
func writeRows[T any](w io.Writer, format formatFlag, list []T, heading string, row func(T) string) error {
	if format.name == "json" {
		return json.NewEncoder(w).Encode(list)
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, heading) // Flush reports any error
	for _, item := range list {
		_, _ = fmt.Fprintln(table, row(item))
	}
	return table.Flush()
}
