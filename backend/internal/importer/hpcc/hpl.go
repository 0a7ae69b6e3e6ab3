package hpcc

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/flopdeck/flopdeck/backend/internal/importer/sheet"
	"github.com/flopdeck/flopdeck/backend/internal/importer/source"
	"github.com/flopdeck/flopdeck/shared"
)

// hplLog reads what HPL prints, alone or inside hpccoutf.txt.
type hplLog struct {
	*results
	// echo is the one being read, and complete the last that had all its lists.
	echo, complete *echo
	// last is the case that residuals, norms and times belong to.
	last *sheet.Row
	// pending holds a residual's line that was wrapped ahead of its verdict.
	pending source.Line
	tally   tally
	// zone is that of the time stamps, which HPL does not name. Nil stands for the local one.
	zone *time.Location
}

var (
	hplTitle = regexp.MustCompile(`^HPLinpack\s+(\d[\w.]{0,10})(?:.*--\s*(.{1,30}))?`)
	// caseCode admits the codes of vendors' builds too.
	caseCode     = regexp.MustCompile(`^W(?:[RC]{1,2}\d|\d\d[LCR])\w{0,30}(?:\s|$)`)
	wholeRate    = regexp.MustCompile(`(?i)e[+-]\d\d|nan|inf`)
	residualEnd  = regexp.MustCompile(`^\s*(\S+?)\s*(?:\.{2,}|…+|\s)\s*(PASSED|FAILED)`)
	verdictWords = map[string]shared.Verdict{"PASSED": shared.Passed, "FAILED": shared.Failed, "BYPASS": shared.Unchecked}
)

func isTitle(line string) bool {
	return strings.HasPrefix(line, "HPLinpack") && hplTitle.MatchString(line)
}

func isCaseHeader(line string) bool {
	return strings.HasPrefix(line, "T/V") && strings.Contains(line, "NB") && strings.Contains(line, "Gflops")
}

func isCase(line string) bool { return line[0] == 'W' && caseCode.MatchString(line) }

var (
	caseRule  = sheet.Rules{sheet.NewRule("* % % % % # #", "n", "nb", "p", "q", "time", "gflops")}
	checkRule = sheet.Rules{
		sheet.NewRule("- The relative machine precision (eps) is taken to be #", "HPL_eps"),
		sheet.NewRule("- Computational tests pass if scaled residuals are less than #", "threshold"),
	}
)

func (h *hplLog) read(line source.Line) {
	switch t := line.Text; {
	case h.pending.Text != "" && h.continueResidual(line):
	case isTitle(t):
		title := hplTitle.FindStringSubmatch(t)
		h.State("HPL version", strings.TrimSuffix(title[1]+", "+strings.Join(strings.Fields(title[2]), " "), ", "))
	case strings.HasPrefix(t, echoStart):
		h.endEcho()
		h.echo = newEcho()
	case isCaseHeader(t):
		h.endEcho()
		h.last = nil
	case isCase(t):
		h.endEcho()
		h.readCase(line)
	case h.echo != nil && h.echo.read(t):
	case strings.HasPrefix(t, "||") && h.last != nil:
		h.readNorm(line)
	case strings.HasPrefix(t, "HPL_pdgesv()") && h.last != nil:
		h.readStamp(t)
	case strings.HasPrefix(t, "- "):
		checkRule.Apply(sheet.Words(t), h.Set)
	default:
		h.tally.read(t)
	}
}

func (h *hplLog) endEcho() {
	if h.echo != nil && h.echo.input() != nil {
		h.complete = h.echo
	}
	h.echo = nil
}

func (h *hplLog) readCase(line source.Line) {
	words, numbers := sheet.Words(line.Text), sheet.Numbers{}
	h.last = nil
	if matches, _ := caseRule.Apply(words, numbers.Set); !matches || count(numbers["p"])*count(numbers["q"]) == 0 ||
		min(numbers["n"].Float(), numbers["nb"].Float(), numbers["time"].Float(), numbers["gflops"].Float()) < 0 {
		h.Skip(line, sheet.Damaged)
		return
	}
	// HPL prints rates with an exponent. One without is believed only if the time bears it out.
	if !wholeRate.MatchString(words[6]) && (numbers["time"].Low() <= 0 || numbers["gflops"].Slack > numbers["gflops"].Float()/1000 || caseMisfits(numbers)) {
		h.Skip(line, "its rate is cut short")
		return
	}
	numbers["code"] = text(words[0])
	h.last = h.AddRow("cases", line)
	h.last.Numbers = numbers
}

func caseMisfits(c sheet.Numbers) bool {
	return sheet.Misfits(c["gflops"], hplFlops(c["n"].Float())/1e9, c["time"])
}

// normKeys holds the columns of the lines that follow a case, by their formulas without spaces and dots.
var normKeys = map[string]string{
	"||Ax-b||_oo": "rnormI", "||A||_oo": "anormI", "||A||_1": "anorm1", "||x||_oo": "xnormI", "||x||_1": "xnorm1", "||b||_oo": "bnormI",
	"||Ax-b||_oo/(eps*||A||_1*N)": "residualN", "||Ax-b||_oo/(eps*||A||_1*||x||_1)": "residual1",
	"||Ax-b||_oo/(eps*||A||_oo*||x||_oo)": "residualI", "||Ax-b||_oo/(eps*||A||_oo*||x||_oo*N)": "residualI",
}

var withoutFill = strings.NewReplacer(" ", "", "\t", "", ".", "")

func (h *hplLog) readNorm(line source.Line) {
	formula, value, _ := strings.Cut(line.Text, "=")
	key := normKeys[withoutFill.Replace(formula)]
	if !strings.Contains(formula, "eps") {
		if key != "" {
			h.last.Set(key, sheet.Read(strings.TrimSpace(value)))
		}
		return
	}
	found := residualEnd.FindStringSubmatch(value)
	if found == nil {
		h.pending = line
		return
	}
	residual, verdict := sheet.Read(found[1]), verdictWords[found[2]]
	if residual.IsZero() {
		h.Skip(line, sheet.Damaged)
		if verdict == shared.Passed {
			return
		}
	}
	if key != "" {
		h.last.Set(key, residual)
	}
	if worst := h.last.Numbers["residual"]; worst.IsZero() || math.IsNaN(residual.Float()) || residual.Float() > worst.Float() {
		h.last.Set("residual", residual)
	}
	h.last.Verdict = h.last.Verdict.And(verdict)
}

// continueResidual reports whether a line is the rest of a residual's, as mail wraps those.
func (h *hplLog) continueResidual(line source.Line) bool {
	const longest = 500
	joined := h.pending
	h.pending = source.Line{}
	first, _, _ := strings.Cut(line.Text, " ")
	if len(joined.Text) > longest || verdictWords[first] == "" && sheet.Read(first).IsZero() && !strings.HasPrefix(first, "..") {
		h.skipResidual(joined)
		return false
	}
	joined.Text += " " + line.Text
	h.readNorm(joined)
	return true
}

func (h *hplLog) skipResidual(line source.Line) {
	if h.Skip(line, "it lacks its residual or its verdict"); strings.Contains(line.Text, "FAIL") {
		h.last.Verdict = shared.Failed
	}
}

func (h *hplLog) readStamp(line string) {
	if words := strings.Fields(line); len(words) > 3 {
		if t, err := time.ParseInLocation(time.ANSIC, strings.Join(words[3:], " "), cmp.Or(h.zone, time.Local)); err == nil {
			h.last.Set(map[bool]string{true: "started", false: "ended"}[words[1] == "start"], sheet.Int(int(t.Unix())))
		}
	}
}

// finish settles the input, the verdicts of the cases, and the figures of the fastest.
func (h *hplLog) finish() {
	if h.pending.Text != "" {
		h.skipResidual(h.pending)
	}
	h.endEcho()
	h.settleInput()
	cases := h.Rows["cases"]
	if len(cases) == 0 {
		return
	}
	h.judgeCases(cases)
	h.tally.check(h.results, hpl, len(cases))
	misfits := slices.DeleteFunc(slices.Clone(cases), func(c *sheet.Row) bool { return !caseMisfits(c.Numbers) })
	if len(misfits) > 0 {
		c := misfits[0].Numbers
		h.Notef("The rate of %s GFlop/s at line %d does not follow from N = %s and its time of %s s: those come to %s GFlop/s.%s",
			c["gflops"], misfits[0].Line, c["n"], c["time"], shared.Round(hplFlops(c["n"].Float())/1e9/c["time"].Float()), source.Others(len(misfits), "case"))
	}
	h.summarise(slices.MaxFunc(cases, func(a, b *sheet.Row) int {
		return cmp.Compare(a.Numbers["gflops"].Float(), b.Numbers["gflops"].Float())
	}))
}

func (h *hplLog) settleInput() {
	cases := h.Rows["cases"]
	if threshold := h.Numbers["threshold"]; threshold.Float() >= 0 && !math.IsInf(threshold.Float(), 0) {
		h.threshold = threshold
	}
	if h.complete == nil {
		for _, c := range cases {
			h.HPL = addCase(h.HPL, caseFigures(c))
		}
	} else {
		h.HPL = h.complete.input()
		for _, name := range []string{"SWAP", "L1", "U", "EQUIL", "ALIGN"} {
			h.State("HPL "+name, h.complete.settings[name])
		}
	}
	checked := slices.ContainsFunc(cases, func(c *sheet.Row) bool { return c.Verdict != "" })
	h.checksOff = h.tally.unchecked || h.complete != nil && h.threshold.IsZero() && h.Numbers["HPL_eps"].IsZero() && !checked
	switch {
	case h.HPL == nil:
	case h.checksOff:
		h.HPL.Threshold = 0
	case !h.threshold.IsZero():
		h.HPL.Threshold = cmp.Or(h.threshold.Float(), 0.04) // the echo has one decimal, so 0.0 stands for up to this
	}
}

func (h *hplLog) judgeCases(cases []*sheet.Row) {
	expected := h.checksOff || !h.threshold.IsZero() || slices.ContainsFunc(cases, func(c *sheet.Row) bool { return c.Verdict != "" })
	var failed, overruled []*sheet.Row
	for _, c := range cases {
		switch {
		case c.Verdict == "" && expected:
			c.Verdict = shared.Unchecked
		case c.Verdict == shared.Failed:
			failed = append(failed, c)
		case c.Verdict == shared.Passed && h.exceeds(c.Numbers["residual"].Float()):
			c.Verdict, overruled = shared.Failed, append(overruled, c)
		}
		h.judge(hpl, c.Verdict)
	}
	if len(failed) > 0 {
		h.Notef("HPL failed its residual check in the case at line %d, with a scaled residual of %s.%s",
			failed[0].Line, shared.Round(failed[0].Numbers["residual"].Float()), source.Others(len(failed), "case"))
	}
	if len(overruled) > 0 {
		h.Notef("The case at line %d is marked PASSED, but its scaled residual of %s is not below %s, so it counts as failed.%s",
			overruled[0].Line, shared.Round(overruled[0].Numbers["residual"].Float()), h.thresholdWords(), source.Others(len(overruled), "case"))
	}
}

func (h *hplLog) summarise(fastest *sheet.Row) {
	h.fastestCaseStandsIn = true
	maps.Copy(h.Numbers, caseFigures(fastest))
	h.Set("HPL_Tflops", fastest.Numbers["gflops"].Shifted(-3))
	if time := fastest.Numbers["time"]; time.Float() > 0 { // 0.00 says only that it was short
		h.Set("HPL_time", time)
	}
	for _, norm := range []string{"RnormI", "AnormI", "Anorm1", "XnormI", "Xnorm1", "BnormI"} {
		h.Set("HPL_"+norm, fastest.Numbers[strings.ToLower(norm[:1])+norm[1:]])
	}
	var sizes []int
	for _, grid := range h.HPL.Grids {
		sizes = append(sizes, grid.P*grid.Q)
	}
	h.Set("HPLMaxProcs", sheet.Int(slices.Max(sizes)))
	h.Set("HPLMinProcs", sheet.Int(slices.Min(sizes)))
}
