package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"golang.org/x/term"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/flopdeck/flopdeck/backend/internal/report"
	"github.com/flopdeck/flopdeck/backend/internal/store"
	"github.com/flopdeck/flopdeck/shared"
)

func (a *app) showCommand() *cobra.Command {
	var (
		name      formatFlag
		anonymous bool
	)
	cmd := &cobra.Command{
		Use: "show ID", Short: "Print the report of a stored run, or export it",
		Long: "Print the report of a stored run, also while it runs. Its notes go to standard error. An anonymous export drops an imported run's original text.\n\n" + idHelp,
		Example: `  flopdeck show last
  flopdeck show k3xq --format html > run.html
  flopdeck show last --format markdown --anonymous`,
		Args: takes(1, "flopdeck compare shows several runs, and a format goes after --format"), ValidArgsFunction: firstOnly(a.completeFrom(runChoices)),
		RunE: func(cmd *cobra.Command, args []string) error {
			format, err := name.report()
			if err != nil {
				return err
			}
			return a.withRun(cmd.Context(), args[0], func(s *store.Store, id string) error {
				result, err := s.Whole(cmd.Context(), id)
				if err != nil {
					return asUsage(err)
				}
				result = withoutNames(result, anonymous) // the notes may be pasted along with the report
				printRemarks(result)
				out := cmd.OutOrStdout()
				if term.IsTerminal(int(os.Stdout.Fd())) {
					out = transform.NewWriter(out, runes.Remove(runes.Predicate(steersTerminal)))
				}
				err = withTrace(cmd.Context(), s, id, format).Write(out, result)
				if errors.Is(err, report.ErrNoProfile) || errors.Is(err, report.ErrNoHPL) || errors.Is(err, report.ErrNoOriginal) {
					return usage(err)
				}
				return err
			})
		},
	}
	name.add(cmd.Flags(), reportFormats()...)
	addAnonymous(cmd.Flags(), &anonymous)
	return cmd
}

// printRemarks tells on standard error what a reader of the report should know.
func printRemarks(r *shared.Result) {
	if r.Status != shared.Finished {
		for line := range strings.SplitSeq(strings.TrimSuffix(fmt.Sprintf("This run is %s: %s", r.Status, r.Error), ": "), "\n") {
			say(shared.Printable(line))
		}
	}
	for _, note := range r.Notes {
		say("Note: " + shared.Printable(note))
	}
	sayTraceGaps(r)
	printJudgement(os.Stderr, r)
}

// steersTerminal tells the characters of an imported text that must not reach a terminal.
func steersTerminal(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }
