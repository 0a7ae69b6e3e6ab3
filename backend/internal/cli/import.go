package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/flopdeck/flopdeck/backend/internal/importer"
	"github.com/flopdeck/flopdeck/backend/internal/store"
	"github.com/flopdeck/flopdeck/shared"
)

func (a *app) importCommand() *cobra.Command {
	return &cobra.Command{
		Use: "import [FILE...]", Short: "Store the results of other benchmarks, or exported ones",
		Long:              "Store the runs in some files, or in standard input, and print their IDs. A format is known by its content: " + importer.Formats() + ".",
		Example:           "  flopdeck import hpccoutf.txt imb.log\n  mpirun ./xhpl | flopdeck import",
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				paths = []string{"-"}
			}
			return a.withStore(cmd.Context(), func(s *store.Store) error { return a.importAll(cmd.Context(), s, paths, cmd.OutOrStdout()) })
		},
	}
}

func (a *app) importAll(ctx context.Context, s *store.Store, paths []string, out io.Writer) error {
	var last string
	refused := 0
	for _, path := range paths {
		file, err := readFile(path)
		if path == "-" {
			path = "standard input"
		}
		if err != nil {
			refused++
			sayf("%s was not imported: %v", path, err)
			continue
		}
		if err := s.Import(ctx, file.Text, file.Runs); err != nil {
			return fmt.Errorf("storing %s: %w", path, err)
		}
		for i, run := range file.Runs {
			if _, err := fmt.Fprintln(out, run.ID); err != nil {
				return err
			}
			sayf("%s, run %d of %d: %s", path, i+1, len(file.Runs), shared.Printable(run.Origin.Format))
			for _, note := range run.Notes {
				say("  Note: " + shared.Printable(note))
			}
			last = run.ID
		}
	}
	if last != "" {
		say(a.linkTo(ctx, s, "/runs/"+last))
	}
	if refused > 0 {
		return usage(fmt.Errorf("%d of %s could not be imported", refused, shared.Count(len(paths), "file")))
	}
	return nil
}

// readFile reads the runs in a file, or for "-" in standard input.
func readFile(path string) (*importer.File, error) {
	file, name := os.Stdin, ""
	if path != "-" {
		var err error
		if file, err = os.Open(path); err != nil {
			return nil, errors.Unwrap(err)
		}
		defer file.Close()
		name = filepath.Base(path)
	}
	switch info, err := file.Stat(); {
	case err != nil:
	case info.Size() > importer.MaxSize:
		return nil, importer.ErrTooLarge
	case file == os.Stdin && term.IsTerminal(int(file.Fd())):
		say("Paste a report, and end it with Ctrl-D.")
	}
	return importer.Read(name, file)
}
