package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"golang.org/x/term"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/flopdeck/flopdeck/backend/internal/redact"
	"github.com/flopdeck/flopdeck/backend/internal/report"
	"github.com/flopdeck/flopdeck/backend/internal/store"
	"github.com/flopdeck/flopdeck/shared"
)

func (a *app) showCommand() *cobra.Command {
	var name string
	var anonymous bool
	cmd := &cobra.Command{
		Use: "show ID", Short: "Print the report of a stored run", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			format, err := report.Find(name)
			if err != nil {
				return usage(err)
			}
			return a.withStore(cmd.Context(), func(s *store.Store) error {
				result, err := s.Whole(cmd.Context(), args[0])
				if errors.Is(err, fs.ErrNotExist) {
					return usage(fmt.Errorf("%w; flopdeck list shows the runs in this store", err))
				} else if err != nil {
					return err
				}
				if anonymous { // the notes may be pasted along with the report
					result = redact.Names(result)
				}
				printRemarks(result)
				out := cmd.OutOrStdout()
				if term.IsTerminal(int(os.Stdout.Fd())) {
					out = transform.NewWriter(out, runes.Remove(runes.Predicate(steersTerminal)))
				}
				err = withTrace(cmd.Context(), s, args[0], format).Write(out, result)
				if errors.Is(err, report.ErrNoProfile) || errors.Is(err, report.ErrNoHPL) || errors.Is(err, report.ErrNoOriginal) {
					return usage(err)
				}
				return err
			})
		},
	}
	cmd.Flags().StringVar(&name, "format", "text", "of the report: "+report.Names())
	cmd.Flags().BoolVar(&anonymous, "anonymous", false, "leave out the names of hosts and users, and an imported run's original text")
	return cmd
}

// printRemarks tells on standard error what a reader of the report should know.
func printRemarks(r *shared.Result) {
	if r.Status != shared.Finished {
		for line := range strings.SplitSeq(strings.TrimSuffix(fmt.Sprintf("This run is %s: %s", r.Status, r.Error), ": "), "\n") {
			fmt.Fprintln(os.Stderr, shared.Printable(line))
		}
	}
	for _, note := range r.Notes {
		fmt.Fprintln(os.Stderr, "Note:", shared.Printable(note))
	}
	printTraceGaps(os.Stderr, r)
	printJudgement(os.Stderr, r)
}

// steersTerminal tells the characters of an imported text that must not reach a terminal.
func steersTerminal(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }
