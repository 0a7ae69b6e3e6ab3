package hpcc

import (
	"slices"

	"github.com/flopdeck/flopdeck/backend/internal/importer/sheet"
	"github.com/flopdeck/flopdeck/backend/internal/importer/source"
	"github.com/flopdeck/flopdeck/shared"
)

// runsOfCase is how often PTRANS runs each case. Before HPCC 1.2 it was once.
const runsOfCase = 5

// ptransLog reads the body of the PTRANS section.
type ptransLog struct {
	*results
	last  *sheet.Row
	tally tally
}

var ptransRule = sheet.Rules{sheet.NewRule("* % % % % % % # * # #", "", "n", "", "nb", "p", "q", "time", "worst", "scaled")}

func (l *ptransLog) read(line source.Line) {
	words, run := sheet.Words(line.Text), sheet.Numbers{}
	if len(words) < 2 || words[0] != "WALL" && words[0] != "CPU" || sheet.Read(words[1]).IsZero() {
		l.tally.read(line.Text)
		return
	}
	if matches, _ := ptransRule.Apply(words, run.Set); !matches || verdictWords[words[8]] == "" {
		l.Skip(line, sheet.Damaged)
		return
	}
	n := run["n"].Float()
	sameCase := l.last != nil && !slices.ContainsFunc([]string{"n", "nb", "p", "q"}, func(key string) bool { return run[key] != l.last.Numbers[key] })
	if words[0] == "CPU" {
		if sameCase && l.last.Numbers["cpu"].IsZero() {
			l.last.Set("cpu", sharper(run["time"], 8*n*n/1e9, run["worst"]))
		}
		return
	}
	if run["run"] = sheet.Int(1); sameCase {
		run["run"] = sheet.Int(l.last.Numbers["run"].Int()%runsOfCase + 1)
	}
	run["residual"] = sheet.Number{Value: shared.Real(run["scaled"].Float() * eps * n)}
	l.last = l.AddRow("runs", line)
	l.last.Numbers, l.last.Verdict = run, verdictWords[words[8]]
}

// sharper returns a time with the digits that its rate adds, if the two agree.
func sharper(time sheet.Number, work float64, rate sheet.Number) sheet.Number {
	implied := work / rate.Float()
	if slack := implied * rate.Slack / rate.Float(); slack < time.Slack && implied > 0 && !sheet.Misfits(rate, work, time) {
		return sheet.Number{Value: shared.Real(implied), Slack: slack}
	}
	return time
}

// finish judges the runs, and takes the figures from the best case that was completed.
func (l *ptransLog) finish() {
	runs := l.Rows["runs"]
	var best sheet.Numbers
	var misfits []*sheet.Row
	for i, run := range runs {
		if scaled := run.Numbers["scaled"].Float(); run.Verdict == shared.Failed || run.Verdict == shared.Passed && l.exceeds(scaled) {
			run.Verdict = shared.Failed
			l.fail(ptrans, "the run at line %d has a scaled residual of %s, against %s", run.Line, shared.Round(scaled), l.thresholdWords())
		}
		l.judge(ptrans, run.Verdict)
		if n := run.Numbers["n"].Float(); sheet.TooFast(run.Numbers["worst"], 8*n*n/1e9, run.Numbers["time"]) {
			misfits = append(misfits, run)
		}
		endsCase := i+1 < len(runs) && runs[i+1].Numbers["run"].Int() == 1 || i+1 == len(runs) && (l.tally.seen || run.Numbers["run"].Int() == runsOfCase)
		if endsCase && (best == nil || run.Numbers["worst"].Float() > best["worst"].Float()) {
			best = run.Numbers
		}
	}
	if len(misfits) > 0 {
		l.Notef("PTRANS's rate of %s GB/s at line %d does not follow from its size and time.%s", misfits[0].Numbers["worst"], misfits[0].Line, source.Others(len(misfits), "run"))
	}
	if len(runs) > 0 {
		l.tally.check(l.results, ptrans, len(runs))
	}
	for key, column := range map[string]string{"GBs": "worst", "residual": "residual", "n": "n", "nb": "nb", "nprow": "p", "npcol": "q"} {
		l.Set("PTRANS_"+key, best[column])
	}
	if best["time"].Float() > 0 { // 0.00 says only that it was short
		l.Set("PTRANS_time", best["time"])
	}
}

// addPTRANSExtras adds to the input the orders and block sizes that PTRANS ran beyond HPL's.
func (r *results) addPTRANSExtras() {
	add := func(order, block sheet.Number) {
		if n := order.Int(); n > 0 && !slices.ContainsFunc(r.HPL.N, func(whole int) bool { return whole/2 == n }) {
			include(&r.HPL.PtransN, n)
		}
		if nb := block.Int(); nb > 0 && !slices.Contains(r.HPL.NB, nb) {
			include(&r.HPL.PtransNB, nb)
		}
	}
	for _, run := range r.Rows["runs"] {
		add(run.Numbers["n"], run.Numbers["nb"])
	}
	add(r.Numbers["PTRANS_n"], r.Numbers["PTRANS_nb"])
}
