package hpcc

import (
	"cmp"
	"strings"
	"time"

	"github.com/flopdeck/flopdeck/backend/internal/importer/sheet"
	"github.com/flopdeck/flopdeck/backend/internal/importer/source"
)

// XHPL is the output of HPL alone, or any part of it that has result rows.
var XHPL = source.Format{Name: "xhpl output", Begins: beginsXHPL, Read: readXHPL}

func beginsXHPL(line string) bool {
	return isTitle(line) || strings.HasPrefix(line, echoStart) || isCaseHeader(line) || isCase(line) && len(sheet.Words(line)) > 6
}

func readXHPL(run *source.Run) {
	log := &hplLog{results: newResults(run, "hpl", "HPL")}
	echoed, tuning := false, false
	own := func(line string) bool {
		return !log.tally.seen && !isTitle(line) && beginsXHPL(line) && (!strings.HasPrefix(line, echoStart) || !echoed && len(log.Rows["cases"]) == 0)
	}
	for line := range run.Lines(own) {
		echoed, tuning = echoed || strings.HasPrefix(line.Text, echoStart), tuning || strings.HasPrefix(line.Text, "Tuning trials.")
		if tuning {
			log.readTrial(line)
		} else if !log.remark(line.Text) {
			log.read(line)
		}
	}
	log.finish()
	version, _, _ := strings.Cut(log.Stated("HPL version"), ",")
	if run.Origin.Tool = strings.TrimSpace("HPL " + version); echoed && !log.tally.seen {
		run.CutOff("before HPL's count of its tests")
	}
	for _, c := range log.Rows["cases"] {
		run.Started = cmp.Or(run.Started, unixTime(c.Numbers["started"]))
		run.Ended = cmp.Or(unixTime(c.Numbers["ended"]), run.Ended)
	}
	run.Spec.HPL = run.HPL
	log.check()
	log.build()
}

// unixTime returns the zero time for a number of seconds that cannot be a date.
func unixTime(seconds sheet.Number) time.Time {
	if x := seconds.Float(); x > 0 && x < 1e11 {
		return time.Unix(int64(x), 0)
	}
	return time.Time{}
}

var (
	trialRule  = sheet.Rules{sheet.NewRule("% * % % #", "trial", "nb", "bcast", "gflops")}
	choiceRule = sheet.Rules{sheet.NewRule("Chosen after % * in # s of # NB % grid % % BCAST %",
		"Tuning_trials", "Tuning_time", "Tuning_budget", "Tuning_NB", "Tuning_nprow", "Tuning_npcol", "Tuning_bcast")}
	choiceMarks = strings.NewReplacer(":", " ", "x", " ")
)

// readTrial reads the table that flopdeck prints after a tuned run.
func (r *results) readTrial(line source.Line) {
	words, trial := sheet.Words(line.Text), sheet.Numbers{}
	if matches, _ := trialRule.Apply(words, trial.Set); matches && strings.Contains(words[1], "x") {
		trial["grid"] = text(words[1])
		r.AddRow("trials", line).Numbers = trial
	} else if _, damaged := choiceRule.Apply(sheet.Words(choiceMarks.Replace(line.Text)), r.Set); damaged {
		r.Skip(line, sheet.Damaged)
	}
}
