package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/findings"
)

// outcome returns the error that stands for how a run went, or nil if it went well.
func outcome(r *shared.Result) error {
	var ending error
	switch r.Status {
	case shared.Finished:
	case shared.Cancelled:
		ending = errors.New("the run was cancelled; its finished sections are kept")
	default:
		ending = errors.New(r.Error)
	}
	switch all, short := r.AllRounds(), r.Judgement.Shortfalls(); {
	case all.Wrong(): // Ctrl-C is a usual end of a burn-in, and must not hide what it found
		return exitError{statusFailed, errors.Join(ending, fmt.Errorf("%s: %s; first in %s", shared.Count(all.Last, "round"), all.Outcome(), all.Reason))}
	case r.Status == shared.Cancelled:
		return exitError{statusInterrupted, ending}
	case ending != nil:
		return exitError{statusFailed, ending}
	case findings.AnyBlamed(&r.Plan):
		return errors.New("a node or a link is blamed")
	case r.Verdict == shared.Failed:
		var names []string
		for _, s := range slices.DeleteFunc(slices.Clone(r.Sections), func(s shared.Section) bool { return s.Verdict != shared.Failed }) {
			names = append(names, s.Name)
		}
		return fmt.Errorf("the check failed in %s", strings.Join(names, ", "))
	case len(short) > 1:
		return fmt.Errorf("the run fell short of %s, first in %s", shared.Count(len(short), "bound"), short[0])
	case len(short) > 0:
		return fmt.Errorf("the run fell short in %s", short[0])
	}
	return nil
}

func sayTraceGaps(r *shared.Result) {
	for _, gap := range r.TraceGaps() {
		say("Note: " + gap)
	}
}

// printJudgement sums up the rounds of a run, and gives a line to each finding.
func printJudgement(w io.Writer, r *shared.Result) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	line := func(cells ...string) {
		for i, text := range cells {
			cells[i] = shared.Printable(text)
		}
		_, _ = fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	if len(r.Rounds) > 0 {
		line()
		line(r.RoundsAbout())
	}
	if j := r.Judgement; j != nil {
		line()
		for _, f := range j.Findings {
			line("  "+map[shared.Acceptance]string{shared.Met: "met", shared.Short: "SHORT", "": "open"}[f.Acceptance], f.Key, f.Measured(), "wanted "+f.Wanted(), f.Source())
		}
		for _, remark := range j.Remarks() {
			line(remark)
		}
	}
	_ = table.Flush()
}

// roundLine tells how a round went, with its first headline or with what was wrong.
func roundLine(r *shared.Result, round *shared.Rounds) string {
	_, note, _ := strings.Cut(round.Reason, ": ")
	if headlines := r.Headlines(); note == "" && len(headlines) > 0 {
		f := headlines[0]
		f.Value, f.Verdict = round.Scores[f.Key], ""
		number, unit := f.Score()
		note = f.Label + " " + number + " " + unit
	}
	return fmt.Sprintf("  %-24s %-10s %5.1f s  %s", "Round "+round.Name(), round.Outcome(), round.Finished.Sub(round.Started).Seconds(), note)
}
